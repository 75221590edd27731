"""The domain of arrays: a claim's tree, decided on many cases of one small lattice at once.

Floats settle the comparisons that have room to spare. The exact domain settles the rest, once for
each distinct set of values.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from partlat.lattice.arrays import Floats, Ints, distinct_rows
from partlat.metrics.claims import cases
from partlat.metrics.claims.axiom import Definition
from partlat.metrics.claims.cases import Case, Chunk
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.check.floats import Approximation, FloatDomain, sifting_float
from partlat.metrics.claims.check.lattice_tables import LatticeTables, Tabulated
from partlat.metrics.claims.language.expressions import Expression
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import PARTITION, guarded, meaning, operator_of
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import TOP, Tree
from partlat.metrics.claims.language.valuation import UndefinedError
from partlat.metrics.numbers.comparison import roughest

_BATCH = 250_000  # cases
_MOST_KEPT = 1_000  # comparisons, whose exact decisions are remembered


class _TermLookup(NamedTuple):
    """One term of a quantity: its sign, its table, and each case's place in that."""

    sign: int
    values: Tabulated
    places: Ints


class ArrayDomain(FloatDomain):
    """Some cases. Each variable is an array of indices into the lattice, and they broadcast.

    ``evaluator`` notes the precision of the decisions. It is the tables' own by default.
    """

    def __init__(
        self,
        tables: LatticeTables,
        variables: Mapping[str, Ints],
        evaluator: CachedEvaluator | None = None,
    ) -> None:
        super().__init__(tables.evaluator.metric, tables.evaluator.metric.tol)
        self._tables, self.variables, self._d = tables, variables, evaluator or tables.evaluator
        self.shape = np.broadcast_shapes((1,), *map(np.shape, variables.values()))
        self._lookups: dict[Tree, list[_TermLookup]] = {}
        self._wanted: Any = None  # the cases whose truth matters, as "and" and "or" go on

    def truth(self, statement: Tree, wanted: Any = True) -> Any:
        """Whether each case satisfies a statement. It is False in those that are not wanted."""
        self._wanted = wanted = np.broadcast_to(wanted, self.shape)
        with np.errstate(all="ignore"):
            return wanted & self.value(guarded(statement))

    def floats(self, term: Tree) -> Floats:
        """A number in each case, in the claim's base, or NaN where it is undefined."""
        with np.errstate(all="ignore"):
            found = np.array(np.broadcast_to(self.value(term).value, self.shape), dtype=float)
        if (unsure := np.isnan(found)).any():
            lookups, exact = self._lookups_in([term]), []
            rows = _rows(lookups, self.shape, np.nonzero(unsure))
            kinds, examples = distinct_rows(rows)
            for row in rows[examples].tolist():
                try:
                    exact.append(sifting_float(self._exactly(lookups, row).number(term)))
                except UndefinedError:
                    exact.append(np.nan)
            found[unsure] = np.array(exact)[kinds]
        return found

    def distinct(self, terms: Iterable[Tree]) -> tuple[Ints, Ints]:
        """Group the cases in which some numbers must be equal: each one's group, and one of each.

        Both go by the cases' flat indices.
        """
        every = np.nonzero(np.ones(self.shape, dtype=bool))
        with np.errstate(all="ignore"):
            return distinct_rows(_rows(self._lookups_in(terms), self.shape, every))

    def case(self, index: int) -> Case:
        """The partitions of the case that has a flat index."""
        places = (np.broadcast_to(one, self.shape).flat[index] for one in self.variables.values())
        return tuple(self._tables.members[place] for place in places)

    # Partitions.

    def visit_variable(self, node: Tree) -> Ints:
        return self.variables[node.value]

    def visit_top(self, node: Tree) -> Ints:
        return np.array(0)

    def visit_bottom(self, node: Tree) -> Ints:
        return np.array(len(self._tables.members) - 1)

    def visit_meet(self, node: Tree, a: Ints, b: Ints) -> Ints:
        return self._tables.meet(a, b)

    def visit_join(self, node: Tree, a: Ints, b: Ints) -> Ints:
        return self._tables.join(a, b)

    # Quantities of partitions, which are looked up.

    def visit_d(self, node: Tree, a: Ints, b: Ints) -> Approximation:
        return self._looked_up(node, [(1, (a, b))])

    visit_measure = visit_d

    def visit_entropy(self, node: Tree, a: Ints, given: Ints) -> Approximation:
        if node.args[1] == TOP:
            return self.of_sizes(node, a)
        return self._looked_up(node, [(1, self.value(Tree("meet", node.args))), (-1, given)])

    def visit_n(self, node: Tree) -> Approximation:
        return self.of_sizes(node, self.value(TOP))

    def of_sizes(self, node: Tree, partition: Ints) -> Approximation:
        return self._looked_up(node, [(1, partition)])

    def _looked_up(self, node: Tree, signed: list[tuple[int, Any]]) -> Approximation:
        values = self._tables.values(node)
        self._d.precision = roughest(self._d.precision, values.precision)
        self._lookups[node] = own = [_TermLookup(k, values, values.places[at]) for k, at in signed]
        first, *rest = ((k * values.floats)[places] for k, _, places in own)
        return Approximation(sum(rest, first), len(own) * values.error)

    def _lookups_in(self, numbers: Iterable[Tree]) -> dict[Tree, list[_TermLookup]]:
        """The quantities that were looked up for some numbers, which settle their exact values."""
        found: dict[Tree, list[_TermLookup]] = {}
        for node in numbers:
            if node.op != "sum":
                self.value(node)
            if node in self._lookups:
                found[node] = self._lookups[node]
            elif PARTITION in operator_of(node).takes:
                found |= self._lookups_in([meaning(node)])
            else:
                found |= self._lookups_in(node.args)
        return found

    def _exactly(self, lookups: Mapping[Tree, list[_TermLookup]], row: Iterable[int]) -> Assignment:
        """The exact domain, told the values of the quantities at these places."""
        exact, places = Assignment(self._d, (), self._tables.members[:1]), iter(row)
        for node, own in lookups.items():
            parts = tuple((sign, values.terms[next(places)]) for sign, values, _ in own)
            exact.known[node] = Expression(self._d, parts)
        return exact

    # Statements. Only the wanted cases are sure.

    def visit_compare(self, node: Tree, left: Approximation, right: Approximation) -> Any:
        gap, allows = np.asarray(left.value - right.value), SIGNS[node.value].allows
        size = np.abs(gap)
        is_clear = (size > left.error + right.error) & (size < np.inf)
        holds = np.where(gap > 0, 1 in allows, -1 in allows)
        # An axis that no term has need not be gone through.
        shape = (1,) * (len(self.shape) - holds.ndim) + holds.shape
        spare = tuple(axis for axis, length in enumerate(shape) if length == 1)
        doubtful = np.nonzero(self._wanted.any(axis=spare, keepdims=True) & ~is_clear)
        if not len(doubtful[0]):
            return holds
        lookups = self._lookups_in(node.args)
        rows = _rows(lookups, shape, doubtful)
        kinds, examples = distinct_rows(rows)
        if len(self._tables.decided) > _MOST_KEPT:
            self._tables.decided = {}
        decided, truths = self._tables.decided.setdefault(node, {}), []
        for row in map(tuple, rows[examples].tolist()):
            if row not in decided:
                decided[row] = self._exactly(lookups, row).value(node).holds
            truths.append(decided[row])
        holds = holds.reshape(shape)
        holds[doubtful] = np.array(truths)[kinds]
        return holds

    def visit_order(self, node: Tree, a: Ints, b: Ints) -> Any:
        masks = self._tables.masks
        return np.asarray(cases.finer(masks[a], masks[b]) if node.value == "<=" else a == b)

    def visit_not(self, node: Tree, inner: Any) -> Any:
        return ~inner

    def visit_iff(self, node: Tree, left: Any, right: Any) -> Any:
        return left == right

    def visit_and(self, node: Tree, parts: Iterator[Any]) -> Any:
        wanted = unsettled = self._wanted
        for truth in parts if unsettled.any() else ():
            self._wanted = unsettled = unsettled & (truth if node.op == "and" else ~truth)
            if not unsettled.any():
                break
        self._wanted = wanted
        return unsettled if node.op == "and" else ~unsettled

    visit_or = visit_and


def _rows(lookups: Mapping[Tree, list[_TermLookup]], shape: tuple[int, ...], chosen: Any) -> Ints:
    """For each chosen case, the places of all the terms."""
    terms = (one for own in lookups.values() for one in own)
    columns = [np.broadcast_to(one.places, shape)[chosen] for one in terms]
    return np.column_stack(columns or [0 * chosen[0]])


def spread(
    tables: LatticeTables,
    variables: Sequence[str],
    heads: Ints,
    evaluator: CachedEvaluator | None = None,
) -> ArrayDomain:
    """The cases whose first variables are the rows of ``heads``, and whose others are anything.

    The heads share the first axis, and each other variable has its own.
    """
    others = [np.arange(len(tables.members))] * (len(variables) - heads.shape[1])
    rows, *axes = np.ix_(np.arange(len(heads)), *others)
    indices = [*(column[rows] for column in heads.T), *axes]
    return ArrayDomain(tables, dict(zip(variables, indices, strict=True)), evaluator)


def search_in_bulk(
    evaluator: CachedEvaluator, axiom: Definition, tree: Tree, chunk: Chunk
) -> tuple[int, Case | None]:
    """How many labelled cases a chunk covers, or the first that fails an axiom's tree."""
    if (n := len(chunk.ground)) not in evaluator.lattice_tables:
        evaluator.lattice_tables[n] = LatticeTables(evaluator, chunk.ground)
    tables, heads, covered = evaluator.lattice_tables[n], cases.indices_of(chunk.labels), 0
    step = max(1, _BATCH // len(tables.members) ** (axiom.arity - heads.shape[1]))
    for start in range(0, len(heads), step):
        batch = spread(tables, axiom.variables, heads[start : start + step], evaluator)
        wanted = np.ones(batch.shape, dtype=bool)
        if axiom.premise:
            a, b, _ = batch.variables.values()
            wanted &= axiom.premise(tables.masks[a], tables.masks[b], tables.masks)
        failed = wanted & ~batch.truth(tree, wanted)
        if failed.any():
            return covered, batch.case(int(failed.argmax()))
        counts = wanted.reshape(len(wanted), -1).sum(axis=1)
        covered += int(counts @ chunk.weights[start : start + step])
    return covered, None
