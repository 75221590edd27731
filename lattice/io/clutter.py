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
    name, *others = row.texts
    is_lone = bool(others) and len(row.row.filled) == 1
    if format == "counts":  # whose totals are kept, to be checked
        return not any(map(is_number, others or [name])) and (not row.is_last or not row.fills)
    is_wide = format == "rows" or len(row.repeats) < len(others)
    may_be_clustering = is_wide and len(set(others)) < len(others) and not is_total(name)
    if row.ids_run_on or may_be_clustering:
        return False
    if others and are_units(row.row.cells):
        return not any(cell.recurs for cell in row.cells if cell.text)
    words = row.row.text.split()
    is_sentence = len(words) > 1 and (is_lone or row.is_long or words[0].endswith(":"))
    if is_sentence and row.follows_gap and not row.is_repeated:
        return True
    if signs(row) < 1 + row.is_repeated:
        return False
    stands_apart = row.follows_gap and not any(cell.recurs for cell in row.labels)
    return True if signs(row) > 1 or stands_apart or not row.fills else None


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
        could_head = row.fills and len(set(row.texts)) == len(row.texts)
        if (
            is_clutter is False
            and could_head
            and not top.usual_headings
            and heads_two_clusterings(row)
        ):
            is_clutter = row.follows_gap or None
        if is_clutter is None and options.skip is None:
            raise may_be_title(top.row, row.row)
        if not is_clutter:
            break
        is_plainer = row.follows_gap or row.usual_headings >= max(top.usual_headings, 1)
        if could_head and is_plainer and options.skip is None:
            start, top = at, row
        end = at + 1
    return start, end


def may_be_title(title: Row, below: Row) -> Ambiguous:
    """The question of whether the table starts at ``below``."""
    return Ambiguous(
        f"{title} may be a title",
        ("skip", below.number - 1, f"to start at row {below.number}"),
        ("skip", title.number - 1, f"if row {title.number} is the header, or an element"),
    )
