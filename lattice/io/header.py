"""Whether a table's first row is a header, is data, or could be either."""

import itertools

from partlat.lattice.io.end_row import EndCell, EndRow
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.words import counts_up, is_heading, is_number


def is_header(first: EndRow, sheet: Sheet) -> bool | None:
    """None if the row has the signs of both a header and data, or of neither."""
    if len(first.texts) == 1 and is_number(first.texts[0]) and not sheet.file.may_have_header:
        count = len(first.repeats)
        return None if count > 3 and first.texts == [str(count)] else False
    if not len(first.repeats):
        return first.usual_headings > 0
    if _is_quoted_above_numbers(first, sheet):
        return True
    has_corner = not first.texts[0] and bool(first.texts[-1])  # above the rows' names
    if has_corner or first.usual_headings > 1:
        return None if is_data(first) else True
    has_sign = (
        first.usual_headings > 0
        or _is_text_above_numbers(first)
        or heads_two_clusterings(first)
        or is_rare_text(first)
    )
    # One sign may be an odd id or a rare label, as in `reference,T` or `ann,lost,T`.
    has_label = any(cell.recurs and cell.text for cell in first.labels) and not _counts(first)
    if is_data(first):
        return None if has_sign else False
    return True if has_sign and not has_label else None


def signs(row: EndRow) -> int:
    """How many mark it as a header: each usual heading, a word above ids, text above numbers."""
    headings = sum(is_heading(cell.text) and not cell.recurs for cell in row.cells)
    is_above_ids = row.cells[0] is row.id and row.cells[0].is_out_of_series
    return headings + is_above_ids + any(cell.is_text_among_numbers for cell in row.labels)


def is_rare_text(row: EndRow) -> bool:
    """Whether its words come again only in a few copies of it, as where files were joined."""
    is_rare = row.is_repeated and 10 * row.repeats.sum() < len(row.repeats)
    words = {cell.text for cell in row.cells if cell.is_new_text and not cell.is_of_series}
    return bool(is_rare) and len(words) == len(row.cells) > 1


def _is_quoted_above_numbers(first: EndRow, sheet: Sheet) -> bool:
    """R puts quotes around its headings, and not around numbers."""
    last = first.cells[-1]
    if last.text in ("", "NA") or not all(map(is_number, last.others.texts(1))):
        return False
    written = itertools.islice(sheet.lines(), first.row.number - 1, None)
    lines = (line.strip() for line in written if line.strip(' \t\n,;"'))
    own, below = next(lines, ""), next(lines, '"')
    return own.startswith('"') and own.endswith('"') and not below.endswith('"')


def _is_text_above_numbers(first: EndRow) -> bool:
    """In some column; or a word above numbered names, such as ``s1``, in each of several."""
    if any(cell.is_text_among_numbers for cell in first.cells):
        return True
    are_words = (cell.is_new_text and cell.is_word_among_numbered for cell in first.cells)
    return len(first.cells) > 1 and all(are_words)


def heads_two_clusterings(row: EndRow) -> bool:
    """Whether it is text that recurs in no column, and is of no series with the labels."""
    if row.is_repeated or row.ids_run_on or any(cell.recurs for cell in row.labels):
        return False
    return sum(cell.is_new_text and not cell.is_of_series for cell in row.labels) > 1


def is_data(first: EndRow) -> bool:
    """Whether the ids run on through it; or it does not count, and its labels recur."""
    if first.ids_run_on:
        return True
    if _counts(first):
        return False
    numbers = [cell.text for cell in first.cells if is_number(cell.text) and cell.is_of_series]
    if first.is_repeated or len(set(numbers)) < len(numbers):  # headings do not repeat
        return True
    labels = [cell for cell in first.labels if cell.recurs or not cell.may_be_id]
    is_above_ids = first.id is not None and first.id.is_word_among_numbered
    return all(cell.recurs for cell in labels) and len(labels) > is_above_ids


def _counts(first: EndRow) -> bool:
    """Whether it counts up, as ``0`` and ``A,B`` do, or counts clusters, as ``2,4,8`` may."""
    labels = [cell.text for cell in first.labels]
    if labels == ["0"] or counts_up(labels) or counts_up(first.texts):
        return True
    return len(set(labels) - {"1"}) == len(labels) and all(map(_is_k_above_1_to_k, first.labels))


def _is_k_above_1_to_k(cell: EndCell) -> bool:
    labels = {cell.text, *cell.values}
    return cell.text == str(len(labels)) and labels == set(map(str, range(1, len(labels) + 1)))
