"""A law's coefficients: read from floats, held exactly, and written as a claim."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.metrics.claims.discover.cones import Vector
from partlat.metrics.claims.language.tree import Tree, combined, sum_of
from partlat.metrics.numbers.closed_form import approximate
from partlat.metrics.numbers.comparison import Number, logarithm_of, to_sympy
from partlat.metrics.numbers.intervals import Intervals, enclosed

_LOG_2 = sum_of([(1, Tree("log", (sum_of([], 2),)))])


def log_2_in(base: float | None) -> Number:
    """The number that a claim means by ``log(2)``."""
    return logarithm_of(2) if base is None else logarithm_of(2) / logarithm_of(base)


@dataclass(frozen=True)
class Coefficients:
    """Whole numbers with no common factor, of which those ``with_log`` are times log 2.

    That is the constant by which entropies are tied to shares of points.
    """

    whole: tuple[int, ...]
    with_log: tuple[bool, ...]
    log_2: Number

    @classmethod
    def near(
        cls, floats: Floats, log_2: Number, denominator: int, error: float
    ) -> Coefficients | None:
        """The simple coefficients that are in the ratio of some floats, if there are any.

        >>> Coefficients.near(np.array([0.5, 0, -math.log(2)]), log_2_in(None), 12, 1e-9).exact
        (1, 0, -2*log(2))
        """
        floats = np.where(np.abs(floats) > error * np.abs(floats).max(), floats, 0)
        smallest = np.abs(floats[floats != 0]).min()
        ratios, powers = [], []
        for value in (floats / smallest).tolist():
            for power in (0, 1, -1):
                wanted = value / float(log_2) ** power
                ratio = Fraction(wanted).limit_denominator(denominator)
                if abs(ratio - wanted) <= error * abs(wanted):
                    break
            else:
                return None
            ratios.append(ratio)
            powers.append(power)
        if max(powers) - min(powers) > 1:
            return None
        scale = math.lcm(*(one.denominator for one in ratios))
        with_log = (bool(k) and p > min(powers) for k, p in zip(ratios, powers, strict=True))
        return cls(tuple(int(one * scale) for one in ratios), tuple(with_log), log_2)

    @property
    def vector(self) -> Vector:
        """The coefficients for the geometry, with 80 digits of log 2 standing in for it.

        A polynomial with small whole coefficients vanishes at that fraction only if it is 0, and
        the same is true of log 2. So both make the same determinants vanish.
        """
        log_2 = Fraction(approximate(self.log_2))
        return tuple(k * log_2 if log else Fraction(k) for k, log in self._pairs)

    @property
    def floats(self) -> Floats:
        """The coefficients, rounded."""
        return np.array(self.vector, dtype=float)

    @property
    def bounds(self) -> Intervals:
        """Intervals that hold the coefficients."""
        return enclosed(k * self.log_2 if log else k for k, log in self._pairs)

    @property
    def exact(self) -> tuple[Any, ...]:
        """Integers, and sympy values where there is a logarithm."""
        return tuple(k * to_sympy(self.log_2) if log else k for k, log in self._pairs)

    @property
    def _pairs(self) -> list[tuple[int, bool]]:
        return list(zip(self.whole, self.with_log, strict=True))

    @property
    def complexity(self) -> tuple[Any, ...]:
        """A key that puts the simplest laws first, and then those of the earlier terms."""
        unused = tuple(not k for k in self.whole)
        size = sum(map(abs, self.whole)) + sum(self.with_log)
        return -sum(unused), size, unused, self.whole

    def alone(self, j: int) -> Coefficients:
        """The law that one of the same terms is not negative."""
        places = range(len(self.whole))
        return Coefficients(tuple(int(k == j) for k in places), (False,) * len(places), self.log_2)

    def compared(self, terms: Sequence[Tree], sign: str) -> Tree:
        """The terms with negative coefficients, then a sign, then those with positive ones."""
        scaled = [
            (k, _times_log_2(term) if log else term)
            for (k, log), term in zip(self._pairs, terms, strict=True)
        ]
        left, right = (
            combined(*((abs(k), term) for k, term in scaled if k * side > 0)) for side in (-1, 1)
        )
        return Tree("compare", (left, right), sign)


def _times_log_2(term: Tree) -> Tree:
    if not term.args:
        return combined((term.value[1], _LOG_2))
    return sum_of([(1, Tree("product", (_LOG_2, term)))])
