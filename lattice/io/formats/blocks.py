"""The ``blocks`` format: a line for each cluster, listing its members."""

import re
from dataclasses import replace

from partlat.lattice.errors import brief
from partlat.lattice.io.end_row import TITLE_ROWS
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.members import Cluster, from_members
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.printed import is_list, is_r_vector, members_of, without_list_marks
from partlat.lattice.io.sheet import Row, Sheet
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.io.words import (
    REMARK_HEADING,
    are_numbers,
    counts_up,
    has_digit,
    heads_labels,
    is_heading,
    is_number,
    shape,
)

# `red:` before a space or a list; or `Cluster 3`, `3.`, `3)` or `[3]` before members.
_NAME = re.compile(
    r'[ \t]*+(?:([^#%:\t",;][^:\t"]*+):(?=[\s\[{]|$)'
    r"|((?:cluster|community|group|module)[ _]?\d++)(?=\s*+$|\s++[^\sc])"
    r"|(\d++[.)]|\[ *+\d++])(?= ))",
    re.I,
)
_BULLET = re.compile(r"^ *+[-*•] ", re.M)


def read_blocks(file: File) -> FileSource:
    """Clusters are named 1, 2, 3… unless each line begins with a name."""
    if "\t" not in file.text:  # as in text pasted from a page
        file.text = re.sub("[\xa0\u202f\u3000]", " ", file.text)
    file.text = _BULLET.sub("", file.text)
    names = {} if file.options.id is False or is_r_vector(file.text) else _take_names(file)
    file.text = without_list_marks(file.text)
    rows = list(Sheet(file).rows())
    if not names and _has_cluster_columns(rows, file.options.header):
        file.notes.append("each column holds a cluster's name, and its members")
        pairs = ((row.number, zip(rows[0].cells, row.cells, strict=False)) for row in rows[1:])
        clusters = [(name, [cell], number) for number, cells in pairs for name, cell in cells]
        return replace(from_members(clusters, ""), has_header=True)
    rows = _members(rows, file)
    if not names and file.options.id is not False and _are_names_and_lists(rows):
        file.notes.append("each line holds a cluster's name, and a list of its members")
        is_header = any(map(is_heading, rows[0].cells)) or rows[0].cells[1].isalpha()
        start = int(is_header if file.options.header is None else file.options.header)
        clusters = [(name, members_of(listed), number) for number, (name, listed) in rows[start:]]
        return replace(from_members(clusters, ""), has_header=bool(start))
    kept = _without_notes(rows, names, file)
    clusters = _under_names(kept, names) if names else _a_cluster_each(kept, file)
    return replace(from_members(clusters, ""), has_header=kept[:1] != rows[:1])


def _take_names(file: File) -> dict[int, str]:
    """Remove the names that begin lines: if most have one, or they are numbered or stand alone."""
    lines = file.text.split("\n")
    found = {at: match for at, line in enumerate(lines) if (match := _NAME.match(line))}
    names = [match[match.lastindex or 0] for match in found.values()]
    rests = {at: lines[at][match.end() :].strip() for at, match in found.items()}
    stand_alone = len(names) > 1 and not any(rests.values())
    are_most = 2 * len(names) > sum(bool(line.strip()) for line in lines)
    if not (are_most or stand_alone or sum(map(has_digit, names)) > 1):
        return {}
    file.text = "\n".join(rests.get(at, line) for at, line in enumerate(lines))
    file.notes.append("the first words of a line name its cluster")
    return {at + 1: name for at, name in zip(found, unique_names(names), strict=True)}


def _under_names(rows: list[Row], names: dict[int, str]) -> list[Cluster]:
    """A line without a name goes on with the cluster above."""
    cells = dict(rows)
    clusters, name = [], "no name"
    for number in sorted(cells.keys() | names.keys()):
        name = names.get(number, name)
        if number in cells:
            clusters.append((name, cells[number], number))
    return clusters


def _has_cluster_columns(rows: list[Row], header: bool | None) -> bool:
    """Whether clusters stand side by side, under a row that has a name for each."""
    top, *body = rows
    if header is False or len(body) < 2 or len(top.filled) < max(2, len(body[0].filled)):
        return False
    is_series = counts_up(top.filled)
    if not is_series and not _kinds([top]).isdisjoint(_kinds(body[:1])):
        return False
    if is_series and heads_labels(top.filled[-1].rstrip("0123456789 _.")):
        return True
    # A column that ends before one on its right leaves a hole, as rows of members do not.
    margin = top.cells.index(top.filled[0])
    has_holes = any("" in row.cells[margin:][: len(row.filled)] for row in body)
    if header is None and has_holes:
        raise Ambiguous.whether("each column may be a cluster, under its name", "header")
    if header and not has_holes and is_number(top.filled[-1]):
        cause = "if each column is a cluster, head them 'Cluster 1', 'Cluster 2' and so on"
        raise Ambiguous(cause, ("skip", top.number, "and no header if each row is one"))
    return bool(header) and len(top.filled) == len(body[0].filled)


def _members(rows: list[Row], file: File) -> list[Row]:
    """The cells that are neither blank nor remarks. Among numbers, spaces separate too."""
    for row in rows[:TITLE_ROWS]:
        if len(row.cells) > 1 and REMARK_HEADING.fullmatch(row.cells[-1]):
            file.notes.append(f"skipped {brief(row.cells[-1])} (remarks)")
            rows = [Row(number, cells[: len(row.cells) - 1]) for number, cells in rows]
    later = (cell for row in rows[1:] or rows for cell in row.filled)
    if file.options.separator is None and all(cell.replace(" ", "").isdigit() for cell in later):
        return [Row(row.number, row.text.split()) for row in rows if row.filled]
    return [Row(row.number, row.filled) for row in rows if row.filled]


def _are_names_and_lists(rows: list[Row]) -> bool:
    """Whether they are a table of two columns: each cluster's name, and a list of its members."""
    if {len(row.cells) for row in rows} != {2}:
        return False
    names, lists = zip(*(row.cells for row in rows), strict=True)
    return "," not in "".join(names) and ("," in "".join(lists) or is_list(lists[-1]))


def _kinds(rows: list[Row]) -> set[str]:
    """What their cells are like: ``s12`` and ``t3`` are of one kind, and ``0.4`` of another."""
    cells = (cell for row in rows[:1000] for cell in row.cells[:100])
    return {re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell)) for cell in cells}


def _without_notes(rows: list[Row], names: dict[int, str], file: File) -> list[Row]:
    """Without a title or a footnote, which stand apart by a gap or by having no numbered name."""
    options, start, end = file.options, 0, len(rows)
    gaps = [at for at in range(1, end) if rows[at].number > rows[at - 1].number + 1]
    if names:
        is_series = sum(map(has_digit, names.values())) > 1
        apart = [is_series and not has_digit(names.get(row.number, "0")) for row in rows]
        start = sum(row.number < min(names) for row in rows)
    else:  # where many gaps would only separate the clusters
        title = gaps[0] if 0 < len(gaps) < 3 and gaps[0] <= min(TITLE_ROWS, end // 2) else 0
        apart = [at < title or (at == end - 1 and at in gaps[:2]) for at in range(end)]
    middle = rows[end // 2 : max(end - 1, end // 2 + 1)]
    if options.header is not None:
        start = max(start, options.header)
    while options.header is None and options.skip is None and start < end // 2:
        if not _is_note(rows[start], middle, apart[start], "header"):
            break
        start += 1
    if options.totals is not None:
        end -= options.totals
    elif end - start > 2:
        end -= _is_note(rows[-1], rows[start:-1], apart[-1], "totals")
    file.has_totals = end < len(rows)
    file.notes += [
        f"skipped row {row.number}: {brief(row.text)}" for row in rows[:start] + rows[end:]
    ]
    return rows[start:end]


def _is_note(row: Row, others: list[Row], is_apart: bool, setting: str) -> bool:
    """With two signs of being no cluster, a row is a note; with one, ``setting`` must say."""
    kinds, words = _kinds(others), row.text.replace("ities", "ity").split()
    are_numbered = all(map(has_digit, kinds))
    is_unlike = are_numbered and _kinds([Row(0, words[:1])]).isdisjoint(kinds)
    is_prose = any(heads_labels(word) or word.endswith(":") for word in words)
    if is_unlike + is_prose + is_apart > 1:
        return True
    if is_unlike or is_prose or (is_apart and len(words) > 1 and not are_numbered):
        raise Ambiguous.whether(f"{row} may be a title or a note", setting)
    return False


def _a_cluster_each(rows: list[Row], file: File) -> list[Cluster]:
    if file.options.id or (file.options.id is None and _begin_with_names(rows)):
        file.notes.append("the first word of each line names its cluster")
        names = unique_names(row.cells[0] for row in rows)
        return [(name, row.cells[1:], row.number) for name, row in zip(names, rows, strict=True)]
    has_gaps = bool(rows) and rows[-1].number - rows[0].number >= len(rows)
    if has_gaps and file.options.separator is None and all(len(row.cells) == 1 for row in rows):
        cause = "it has one member a line, and empty lines; write each cluster on a line of its own"
        raise Ambiguous(cause, ("separator", "none", "if each member is alone in its cluster"))
    return [(str(count), row.cells, row.number) for count, row in enumerate(rows, 1)]


def _begin_with_names(rows: list[Row]) -> bool:
    """As SNAP's lines do in ``circle0 17 42``. Other first words of a kind apart are in doubt."""
    firsts = [row.cells[0] for row in rows[:1000]]
    members = [cell for row in rows[:1000] for cell in row.cells[1:100]]
    if are_numbers(members):
        return not any(map(is_number, firsts))
    own, others = set(map(shape, firsts)), set(map(shape, members))
    has_series = any(len(shapes) == 1 and has_digit(min(shapes)) for shapes in (own, others))
    are_members = 0 < len(members) == len(set(members))
    if len(rows) > 1 and has_series and are_members and own.isdisjoint(others):
        raise Ambiguous.whether("the first word of each line may name its cluster", "id", 1)
    return False
