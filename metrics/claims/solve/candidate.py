"""The only distances that the reductions leave, and whether they satisfy an axiom for every n."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy

from partlat.metrics.claims.language.operators import guarded
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.walk import UnsupportedError
from partlat.metrics.claims.solve.block_formula import (
    CELLS,
    ENTROPY,
    LARGEST,
    SHARE,
    BlockFormula,
    N,
    expanded,
)
from partlat.metrics.claims.solve.generic import (
    Clause,
    Generic,
    GenericDomain,
    K,
    clauses,
    name_of,
    parameters,
    refinements,
)

M = sympy.Symbol("m", positive=True, integer=True)  # the points in each of K equal blocks
ANY_SPAN = sympy.Function("g", real=True)(N)
_LARGEST_TRIED = 200  # points, in the search for a size at which an equation fails


@dataclass(frozen=True)
class Candidate:
    """A distance with A3 and A4(``power``), and with one of two ways to go on.

    Either it has A2, and d(top, bottom) is ``span``; or d(top, C) is ``from_top``. With neither,
    it stands for every distance that has those two axioms.
    """

    power: Any
    span: Any = None
    from_top: Any = None

    def span_at(self, size: Any) -> Any:
        """d(top, bottom) on so many points."""
        if self.span == ANY_SPAN and size == 1:
            return sympy.S.Zero
        return self.span.subs(N, size)

    @property
    def formula(self) -> BlockFormula | None:
        """The closed form."""
        weight = SHARE**self.power
        if self.span is not None:
            return BlockFormula.additive(weight * self.span_at(SHARE * N))
        if self.from_top is None:
            return None
        within_block = {N: SHARE * N, LARGEST: LARGEST / SHARE}
        return BlockFormula(expanded(weight * self.from_top.xreplace(within_block)))


class _CandidateDomain(GenericDomain):
    """A candidate's distances among partitions that meet some premises, and are else arbitrary."""

    def __init__(self, candidate: Candidate, clause: Clause, log_base: Any) -> None:
        names = Tree("and", (*clause.premises, clause.conclusion)).variables
        super().__init__({name: frozenset([name]) for name in names}, log_base)
        self._candidate = candidate
        self._rules: list[tuple[Generic, ...]] = []
        orders = [one for one in clause.premises if refinements(one)]
        pairs = [pair for one in orders for pair in refinements(one) or ()]
        self._rules = [tuple(map(self.value, pair)) for pair in pairs]
        self.known.clear()
        self.values = {name: self._closed(one) for name, one in self.values.items()}
        self.top = self._closed(self.top)
        if self.top == self.bottom:
            raise UnsupportedError("it holds for one point alone")
        uniform = [one for one in clause.premises if one.op == "equal_blocks"][:1]
        self.uniform = self.value(uniform[0].args[0]) if uniform else None
        if any(guarded(one) != one for one in clause.premises):
            raise UnsupportedError("a premise may have no value, and the axiom would then fail")
        # Leaving a premise out asks for more: that can prove a clause, and cannot refute it.
        self.has_all_premises = len(orders) + len(uniform) == len(clause.premises)

    def _closed(self, x: Generic) -> Generic:
        """A partition with the name of each variable that the premises put above it."""
        while more := [coarser for finer, coarser in self._rules if finer <= x and coarser - x]:
            x = x.union(*more)
        return x

    def visit_meet(self, node: Tree, x: Generic, y: Generic) -> Generic:
        return self._closed(x | y)

    def distance(self, x: Generic, y: Generic) -> Any:
        both = self._closed(x | y)
        return self._down(x, both) + self._down(y, both)

    def _down(self, coarser: Generic, finer: Generic) -> Any:
        candidate = self._candidate
        if coarser == finer:
            return sympy.S.Zero
        if candidate.span is not None:
            return self._height(coarser) - self._height(finer)
        if coarser == self.top and candidate.from_top is not None:
            sizes = zip((CELLS, LARGEST, ENTROPY), self.sizes(finer), strict=True)
            return candidate.from_top.xreplace(dict(sizes))
        return sympy.Symbol(f"d({name_of(coarser)}, {name_of(finer)})", real=True)

    def _height(self, x: Generic) -> Any:
        """Σ share**power · span, over the blocks."""
        count = self.equal_blocks(x)
        if count is None:
            return sympy.Symbol(f"height({name_of(x)})", real=True)
        return count ** (1 - self._candidate.power) * self._candidate.span_at(N / count)

    def blockwise(self, x: Generic, y: Generic, within: Generic, power: Any) -> Any:
        is_own = power == self._candidate.power and x >= within and y >= within
        if not (is_own or within == self.top):
            raise UnsupportedError("it has other weights, or other blocks")
        return self.distance(x, y)


class Condition(NamedTuple):
    """Two formulas in n, or in K and m, that must be equal for a candidate to satisfy an axiom."""

    left: Any
    right: Any

    @property
    def is_identity(self) -> bool:
        """Whether they are equal at every size."""
        return is_zero(self.left - self.right)

    def failures(self) -> Iterator[dict[Any, int]]:
        """The sizes at which they are not the same formula, the smallest first."""
        has_blocks = (self.left - self.right).has(K, M)
        for n in range(1, _LARGEST_TRIED + 1):
            splits = [{K: k, M: n // k} for k in sympy.divisors(n)] if has_blocks else [{N: n}]
            yield from (at for at in splits if not is_zero((self.left - self.right).subs(at)))


def is_zero(expression: Any) -> bool:
    """Whether algebra shows an expression to be 0."""
    simpler = expanded(expression)
    return bool(simpler == 0 or (not simpler.is_nonzero and sympy.cancel(simpler) == 0))


def conditions(candidate: Candidate, statement: Tree, log_base: Any) -> list[Condition] | None:
    """What must be so for a candidate to satisfy a statement. None if algebra cannot say."""
    found = []
    for clause in clauses(statement):
        try:
            values = _CandidateDomain(candidate, clause, log_base)
            gap = values.gap(clause.conclusion)
        except UnsupportedError:
            return None
        sides = [values.value(side) for side in clause.conclusion.args]
        if is_equal_blocks := values.uniform not in (None, values.top, values.bottom):
            gap, *sides = (one.subs(N, K * M) for one in (gap, *sides))
        if is_zero(gap) and not is_equal_blocks:
            continue
        has_sizes_only = all(one.free_symbols - parameters(one) <= {N, K, M} for one in sides)
        if has_sizes_only and values.has_all_premises and not gap.has(ANY_SPAN.func):
            found.append(Condition(*sides))
        elif not is_zero(gap):
            return None
    return found
