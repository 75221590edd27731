"""The columns that a file holds, before any is chosen."""

from __future__ import annotations

import fnmatch
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief, some, unknown
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.options import FileOptions
from partlat.lattice.io.words import folded
from partlat.lattice.labels.ground_set import GroundSet

# The reasons to skip a column that hold even when a pattern matches it.
NOT_LABELS = ("not integers", "empty", "index", "ids", "lists", "weights")


@dataclass(frozen=True)
class FileSource:
    """Every column of a file, and what is known of its rows."""

    columns: dict[str, FileColumn]
    places: Ints  # where each element stands in the file, as so many ``unit``
    facts: str
    ids: tuple[Hashable, ...] | None = None
    unit: str = "row"
    skipped: dict[str, str] = field(default_factory=dict)  # unless asked for: the reason
    is_sorted: bool = False  # the file lists clusters, and so gives its elements no order
    # Of a table, whose ids are to be found among its columns:
    is_table: bool = False
    has_header: bool = False
    index: tuple[str, ...] = ()  # the columns that pandas or R wrote as the rows' names
    with_header: FileSource | None = None  # the other reading, if the first row could be either
    lines: Ints | None = None  # of a lone column: the rows in which a label could stand
    file: str = ""
    format: str = ""
    options: FileOptions = field(default_factory=FileOptions)
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.places)

    @property
    def names(self) -> list[str]:
        """The columns that are clusterings."""
        return [name for name in self.columns if name not in self.skipped]

    def could_be_labels(self, name: str) -> bool:
        """Whether a column is a clustering, or would be one if a value came twice."""
        return self.skipped.get(name) in (None, "all different")

    def skipped_as(self, reason: str) -> tuple[str, ...]:
        """The columns that are skipped for one reason."""
        return tuple(name for name, why in self.skipped.items() if why == reason)

    def skipping(self, names: Iterable[str], reason: str) -> FileSource:
        """With some more columns skipped."""
        return replace(self, skipped=self.skipped | dict.fromkeys(names, reason))

    def cell(self, name: str, element: int) -> str:
        """Where an element's cell stands in a column, to begin a message."""
        return f"{self.file}: {self.unit} {self.places[element]:,} of {brief(name)}"

    @cached_property
    def ground(self) -> GroundSet:
        """The ids, or else the numbers 1 to n."""
        numbers = range(1, len(self) + 1)
        return GroundSet(self.ids or numbers, "blocks" if self.is_sorted else "list")

    @cached_property
    def asked(self) -> set[str]:
        """The columns that were asked for by name or by number."""
        return {name for one in self.options.named for name in self.called(one)}

    def called(self, wanted: str) -> list[str]:
        """The columns that have a name or a number."""
        key, names = folded(wanted), list(self.columns)
        same = [wanted] if wanted in self.columns else [n for n in names if folded(n) == key]
        return same or [name for number, name in enumerate(names, 1) if str(number) == key]

    def find(self, wanted: str) -> list[str]:
        """The columns that a name, a number or a pattern such as ``res.*`` picks."""
        labels = (name for name in self.columns if self.skipped.get(name) not in NOT_LABELS)
        key = folded(wanted)
        return self.called(wanted) or [n for n in labels if fnmatch.fnmatchcase(folded(n), key)]

    def choose(self, wanted: Iterable[str]) -> list[str]:
        """The columns that several names pick, each of which must pick some."""
        chosen = []
        for one in wanted:
            if not (names := self.find(one)):
                raise self.no_column(one)
            chosen += names
        return list(dict.fromkeys(chosen))

    def no_column(self, wanted: str) -> InputError:
        """The error for a name that picks nothing."""
        return unknown("column", wanted, self.columns, f"{self.file} has {some(self.columns, 20)}")

    def take(self, rows: Ints, ids: tuple[Hashable, ...] | None = None) -> FileSource:
        """Some of the elements, in a new order. Their ids may be given, if they are known."""
        ids = ids or tuple(map(self.ground.elements.__getitem__, rows.tolist()))
        columns = {name: replace(one, codes=one.codes[rows]) for name, one in self.columns.items()}
        return replace(self, columns=columns, places=self.places[rows], ids=ids)


def unique_names(names: Iterable[str]) -> list[str]:
    """Tell apart columns that share a heading: a second ``k`` becomes ``k (2)``."""
    counts: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in counts:
            counts[name] += 1
            unique = f"{name} ({counts[name]})"
        counts[unique] = 1
    return list(counts)
