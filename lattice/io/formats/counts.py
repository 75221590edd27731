"""The ``counts`` format: a confusion matrix, or a line for each of its cells.

Both become a list of cells, whose totals are checked, and whose counts become points.
"""

import itertools
import re
from collections import Counter

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.column import FileColumn, coded
from partlat.lattice.io.file import File
from partlat.lattice.io.formats import counts_layout as layout
from partlat.lattice.io.formats.rows import given_column
from partlat.lattice.io.grid import find_grid
from partlat.lattice.io.options import Ambiguous, say
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.io.words import MISSING, is_number, is_total, whole_value
from partlat.lattice.limits import COUNTED_POINTS

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[, '][0-9]{3})+(?:\.0+)?")
_THOUSANDS_OR_NOT = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")

# Two labels, how many points have both, and the row and column of the file that say so.
# In a total, None stands for all the labels of its side.
Cell = tuple[str | None, str | None, int, int, int]


def read_counts(file: File) -> FileSource:
    """The two partitions, ``rows`` and ``columns``, that have these counts."""
    grid = find_grid(Sheet(file), layout.is_header)
    if grid.may_be_header:
        raise Ambiguous.whether(f"{grid.row(0)} may be a header", "header")
    headings, numbers = grid.header or [""] * grid.width, grid.numbers.tolist()
    columns = [column.texts() for column in grid.columns()]
    if found := layout.long_form(headings, columns, file.options):
        file.notes.append("each line holds two labels and their count")
        first, second, counted = found
        down, across = (_line_labels(columns[at], file) for at in (first, second))
        sizes = _sizes(columns[counted], numbers, counted)
        cells = list(zip(down, across, sizes, numbers, itertools.repeat(counted + 1)))
    else:
        cells = _matrix_cells(grid, headings, columns, file)
    return _points(_without_totals(cells, file))


def _line_labels(labels: list[str], file: File) -> list[str | None]:
    has_totals = file.options.totals is not False and len(set(labels)) > 1
    return [None if has_totals and is_total(label) else label for label in labels]


def _matrix_cells(
    grid: CellGrid, headings: list[str], columns: list[list[str]], file: File
) -> list[Cell]:
    """Columns of words are the rows' names, if they come first or last; the others are remarks."""
    words = [at for at, column in enumerate(columns) if _are_words(column)]
    if file.options.id is not None:
        key = given_column(grid, file.options.id)
    else:
        key = 0 if layout.starts_with_names(headings, columns[0]) else None
    if key is None and len(columns) - 1 in words and all(columns[-1]):
        key = words[-1]
    file.notes += [f"skipped the remarks in column {at + 1}" for at in words if at != key]
    kept = [at for at in range(len(columns)) if at != key and at not in words]
    if not kept:
        return []
    numbers = grid.numbers.tolist()
    sizes = np.array([_sizes(columns[at], numbers, at) for at in kept]).T
    names = [""] * len(numbers) if key is None else columns[key], [headings[at] for at in kept]
    down, across = map(_matrix_labels, names, layout.totals(sizes, names, file.options.totals))
    return [
        (row, column, size, number, at + 1)
        for row, number, line in zip(down, numbers, sizes.tolist(), strict=True)
        for column, at, size in zip(across, kept, line, strict=True)
        if size or (row is None) != (column is None)  # the corner of the totals may be blank
    ]


def _are_words(cells: list[str]) -> bool:
    present = set(cells) - MISSING - layout.ZEROS
    return bool(present) and not any(map(is_number, present))


def _matrix_labels(names: list[str], ends_with_totals: bool) -> list[str | None]:
    labels = unique_names(name or str(number) for number, name in enumerate(names, 1))
    return [*labels[:-1], None if ends_with_totals else labels[-1]]


def _sizes(texts: list[str], numbers: list[int], at: int) -> list[int]:
    """The counts in column ``at``."""
    sizes = dict.fromkeys(layout.ZEROS, 0)
    for text, number in zip(texts, numbers, strict=True):
        if text not in sizes:
            size = whole_value(re.sub("[, ']", "", text) if _THOUSANDS.fullmatch(text) else text)
            if size is None or size < 0 or _THOUSANDS_OR_NOT.fullmatch(text):
                raise InputError(
                    f"{brief(text)}, in row {number:,} and column {at + 1:,}, is not a count. "
                    "Write whole numbers, not shares, with no point between the thousands"
                )
            COUNTED_POINTS.check(size)
            sizes[text] = size
    return [sizes[text] for text in texts]


def _without_totals(cells: list[Cell], file: File) -> list[Cell]:
    """A total that is wrong shows that it, or some cell, was mistyped."""
    inner = [cell for cell in cells if None not in cell]
    if len(inner) == len(cells):
        return cells
    sums: Counter[tuple[str | None, str | None]] = Counter()
    for row, column, size, _, _ in inner:
        for margin in ((row, None), (None, column), (None, None)):
            sums[margin] += size
    for row, column, size, number, place in cells:
        if None in (row, column) and size != sums[row, column]:
            raise InputError(
                f"the total in row {number:,} and column {place:,} is {size:,}, "
                f"but its cells add up to {sums[row, column]:,}; fix one of them, "
                f"or pass {say('totals', False)} if the file has no totals"
            )
    file.notes.append("checked the totals, and left them out")
    return inner


def _points(cells: list[Cell]) -> FileSource:
    """An element for each point that is counted."""
    sizes = [size for _, _, size, _, _ in cells]
    total = sum(sizes)
    COUNTED_POINTS.check(total)
    if not total:
        raise InputError("its counts add up to 0, and a partition needs an element")
    columns = {}
    for side, name in enumerate(["rows", "columns"]):
        words, codes = coded(str(cell[side]) for cell in cells)
        columns[name] = FileColumn(words, np.repeat(codes, sizes))
    height, width = (len(column.words) - 1 for column in columns.values())
    facts = f"counts of {plural(total, 'point')}, {height:,} by {width:,}"
    return FileSource(columns, np.arange(1, total + 1, dtype=np.int32), facts, unit="point")
