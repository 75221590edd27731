"""From columns to Partitions and weights, with noise and missing labels dealt with."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from partlat.lattice.arrays import Ints, by_first_appearance
from partlat.lattice.errors import InputError, brief, plural, some, warn
from partlat.lattice.io.options import report, say
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import MISSING, UNCALCULATED, are_numbers, folded, whole_value
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.partition import Partition, from_codes, with_singletons

POLICIES = ("error", "drop", "singletons")
# What databases and Python write for no value. Beside other words, these may name clusters.
_NO_NUMBER = frozenset(["NULL", "null", "None", "\\N", "?"])
_WEIGHT = re.compile(r"\+?(?=\.?[0-9])[0-9]{0,30}(?:[.,][0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")
_THOUSANDS_OR_NOT = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


class _Labels:
    """A column's distinct labels as they appear, each row's among them, and which are no class."""

    def __init__(self, source: FileSource, name: str, policy: str) -> None:
        if source.skipped.get(name) == "lists":
            raise InputError(f"{source.file}: {brief(name)} holds lists, which are not labels")
        column = source.columns[name]
        self.codes, starts = by_first_appearance(column.codes)
        self.names = column.words[column.codes[starts]].tolist()
        if UNCALCULATED in self.names:
            raise InputError(
                f"{source.cell(name, starts[self.names.index(UNCALCULATED)])} is a formula with "
                "no stored value; open the workbook in a spreadsheet program, and save it"
            )
        absent = column.missing
        if absent and are_numbers(label for label in self.names if label not in _NO_NUMBER):
            absent |= _NO_NUMBER
        is_blank = column.codes[starts] == 0
        self.is_noise = self._are_among(_noise_in(self.names, source.options.noise))
        self.is_missing = (is_blank | self._are_among(absent)) & ~self.is_noise
        if policy == "error" and self.is_missing.any():
            rows = np.flatnonzero(self.is_missing[self.codes])
            label = self.names[self.codes[rows[0]]]
            others = f", like {len(rows) - 1:,} more" if len(rows) > 1 else ""
            raise InputError(
                f"{source.cell(name, rows[0])} is missing ({brief(label) if label else 'blank'})"
                f"{others}. Fill it in, or pass {say('missing', 'drop')} or "
                f"{say('missing', 'singletons')}"
            )

    def _are_among(self, words: frozenset[str]) -> Ints:
        return np.fromiter(map(words.__contains__, self.names), bool)

    def partition(self, ground: GroundSet, kept: Ints | slice) -> Partition:
        codes = self.codes
        labels: Ints = np.arange(len(self.names))
        if len(ground) < len(codes):
            codes, starts = by_first_appearance(codes[kept])
            labels = self.codes[kept][starts]
        names = tuple(self.names[label] or "NA" for label in labels.tolist())
        is_split = (self.is_missing | self.is_noise)[labels]
        return with_singletons(from_codes(ground, codes, None, names), is_split)


def _noise_in(labels: list[str], noise: Sequence[str]) -> frozenset[str]:
    """A word that is no label stands for those of its value, as -1 does for -1.0."""
    values = {whole_value(word) for word in noise if word not in labels} - {None}
    respelled = [label for label in labels if whole_value(label) in values] if values else []
    return frozenset([*noise, *respelled])


def to_partitions(
    chosen: Sequence[tuple[FileSource, str]], missing: str, notes: list[str]
) -> tuple[list[Partition], Ints | slice]:
    """Columns of sources that list the same elements in one order; and the elements kept."""
    columns = [_Labels(source, name, missing) for source, name in chosen]
    for (_, name), column in zip(chosen[:50], columns, strict=False):
        if pair := _look_alikes(column.names[:1000]):
            warn(f"in {brief(name)}, {brief(pair[0])} and {brief(pair[1])} are different labels")
            break
    first = chosen[0][0]
    if first.options.noise:
        count = sum(int(column.is_noise[column.codes].sum()) for column in columns)
        report(notes, f"noise, {some(first.options.noise)}: made {plural(count, 'singleton')}")
    ground = next((source.ground for source, _ in chosen if source.ids), first.ground)
    kept: Ints | slice = slice(None)
    if gaps := [column.is_missing[column.codes] for column in columns if column.is_missing.any()]:
        lacking = np.any(gaps, axis=0)
        fate = "dropped" if missing == "drop" else "made singletons of"
        report(notes, f"{fate} {plural(int(lacking.sum()), 'element')} with a missing label")
        if missing == "drop":
            if lacking.all():
                raise InputError("every element has a missing label, so dropping leaves none")
            kept = np.flatnonzero(~lacking)
            ground = GroundSet(tuple(ground.elements[row] for row in kept.tolist()))
    return [column.partition(ground, kept) for column in columns], kept


def _look_alikes(labels: list[str]) -> tuple[str, str] | None:
    """One pair of labels that may be a slip of the keyboard, if there is any."""
    seen: dict[object, str] = {}
    for label in labels:
        plain = folded(label).rstrip(".") if len(label) > 1 else label
        value = whole_value(plain)
        meaning = plain if value is None else value
        if label not in MISSING and seen.setdefault(meaning, label) != label:
            return seen[meaning], label
    return None


def weights_in(source: FileSource, name: str, kept: Ints | slice) -> list[int | Fraction]:
    """The weights of the elements that are kept, exactly as they are written."""
    column, rows = source.columns[name], np.arange(len(source))[kept]
    words = column.words[column.codes[rows]].tolist()
    weights: dict[str, int | Fraction] = {}
    for word in dict.fromkeys(words):
        value = Fraction(Decimal(word.replace(",", "."))) if _WEIGHT.fullmatch(word) else 0
        if not value or _THOUSANDS_OR_NOT.fullmatch(word):
            raise InputError(
                f"{source.cell(name, rows[words.index(word)])} is {brief(word)}, which is not a "
                "weight. Write a number above 0, with no mark between the thousands"
            )
        weights[word] = value.numerator if value.denominator == 1 else value
    return [weights[word] for word in words]
