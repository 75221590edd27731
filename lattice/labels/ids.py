"""The one rule that pairs labels, weights and coordinates with the points that they belong to."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, some
from partlat.lattice.labels.array_protocols import is_instance
from partlat.lattice.labels.ground_set import GroundSet, has_natural_order


@dataclass(frozen=True)
class Ids:
    """What a container of ``size`` values says about the points that they belong to.

    ``ground`` is None if it names none: a list, or a pandas ``index`` that is the default one or
    that repeats. ``is_dict`` says that the ids are a dict's keys.
    """

    size: int
    ground: GroundSet | None = None
    index: Any = None
    is_default: bool = False
    is_dict: bool = False

    @classmethod
    def of(cls, given: Any) -> "Ids":
        """The keys of a dict, the index of a Series or a DataFrame, or only a length."""
        if isinstance(given, Mapping) and given:
            keys = GroundSet.read(list(given)).elements
            return cls(len(given), GroundSet(keys, "ids"), is_dict=True)
        if not any(is_instance(given, "pandas", kind) for kind in ("Series", "DataFrame")):
            return cls(len(given))
        index, size = given.index, len(given)
        if index.dtype.kind in "iu" and index.equals(sys.modules["pandas"].RangeIndex(size)):
            return cls(size, None, index, is_default=True)
        ground = GroundSet(tuple(index.tolist()), "ids") if index.is_unique else None
        return cls(size, ground, index)

    @property
    def repeat(self) -> bool:
        """Whether an index names some point twice."""
        return self.index is not None and not self.is_default and self.ground is None

    def elements(self) -> GroundSet:
        """The points, numbered from 1 if they have no ids."""
        numbers = range(1, self.size + 1)
        return self.ground or GroundSet(numbers, "default index" if self.is_default else "list")


def positions(ids: Ids, ground: GroundSet, what: str, *, strict: bool = False) -> Ints | slice:
    """Where each element's value stands, so that ``values[positions(...)]`` follows ``ground``.

    Values go by id where both sides have ids, and else by position. Where that could mean two
    things, an InputError gives the call for each. ``what`` is the values' name, in the plural.
    Elements that are merely numbered 1 to n count as having no ids, unless ``strict``.

    >>> positions(Ids.of({"b": 5, "a": 7}), GroundSet.read("ab"), "weights").tolist()
    [1, 0]
    """
    own = ids.ground
    if own is not None and own.same_order(ground):
        return slice(None)
    if own is not None and strict:
        return ground.positions_in(own)
    if ids.size != len(ground):
        raise InputError(
            f"there are {ids.size:,} {what} for {len(ground):,} elements; give one for each element"
        )
    numbered = ground.is_numbered
    if own is None:
        return _without_ids(ids, ground, what, strict)
    if numbered and ids.index is not None:
        return _by_index(own, ground, what)
    if own.same_elements(ground):
        return ground.positions_in(own)
    has_rows = ground.origin == "default index" and are_row_numbers(own)
    if ids.is_dict and numbered and not has_rows and by_number(own) is not None:
        raise shuffled_keys(own, what)
    if ids.index is None and are_row_numbers(own):  # keys 0 to n − 1 are positions
        return np.argsort(np.array(own.elements))
    if not numbered or (own.origin == "blocks" and not has_natural_order(own.elements)):
        absent = [element for element in ground.elements if element not in own.position]
        raise InputError(
            f"there are no {what} for {some(absent)}: their ids are {some(own.elements)}. "
            "Give both the same ids, or pass an array in the elements' order"
        )
    return slice(None)


def _without_ids(ids: Ids, ground: GroundSet, what: str, strict: bool) -> Ints | slice:
    # A shuffled copy of a Series keeps its row numbers, and so does a dict or Partition made of it.
    if ids.is_default and are_row_numbers(ground):
        return np.array(ground.elements, dtype=np.int64)
    if ids.repeat and (strict or not ground.is_numbered):
        raise repeated_ids(ids, what)
    if ground.origin == "several orders" and not strict:
        raise several_orders(ground, what)
    if ground.origin == "blocks" and not has_natural_order(ground.elements):
        raise InputError(
            f"the {what} have no ids, and blocks give their elements no order. Give the ids, as in "
            f"`dict(zip(G.nodes, {what}))`; or, for the sorted order {some(ground.elements, 3)}, "
            f"`dict(zip(Partition(blocks).elements, {what}))`"
        )
    return slice(None)


def _by_index(own: GroundSet, ground: GroundSet, what: str) -> Ints | slice:
    """A pandas index, against elements that are only numbered."""
    if ground.origin == "default index" and are_row_numbers(own):
        return np.argsort(np.array(own.elements))
    if are_row_numbers(own) or own.same_elements(ground):
        raise InputError(
            f"the index of the {what} is shuffled, and the points have no ids to match it with. "
            "To match by position, pass `.to_numpy()`; to match by the index, pass `.sort_index()`"
        )
    if ground.origin == "default index":
        check_not_offset(own, what)
    return slice(None)


def are_row_numbers(ground: GroundSet) -> bool:
    """Whether the elements are 0 to n − 1, in any order."""
    rows = range(len(ground))
    return all(_is_whole(one) and int(one) in rows for one in ground.elements)


def _is_whole(element: Any) -> TypeGuard[int | float]:
    return isinstance(element, int) or (isinstance(element, float) and element.is_integer())


def by_number(ground: GroundSet) -> Ints | None:
    """The order that sorts elements which count from 0 or 1, even as text, if they are shuffled."""
    elements = ground.elements
    if not all(_is_whole(e) or (isinstance(e, str) and e.isdecimal()) for e in elements):
        return None
    numbers = np.array(elements, dtype=float)
    order = np.argsort(numbers)
    is_count = numbers.min() in (0, 1) and (np.diff(numbers[order]) == 1).all()
    return order if is_count and (np.diff(order) < 0).any() else None


def shuffled_keys(own: GroundSet, what: str) -> InputError:
    """The error for a dict whose keys may number the points, and are in another order."""
    return InputError(
        f"the keys of the {what} are numbers out of order, {some(own.elements, 3)}, and there are "
        "no ids to match them with. To match by number, pass `[d[k] for k in sorted(d, key=int)]`; "
        "to match by position, `list(d.values())`"
    )


def several_orders(ground: GroundSet, what: str) -> InputError:
    """The error for values without ids, where there is more than one order for them to follow."""
    return InputError(
        f"some {what} have no ids, and the other arguments list their ids in different orders, "
        f"such as {some(ground.elements, 3)}. Give them ids, as in `dict(zip(ids, {what}))`"
    )


def check_not_offset(own: GroundSet, what: str) -> None:
    """Beside a default index, one that shares only some of its numbers may be meant either way."""
    size = len(own)
    if any(type(one) is int and 0 <= one < size for one in own.elements):
        raise InputError(
            f"the indexes differ: one is 0 to {size - 1:,}, and the other {some(own.elements, 3)}. "
            f"To match the {what} by position, pass `.to_numpy()`; to match them by id, keep the "
            "ids that both have, with `a.align(b, join='inner')`"
        )


def repeated_ids(ids: Ids, what: str) -> InputError:
    """The error for an index that repeats, where there are other ids to match."""
    twice = ids.index[ids.index.duplicated()].unique().tolist()
    return InputError(
        f"id {some(twice)} appears twice, so the {what} cannot be matched by id. "
        "To match by position, pass `.to_numpy()`"
    )
