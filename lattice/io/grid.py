"""Find a table in a sheet: its header and its data, without the clutter around and inside it."""

import csv
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, plural, some
from partlat.lattice.io.clutter import first_rows, without_last_rows
from partlat.lattice.io.end_row import TITLE_ROWS, EndRow
from partlat.lattice.io.header import is_rare_text, signs
from partlat.lattice.io.inner_rows import check_inner_rows
from partlat.lattice.io.options import AS_BLOCKS, AS_COUNTS, AS_LABELS, AS_TABLE, Ambiguous, say
from partlat.lattice.io.rectangle import SAMPLE_ROWS, CellGrid, rectangle
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.words import heads_ids, heads_labels, is_number, is_prose

HeaderTest = Callable[[EndRow, Sheet], bool | None]


def find_grid(sheet: Sheet, is_header: HeaderTest) -> CellGrid:
    """The data, with the header if there is one."""
    file, options, grid = sheet.file, sheet.file.options, rectangle(sheet)
    if options.format is None and not options.named and _lists_members(grid[:SAMPLE_ROWS]):
        raise Ambiguous("its rows differ in length, and no cell comes twice", AS_BLOCKS, AS_TABLE)
    grid = without_last_rows(grid, file)
    start, end = first_rows(grid, file)
    if skipped := [grid.row(at).text for at in range(end) if at != start]:
        file.notes.append(f"skipped {plural(len(skipped), 'row')} at the top: {some(skipped, 2)}")
    rows = grid if end == start + 1 else grid[np.r_[: start + 1, end : len(grid)]]
    middle = rows[start + 1 :] or rows[start:]
    first = EndRow(rows, start, middle[:SAMPLE_ROWS], options.noise)
    headed = options.header
    if headed is None:
        is_above_clutter = end > start + 1
        headed = (
            is_above_clutter or (first.is_repeated and signs(first) > 1) or is_header(first, sheet)
        )
    if headed:
        return replace(
            _under_header(rows[start + 1 :], first, sheet), above=int(grid.numbers[end - 1])
        )
    table = _even(rows[start:], None, sheet)
    if start and not first.follows_gap and options.format != "counts":
        title = grid.row(0)
        skips = first.row.number - 1, title.number - 1
        raise Ambiguous.whether(f"{title} may be a title", "skip", *skips)
    comment = max((number for number in sheet.comments if number < first.row.number), default=0)
    header = _commented_header(sheet.comments.get(comment, ""), table.width, sheet)
    above = first.row.number - 1 if start or comment else options.skip or 0
    return replace(table, header=header, may_be_header=headed is None and not header, above=above)


def _lists_members(grid: CellGrid) -> bool:
    """Whether rows of several lengths, under any title, have no cell twice but for `Cluster`."""
    rows = grid[TITLE_ROWS:] if len(grid) > 2 * TITLE_ROWS else grid
    if not np.ptp(np.count_nonzero(rows.cells, axis=1)) or heads_ids(grid.row(0).cells[0]):
        return False
    cells = [cell for cell in grid.words[grid.cells].flat if cell and not heads_labels(cell)]
    return len(set(cells)) == len(cells)


def _under_header(table: CellGrid, header: EndRow, sheet: Sheet) -> CellGrid:
    if header.is_repeated and (signs(header) or is_rare_text(header) or not header.texts[0]):
        repeats = plural(int(header.repeats.sum()), "repeat")
        sheet.file.notes.append(f"skipped {repeats} of the header")
        table = table[~header.repeats]
    if not len(table):
        raise InputError("it has a header and no rows of data")
    return _even(table, header.codes, sheet)


def _even(table: CellGrid, header: Ints | None, sheet: Sheet) -> CellGrid:
    """Without its empty columns, provided that every row fits the others."""
    width = int(np.median(table.lengths[:SAMPLE_ROWS]))
    is_used, is_spaced = np.any(table.cells, axis=0), sheet.separator == " "
    if header is not None:
        is_used |= header > 0
        headed = int(np.flatnonzero(header)[-1]) + 1
        width = headed if is_spaced else max(headed, width)
    used = np.flatnonzero(is_used)
    is_wrong = np.any(table.cells[:, width:], axis=1) | (table.lengths > table.width)
    # Under a header, some writers leave out the blanks that would end a row. Spaces show none.
    if header is None or is_spaced:
        is_wrong |= table.lengths <= used[used < width].max(initial=0)
    if is_wrong.any():
        raise _uneven(table, int(is_wrong.argmax()), width, sheet)
    cells = table.cells if is_used.all() else table.cells[:, used]
    names = None if header is None else table.words[header[used]].tolist()
    table = replace(table, cells=cells, header=names)
    check_inner_rows(table, sheet)
    return table


def _uneven(table: CellGrid, at: int, width: int, sheet: Sheet) -> InputError:
    cause = f"row {table.numbers[at]:,} has {plural(int(table.lengths[at]), 'cell')}"
    cause += f", in a table of {plural(width, 'column')}"
    if sheet.separator == " ":
        cause += "; if labels hold spaces or are blank, save it as CSV"
    else:
        cause += f"; fix it, put quotes around a label that holds {sheet.separator!r}, or pass "
        cause += say("separator")
    if sheet.file.options.format is not None:
        return InputError(cause)
    if at == len(table) - 1 and table.lengths[at] < width:
        return Ambiguous(cause, AS_LABELS)
    return Ambiguous(cause, AS_BLOCKS, AS_COUNTS)


def _commented_header(comment: str, width: int, sheet: Sheet) -> list[str] | None:
    """The header that numpy and Infomap write as a last comment."""
    options = sheet.file.options
    if not comment or width == 1 or options.header is False or options.format == "rows":
        return None
    (cells,) = csv.reader([comment.strip()], delimiter=sheet.separator, skipinitialspace=True)
    mark, *names = [cell.strip() for cell in cells if cell.strip()] or [""]
    if mark.strip("#% ") or len(names) < width:
        names = [mark.lstrip("#% "), *names]
    fits = mark.startswith(("#", "%")) and len(names) == width
    return names if fits and not is_prose(names) and not any(map(is_number, names)) else None
