"""Titles, units, totals and footnotes: the rows at either end of a table that are no elements.

A row with two signs of being one is skipped, and a row with one sign is a stop.
"""

from partlat.lattice.errors import brief, plural
from partlat.lattice.io.end_row import FOOTNOTE_ROWS, TITLE_ROWS, EndCell, EndRow, middle_of
from partlat.lattice.io.file import File
from partlat.lattice.io.header import heads_two_clusterings, is_data
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.sheet import Row
from partlat.lattice.io.words import (
    MISSING,
    are_units,
    counts_up,
    is_heading,
    is_number,
    is_total,
    whole_value,
)


def signs(row: EndRow) -> int:
    """Each usual heading or word for a total, an id unlike the others, and labels that are."""
    first = row.cells[0]
    labels = [cell for cell in row.labels if cell.text not in MISSING]
    odd_id = first is row.id and (first.is_word_among_numbered or first.is_text_among_numbers)
    if not row.is_last:
        headings = sum(is_heading(cell.text) and not cell.recurs for cell in row.cells)
        return headings + odd_id + any(cell.is_text_among_numbers for cell in labels)
    says_total = len(row.cells) > 1 and first.is_new_text and is_total(first.text)
    if says_total:
        labels = [cell for cell in labels if cell is not first]
    odd_labels = any(
        cell.is_text_among_numbers or (says_total and cell.is_sum) for cell in labels
    ) or (bool(labels) and all(map(_sums_up, labels)))
    return says_total + odd_id + odd_labels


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


def _is_clutter(row: EndRow, format: str | None) -> bool | None:
    """None if it has only one sign of that."""
    if format == "counts":
        return _is_clutter_among_counts(row)
    if row.ids_run_on or _may_be_clustering(row, format):
        return False
    if len(row.texts) > 1 and are_units(row.row.cells):
        return not any(cell.recurs for cell in row.cells if cell.text)
    if row.follows_gap and _is_sentence(row) and not row.is_repeated:
        return True
    count = signs(row)
    if count == 0 or (count == 1 and row.is_repeated):
        return False
    stands_apart = row.follows_gap and not any(cell.recurs for cell in row.labels)
    return True if count > 1 or stands_apart or not row.fills else None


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
    return is_wide and len(set(labels)) < len(labels) and not is_total(name)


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
    if options.skip is None and not top.fills:
        start, top = next(((at, row) for at, row in rows if row.fills), (start, top))
    end = start + 1
    if options.header is False or not top.fills or (is_data(top) and not signs(top)):
        return start, end
    for at, row in rows:
        if row.texts == ["NA"]:  # or an empty row, in quotes
            continue
        is_clutter = at < len(grid) - 1 and _is_clutter(row, options.format)
        if is_clutter is False and not top.usual_headings and _heads_text(row):
            is_clutter = True if row.follows_gap else None
        if is_clutter is None and options.skip is None:
            raise may_be_title(top.row, row.row)
        if not is_clutter:
            break
        if options.skip is None and _is_likelier_header(row, top):
            start, top = at, row
        end = at + 1
    return start, end


def _could_head(row: EndRow) -> bool:
    return row.fills and len(set(row.texts)) == len(row.texts)


def _heads_text(row: EndRow) -> bool:
    return _could_head(row) and heads_two_clusterings(row)


def _is_likelier_header(row: EndRow, above: EndRow) -> bool:
    has_own_corner = not row.texts[0] and bool(above.texts[0]) and not above.usual_headings
    has_headings = row.usual_headings >= max(above.usual_headings, 1)
    return _could_head(row) and (row.follows_gap or has_own_corner or has_headings)


def may_be_title(title: Row, below: Row) -> Ambiguous:
    """The question of whether the table starts at ``below``."""
    return Ambiguous(
        f"{title} may be a title",
        ("skip", below.number - 1, f"to start at row {below.number}"),
        ("skip", title.number - 1, f"if row {title.number} is the header, or an element"),
    )
