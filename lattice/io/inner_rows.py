"""Rows inside a table that are no elements. No setting can skip them, so each is a stop."""

import re

import numpy as np

from partlat.lattice.errors import InputError
from partlat.lattice.io.end_row import FOOTNOTE_ROWS
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.rectangle import SAMPLE_ROWS, CellGrid
from partlat.lattice.io.sheet import Row, Sheet
from partlat.lattice.io.words import is_heading, is_number

_SUBTOTAL = re.compile(r"(?:[Ss]ubt|T)otal(?: .*)?|.* (?:[Ss]ub)?[Tt]otal")


def check_inner_rows(table: CellGrid, sheet: Sheet) -> None:
    """Files that were joined or sorted may have a header among their rows, and sheets subtotals."""
    if headers := _inner_headers(table):
        raise InputError(f"{headers[0]} seems to be a header; delete it, or split the file there")
    options = sheet.file.options
    if options.totals is False or options.format == "counts" or "otal" not in sheet.text:
        return
    first = table.columns()[0]
    for code in first.used if table.width > 1 and first.is_fine else ():
        if _SUBTOTAL.fullmatch(table.words[code]):
            row = table.row(int(np.argmax(first.codes == code)))
            cause = f"{row} may be a subtotal; if so, delete each such row"
            raise Ambiguous(cause, ("totals", False, "if it is an element"))


def _inner_headers(table: CellGrid) -> list[Row]:
    """Rows with several headings: among numbers, or the header's own in another case or order."""
    names = {name.casefold() for name in table.header or ()}
    # One of the last two columns holds labels, and not ids.
    column = min(table.columns()[-2:], key=lambda one: len(set(one.texts(SAMPLE_ROWS))))
    words = {code: table.words[code] for code in column.used[:SAMPLE_ROWS]}
    texts = [code for code, word in words.items() if not is_number(word or "0")]
    headings = [code for code in texts if words[code].casefold() in names and len(words[code]) > 1]
    found: list[Row] = []
    for codes in filter(None, (texts, headings)):
        rows = np.flatnonzero(np.isin(column.codes, codes)).tolist()
        if len(rows) <= min(FOOTNOTE_ROWS, len(table) // 4):
            found += map(table.row, rows)
    return [
        row
        for row in found
        if sum(is_heading(cell) or cell.casefold() in names for cell in set(row.cells)) > 1
        and not any(map(is_number, row.cells))
    ]
