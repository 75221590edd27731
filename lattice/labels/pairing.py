"""Read arguments that are to be compared, and list their labels in one order of elements."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, plural
from partlat.lattice.labels.array_protocols import is_instance
from partlat.lattice.labels.coercion import Labelling, read_loosely
from partlat.lattice.labels.ground_set import GroundSet, has_natural_order
from partlat.lattice.labels.ids import (
    Ids,
    are_row_numbers,
    by_number,
    check_not_offset,
    positions,
    repeated_ids,
    several_orders,
    shuffled_keys,
)
from partlat.lattice.notation import other_readings


def read_together(givens: Sequence[Any]) -> list[Labelling]:
    """Labels without ids take the elements of the first argument that has some, by position.

    A Series with the default index has ids only if that argument's are exactly 0 to n − 1.
    """
    read = _with_known_elements(givens)
    owner = next((one for one in read if one.ground is not None), read[0])
    for one in read:
        if one.ground is None and len(one.codes) != len(owner.codes):
            first, second = (one, owner) if one is read[0] else (owner, one)
            raise InputError(
                f"the labels have different lengths, {len(first.codes):,} and "
                f"{len(second.codes):,}: give one label for each element"
            )
    if (ground := owner.ground) is None:
        return _by_position(read)
    _check_one_order(read, ground)
    _check_levels(read)
    orders = [_order(one, owner, ground) for one in read]
    # Weights or points that come later, without ids, could follow any of the arguments.
    is_mixed = ground.origin in ("ids", "blocks") and any(
        not isinstance(order, slice) and one.ids.elements().origin != "blocks"
        for one, order in zip(read, orders, strict=True)
    )
    ids = Ids(len(ground), GroundSet(ground.elements, "several orders")) if is_mixed else owner.ids
    return [
        replace(one, codes=one.codes[order], ids=ids)
        for one, order in zip(read, orders, strict=True)
    ]


def with_elements(labelling: Labelling, elements: Any) -> Labelling:
    """Name the points by position, unless the labels have these very names as their ids."""
    ground, own, size = GroundSet.in_order(elements), labelling.ground, len(labelling.codes)
    if len(ground) != size:
        raise InputError(
            f"there are {plural(size, 'label')} for {plural(len(ground), 'element')}: "
            "give one label for each element"
        )
    if own is not None and own.same_elements(ground):
        order = positions(labelling.ids, ground, "labels", strict=True)
        return replace(labelling, codes=labelling.codes[order]).on(ground)
    index = labelling.ids.index
    is_indexed = index is not None and is_instance(elements, "pandas", "Series")
    if is_indexed and not index.equals(elements.index) and index.isin(elements.index).all():
        raise InputError(
            "the labels and the elements have one index in two orders. To match them by it, pass "
            "`elements.loc[labels.index]`; to match them by position, `elements.to_numpy()`"
        )
    return labelling.on(ground)


def _by_position(read: list[Labelling]) -> list[Labelling]:
    """An index that repeats goes by position, unless another differs from it."""
    repeated = [one.ids for one in read if one.ids.repeat]
    if not all(ids.index.equals(repeated[0].index) for ids in repeated):
        raise repeated_ids(repeated[0], "labels")
    ids = next((one.ids for one in read if one.ids.is_default), Ids(len(read[0].codes)))
    return [Labelling(one.codes, ids, one.names, one.from_blocks) for one in read]


def _order(one: Labelling, owner: Labelling, ground: GroundSet) -> Ints | slice:
    unordered = one.ground is None and ground.origin == "blocks"
    if unordered and not has_natural_order(ground.elements) and _are_equal(one.codes, owner.codes):
        return slice(None)  # labels that give the very same partition were in the blocks' order
    order = positions(one.ids, ground, "labels", strict=True)
    if one.ids.is_default and owner.ids.index is not None:
        if isinstance(order, slice):
            check_not_offset(ground, "labels")
        elif _cells(owner.codes, one.codes[order]) != _cells(owner.codes, one.codes):
            raise InputError(
                "one Series is shuffled and the other has the default index, and the answer by id "
                "differs from that by position. To match by id, pass the shuffled one's "
                "`.sort_index()`; by position, as scikit-learn does, its `.to_numpy()`"
            )
    is_by_position = one.ground is None and isinstance(order, slice)
    keyed = by_number(ground) if is_by_position and owner.ids.is_dict else None
    if keyed is not None and _cells(owner.codes[keyed], one.codes) != _cells(
        owner.codes, one.codes
    ):
        raise shuffled_keys(ground, "labels")
    return order


def _check_levels(read: list[Labelling]) -> None:
    """Ids of several levels are matched as tuples, so the levels must come in one order."""
    levels = {tuple(one.ids.index.names) for one in read if one.ids.index is not None}
    levels = {names for names in levels if len(names) > 1}
    if len({frozenset(names) for names in levels}) < len(levels):
        names = list(min(levels, key=repr))
        raise InputError(
            "the indexes have the same levels in different orders; "
            f"pass each Series as `.reorder_levels({names})`"
        )


def _check_one_order(read: list[Labelling], ground: GroundSet) -> None:
    """Labels without ids need the others to agree on an order, if their user chose one."""
    bare = [one.ids for one in read if one.ground is None]
    if not bare or ground.origin == "blocks":
        return
    chosen = [one.ground for one in read if one.ground and one.ground.origin != "blocks"]
    if any(ids.is_default for ids in bare) and are_row_numbers(ground):
        if all(ids.is_default for ids in bare):
            return
        chosen.append(GroundSet(range(len(ground))))
    if any(own.same_elements(ground) and not own.same_order(ground) for own in chosen):
        raise several_orders(ground, "labels")


def _with_known_elements(givens: Sequence[Any]) -> list[Labelling]:
    """Text such as ``ann|bob`` or ``ab cd`` is read so as to have the other arguments' elements."""
    read = [_or_error(given) if isinstance(given, str) else read_loosely(given) for given in givens]
    texts = [i for i, given in enumerate(givens) if isinstance(given, str)]
    grounds = [one.ground for one in read if isinstance(one, Labelling) and one.ground]
    for known in sorted(grounds, key=len, reverse=True) if texts else ():
        fitted = {i: _fitted(givens[i], read[i], known) for i in texts}
        others = (one for i, one in enumerate(read) if i not in fitted)
        if all(fitted.values()) and all(_fits(one, known) for one in others):
            read = [fitted.get(i) or one for i, one in enumerate(read)]
            break
    for error in (one for one in read if isinstance(one, InputError)):
        raise error
    return [one for one in read if isinstance(one, Labelling)]


def _or_error(given: Any) -> Labelling | InputError:
    try:
        return read_loosely(given)
    except InputError as error:
        return error


def _fits(one: Labelling | InputError, known: GroundSet) -> bool:
    return isinstance(one, Labelling) and (one.ground is None or known.same_elements(one.ground))


def _fitted(text: str, usual: Labelling | InputError, known: GroundSet) -> Any:
    """The reading of some text that has the known elements, if there is one."""
    if _fits(usual, known):
        return usual
    return next((one for one in map(_or_error, other_readings(text)) if _fits(one, known)), None)


def _are_equal(first: Ints, second: Ints) -> bool:
    return _cells(first, second) == _cells(second, second)


def _cells(first: Ints, second: Ints) -> list[tuple[int, int, int]]:
    """Each cell's count, with those of its row and column: what is left when labels are renamed."""
    (_, rows, row_sizes), (_, columns, column_sizes) = (
        np.unique(codes, return_inverse=True, return_counts=True) for codes in (first, second)
    )
    keys, counts = np.unique(rows * len(column_sizes) + columns, return_counts=True)
    row, column = np.divmod(keys, len(column_sizes))
    return sorted(
        zip(counts.tolist(), row_sizes[row].tolist(), column_sizes[column].tolist(), strict=True)
    )
