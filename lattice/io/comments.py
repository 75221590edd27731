"""Which lines are comments. ``# note`` is one, but ``#ff0000`` or ``#12`` may be a label."""

import re

from partlat.lattice.errors import brief
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.words import MISSING

_MARGIN = r'[ \t,;|"]*+'
# A code fence, a rule across a printed table, or Excel's note of the separator.
_RULE = re.compile(rf"{_MARGIN}(?:```|[+:]?[-=]{{3}}[-=+:|,;\s]*+$|sep=.?\s*+$)")
_MARKED = re.compile(rf'{_MARGIN}([#%](?:[^\t,;|"]++|\t|$))')
_NOTE = re.compile(rf"{_MARGIN}[#%](?:[\s#%]|$)")
_SIGNS = ("#", "%", "```", "---", "===", "sep=")


def without_comments(text: str, comments: bool | None) -> tuple[str, dict[int, str]]:
    """The text with empty lines in their place, and the comments by their lines' numbers."""
    # Text is searched for one character much faster than for several.
    if comments is False or not any(sign[-1] in text and sign in text for sign in _SIGNS):
        return text, {}
    lines = text.split("\n")
    found, marked, plain = [], [], []
    for at, line in enumerate(lines):
        mark = _MARKED.match(line)
        if _RULE.match(line):
            found.append(at)
        elif mark and mark[1].strip() not in MISSING and not line.count('"') % 2:
            marked.append(at)
        elif line.strip(" \t,;"):
            plain.append(at)
    found += marked if comments else _comments(lines, marked, plain)
    _cut_trailing(lines, plain, comments)
    taken = {at + 1: lines[at] for at in sorted(found)}
    return "\n".join("" if at in taken else line for at, line in enumerate(lines, 1)), taken


def _comments(lines: list[str], marked: list[int], plain: list[int]) -> list[int]:
    """Those that are above the data, or unlike it. A mark that most lines have is in the data."""
    notes = {at for at in marked if _NOTE.match(lines[at])}
    below = [at for at in marked if plain and at > plain[0]]
    if len(set(below) - notes) >= len(plain):
        return sorted(notes)
    data = [lines[at] for at in plain[len(plain) // 2 :][:50]]
    separators = set(map(_separators, data))
    are_numbers = all(re.match(r"\W*\d", line) for line in data)
    for at in below:
        own = _separators(lines[at])
        is_padded = lines[at].rstrip(' "').endswith(tuple(own))
        if own in separators and not is_padded and (own or not (are_numbers or at in notes)):
            cause = f"row {at + 1:,}, {brief(lines[at])}, may be a comment"
            raise Ambiguous.whether(cause, "comments")
    return marked


def _cut_trailing(lines: list[str], plain: list[int], comments: bool | None) -> None:
    """Take off a comment that ends a line, as in ``s3,1  # unsure``, if the user says it is one."""
    ending = [at for at in plain if " # " in lines[at] and '"' not in lines[at]]
    if comments is None and 0 < 2 * len(ending) < len(plain) and ending != plain[:1]:
        cause = f"row {ending[-1] + 1:,}, {brief(lines[ending[-1]])}, may end with a comment"
        raise Ambiguous.whether(cause, "comments")
    for at in ending if comments else ():
        lines[at] = lines[at].partition(" # ")[0]


def _separators(line: str) -> str:
    return re.sub(r'"[^"]*+"|,(?= [a-z])|[^\t,;|]', "", line)  # a comma in prose is none
