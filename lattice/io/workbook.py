"""A sheet of an ``.xlsx`` workbook as text, so that it is read as any other file is."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from partlat.lattice.errors import some, unknown
from partlat.lattice.io.options import Ambiguous, FileOptions, say
from partlat.lattice.io.words import UNCALCULATED, are_numbers, label_text

_TOP_ROWS = 30  # in which a sheet's header must stand


def sheet_as_text(data: bytes, options: FileOptions, notes: list[str]) -> str:
    """The cells of the chosen sheets, with tabs between them."""
    from openpyxl import load_workbook

    # Finding merged cells or formulas takes openpyxl much longer, so first see if there are any.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        xml = b"".join(archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    book = load_workbook(io.BytesIO(data), read_only=b"mergeCell " not in xml, data_only=True)
    has_formulas = re.search(rb"<(?:\w+:)?f[ >]", xml)
    formulas = load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None

    sheets = {sheet.title: sheet for sheet in book.worksheets}
    starts, text = _chosen(sheets, options.sheet), io.StringIO()
    for title, start in starts.items():
        blanks = _formulas(formulas[title]) if formulas else {}
        rows = _rows(sheets[title], blanks | _merged_labels(sheets[title]))
        csv.writer(text, "excel-tab").writerows(itertools.islice(rows, start, None))
    if len(sheets) > 1:
        others = f"of the sheets {some(sheets)}; {say('sheet')} picks another"
        notes.append(f"read {some(starts)}, {others}")
    return text.getvalue()


def _chosen(sheets: dict[str, Any], wanted: str | None) -> dict[str, int]:
    """The sheets to read, and how many rows to leave out at the top of each."""
    titles = {str(number): title for number, title in enumerate(sheets, 1)}
    titles |= {title.casefold(): title for title in sheets}
    if wanted is not None and wanted.casefold() in titles:
        return {titles[wanted.casefold()]: 0}
    if wanted is not None and wanted.casefold() != "all":
        raise unknown("sheet", wanted, [*sheets, "all"])

    tops = {title: _top(sheet) for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    headers = {title: max(rows, key=len) for title, rows in tops.items() if any(rows)}
    if not headers:
        return {next(iter(sheets)): 0}
    (first, header), *others = headers.items()
    alike = [title for title, own in others if own == header]
    if wanted is not None:
        return {first: 0} | {title: tops[title].index(header) + 1 for title in alike}
    if alike and not are_numbers(header):
        raise Ambiguous(
            f"the sheets {some([first, *alike])} have the same header",
            ("sheet", "all", "for the rows of them all"),
            ("sheet", first, "for that one"),
        )
    sizes = {title: sum(map(len, rows)) for title, rows in tops.items()}
    for title, size in sizes.items():
        if size > 2 * sizes[first]:
            raise Ambiguous.whether(f"the sheet {first!r} may be a cover", "sheet", title, first)
    return {first: 0}


def _top(sheet: Any) -> list[list[str]]:
    """The filled cells of its first rows. The first of the fullest is taken for its header."""
    return [list(filter(None, row)) for row in itertools.islice(_rows(sheet, {}), _TOP_ROWS)]


def _formulas(sheet: Any) -> dict[tuple[int, int], str]:
    """A formula that seems blank was never worked out."""
    sheet.reset_dimensions()
    cells = itertools.chain.from_iterable(sheet.iter_rows())
    return {(cell.row, cell.column): UNCALCULATED for cell in cells if cell.data_type == "f"}


def _merged_labels(sheet: Any) -> dict[tuple[int, int], str]:
    """A label merged down a column, as pandas writes an index, belongs to each of its rows."""
    labels = {}
    for span in () if sheet.parent.read_only else sheet.merged_cells.ranges:
        if span.min_col == span.max_col:
            top, *below = span.cells
            labels.update(dict.fromkeys(below, label_text(sheet.cell(*top).value)))
    return labels


def _rows(sheet: Any, blanks: dict[tuple[int, int], str]) -> Iterator[list[str]]:
    """``blanks`` says what some of the cells that seem blank stand for, by row and column."""
    if sheet.parent.read_only:
        sheet.reset_dimensions()  # some writers state them wrongly
    for row, cells in enumerate(sheet.iter_rows(), 1):
        # A formula that gave empty text has the type of text, and is a true blank.
        yield [
            blanks.get((row, column), "")
            if cell.value is None and cell.data_type == "n"
            else label_text(cell.value)
            for column, cell in enumerate(cells, 1)
        ]
