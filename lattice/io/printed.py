"""Vectors, lists and tables as Python, R and databases print them, turned into plain lines."""

import re

from partlat.lattice.errors import InputError

_LIST = re.compile(r"[\[{]([^][{}]*+)[]}]")  # or a set, with no other inside it
_LINE_OF_LIST = re.compile(rf"^ *+({_LIST.pattern}) *+$", re.M)
_FROZENSET = re.compile(r"frozenset\((\{[^{}]*+})\)")
_MEMBER = re.compile(r"""'([^']*+)'|"([^"]*+)"|np\.u?int\d++\((-?\d++)\)|([^\s,]++)""")
# As in `labels = `, `x <- `, `Cluster labels:` or `Out[5]: `.
_CAPTION = re.compile(r"\s*+(?:Out\[\d++]:|[^][{}()\n:=<]++(?::|=|<-))?\s*+")
_CALL = re.compile(r"(?:np\.)?(?:array|tensor)\((\[.*])[^][]*+|c\(([^()]*+)\)\s*+", re.S)
# Any prompts, a caption and the name of a list's item, and then `[1]`.
_R_START = re.compile(
    r"(?:\s*+[>#%].*+)*+\s*+(?:[^][\n]*:\s++)?(?:(?:\[\[1]]|\$.++)\s*+)?\[1][ \t]++\S"
)
_R_LINE = re.compile(r"^[ \t]*+\[(\d{1,18})][ \t]++(.*)", re.M)
_R_ITEM = re.compile(r'"[^"]*+"|\S++')
_R_HEADER = re.compile(r"^\s*+\[,\d++]", re.M)
# What pandas, R and databases print under a table.
_FOOTER = re.compile(
    r"^(?:(?:Name: .*, )?(?:Length: \d++, )?dtype: \S++|Categories \(\d++, .*|(?:\d++ )?Levels: .*"
    r"|\(\d++ rows?(?: affected)?\)|\[\d++ rows x \d++ columns]) *+$",
    re.M,
)
_DOTS = re.compile(r"^(?:[ \t,|│┆]*+(?:\.\.\.?|…))++[ \t,|│]*+$", re.M)
_OMITTED = re.compile(
    r"max\.print|^# .{0,9}\d more row|^only showing top \d| \.{3} [\s\S]*columns]", re.M
)
_CUT_SHORT = "it was printed with some values left out; save them all, as in a CSV"
_BOXES = str.maketrans("│┆─═╌┌┐└┘├┤┬┴┼╞╡╪", "||---++++++++++++")
_END = 5000  # characters


def is_list(cell: str) -> bool:
    """Whether a cell is a list or a set, as Python prints one."""
    return bool(_LIST.fullmatch(cell))


def is_r_vector(text: str) -> bool:
    """Whether a text begins with a vector as R prints one."""
    return bool(_R_START.match(text))


def members_of(cell: str) -> list[str]:
    """The items of a printed list, or of text with commas between them."""
    if not is_list(cell):
        return cell.split(",")
    members = list(map("".join, _MEMBER.findall(cell[1:-1])))
    if "..." in members:
        raise InputError(_CUT_SHORT)
    return members


def without_list_marks(text: str) -> str:
    """Lines that are each a printed list, with tabs for their brackets, commas and quotes."""
    text = _FROZENSET.sub(r"\1", text)
    return _LINE_OF_LIST.sub(lambda line: "\t".join([*members_of(line[1]), ""]), text)


def as_plain_table(text: str) -> str:
    """A printed table without its footer, its box or R's brackets. One that is cut is refused."""
    end = text[-_END:]
    if _OMITTED.search(end) or ((".." in text or "…" in text) and _DOTS.search(text)):
        raise InputError(_CUT_SHORT)
    if _FOOTER.search(end):
        text = text[:-_END] + _FOOTER.sub("", end)
    if "│" in end and "─" in end:
        return text.translate(_BOXES)
    if _R_HEADER.match(text):
        if len(_R_HEADER.findall(text)) > 1:
            raise InputError("R printed its columns in several parts; save them with write.csv")
        text = re.sub(r"\[,(\d++)]", r"V\1", text)
        text = re.sub(r"\[(\d++),]", r"\1", text)
    return text


def as_plain_lines(text: str, a_row_each: bool) -> str | None:
    """Printed vectors, or None for any other text. One becomes a column, unless ``a_row_each``."""
    if not a_row_each and (pairs := _r_named_vector(text)):
        return pairs
    vectors = _r_vectors(text) if is_r_vector(text) else _lists(text)
    if not vectors:
        return None
    lines = vectors if a_row_each or len(vectors) > 1 else [[item] for item in vectors[0]]
    return "\n".join("\t".join(map(_quoted, line)) for line in lines)


def _quoted(item: str) -> str:
    return item if item.startswith('"') else f'"{item}"'


def _lists(text: str) -> list[list[str]]:
    """The items of each list, or of each tuple in a list."""
    if not text[-_END:].rstrip().endswith(("]", "}", ")")):
        return []
    listed = _FROZENSET.sub(r"\1", _CAPTION.sub("", text, count=1))
    if call := _CALL.fullmatch(listed):
        listed = call[1] or f"[{call[2]}]"
    if re.match(r"\[?\(", listed):  # tuples, perhaps of numpy's scalars
        listed = re.sub(r"np\.\w++\(([^()]*+)\)", r"\1", listed)
        listed = re.sub(r"\(([^()]*+)\)", r"[\1]", listed)
    if _LIST.sub("", listed).strip("[]{}, \t\n"):
        return []
    if not re.search("['\"]", listed):
        listed = listed.replace(";", "][")  # as MATLAB and Julia end a row
    rows = [found[0] for found in _LIST.finditer(listed)]
    if any(row[0] == "{" and ": " in row for row in rows):
        raise InputError("it looks like a dict, but is not JSON; save it with json.dump")
    return list(map(members_of, rows))


def _r_named_vector(text: str) -> str | None:
    """R prints lines of names and of values by turns, in columns that each end with a space."""
    if not text[-_END:].rstrip("\n").endswith(" ") or '"' in text:
        return None
    lines = [line for line in text.split("\n") if line and not line.startswith(">")]
    if len(lines) < 2 or len(lines) % 2 or len(lines[0].split()) < 4:
        return None
    ends = ([word.end() for word in _R_ITEM.finditer(line)] for line in lines)
    if any(one != two for one, two in zip(ends, ends, strict=True)):
        return None
    names, values = (" ".join(lines[turn::2]).split() for turn in (0, 1))
    if len(set(names)) < len(names) or len(set(values)) == len(values):
        return None
    return "\n".join(map("\t".join, zip(names, values, strict=True)))


def _r_vectors(text: str) -> list[list[str]]:
    """R begins each line with the position of its first item, which checks our count of them."""
    vectors: list[list[str]] = []
    for position, items in _R_LINE.findall(text):
        if position == "1":
            vectors.append([])
        if int(position) != len(vectors[-1]) + 1:
            raise InputError(
                f"{len(vectors[-1]):,} labels stand before R's mark [{position}], so some hold "
                "spaces or are lost; save them with write.csv"
            )
        vectors[-1] += _R_ITEM.findall(items)
    return vectors
