"""The steps by which axioms reduce any distance to simpler ones, as in Meilă's proofs.

A step is available when it is a sum of multiples of the axioms' instances on two arbitrary
partitions. So it does not matter what an axiom is called, or how it is written.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from partlat.metrics.claims.axiom import Definition
from partlat.metrics.claims.language.walk import UnsupportedError
from partlat.metrics.claims.solve.block_formula import CELLS, ENTROPY, LARGEST, N
from partlat.metrics.claims.solve.generic import (
    BOTTOM_MARK,
    Clause,
    Generic,
    GenericDomain,
    clauses,
    name_of,
    parameters,
    refinements,
)
from partlat.metrics.numbers.linear_program import Row, combination

_TOP, _A, _B, _BOTH, _BOTTOM = map(frozenset, ("", "a", "b", "ab", "ab" + BOTTOM_MARK))
_MOST_VARIABLES = 4  # each takes five values


class Reduction(NamedTuple):
    """The ``axioms`` that give a step, and the formula that it gives, if any."""

    axioms: tuple[str, ...]
    value: Any = None


@dataclass(frozen=True)
class Reductions:
    """Each step that some axioms allow, or None."""

    # d(a, b) = d(a, a & b) + d(b, a & b), which also makes d symmetric and d(a, a) = 0
    through_refinement: Reduction | None = None
    # d(C, C') = Σ share**value · d(top, C' within a block of C)
    by_blocks: Reduction | None = None
    # d(top, C) + d(C, bottom) = d(top, bottom)
    between_ends: Reduction | None = None
    # d(top, bottom) = value, in N
    span: Reduction | None = None
    # d(top, C) = value, in N and in the CELLS, LARGEST and ENTROPY of C
    from_top: Reduction | None = None


def _d(x: Generic, y: Generic) -> Any:
    return sympy.Symbol(f"d({name_of(x)}, {name_of(y)})", real=True)


def _blockwise(x: Generic, y: Generic, within: Generic, power: Any) -> Any:
    return sympy.Symbol(f"Σ {_d(x, y)} in {name_of(within)} to the {power}", real=True)


class _Unknown(GenericDomain):
    """A symbol for each distance. It notes the symbols and the powers that it meets."""

    def __init__(self, values: dict[str, Generic], log_base: Any) -> None:
        super().__init__(values, log_base)
        self.bottom = _BOTTOM
        self.unknowns: set[Any] = set()
        self.powers: list[Any] = []

    def distance(self, x: Generic, y: Generic) -> Any:
        self.unknowns.add(unknown := _d(x, y))
        return unknown

    def blockwise(self, x: Generic, y: Generic, within: Generic, power: Any) -> Any:
        self.powers.append(power)
        self.unknowns.add(unknown := _blockwise(x, y, within, power))
        return unknown

    def meets(self, clause: Clause) -> bool:
        """Whether every premise holds, whatever a and b are."""
        for premise in clause.premises:
            if premise.op == "equal_blocks":
                holds = self.equal_blocks(self.value(premise.args[0])) is not None
            else:
                pairs = refinements(premise)
                holds = pairs is not None and all(self.value(x) >= self.value(y) for x, y in pairs)
            if not holds:
                return False
        return True


class _Instance(NamedTuple):
    axiom: str
    gap: Any  # it is 0
    unknowns: set[Any]
    powers: list[Any]


def _instances(axiom: Definition, log_base: Any) -> Iterator[_Instance]:
    tree = axiom.tree
    if tree is None or axiom.lacks_premise or len(names := tree.variables) > _MOST_VARIABLES:
        return
    for clause in clauses(tree):
        for values in itertools.product((_A, _B, _BOTH, _TOP, _BOTTOM), repeat=len(names)):
            domain = _Unknown(dict(zip(names, values, strict=True)), log_base)
            try:
                if domain.meets(clause):
                    gap = sympy.expand_mul(domain.gap(clause.conclusion))
                    yield _Instance(axiom.name, gap, domain.unknowns, domain.powers)
            except UnsupportedError:
                continue


class _Span:
    """The instances that only add up distances, with rational factors."""

    def __init__(self, instances: Sequence[_Instance]) -> None:
        self._columns: dict[Any, int] = {}
        self._rows: dict[Any, tuple[str, Row]] = {}
        for one in instances:
            terms = one.gap.as_coefficients_dict()
            if terms.keys() <= one.unknowns and one.gap not in self._rows:
                self._rows[one.gap] = (one.axiom, self._row(one.gap))

    def _row(self, gap: Any) -> Row:
        return {
            self._columns.setdefault(unknown, len(self._columns)): Fraction(int(k.p), int(k.q))
            for unknown, k in gap.as_coefficients_dict().items()
        }

    def axioms_for(self, gap: Any, free: Sequence[str] = ()) -> tuple[str, ...] | None:
        """Few axioms from which it follows that gap = 0, besides the ``free`` ones."""
        target = self._row(gap)

        def follows(names: Sequence[str]) -> bool:
            rows = [row for axiom, row in self._rows.values() if axiom in (*names, *free)]
            return combination(rows, target) is not None

        needed = list(dict.fromkeys(axiom for axiom, _ in self._rows.values()))
        if not follows(needed):
            return None
        for axiom in needed[::-1]:
            if follows(fewer := [one for one in needed if one != axiom]):
                needed = fewer
        return tuple(needed) or tuple(free)


def _given(instances: Sequence[_Instance], x: Generic, known: set[Any]) -> Reduction | None:
    """d(top, x) as a formula in some known symbols, where d is symmetric and d(y, y) = 0."""
    wanted = _d(_TOP, x)
    same = {_d(x, _TOP): wanted} | {_d(y, y): 0 for y in (_TOP, _A, _B, _BOTH, _BOTTOM)}
    for one in instances:
        gap = sympy.sympify(one.gap.xreplace(same))
        factor = gap.diff(wanted)
        if factor.is_nonzero and factor.free_symbols <= known:
            value = -gap.subs(wanted, 0) / factor
            if value.free_symbols - parameters(value) <= known:
                return Reduction((one.axiom,), value)
    return None


def reductions_of(axioms: Sequence[Definition], log_base: Any) -> Reductions:
    """The steps that follow from some axioms. Each rests on the first."""
    instances = [one for axiom in axioms for one in _instances(axiom, log_base)]
    span = _Span(instances)
    first = span.axioms_for(_d(_A, _B) - _d(_A, _BOTH) - _d(_B, _BOTH))
    if first is None:
        return Reductions()
    by_blocks = None
    for power in dict.fromkeys(power for one in instances for power in one.powers):
        if names := span.axioms_for(_d(_A, _BOTH) - _blockwise(_A, _BOTH, _A, power), first):
            by_blocks = Reduction(names, power)
            break
    ends = span.axioms_for(_d(_TOP, _A) + _d(_A, _BOTTOM) - _d(_TOP, _BOTTOM), first)
    sizes = _Unknown({}, log_base).sizes(_A)
    if from_top := _given(instances, _A, {N, *sizes}):
        renamed = dict(zip(sizes, (CELLS, LARGEST, ENTROPY), strict=True))
        from_top = from_top._replace(value=from_top.value.xreplace(renamed))
    return Reductions(
        through_refinement=Reduction(first),
        by_blocks=by_blocks,
        between_ends=Reduction(ends) if ends else None,
        span=_given(instances, _BOTTOM, {N}),
        from_top=from_top,
    )
