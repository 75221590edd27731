"""What some axioms force for every n: one distance, a family, or none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import sympy

from partlat.metrics.claims.axiom import Definition
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.claims.prove.prover import prove
from partlat.metrics.claims.solve.block_formula import CELLS, ENTROPY, LARGEST, BlockFormula, N
from partlat.metrics.claims.solve.candidate import (
    ANY_SPAN,
    Candidate,
    Condition,
    conditions,
    is_zero,
)
from partlat.metrics.claims.solve.generic import parameters
from partlat.metrics.claims.solve.reductions import Reductions, reductions_of
from partlat.metrics.core.measure import Measure
from partlat.metrics.numbers.comparison import logarithm_of, to_sympy
from partlat.metrics.numbers.quantity import NATS, Unit

MULTIPLE = sympy.Symbol("c")


class NoTheoremError(Exception):
    """Nothing was derived. It holds the ``reason`` of an open Proof, and a sentence on why."""

    def __init__(self, reason: str, why: str) -> None:
        super().__init__(why)
        self.reason = reason


class Failure(NamedTuple):
    """An ``axiom`` that the only candidate breaks, at ``n`` points."""

    axiom: str
    n: int
    condition: Condition | None = None
    at: dict[Any, int] | None = None


@dataclass(frozen=True)
class Theorem:
    """The reductions, the candidate that they leave, and how it fares under each axiom."""

    axioms: tuple[Definition, ...] = field(compare=False)
    base: float | None
    reductions: Reductions
    candidate: Candidate
    free_scale: str | None  # the axiom that asks only for a scale that never falls
    identities: tuple[tuple[str, tuple[Condition, ...]], ...] = ()
    proofs: tuple[tuple[str, Proof], ...] = field(default=(), compare=False)
    failure: Failure | None = None

    @property
    def status(self) -> Literal["unique", "family", "inconsistent"]:
        """How many distances satisfy the axioms."""
        if self.failure:
            return "inconsistent"
        is_fixed = self.reductions.from_top or self.candidate.span not in (None, ANY_SPAN)
        return "unique" if is_fixed and not self.free_scale else "family"

    @property
    def measure(self) -> Measure:
        """The candidate: in nats if it is a sum of logarithms, and otherwise with no unit."""
        formula = self.candidate.formula
        assert formula is not None
        scale = _log_of(self.base)
        in_nats = BlockFormula(scale * formula.block, scale * formula.cell)
        if formula.block.has(sympy.log, ENTROPY) and in_nats.is_in_nats:
            return Measure("solution", in_nats, unit=NATS, symmetric=True)
        return Measure("solution", formula, symmetric=True)


def _log_of(base: float | None) -> Any:
    base = Unit.of(NATS, base).base
    return sympy.S.One if base is None else to_sympy(logarithm_of(base))


def derive(axioms: Sequence[Definition], base: float | None) -> Theorem:
    """Reduce the axioms to a candidate, and put it back into each. Or raise NoTheoremError."""
    for axiom in axioms:
        _refuse_symbolic_divisors(axiom)
    reductions = reductions_of(axioms, _log_of(base))
    candidate, free_scale = _candidate(reductions, axioms, _log_of(base))
    theorem = Theorem(tuple(axioms), base, reductions, candidate, free_scale)
    identities, failures, left = [], [], []
    for axiom in axioms:
        if free_scale and axiom.has_free_scale:
            continue
        needed = None if axiom.tree is None else conditions(candidate, axiom.tree, _log_of(base))
        unmet = [one for one in needed or () if not one.is_identity]
        if needed is None:
            left.append(axiom)
        elif not unmet:
            identities.append((axiom.name, tuple(needed)))
        elif theorem.status == "unique" and not axiom.lacks_premise:
            failures += [_failure(axiom.name, one) for one in unmet]
        else:
            left.append(axiom)
    if failures:
        return replace(theorem, failure=min(failures, key=lambda one: one.n))
    return _with_proofs(replace(theorem, identities=tuple(identities)), left)


def _refuse_symbolic_divisors(axiom: Definition) -> None:
    """A traced axiom asks that each doubtful divisor is not 0, and nothing says so of a symbol."""
    for node in axiom.tree.walk() if axiom.tree else ():
        if node.value == "!=" and any(one.op == "symbol" for one in node.walk()):
            raise NoTheoremError(
                "no certificate",
                f"{axiom.name} needs {as_math(node).text}, but a symbol may have any value. "
                "Put a number in its place, or leave out the divisor.",
            )


def _candidate(
    steps: Reductions, axioms: Sequence[Definition], log_base: Any
) -> tuple[Candidate, str | None]:
    """What the steps leave, and the axiom with a free scale if that was used."""
    if not (steps.through_refinement and steps.by_blocks):
        missing = "A4(q)" if steps.through_refinement else "A3"
        raise NoTheoremError(
            "outside the prover",
            f"A proof needs axioms that imply A3 and A4(q), and no way to {missing} was found.",
        )
    power = steps.by_blocks.value
    if steps.from_top:
        if not is_zero(steps.from_top.value.subs({CELLS: 1, LARGEST: 1, ENTROPY: 0})):
            raise NoTheoremError(
                "no certificate", f"{steps.from_top.axioms[0]} does not give d(top, top) = 0."
            )
        return Candidate(power, from_top=steps.from_top.value), None
    if not steps.between_ends:
        return Candidate(power), None
    if steps.span:
        return Candidate(power, span=steps.span.value), None
    free_scale = next((one.name for one in axioms if one.has_free_scale), None)
    if free_scale is None:
        return Candidate(power, span=ANY_SPAN), None
    if parameters(power):
        raise NoTheoremError("outside the prover", f"{free_scale} needs a number for the power.")
    # h(Km) = h(K) + K**(1 − q)·h(m). At q = 1 that is the paper's Lemma 8. At any other q, swapping
    # K and m shows that h(K)/(1 − K**(1 − q)) is a constant.
    rising = sympy.sign(power - 1) * (1 - N ** (1 - power))
    span = sympy.log(N) / log_base if power == 1 else rising
    return Candidate(power, span=MULTIPLE * span), free_scale


def _failure(axiom: str, condition: Condition) -> Failure:
    """The smallest size at which a condition fails, whatever values its symbols have."""
    for at in condition.failures():
        gap = (condition.left - condition.right).subs(at)
        if gap.is_zero is False:
            return Failure(axiom, int(sympy.prod(at.values())), condition, at)
        if parameters(gap):
            symbols = ", ".join(sorted(map(str, parameters(gap))))
            raise NoTheoremError(
                "no certificate",
                f"Whether there is a solution depends on {symbols}: {axiom} needs "
                f"{sympy.factor_terms(sympy.expand_log(gap))} = 0.",
            )
    raise NoTheoremError("no certificate", f"It was not decided whether {axiom} can hold.")


def _with_proofs(theorem: Theorem, axioms: Sequence[Definition]) -> Theorem:
    """Give the prover the axioms that algebra left."""
    proofs = []
    for axiom in axioms:
        formula = theorem.candidate.formula
        if theorem.status != "unique" or formula is None or parameters(formula.block):
            raise NoTheoremError(
                "outside the prover",
                f"The prover takes one distance at a time, so {axiom.name} was not tried.",
            )
        proof = prove(axiom, theorem.measure, base=theorem.base)
        if proof.status == "open":
            raise NoTheoremError(
                proof.reason or "no certificate",
                f"At most one distance is left, but {axiom.name} was not proved of it.",
            )
        if not proof:
            assert proof.n is not None
            failure = Failure(axiom.name, proof.n)
            return replace(theorem, proofs=((axiom.name, proof),), failure=failure)
        proofs.append((axiom.name, proof))
    return replace(theorem, proofs=tuple(proofs))
