"""From columns to Partitions and weights, with noise and missing labels dealt with."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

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
_WEIGHT = re.compile(
    r"\+?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?"
)
_THOUSANDS_OR_NOT = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


class _Labels:
    """Canonical codes, each label's text, and which labels are missing or noise."""

    def __init__(self, source: FileSource, name: str, policy: str) -> None:
        column = source.columns[name]
        if source.skipped.get(name) == "lists":
            raise InputError(f"{source.file}: {brief(name)} holds lists, which are not labels")
        self.codes, starts = by_first_appearance(column.codes)
        self.names = column.words[column.codes[starts]].tolist()
        self.noise = np.zeros(len(starts), bool)
        for word in source.options.noise:
            if word in self.names:
                self.noise[self.names.index(word)] = True
            elif (value := whole_value(word)) is not None:  # -1 in a file that writes -1.0
                self.noise |= [whole_value(label) == value for label in self.names]
        absent = column.missing
        if absent and are_numbers(name for name in self.names if name not in _NO_NUMBER):
            absent |= _NO_NUMBER
        spelled = np.fromiter(map(absent.__contains__, self.names), bool)
        self.missing = (spelled | (column.codes[starts] == 0)) & ~self.noise
        if UNCALCULATED in self.names:
            raise InputError(
                f"{source.file}: row {source.places[starts[self.names.index(UNCALCULATED)]]:,} of "
                f"{brief(name)} is a formula with no stored value; open the workbook in a "
                "spreadsheet program, and save it"
            )
        if self.missing.any() and policy == "error":
            first, more = self.missing.argmax(), int(self.missing[self.codes].sum()) - 1
            raise InputError(
                f"{source.file}: the label in {source.unit} {source.places[starts[first]]:,} of "
                f"{brief(name)} is missing ({brief(w) if (w := self.names[first]) else 'blank'})"
                f"{f', like {more:,} more' if more else ''}. "
                f"Fill it in, or pass {say('missing', 'drop')} or {say('missing', 'singletons')}"
            )

    def partition(self, ground: GroundSet, kept: Any) -> Partition:
        codes, labels = self.codes, np.arange(len(self.names))
        if len(ground) < len(codes):
            codes, starts = by_first_appearance(codes[kept])
            labels = self.codes[kept][starts]
        names = tuple(self.names[label] or "NA" for label in labels.tolist())
        return with_singletons(
            from_codes(ground, codes, None, names), (self.missing | self.noise)[labels]
        )


def to_partitions(
    chosen: Sequence[tuple[FileSource, str]], missing: str, notes: list[str]
) -> tuple[list[Partition], Ints | slice]:
    """Columns of sources that list the same elements in one order; and the elements kept."""
    columns = [_Labels(source, name, missing) for source, name in chosen]
    for (_, name), column in zip(chosen[:50], columns, strict=False):
        if pair := _look_alikes(column.names[:1000]):
            warn(f"in {brief(name)}, {brief(pair[0])} and {brief(pair[1])} are different labels")
            break
    if noise := chosen[0][0].options.noise:
        found = sum(int(column.noise[column.codes].sum()) for column in columns)
        report(notes, f"noise, {some(noise)}: made {plural(found, 'singleton')}")
    ground = next((source for source, _ in chosen if source.ids), chosen[0][0]).ground
    kept: Any = slice(None)
    if gaps := [column.missing[column.codes] for column in columns if column.missing.any()]:
        lacking = np.any(gaps, axis=0)
        fate = "dropped" if missing == "drop" else "made singletons of"
        report(notes, f"{fate} {plural(int(lacking.sum()), 'element')} with a missing label")
        if missing == "drop":
            if lacking.all():
                raise InputError("every element has a missing label, so dropping leaves none")
            kept = np.flatnonzero(~lacking)
            ground = GroundSet(tuple(map(ground.elements.__getitem__, kept.tolist())))
    return [column.partition(ground, kept) for column in columns], kept


def _look_alikes(labels: list[str]) -> tuple[str, str] | None:
    """One pair of labels that may be a slip of the keyboard, if there is any."""
    seen: dict[object, str] = {}
    for label in (label for label in labels if label not in MISSING):
        plain = folded(label).rstrip(".") if len(label) > 1 else label
        value = whole_value(plain)
        if (other := seen.setdefault(plain if value is None else value, label)) != label:
            return other, label
    return None


def weights_in(source: FileSource, name: str, kept: Ints | slice) -> list[int | Fraction]:
    """The weights of the elements that are kept, exactly as they are written."""
    column = source.columns[name]
    distinct, inverse = np.unique(column.codes[kept], return_inverse=True)
    values: list[int | Fraction] = []
    for word in column.words[distinct]:
        value = Fraction(Decimal(word.replace(",", "."))) if _WEIGHT.fullmatch(word) else 0
        if not value or _THOUSANDS_OR_NOT.fullmatch(word):
            raise InputError(
                f"{source.file}: {brief(word)}, in {source.unit} "
                f"{source.places[kept][(inverse == len(values)).argmax()]:,} of {brief(name)}, is "
                "not a weight. Write a number above 0, with no mark between the thousands"
            )
        values.append(value.numerator if value.denominator == 1 else value)
    return list(map(values.__getitem__, inverse.tolist()))
