"""The ``rows`` format: a row for each clustering, as samplers write their draws."""

import re

import numpy as np

from partlat.lattice.errors import InputError, plural, some
from partlat.lattice.io.column import FileColumn, first_repeat
from partlat.lattice.io.file import File
from partlat.lattice.io.grid import find_grid
from partlat.lattice.io.header import is_header
from partlat.lattice.io.options import Ambiguous, say
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.io.words import (
    MISSING,
    RUN_HEADING,
    are_fractions,
    are_numbers,
    as_elements,
    heads_ids,
    is_number,
)

# What Stan, ArviZ, coda and R's posterior write about each draw, beside its labels.
_ABOUT_DRAWS = re.compile(
    r"\.?(?:chain|draw|iter|iteration)|.+__|seed|k|n_?clusters|log_?lik|deviance", re.I
)


def read_rows(file: File) -> FileSource:
    """From text or a workbook."""
    grid = find_grid(Sheet(file), is_header)
    if grid.may_be_header:
        raise Ambiguous.whether(f"{grid.row(0)} may be a header", "header")
    return rows_of(grid, file, MISSING)


def rows_of(grid: CellGrid, file: File, missing: frozenset[str]) -> FileSource:
    """A header names the elements, and perhaps a column the rows."""
    wanted = file.options.id
    key = _name_column(grid) if wanted is None else given_column(grid, wanted)
    given = [""] * len(grid) if key is None else grid.words[grid.cells[:, key]]
    names = unique_names(name or f"row {i}" for i, name in enumerate(given, 1))
    extras = [place for place in _about_the_draws(grid) if place != key]
    kept = np.delete(np.arange(grid.width), extras if key is None else [*extras, key])
    if not len(kept):
        raise InputError(f"it has names and no labels; pass {say('id', False)}")
    ids = None
    if header := grid.header:
        if extras:
            file.notes.append(f"skipped {some([header[i] for i in extras])} (not elements)")
        headings = [header[i] for i in kept]
        if len(set(headings) - {""}) < len(headings):
            cause = "its header leaves an id blank, or repeats one"
            raise Ambiguous(cause, ("header", False, "if that row holds labels"))
        ids = as_elements(headings)
    facts = f"{plural(len(grid), 'row')} of {plural(len(kept), 'label')}, "
    facts += "ids in the header" if ids else "no header"
    facts += "" if key is None else f", names in column {key + 1}"
    rows = (FileColumn(grid.words, codes, missing) for codes in grid.cells.take(kept, axis=1))
    columns = dict(zip(names, rows, strict=True))
    return FileSource(columns, kept + 1, facts, ids, "column", has_header=bool(header))


def _about_the_draws(grid: CellGrid) -> list[int]:
    """The columns beside a series such as ``z[1]``, ``z[2]``… that hold no element's labels."""
    header = grid.header or []
    if 2 * sum(bool(re.search(r"\d", name)) for name in header) <= len(header):
        return []
    named = {i for i, name in enumerate(header) if _ABOUT_DRAWS.fullmatch(name)}
    fractions = {i for i, one in enumerate(grid[:100].columns()) if are_fractions(one.labels)}
    return sorted(named | fractions if 2 * len(fractions) < len(header) else named)


def given_column(grid: CellGrid, wanted: tuple[str, ...] | bool) -> int | None:
    """The place of the column that the option ``id`` says names the rows."""
    if isinstance(wanted, bool):
        return 0 if wanted else None
    known = {str(place + 1): place for place in range(grid.width)}
    known |= {name: place for place, name in enumerate(grid.header or [])}
    if len(wanted) > 1 or wanted[0] not in known:
        raise InputError(f"{say('id')} must be one of its columns, not {some(wanted)}")
    return known[wanted[0]]


def _name_column(grid: CellGrid) -> int | None:
    """The column that names the rows: the first or the last, if it is unlike the labels."""
    if grid.width == 1:
        return None
    if _heads_names(grid, 0) or _is_text_beside_numbers(grid, 0):
        return 0
    if _may_be_names(grid):
        raise Ambiguous.whether("column 1 may name the rows", "id", 1)
    last = grid.width - 1
    if _heads_names(grid, last) and not first_repeat(grid.cells[:, last]):
        return last
    return last if len(grid) > 1 and _is_text_beside_numbers(grid, last) else None


def _heads_names(grid: CellGrid, place: int) -> bool:
    if not grid.header:
        return False
    heading = grid.header[place]
    return not heading or heads_ids(heading) or bool(RUN_HEADING.fullmatch(heading))


def _is_text_beside_numbers(grid: CellGrid, place: int) -> bool:
    texts, others = grid.words[grid.cells[:, place]].tolist(), grid.row(0).cells
    del others[place]
    are_names = len(set(texts) - MISSING) == len(texts) and not any(map(is_number, texts))
    return are_names and are_numbers(others)


def _may_be_names(grid: CellGrid) -> bool:
    """Whether the first column's values all differ: in many rows, or as text found nowhere else."""
    first, rest = grid.cells[:, :1], grid.cells[:, 1:]
    texts = grid.words[first[:, 0]].tolist()
    if first_repeat(first[:, 0]) or are_fractions(texts) or MISSING.issuperset(texts):
        return False
    return len(grid) > 3 or not (any(map(is_number, texts)) or (rest == first).any())
