"""A sheet's rows as one rectangle of codes."""

import itertools
from array import array
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import some
from partlat.lattice.io.column import Coder, FileColumn, Words, coded_ids
from partlat.lattice.io.options import AS_BLOCKS, Ambiguous
from partlat.lattice.io.sheet import Row, Sheet

SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 200_000


@dataclass(frozen=True)
class CellGrid:
    """Cells, of which ``words[cells[i, j]]`` is one; each row's number, and how long it was."""

    words: Words
    cells: Ints
    numbers: Ints
    lengths: Ints
    header: list[str] | None = None
    may_be_header: bool = False  # said of the first row of cells
    above: int = 0  # the last line that is a title, a header or an opening comment

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Any) -> "CellGrid":
        cells, numbers, lengths = self.cells[rows], self.numbers[rows], self.lengths[rows]
        return replace(self, cells=cells, numbers=numbers, lengths=lengths)

    @property
    def width(self) -> int:
        """How many columns it has."""
        return int(self.cells.shape[1])

    def row(self, at: int) -> Row:
        """One row's text."""
        return Row(int(self.numbers[at]), self.words[self.cells[at]].tolist())

    def columns(self) -> list[FileColumn]:
        """Each column."""
        return [FileColumn(self.words, codes) for codes in self.cells.T]


def rectangle(sheet: Sheet) -> CellGrid:
    """The rows that hold anything, padded or cut to the longest of the first ones."""
    top = _top_rows(sheet)
    width = max(map(len, top))
    if width * sheet.text.count("\n") > 20 * len(sheet.text) + 10_000:
        raise Ambiguous("its rows are far from having one length", AS_BLOCKS)
    ids: dict[int, list[str]] = {place: [] for place in _id_columns(top, sheet)}
    others = [place for place in range(width) if place not in ids]
    lengths, parts, coder = array("i"), [], Coder()
    for batch in sheet.batches():
        try:
            columns = list(zip(*batch, strict=True))
        except ValueError:
            columns = []
        if len(columns) == width:
            lengths += array("i", [width]) * len(batch)
        else:
            lengths.extend(_fit(cells, width) for cells in batch)
            columns = list(zip(*batch, strict=True))
        for place, column in ids.items():
            column += columns[place]
        codes = coder.codes(itertools.chain.from_iterable(map(columns.__getitem__, others)))
        parts.append(codes.reshape(len(others), len(batch)))
    cells = np.empty((width, len(lengths)), np.int32).T
    words, cells.T[others] = coder.finish(np.hstack(parts))
    while ids:
        place, column = ids.popitem()
        own_words, own_codes = coded_ids(column)
        cells[:, place] = np.where(own_codes, own_codes + len(words), 0)
        words = np.concatenate([words, own_words])
    if '"' in sheet.text and (long := [word for word in words if "\n" in word]):
        sheet.file.notes.append(f"a quoted cell runs over several lines: {some(long, 1)}")
    grid = CellGrid(words, cells, np.arange(1, len(cells) + 1), np.asarray(lengths))
    is_filled = np.any(cells, axis=1) | (grid.lengths > width)
    return grid if is_filled.all() else grid[is_filled]


def _top_rows(sheet: Sheet) -> list[list[str]]:
    top: list[list[str]] = []
    for row in itertools.islice(sheet.rows(), SAMPLE_ROWS):
        top.append(row.cells)
        if len(top) > 4 and len(top) * len(row.cells) > _SAMPLE_CELLS:
            break
    return top


def _id_columns(top: list[list[str]], sheet: Sheet) -> list[int]:
    """Those of a long table that seem to hold ids, which would make a dict of all words slow."""
    if len(top) < SAMPLE_ROWS or sheet.file.options.format == "rows":
        return []
    columns = enumerate(zip(*top[len(top) // 2 :], strict=False))
    return [place for place, column in columns if len(set(column)) == len(column)]


def _fit(cells: list[str], width: int) -> int:
    """Pad or cut a row, and give the length that it had. Blanks that are cut off do not count."""
    length = len(cells) if "".join(cells[width:]).strip() else min(len(cells), width)
    cells[:] = cells[:width] + [""] * (width - len(cells))
    return length
