"""Titles, units, totals and footnotes: the rows at either end of a table that are no elements.

Only a row that leaves no doubt is skipped. Any other that is unlike the elements is a stop.
"""

import itertools

from partlat.lattice.errors import brief, plural
from partlat.lattice.io.end_row import FOOTNOTE_ROWS, TITLE_ROWS, EndCell, EndRow, middle_of
from partlat.lattice.io.file import File
from partlat.lattice.io.header import heads_two_clusterings, is_data, signs
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.sheet import Row
from partlat.lattice.io.words import (
    MISSING,
    are_units,
    counts_up,
    is_number,
    is_summary,
    is_total,
    whole_value,
)


def _is_clutter(row: EndRow, format: str | None) -> bool | None:
    """None if it may be that, or an element."""
    if format == "counts":
        return _is_clutter_among_counts(row)
    first, *others = row.cells
    if row.ids_run_on or _may_be_clustering(row, format):
        return False
    if others and first.is_new_text and is_summary(first.text):
        has_totals = any(cell.is_sum or _sums_up(cell) or not cell.text for cell in others)
        return True if is_total(first.text) and has_totals else None
    labels = [cell for cell in row.labels if cell.text not in MISSING]
    if any(cell.recurs for cell in labels) or (row.is_repeated and not row.usual_headings):
        return False
    has_odd_id = first is row.id and first.is_out_of_series and (bool(labels) or row.is_short)
    if (row.follows_gap and _is_sentence(row)) or _holds_units(row):
        return True
    has_odd_labels = any(cell.is_of_another_kind for cell in labels)
    has_sums = row.is_last and bool(labels) and all(map(_sums_up, labels))
    return None if has_odd_id or has_odd_labels or has_sums else False


def _holds_units(row: EndRow) -> bool:
    return not row.is_last and len(row.texts) > 1 and are_units(row.row.cells)


def _sums_up(cell: EndCell) -> bool:
    """Whether it is none of some whole numbers, but may be their mean, their count or their sum."""
    numbers, value = list(map(whole_value, cell.values)), whole_value(cell.text)
    if cell.recurs or not is_number(cell.text) or not numbers or None in numbers:
        return False
    if value is None:
        return True
    if cell.others.is_fine or any(value <= (number or 0) + 1 for number in numbers):
        return False
    return 0 <= len(cell.others.codes) - value <= FOOTNOTE_ROWS or cell.is_sum


def _is_clutter_among_counts(row: EndRow) -> bool | None:
    """Any row with counts is kept, and totals too, so that they can be checked."""
    cells = row.texts[1:] or row.texts
    if not row.is_last and len(cells) > 2 and counts_up(cells) and cells[0] in ("0", "1"):
        return None
    return not any(map(is_number, cells)) and not (row.is_last and row.fills)


def _may_be_clustering(row: EndRow, format: str | None) -> bool:
    """Where each row is one, it has labels of its own kind, and they repeat."""
    name, *labels = row.texts
    is_wide = format == "rows" or len(row.repeats) < len(labels)
    return is_wide and len(set(labels)) < len(labels) and not is_summary(name)


def _is_sentence(row: EndRow) -> bool:
    words, is_lone = row.row.text.split(), len(row.row.filled) == 1 < len(row.texts)
    return len(words) > 1 and (is_lone or row.is_long or words[0].endswith(":"))


def without_last_rows(grid: CellGrid, file: File) -> CellGrid:
    """Without totals or a footnote."""
    options, end, middle = file.options, len(grid), middle_of(grid)
    totals = None if options.format == "counts" else options.totals
    while end > max(len(grid) - FOOTNOTE_ROWS, 2) and totals is not False:
        last = EndRow(grid[:end], -1, middle, options.noise)
        is_clutter = _is_clutter(last, options.format)
        if is_clutter is None and totals is None:
            raise Ambiguous.whether(f"{last.row} may hold totals or a note", "totals")
        if is_clutter is False:
            break
        end -= 1
    if totals and end == len(grid) > 1:
        end -= 1
    if end < len(grid):
        file.has_totals = True
        rows = plural(len(grid) - end, "row")
        file.notes.append(f"skipped the last {rows}: {brief(grid.row(end).text)}")
    return grid[:end]


def first_rows(grid: CellGrid, file: File) -> tuple[int, int]:
    """The row that may be the header, and the first under it that is an element."""
    options, middle = file.options, middle_of(grid)
    places = range(min(len(grid), TITLE_ROWS))
    rows = ((at, EndRow(grid, at, middle, options.noise)) for at in places)
    start, top = next(rows)
    if options.skip is None and not _is_in_table(top):
        start, top = next(((at, row) for at, row in rows if _is_in_table(row)), (start, top))
    end = start + 1
    if options.header is False or not top.fills or (is_data(top) and not signs(top)):
        return start, end
    in_doubt: list[Row] = []
    may_ask = options.skip is None
    for at, row in itertools.takewhile(lambda pair: pair[0] < len(grid) - 1, rows):
        if row.texts == ["NA"]:  # or an empty row, in quotes
            continue
        is_clutter = _names_the_index(row, top) or _is_clutter(row, options.format)
        if may_ask and _could_head(row):
            if _is_plainer(row, top):
                start, top, is_clutter, in_doubt = at, row, True, []
            elif not is_clutter and not top.usual_headings and heads_two_clusterings(row):
                is_clutter = None
        if is_clutter is None and may_ask:
            in_doubt.append(row.row)
        elif not is_clutter:
            break
        end = at + 1
    if in_doubt:
        raise Ambiguous(
            f"{in_doubt[-1]} may be a header, or describe the columns",
            ("skip", in_doubt[-1].number - 1, "if so"),
            ("skip", top.row.number - 1, "if it is an element"),
        )
    return start, end


def _names_the_index(row: EndRow, header: EndRow) -> bool:
    """pandas prints that name on a line of its own, under a blank corner."""
    is_lone = row.row.filled == row.texts[:1] and not row.ids_run_on
    return is_lone and not header.texts[0] and row.cells[0].is_new_text


def _is_in_table(row: EndRow) -> bool:
    """Whether it reaches across, or is an element with a missing label."""
    has_label = any(cell.recurs and cell.text not in MISSING for cell in row.labels)
    is_element = (row.ids_run_on or has_label) and not row.is_short and not row.is_long
    return row.fills or is_element


def _could_head(row: EndRow) -> bool:
    is_new = all(not cell.recurs for cell in row.labels) and not row.ids_run_on
    return is_new and row.fills and len(set(row.texts)) == len(row.texts) and not _holds_units(row)


def _is_plainer(row: EndRow, above: EndRow) -> bool:
    """Whether a row is so plainly the header that the one above must be a title."""
    if row.follows_gap:
        return bool(signs(row) or heads_two_clusterings(row)) and (
            row.usual_headings >= above.usual_headings
        )
    has_own_corner = not row.texts[0] and (above.is_short or bool(above.texts[0]))
    has_more = row.usual_headings > above.usual_headings or (len(row.texts) == row.usual_headings)
    return (signs(row) > 1 and has_more) or (has_own_corner and signs(row) > above.usual_headings)
