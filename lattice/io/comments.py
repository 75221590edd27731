"""Which lines are comments. ``# note`` is one, but ``#ff0000`` or ``#12`` may be a label."""

import re

from partlat.lattice.errors import brief
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.words import MISSING

_MARGIN = r'[ \t,;|"]*+'
# A comment, a code fence, a rule across a printed table, or Excel's note of the separator.
_COMMENT = re.compile(
    rf"{_MARGIN}(?:[#%](?:[\s#%]|$)|```|[+:]?[-=]{{3}}[-=+:|,;\s]*+$|sep=.?\s*+$)"
)
_MARKED = re.compile(rf'{_MARGIN}([#%][^\t,;|"]++)')
_SIGNS = ("#", "%", "```", "---", "===", "sep=")
_SEPARATOR = re.compile("[\t,;|]")


def without_comments(text: str, comments: bool | None) -> tuple[str, dict[int, str]]:
    """The text with empty lines in their place, and the comments by their lines' numbers."""
    # Text is searched for one character much faster than for several.
    if comments is False or not any(sign[-1] in text and sign in text for sign in _SIGNS):
        return text, {}
    lines = text.split("\n")
    found, marked, plain = [], [], []
    for at, line in enumerate(lines):
        if _COMMENT.match(line) and not line.count('"') % 2:  # else it ends a quoted cell
            found.append(at)
        elif (mark := _MARKED.match(line)) and mark[1].strip() not in MISSING:
            marked.append(at)
        elif line.strip(" \t,;"):
            plain.append(at)
    if comments or _are_comments(lines, marked, plain):
        found += marked
    taken = {at + 1: lines[at] for at in sorted(found)}
    return "\n".join("" if at in taken else line for at, line in enumerate(lines, 1)), taken


def _are_comments(lines: list[str], marked: list[int], plain: list[int]) -> bool:
    """They are above the data, or unlike it. Where most lines have the mark, it is in the data."""
    below = [at for at in marked if plain and at > plain[0]]
    if len(below) >= len(plain):
        return False
    data = [lines[at] for at in plain[len(plain) // 2 :][:50]]
    if all(re.match(r"\W*\d", line) for line in data):
        return True
    for at in below:
        if _SEPARATOR.search(lines[at]) or not all(map(_SEPARATOR.search, data)):
            cause = f"row {at + 1:,}, {brief(lines[at])}, may be a comment"
            raise Ambiguous.whether(cause, "comments")
    return True
