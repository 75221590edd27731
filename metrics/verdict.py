"""The answer to a yes-or-no claim, with its witness and its worked equation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from partlat.lattice.partition import Partition
from partlat.metrics.numbers.deciding import Number, difference
from partlat.metrics.numbers.quantity import Quantity
from partlat.metrics.scorer import Scorer
from partlat.metrics.working import (
    EQUALS,
    INDENT,
    PLUS,
    Distance,
    Line,
    Result,
    bare,
    equals,
    joined,
)


@dataclass(frozen=True)
class Side:
    """One side of an equation: its value, and the distances that went into it."""

    value: Number
    terms: tuple[Distance, ...] = ()

    @classmethod
    def sum_of(cls, terms: Sequence[Distance]) -> Side:
        """The side that adds up some distances."""
        return cls(sum(term.value for term in terms), tuple(terms))


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """Whether a claim holds, which is also the verdict's truth value. It prints its working.

    ``witness`` holds the order that was found, or the counterexample. ``left`` and ``right`` are
    the two sides of the deciding equation, and ``gap`` is left minus right, all in sympy.

    >>> import partlat
    >>> v = partlat.collinear("ab|cd", "abcd", "ac|bd", metric="mirkin", ordered=True)
    >>> v.holds, v.left, v.right, v.gap, v.is_exact
    (False, 1, 1/2, 1/2, True)
    """

    holds: bool
    witness: tuple[Partition, ...]
    _lines: tuple[Line, ...]
    _left: Side | None = None
    _right: Side | None = None
    # The witness as a line, for pictures: each leg in order, and back to the start if it is a loop.
    _legs: tuple[Distance, ...] = ()
    _in_any_order: bool = field(default=False, kw_only=True)

    def __bool__(self) -> bool:
        return self.holds

    @property
    def _working(self) -> Sequence[Line]:
        return self._lines

    def _quantities(self) -> dict[str, Quantity | None]:
        if self._left is None or self._right is None:
            return dict.fromkeys(("left", "right", "gap"))
        left, right = self._left.value, self._right.value
        values = {"left": left, "right": right, "gap": difference(left, right, self._scorer.tol)}
        return {name: self._scorer.quantity(value) for name, value in values.items()}

    def _sympy(self, name: str) -> Any:
        quantity = self._quantities()[name]
        return None if quantity is None else quantity.to_sympy()

    @property
    def left(self) -> Any:
        """The left side: for collinearity, the sum of the distances between neighbours."""
        return self._sympy("left")

    @property
    def right(self) -> Any:
        """The right side: for collinearity, the distance between the ends."""
        return self._sympy("right")

    @property
    def gap(self) -> Any:
        """The left side minus the right."""
        return self._sympy("gap")

    def _data(self) -> dict[str, Any]:
        own = {"holds": self.holds, "is_exact": self.is_exact, "witness": self.witness}
        return {**own, **super()._data(), **self._quantities()}


def sum_lines(side: Side, scorer: Scorer) -> tuple[Line, ...]:
    """Work out a sum of distances: the terms, their values, and the total."""
    terms, total = joined(side.terms, PLUS), equals(scorer.quantity(side.value))
    if len(side.terms) == 1:
        return ((INDENT, *terms, *total),)
    values = joined((bare(scorer.quantity(term.value), True) for term in side.terms), PLUS)
    return (INDENT, *terms), (INDENT, INDENT, EQUALS, *values, *total)
