"""A first row that could be either, and empty lines among labels, as other files settle them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.sheet import Row
from partlat.lattice.io.source import FileSource


def settled(sources: list[FileSource], missing: str) -> list[FileSource]:
    """Each file read the one way that names, ids or lengths allow; or still with its doubts."""
    sources = [_by_its_headings(source) for source in sources]
    sure = [source for source in sources if source.with_header is None]
    sources = [_by_its_first_id(source, sure) for source in sources]
    if any(map(_empty_lines, sources)):
        return _with_empty_lines_settled(sources, missing)
    readings = [{len(one): one for one in (s, s.with_header) if one} for s in sources]
    lengths = set.intersection(*map(set, readings))
    if len(lengths) != 1:
        return sources
    return [replace(by_length[min(lengths)], with_header=None) for by_length in readings]


def open_doubts(source: FileSource) -> Iterator[Ambiguous]:
    """The questions that are left. A first row matters only if some column is to be scored."""
    if source.with_header and (source.names or any(map(source.find, source.options.named))):
        row = Row(int(source.places[0]), _first_cells(source))
        yield Ambiguous.whether(f"{row} may be a header", "header")
    if _empty_lines(source):
        yield Ambiguous(
            "it has empty lines among its labels",
            ("missing", "drop", "if they are missing labels"),
            ("format", "table", "to skip them"),
        )


def _first_cells(source: FileSource) -> list[str]:
    return [column.texts(1)[0] for column in source.columns.values()]


def _by_its_headings(source: FileSource) -> FileSource:
    """The first row is a header if a column was asked for by one of its words."""
    if source.with_header is None:
        return source
    id = source.options.id
    wanted = source.options.named + (id if isinstance(id, tuple) else ())
    is_named = any(cell in wanted and not cell.isdecimal() for cell in _first_cells(source))
    return source.with_header if is_named else source


def _by_its_first_id(source: FileSource, others: Sequence[FileSource]) -> FileSource:
    """The first row is data if another file has its id. pandas' heading ``0`` shows nothing."""
    if source.with_header is None or len(source.columns) == 1:
        return source
    column = next(iter(source.columns.values()))
    id = column.texts(1)[0]
    if column.all_differ and id != "0" and any(_has_id(other, id) for other in others):
        return replace(source, with_header=None)
    return source


def _has_id(source: FileSource, id: str) -> bool:
    if source.ids:
        return id in map(str, source.ids)
    return any(id in column.texts() for column in source.columns.values() if column.all_differ)


def _empty_lines(source: FileSource) -> int:
    """How many stand before the last label of a lone column."""
    if source.lines is None:
        return 0
    return int(np.searchsorted(source.lines, source.places[-1])) + 1 - len(source)


def _with_empty_lines_settled(sources: list[FileSource], missing: str) -> list[FileSource]:
    """They are missing labels, or nothing, if only that gives the files one length."""
    if any(source.with_header for source in sources):
        return sources
    # Empty lines at the end of a file may count or not.
    length = max(len(source) + _empty_lines(source) for source in sources)
    may_count = all(length <= len(one if one.lines is None else one.lines) for one in sources)
    may_skip = len(set(map(len, sources))) == 1
    if may_count and (missing != "error" or not may_skip):
        return [_with_empty_lines_missing(source, length) for source in sources]
    return [
        source if may_count and source.options.format != "table" else replace(source, lines=None)
        for source in sources
    ]


def _with_empty_lines_missing(source: FileSource, length: int) -> FileSource:
    if source.lines is None:
        return source
    ((name, column),) = source.columns.items()
    codes = np.zeros(length, np.int32)
    codes[np.searchsorted(source.lines, source.places)] = column.codes
    columns, places = {name: replace(column, codes=codes)}, source.lines[:length]
    return replace(source, columns=columns, places=places, lines=None)
