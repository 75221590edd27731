"""The one runner for long work: chunks in order, with progress and clean interruption."""

import time
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

_Chunk = TypeVar("_Chunk")
_Answer = TypeVar("_Answer")
_QUIET_SECONDS = 2.0  # shorter work shows no progress bar


def run(
    work: Callable[[Any, _Chunk], _Answer],
    shared: Any,
    chunks: Sequence[_Chunk],
    *,
    label: str,
    n_jobs: int | None = None,
) -> Generator[_Answer, None, None]:
    """Yield ``work(shared, chunk)`` for each chunk, in order whatever ``n_jobs`` is.

    Closing the generator early, as a search does at its first witness, drops the rest.

    >>> list(run(pow, 2, [1, 2, 3], label="powers"))
    [2, 4, 8]
    """
    if n_jobs in (None, 1):
        answers: Generator[_Answer, None, None] = (work(shared, chunk) for chunk in chunks)
    else:
        import joblib

        parallel = joblib.Parallel(n_jobs=n_jobs, return_as="generator")
        answers = parallel(joblib.delayed(work)(shared, chunk) for chunk in chunks)
    started, bar = time.monotonic(), None
    try:
        for done, answer in enumerate(answers, 1):
            if bar is not None:
                bar.update()
            elif time.monotonic() - started > _QUIET_SECONDS:
                from tqdm import tqdm

                bar = tqdm(desc=label, total=len(chunks), initial=done, leave=False)
            yield answer
    finally:
        answers.close()
        if bar is not None:
            bar.close()
