"""A title or a footnote among lines of members.

It may stand apart, read as prose, or be unlike numbered members. A line with two of these signs is
skipped, and a line with one is a stop.
"""

import re
from typing import Any

from partlat.lattice.errors import brief
from partlat.lattice.io.end_row import TITLE_ROWS
from partlat.lattice.io.file import File
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.sheet import Row
from partlat.lattice.io.words import has_digit, heads_labels, is_numbered_series


def kinds_of(rows: list[Row]) -> set[str]:
    """What their cells are like: ``s12`` and ``t3`` are of one kind, and ``0.4`` of another."""
    text = "\0".join(cell for row in rows[:1000] for cell in row.cells[:100])
    return set(re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text)).split("\0"))


def without_clutter(rows: list[Row], names: dict[int, str], file: File) -> list[Row]:
    """The rows that list members. ``names`` has the clusters' names by their lines' numbers."""
    options, half, apart = file.options, len(rows) // 2, _apart(rows, names)
    first_name = min(names, default=0)
    start = sum(row.number < first_name for row in rows)
    if options.header is None and options.skip is None:
        usual = kinds_of(rows[half:-1] if len(rows) > 5 else rows[half:])
        for row in rows[start:half]:
            # `header` speaks only of the first row.
            setting = ("skip", row.number, row.number - 1) if start else ("header",)
            if not _is_note(row, usual, apart, *setting):
                break
            start += 1
        for row in rows[start : min(half, TITLE_ROWS)]:
            is_words = row.text[:2].istitle() and not has_digit(row.text)
            if is_words and not names and is_numbered_series(usual):
                cause = f"{row} may be a title among the clusters; if so, delete it"
                raise Ambiguous(cause, ("skip", rows[start].number - 1, "if it is a cluster"))
    elif options.header:
        start = max(start, 1)
    file.has_totals = bool(options.totals)
    if options.totals is None and len(rows) - start > 2:
        file.has_totals = _is_note(rows[-1], kinds_of(rows[start:-1]), apart, "totals")
    end = len(rows) - 1 if file.has_totals else len(rows)
    for row in rows[:start] + rows[end:]:
        file.notes.append(f"skipped row {row.number}: {brief(row.text)}")
    return rows[start:end]


def _apart(rows: list[Row], names: dict[int, str]) -> set[int]:
    """The lines that stand apart: by a gap, or by a name such as ``Source`` among numbered ones."""
    lines = sorted({row.number for row in rows} | names.keys())
    gaps = [at for at in range(1, len(lines)) if lines[at] > lines[at - 1] + 1]
    apart = set()
    if sum(map(has_digit, names.values())) > 1:
        apart = {number for number, name in names.items() if not has_digit(name)}
    # More than two gaps would only separate the clusters.
    if not names and 0 < len(gaps) < 3 and gaps[0] <= min(TITLE_ROWS, len(lines) // 2):
        apart.update(lines[: gaps[0]])
    if len(lines) - 1 in gaps[:2] and lines[-1] not in names:
        apart.add(lines[-1])
    return apart


def _is_note(row: Row, usual: set[str], apart: set[int], *setting: Any) -> bool:
    """``usual`` are the kinds of the members, and ``setting`` is the option that settles it."""
    words = row.text.replace("ities", "ity").split()
    are_numbered = all(map(has_digit, usual))
    are_like = [kinds_of([Row(0, [cell])]) <= usual for cell in row.cells[:100]]
    is_unlike = is_numbered_series(usual) and not are_like[0] and 2 * sum(are_like) <= len(are_like)
    is_prose = any(map(heads_labels, words)) or words[0].endswith(":") or words[-1].endswith(":")
    is_apart = row.number in apart
    if sum([is_unlike, is_prose, is_apart]) > 1:
        return True
    # A gap is no doubt beside one word, or beside members that are numbered like the others.
    if is_unlike or is_prose or (is_apart and len(words) > 1 and not are_numbered):
        raise Ambiguous.whether(f"{row} may be a title or a note", *setting)
    return False
