"""Find where a table begins: past any title, and with or without a header."""

import enum
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.options import Options
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.words import MISSING, is_heading, is_number, is_prose, shape, whole_value

_TITLE_ROWS, _SAMPLE_ROWS, _SAMPLE_COLUMNS = 30, 200, 40
_UNIT = re.compile(r"-*|[(\[].*[)\]]")


class Role(enum.IntEnum):
    """How a row looks beside those under it."""

    DATA = 0
    UNCLEAR = 1
    LIKELY_HEADER = 2
    HEADER = 3


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells, the row number of each, and the header if there is one."""

    words: Sequence[str]
    cells: Ints
    numbers: Ints
    header: list[str] | None


def role_of(top: Ints, below: Ints, words: Sequence[str], noise: Sequence[str] = ()) -> Role:
    """Weigh a row against the columns under it. A heading is unlike its labels, and never one."""
    top, below = top[:_SAMPLE_COLUMNS], below[:, :_SAMPLE_COLUMNS]
    titles = [words[code] for code in top.tolist()]
    if len(top) > 1 and any(map(is_heading, titles)):  # files put end to end repeat their header
        below = below[(below != top).any(axis=1)]
    if not len(below):
        return Role.HEADER if any(map(is_heading, titles)) else Role.DATA
    if len(top) > 1 and not top[0] and top[1:].all() and _mostly_distinct(below[:, 0]):
        return Role.HEADER
    clues = {
        _clue(title, code, column, words)
        for title, code, column in zip(titles, top.tolist(), below.T, strict=True)
        if title not in MISSING and title not in noise
    }
    if "heading" in clues:
        return Role.HEADER
    if "text over numbers" in clues:
        # A row that is otherwise like the data may only have an odd label.
        numbers = list(filter(is_number, titles))
        like_data = "next in a series" in clues or len(set(numbers)) < len(numbers)
        return Role.UNCLEAR if like_data else Role.HEADER
    if "recurs" in clues:
        # Headings may be numbers, as in `cell,2,3,4`.
        numeric = all(map(is_number, titles[1:])) and len(set(titles)) == len(titles) > 2
        return Role.UNCLEAR if numeric and "unlike" in clues else Role.DATA
    if "unlike" in clues:
        return Role.LIKELY_HEADER
    if clues & {"alike", "next in a series"} or not clues:
        return Role.DATA
    lone = "lone" in clues and (
        len(below) >= 20 or (len(top) > 1 and len(below) > 3 and clues == {"lone"})
    )
    return Role.LIKELY_HEADER if lone else Role.UNCLEAR


def _mostly_distinct(column: Ints) -> bool:
    sample = column[:_SAMPLE_ROWS]
    return len(np.unique(sample)) > 0.65 * len(sample)


def _present(codes: Ints, words: Sequence[str]) -> list[str]:
    return [word for word in map(words.__getitem__, codes.tolist()) if word not in MISSING]


def _clue(title: str, code: int, column: Ints, words: Sequence[str]) -> str:
    if (column == code).any():
        return "recurs"
    if is_heading(title):
        return "heading"
    # The later rows are clear of any title.
    later = column[min(len(column) // 2, _TITLE_ROWS) :][:_SAMPLE_ROWS]
    sample = _present(later, words) or _present(column[:_SAMPLE_ROWS], words)
    if 2 * sum(map(is_number, sample)) > len(sample):
        if not is_number(title):
            return "unclear" if title[0].isdigit() else "text over numbers"
        whole = all(whole_value(word) is not None for word in sample)
        return "unlike" if whole and whole_value(title) is None else "alike"
    shapes = set(map(shape, sample))
    if shape(title) in shapes and "0" in shape(title):
        return "next in a series"
    # A single letter may head a column of letters, as R's `x` does.
    if shape(title) in shapes and (len(column) < 6 or _has_singleton(column)):
        return "alike"
    if shape(title) in shapes:
        return "unclear"
    if len(shapes) == 1 and (len(set(sample)) > 1 or shapes != set(sample)):
        return "unlike"
    if sample and all("0" in one for one in shapes):
        wordier = title.count(" ") > max(one.count(" ") for one in shapes)
        return "alike" if "0" in shape(title) and not wordier else "unlike"
    return "unclear" if _has_singleton(column) else "lone"


def _has_singleton(column: Ints) -> bool:
    return bool(np.unique(column, return_counts=True)[1].min() == 1)


def find_table(sheet: Sheet, comments: Sheet, options: Options, notes: list[str]) -> Grid:
    """Split a sheet into its title, its header and a rectangle of data."""
    later = sheet.part(min(len(sheet) // 2, _TITLE_ROWS), _SAMPLE_ROWS)
    width = int(np.sort(later.lengths)[len(later) // 2])
    _check_size(sheet, width, options)
    start, role = _first_row(sheet, width, int(np.median(later.filled)), options)
    if options.format is None and options.header is None and role < Role.HEADER:
        _rule_out_blocks(sheet, options)
    if start:
        notes.append(f"skipped {plural(start, 'title row')}: {brief(sheet.line(0))}")
    sheet = sheet.part(start)
    if options.header is None and role is Role.UNCLEAR:
        raise options.two_ways(f"{sheet.cite(0)} may be a header", "header")
    header = None
    if options.header or (options.header is None and role > Role.UNCLEAR):
        header = _header(sheet, 0, width)
        sheet = _without_units(sheet.part(1), notes)
    elif options.header is None and width > 1 and options.format != "rows":
        header = _commented_header(comments.keep(comments.numbers < sheet.numbers[0]), width)
    sheet = _without_footer(sheet, width, notes)
    if not len(sheet):
        raise InputError("it has a header and no rows of data")
    return _rectangle(sheet, header, width, options, notes)


def _header(sheet: Sheet, row: int, width: int) -> list[str]:
    names = sheet.row(row)
    # R leaves out the heading of its row names.
    short = len(names) == width - 1 and _has_ids(sheet.part(row + 1, row + _SAMPLE_ROWS))
    return ["", *names] if short else names + [""] * (width - len(names))


def _has_ids(sheet: Sheet) -> bool:
    return _mostly_distinct(sheet.cells[sheet.starts])


def _first_row(sheet: Sheet, width: int, usual: int, options: Options) -> tuple[int, Role]:
    """The row at which the table starts, and whether it is a header."""
    matrix = sheet.matrix(width)
    roles: list[Role] = []
    for row in range(min(len(sheet), 1 if options.skip is not None else _TITLE_ROWS)):
        top, length = matrix[row], int(sheet.lengths[row])
        odd = sheet.filled[row] < usual or sheet.codes(row)[width:].any()
        odd = odd or MISSING.issuperset(sheet.row(row))
        role = role_of(top, matrix[row + 1 :], sheet.words, options.noise)
        if length == width - 1 and _has_ids(sheet.part(row + 1, row + _SAMPLE_ROWS)):
            shifted = role_of(top[:-1], matrix[row + 1 :, 1:], sheet.words, options.noise)
            role = max(shifted, role if length > 1 else Role.DATA)
        elif length > sheet.lengths[row + 1 :][:_SAMPLE_ROWS].max(initial=width) and odd:
            names = sheet.row(row)  # a sentence, unless it is headings with a space in one
            role = role if length == width + 1 and any(map(is_heading, names)) else Role.DATA
        elif odd and sheet.filled[row] == 1 and top[0]:
            role = Role.DATA  # a title, or an id without its labels
        roles.append(role)
        if role is Role.DATA and not odd:
            break
    if max(roles) > Role.DATA:
        best = _best_header(sheet, roles, width, options)
        return best, roles[best]
    start = 0
    while start < len(roles) - 1 and roles[start] is Role.DATA and _is_title(sheet, start):
        start += 1
    if start == len(roles) - 1 and _counts_up(sheet.row(start), matrix[start + 1 :], sheet.words):
        return start, Role.UNCLEAR
    return start, roles[start]


def _counts_up(top: list[str], below: Ints, words: Sequence[str]) -> bool:
    """Whether a row is 0, 1, 2…, which is how pandas heads columns that have no names."""
    if top != list(map(str, range(len(top)))) or not len(below):
        return False
    zero_recurs = "0" in map(words.__getitem__, below[:, 0].tolist())
    if len(top) > 2:
        return zero_recurs  # or else it is the first of the ids
    # One or two such labels are common, so they stand out only as the sole singleton.
    return not zero_recurs and len(below) >= 20 and not _has_singleton(below[:, 0])


def _best_header(sheet: Sheet, roles: list[Role], width: int, options: Options) -> int:
    """Of the rows that look unlike the data, the one that looks least like a title or units."""

    most, series = int(sheet.filled[len(roles) - 1 :].max()), shape(sheet.row(-1)[0])

    def merit(row: int) -> tuple[object, ...]:
        names = _header(sheet, row, width)
        return (
            not all(map(_UNIT.fullmatch, names[1:] if any(names[1:]) else names)),
            not any(names[width:]) or any(map(is_heading, names)),
            min(sum(map(bool, names)) + (not names[0]), most),
            not is_prose(names),
            shape(sheet.row(row)[0]) != series,
            roles[row] is Role.HEADER,
            row > 0 and (_is_before_gap(sheet, row - 1) or sheet.row(row - 1) == ["NA"]),
            sum(map(is_heading, names)) / len(names),
            -abs(sheet.lengths[row] - width),
        )

    merits = {row: merit(row) for row, role in enumerate(roles) if role > Role.DATA}
    best, *tied = [row for row in merits if merits[row] == max(merits.values())]
    tied = [
        row
        for row in tied
        if roles[row] >= roles[best] > Role.UNCLEAR and options.header is not False
    ]
    if tied and sheet.row(best) != sheet.row(tied[0]):
        one, two = sheet.numbers[[best, tied[0]]].tolist()
        raise InputError(
            f"{sheet.cite(best)} or {sheet.cite(tied[0])} "
            f"could be the header. Pass {options.say('skip', one - 1)} for the first, or "
            f"{options.say('skip', two - 1)} for the second"
        )
    return best


def _is_before_gap(sheet: Sheet, row: int) -> bool:
    """Whether an empty row follows, as one often does a title."""
    return bool(sheet.numbers[row + 1] > sheet.numbers[row] + 1)


def _is_title(sheet: Sheet, row: int) -> bool:
    """Whether an odd row above a table with no header is prose, and not data with gaps."""
    cells = list(filter(None, sheet.row(row)))
    before_gap = _is_before_gap(sheet, row)
    wordy = not any(map(is_number, cells)) and (len(cells) > 1 or " " in cells[0])
    alone = not np.isin(sheet.codes(row)[1:], sheet.part(row + 1, _SAMPLE_ROWS).cells).any()
    unlike = shape(cells[0]) != shape(sheet.row(-1)[0]) and not is_number(cells[0])
    return unlike and bool(before_gap or (wordy and (alone or len(cells) == 1)))


def _commented_header(above: Sheet, width: int) -> list[str] | None:
    """The header that numpy and Infomap write as a last comment."""
    names = above.row(-1) if len(above) else [""]
    if not names[0].startswith(("#", "%")):
        return None
    first = names[0].lstrip("#% ")
    names = [first, *names[1:]] if first or len(names) == width else names[1:]
    prose = not names or is_prose(names) or any(map(is_number, names))
    return names if len(names) == width and all(names[1:]) and not prose else None


def _without_units(sheet: Sheet, notes: list[str]) -> Sheet:
    cells = sheet.row(0) if len(sheet) > 1 else []
    if len(cells) > 1 and all(map(_UNIT.fullmatch, cells)):
        codes = sheet.codes(0)
        if not np.isin(codes[codes > 0], sheet.part(1).cells).any():
            notes.append(f"skipped row {sheet.numbers[0]}, of units")
            return sheet.part(1)
    return sheet


def _without_footer(sheet: Sheet, width: int, notes: list[str]) -> Sheet:
    """Drop a last line of prose that stands apart, or a database's count of rows."""
    if len(sheet) > 2 and (sheet.filled[-1] == 1 < width or sheet.lengths[-1] != width):
        text, apart = sheet.line(-1), sheet.numbers[-1] > sheet.numbers[-2] + 1
        prose = apart and sheet.filled[-1] == 1 and " " in text
        if prose or re.fullmatch(r"\(\d+ rows?\)", text):
            notes.append(f"skipped the last row: {brief(text)}")
            return sheet.part(0, -1)
    return sheet


def _rectangle(
    sheet: Sheet, header: list[str] | None, width: int, options: Options, notes: list[str]
) -> Grid:
    width = len(header) if header else width
    _check_size(sheet, width, options)
    cells = sheet.matrix(width)
    spilt = np.count_nonzero(cells, axis=1) < sheet.filled
    # Under a header, some writers leave out the blanks that would end a row.
    uneven = spilt if header else spilt | (sheet.lengths < width) & (width > 2)
    if uneven.any():
        raise _uneven(sheet, int(uneven.argmax()), width, options)
    numbers = sheet.numbers
    if header and width > 1 and any(map(is_heading, header)):
        again = np.ones(len(cells), bool)
        for name, column in zip(header[:_SAMPLE_COLUMNS], cells.T, strict=False):
            if again.any():
                again &= column == (sheet.words.index(name) if name in sheet.words else -1)
        if again.any() and not again.all():
            notes.append(f"skipped {plural(int(again.sum()), 'repeat')} of the header")
            cells, numbers = cells[~again], numbers[~again]
    return Grid(sheet.words, cells, numbers, header)


def _check_size(sheet: Sheet, width: int, options: Options) -> None:
    """Refuse, before padding them, rows that fall far short of a rectangle."""
    if len(sheet) * width > 20 * len(sheet.cells) + 10_000:
        raise _uneven(sheet, int(sheet.lengths.argmin()), width, options)


def _uneven(sheet: Sheet, row: int, width: int, options: Options) -> InputError:
    return InputError(
        f"row {sheet.numbers[row]:,} has {plural(int(sheet.lengths[row]), 'cell')}, in a table of "
        f"{plural(width, 'column')}. If each line lists a cluster's members, pass "
        f"{options.say('format', 'blocks')}. Otherwise mend the row, put quotes around a label "
        f"that holds the separator, or pass {options.say('separator')}"
    )


def _rule_out_blocks(sheet: Sheet, options: Options) -> None:
    """Stop at a file in which no cell comes twice: as a table, it would hold only singletons."""
    members = sheet.cells[sheet.cells > 0]
    wide = sheet.filled.max() > 2 or sheet.filled.min() < sheet.filled.max()
    if wide and np.bincount(members).max() == 1:
        raise InputError(
            "no cell comes twice, so its lines may be clusters that list their members. Pass "
            f"{options.say('format', 'blocks')} if so, or {options.say('format', 'table')} if not"
        )
