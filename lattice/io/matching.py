"""List the elements of several files in one order: by id, or else by position."""

import itertools
import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief, plural, some
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.id_spelling import spelling_advice
from partlat.lattice.io.keys import counts_rows, leading_key
from partlat.lattice.io.options import report, say, say_each
from partlat.lattice.io.source import FileSource
from partlat.lattice.labels.ground_set import has_natural_order

MATCHES = ("id", "position")


def matched(
    sources: list[FileSource], match: str | None, shared: bool, notes: list[str]
) -> list[FileSource]:
    """The sources, each listing the same elements in the same order."""
    if len(sources) == 1:
        return sources
    for source in sources:
        if source.format == "counts":
            raise InputError(f"{source.file} holds counts, which name no elements; give it alone")
    if match is None:
        _check_no_column_is_reordered(sources)
    if match != "position":
        sources = _with_row_numbers(sources, match)
        if all(source.ids for source in sources):
            return _by_id(sources, shared, match, notes)
    _check_lengths(sources)
    if match is None:
        _check_order_of_ids(sources)
    in_blocks = any(source.is_sorted for source in sources)
    report(notes, f"matched the files by position{', with members sorted' if in_blocks else ''}")
    return sources


def _check_lengths(sources: Sequence[FileSource]) -> None:
    shortest = min(sources, key=len)
    longer = [source for source in sources if len(source) > len(shortest)]
    if not longer:
        return
    other = next(source for source in sources if len(source) != len(sources[0]))
    bare = [source.file for source in sources if not source.ids]
    reason = f", since {bare[0]} has no ids" if bare else ""
    message = (
        f"{sources[0].file} has {plural(len(sources[0]), 'element')} and {other.file} has "
        f"{len(other):,}. They are matched by position{reason}, so each needs one label for "
        "every element"
    )
    may_have_header = all(one.format == "table" and not one.has_header for one in longer)
    if may_have_header and max(map(len, longer)) == len(shortest) + 1:
        headers = say_each("header", [s.has_header or len(s) > len(shortest) for s in sources])
        message += f". Pass {headers} if the first row of {longer[0].file} is a header"
    raise InputError(message)


def _check_order_of_ids(sources: Sequence[FileSource]) -> None:
    """A file without ids takes those of the others, which must then stand in one known order."""
    keyed = [source for source in sources if source.ids]
    bare = next(source.file for source in sources if not source.ids)
    for source in keyed:
        is_unordered = source.is_sorted and not has_natural_order(source.ground.elements)
        if is_unordered or source.ids != keyed[0].ids:
            raise InputError(
                f"{bare} has no ids, and the order of the elements of {source.file} is in doubt: "
                f"{some(source.ground.elements, 3)}. Give {bare} a column of ids, or pass "
                f"{say('match', 'position')} if every file's rows stand in one order"
            )


def _check_no_column_is_reordered(sources: Sequence[FileSource]) -> None:
    """Rows are not in one order if two files have the same values in a column, in two orders."""
    first = sources[0]
    for at, other in enumerate(sources[1:], 1):
        names = _reordered_columns(first, other) if _go_by_position(first, other) else []
        if not names:
            continue
        keys = [leading_key(one, [n for n in names if n in one.columns]) for one in sources]
        advice = "Sort the files alike, or pass"
        if keys[0] and keys[at]:
            ids = [key or one.options.id for key, one in zip(keys, sources, strict=True)]
            advice = f"Pass {say_each('id', ids)} to match the rows by id, or"
        raise InputError(
            f"{brief(names[0])} holds the same values in {first.file} and {other.file}, in "
            f"another order. {advice} {say('match', 'position')} to pair the rows as they stand"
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


def _with_row_numbers(sources: list[FileSource], match: str | None) -> list[FileSource]:
    """Give the files without ids their row numbers, if those are what the others' ids mean."""
    keyed = next((source for source in sources if source.ids), None)
    bare = [source for source in sources if not source.ids]
    if keyed is None or not bare:
        return sources
    ids = keyed.ground.elements
    are_integers = all(type(one) is int for one in ids)
    start = 0 if are_integers and 0 in ids else 1
    numbers = range(start, start + max(map(len, bare)))
    if match is None:
        if not are_integers or not all(one in numbers for one in ids) or ids == tuple(numbers):
            return sources
        # Pajek's lines are the vertices 1 to n.
        if start == 0 or any(source.format != "pajek" for source in bare):
            shared = f" {say('shared', True)}" if len(ids) < len(numbers) else ""
            raise InputError(
                f"{bare[0].file} has no ids, and those of {keyed.file} are row numbers, shuffled "
                f"or with gaps. Pass {say('match', 'id')}{shared} if the rows of {bare[0].file} "
                f"are the ids {start}, {start + 1}, {start + 2}…, or {say('match', 'position')} "
                "to pair the rows as they stand"
            )
    return [replace(source, ids=source.ids or tuple(numbers[: len(source)])) for source in sources]


def _by_id(
    sources: Sequence[FileSource], shared: bool, match: str | None, notes: list[str]
) -> list[FileSource]:
    first, *others = sources
    places = [_places(first, other) for other in others]
    common = np.flatnonzero(np.min(places, axis=0) >= 0)
    if all(len(source) == len(common) for source in sources):
        report(notes, "matched the files by id")
    else:
        is_insisted = shared and match == "id" and len(common) > 0
        if not is_insisted:
            _check_overlap(sources, len(common), shared)
        lost = ", ".join(f"{len(s) - len(common):,} of {s.file}" for s in sources)
        report(notes, f"kept the {plural(len(common), 'shared id')}, and left out {lost}")
        first = first.take(common)
    lined_up = [other.take(at[common], first.ids) for other, at in zip(others, places, strict=True)]
    return [first, *lined_up]


def _places(first: FileSource, other: FileSource) -> Ints:
    """Where each of the first file's ids stands in the other, or −1."""
    if first.ids == other.ids:
        return np.arange(len(first))
    found = map(other.ground.position.get, first.ground.elements, itertools.repeat(-1))
    return np.fromiter(found, np.int64, len(first))


def _check_overlap(sources: Sequence[FileSource], common: int, shared: bool) -> None:
    """Ids may differ only if the shared ones are wanted, and are not spelled in two ways."""
    first = sources[0]
    other = next(one for one in sources if not one.ground.same_elements(first.ground))
    sides = []
    for one, two in ((first, other), (other, first)):
        if extra := [id for id in one.ground.elements if id not in two.ground.position]:
            sides.append(f"only {one.file} has {some(extra)}")
    cause = f"the files have different ids: {', and '.join(sides)}"
    insist = f" or, if the ids are right, {say('match', 'id')}" if shared and common else ""
    if advice := spelling_advice(sources):
        raise InputError(advice + insist)
    if 2 * common < min(map(len, sources)):
        raise InputError(
            f"{cause}. With {common:,} in common, they seem to name the elements differently: "
            f"name the right column with {say('id')}, or pass {say('match', 'position')}{insist}"
        )
    if not shared:
        raise InputError(f"{cause}. Pass {say('shared', True)} to compare the {common:,} in common")
