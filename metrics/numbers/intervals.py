"""Intervals that surely hold exact numbers, and the linear algebra that they can certify."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from partlat.metrics.numbers.comparison import Number
from partlat.metrics.numbers.logsum import RATIONAL, LogSum

Intervals: TypeAlias = Any  # a numpy vector of mpmath's intervals, whose arithmetic rounds outwards


def enclosed(values: Iterable[Number]) -> Intervals:
    """Bounds on some numbers, of this layer or of sympy. A float was rounded, so it has none."""
    return np.array(list(map(_interval, values)), dtype=object)


def _interval(value: Number) -> Any:
    from mpmath import iv

    if isinstance(value, int | Fraction):
        return iv.mpf(value.numerator) / value.denominator
    if isinstance(value, LogSum):
        terms = (c * (iv.one if key == RATIONAL else iv.log(key)) for key, c in value.terms)
        return sum(terms) / value.denominator
    import sympy

    match expression := sympy.sympify(value, strict=True):
        case sympy.Rational():
            return iv.mpf(expression.p) / expression.q
        case sympy.Add():
            return enclosed(expression.args).sum()
        case sympy.Mul():
            return enclosed(expression.args).prod()
        case sympy.Pow() if expression.exp.is_Integer:
            return _interval(expression.base) ** int(expression.exp)
        case sympy.Pow() if (base := _interval(expression.base)).a > 0:
            return base ** _interval(expression.exp)
        case sympy.log() if (inside := _interval(expression.args[0])).a > 0:
            return iv.log(inside)
    return iv.mpf([-math.inf, math.inf])


def coordinates(basis: Sequence[Intervals], target: Intervals) -> list[Any] | None:
    """Bounds on the factors by which some vectors add up to a target that is in their span.

    It is None unless they are surely independent: no pivot of the elimination may be 0.

    >>> coordinates([enclosed([1, 2]), enclosed([0, 1])], enclosed([3, 4]))
    [mpi('3.0', '3.0'), mpi('-2.0', '-2.0')]
    """
    if not basis:
        return []
    first, *rest = basis
    j = max(range(len(first)), key=lambda j: abs(first[j]).a)
    if 0 in first[j]:
        return None
    *others, left = (np.delete(one - first * (one[j] / first[j]), j) for one in (*rest, target))
    if (later := coordinates(others, left)) is None:
        return None
    taken = sum(factor * one[j] for factor, one in zip(later, rest, strict=True))
    return [(target[j] - taken) / first[j], *later]


def are_independent(vectors: Sequence[Intervals]) -> bool:
    """Whether one vector or more are surely linearly independent."""
    return coordinates(vectors, vectors[0]) is not None
