"""The clusterings that a file holds, before any is chosen, and how they become Partitions."""

from __future__ import annotations

import fnmatch
import itertools
import unicodedata
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints, by_first_appearance
from partlat.lattice.errors import InputError, brief, plural, some, unknown
from partlat.lattice.ground import GroundSet
from partlat.lattice.io.options import Options
from partlat.lattice.io.words import MISSING, as_elements, whole_value
from partlat.lattice.partition import Partition, from_codes

POLICIES = ("error", "drop", "singletons")


@dataclass(frozen=True)
class Source:
    """Every column of a file: ``words[columns[name][i]]`` is the label of element ``i``.

    ``places`` says where each element stands in the file, as so many ``unit``. ``skipped`` gives,
    for each column that is no clustering unless it is asked for, the reason.
    """

    words: Sequence[str]
    columns: dict[str, Ints]
    places: Ints
    ids: tuple[Hashable, ...] | None = None
    unit: str = "row"
    skipped: dict[str, str] = field(default_factory=dict)
    # The name of the column at each number that a user may give.
    numbered: dict[str, str] = field(default_factory=dict)
    facts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    file: str = ""
    options: Options = field(default_factory=Options)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def names(self) -> list[str]:
        """The columns that look like clusterings."""
        return [name for name in self.columns if name not in self.skipped]

    @cached_property
    def ground(self) -> GroundSet:
        """The ids, or else the numbers 1 to n."""
        return GroundSet(self.ids or range(1, len(self) + 1))

    def find(self, wanted: str) -> list[str]:
        """The columns that a name, a number or a pattern such as ``res.*`` picks."""
        if wanted in self.columns:
            return [wanted]
        key = _folded(wanted)
        if same := [name for name in self.columns if _folded(name) == key]:
            return same
        if key in self.numbered:
            return [self.numbered[key]]
        return [name for name in self.names if fnmatch.fnmatchcase(_folded(name), key)]

    def choose(self, wanted: Iterable[str]) -> list[str]:
        """The columns that several names pick, each of which must pick some."""
        chosen: list[str] = []
        for one in wanted:
            if not (found := self.find(one)):
                advice = f"{self.file} has {some(self.columns, 20)}"
                raise unknown("column", one, self.columns, advice)
            chosen += found
        return list(dict.fromkeys(chosen))

    def only(self, names: Iterable[str]) -> Source:
        """The source with just these columns."""
        columns = {name: self.columns[name] for name in names}
        numbered = {number: name for number, name in self.numbered.items() if name in columns}
        return replace(self, columns=columns, numbered=numbered, skipped={})

    def take(self, index: Ints, ids: tuple[Hashable, ...] | None = None) -> Source:
        """Some of the elements, in a new order. Their ids may be given, if they are known."""
        ids = ids or tuple(map(self.ground.elements.__getitem__, index.tolist()))
        columns = {name: codes[index] for name, codes in self.columns.items()}
        return replace(self, columns=columns, places=self.places[index], ids=ids)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def unique_names(names: Iterable[str]) -> list[str]:
    """Tell apart columns that share a heading.

    >>> unique_names(["k", "k", "j", "k"])
    ['k', 'k (2)', 'j', 'k (3)']
    """
    counts: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in counts:
            counts[name] += 1
            unique = f"{name} ({counts[name]})"
        counts[unique] = 1
    return list(counts)


def checked_ids(
    words: Sequence[str], codes: Ints, places: Ints, unit: str, advice: str
) -> tuple[Hashable, ...]:
    """Ids as elements, provided that none is blank and none is repeated."""
    if not codes.all():
        raise InputError(f"{unit} {places[codes.argmin()]:,} has no id. Fill it in, or {advice}")
    if repeat := first_repeat(codes):
        first, second = repeat
        raise InputError(
            f"id {brief(words[codes[first]])} is repeated, in {unit}s {places[first]:,} and "
            f"{places[second]:,}. Keep one {unit} for each id, or {advice}"
        )
    return as_elements(list(map(words.__getitem__, codes.tolist())))


def first_repeat(codes: Ints) -> tuple[int, int] | None:
    """The first two positions of the earliest code that comes twice."""
    repeated = (np.bincount(codes) > 1)[codes]
    if not repeated.any():
        return None
    first, second = np.flatnonzero(codes == codes[repeated.argmax()])[:2].tolist()
    return first, second


@dataclass(frozen=True)
class _Column:
    """Canonical codes, each label's text, and which labels are missing or noise."""

    codes: Ints
    names: list[str]
    missing: Any
    noise: Any

    @classmethod
    def of(cls, source: Source, name: str) -> _Column:
        given = source.columns[name]
        codes, starts = by_first_appearance(given)
        names = list(map(source.words.__getitem__, given[starts].tolist()))
        noise = np.zeros(len(names), bool)
        for word in source.options.noise:
            if word in names:
                noise[names.index(word)] = True
            elif (value := whole_value(word)) is not None:  # -1 in a file that writes -1.0
                noise |= [whole_value(label) == value for label in names]
        missing = np.fromiter(map(MISSING.__contains__, names), bool, len(names))
        return cls(codes, names, missing & ~noise, noise)

    def partition(self, ground: GroundSet, kept: Ints | None) -> Partition:
        alone = self.missing | self.noise
        if kept is None and not alone.any():
            return from_codes(ground, self.codes, None, tuple(self.names))
        given = self.codes if kept is None else self.codes[kept]
        fresh = len(self.names) + np.arange(len(given))
        codes, starts = by_first_appearance(np.where(alone[given], fresh, given))
        names = (
            f"{self.names[code] or 'NA'} ({ground.elements[at]})"
            if alone[code]
            else self.names[code]
            for at, code in zip(starts.tolist(), given[starts].tolist(), strict=True)
        )
        return from_codes(ground, codes, None, tuple(unique_names(names)))


def to_partitions(
    sources: Sequence[Source], missing: str, notes: list[str]
) -> list[dict[str, Partition]]:
    """Every column of sources that list the same elements in one order, on one ground set."""
    read = [{name: _Column.of(source, name) for name in source.columns} for source in sources]
    lacking = np.zeros(len(sources[0]), bool)
    for source, columns in zip(sources, read, strict=True):
        for name, column in columns.items():
            if column.missing.any():
                gaps = column.missing[column.codes]
                if missing == "error":
                    raise _missing_label(source, name, gaps)
                lacking |= gaps
    columns_read = (item for columns in read for item in itertools.islice(columns.items(), 50))
    if slip := next(filter(None, (_look_alikes(name, c.names) for name, c in columns_read)), ""):
        warnings.warn(slip, stacklevel=3)
    if noise := sources[0].options.noise:
        found = sum(int(c.noise[c.codes].sum()) for columns in read for c in columns.values())
        notes.append(f"noise, {some(noise)}: made {plural(found, 'singleton')}")
    ground, kept = next((s for s in sources if s.ids), sources[0]).ground, None
    if lacking.any():
        fate = "dropped" if missing == "drop" else "made singletons of"
        notes.append(f"{fate} {plural(int(lacking.sum()), 'element')} with a missing label")
        if missing == "drop":
            if lacking.all():
                raise InputError("every element has a missing label, so dropping leaves none")
            kept = np.flatnonzero(~lacking)
            ground = GroundSet(tuple(map(ground.elements.__getitem__, kept.tolist())))
    return [{name: c.partition(ground, kept) for name, c in columns.items()} for columns in read]


def _missing_label(source: Source, name: str, gaps: Any) -> InputError:
    at, count, say = int(gaps.argmax()), int(gaps.sum()), source.options.say
    word = source.words[source.columns[name][at]]
    return InputError(
        f"{source.file}: the label in {source.unit} {source.places[at]:,} of {brief(name)} is "
        f"missing ({brief(word) if word else 'blank'})"
        f"{f', like {count - 1:,} more' if count > 1 else ''}. "
        f"Fill it in, or pass {say('missing', 'drop')} or {say('missing', 'singletons')}"
    )


def _look_alikes(column: str, labels: list[str]) -> str:
    """Point out one pair of labels that may be a slip of the keyboard. They stay different."""
    seen: dict[object, str] = {}
    for label in itertools.filterfalse(MISSING.__contains__, labels[:1000]):
        folded = _folded(label).rstrip(".") if len(label) > 1 else label
        value = whole_value(folded)
        if (other := seen.setdefault(folded if value is None else value, label)) != label:
            return f"in {brief(column)}, {brief(other)} and {brief(label)} are different labels"
    return ""
