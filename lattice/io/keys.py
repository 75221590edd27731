"""Which columns of a table name its rows. Between files, it is those on which they agree."""

import enum
import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from partlat.lattice.arrays import Ints, distinct_rows
from partlat.lattice.errors import brief, some, unknown
from partlat.lattice.io.column import FileColumn, first_repeat
from partlat.lattice.io.id_spelling import check_stripped, respelled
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
    kind: KeyKind = KeyKind.IDS

    @cached_property
    def ids(self) -> tuple[Hashable, ...]:
        """The elements, after ``strip`` and ``shift``. Several columns give tuples."""
        parts = [as_elements(self.source.columns[name].texts()) for name in self.names]
        if len(parts) > 1:
            return respelled(list(zip(*parts, strict=True)), self.source)
        return respelled(parts[0] if parts else self.source.ground.elements, self.source)

    @cached_property
    def values(self) -> set[Hashable]:
        """The ids, in no order."""
        return set(self.ids)

    def agrees_with(self, other: "Key") -> bool:
        """Whether two files' keys are about the same ids, though some may be lacking."""
        is_measured = self.kind is KeyKind.MEASUREMENTS
        if is_measured and self.names == other.names and self.source.has_header:
            return True  # so that numbers under one heading, if they differ, lead to a stop
        if is_measured != (other.kind is KeyKind.MEASUREMENTS):
            return self.values == other.values
        return 2 * len(self.values & other.values) > min(len(self.values), len(other.values))


def keys_of(source: FileSource) -> list[Key]:
    """The keys that a file offers, the likeliest first."""
    if not source.is_table:
        return [Key(source, ())] if source.ids else []
    if source.options.id is False:
        return []
    if source.options.id is not None:
        names = _named_ids(source)
        if not are_unique(source, names):
            raise _repeated(source, names)
        return [Key(source, names)]
    free = [name for name in source.columns if _may_be_ids(source, name)]
    offered: list[tuple[str, ...]] = [(name,) for name in free if name in source.skipped]
    if are_unique(source, source.index) and source.asked.isdisjoint(source.index):
        offered.append(source.index)
    keys = [Key(source, names, _kind(source, names)) for names in offered]
    named = [key for key in keys if key.kind <= KeyKind.NAMES]
    if not named and free and _is_meant_as_ids(source, free[0]):
        raise _repeated(source, (free[0],))
    _check_one_order([key for key in named if key.names != source.index])
    return sorted(keys, key=lambda key: key.kind)


def _named_ids(source: FileSource) -> tuple[str, ...]:
    if not isinstance(source.options.id, tuple):
        return tuple(source.columns)[:1]
    names = []
    for one in source.options.id:
        for part in [one] if source.called(one) else one.split(","):
            if not source.called(part):
                raise unknown("id column", part, list(source.columns)[:20])
            names.append(source.called(part)[0])
    return tuple(names)


def _may_be_ids(source: FileSource, name: str) -> bool:
    """Whether nothing says that a column holds labels, measurements or an index."""
    if name in source.asked or not source.could_be_labels(name):
        return False
    patterns = [folded(one) for one in source.options.named if one != "*"]
    return heads_ids(name) or not any(fnmatchcase(folded(name), one) for one in patterns)


def _kind(source: FileSource, names: tuple[str, ...]) -> KeyKind:
    """By the columns' headings, their place and their first values."""
    columns = [source.columns[name] for name in names]
    is_numeric = all(one.all_differ and are_numbers(one.texts(1000)) for one in columns)
    if any(map(heads_ids, names)):
        return KeyKind.IDS
    if names == source.index:
        return KeyKind.ROW_NUMBERS if is_numeric else KeyKind.IDS
    if not is_numeric:
        return KeyKind.NAMES
    if names[0] != next(iter(source.columns)):
        return KeyKind.MEASUREMENTS
    return KeyKind.ROW_NUMBERS if counts_rows(columns[0]) else KeyKind.NAMES


def counts_rows(column: FileColumn) -> bool:
    """Whether it runs 0, 1, 2… or 1, 2, 3…"""
    texts = column.texts(1000)
    numbers = list(map(str, range(len(texts) + 1)))
    return texts in (numbers[:-1], numbers[1:])


def are_unique(source: FileSource, names: Sequence[str]) -> bool:
    """Whether some columns together give each row a name of its own."""
    if len(names) == 1:
        return int(np.count_nonzero(source.columns[names[0]].used)) == len(source)
    return bool(names) and not first_repeat(_row_codes(source, names))


def _row_codes(source: FileSource, names: Sequence[str]) -> Ints:
    return distinct_rows(np.column_stack([source.columns[name].codes for name in names]))[0]


def _check_one_order(keys: list[Key]) -> None:
    """Two tables pasted side by side have the same ids in two columns, perhaps in two orders."""
    for one, two in itertools.combinations(keys[:10], 2):
        if one.ids[0] in two.ids and one.ids != two.ids and one.values == two.values:
            cause = f"{some(one.names + two.names)} hold the same ids in two orders"
            way = ("id", one.names[0], "if each row is one element; else save each part apart")
            raise Ambiguous(cause, way)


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
    keyed = [at for at, keys in enumerate(offered) if keys]
    chosen = {at: offered[at][0] for at in keyed}
    if len(sources) > 1:
        chosen = {at: key for at, key in chosen.items() if key.kind < KeyKind.MEASUREMENTS}
    for at in keyed[1:]:
        first = keyed[0]
        if first in chosen and at in chosen and len(offered[first]) == len(offered[at]) == 1:
            continue  # there is nothing to choose, and comparing takes time
        if pair := _agreeing(offered[first], offered[at]):
            chosen[first], chosen[at] = pair
            offered[first] = [pair[0]]
    return [_with_key(source, chosen.get(at)) for at, source in enumerate(sources)]


def _agreeing(mine: list[Key], theirs: list[Key]) -> tuple[Key, Key] | None:
    """Row numbers come last, and are no way out where both files have names that differ."""

    def row_numbers(pair: tuple[Key, Key]) -> int:
        return sum(key.kind is KeyKind.ROW_NUMBERS for key in pair)

    pairs = sorted(itertools.product(mine, theirs), key=row_numbers)
    if mine[0].kind <= KeyKind.NAMES and theirs[0].kind <= KeyKind.NAMES:
        pairs = [pair for pair in pairs if not row_numbers(pair)]
    return next(((one, two) for one, two in pairs if one.agrees_with(two)), None)


def _with_key(source: FileSource, key: Key | None) -> FileSource:
    if key is None:
        return replace(source, facts=f"{source.facts}, no ids") if source.is_table else source
    if source.options.strip:
        check_stripped(key.ids, source)
    facts = f"{source.facts}, ids in {some(key.names)}" if key.names else source.facts
    return replace(source.skipping(key.names, "ids"), ids=key.ids, facts=facts)
