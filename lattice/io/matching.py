"""List the elements of several files in one order: by id, or else by position."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, plural, some
from partlat.lattice.io.id_spelling import spelling_advice
from partlat.lattice.io.options import report, say, say_each
from partlat.lattice.io.row_order import check_row_order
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
        check_row_order(sources)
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
