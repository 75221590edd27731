"""What a user can say about a file, and how messages spell each setting."""

import contextlib
import re
import shlex
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from partlat.lattice.errors import InputError, brief, one_of, plural, whole_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": "\0"}
SEPARATORS |= {"colon": ":"}

# Under the command, the function that shows each note as it is made.
_terminal: ContextVar[Callable[[str], None] | None] = ContextVar("terminal", default=None)


@contextlib.contextmanager
def on_terminal(show: Callable[[str], None]) -> Iterator[None]:
    """Spell settings as flags, and show notes as they come, so that they precede any error."""
    token = _terminal.set(show)
    try:
        yield
    finally:
        _terminal.reset(token)


def report(notes: list[str], *lines: str) -> None:
    """Add to the notes that a reading hands back."""
    notes += lines
    if lines and (show := _terminal.get()):
        show("\n".join(lines))


def say(name: str, value: Any = ...) -> str:
    """A setting as its user would type it. A list has a value for each file.

    >>> with on_terminal(print):
    ...     print(say("header", False), say("format", [None, "blocks"]))
    --no-header --format auto --format blocks
    >>> say("header", False)
    'header=False'
    """
    if _terminal.get() is None:
        return f"`{name}`" if value is ... else f"{name}={value!r}"
    if isinstance(value, list):
        spelt = {None: "auto", False: "none"} if name == "id" else {None: "auto"}
        return " ".join(say(name, spelt.get(one, one)) for one in value)
    if isinstance(value, bool) or value is ...:
        return f"--no-{name}" if value is False else f"--{name}"
    return f"--{name} {shlex.quote(','.join(value) if isinstance(value, tuple) else str(value))}"


def say_each(name: str, values: list[Any]) -> str:
    """A setting for each file, said once if they agree, or twice if all but the first do."""
    values = [one[0] if isinstance(one, tuple) and len(one) == 1 else one for one in values]
    if len(set(values)) == 1:
        return say(name, values[0])
    return say(name, values[:2] if len(set(values[1:])) == 1 else values)


class Ambiguous(InputError):
    """A file with several readings. Each way is a setting, its value, and when it is right."""

    def __init__(self, cause: str, *ways: tuple[str, Any, str]) -> None:
        super().__init__(cause)
        self.ways = ways

    @classmethod
    def whether(cls, cause: str, name: str, yes: Any = True, no: Any = False) -> "Ambiguous":
        """A question that one setting answers."""
        return cls(cause, (name, yes, "if so"), (name, no, "if not"))


AS_TABLE = ("format", "table", "if each column is a clustering")
AS_ROWS = ("format", "rows", "if each row is a clustering")
AS_COUNTS = ("format", "counts", "if it is a confusion matrix")
AS_BLOCKS = ("format", "blocks", "if each line lists a cluster's members")
AS_LABELS = ("format", "labels", "if one clustering runs on from line to line")


@dataclass(frozen=True)
class FileOptions:
    """The settings for one file. None leaves one to the rules."""

    format: str | None = None
    id: tuple[str, ...] | bool | None = None
    header: bool | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    skip: int | None = None
    shift: int | None = None
    strip: str | None = None
    comments: bool | None = None
    totals: bool | None = None
    named: tuple[str, ...] = ()  # the columns that were asked for
    noise: tuple[str, ...] = ()


def for_each_file(name: str, given: Any, count: int) -> list[Any]:
    """Check a setting that may differ by file. The last of one or two values serves the rest."""
    is_several = isinstance(given, list) or (isinstance(given, tuple) and name != "id")
    values = [_checked(name, value) for value in (given if is_several else [given])]
    if len(values) not in (1, min(2, count), count):
        sheets = ". For two sheets, name the workbook twice" if name == "sheet" else ""
        raise InputError(
            f"{say(name)} is given {len(values)} times for {plural(count, 'file')}; give it once, "
            f"or once for each file, with {say(name, [None])} where a file needs none{sheets}"
        )
    return values + values[-1:] * (count - len(values))


def _checked(name: str, value: Any) -> Any:
    is_yes_or_no = name in ("header", "totals", "comments")
    if value is None or (isinstance(value, bool) and (is_yes_or_no or name == "id")):
        return value
    if is_yes_or_no:
        raise InputError(f"{name} must be True, False or None, not {brief(value)}")
    if name == "id":
        return tuple(map(str, value if isinstance(value, tuple) and value else [value]))
    if name in ("skip", "shift"):
        if not re.fullmatch(r"[-+]?[0-9]{1,99}", str(value)):
            raise InputError(f"{say(name)} must be a whole number, not {brief(value)}")
        return int(value) if name == "shift" else min(whole_number(name, int(value)), 1 << 60)
    if name == "separator" and not (isinstance(value, str) and re.fullmatch('[^"\r\n\1]', value)):
        return SEPARATORS[one_of(name, "tab" if value == r"\t" else value, SEPARATORS)]
    return str(value)
