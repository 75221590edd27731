"""Which columns of a table name its rows. Between files, it is those on which they agree."""

import enum
import fnmatch
import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from partlat.lattice.arrays import Ints, distinct_rows
from partlat.lattice.errors import brief, some, unknown
from partlat.lattice.io.column import first_repeat
from partlat.lattice.io.id_spelling import respelled
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import are_numbers, as_elements, folded, heads_ids, heads_labels


class KeyKind(enum.IntEnum):
    """What a key seems to hold, the likeliest ids first."""

    IDS = enum.auto()  # as a heading, an index, the format or the user says
    NAMES = enum.auto()
    ROW_NUMBERS = enum.auto()
    MEASUREMENTS = enum.auto()  # numbers that do not come first


@dataclass(frozen=True)
class Key:
    """Columns that together tell every row from every other; or none, for a format's own ids."""

    source: FileSource
    names: tuple[str, ...]

    @cached_property
    def ids(self) -> tuple[Hashable, ...]:
        """The elements, which are tuples if there are several columns."""
        parts = [as_elements(self.source.columns[name].texts()) for name in self.names]
        if len(parts) > 1:
            return tuple(zip(*parts, strict=True))
        return parts[0] if parts else self.source.ids or ()

    @cached_property
    def values(self) -> set[Hashable]:
        """The ids, after ``strip`` and ``shift``."""
        return set(respelled(self.ids, self.source.options))

    @cached_property
    def kind(self) -> KeyKind:
        """By its heading, its place and its first values."""
        source = self.source
        if not self.names or source.options.id is not None or any(map(heads_ids, self.names)):
            return KeyKind.IDS
        is_index = self.names == source.index
        columns = (source.columns[name] for name in self.names)
        if not all(column.all_differ and are_numbers(column.texts(1000)) for column in columns):
            return KeyKind.IDS if is_index else KeyKind.NAMES
        if is_index:
            return KeyKind.ROW_NUMBERS
        if self.names[0] != next(iter(source.columns)):
            return KeyKind.MEASUREMENTS
        return KeyKind.ROW_NUMBERS if counts_rows(source, self.names) else KeyKind.NAMES

    def agrees_with(self, other: "Key") -> bool:
        """Whether two files' keys are about the same ids, though some may be lacking."""
        measured = [key.kind is KeyKind.MEASUREMENTS for key in (self, other)]
        if measured[0] and self.names == other.names and self.source.has_header:
            return True  # so that numbers under one heading, if they differ, lead to a stop
        if measured[0] != measured[1]:
            return self.values == other.values
        return 2 * len(self.values & other.values) > min(len(self.values), len(other.values))


def counts_rows(source: FileSource, names: tuple[str, ...]) -> bool:
    """Whether some columns are one that runs 0, 1, 2… or 1, 2, 3…"""
    if len(names) != 1:
        return False
    texts = source.columns[names[0]].texts(1000)
    return any(texts == list(map(str, range(start, start + len(texts)))) for start in (0, 1))


def are_unique(source: FileSource, names: Sequence[str]) -> bool:
    """Whether some columns together give each row a name of its own."""
    if len(names) > 1:
        return not first_repeat(_row_codes(source, names))
    columns = (source.columns[name] for name in names)
    return any(one.all_differ or (len(source) == 1 and one.codes[0]) for one in columns)


def _row_codes(source: FileSource, names: Sequence[str]) -> Ints:
    return distinct_rows(np.column_stack([source.columns[name].codes for name in names]))[0]


def keys_of(source: FileSource) -> list[Key]:
    """The keys that a file offers, the likeliest first."""
    wanted = source.options.id
    if not source.is_table:
        return [Key(source, ())] if source.ids else []
    if wanted is False:
        return []
    if wanted is not None:
        names = tuple(source.columns)[:1] if wanted is True else _named(source, wanted)
        if not are_unique(source, names):
            raise _repeated(source, names)
        return [Key(source, names)]
    free = [name for name in source.columns if _is_free(source, name)]
    keys = [Key(source, (name,)) for name in free if name in source.skipped]
    if are_unique(source, source.index) and source.asked.isdisjoint(source.index):
        keys.append(Key(source, source.index))
    has_names = any(key.kind <= KeyKind.NAMES for key in keys)
    if free and not has_names and _is_meant_as_ids(source, free[0]):
        raise _repeated(source, (free[0],))
    _check_one_order([key for key in keys if key.kind <= KeyKind.NAMES and key.names[0] in free])
    return sorted(keys, key=lambda key: key.kind)


def _check_one_order(keys: list[Key]) -> None:
    """Two tables pasted side by side have the same ids in two columns, perhaps in two orders."""
    for one, two in itertools.combinations(keys[:10], 2):
        if one.ids[0] in two.ids and one.ids != two.ids and one.values == two.values:
            cause = f"{some(one.names + two.names)} hold the same ids in two orders"
            way = ("id", one.names[0], "if each row is one element; else save each part apart")
            raise Ambiguous(cause, way)


def _named(source: FileSource, wanted: tuple[str, ...]) -> tuple[str, ...]:
    parts = [part for one in wanted for part in ([one] if source.called(one) else one.split(","))]
    for part in parts:
        if not source.called(part):
            raise unknown("id column", part, list(source.columns)[:20])
    return tuple(source.called(part)[0] for part in parts)


def _is_free(source: FileSource, name: str) -> bool:
    """Whether nothing says that a column holds labels, measurements or an index."""
    if name in source.asked or source.skipped.get(name, "all different") != "all different":
        return False
    patterns = (folded(one) for one in source.options.named if one != "*")
    return heads_ids(name) or not any(fnmatch.fnmatchcase(folded(name), one) for one in patterns)


def _is_meant_as_ids(source: FileSource, name: str) -> bool:
    """Ids with a repeat or a gap among them must not pass for a clustering."""
    column = source.columns[name]
    others = [source.columns[other] for other in source.names if other != name]
    if name in source.skipped or not others or heads_labels(name):
        return False
    if heads_ids(name):
        return folded(name) == "id" or column.is_fine
    return column.nearly_all_differ and not all(other.is_fine for other in others)


def _repeated(source: FileSource, names: tuple[str, ...]) -> Ambiguous:
    columns = [source.columns[name] for name in names]
    if not columns[0].codes.all():
        cause = f"row {source.places[columns[0].codes.argmin()]:,} has no id in {brief(names[0])}"
    else:
        one, two = first_repeat(_row_codes(source, names))
        value = ",".join(column.words[column.codes[one]] for column in columns)
        rows = f"rows {source.places[one]:,} and {source.places[two]:,}"
        cause = f"id {brief(value)} is repeated, in {rows}"
    as_labels = ("id", False, f"if the values of {some(names)} are labels; else fix the file")
    wider = tuple(source.columns)[: len(names) + 1]
    if wider[:-1] == names and len(source.columns) > len(wider) and are_unique(source, wider):
        return Ambiguous(cause, ("id", wider, "if these name the rows together"), as_labels)
    return Ambiguous(cause, as_labels)


def with_ids(sources: Sequence[FileSource], offered: list[list[Key]]) -> list[FileSource]:
    """Give each table its ids: the key that agrees with the first file's, or else its likeliest."""
    chosen = [keys[0] if keys else None for keys in offered]
    if len(sources) > 1:
        chosen = [None if key and key.kind is KeyKind.MEASUREMENTS else key for key in chosen]
    first, *others = [at for at, keys in enumerate(offered) if keys] or [0]
    mine = offered[first]
    for at in others:
        if chosen[first] and chosen[at] and len(mine) == len(offered[at]) == 1:
            continue  # there is nothing to choose, and comparing takes time
        if pair := _agreeing(mine, offered[at]):
            chosen[first], chosen[at] = pair
            mine = [pair[0]]
    return [_with_key(source, key) for source, key in zip(sources, chosen, strict=True)]


def _agreeing(mine: list[Key], theirs: list[Key]) -> tuple[Key, Key] | None:
    """Row numbers come last, and are no way out where both files have names that differ."""

    def row_numbers(pair: tuple[Key, Key]) -> int:
        return sum(key.kind is KeyKind.ROW_NUMBERS for key in pair)

    pairs = [(one, two) for one in mine for two in theirs if one.agrees_with(two)]
    if max(mine[0].kind, theirs[0].kind) <= KeyKind.NAMES:
        pairs = [pair for pair in pairs if not row_numbers(pair)]
    return min(pairs, key=row_numbers, default=None)


def _with_key(source: FileSource, key: Key | None) -> FileSource:
    if not source.is_table:
        return source
    if key is None:
        return replace(source, facts=f"{source.facts}, no ids")
    skipped = source.skipped | dict.fromkeys(key.names, "ids")
    facts = f"{source.facts}, ids in {some(key.names)}"
    return replace(source, ids=key.ids, key=key.names, skipped=skipped, facts=facts)
