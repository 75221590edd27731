"""Counterexamples past the exhaustive sizes, by seeded local search and shrinking.

Floats only guide it. A case counts once the claim has failed on it in the checker's arithmetic.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.metrics.claims.axiom import Definition
from partlat.metrics.claims.cases import Case, lettered
from partlat.metrics.claims.check.costs import MOST_UNKNOWN, CostDomain
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.check.floats import takes_floats
from partlat.metrics.claims.check.grouped_cases import GroupedCases, fresh, moved, near_ends
from partlat.metrics.claims.language.operators import guarded, lowered
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import Precision, has_symbols

_TRIES = 20_000
_LONG, _FEW_MEASURES = 200, 4  # nodes and measures of a tree, past which fewer tries are made
_SLOWER = 50  # times, for a metric that sums over all the tables with the same block sizes
_STEPS = 40  # of one walk
_STARTS = 10  # of those steps, which go to choosing where it starts
_WALKS = 100  # that go at once
_HEAT = 0.02
_CONFIRMED = 3  # candidates of one step that are worked exactly
_SIZES = (8, 9, 12, 16, 24, 48)  # points, of which the last get few of the tries
_GROUPED = ((4, 2_000), (6, 200))  # groups in a case, and the most points in each
_GROUPED_SHARE = 25  # one try in so many goes to each of those, and takes as long as three
_FAR = (16, 64, 256, 2_000, 20_000, 200_000)  # points, for the cases near the lattice's ends
_UNSAMPLED = 12  # points, past which a metric that may sample soon does


def may_sample(metric: Metric) -> bool:
    """Whether large tables get estimates, which can refute nothing."""
    return metric.unsampled() != metric


def counterexample(
    evaluator: CachedEvaluator, axiom: Definition, searched: int, tries: int | None, seed: int
) -> tuple[Case | None, int]:
    """A small counterexample of more than ``searched`` points if one is found, and the tries made.

    By default there are as many tries as take a few seconds.
    """
    metrics = [evaluator.evaluator_of(one).metric for one in axiom.measures]
    metrics += [evaluator.metric] if axiom.uses_metric else []
    tree = axiom.tree and lowered(guarded(axiom.tree))
    tree = tree if tree and takes_floats(tree) else None
    pair = lettered([0, 0, 1]), lettered([0, 1, 1])
    if evaluator.metric.is_weighted or any(has_symbols(metric(*pair)) for metric in metrics):
        return None, 0
    if tree is None and axiom.is_ours:
        return None, 0
    is_sampled = any(map(may_sample, metrics))
    if tries is None:
        tries = _default_tries(evaluator, tree) // (_SLOWER if is_sampled else 1)
    most = _UNSAMPLED if is_sampled else max(_FAR) if tree else MOST_UNKNOWN
    search = _LocalSearch(evaluator.sharing(), axiom, tree, searched, seed)
    found = search.find(tries, most) if tries else None
    return None if found is None else found.case(0), tries


def _default_tries(d: CachedEvaluator, tree: Tree | None) -> int:
    if tree is None:
        return _TRIES // 10
    nodes = list(tree.walk())
    # Those that are not additive are worked one case at a time.
    measures = {node for node in nodes if node.op in ("d", "measure")}
    slow = sum(not d.evaluator_of(node).metric.is_additive for node in measures)
    return int(_TRIES / max(1, len(nodes) / _LONG, slow / _FEW_MEASURES))


def _size(found: GroupedCases) -> int:
    return int(found.counts.sum())


class _LocalSearch:
    """Walks that change a case a little at a time, and keep what comes nearer to failing.

    What it finds is a GroupedCases of one case.
    """

    def __init__(
        self, d: CachedEvaluator, axiom: Definition, tree: Tree | None, searched: int, seed: int
    ) -> None:
        self._d, self._axiom, self._tree, self._searched = d, axiom, tree, searched
        self._random = np.random.default_rng(seed)
        self._memory: dict[Any, Any] = {}

    def find(self, tries: int, most: int) -> GroupedCases | None:
        """A counterexample of at most so many points, and the smallest that can be found."""
        steps = max(1, min(_STEPS, tries // 100))
        found = self._near_ends(most)
        fewer = most if found is None else _size(found) - 1
        grouped = tries // steps // _GROUPED_SHARE if most > max(_SIZES) else 0
        for n, walks in self._plan(tries // steps - 3 * len(_GROUPED) * grouped, fewer):
            if smaller := self._afresh(walks, n, 1, steps):
                return self._without_points(smaller, steps)
        for groups, largest in _GROUPED if grouped and found is None else ():
            if found := self._afresh(
                min(grouped, 10 * _WALKS), groups, min(largest, most // groups), steps
            ):
                found = self._with_smaller_groups(found)
                return found if _size(found) > max(_SIZES) else self._without_points(found, steps)
        return found

    def _plan(self, walks: int, most: int) -> Iterator[tuple[int, int]]:
        """Each size of up to ``most`` points, with a number of walks that go at once."""
        larger = (n for n in _SIZES if n > self._searched)
        sizes = sorted({*range(self._searched + 1, self._searched + 4), *larger})
        shares = np.array([min(1, (10 / n) ** 1.5) for n in sizes])
        counts = np.diff(np.rint(np.cumsum([0, *shares]) / shares.sum() * walks)).astype(int)
        for n, count in zip(sizes, counts.tolist(), strict=True):
            for start in range(0, count if n <= most else 0, _WALKS):
                yield n, min(_WALKS, count - start)

    def _fails(self, case: Case) -> bool:
        axiom, d = self._axiom, self._d.sharing()
        if axiom.premise and not axiom.premise(*case):
            return False
        return not all(axiom.demands(d, case)) and d.precision is not Precision.SAMPLED

    def _costs(self, cases: GroupedCases) -> Floats:
        assert self._tree is not None
        with np.errstate(all="ignore"):
            domain = CostDomain(self._d, self._axiom.variables, cases, self._memory)
            return np.asarray(domain.value(self._tree).false)

    def _try(self, cases: GroupedCases) -> tuple[Floats, GroupedCases | None]:
        """Each case's cost, and one that fails, if any does."""
        if self._tree is None:
            costs, rows = np.ones(len(cases.counts)), np.arange(len(cases.counts))
        else:
            costs = self._costs(cases)
            rows = np.flatnonzero(costs == 0)[:_CONFIRMED]
        failing = (cases.take([row]) for row in rows.tolist() if self._fails(cases.case(row)))
        return costs, next(failing, None)

    def _near_ends(self, most: int) -> GroupedCases | None:
        """Many bounds fail only when a point or two move, among a great many."""
        shapes = near_ends(self._random, self._axiom.arity)
        if self._tree is None:  # each is then worked exactly
            shapes = shapes.take(self._random.permutation(len(shapes.counts))[:_WALKS])

        def failing(n: int) -> GroupedCases | None:
            return self._try(
                shapes._replace(counts=shapes.counts * np.array([1, 1, n - 2], dtype=np.int64))
            )[1]

        least = max(self._searched + 1, 3)
        for n in (n for n in _FAR if least <= n <= most):
            if found := failing(n):
                least += bisect.bisect_left(range(least, n), True, key=lambda k: bool(failing(k)))
                return failing(least) or found
            least = n + 1
        return None

    def _afresh(self, walks: int, groups: int, most: int, steps: int) -> GroupedCases | None:
        """Walks that each start from the best of a few random cases."""
        starts = max(1, steps * _STARTS // _STEPS)
        cases = fresh(self._random, walks * starts, self._axiom.arity, groups, most)
        costs, found = self._try(cases)
        if found or steps <= starts:
            return found
        best = costs.reshape(walks, starts).argmin(axis=1) + starts * np.arange(walks)
        return self._walk(cases.take(best), most, steps - starts)

    def _walk(self, cases: GroupedCases, most: int, steps: int) -> GroupedCases | None:
        costs, found = self._try(cases)
        for _ in range(steps - 1):
            if found:
                break
            new = moved(self._random, cases, most)
            new_costs, found = self._try(new)
            kept = new_costs <= costs + self._random.exponential(_HEAT, len(costs))
            for own, other in zip((*cases, costs), (*new, new_costs), strict=True):
                own[kept] = other[kept]
        return found

    def _with_smaller_groups(self, found: GroupedCases) -> GroupedCases:
        """Shrink all the groups together, or else any one, for as long as that works."""
        groups = found.counts.shape[1]
        chosen = np.vstack([np.ones(groups), np.eye(groups)])
        factors = np.concatenate([1 - (1 - 0.5 ** (2.0**k)) * chosen for k in range(3, -8, -1)])
        while True:
            counts = np.unique(np.maximum((found.counts * factors).astype(np.int64), 1), axis=0)
            counts = counts[np.argsort(counts.sum(axis=1), kind="stable")]
            counts = counts[counts.sum(axis=1) < _size(found)]
            smaller = found.take([0] * len(counts))._replace(counts=counts)
            if not len(counts) or (failing := self._try(smaller)[1]) is None:
                return found
            found = failing

    def _without_points(self, found: GroupedCases, steps: int) -> GroupedCases:
        """Drop a point, and walk from there or else start afresh, for as long as that works."""
        labels = found.points(0)
        while (n := labels.shape[-1]) > self._searched + 1:
            shorter = np.array([np.delete(labels, point, axis=1) for point in range(n)])
            starts = GroupedCases.of_points(np.tile(shorter, (max(1, 60 // n), 1, 1)))
            smaller = self._walk(starts, 1, steps) or self._afresh(_WALKS // 2, n - 1, 1, steps)
            if smaller is None:
                break
            labels = smaller.points(0)
        tidy = GroupedCases.of_points(labels[None, :, np.lexsort(labels[::-1])])
        return tidy if self._fails(tidy.case(0)) else GroupedCases.of_points(labels[None])
