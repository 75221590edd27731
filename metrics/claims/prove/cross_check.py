"""A formula as the prover read it, compared with the measure itself on tables small and large.

A formula can tell unknowns from numbers, as ``isinstance`` does, and reading it cannot notice.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from partlat.lattice.errors import InputError
from partlat.lattice.tables.contingency import table_of_codes
from partlat.metrics.claims.prove import unknowns
from partlat.metrics.claims.prove.assumptions import Assumption, Conditions, EqualityAssumption
from partlat.metrics.claims.prove.meets import TOP, X, Y, join, meet
from partlat.metrics.claims.prove.polynomial import Polynomial
from partlat.metrics.claims.prove.quotient import Quotient
from partlat.metrics.claims.prove.unknowns import N, Of, Unknown, entropy, guess_error
from partlat.metrics.core.metric import Metric
from partlat.metrics.core.statistics import Statistics, statistics_of

_CLOSE = 1e-7  # how near the two must come, in floats
_Branches: TypeAlias = Sequence[tuple[Conditions, Quotient | None]]


def agrees_on_tables(metric: Metric, branches: _Branches) -> bool:
    """Whether on each table some branch applies, and has the metric's value."""
    return all(_agrees(metric, branches, table) for table in _trial_tables())


@lru_cache(maxsize=1)
def _trial_tables() -> list[Statistics]:
    random = np.random.default_rng(0)
    labels = [[0], [0, 0], [0, 1], [0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 2]]
    pairs = [(a, b) for a, b in itertools.product(labels, repeat=2) if len(a) == len(b)]
    tables = [table_of_codes(np.array(a), np.array(b)) for a, b in pairs]
    for points, count in itertools.product((4, 5, 6, 7, 9, 24, 300), (2, 6, 40)):
        a, b = (
            np.unique(random.integers(count, size=points), return_inverse=True)[1] for _ in "ab"
        )
        tables += [table_of_codes(a, a if count == 6 and points % 2 else b)]
    tables += [table_of_codes(a, b, np.full(len(a), 10**k)) for k in (2, 5)]
    return [statistics_of(table, exact=False) for table in tables]


def _agrees(metric: Metric, branches: _Branches, t: Statistics) -> bool:
    try:
        real = float(metric.of_table(t, exact=False))
    except (InputError, TypeError):
        return False  # `check` refuses a measure that lacks a value, whatever the claim
    for conditions, value in branches:
        if value is None or not all(_may_hold(one, t) for one in conditions):
            continue
        if below := math.prod(_value(one, t) for one in value.denominators):
            read = _value(value.numerator, t) / below
            if math.isclose(read, real, rel_tol=_CLOSE, abs_tol=_CLOSE * _size(value, t, below)):
                return True
    return False


def _size(value: Quotient, t: Statistics, below: float) -> float:
    """How large the terms are, of which a value is the sum."""
    return sum(abs(_value(Polynomial([term]), t) / below) for term in value.numerator.terms) or 1


def _may_hold(assumption: Assumption, t: Statistics) -> bool:
    if isinstance(assumption, EqualityAssumption):
        return t.is_diagonal == assumption.holds
    value = _value(assumption.core, t)
    return value > -_CLOSE and (assumption.sign != "==" or value < _CLOSE)


def _value(polynomial: Polynomial, t: Statistics) -> float:
    return sum(
        float(factor) * math.prod(_value_of(unknown, t) ** power for unknown, power in monomial)
        for monomial, factor in polynomial.terms
    )


def _value_of(unknown: Unknown, t: Statistics) -> float:
    if unknown.of == Of.ROOT:
        return math.sqrt(max(0, _value(unknown.argument, t)))
    return _values(t)[unknown]


@lru_cache(maxsize=64)
def _values(t: Statistics) -> dict[Unknown, float]:
    """What each unknown is, on a real table."""
    values = {N: t.n, unknowns.match_error(X, Y): 1 - t.matched / t.n}
    sides = X, Y, meet(X, Y)
    for one, value in zip(sides, (t.row_entropy, t.column_entropy, t.joint_entropy), strict=True):
        values[entropy(one)] = value
    for one, pairs in zip(
        sides, (t.pairs_in_rows, t.pairs_in_columns, t.pairs_in_both), strict=True
    ):
        values[unknowns.joined(one)] = (2 * pairs + t.n) / t.n**2
    for one, count in zip((X, Y, join(X, Y)), (*t.shape, t.connected_parts), strict=True):
        values[unknowns.blocks(one)] = count
    right = {(X, TOP): t.largest_row, (Y, TOP): t.largest_column}
    for pair, count in (right | {(Y, X): t.row_maxima, (X, Y): t.column_maxima}).items():
        values[guess_error(*pair)] = 1 - count / t.n
    return {polynomial.unknowns[0]: float(value) for polynomial, value in values.items()}
