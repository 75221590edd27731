"""The ``counts`` format: a confusion matrix, or a line for each of its cells."""

import re
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints, distinct
from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.end_row import EndRow
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.totals import check_total, without_totals
from partlat.lattice.io.grid import find_grid
from partlat.lattice.io.options import Ambiguous, FileOptions
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.io.words import (
    COUNT_HEADING,
    MISSING,
    are_numbers,
    counts_up,
    is_heading,
    is_number,
    is_total,
    whole_value,
)
from partlat.lattice.limits import COUNTED_POINTS

_ZEROS = ("", "-", "–", ".")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[, '][0-9]{3})+(?:\.0+)?")
_THOUSANDS_OR_NOT = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def read_counts(file: File) -> FileSource:
    """The two partitions, ``rows`` and ``columns``, that have these counts."""
    grid = find_grid(Sheet(file), _is_header)
    if grid.may_be_header:
        raise Ambiguous.whether(f"{grid.row(0)} may be a header", "header")
    cells, numbers = grid.words[grid.cells], grid.numbers.tolist()
    headings = grid.header or [""] * grid.width
    if long := _long_form(headings, cells, file.options):
        file.notes.append("each line holds two labels and their count")
        return _from_long(cells[:, long], numbers)
    return _from_matrix(headings, cells, numbers, file)


def _could_count(cell: str) -> bool:
    return cell in _ZEROS or is_number(cell)


def _is_header(first: EndRow, sheet: Sheet) -> bool | None:
    """A row of numbers may name the columns too, as where the classes are 0 and 1."""
    corner, *top = first.texts
    if not top or not len(first.repeats):
        return not any(map(is_number, first.texts))
    if not corner or is_heading(corner) or is_total(top[-1]) or not _could_count(top[0]):
        return True
    if is_number(corner):
        return None if counts_up(first.texts) and (len(top) > 1 or corner == "0") else False
    names = [name for name in first.cells[0].others.texts() if not is_total(name)]
    if set(top) == set(names) or (counts_up(top) and are_numbers(names)):
        return True
    return None if counts_up(top) or are_numbers(names) else False


def _long_form(headings: list[str], cells: Any, options: FileOptions) -> list[int] | None:
    """The columns of two labels and a count, or None for a matrix, whose rows' names differ."""
    named = [j for j, name in enumerate(headings) if name] or list(range(len(headings)))
    counted = [j for j in named if COUNT_HEADING.fullmatch(headings[j])]
    if len(named) < 3 or (len(named) > 3 and not counted):
        return None
    count = counted[-1] if counted else named[-1]
    order = {"Var1": 0, "Var2": 1}
    first, second, *_ = sorted(set(named) - {count}, key=lambda j: (order.get(headings[j], 2), j))
    rows, columns = cells[:, first].tolist(), cells[:, second].tolist()
    repeat = len(set(rows)) < len(rows)
    if not any(map(_could_count, columns)) or (counted and (repeat or len(headings[count]) > 1)):
        return [first, second, count]
    has_corner = any(headings) and not headings[0] and headings[count] != "0"
    if has_corner or is_number(headings[second]) or options.id is not None:
        return None
    if not any(headings) and _are_counted_pairs(columns, cells[:, count].tolist()):
        cause = "each line may hold a count and two labels; if so, add a header 'count a b'"
        raise Ambiguous(cause, ("id", False, "if it is a matrix"))
    if not repeat or not all(rows) or len({*zip(rows, columns, strict=True)}) < len(rows):
        return None
    if any(map(is_heading, headings)) or headings[count] == "0" or not are_numbers(rows):
        return [first, second, count]
    cause = "each line may hold two labels and their count; if so, head the last column 'count'"
    raise Ambiguous(cause, ("id", False, "if it is a matrix"))


def _are_counted_pairs(first: list[str], second: list[str]) -> bool:
    """Whether two columns are as ``sort | uniq -c`` leaves them."""
    pairs = list(zip(first, second, strict=True))
    return len(pairs) > 3 and len(set(first)) < len(first) and pairs == sorted(set(pairs))


def _from_long(cells: Any, numbers: list[int]) -> FileSource:
    """Lines of a row, a column and a count. Those of a margin are checked, and not counted."""
    counts = _numbers(cells[:, 2:], numbers, [3])[:, 0]
    (down, rows), (across, columns) = (distinct(one or "NA" for one in cells[:, i]) for i in (0, 1))
    of_rows, of_columns = (
        np.array([len(names) > 1 and is_total(name) for name in names])[index]
        for names, index in ((rows, down), (columns, across))
    )
    inner = ~of_rows & ~of_columns
    for k in np.flatnonzero(~inner):
        added = inner & (of_rows[k] | (down == down[k])) & (of_columns[k] | (across == across[k]))
        check_total(f"row {numbers[k]:,}", counts[k], counts[added].sum())
    return _expanded(down[inner], across[inner], counts[inner], rows, columns)


def _from_matrix(headings: list[str], cells: Any, numbers: list[int], file: File) -> FileSource:
    """Columns of words are the rows' names, if they come first or last; the others are remarks."""
    width = len(headings)
    absent = MISSING.union(_ZEROS)
    words = [
        j for j in range(width) if {*cells[:, j]} - absent and not any(map(is_number, cells[:, j]))
    ]
    key = 0 if _first_column_is_names(headings, cells, file.options) else None
    if key is None and width - 1 in words and all(cells[:, -1]):
        key = width - 1
    kept = [j for j in range(width) if j != key and j not in words]
    if remarks := [j + 1 for j in words if j != key]:
        file.notes.append(f"skipped the remarks in column {remarks[0]}")
    rows = [""] * len(cells) if key is None else cells[:, key].tolist()
    places, columns = [j + 1 for j in kept], [headings[j] for j in kept]
    counts = _numbers(cells[:, kept], numbers, places)
    if counts.size:
        spots = [f"row {number:,}" for number in numbers], [f"column {j}" for j in places]
        counts = without_totals(counts, (rows, columns), spots, file)
    down, across = np.nonzero(counts)
    return _expanded(down, across, counts[down, across], rows, columns)


def _first_column_is_names(headings: list[str], cells: Any, options: FileOptions) -> bool:
    if options.id is not None:
        return options.id is not False
    firsts = [cell for cell in cells[:, 0] if not is_total(cell)]
    if len(firsts) < len(cells) or 2 * sum(map(_could_count, firsts)) <= len(firsts):
        return True
    if not any(headings):
        return False
    if not headings[0] or (any(map(is_number, headings)) and not is_number(headings[0])):
        return True
    if counts_up(firsts) and firsts[0] in ("0", "1"):
        raise Ambiguous.whether("its first column may name the rows", "id", 1)
    return False


def _numbers(cells: Any, rows: list[int], columns: list[int]) -> Ints:
    value: dict[str, int] = dict.fromkeys(_ZEROS, 0)
    for (i, j), cell in np.ndenumerate(cells):
        if cell not in value:
            count = whole_value(re.sub("[, ']", "", cell) if _THOUSANDS.fullmatch(cell) else cell)
            if count is None or count < 0 or _THOUSANDS_OR_NOT.fullmatch(cell):
                raise InputError(
                    f"{brief(cell)}, in row {rows[i]:,} and column {columns[j]:,}, is not a count. "
                    "Write whole numbers, not shares, with no point between the thousands"
                )
            COUNTED_POINTS.check(count)
            value[cell] = count
    return np.array([[value[cell] for cell in line] for line in cells], np.int64)


def _expanded(down: Ints, across: Ints, counts: Ints, *sides: list[str]) -> FileSource:
    """An element for each point of the cells, which are given by their rows and columns."""
    total = int(counts.sum())
    COUNTED_POINTS.check(total)
    if not total:
        raise InputError("its counts add up to 0, and a partition needs an element")
    columns = {}
    for side, index, names in zip(("rows", "columns"), (down, across), sides, strict=True):
        words = ["", *unique_names(name or str(i) for i, name in enumerate(names, 1))]
        columns[side] = FileColumn(
            np.array(words, object), np.repeat(index.astype(np.int32) + 1, counts)
        )
    facts = f"counts of {plural(total, 'point')}, {len(set(down)):,} by {len(set(across)):,}"
    return FileSource(columns, np.arange(1, total + 1, dtype=np.int32), facts, unit="point")
