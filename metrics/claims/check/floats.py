"""The numbers of a claim on many cases at once, as floats that know how far off they may be."""

from __future__ import annotations

import functools
import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from partlat.lattice.errors import InputError
from partlat.metrics.claims.language.operators import (
    NUMBER,
    PARTITION,
    Operator,
    meaning,
    operator_of,
)
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.walk import Domain
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import Number
from partlat.metrics.numbers.quantity import NATS, Unit

ROUNDING = 1e-12  # of a float's size: far more than a few hundred operations can lose
TINY = 1e-300  # below this, a float loses digits


class Approximation(NamedTuple):
    """Floats in the claim's base, each within ``error`` of the truth. NaN says nothing."""

    value: Any
    error: Any


def sifting_float(value: Number) -> float:
    """A float for sifting, or NaN, which sifts nothing out, for a value that none can hold."""
    try:
        found = float(value)
    except (OverflowError, InputError):  # too large, or a formula
        return math.nan
    return math.nan if abs(found) < TINY and value else found


class FloatDomain(Domain):
    """Arithmetic on Approximations. A subclass has partitions, their quantities and logic."""

    def __init__(self, metric: Metric, tol: float) -> None:
        super().__init__()
        self._tol, self.log_base = ROUNDING + 2 * tol, Unit.of(NATS, metric.base).divisor

    def visit_sum(self, node: Tree, *terms: Approximation) -> Approximation:
        factors, constant = node.value
        value = sifting_float(constant)
        error = ROUNDING * abs(value)
        for k, (factor, term) in enumerate(zip(map(sifting_float, factors), terms, strict=True)):
            scaled = term.value if factor == 1 else factor * term.value
            value = value + scaled if k or constant else scaled
            error = error + abs(factor) * term.error + TINY
        return Approximation(value, error)

    def computes(self, entry: Operator) -> bool:
        return _is_computed(entry)

    def apply(self, node: Tree, *values: Any) -> Any:
        entry = operator_of(node)
        if not self.computes(entry):
            return super().apply(node, *values)
        if PARTITION in entry.takes:
            return self.of_sizes(node, *values)
        if not entry.variadic:
            return self._function(entry, *values)
        return functools.reduce(functools.partial(self._function, entry), values)

    def of_sizes(self, node: Tree, partition: Any) -> Approximation:
        """An operator that is a function of a partition's block sizes."""
        raise NotImplementedError

    def _function(self, entry: Operator, *args: Approximation) -> Approximation:
        """It is monotone in each argument, so it is furthest off where each argument is."""
        assert entry.floats is not None
        value = entry.floats(*(one.value for one in args))
        error = self._tol * (np.abs(value) + (1 if entry.is_logarithm else 0)) + TINY
        ends = ((one.value - one.error, one.value + one.error) for one in args)
        shifts = (np.abs(entry.floats(*corner) - value) for corner in itertools.product(*ends))
        error = error + functools.reduce(np.maximum, shifts)
        if entry.requires:
            argument = args[entry.requires.argument]
            is_safe = np.isin(clear_sign(argument), SIGNS[entry.requires.sign].allows)
            value = np.where(is_safe, value, np.nan)
        unit = self.log_base if entry.is_logarithm else 1
        return Approximation(value / unit, error / unit)


def clear_sign(estimate: Approximation) -> Any:
    """−1 or 1 where floats are sure of it, and 0 elsewhere."""
    value, error = estimate
    return np.where((np.abs(value) > error) & np.isfinite(value), np.sign(value), 0)


def _is_computed(entry: Operator) -> bool:
    return entry.floats is not None or (PARTITION in entry.takes and entry.exact is not None)


def takes_floats(tree: Tree) -> bool:
    """Whether every number of a tree can be estimated."""
    return all(
        node.op in ("sum", "d", "measure", "entropy", "n")
        or _is_computed(operator_of(node))
        or meaning(node) != node
        for node in tree.walk()
        if operator_of(node).kind == NUMBER
    )
