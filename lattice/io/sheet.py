"""The cells of a file as integer codes, so that a million rows cost a few array operations."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import brief
from partlat.lattice.io.words import cleaned

# Few enough rows at a time that the garbage collector never has cause to walk the vocabulary.
_BATCH = 200
# A dict of a million ids would miss the cache at every step, so one of this size is begun afresh.
_VOCABULARY = 1 << 14


@dataclass(frozen=True)
class Sheet:
    """Rows of cells, perhaps of different lengths.

    ``cells`` lists every row's codes, end to end, and ``words[code]`` is a cell's text. Code 0 is
    the blank. ``numbers`` gives each row's place in the file, from 1, as a spreadsheet shows it.

    >>> sheet = Sheet.of([["a", " b"], [], ["b", ""]])
    >>> sheet.cells.tolist(), sheet.filled.tolist(), sheet.row(2)
    ([1, 2, 2, 0], [2, 0, 1], ['b', ''])
    """

    words: Sequence[str]
    cells: Ints
    lengths: Ints
    numbers: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> Sheet:
        """Code rows of text. Cells get one code exactly when they are equal, once cleaned."""
        raw, counter = [""], itertools.count(1)
        code: dict[str, int] = defaultdict(counter.__next__)
        cells: list[Any] = [np.empty(0, np.int32)]
        lengths: list[int] = []
        rows = iter(rows)
        while batch := list(itertools.islice(rows, _BATCH)):
            lengths += map(len, batch)
            flat = itertools.chain.from_iterable(batch)
            cells.append(np.fromiter(map(code.__getitem__, flat), np.int32))
            if len(code) > _VOCABULARY:
                raw += code
                code.clear()
        raw += code
        words = cleaned(raw)
        codes = _merge_equal(words)[np.concatenate(cells)]
        return cls(words, codes, np.array(lengths, np.int64), np.arange(1, len(lengths) + 1))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Ints:
        """Where each row begins in ``cells``."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def filled(self) -> Ints:
        """How many cells of each row are not blank."""
        return self.lengths if self.cells.all() else self._count(self.cells > 0)

    def _count(self, marked: Any) -> Ints:
        running = np.concatenate([[0], np.cumsum(marked)])
        return np.asarray(running[self.starts + self.lengths] - running[self.starts])

    def _places(self) -> Ints:
        return np.arange(len(self.cells)) - np.repeat(self.starts, self.lengths)

    def spell(self, codes: Ints) -> list[str]:
        """The text of some cells."""
        return list(map(self.words.__getitem__, codes.tolist()))

    def codes(self, row: int) -> Ints:
        """One row's codes."""
        return self.cells[self.starts[row] :][: self.lengths[row]]

    def row(self, row: int) -> list[str]:
        """One row's text."""
        return self.spell(self.codes(row))

    def line(self, row: int) -> str:
        """One row's text, with spaces between its cells."""
        return " ".join(filter(None, self.row(row)))

    def cite(self, row: int) -> str:
        """One row's number and text, as the subject of a sentence."""
        return f"row {self.numbers[row]:,}, {brief(self.line(row))},"

    def keep(self, rows: Any) -> Sheet:
        """The rows that a mask marks."""
        if rows.all():
            return self
        cells = self.cells[np.repeat(rows, self.lengths)]
        return Sheet(self.words, cells, self.lengths[rows], self.numbers[rows])

    def part(self, start: int, stop: int | None = None) -> Sheet:
        """A run of rows, without a copy."""
        lengths = self.lengths[start:stop]
        cells = self.cells[self.lengths[:start].sum() :][: lengths.sum()]
        return Sheet(self.words, cells, lengths, self.numbers[start:stop])

    def without_blanks(self) -> Sheet:
        """Each row closed up, for formats in which a cell's column means nothing."""
        return replace(self, cells=self.cells[self.cells > 0], lengths=self.filled)

    def without_empty_columns(self) -> Sheet:
        """The sheet without the columns that hold nothing, not even a heading."""
        if self.cells.all():
            return self
        places = self._places()
        used = (np.bincount(places, self.cells > 0) > 0)[places]
        return replace(self, cells=self.cells[used], lengths=self._count(used))

    def matrix(self, width: int) -> Ints:
        """The rows padded with blanks, or cut, to one width."""
        if (self.lengths == width).all():
            return self.cells.reshape(len(self), width)
        matrix = np.zeros((len(self), width), np.int32)
        matrix[np.arange(width) < self.lengths[:, None]] = self.cells[self._places() < width]
        return matrix


def _merge_equal(words: list[str]) -> Ints:
    """For each word, the index of the first that equals it. Only those that share a hash can."""
    hashes = np.fromiter(map(hash, words), np.int64, len(words))
    ordered = np.sort(hashes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    firsts = np.arange(len(words), dtype=np.int32)
    if len(shared):
        # A sieve on the low bits lets a few innocent words through, which does no harm.
        mask = (1 << min(len(shared).bit_length() + 8, 26)) - 1
        sieve = np.zeros(mask + 1, bool)
        sieve[shared & mask] = True
        suspects = np.flatnonzero(sieve[hashes & mask]).tolist()
        seen: dict[str, int] = {}
        firsts[suspects] = list(map(seen.setdefault, map(words.__getitem__, suspects), suspects))
    return firsts
