"""The mark between a file's cells.

Detectors of CSV dialects score the cells that each mark would give, and so cut ids such as
``sp|P1|X`` and labels such as ``k__A;p__B``. Here the marks have a fixed order.
"""

import itertools
import re
from collections.abc import Iterable

from partlat.lattice.errors import brief
from partlat.lattice.io.options import SEPARATORS, Ambiguous
from partlat.lattice.io.words import are_numbers, heads_ids, is_heading, is_number

_QUOTED = re.compile(r'(?<![^\s;,|:])"(?:[^"]|"")*+(?:"|$)')
_ANNOTATION = re.compile(r";\w++=\w*+;?")  # as Swarm and VSEARCH add to a name: `;size=30;`


def separator_of(text: Iterable[str], format: str | None) -> str:
    """The first of tab, semicolon or comma, bar, colon and space that most lines have."""
    sample = list(itertools.islice((line[:2000].strip("\n") for line in text if line.strip()), 50))
    lines = [_ANNOTATION.sub("", _QUOTED.sub('"', line)) for line in sample]
    if format == "blocks":  # where a cluster of one has no mark, and a member may hold a bar
        return next((mark for mark in "\t;," if mark in "".join(lines)), " ")
    counts = {mark: sum(mark in line for line in lines) for mark in "\t;,|:"}
    common = [mark for mark, count in counts.items() if 2 * count > len(lines)]
    if common[:2] == [";", ","]:
        return _semicolon_or_comma(lines, counts)
    if common and common != [":"]:
        return common[0] if common[0] == "\t" else _unless_inside_words(lines, common[0])
    if common and _are_ids_and_labels(sample):
        return ":"
    return " " if _are_words_cells(lines, format) else SEPARATORS["none"]


def _semicolon_or_comma(lines: list[str], counts: dict[str, int]) -> str:
    """The one that more lines have; else the semicolon, if commas are in numbers or in prose."""
    if counts[";"] != counts[","]:
        return max(";,", key=counts.__getitem__)
    cells = (cell.strip() for line in lines if ";" in line for cell in line.split(";"))
    if all(is_number(cell) or not re.search(r",\S", cell) for cell in cells):
        return ";"
    if not any(re.search(r";\S", line) for line in lines):
        return ","
    raise Ambiguous(
        "its lines have both semicolons and commas",
        ("separator", "semicolon", "if those separate the cells"),
        ("separator", "comma", "if these do"),
    )


def _unless_inside_words(lines: list[str], mark: str) -> str:
    """A header without the mark, and with as many words as each line under it, raises a doubt."""
    start = next(at for at, line in enumerate(lines) if mark in line)
    lengths = {len(line.split()) for line in lines[start - 1 :]}
    if not start or len(lengths) > 1 or lengths == {1}:
        return mark
    name = next(name for name, one in SEPARATORS.items() if one == mark)
    cause = f"spaces may separate its cells, and {mark!r} be in a label"
    raise Ambiguous.whether(cause, "separator", "space", name)


def _are_ids_and_labels(lines: list[str]) -> bool:
    """Whether lines are like ``s1:3``, and not like ``GO:1`` or ``chr1:100 3``."""
    befores = {line.partition(":")[0] for line in lines}
    words = lines[-1].partition(":")[2].split()  # of a label, and not of a whole clustering
    return 2 * len(befores) > len(lines) and len(set(words)) == len(words)


def _are_words_cells(lines: list[str], format: str | None) -> bool:
    """Whether spaces stand between cells, and not inside labels such as ``T cell``."""
    rows = [line.split() for line in lines]
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return False
    top, later = rows[0], rows[len(rows) // 2 :]  # under any title and header
    firsts = {row[0] for row in rows}
    if format in ("rows", "counts", "labels") or len(firsts) == len(rows):
        return True
    if any('"' in row or (row[1:] and are_numbers(row)) for row in later):
        return True
    if len(top) > 1 and all(map(is_heading, top)) and not heads_ids(top[0]):  # unlike `cell type`
        return True
    if len(set(map(len, later))) > 1 or (len(top) == 1 and is_heading(top[0])):
        return False
    # If only one word varies, as in `cluster 1`, both readings give the same clustering.
    columns = zip(*(row for row in rows if len(row) == len(rows[-1])), strict=True)
    if sum(len(set(words[1:])) > 1 for words in columns) > 1:
        cause = f"{brief(lines[-1])} may be one label"
        raise Ambiguous.whether(cause, "separator", "none", "space")
    return False
