"""The prover's domain for the walk over a claim: a number is a quotient of polynomials."""

from __future__ import annotations

import functools
from collections.abc import Collection
from fractions import Fraction
from typing import Any, NoReturn

from partlat.metrics.claims.language.tree import OPPOSITE, Tree, combined, sum_of
from partlat.metrics.claims.language.walk import Domain, metric_for
from partlat.metrics.claims.prove import meets, unknowns
from partlat.metrics.claims.prove.assumptions import (
    Assumption,
    Chooser,
    SignAssumption,
    Wording,
)
from partlat.metrics.claims.prove.formula import MeasureFormula
from partlat.metrics.claims.prove.meets import TOP, Meet, X, Y, meet
from partlat.metrics.claims.prove.polynomial import ONE, Polynomial
from partlat.metrics.claims.prove.quotient import OutsideProver, Quotient
from partlat.metrics.claims.prove.unknowns import POINTS, N, Of, entropy, with_partitions
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.quantity import NATS, Unit

HAS_VALUE = "has_value"  # a statement of the prover's own, whose value is a MeasureFormula
_UNIT = Quotient(ONE)
# The power of a block's share with which each quantity, taken within blocks, adds up to the whole.
_ADDS_UP = {Of.ENTROPY: 1, Of.GUESS_ERROR: 1, Of.MATCH_ERROR: 1, Of.JOINED: 2}


class Reading:
    """How one claim's measures are read. If it ``cites`` the laws of d, d is left unopened."""

    def __init__(self, metric: Metric, cites: bool = False) -> None:
        self.metric, self.cites = metric, cites
        self.formula = functools.cache(self._formula)
        base = Unit.of(NATS, metric.base).base
        self.log_base: Polynomial = ONE
        if isinstance(base, int):
            self.log_base = unknowns.logarithm(ONE * base)
        elif base is not None:
            self.log_base = unknowns.log_constant(Fraction(base))

    def _formula(self, measure: Tree) -> MeasureFormula:
        """The formula of a "d" or a "measure" node that has no arguments."""
        if measure.value:  # it has the weights of d, and may refuse them
            self.metric.with_same_weights(measure.value.given)
        return MeasureFormula.of(metric_for(measure, self.metric))

    def has_value(self, node: Tree) -> Tree | None:
        """The condition that a node is defined, if it is a measure that may not be."""
        # The laws that a proof cites show that d has a value on every pair.
        if node.op not in ("d", "measure") or (self.cites and node.value is None):
            return None
        formula = self.formula(node._replace(args=()))
        return Tree(HAS_VALUE, node.args, formula) if formula.undefined_cases(X, Y) else None

    def in_base(self, nats: Quotient) -> Quotient:
        """A logarithm in the claim's base."""
        return nats if self.log_base == ONE else nats * Quotient(ONE, (self.log_base,))


class PolynomialDomain(Domain):
    """A claim's terms in one case.

    It raises Undecided where the case must be split, and ArithmeticError at an undefined term.
    """

    def __init__(self, reading: Reading, case: Collection[Assumption] = ()) -> None:
        super().__init__()
        self.reading, self.chooser = reading, Chooser(case)

    def assumption(
        self, comparison: Tree, is_goal: bool = False, words: Tree | None = None
    ) -> SignAssumption:
        """A comparison of numbers by any sign but !=, which the claim may put in other words."""
        left, right = comparison.args[::-1] if "<" in comparison.value else comparison.args
        gap = combined((1, left), (-1, right))
        value: Quotient = self.value(gap)
        power = max(value.numerator.powers_of(POINTS), default=0)
        values = {one: self.known[one] for one in gap.args}
        wording = Wording(
            words or comparison,
            comparison._replace(value=OPPOSITE[comparison.value]),
            is_goal,
            gap,
            (N**-power, *value.denominators) if power else value.denominators,
            tuple((node, (own.numerator, *own.denominators)) for node, own in values.items()),
            tuple(dict.fromkeys(self.chooser.choices)),
        )
        sign = comparison.value.replace("<", ">")
        return SignAssumption(unknowns.without_n(value.numerator), sign, wording)

    def apply(self, node: Tree, *values: Any) -> NoReturn:
        raise OutsideProver(f"it has no facts about {node.op}")

    # Partitions.

    def visit_variable(self, node: Tree) -> Meet:
        return meets.variable(node.value)

    def visit_top(self, node: Tree) -> Meet:
        return TOP

    def visit_bottom(self, node: Tree) -> Meet:
        return meets.BOTTOM

    def visit_meet(self, node: Tree, x: Meet, y: Meet) -> Meet:
        return meet(x, y)

    def visit_join(self, node: Tree, x: Meet, y: Meet) -> Meet:
        return meets.join(x, y)

    # Numbers that measure partitions.

    def visit_d(self, node: Tree, x: Meet, y: Meet) -> Quotient:
        reading = self.reading
        if reading.cites and node.value is None:
            return Quotient(unknowns.distance(x, y))
        metric = metric_for(node, reading.metric)
        return self._in_unit(reading.formula(node._replace(args=())).at(x, y, self.chooser), metric)

    visit_measure = visit_d

    def _in_unit(self, value: Quotient, metric: Metric) -> Quotient:
        return self.reading.in_base(value) if metric.unit.natural == NATS else value

    def visit_entropy(self, node: Tree, x: Meet, given: Meet) -> Quotient:
        return self.reading.in_base(Quotient(entropy(meet(x, given)) - entropy(given)))

    def visit_n(self, node: Tree) -> Quotient:
        if self.reading.metric.is_weighted:
            raise OutsideProver("it has no facts about n under weights")
        return Quotient(N)

    def visit_blocks(self, node: Tree, x: Meet) -> Quotient:
        return Quotient(unknowns.blocks(x))

    def visit_blockwise(self, node: Tree, x: Meet, y: Meet, within: Meet) -> Quotient:
        """The distances within blocks, where the formula is a sum of quantities that add up."""
        metric, power = self.reading.metric, node.value
        formula = self.reading.formula(Tree("d"))
        if not _adds_up(formula, power):
            raise OutsideProver(f"{metric.name} does not add up over blocks with that power")
        inside = formula.at(x, y, self.chooser).numerator
        whole = with_partitions(inside, lambda one: meet(one, within))
        # Within a block, the top is that block: it has the entropy 0, and joins all its pairs.
        whole -= sum(k for monomial, k in inside.terms if _is_entropy(monomial)) * entropy(within)
        constant = sum(k for monomial, k in inside.terms if not monomial)
        if power == 2:
            whole += constant * (unknowns.joined(within) - 1)
        return self._in_unit(Quotient(whole), metric)

    # Arithmetic.

    def visit_sum(self, node: Tree, *values: Quotient) -> Quotient:
        factors, constant = node.value
        if not all(isinstance(one, int | Fraction) for one in (*factors, constant)):
            raise OutsideProver("a constant is not a rational number")
        return Quotient.sum([*zip(factors, values, strict=True), (constant, _UNIT)])

    def visit_product(self, node: Tree, x: Quotient, y: Quotient) -> Quotient:
        return x * y

    def visit_quotient(self, node: Tree, x: Quotient, y: Quotient) -> Quotient:
        return x * y.inverse(self.chooser)

    def visit_power(self, node: Tree, x: Quotient, exponent: Quotient) -> Quotient:
        power = None if exponent.denominators else exponent.numerator.number
        if not isinstance(power, int):
            raise OutsideProver("a power is not a whole number")
        total, square = _UNIT, x.inverse(self.chooser) if power < 0 else x
        for place, digit in enumerate(reversed(f"{abs(power):b}")):
            square = square * square if place else square
            total = total * square if digit == "1" else total
        return total

    def visit_log(self, node: Tree, x: Quotient) -> Quotient:
        return self.reading.in_base(x.log(self.chooser))

    def visit_max(self, node: Tree, *values: Quotient) -> Quotient:
        return values[self._extreme(node.args, ">=")]

    def visit_min(self, node: Tree, *values: Quotient) -> Quotient:
        return values[self._extreme(node.args, "<=")]

    def visit_abs(self, node: Tree, x: Quotient) -> Quotient:
        return Quotient.sum([(-1, x)]) if self._extreme((node.args[0], sum_of([])), ">=") else x

    def _extreme(self, terms: tuple[Tree, ...], sign: str) -> int:
        """The place of the greatest term, or of the least."""
        options = [
            tuple(self.assumption(Tree("compare", (one, other), sign)) for other in terms)
            for one in terms
        ]
        return self.chooser.choose(options)


def _adds_up(formula: MeasureFormula, power: Any) -> bool:
    """Whether a formula is one sum, of terms that each add up over blocks with this power."""
    (_, value), *others = formula.branches
    if others or value is None or value.denominators or power not in (1, 2):
        return False
    return all(
        len(monomial) == 1 and monomial[0][1] == 1 and _ADDS_UP.get(monomial[0][0].of) == power
        for monomial, _ in value.numerator.terms
        if monomial
    )


def _is_entropy(monomial: Any) -> bool:
    return any(unknown.of == Of.ENTROPY for unknown, _ in monomial)
