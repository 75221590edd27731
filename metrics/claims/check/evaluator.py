"""The ``d`` of the checker, which knows every value and decides each relation."""

from __future__ import annotations

import itertools
import math
import uuid
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from partlat.lattice.arrays import Ints, by_first_appearance, distinct, distinct_rows
from partlat.lattice.errors import InputError
from partlat.lattice.orders.edge_shapes import edge_shapes
from partlat.lattice.orders.lattices import Lattice, lattice_of
from partlat.lattice.partition import Partition
from partlat.lattice.tables.contingency import Table, table_of_codes, table_of_matrix
from partlat.lattice.tables.orbits import TableKey, key_table, labels_key, table_keys
from partlat.metrics.claims.check import rounding
from partlat.metrics.claims.language.expressions import Expression, Known, Relation
from partlat.metrics.claims.language.operators import Operator
from partlat.metrics.claims.language.signs import UNORDERED
from partlat.metrics.claims.language.tree import Named, Tree
from partlat.metrics.claims.language.valuation import Valuation, in_nats
from partlat.metrics.claims.language.walk import metric_for
from partlat.metrics.core.metric import Metric
from partlat.metrics.geometry.paths import geodesics
from partlat.metrics.geometry.shortest_paths import NoPathLengthError, dijkstra
from partlat.metrics.numbers.comparison import (
    TOLERANCE,
    Number,
    Precision,
    compare_numbers,
    has_symbols,
    logarithm_of,
    precision_of,
    roughest,
)
from partlat.metrics.numbers.quantity import NATS, Unit
from partlat.metrics.results.working import Distance, line_text

_KEYED = 12  # points; past this, finding a table's key can cost more than its value
_PROBED = 4  # points


class NotApplicableError(InputError):
    """An axiom has no meaning for a metric. It holds why, and any distances that show it."""


class Evaluator(Valuation):
    """Distances under one metric. It notes what was measured and decided, for the working."""

    def __init__(self, metric: Metric) -> None:
        self.metric, self.sees_names = metric, not metric.sees_only_table
        self.precision, self.saw_symbols = Precision.EXACT, False
        self.decided: list[tuple[Relation, int]] = []
        self.measured: list[Distance] = []
        base = Unit.of(NATS, metric.base).base
        self._log_base: Number = 1 if base is None else logarithm_of(base)
        # Constants are in the unit that the user sees, and values in the measure's own.
        self.one = Known(self._log_base if metric.unit.base else 1)
        self._others: dict[tuple[str, Named], Self] = {}

    def evaluator_of(self, quantity: Tree) -> Self:
        """The one that measures a "d" or a "measure". This metric's weights count in every one."""
        if quantity.value is None:
            return self
        if (key := (quantity.op, quantity.value)) not in self._others:
            weighted = Named("", self.metric.with_same_weights(quantity.value.given))
            self._others[key] = type(self)(
                metric_for(quantity._replace(value=weighted), self.metric)
            )
        return self._others[key]

    def term_under(self, quantity: Tree, a: Partition, b: Partition) -> Known:
        other = self.evaluator_of(quantity)
        value, is_logarithm = other.value(a, b), other.metric.unit.natural == NATS
        unit = self.in_base(1) if is_logarithm else self.one.value
        margin = other.metric.margin(value) * float(unit) if isinstance(value, float) else None
        return Known(
            value if unit == 1 else value * unit,
            measured=(a, b, other.metric.quantity(value)),
            is_logarithm=is_logarithm,
            margin=margin,
        )

    def value(self, a: Partition, b: Partition) -> Number:
        self.measured.append(Distance(a, b, self._measure(a, b)))
        return self.measured[-1].value

    def _measure(self, a: Partition, b: Partition) -> Number:
        if self.metric.ground and a.n != len(self.metric.ground):
            raise NotApplicableError("it measures other elements than those that have weights")
        return self.metric(a, b)

    def table(self, a: Partition, b: Partition) -> Table:
        if self.metric.is_weighted and not self.metric.has_table:
            raise NotApplicableError("it counts points, and the weights are not numbers")
        return self.metric.table(a, b)

    def restricted(self, a: Partition, b: Partition, elements: Iterable[Any]) -> Expression:
        if not self.metric.is_weighted:
            return super().restricted(a, b, elements)
        weights = dict(
            zip(a.elements, self.table(self.bottom(a), a).row_sizes.tolist(), strict=True)
        )
        a, b = a.restrict(elements), b.restrict(elements)
        table = table_of_codes(a.labels, b.labels, np.array([weights[x] for x in a.elements]))
        return Expression(self, ((1, Distance(a, b, self.metric.of_table(table))),))

    def in_base(self, logarithm: Number) -> Number:
        return logarithm if self.metric.unit.natural == NATS else logarithm / self._log_base

    def in_own_unit(self, expression: Expression) -> Number:
        value = expression.value
        if (precision := precision_of([value])) is not Precision.EXACT:
            self.precision = roughest(self.precision, precision)
        return value

    def compute(
        self, entry: Operator, operands: Sequence[Expression]
    ) -> tuple[Number, float | None]:
        values = list(map(self.in_own_unit, operands))
        if any(map(has_symbols, values)):
            try:
                return super().compute(entry, operands)
            except InputError as error:  # as for the greater of two formulas
                raise NotApplicableError(str(error)) from None
        has_floats = any(isinstance(one, float) for one in values)
        if not has_floats or any(map(rounding.is_infinite, operands)):
            return super().compute(entry, operands)
        carried = (Known(rounding.without_floats(one, self.metric)) for one in operands)
        return rounding.as_rounded(super().compute(entry, list(map(self._term, carried)))[0])

    def constant(self, expression: Expression) -> Number | None:
        """A product is worked in full, except that in another base a plain factor stays exact."""
        has_unit = in_nats(expression) or any(map(rounding.is_measured, expression.terms()))
        if self.one.value == 1 or has_unit:
            return None
        return self.number(expression)

    def rounded(self, expression: Expression) -> float:
        self.precision = roughest(self.precision, Precision.ROUNDING)
        return float(self.number(expression))

    def note_plain_truth(self) -> None:
        self.precision = roughest(self.precision, Precision.PREDICATE)

    def decide(self, relation: Relation) -> bool:
        sides = left, right = relation.left.value, relation.right.value
        if any(isinstance(side, float) and math.isnan(side) for side in sides):
            written = line_text(relation.written())
            raise InputError(f"{written} has no value, since infinities cancel in it")
        if (precision := precision_of(sides)) is not Precision.EXACT:
            self.precision = roughest(self.precision, precision)
        if has_symbols(left) or has_symbols(right):
            self.saw_symbols = True
            outcome = self._compare_formulas(relation)
        elif precision is Precision.EXACT or rounding.is_infinite(
            gap := relation.left - relation.right
        ):
            outcome = compare_numbers(left, right, 0)
        else:
            outcome = compare_numbers(rounding.without_floats(gap, self.metric), 0)
        self._note(relation, outcome)
        return relation.sign.admits(outcome)

    def _compare_formulas(self, relation: Relation) -> int:
        """Which side is greater, or whether they are equal, for all values of the symbols."""
        left, right = relation.left.value, relation.right.value
        if not relation.sign.is_order:
            return 0 if self.metric.equal(left, right) else UNORDERED
        try:
            return self.metric.compare(left, right)
        except InputError as error:
            raise NotApplicableError(str(error)) from None

    def _note(self, relation: Relation, outcome: int) -> None:
        self.decided.append((relation, outcome))

    def shortest_path(self, a: Partition, b: Partition) -> Expression:
        try:
            found = next(iter(geodesics(a, b, self.metric)))
        except NoPathLengthError as error:
            raise NotApplicableError(str(error)) from None
        steps = (self(*ends).parts[0] for ends in itertools.pairwise(found.partitions))
        return Expression(self, tuple(steps), ("a shortest path",))


class CachedEvaluator(Evaluator):
    """An Evaluator for a search, which computes each value once and keeps no working."""

    def __init__(self, metric: Metric, token: str = "") -> None:
        super().__init__(metric)
        self._token = token or uuid.uuid4().hex
        self._values: dict[Hashable, Number] = {}
        self._probed: set[int] = set()
        self._lengths: dict[Hashable, Number] = {}
        self._weighed: dict[int, Any] = {}
        self.lattice_tables: dict[int, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker keeps its values from one chunk to the next, and none are sent to it.
        return _revived, (self.metric, self._token)

    def sharing(self) -> CachedEvaluator:
        """An evaluator with the same values, and its own record of precision, as threads need."""
        other = object.__new__(CachedEvaluator)
        vars(other).update(vars(self), precision=Precision.EXACT)
        return other

    def _key(self, a: Partition, b: Partition) -> Any:
        if self.sees_names:
            return a.elements, a.labels.tobytes(), b.labels.tobytes()
        return labels_key(a.labels.tolist(), b.labels.tolist())

    def value(self, a: Partition, b: Partition) -> Number:
        if not self.sees_names:
            return self.metric(a, b) if a.n > _KEYED else self.of_key(self._key(a, b))
        if (key := self._key(a, b)) not in self._values:
            self._values[key] = self._measure(a, b)
        return self._values[key]

    def of_key(self, key: TableKey) -> Number:
        """The value of a table."""
        value = self._values.get(key)
        if value is None:
            value = self._values[key] = self.metric.of_table(key_table(key))
        return value

    def _note(self, relation: Relation, outcome: int) -> None:
        pass

    def require_order_free(self, n: int) -> None:
        """Refuse a Measure that tells the rows or the columns apart by their position."""
        tol = max(self.metric.tol, TOLERANCE)
        if n > _PROBED or self.sees_names or n in self._probed:
            return
        for key in table_keys(n):
            matrix = key_table(key).toarray()
            for other in (matrix[::-1], matrix[:, ::-1]):
                if np.array_equal(matrix, other):
                    continue
                value = self.metric.of_table(table_of_matrix(other))
                if not self.metric.equal(self.of_key(key), value, tol):
                    raise InputError(
                        f"{self.metric.name} differs on the tables {matrix.tolist()} and "
                        f"{other.tolist()}, but a Measure must ignore the order of rows and of "
                        "columns. Fix it, or pass a function of two partitions"
                    )
        self._probed.add(n)

    def shortest_path(self, a: Partition, b: Partition) -> Expression:
        if (key := self._key(a, b)) not in self._lengths:
            self._lengths.update(self._lengths_from(a))
        return Expression(self, ((1, Distance(a, b, self._lengths[key])),))

    def _lengths_from(self, a: Partition) -> dict[Hashable, Number]:
        """The geodesic length from ``a`` to each partition or, if names do not count, each table.

        The relabellings that keep ``a`` keep every weight, so a path between tables lifts to one
        between partitions, of the same length.
        """
        if a.n not in self._weighed:
            self._weighed[a.n] = self._weigh(lattice_of(a))
        lattice, places, weights = self._weighed[a.n]
        kind, examples = self.alike(a, lattice.labels)
        merged, keys = distinct(self._key(a, lattice[i]) for i in examples.tolist())
        arcs = np.column_stack([merged[kind][lattice.edges], places])
        arcs = arcs[distinct_rows(arcs)[1]] if len(arcs) else arcs
        start = keys.index(self._key(a, a))
        fronts = dijkstra(np.vstack([arcs, arcs[:, [1, 0, 2]]]), weights, start, self.metric)
        return {keys[node]: length for length, nodes in fronts for node in nodes}

    def _weigh(self, lattice: Lattice) -> tuple[Lattice, Ints, list[Number]]:
        """A lattice, with each edge's place in a list of weights that are fit to be lengths."""
        places: Ints = np.arange(len(lattice.edges))
        examples = places
        if len(places) and not self.sees_names:
            places, examples = by_first_appearance(edge_shapes(lattice)[0])
        weights = []
        for i, j in lattice.edges[examples].tolist():
            ends = lattice[i], lattice[j]
            up, down = (Distance(x, y, self.value(x, y)) for x, y in (ends, ends[::-1]))
            if not self.metric.equal(up.value, down.value):
                raise NotApplicableError("an edge's weight depends on its direction", up, down)
            if has_symbols(up.value):
                raise NotApplicableError("an edge's weight is a formula", up, down)
            if self.metric.compare(up.value, 0) <= 0 or up.value == math.inf:
                raise NotApplicableError("an edge's weight is not positive and finite", up, down)
            weights.append(up.value)
        return lattice, places, weights


@lru_cache(maxsize=1)
def _kept(token: str) -> list[CachedEvaluator]:
    return []


def _revived(metric: Metric, token: str) -> CachedEvaluator:
    if not (kept := _kept(token)):
        kept.append(CachedEvaluator(metric, token))
    return kept[0]
