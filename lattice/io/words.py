"""What a single cell looks like: a number, a missing value, a heading or a total."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any

from numpy.typing import NDArray

from partlat.lattice.notation import composed

# `None` and `null` are not here: people give clusters those names.
_ABSENT = ["", "NA", "N/A", "n/a", "<NA>", "NaN", "nan"]
_SPREADSHEET_ERRORS = ["#N/A", "#NULL!", "#NAME?", "#NUM!", "#DIV/0!", "#VALUE!", "#REF!"]
_SPREADSHEET_ERRORS += ["#SPILL!", "#CALC!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!"]
_SPREADSHEET_ERRORS += ["#UNKNOWN!", "#PYTHON!", "#GETTING_DATA", "#ERROR!"]
# Stands for a workbook's cell whose value only a spreadsheet program can work out.
UNCALCULATED = "<formula with no stored value>"
MISSING = frozenset([*_ABSENT, *_SPREADSHEET_ERRORS, UNCALCULATED])

_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d++(?:[.,' ]\d++)*+\.?(?:[eE][-+]?\d++)?%?|[Ii]nf(?:inity)?)")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")
_ELEMENT = "barcode|cell|doc|document|element|gene|index|item|name|node|point|sample|vertex"
_CLUSTERING = (
    "assignment|candidate|category|celltype|class|classe|cluster|clustering|community|found|gold"
    "|group|label|leiden|louvain|kmeans|membership|module|orthogroup|partition|pred|predicted|prediction"
    "|reference|species|target|truth|type|y_true"
)
_ID_HEADING = re.compile(
    rf"(?:{_ELEMENT})s?(?:[ _.]?(?:id|name|barcode)s?)?|(?:.*[ _.])?ids?", re.I
)
_LABEL_HEADING = re.compile(rf"(?:.*[ _.])?(?:{_CLUSTERING})s?(?:[ _.]?(?:id|name))?", re.I)
REMARK_HEADING = re.compile("remarks?|notes|comments?", re.I)
RUN_HEADING = re.compile(r"\.?(?:algorithm|chain|clustering|draw|iter|iteration|method|run)", re.I)
COUNT_HEADING = re.compile("freq|frequency|counts?|count\\(.*\\)|n|size|value", re.I)
_TOTAL = re.compile(
    r"(?:(?:grand|row|col|column)[ _.]?)?(?:totals?|sums?|all|σ|∑|summe|gesamt):?", re.I
)
_SUMMARY = re.compile(
    r"(?:sub)?total|(?:count|mean|average|median|sd|n|k|clusters|number of|no\.? of)\b", re.I
)
_NOISE = re.compile("noise|outliers?|other|unknown|un(?:assigned|classified|clustered)", re.I)
_UNIT = re.compile(r"-*|[$€£¥%]|[(\[].*[)\]]")
_INVISIBLE = {0xFEFF: None, 0x200B: None, 0x1A: None, 0xA0: " ", 0x202F: " "}
_INVISIBLE |= {0xFF10 + digit: str(digit) for digit in range(10)}  # full-width digits


def cleaned(words: list[str]) -> list[str]:
    """Remove the differences that nobody can see: outer spaces, and how accents are stored."""
    everything = "".join(words)
    if not everything.isascii() or "\x1a" in everything:
        words = [
            word if word.isascii() and "\x1a" not in word else composed(word.translate(_INVISIBLE))
            for word in words
        ]
    elif everything.split(maxsplit=1) == [everything]:
        return words
    return list(map(str.strip, words))


def label_text(value: object) -> str:
    """A value of a typed format as the text that a CSV file would hold.

    >>> label_text(2.0), label_text(None), label_text(True)
    ('2', '', 'True')
    """
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def folded(name: str) -> str:
    """A name without the differences that users do not mean when they type it."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_number(word: str) -> bool:
    """Whether a word is a number, in any country's spelling."""
    return bool(_NUMBER.fullmatch(word))


def whole_value(word: str) -> int | None:
    """The integer that a word spells, if any.

    >>> [whole_value(word) for word in ("12", "12.0", "1.2e+01", "1.5", "x")]
    [12, 12, 12, None, None]
    """
    word = word.replace("−", "-")
    if not _DECIMAL.fullmatch(word):
        return None
    value = Decimal(word.replace(",", "."))
    return int(value) if value == int(value) else None


def are_numbers(words: Iterable[str]) -> bool:
    """Whether there are words that are not missing, and all of them are numbers."""
    present = itertools.filterfalse(MISSING.__contains__, words)
    return is_number(next(present, "")) and all(map(_NUMBER.fullmatch, present))


def are_fractions(words: Sequence[str] | NDArray[Any]) -> bool:
    """Whether words are numbers, and not all whole ones.

    >>> are_fractions(["1.0", "0.5", "NA"]), are_fractions(["0.5", "x"]), are_fractions(["1.0"])
    (True, False, False)
    """
    if not are_numbers(words[:9]) or "".join(words).isdecimal() or not are_numbers(words):
        return False
    return any(word not in MISSING and whole_value(word.rstrip("%")) is None for word in words)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether two or more cells run on by one, as default headings do.

    >>> [counts_up(row.split()) for row in ("2 3 4", "A B", "V1 V2", "1 3", "1")]
    [True, True, True, False, False]
    """
    if len(cells) < 2 or len(set(map(shape, cells))) > 1:
        return False
    ends = (re.search(r"\d{1,18}(?=\D*+$)|^\w$", cell[-40:]) for cell in cells)
    values = [int(end[0]) if end[0].isdecimal() else ord(end[0]) for end in ends if end]
    return len(values) == len(cells) and values == list(range(values[0], values[0] + len(cells)))


def shape(word: str) -> str:
    """The pattern that the members of a series share.

    >>> shape("c12") == shape("c7"), shape("a") == shape("b"), shape("cell") == shape("c7")
    (True, True, False)
    """
    if is_number(word):
        return "0"
    return "a" if len(word) == 1 else re.sub(r"\d+", "0", word)


def has_digit(word: str) -> bool:
    """Whether a word is numbered, as the members of a series are."""
    return any(map(str.isdigit, word))


def is_numbered_series(shapes: Collection[str]) -> bool:
    """Whether some words' shapes are all one, with a number in it, as for ``s1`` and ``s2``."""
    return len(shapes) == 1 and has_digit(min(shapes))


def heads_labels(word: str) -> bool:
    """Whether a word is a usual heading for a clustering."""
    return len(word) < 80 and bool(_LABEL_HEADING.fullmatch(word))


def heads_ids(word: str) -> bool:
    """Whether a word is a usual heading for ids. ``cluster_id`` is not."""
    return len(word) < 80 and bool(_ID_HEADING.fullmatch(word)) and not heads_labels(word)


def is_heading(word: str) -> bool:
    """Whether a word is a usual heading of either kind."""
    return heads_labels(word) or heads_ids(word)


def is_prose(cells: Sequence[str]) -> bool:
    """Whether a row reads as a title, which the separator may have cut into pieces."""
    sentence = cells[0].count(" ") > 1 and not is_heading(cells[0])
    return sentence or any(cell.endswith((":", ",")) for cell in cells)


def are_units(cells: Sequence[str]) -> bool:
    """Whether a row holds only units, such as ``(mm)``, or dashes in their place."""
    return all(map(_UNIT.fullmatch, cells))


def is_total(word: str) -> bool:
    """Whether a word announces a total."""
    return bool(_TOTAL.fullmatch(word))


def is_summary(word: str) -> bool:
    """Whether a word announces a total, or some other figure about a whole column."""
    return is_total(word) or (len(word) > 1 and bool(_SUMMARY.match(word)))


def is_noise(word: str) -> bool:
    """Whether a word is a usual label for the points that are in no cluster."""
    return bool(_NOISE.fullmatch(word.strip("()")))


def as_elements(ids: Sequence[str]) -> tuple[Hashable, ...]:
    """Ids as elements. Plain integers become ints, as in notation, and ``007`` stays text.

    >>> as_elements(["7", "007", "x"]), as_elements(["1.0", "2.0"])
    ((7, '007', 'x'), (1, 2))
    """
    if min(ids) >= ":":  # none begins with a digit or a minus
        return tuple(ids)
    if all(("." in word or "+" in word[1:]) and whole_value(word) is not None for word in ids):
        values = tuple(map(whole_value, ids))
        if len(set(values)) == len(values):
            return values
    integer = _INTEGER.fullmatch
    return tuple([int(word) if word < ":" and integer(word) else word for word in ids])
