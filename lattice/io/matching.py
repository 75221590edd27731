"""List the elements of several files in one order: by id, or else by position."""

import itertools
import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from partlat.lattice.errors import InputError, brief, plural, some
from partlat.lattice.io.id_spelling import spelling_advice
from partlat.lattice.io.keys import are_unique, counts_rows
from partlat.lattice.io.options import report, say, say_each, setting
from partlat.lattice.io.source import FileSource
from partlat.lattice.labels.ground_set import has_natural_order

MATCHES = ("id", "position")


def matched(
    sources: Sequence[FileSource], match: str | None, shared: bool, notes: list[str]
) -> list[FileSource]:
    """The sources, each listing the same elements in the same order."""
    if len(sources) == 1:
        return list(sources)
    for source in sources:
        if source.format == "counts":
            raise InputError(f"{source.file} holds counts, which name no elements; give it alone")
    if match is None and all(not s.ids or counts_rows(s, s.key) for s in sources):
        _check_no_column_is_reordered(sources)
    keyed = [source for source in sources if source.ids]
    if keyed and match != "position":
        numbers = _row_numbers(keyed[0], sources, match) if len(keyed) < len(sources) else ()
        if numbers is not None:
            numbered = [replace(s, ids=s.ids or tuple(numbers[: len(s)])) for s in sources]
            return _by_id(numbered, shared, match, notes)
    _check_positions(sources, match)
    in_blocks = any(source.is_sorted for source in sources)
    report(notes, f"matched the files by position{', with members sorted' if in_blocks else ''}")
    return list(sources)


def _check_positions(sources: Sequence[FileSource], match: str | None) -> None:
    first, bare = sources[0], next((one.file for one in sources if not one.ids), None)
    for other in sources:
        if len(other) != len(first):
            reason = f", since {bare} has no ids" if bare else ""
            raise InputError(
                f"{first.file} has {plural(len(first), 'element')} and {other.file} has "
                f"{len(other):,}. They are matched by position{reason}, so each needs one label "
                f"for every element{_header_advice(sources)}"
            )
    keyed = [source for source in sources if source.ids and match is None]
    for source in keyed:
        unordered = source.is_sorted and not has_natural_order(source.ground.elements)
        if unordered or source.ids != keyed[0].ids:
            raise InputError(
                f"{bare} has no ids, and the order of the elements of {source.file} is in doubt: "
                f"{some(source.ground.elements, 3)}. Give {bare} a column of ids, or pass "
                f"{say('match', 'position')} if every file's rows stand in one order"
            )


def _header_advice(sources: Sequence[FileSource]) -> str:
    """For files that are one row too long."""
    least = min(map(len, sources))
    longer = [source for source in sources if len(source) > least]
    if any(len(one) > least + 1 or one.has_header or one.format != "table" for one in longer):
        return ""
    headers = [source.has_header or len(source) > least for source in sources]
    return f". Pass {say_each('header', headers)} if the first row of {longer[0].file} is a header"


def _check_no_column_is_reordered(sources: Sequence[FileSource]) -> None:
    """Rows are not in one order if two files have the same values in a column, in two orders."""
    first = sources[0]
    for other in (other for other in sources[1:] if first.is_table and other.is_table):
        names = [(name, name) for name in first.columns if name in other.columns]
        left, right = ([n for n, c in s.columns.items() if c.all_differ] for s in (first, other))
        names += [(one, two) for one in left for two in right if one != two]
        moved = [pair for pair in names if _is_reordered(first, other, *pair)]
        if not moved:
            continue
        advice = "Sort the files alike, or pass"
        for count in range(1, min(len(moved), 5) + 1):
            mine, theirs = zip(*moved[:count], strict=True)
            if are_unique(first, mine) and are_unique(other, theirs):
                values = [_key_for(source, mine, theirs) for source in sources]
                advice = f"Pass {say_each('id', values)} to match the rows by id, or"
                break
        raise InputError(
            f"{brief(moved[0][0])} holds the same values in {first.file} and {other.file}, in "
            f"another order. {advice} {say('match', 'position')} to pair the rows as they stand"
        )


def _is_reordered(first: FileSource, other: FileSource, mine: str, theirs: str) -> bool:
    sides = (first, mine), (other, theirs)
    if all(name in source.asked or source.names == [name] for source, name in sides):
        return False  # they are the two clusterings, whose sizes may well agree
    one, two = (source.columns[name] for source, name in sides)
    may_be_ids = mine == theirs and one.nearly_all_differ and two.nearly_all_differ
    if len(first) != len(other) or not (may_be_ids or len(one.used) == len(two.used)):
        return False
    left, right = one.texts(), two.texts()
    if left == right:
        return False
    # Ids of which a few are repeated or mistyped are still mostly the same.
    unshared = (Counter(left) - Counter(right)).total()
    in_place = sum(map(operator.eq, left, right))
    return not unshared or (may_be_ids and 2 * unshared < len(left) - in_place)


def _key_for(source: FileSource, *keys: tuple[str, ...]) -> object:
    for key in (key for key in keys if source.columns.keys() >= set(key)):
        return key if key[1:] else key[0]
    return setting(source.options, "id")


def _row_numbers(
    keyed: FileSource, sources: Sequence[FileSource], match: str | None
) -> range | None:
    """The ids that the rows of a file without any stand for, or None to go by position."""
    ids = keyed.ground.elements
    bare = [source for source in sources if not source.ids]
    numeric = all(type(one) is int for one in ids)
    start = 0 if numeric and 0 in ids else 1
    numbers = range(start, start + max(map(len, bare)))
    if match == "id":
        return numbers
    if not numeric or not all(one in numbers for one in ids) or ids == tuple(numbers):
        return None
    if start == 1 and all(source.format == "pajek" for source in bare):
        return numbers  # Pajek's lines are the vertices 1 to n
    by_id = say("match", "id") + (f" {say('shared', True)}" if len(ids) < len(numbers) else "")
    raise InputError(
        f"{bare[0].file} has no ids, and those of {keyed.file} are row numbers, shuffled or with "
        f"gaps. Pass {by_id} if the rows of {bare[0].file} are the ids {start}, "
        f"{start + 1}, {start + 2}…, or {say('match', 'position')} to pair the rows as they stand"
    )


def _by_id(
    sources: Sequence[FileSource], shared: bool, match: str | None, notes: list[str]
) -> list[FileSource]:
    first = sources[0]
    ids = first.ground.elements
    places = [
        np.arange(len(ids))
        if source.ids == first.ids
        else np.fromiter(map(source.ground.position.get, ids, itertools.repeat(-1)), np.int64)
        for source in sources
    ]
    common = np.flatnonzero(np.min(places, axis=0) >= 0)
    if all(len(source) == len(common) for source in sources):
        report(notes, "matched the files by id")
    else:
        if not (shared and match == "id" and len(common)):
            _check_overlap(sources, len(common), shared)
        lost = ", ".join(f"{len(s) - len(common):,} of {s.file}" for s in sources)
        report(notes, f"kept the {plural(len(common), 'shared id')}, and left out {lost}")
        first = first.take(common)
    others = zip(sources[1:], places[1:], strict=True)
    return [first, *(source.take(at[common], first.ids) for source, at in others)]


def _check_overlap(sources: Sequence[FileSource], common: int, shared: bool) -> None:
    """Ids may differ only if the shared ones are wanted, and are not spelled in two ways."""
    first = sources[0]
    other = next(one for one in sources if not one.ground.same_elements(first.ground))
    sides = [
        f"only {one.file} has {some(extra)}"
        for one, two in ((first, other), (other, first))
        if (extra := [id for id in one.ground.elements if id not in two.ground.position])
    ]
    cause = f"the files have different ids: {', and '.join(sides)}"
    advice = spelling_advice(sources)
    if advice is None and 2 * common < min(map(len, sources)):
        advice = (
            f"{cause}. With {common:,} in common, they seem to name the elements differently: "
            f"name the right column with {say('id')}, or pass {say('match', 'position')}"
        )
    if advice is not None:
        insist = f" or, if the ids are right, {say('match', 'id')}" if shared and common else ""
        raise InputError(advice + insist)
    if not shared:
        raise InputError(f"{cause}. Pass {say('shared', True)} to compare the {common:,} in common")
