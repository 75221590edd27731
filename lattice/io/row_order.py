"""Rows cannot be paired as they stand if a column of two files holds its values in two orders."""

import itertools
import operator
from collections import Counter
from collections.abc import Sequence

from partlat.lattice.errors import InputError, brief
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.keys import are_unique, counts_rows
from partlat.lattice.io.options import say, say_each
from partlat.lattice.io.source import FileSource


def check_row_order(sources: Sequence[FileSource]) -> None:
    """Compare each file with the first, and with the one before it."""
    pairs = [(sources[0], other) for other in sources[1:]] + list(itertools.pairwise(sources[1:]))
    for one, two in pairs:
        if not _go_by_position(one, two) or not (names := _reordered_columns(one, two)):
            continue
        keys = [_key_among(source, names) for source in sources]
        advice = "Sort the files alike, or pass"
        if all(keys):
            advice = f"Pass {say_each('id', keys)} to match the rows by id, or"
        raise InputError(
            f"{brief(names[0])} holds the same values in {one.file} and {two.file}, in another "
            f"order. {advice} {say('match', 'position')} to pair the rows as they stand"
        )


def _go_by_position(first: FileSource, other: FileSource) -> bool:
    """Whether two tables' rows pair as they stand: one has no ids, or both only count them."""
    if not (first.is_table and other.is_table and len(first) == len(other)):
        return False
    if not (first.ids and other.ids):
        return True
    keys = [source.columns[name] for source in (first, other) for name in source.skipped_as("ids")]
    return all(map(counts_rows, keys))


def _reordered_columns(first: FileSource, other: FileSource) -> list[str]:
    """Of those that have one name in both files, or whose values all differ in both."""
    pairs = [(name, name) for name in first.columns if name in other.columns]
    left, right = ([n for n, one in s.columns.items() if one.all_differ] for s in (first, other))
    moved = []
    for mine, theirs in dict.fromkeys([*pairs, *itertools.product(left, right)]):
        if _is_scored(first, mine) and _is_scored(other, theirs):
            continue  # the sizes of the two clusterings may well agree
        if first.skipped.get(mine) == other.skipped.get(theirs) == "ids":
            continue  # which are matched as ids, and may only be shifted
        if _is_reordered(first.columns[mine], other.columns[theirs], mine == theirs):
            moved += [mine, theirs]
    return list(dict.fromkeys(moved))


def _is_scored(source: FileSource, name: str) -> bool:
    return name in source.asked or source.names == [name]


def _is_reordered(one: FileColumn, two: FileColumn, have_one_name: bool) -> bool:
    # Ids of which a few are repeated or mistyped are still mostly the same.
    may_have_slips = have_one_name and one.nearly_all_differ and two.nearly_all_differ
    if len(one.used) != len(two.used) and not may_have_slips:
        return False
    left, right = one.texts(), two.texts()
    if left == right:
        return False
    unshared = (Counter(left) - Counter(right)).total()
    moved = sum(map(operator.ne, left, right)) - unshared
    return not unshared or (may_have_slips and moved > unshared)


def _key_among(source: FileSource, names: list[str]) -> tuple[str, ...]:
    """The fewest of some columns, from the first on, that name the rows; or none."""
    own = tuple(name for name in names if name in source.columns)[:5]
    keys = (own[:count] for count in range(1, len(own) + 1))
    return next((key for key in keys if are_unique(source, key)), ())
