"""Infinite families of cases, whose limits show a law to be sharp where no one case meets it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Floats
from partlat.lattice.errors import whole_number
from partlat.lattice.partition import Partition
from partlat.metrics.claims.cases import case_of
from partlat.metrics.claims.discover.growth import (
    GRID,
    LARGE,
    POINT,
    ROW,
    AtLarge,
    Groups,
    GrowingTable,
    InM,
    Pattern,
    common_coarsening,
    common_refinement,
    labels_at,
    pattern_of,
    patterns,
)
from partlat.metrics.claims.discover.query import Query
from partlat.metrics.claims.discover.report import case_line
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import Tree, sum_of
from partlat.metrics.claims.language.walk import Domain, metric_for
from partlat.metrics.core.measure import evaluate
from partlat.metrics.numbers.comparison import Number
from partlat.metrics.results.working import line_text

_SHAPES: tuple[Groups, ...] = (
    (ROW,),
    (GRID,),
    (ROW, POINT),
    (ROW, ROW),
    (ROW, POINT, POINT),
    (GRID, ROW),
    (ROW, ROW, POINT),
    (ROW, POINT, POINT, POINT),
    (ROW, ROW, ROW),
)
_MOST_OF_A_SHAPE = 1_400  # families
ZERO = sum_of([])  # in place of a term that is left out


@dataclass(frozen=True, repr=False)
class Family:
    """A case for each m = 1, 2, 3 and so on, whose terms approach equality in a law.

    Attributes
    ----------
    values : tuple
        The terms, as sympy formulas that hold for all large m.
    limit : tuple
        The ratio that they approach, exactly. Both have None for a term that is left out, because
        the law does not hold it and it would outgrow the rest.

    Examples
    --------
    >>> import partlat
    >>> (family,) = partlat.laws(["mirkin", "classification_error"])[-1].families
    >>> family.values, family.limit
    ((2*m/(m + 1)**2, 1/(m + 1)), (1, 1/2))
    >>> family.at(4)
    {'a': Partition('abcde'), 'b': Partition('abcd|e')}
    """

    values: tuple[Any, ...]
    limit: tuple[Any, ...]
    _variables: tuple[str, ...]
    _groups: Groups
    _patterns: tuple[Pattern, ...]

    def at(self, m: int) -> dict[str, Partition]:
        """The case for one m."""
        m = whole_number("m", m, 1)
        limits.ELEMENTS.check(sum(m ** own.bit_count() for own in self._groups))
        labels = np.array([labels_at(self._groups, one, m) for one in self._patterns])
        return dict(zip(self._variables, case_of(labels), strict=True))

    def __repr__(self) -> str:
        return f"<Family: {'; '.join(line_text(case_line(self.at(m))) for m in (2, 3))}; …>"


class _Growing(Domain):
    """The language's primitives on patterns, for all large m."""

    def __init__(
        self, families: Families, groups: Groups, case: Sequence[Pattern], numbers: AtLarge
    ) -> None:
        super().__init__()
        self._families, self._groups, self._numbers = families, groups, numbers
        self._named = dict(zip(families.query.variables, case, strict=True))

    def _table(self, x: Pattern, y: Pattern) -> GrowingTable:
        key, tables = (self._numbers, self._groups, x, y), self._families.tables
        if key not in tables:
            tables[key] = GrowingTable(self._groups, x, y, self._numbers)
        return tables[key]

    def _in_base(self, nats: Number) -> Number:
        base = self._families.query.metric.base
        if base is None:
            return nats
        return nats / self._numbers.log(self._numbers.count(1) * Fraction(str(base)))

    def visit_variable(self, node: Tree) -> Pattern:
        return self._named[node.value]

    def visit_top(self, node: Tree) -> Pattern:
        return pattern_of([0] * len(self._groups), [POINT] * len(self._groups))

    def visit_bottom(self, node: Tree) -> Pattern:
        return pattern_of(range(len(self._groups)), self._groups)

    def visit_meet(self, node: Tree, x: Pattern, y: Pattern) -> Pattern:
        return common_refinement(x, y)

    def visit_join(self, node: Tree, x: Pattern, y: Pattern) -> Pattern:
        return common_coarsening(x, y)

    def visit_sum(self, node: Tree, *values: Number) -> Number:
        factors, constant = node.value
        parts = [factor * value for factor, value in zip(factors, values, strict=True)]
        return self._numbers.total([*parts, Fraction(constant)])

    def visit_measure(self, node: Tree, x: Pattern, y: Pattern) -> Number:
        metric = metric_for(node, self._families.query.metric)
        value = evaluate(metric.key, self._table(x, y))
        if metric.as_distance and metric.direction == "higher":
            value = self._numbers.total([metric.best, -value])
        return value if metric.unit.base is None else self._in_base(value)

    visit_d = visit_measure

    def visit_entropy(self, node: Tree, x: Pattern, given: Pattern) -> Number:
        return self._in_base(self._table(x, given).rows_given_columns)

    def visit_blocks(self, node: Tree, x: Pattern) -> Number:
        return self._table(x, x).shape[0]

    def visit_n(self, node: Tree) -> Number:
        return self._numbers.count(sum(LARGE ** own.bit_count() for own in self._groups))

    def visit_log(self, node: Tree, value: Number) -> Number:
        return self._in_base(self._numbers.log(value))

    def visit_max(self, node: Tree, *values: Number) -> Number:
        return self._numbers.greatest(values)

    def visit_product(self, node: Tree, x: Number, y: Number) -> Number:
        return x * y

    def visit_quotient(self, node: Tree, x: Number, y: Number) -> Number:
        if not self._numbers.sign(y):
            raise ZeroDivisionError("division by zero")
        return x / y

    def visit_compare(self, node: Tree, left: Number, right: Number) -> bool:
        return SIGNS[node.value].admits(self._numbers.sign(self._numbers.total([left, -right])))

    def visit_order(self, node: Tree, x: Pattern, y: Pattern) -> bool:
        return x == (common_refinement(x, y) if node.value == "<=" else y)

    def visit_not(self, node: Tree, holds: bool) -> bool:
        return not holds

    def visit_iff(self, node: Tree, left: bool, right: bool) -> bool:
        return left == right

    def visit_and(self, node: Tree, values: Iterable[bool]) -> bool:
        return all(values)

    def visit_or(self, node: Tree, values: Iterable[bool]) -> bool:
        return any(values)


class Families:
    """The simplest families that satisfy a hypothesis, with their terms far out in floats."""

    def __init__(self, query: Query, terms: Sequence[Tree], assuming: Tree) -> None:
        self.query, self._terms, self._assuming = query, terms, assuming
        self.tables: dict[Any, GrowingTable] = {}
        found: dict[tuple[str, ...], tuple[Floats, Groups, Sequence[Pattern]]] = {}
        numbers = AtLarge()
        for groups, case in self._candidates():
            point = np.array(self._values(groups, case, numbers), dtype=float)
            if point.any() and np.isfinite(point).all():
                point /= np.abs(point).sum()
                # Terms that are tiny beside another still rule out laws among themselves.
                found.setdefault(tuple(f"{one:.8e}" for one in point), (point, groups, case))
        self._members = list(found.values())
        self.points = np.reshape([point for point, *_ in self._members], (-1, len(terms)))

    def _candidates(self) -> Iterator[tuple[Groups, Sequence[Pattern]]]:
        arity = len(self.query.variables)
        for groups in () if self.query.sees_names else _SHAPES:
            members = list(patterns(groups))
            if len(members) ** arity <= _MOST_OF_A_SHAPE:
                yield from ((groups, case) for case in itertools.product(members, repeat=arity))

    def _values(self, groups: Groups, case: Sequence[Pattern], numbers: AtLarge) -> list[Number]:
        """The terms, or nothing if the hypothesis fails or they cannot be worked out."""
        domain = _Growing(self, groups, case, numbers)
        try:
            return list(map(domain.value, self._terms)) if domain.value(self._assuming) else []
        except Exception:  # a user's formula may read the cells, or do anything else with a symbol
            return []

    @cached_property
    def _in_m(self) -> InM:
        return InM()

    def exactly(self, index: int) -> Family | None:
        """The family at one of the ``points``, if its limit can be found with no rounding."""
        import sympy

        (point, groups, case), numbers = self._members[index], self._in_m
        values = [sympy.sympify(one, strict=True) for one in self._values(groups, case, numbers)]
        if not values or any(one.has(sympy.Float) for one in values):
            return None
        # A formula that asks `==` of symbols may have taken another branch than it does on numbers.
        far = np.array([one.subs(numbers.m, LARGE).evalf(20, maxn=500) for one in values], float)
        if not np.allclose(far, point * np.abs(far).sum(), rtol=1e-6, atol=0):
            return None
        largest = int(np.abs(point).argmax())
        scale = values[largest] * int(np.sign(point[largest]))
        limit = tuple(numbers.limit(one / scale) for one in values)
        if not all(one.is_number and one.is_real for one in limit):
            return None
        tidy = [one if one.has(sympy.log) else sympy.factor(one) for one in values]
        shown = (
            tuple(None if term is ZERO else one for term, one in zip(self._terms, row, strict=True))
            for row in (tidy, limit)
        )
        return Family(next(shown), next(shown), self.query.variables, groups, tuple(case))
