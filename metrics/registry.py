"""The built-in measures, by name."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from partlat.lattice.errors import unknown
from partlat.metrics.measure import Measure

_Formula = TypeVar("_Formula", bound=Callable[..., Any])


class Registry(Mapping[str, Measure]):
    """Each built-in Measure under its name, with its formula, range, direction and source.

    >>> import partlat
    >>> partlat.measures["vi"].formula
    'H(a | b) + H(b | a)'
    """

    def __init__(self) -> None:
        self._entries: dict[str, Measure] = {}

    def _loaded(self) -> dict[str, Measure]:
        import partlat.metrics.formulas  # noqa: F401  (each formula registers itself)

        return self._entries

    def __getitem__(self, name: str) -> Measure:
        if name not in self._loaded():
            raise unknown("measure", name, self, "`partlat measures` lists them all")
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())

    def __repr__(self) -> str:
        width = max(map(len, self))
        return "\n".join(f"{name:<{width}}  {entry.formula}" for name, entry in self.items())


measures = Registry()


def built_in(**facts: Any) -> Callable[[_Formula], _Formula]:
    """Register a formula as the measure of its name, with its docstring as the summary.

    Unless the facts say otherwise, it is symmetric, lies from 0 to 1, and lower is better.
    """
    facts = {"symmetric": True, "range": (0, 1), **facts}

    def register(f: _Formula) -> _Formula:
        summary = " ".join((f.__doc__ or "").split("\n\n")[0].split())
        measures._entries[f.__name__] = Measure(f.__name__, f, summary=summary, **facts)
        return f

    return register
