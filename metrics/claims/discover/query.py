"""What a search was asked about, and its way to the checker and the prover."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.partition import Partition, from_codes
from partlat.metrics.claims.axioms import resolve
from partlat.metrics.claims.cases import Case, Tuples, all_labels, indices_of, letters
from partlat.metrics.claims.check import local_search
from partlat.metrics.claims.check.arrays import ArrayDomain, spread
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.check.lattice_tables import LatticeTables
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.parser import is_claim, parse
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.walk import metric_for
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.claims.prove.prover import certify, prove
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import Precision
from partlat.metrics.parallel.runner import run

_BATCH = 250_000  # cases
_FEW_TRIES = 1_000
_MOST_NAMED = 5  # points, for a function that must be called on every pair


def read_statement(name: str, given: Any, measures: Measures) -> Tree:
    """The tree of an argument that must be a statement as text."""
    if not isinstance(given, str):
        raise InputError(
            f'{name} must be text, such as "b in between(a, c)", and not {brief(given)}'
        )
    if given.strip() and not is_claim(given):
        raise InputError(
            f'{name} must be written out, as "b in between(a, c)" is, and {brief(given)} is only '
            "a name. For an axiom's counterexamples, put `not` before its formula"
        )
    return parse(given, measures)


def case_at(ground: GroundSet, row: Iterable[int]) -> Case:
    """The partitions at some indices into the lattice of a set."""
    return tuple(from_codes(ground, all_labels(len(ground))[i]) for i in row)


@dataclass(frozen=True)
class Query:
    """Some terms and statements, with the metric and the measures that they are read under."""

    metric: Metric
    measures: Measures
    trees: tuple[Tree, ...]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """In alphabetical order. With none, a case still needs a partition, for its size."""
        return Tree("and", self.trees).variables or ("top",)

    @cached_property
    def _measured(self) -> list[Tree]:
        plain = (one if one.op == "sum" else lowered(one) for one in self.trees)
        return [node for tree in plain for node in tree.walk() if node.op in ("d", "measure")]

    @cached_property
    def metrics(self) -> list[Metric]:
        """The metric, and each measure that is named."""
        return [self.metric, *(metric_for(node, self.metric) for node in self._measured)]

    @property
    def under(self) -> str:
        """The words for the metric, unless the query makes no use of it."""
        is_used = self.metric.is_weighted or any(node.value is None for node in self._measured)
        return f" under {self.metric.title}" if is_used else ""

    @cached_property
    def ground(self) -> GroundSet | None:
        """The only set to search, if there are weights."""
        return next((one.ground for one in self.metrics if one.is_weighted), None)

    @cached_property
    def sees_names(self) -> bool:
        """Whether relabelling the points may change an answer."""
        return not all(one.sees_only_table for one in self.metrics)

    @cached_property
    def evaluator(self) -> CachedEvaluator:
        """It keeps every value, and notes how exactly things were decided."""
        return CachedEvaluator(self.metric)

    def count(self, n: int) -> int:
        """How many cases of n points a search goes through."""
        return Tuples(len(self.variables)).count(n, self.sees_names)

    def grounds(self, n: int) -> list[GroundSet]:
        """The sets of up to n points, or the weighted one. Too many cases are refused."""
        if self.ground is not None:
            limits.CHECK_WEIGHTED.check(n := len(self.ground))
        elif self.sees_names:
            limits.CHECK_NAMED.check(n)
        limits.FIND_POINTS.check(n)
        limits.FIND_CASES.check(self.count(n))
        return list(map(letters, range(1, n + 1))) if self.ground is None else [self.ground]

    def small_grounds(self, most_points: int, most_cases: int) -> list[GroundSet]:
        """The sets that are quick to search in full."""
        n = min(most_points, _MOST_NAMED) if self.sees_names else most_points
        while n > 2 and self.count(n) > most_cases:
            n -= 1
        return self.grounds(n)

    def tables(self, ground: GroundSet) -> LatticeTables:
        """The values among the partitions of one set."""
        self.evaluator.require_order_free(len(ground))
        return LatticeTables(self.evaluator, ground)

    def arrays(self, tables: LatticeTables, rows: Ints) -> ArrayDomain:
        """Many cases at once, each a row of indices into the lattice."""
        return ArrayDomain(tables, dict(zip(self.variables, rows.T, strict=True)))

    def satisfying(
        self, statement: Tree, tables: LatticeTables, ground: GroundSet
    ) -> Iterator[tuple[Ints, int]]:
        """Batches of the cases of a statement, and how many labelled cases each batch stands for.

        A case is a row of indices into the lattice. The first two partitions are taken up to
        relabelling, if names do not count, and the others range over the whole lattice.
        """
        size, free = len(all_labels(len(ground))), max(0, len(self.variables) - 2)
        chunks = Tuples(len(self.variables)).chunks(ground, self.sees_names)
        heads = indices_of(np.concatenate([one.labels for one in chunks]))
        weights = np.concatenate([one.weights for one in chunks])
        step = max(1, _BATCH // size**free)

        def work(_: None, start: int) -> tuple[Ints, int]:
            some = heads[start : start + step]
            which, *others = np.nonzero(spread(tables, self.variables, some).truth(statement))
            return np.column_stack([some[which], *others]), int(weights[start + which].sum())

        label = f"searching, n = {len(ground)}"
        return run(work, None, range(0, len(heads), step), label=label, n_jobs=1)

    def at(self, case: Case) -> Assignment:
        """One case of any size, worked exactly."""
        return Assignment(self.evaluator.sharing(), self.variables, case)

    def holds_exactly(self, statement: Tree, case: Case) -> bool:
        """Whether a statement holds of a case, with no rounding in the decision."""
        d = self.evaluator.sharing()
        holds = Assignment(d, self.variables, case).decide(statement)[0]
        return holds and d.precision is Precision.EXACT

    def named(self, case: Case) -> dict[str, Partition]:
        """A case as users get it."""
        return dict(zip(self.variables, case, strict=True))

    def parse(self, text: str) -> Tree:
        """The tree of a statement that may name the measures."""
        return parse(text, self.measures)

    def certify(self, claim: Tree) -> Proof | None:
        """The proof of a claim, if there is a certificate. No counterexample is sought."""
        return certify(typed(claim), self.metric, measures=self.measures)

    def prove(self, claim: Tree) -> Proof:
        """A proof, a counterexample, or how far the claim was checked."""
        return prove(typed(claim), self.metric, measures=self.measures)

    def counterexample(self, proof: Proof) -> Case:
        """That of a refuted claim."""
        assert proof.verdict is not None
        return self._completed(list(proof.witness or ()), proof.verdict.witness)

    def quick_counterexample(self, claim: Tree, searched: int) -> Case | None:
        """One of more than ``searched`` points, if a short search finds it."""
        _, (definition,) = resolve(typed(claim), self.measures)
        case, _ = local_search.counterexample(self.evaluator, definition, searched, _FEW_TRIES, 0)
        return case and self._completed(definition.variables, case)

    def _completed(self, variables: Sequence[str], case: Case) -> Case:
        """A case, with the top for each variable that its claim left out."""
        given = dict(zip(variables, case, strict=False))
        return tuple(given.get(name, self.evaluator.top(case[0])) for name in self.variables)
