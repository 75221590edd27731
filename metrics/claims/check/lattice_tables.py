"""Meets, joins and the quantities of a claim, as tables over all the partitions of one set."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from partlat.lattice.arrays import Floats, Ints, distinct, frozen
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.tables.orbits import labels_key, neighbour_swaps, spread_row
from partlat.metrics.claims import cases
from partlat.metrics.claims.cases import Case
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.check.floats import ROUNDING, TINY, sifting_float
from partlat.metrics.claims.check.rounding import margin
from partlat.metrics.claims.language.expressions import Known
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.tree import TOP, Tree, variable
from partlat.metrics.numbers.comparison import Precision, precision_of
from partlat.metrics.parallel.runner import run
from partlat.metrics.results.working import Distance

_NAMES = ("x", "y")


@lru_cache(maxsize=8)
def _table_numbers(n: int) -> Ints:
    """For each pair of partitions of n points, the place of its table in ``ordered_tables``."""
    labels = cases.all_labels(n)
    number = {key: i for i, key in enumerate(cases.ordered_tables(n)[0])}
    moves = neighbour_swaps(labels)
    numbers = np.empty((len(labels), len(labels)), dtype=np.int16)
    for first in map(cases.with_sizes, cases.block_sizes(n)):
        group, examples = cases.alike_against(cases.free_to_swap(first), labels)
        found = [number[labels_key(first.tolist(), row)] for row in labels[examples].tolist()]
        place = cases.indices_of(first[None]).item()
        numbers[place] = np.array(found)[group]
        spread_row(numbers, place, moves)
    return frozen(numbers)


@cache
def _merges(n: int) -> tuple[Ints, Ints]:
    """Each partition with the blocks of points i and j merged; and each point's block's first."""
    labels = cases.all_labels(n)
    same = labels[:, :, None] == labels[:, None, :]
    merged = np.where(same[:, None], labels[:, :, None, None], labels[:, None, None, :])
    return cases.indices_of(merged), same.argmax(axis=2)


class Tabulated(NamedTuple):
    """A quantity of every partition or pair, as places in a list of terms with distinct values."""

    places: Ints
    terms: Sequence[Distance | Known]
    floats: Floats  # in the claim's base
    error: float  # the most that one of those may be off
    precision: Precision


def _term(shared: tuple[CachedEvaluator, Tree], case: Case) -> Distance | Known:
    evaluator, quantity = shared
    if quantity.op == "d" and not quantity.value:  # by far the most common, so it goes directly
        return Distance(case[0], case[1], evaluator.value(*case))
    term: Distance | Known = Assignment(evaluator, _NAMES, case).value(quantity).parts[0][1]
    return term


class LatticeTables:
    """What claims need of one lattice. A partition is its index in ``cases.all_labels``."""

    def __init__(self, evaluator: CachedEvaluator, ground: GroundSet) -> None:
        self.evaluator, self.n = evaluator, len(ground)
        self.members, self.masks = cases.all_partitions(ground), cases.all_masks(self.n)
        self.decided: dict[Tree, dict[tuple[int, ...], bool]] = {}  # by the places of its terms
        self._values: dict[tuple[str, Any], Tabulated] = {}

    def meet(self, a: Ints, b: Ints) -> Ints:
        """The common refinements."""
        return cases.indices_of_masks(self.masks[a] & self.masks[b], self.n)

    def join(self, a: Ints, b: Ints) -> Ints:
        """The common coarsenings."""
        merged, first = _merges(self.n)
        for point in range(1, self.n):
            a = merged[a, point, first[b, point]]
        return a

    def values(self, quantity: Tree) -> Tabulated:
        """A measure by the indices of two partitions, or another quantity by that of one."""
        key = quantity.op, quantity.value
        if key not in self._values:
            x, y = map(variable, _NAMES)
            if quantity.op in ("d", "measure"):
                found = self._tabulate(quantity._replace(args=(x, y)), *self._pairs(quantity))
            else:
                kinds, examples = self.evaluator.alike(self.members[0], cases.all_labels(self.n))
                own = quantity._replace(args=(x, TOP)[: len(quantity.args)])
                found = self._tabulate(own, kinds, [(self.members[i],) for i in examples.tolist()])
            self._values[key] = found
        return self._values[key]

    def _pairs(self, quantity: Tree) -> tuple[Ints, list[Case]]:
        """The pairs that must be measured, and which of them stands for each pair."""
        if self.evaluator.evaluator_of(quantity).sees_names:
            pairs: list[Case] = list(itertools.product(self.members, repeat=2))
            return np.arange(len(pairs)).reshape(len(self.members), -1), pairs
        indices = cases.indices_of(cases.ordered_tables(self.n)[1]).tolist()
        return _table_numbers(self.n), [(self.members[i], self.members[j]) for i, j in indices]

    def _tabulate(self, quantity: Tree, kinds: Ints, examples: list[Case]) -> Tabulated:
        d = self.evaluator
        terms = list(run(_term, (d, quantity), examples, label="measuring", n_jobs=1))
        places, _ = distinct((type(term.value), term.value) for term in terms)
        kept = [terms[i] for i in np.unique(places, return_index=True)[1].tolist()]
        floats = np.array([sifting_float(term.value) for term in kept])
        errors = ROUNDING * np.abs(floats) + [2 * margin(term, d.metric) for term in kept]
        error, unit = errors[np.isfinite(errors)].max(initial=TINY), float(d.one.value)
        precision = precision_of(term.value for term in kept)
        return Tabulated(
            places.astype(np.uint16)[kinds], kept, floats / unit, error / unit, precision
        )
