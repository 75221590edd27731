"""The formats that are rectangles of labels: ``table``, ``rows`` and ``pajek``."""

import re
from dataclasses import replace

import numpy as np

from partlat.lattice.arrays import Ints, by_first_appearance
from partlat.lattice.errors import InputError, brief, plural, unknown
from partlat.lattice.io.heading import Grid, Role, find_table, role_of
from partlat.lattice.io.options import Options
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.source import Source, checked_ids, unique_names
from partlat.lattice.io.words import (
    MISSING,
    heads_ids,
    heads_labels,
    is_number,
    is_total,
    whole_value,
)

_FEW_DOZEN = 36
_ROW_HEADING = re.compile(
    "|algorithm|clustering|draw|id|iter|iteration|method|name|run|sample", re.I
)
_VERTICES = re.compile(r"\*vertices\s+([0-9]{1,18})(?!\S)", re.I)


def read_table(sheet: Sheet, comments: Sheet, options: Options, notes: list[str]) -> Source:
    """A row for each element, and a column for each clustering."""
    grid = _without_totals(find_table(sheet, comments, options, notes), options, notes)
    height, width = grid.cells.shape
    if options.format is None and grid.header is None and options.id is None:
        _rule_out_rows(grid.cells, options)
    headings = grid.header or [""] * width
    names = unique_names(name or f"column {i}" for i, name in enumerate(headings, 1))
    columns = [_Profile(grid, column) for column in grid.cells.T]
    key = _id_column(columns, names, grid.header, options)
    others = [i for i in range(width) if i != key]
    if not others:
        raise InputError(f"it has only ids. If they are labels, pass {options.say('id', False)}")
    skipped = {names[i]: reason for i in others if (reason := columns[i].not_a_clustering())}
    if key == 1 and columns[0].numbers_the_rows():
        skipped[names[0]] = "row numbers"
    if grid.header is None and len(others) == 1:
        names[others[0]] = ""  # the file's name says more than a number
    ids = None
    if key is not None:
        advice = f"pass {options.say('id', False)} if {brief(names[key])} holds labels"
        ids = checked_ids(grid.words, grid.cells[:, key], grid.numbers, "row", advice)
    return Source(
        grid.words,
        {names[i]: grid.cells[:, i] for i in others},
        grid.numbers,
        ids,
        skipped=skipped if len(others) > 1 else {},
        numbered={str(i + 1): names[i] for i in others},
        facts=(
            plural(height, "row"),
            "a header" if grid.header else "no header",
            "no ids" if key is None else f"ids in {brief(names[key])}",
        ),
    )


class _Profile:
    """What one column's values look like."""

    def __init__(self, grid: Grid, codes: Ints) -> None:
        self.grid, self.codes = grid, codes
        starts = by_first_appearance(codes)[1]
        self.distinct = len(starts)
        spread = codes[starts[:: 1 + len(starts) // 100]].tolist()
        self.sample = [word for code in spread if (word := grid.words[code]) not in MISSING]
        self.numbers = list(filter(is_number, self.sample))
        # A stray word does not turn measurements into labels.
        self.numeric = bool(self.numbers) and len(self.numbers) >= 0.75 * len(self.sample)
        self.fractional = self.numeric and None in map(whole_value, self.numbers)

    @property
    def share(self) -> float:
        """The number of different values, for each row."""
        return self.distinct / len(self.codes)

    def not_a_clustering(self) -> str:
        """Why the column is skipped unless it is asked for, or nothing."""
        if not self.sample:
            return "empty"
        if self.fractional:
            return "not integers"
        many = len(self.codes) > _FEW_DOZEN and self.share > 0.5
        return "mostly distinct numbers" if self.numeric and many else ""

    def numbers_the_rows(self) -> bool:
        """Whether it counts up from 0 or 1, as the index that pandas and R write does."""
        head = [self.grid.words[code] for code in self.codes[:1000].tolist()]
        return any(head == list(map(str, range(at, at + len(head)))) for at in (0, 1))


def _named_column(wanted: str, names: list[str]) -> int:
    known = {str(i + 1): i for i in range(len(names))}
    known |= {name.casefold(): i for i, name in enumerate(names)}
    known |= {name: i for i, name in enumerate(names)}
    if (key := known.get(wanted, known.get(wanted.casefold()))) is None:
        raise unknown("id column", wanted, filter(None, names[:20]))
    return key


def _id_column(
    columns: list[_Profile], names: list[str], header: list[str] | None, options: Options
) -> int | None:
    if isinstance(options.id, str):
        return _named_column(options.id, names)
    if options.id is not None or len(columns) == 1:
        return 0 if options.id else None
    asked = {name.casefold() for name in options.named}
    free = [i for i, name in enumerate(names) if not asked & {name.casefold(), str(i + 1)}]
    first, heading = columns[0], names[0]
    headed = [i for i in free if heads_ids(names[i]) and columns[i].share > 0.5]
    headed = [i for i in headed if not columns[i].fractional and (not i or columns[i].share >= 0.9)]
    unnamed = header is not None and not header[0]
    if headed and headed[0] == 1 and unnamed and len(names) > 2 and first.numbers_the_rows():
        return 1
    if 0 not in free or (headed and not unnamed and (first.fractional or heads_labels(heading))):
        return headed[0] if headed else None
    # Nearly all distinct is a column of ids with a fault, which must not pass as a clustering.
    nearly = first.share >= (0.8 if first.numeric else 0.75) and not first.fractional
    if unnamed or first.share == 1 or heading.casefold() == "id":
        return 0
    return headed[0] if headed else 0 if nearly and not heads_labels(heading) else None


def _without_totals(grid: Grid, options: Options, notes: list[str]) -> Grid:
    """Drop the row of totals that a spreadsheet puts under a table."""
    last, rest = grid.cells[-1], grid.cells[:-1]
    if not len(rest) or options.totals is False:
        return grid
    cells = [grid.words[code] for code in last.tolist()]
    if not options.totals:
        if len(cells) < 2 or not is_total(cells[0]) or (rest[:, 0] == last[0]).any():
            return grid
        sums = (
            sum(whole_value(grid.words[code]) or 0 for code in column.tolist()) == whole_value(cell)
            for cell, column in zip(cells[1:], rest.T[1:], strict=True)
        )
        if all(cells) and not any(sums):
            raise options.two_ways(f"row {grid.numbers[-1]:,} may hold totals", "totals")
    notes.append(f"skipped row {grid.numbers[-1]:,}, of totals")
    return replace(grid, cells=rest, numbers=grid.numbers[:-1])


def _rule_out_rows(cells: Ints, options: Options) -> None:
    """Stop at what looks like a sampler's draws: far wider than tall, or all starting alike."""
    height, width = cells.shape
    starts_alike = height >= 8 and (cells[:, 0] == cells[0, 0]).all()
    if (width >= 8 and (width > height or starts_alike)) or (height == 1 and width > 2):
        raise InputError(
            f"it may hold {plural(height, 'clustering')} of {plural(width, 'element')}, a row for "
            f"each. Pass {options.say('format', 'rows')} if so, or "
            f"{options.say('format', 'table')} if each column is a clustering"
        )


def read_rows(sheet: Sheet, comments: Sheet, options: Options, notes: list[str]) -> Source:
    """A row for each clustering. A header names the elements, and a first column the rows."""
    grid = _without_totals(find_table(sheet, comments, options, notes), options, notes)
    height, width = grid.cells.shape
    names = [f"row {i}" for i in range(1, height + 1)]
    key = _name_column(grid, options)
    if key is not None:
        given = (grid.words[code] for code in grid.cells[:, key].tolist())
        names = unique_names(name or default for name, default in zip(given, names, strict=True))
    kept = np.flatnonzero(np.arange(width) != key)
    if not len(kept):
        raise InputError(f"it has names and no labels; pass {options.say('id', False)}")
    ids = None
    if grid.header:
        top = Sheet.of([grid.header])
        advice = f"pass {options.say('header', False)} if the first row holds labels"
        ids = checked_ids(top.words, top.cells[kept], kept + 1, "column", advice)
    return Source(
        grid.words,
        dict(zip(names, grid.cells.take(kept, axis=1), strict=True)),
        kept + 1,
        ids,
        "column",
        numbered={str(i): name for i, name in enumerate(names, 1)},
        facts=(
            f"{plural(height, 'row')} of {plural(len(kept), 'label')}",
            "ids in the header" if ids else "no header",
            *([] if key is None else [f"names in column {key + 1}"]),
        ),
    )


def _name_column(grid: Grid, options: Options) -> int | None:
    """The column that names the rows: as a rule the first, if any."""
    width = grid.cells.shape[1]
    if isinstance(options.id, str):
        return _named_column(options.id, grid.header or [""] * width)
    if options.id is not None or width == 1:
        return 0 if options.id else None
    for key in (0, width - 1):
        column, rest = grid.cells[:, key], np.delete(grid.cells, key, axis=1)
        distinct = len(np.unique(column)) == len(column)
        if distinct and grid.header and _ROW_HEADING.fullmatch(grid.header[key]):
            return key
        role = role_of(column, rest.T, grid.words, options.noise)
        if not key and distinct:
            role = _as_a_count(column, rest, grid, role)
            if role > Role.UNCLEAR:
                return key
        elif role is not Role.HEADER or len(column) == 1:
            continue
        if role > Role.DATA:
            raise InputError(
                f"column {key + 1} may name the rows. Pass {options.say('id', key + 1)} if so, "
                f"or {options.say('id', False)} if it holds labels"
            )
    return None


def _as_a_count(column: Ints, rest: Ints, grid: Grid, role: Role) -> Role:
    """Allow for a first column that numbers the draws."""
    values = [whole_value(grid.words[code]) for code in column.tolist()]
    if None in values or len(values) < 4:
        return role
    if (~np.isin(column, rest)).sum() > max(len(column) / 2, 3):
        return Role.HEADER
    return Role.UNCLEAR if len(set(np.diff(np.array(values, object)))) == 1 else role


def read_pajek(sheet: Sheet, comments: Sheet, options: Options, notes: list[str]) -> Source:
    """``*Vertices n``, then a label for each of the vertices 1 to n."""
    found = (_VERTICES.match(sheet.line(row)) for row in range(min(len(sheet), 30)))
    row, stated = next(((row, int(at[1])) for row, at in enumerate(found) if at), (-1, None))
    body = sheet.part(row + 1).without_blanks()
    if stated is None or (len(body) and body.lengths.min() > 1):
        # Infomap gives the name .clu to a table of nodes, modules and flows.
        source = read_table(body, comments, replace(options, format="table"), notes)
    elif (body.lengths > 1).any():
        at = int(body.lengths.argmax())
        raise InputError(f"{body.cite(at)} is not one label")
    else:
        facts = (f"a Pajek partition of {plural(len(body), 'label')}",)
        source = Source(body.words, {"": body.cells}, body.numbers, facts=facts)
    if stated is not None and (stated != len(source) or not stated):
        raise InputError(
            f"it says *Vertices {stated}, but has {plural(len(source), 'label')}; "
            "give one label for each vertex"
        )
    return source
