"""Users' weights, checked, matched to a partition's elements, and made whole where they can be."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Set, Sized
from fractions import Fraction
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints, distinct, frozen
from partlat.lattice.errors import InputError, brief
from partlat.lattice.labels.array_protocols import as_array
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.labels.ids import Ids, positions
from partlat.metrics.numbers.comparison import Number, as_constant, as_float, has_symbols, to_sympy

_MOST_POINTS = 1 << 50  # sums of counts up to here are exact even in floats, as scipy takes them
_MOST_TYPED = 10_000  # distinct floats that are each read as the decimal that was typed
# As a count, a weight below this share of the heaviest keeps few digits or none. Among a few
# elements it may be all that a distance is made of, so there such weights are not rounded.
_LEAST_SHARE, _MOST_UNEVEN = 1e-9, 50


class Weights:
    """A positive weight for each element of one ground set.

    ``counts`` are whole numbers in the weights' proportions: the weights themselves if they are
    whole, and rounded ones if some is a computed float. Symbols and fractions with no small common
    denominator have no counts, and only ``values``, in sympy. ``amounts`` are the weights as given:
    integers if all are whole, and otherwise floats. Symbols have none.
    """

    def __init__(self, given: Any) -> None:
        values = _as_array(given)
        self._ids = Ids.of(given if isinstance(given, Sized) else values)
        self.ground = self._ids.elements()
        self.counts: Ints | None = None
        self.values: Any = None
        self.amounts: Any = None
        self.is_rounded = self.is_whole = False
        self._last: tuple[GroundSet, Ints | slice] | None = None
        if values.dtype.kind in "iuf":
            self._read_array(values)
        else:
            self._read_numbers(*distinct((type(value), value) for value in values))

    def _read_array(self, values: Any) -> None:
        for k in np.flatnonzero(~(np.isfinite(values) & (values > 0)))[:1].tolist():
            raise self._refusal(k, values[k].item())
        if not (values % 1).any() and values.sum(dtype=float) <= _MOST_POINTS:
            self.counts = self.amounts = frozen(values.astype(np.int64))
            self.is_whole = True
            return
        kinds, places = np.unique(values, return_inverse=True)
        if len(kinds) > _MOST_TYPED:
            self._round(values.astype(float))
        else:
            self._read_numbers(places, [(type(value), value) for value in kinds.tolist()])

    def _read_numbers(self, places: Ints, kinds: list[tuple[type, Any]]) -> None:
        numbers: list[Number] = [as_constant(value) for _, value in kinds]
        for k, number in enumerate(numbers):
            if not _is_positive(number):
                raise self._refusal(int(np.argmax(places == k)), kinds[k][1])
        self.is_whole = all(isinstance(number, int) for number in numbers)
        if self.is_whole:
            self.amounts = np.array(numbers, dtype=object)[places]
        elif not any(map(has_symbols, numbers)):
            self.amounts = np.array(list(map(as_float, numbers)))[places]
        if all(isinstance(number, int | Fraction) for number in numbers):
            common = math.lcm(*(number.denominator for number in numbers))
            counts: Any = np.array([int(number * common) for number in numbers], dtype=object)
            counts //= 1 if self.is_whole else math.gcd(*counts)
            if counts @ np.bincount(places).astype(object) <= _MOST_POINTS:
                self.counts = frozen(counts.astype(np.int64)[places])
                self.amounts = self.counts if self.is_whole else self.amounts
                return
        if any(issubclass(kind, float) for kind, _ in kinds) and self.amounts is not None:
            floats = self.amounts.astype(float)
            is_uneven = floats.min() < _LEAST_SHARE * floats.max()
            if not is_uneven or len(places) > _MOST_UNEVEN:
                self._round(floats)
                return
            self.is_rounded = any(isinstance(number, float) for number in numbers)
            numbers = [Fraction(one) if isinstance(one, float) else one for one in numbers]
        self.values = np.array([to_sympy(number) for number in numbers], dtype=object)[places]

    def _round(self, values: Any) -> None:
        self.amounts, shares = values, values / values.max()
        counts = np.maximum(np.rint(shares * (_MOST_POINTS / shares.sum())), 1)
        self.counts, self.is_rounded, self.is_whole = frozen(counts.astype(np.int64)), True, False

    def _refusal(self, position: int, value: Any) -> InputError:
        fix = "; to leave an element out, drop it from the partitions too" if value == 0 else ""
        return InputError(
            f"a weight must be a positive number, but element "
            f"{brief(self.ground.elements[position])} has {brief(value)}{fix}"
        )

    def along(self, ground: GroundSet) -> Any:
        """The counts or, failing those, the values, in the order of some partition's elements."""
        return (self.values if self.counts is None else self.counts)[self.order(ground)]

    def order(self, ground: GroundSet) -> Ints | slice:
        """Where each of some partition's elements has its weight."""
        last = self._last
        if last is None or last[0] is not ground:
            self._last = last = ground, positions(self._ids, ground, "weights")
        return last[1]


def _as_array(given: Any) -> Any:
    if isinstance(given, Mapping):
        given = list(given.values())
    if isinstance(given, str | bytes | Set) or not isinstance(given, Iterable):
        raise InputError(
            f"weights are a dict by element, or a sequence in the elements' order, "
            f"not {brief(given)}"
        )
    if np.ma.is_masked(given):
        raise InputError("some weights are masked; give every element a positive weight")
    if hasattr(given, "__array__"):
        values = np.asarray(as_array(given))
    else:
        values = np.fromiter(given, dtype=object)
        if set(map(type, values)) <= {float, np.float64}:
            values = values.astype(float)
    if (
        values.ndim != 1
        or not len(values)
        or (values.dtype == object and not all(map(_is_one, values)))
    ):
        raise InputError(f"weights are one number for each element, not {brief(given)}")
    return values


def _is_one(value: Any) -> bool:
    return isinstance(value, Hashable) and not isinstance(value, tuple)


def _is_positive(number: Number | None) -> bool:
    if number is None:
        return False
    if not has_symbols(number):
        return bool(0 < number < math.inf) if isinstance(number, float) else bool(number > 0)
    import sympy

    # A symbol that is given as a weight is taken to be positive, unless it says otherwise.
    return bool(sympy.posify(to_sympy(number))[0].is_positive)
