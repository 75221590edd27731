"""The formats with a row for each element: ``table``, ``labels`` and Pajek's."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, plural
from partlat.lattice.io.column import FileColumn, coded
from partlat.lattice.io.file import File
from partlat.lattice.io.grid import find_grid
from partlat.lattice.io.header import is_header
from partlat.lattice.io.options import FileOptions
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.sheet import Row, Sheet
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.io.words import REMARK_HEADING, are_fractions, are_numbers, heads_ids

_NO_HEADING = re.compile(r"|Unnamed: \d+(?:_level_\d+)?|\.\.\.\d+")
_VERTICES = re.compile(r"^\W*\*vertices\W+([0-9]{1,18})\b.*", re.I | re.M)


def read_table(file: File) -> FileSource:
    """A row for each element, and a column for each clustering."""
    return _table(Sheet(file))


def _table(sheet: Sheet) -> FileSource:
    grid = find_grid(sheet, is_header)
    source = _source(grid, sheet)
    if not grid.may_be_header:
        return source
    top = grid.row(0)
    headed = replace(grid[1:], header=top.cells, above=top.number)
    return replace(source, with_header=_source(headed, sheet))


def _source(grid: CellGrid, sheet: Sheet) -> FileSource:
    source = table_of(grid.header, grid.columns(), grid.numbers, sheet.file.options)
    source = replace(source, facts=f"{source.facts}, {'a' if grid.header else 'no'} header")
    if grid.width > 1:
        return source
    lines = np.arange(grid.above, max(sheet.text.count("\n"), grid.numbers[-1])) + 1
    return replace(source, lines=lines[~np.isin(lines, list(sheet.comments))])


def table_of(
    header: Sequence[str] | None, columns: Sequence[FileColumn], places: Ints, options: FileOptions
) -> FileSource:
    """Name the columns, and mark those that are no clusterings."""
    headings = ["" if _NO_HEADING.fullmatch(one) else one for one in header or [""] * len(columns)]
    names = unique_names(name or f"column {i}" for i, name in enumerate(headings, 1))
    corner = next((i for i, heading in enumerate(headings) if heading), 0)
    reasons = ["index"] * corner
    for name, column in zip(names[corner:], columns[corner:], strict=True):
        reasons.append(_why_skipped(name, column, options))
    if header is None and (len(columns) == 1 or (len(columns) == 2 and any(reasons))):
        names[reasons.index("") if "" in reasons else -1] = ""  # the file's name says more
    return FileSource(
        dict(zip(names, columns, strict=True)),
        places,
        plural(len(places), "row"),
        skipped={name: why for name, why in zip(names, reasons, strict=True) if why},
        is_table=True,
        has_header=header is not None,
        index=tuple(names[:corner]),
    )


def _why_skipped(name: str, column: FileColumn, options: FileOptions) -> str:
    labels = column.words[column.used[:100]]  # which spares a look at a million ids
    if column.missing.union([""]).issuperset(labels):
        return "empty"
    if not column.is_text and are_numbers(labels) and are_fractions(column.labels):
        return "not integers"
    if REMARK_HEADING.fullmatch(name):
        return "remarks"
    # In a single row, an id shows by its heading, and a line that was not split by its length.
    is_lone = len(column.codes) == 1 and (heads_ids(name) or len(labels[0]) > 30)
    is_id = column.all_differ or is_lone
    return "all different" if is_id and options.id is not False else ""


def read_labels(file: File) -> FileSource:
    """One clustering, whose labels run on from line to line, as R's ``write`` leaves them."""
    rows = list(Sheet(file).rows())
    return _vector(rows[1:] if file.options.header else rows)


def _vector(rows: list[Row]) -> FileSource:
    if not rows:
        raise InputError("it has a header and no labels")
    column = FileColumn(*coded(cell for row in rows for cell in row.filled))
    places = np.array([row.number for row in rows for _ in row.filled])
    return FileSource({"": column}, places, plural(len(places), "label"))


def read_pajek(file: File) -> FileSource:
    """``*Vertices n``, then a label for each. Infomap's table of the same suffix is read too."""
    if stated := _VERTICES.search(file.text):
        file.text = "\n" * file.text.count("\n", 0, stated.end()) + file.text[stated.end() :]
    sheet = Sheet(file)
    rows = list(sheet.rows())
    is_vector = stated and all(len(row.filled) == 1 for row in rows)
    source = _vector(rows) if is_vector else _table(sheet)
    if stated and int(stated[1]) != len(source):
        raise InputError(
            f"it says *Vertices {stated[1]}, but has {plural(len(source), 'label')}; "
            "give one label for each vertex"
        )
    if "module" in source.columns:  # beside which a file of states has nodes and layers
        others = {name: "not modules" for name in source.names if name != "module"}
        return replace(source, skipped=source.skipped | others)
    return source
