"""The domain of the search: how far each of some cases is from making a claim true, or false."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from partlat.lattice.arrays import Floats, Ints
from partlat.lattice.errors import TooLargeError
from partlat.lattice.tables.contingency import table_of_codes
from partlat.metrics.claims.cases import case_of
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.check.floats import ROUNDING, Approximation, FloatDomain, sifting_float
from partlat.metrics.claims.check.grouped_cases import GroupedCases, joined
from partlat.metrics.claims.language.operators import operator_of
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import TOLERANCE

_NEAR = 0.05  # the cost of missing by nothing
_SMALL = 1e-3  # of a quantity's usual size; gaps below this count as near misses
# Rows and columns of a table, or points, for code of a user's whose time we cannot tell.
MOST_UNKNOWN = 300


class Costs(NamedTuple):
    """What it would take to make a statement true, and false, in each case. 0 is nothing."""

    true: Any
    false: Any


class CostDomain(FloatDomain):
    """Grouped cases, with each partition as ``GroupedCases.together`` gives it.

    ``memory`` keeps the values that were worked one at a time, for later cases.
    """

    def __init__(
        self,
        d: CachedEvaluator,
        variables: Sequence[str],
        cases: GroupedCases,
        memory: dict[Any, Any],
    ) -> None:
        super().__init__(d.metric, tol=0)
        self._d, self._cases, self._memory = d, cases, memory
        self._variables = dict(zip(variables, cases.together().swapaxes(0, 1), strict=True))
        self._counts, self._n = cases.counts, cases.counts.sum(axis=1)

    # Partitions.

    def visit_variable(self, node: Tree) -> Any:
        return self._variables[node.value]

    def visit_top(self, node: Tree) -> Any:
        return np.ones_like(self._cases.bottom())

    def visit_bottom(self, node: Tree) -> Any:
        return self._cases.bottom()

    def visit_meet(self, node: Tree, a: Any, b: Any) -> Any:
        return a & b

    def visit_join(self, node: Tree, a: Any, b: Any) -> Any:
        return joined(a, b)

    def _sizes(self, partition: Any) -> Ints:
        """For each group, the size of the block of any of its points."""
        return np.asarray(np.maximum(np.einsum("cij,cj->ci", partition, self._counts), 1))

    # Quantities.

    def _estimate(self, values: Any, scale: float) -> Approximation:
        return Approximation(values, ROUNDING * (np.abs(values) + _SMALL * scale))

    def visit_n(self, node: Tree) -> Approximation:
        return self._estimate(self._n.astype(float), 1)

    def visit_entropy(self, node: Tree, a: Any, given: Any) -> Approximation:
        logs = np.log(self._sizes(given) / self._sizes(a & given))
        return self._estimate((self._counts * logs).sum(axis=1) / self._n / self.log_base, 1)

    def of_sizes(self, node: Tree, partition: Any) -> Approximation:
        entry, sizes, values = operator_of(node), self._sizes(partition), []
        assert entry.exact is not None
        is_first = partition.argmax(axis=-1) == np.arange(sizes.shape[1])
        blocks = np.where(partition.any(axis=-1), is_first, self._counts)  # that each group starts
        for own, repeats in zip(sizes, blocks, strict=True):
            if (key := (node.op, own.tobytes(), repeats.tobytes())) not in self._memory:
                self._memory[key] = sifting_float(entry.exact(np.repeat(own, repeats).tolist()))
            values.append(self._memory[key])
        return self._estimate(np.array(values) / (self.log_base if entry.is_logarithm else 1), 1)

    def visit_d(self, node: Tree, a: Any, b: Any) -> Approximation:
        metric = self._d.evaluator_of(node).metric
        sizes = [self._sizes(one) for one in (a, b, a & b)]
        if metric.block_term:
            points: Any = self._n[:, None].astype(float)
            rows, columns, cells = (
                metric.block_term(one.astype(float), points) / one for one in sizes
            )
            values = (self._counts * (rows + columns - 2 * cells)).sum(axis=1)
        else:
            values = self._one_by_one(node._replace(args=()), metric, a, b, sizes)
        return self._estimate(values / metric.unit.divisor, metric.scale)

    visit_measure = visit_d

    def _one_by_one(self, name: Tree, metric: Metric, a: Any, b: Any, sizes: list[Ints]) -> Floats:
        first, second = (np.where(one.any(axis=-1), one.argmax(axis=-1), -1) for one in (a, b))
        if metric.sees_only_table:
            # Tables that this hash confuses can only mislead the search.
            colours = self._counts
            for one in sizes:
                colours = _mixed(colours + one)
            for _ in range(2):
                rows, columns = (np.einsum("cij,cj->ci", one, colours) for one in (a, b))
                colours = _mixed(colours + _mixed(rows) + 3 * _mixed(columns))
            keys = colours.sum(axis=-1).tolist()
        else:
            keys = [row.tobytes() for row in np.hstack([first, second, self._counts])]
        known = self._memory.setdefault(name, {})
        are_points = (self._counts == 1).all()
        for row, key in enumerate(keys):
            if key not in known:
                counts = None if are_points else self._counts[row]
                known[key] = _measured(metric, first[row], second[row], counts)
        return np.array([known[key] for key in keys])

    # Statements.

    def visit_order(self, node: Tree, a: Any, b: Any) -> Costs:
        wrong = (a & ~b if node.value == "<=" else a ^ b).mean(axis=(1, 2))
        return Costs((wrong + _NEAR) * (wrong > 0), 4 * _NEAR * (wrong == 0))

    def visit_compare(self, node: Tree, left: Approximation, right: Approximation) -> Costs:
        # As a share of its terms' sizes, so that no unit or constant factor matters.
        size = np.maximum((left.error + right.error) / ROUNDING, math.ulp(0))
        gap = np.broadcast_to(np.divide(left.value - right.value, size), self._n.shape)
        outcome = np.sign(gap) * (np.abs(gap) > TOLERANCE)
        holds, is_unknown = np.isin(outcome, SIGNS[node.value].allows), np.isnan(gap)
        # Ties are easy to come by and seldom lead anywhere, so near misses are worth more.
        cost = _NEAR + np.where(outcome == 0, _NEAR, np.abs(gap))
        return Costs(*(np.where(is_unknown, 1, cost * lacks) for lacks in (~holds, holds)))

    def visit_not(self, node: Tree, inner: Costs) -> Costs:
        return Costs(inner.false, inner.true)

    def visit_iff(self, node: Tree, a: Costs, b: Costs) -> Costs:
        return Costs(
            np.minimum(a.true + b.true, a.false + b.false),
            np.minimum(a.true + b.false, a.false + b.true),
        )

    def visit_and(self, node: Tree, parts: Iterator[Costs]) -> Costs:
        true, false = np.zeros(self._n.shape), np.full(self._n.shape, 1e9)
        for part in parts:
            true, false = true + part.true, np.minimum(false, part.false)
        return Costs(true, false)

    def visit_or(self, node: Tree, parts: Iterator[Costs]) -> Costs:
        return self.visit_not(node, self.visit_and(node, (self.visit_not(node, p) for p in parts)))


def _mixed(values: Any) -> Any:
    values = (values + 1) * 0x2545F4914F6CDD1D
    return (values ^ (values >> 29)) * 0x1B03738712FAD5C9 >> 7


def _measured(metric: Metric, first: Ints, second: Ints, counts: Ints | None) -> float:
    """A measure of two partitions of groups, in which the label −1 puts a group's points apart."""
    labels = np.array([first, second])
    if counts is not None:
        repeats = np.where((labels < 0).any(axis=0) | (not metric.sees_only_table), counts, 1)
        if (total := repeats.sum()) > MOST_UNKNOWN and not (
            metric.built_in_name or metric.is_batched
        ):
            return math.nan
        labels, counts = np.repeat(labels, repeats, axis=1), np.repeat(counts // repeats, repeats)
        labels = np.where(labels < 0, len(first) + np.arange(total), labels)
    try:
        if metric.sees_only_table:
            return sifting_float(
                metric.of_table(table_of_codes(labels[0], labels[1], counts), exact=False)
            )
        return sifting_float(metric(*case_of(labels), exact=False))
    except TooLargeError:
        return math.nan
