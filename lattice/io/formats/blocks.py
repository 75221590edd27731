"""The ``blocks`` format: a line for each cluster, listing its members."""

import re
from dataclasses import replace

from partlat.lattice.errors import InputError, brief
from partlat.lattice.io.end_row import TITLE_ROWS
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.blocks_clutter import kinds_of, without_clutter
from partlat.lattice.io.formats.members import Cluster, from_members
from partlat.lattice.io.options import Ambiguous, say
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
    is_numbered_series,
    shape,
)

_NAME = re.compile(
    r"""[ \t]*+ (?:
        ([^#%:\t",;][^:\t"]*+) : (?=[\s\[{]|$)                               # red:
      | >?((?:cluster|community|group|module)[ _]?\d++) (?=\s*+$|\s++[^\sc]) # Cluster 3
      | (\d++[.)] | \[[ ]*+\d++] | \#\d++:) (?=[ ])                          # 3. 3) [3] #3:
    )""",
    re.I | re.X,
)
_BULLET = re.compile(r"^ *+[-*•] ", re.M)


def read_blocks(file: File) -> FileSource:
    """Clusters are named 1, 2, 3… unless the file names them."""
    if "\t" not in file.text:  # as in text pasted from a page
        file.text = re.sub("[\xa0\u202f\u3000]", " ", file.text)
    file.text = _BULLET.sub("", file.text)
    names = {} if file.options.id is False or is_r_vector(file.text) else _take_names(file)
    file.text = without_list_marks(file.text)
    rows = list(Sheet(file).rows())
    if not names and _has_cluster_columns(rows, file.options.header):
        return _from_columns(rows, file)
    rows = _members(rows, file)
    if not names and file.options.id is not False and _are_names_and_lists(rows):
        return _from_names_and_lists(rows, file)
    kept = without_clutter(rows, names, file)
    clusters = _under_names(kept, names) if names else _a_cluster_each(kept, file)
    return replace(from_members(clusters, ""), has_header=kept[:1] != rows[:1])


def _take_names(file: File) -> dict[int, str]:
    """Take the names off the lines that begin with one, and give them by the lines' numbers."""
    lines = dict(enumerate(file.text.split("\n"), 1))
    names, rests = {}, {}
    for number, line in lines.items():
        if found := _NAME.match(line):
            names[number] = found[1] or found[2] or found[3]
            rests[number] = line[found.end() :].strip()
    are_most = 2 * len(names) > sum(bool(line.strip()) for line in lines.values())
    stand_alone = len(names) > 1 and not any(rests.values())
    are_numbered = sum(map(has_digit, names.values())) > 1
    if not (are_most or stand_alone or are_numbered):
        return {}
    file.text = "\n".join((lines | rests).values())
    file.notes.append("the first words of a line name its cluster")
    return dict(zip(names, unique_names(names.values()), strict=True))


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
    if is_series and heads_labels(top.filled[-1].rstrip("0123456789 _.")):
        return True
    if not is_series and kinds_of([top]) & kinds_of(body[:1]):
        return False
    # A column that ends before one on its right leaves a hole, as rows of members do not.
    margin = top.cells.index(top.filled[0])
    has_holes = any("" in row.cells[margin : margin + len(row.filled)] for row in body)
    if header is None and has_holes:
        raise Ambiguous.whether("each column may be a cluster, under its name", "header")
    if header and not has_holes and is_number(top.filled[-1]):
        cause = "if each column is a cluster, head them 'Cluster 1', 'Cluster 2' and so on"
        raise Ambiguous(cause, ("skip", top.number, "and no header if each row is one"))
    return bool(header) and len(top.filled) == len(body[0].filled)


def _from_columns(rows: list[Row], file: File) -> FileSource:
    file.notes.append("each column holds a cluster's name, and its members")
    clusters = (
        (name, [member], row.number)
        for row in rows[1:]
        for name, member in zip(rows[0].cells, row.cells, strict=False)
    )
    return replace(from_members(clusters, ""), has_header=True)


def _members(rows: list[Row], file: File) -> list[Row]:
    """The cells that are neither blank nor remarks. Among numbers, spaces separate too."""
    for row in rows[:TITLE_ROWS]:
        if len(row.cells) > 1 and REMARK_HEADING.fullmatch(row.cells[-1]):
            file.notes.append(f"skipped {brief(row.cells[-1])} (remarks)")
            rows = [Row(number, cells[: len(row.cells) - 1]) for number, cells in rows]
    later = "".join("".join(row.cells) for row in rows[1:] or rows)
    if file.options.separator is None and later.replace(" ", "").isdigit():
        rows = [Row(row.number, row.text.split()) for row in rows]
    return [Row(row.number, cells) for row in rows if (cells := row.filled)]


def _are_names_and_lists(rows: list[Row]) -> bool:
    """Whether they are a table of two columns: each cluster's name, and a list of its members."""
    if {len(row.cells) for row in rows} != {2}:
        return False
    names, lists = zip(*(row.cells for row in rows), strict=True)
    return "," not in "".join(names) and ("," in "".join(lists) or is_list(lists[-1]))


def _from_names_and_lists(rows: list[Row], file: File) -> FileSource:
    file.notes.append("each line holds a cluster's name, and a list of its members")
    has_header = file.options.header
    if has_header is None:
        has_header = any(map(is_heading, rows[0].cells)) or rows[0].cells[1].isalpha()
    body = rows[1:] if has_header else rows
    clusters = ((name, members_of(listed), number) for number, (name, listed) in body)
    return replace(from_members(clusters, ""), has_header=has_header)


def _a_cluster_each(rows: list[Row], file: File) -> list[Cluster]:
    id = file.options.id
    if isinstance(id, tuple) and id[0].isdecimal() and id != ("1",):
        raise InputError(f"only a line's first word can name its cluster, with {say('id', 1)}")
    if id or (id is None and _begin_with_names(rows)):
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
    if len(rows) < 2 or not members or len(set(members)) < len(members):
        return False
    own, others = set(map(shape, firsts)), set(map(shape, members))
    has_series = is_numbered_series(own) or is_numbered_series(others)
    if has_series and own.isdisjoint(others):
        raise Ambiguous.whether("the first word of each line may name its cluster", "id", 1)
    return False
