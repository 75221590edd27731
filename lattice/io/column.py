"""Cells as integer codes, so that a million rows cost a few array operations."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from partlat.lattice.arrays import Ints, distinct
from partlat.lattice.io.words import MISSING, cleaned

Words: TypeAlias = NDArray[Any]  # of str


@dataclass(frozen=True, eq=False)
class FileColumn:
    """``words[codes[i]]`` is the label of element ``i``. Code 0 is a blank."""

    words: Words
    codes: Ints
    missing: frozenset[str] = MISSING  # the other words for a missing label
    is_text: bool = False  # by its type, so that `1.5` is no measurement

    @cached_property
    def used(self) -> Ints:
        """The distinct codes."""
        is_short = len(self.codes) < len(self.words) // 8  # beside the words that a table shares
        return np.unique(self.codes) if is_short else np.flatnonzero(np.bincount(self.codes))

    @property
    def labels(self) -> Words:
        """The distinct words, but for the blank."""
        return self.words[self.used[self.used > 0]]

    @property
    def all_differ(self) -> bool:
        """Whether each element has a value of its own."""
        return len(self.used) == len(self.codes) > 1 and bool(self.used[0])

    @property
    def is_fine(self) -> bool:
        """Whether it has more labels than half its rows."""
        return 2 * len(self.used) > len(self.codes)

    @property
    def nearly_all_differ(self) -> bool:
        """Whether it has a label for nine rows in ten, as ids with a few repeats have."""
        return 10 * len(self.used) >= 9 * len(self.codes)

    def texts(self, most: int | None = None) -> list[str]:
        """The first cells, or all of them."""
        return self.words[self.codes[:most]].tolist()  # type: ignore[no-any-return]


class Coder:
    """Numbers texts as they come. A blank is 0."""

    def __init__(self) -> None:
        self._places: dict[str, int] = defaultdict(itertools.count(1).__next__, {"": 0})

    def codes(self, cells: Iterable[str]) -> Ints:
        """Each cell's number."""
        return np.fromiter(map(self._places.__getitem__, cells), np.int32)

    def finish(self, codes: Ints) -> tuple[Words, Ints]:
        """The texts and the codes, once those that differ only invisibly are merged."""
        written = list(self._places)
        if (words := cleaned(written)) != written:
            merged, words = distinct(words)
            codes = merged.astype(np.int32)[codes]
        return np.array(words, object), codes


def coded(cells: Iterable[str]) -> tuple[Words, Ints]:
    """The distinct texts, and each cell's place among them.

    >>> words, codes = coded(["a", " b", "b", ""])
    >>> words.tolist(), codes.tolist()
    (['', 'a', 'b'], [1, 2, 2, 0])
    """
    coder = Coder()
    return coder.finish(coder.codes(cells))


def coded_ids(cells: list[str]) -> tuple[Words, Ints]:
    """The same, for cells that should all differ. Sorting shows it much faster than a dict."""
    words = np.fromiter(itertools.chain([""], filter(None, cells := cleaned(cells))), object)
    hashes = np.sort(np.fromiter(map(hash, words), np.int64, len(words)))
    if (hashes[1:] == hashes[:-1]).any():
        return coded(cells)
    if len(words) > len(cells):
        return words, np.arange(1, len(words), dtype=np.int32)
    is_filled = np.fromiter(map(bool, cells), bool, len(cells))
    return words, np.cumsum(is_filled, dtype=np.int32) * is_filled


def first_repeat(codes: Ints) -> list[int]:
    """The first two positions of the earliest code that comes twice, if any does."""
    repeated = (np.bincount(codes) > 1)[codes]
    return np.flatnonzero(codes == codes[repeated.argmax()])[:2].tolist() if repeated.any() else []
