"""Lemmas, and their check in exact arithmetic. It uses nothing of the search for them."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias

from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.assumptions import (
    Assumption,
    SignAssumption,
    equal_pairs,
    truth_of,
)
from partlat.metrics.claims.prove.cases import Assumptions, cannot_fail
from partlat.metrics.claims.prove.domain import Reading
from partlat.metrics.claims.prove.facts import FACTS, Needs
from partlat.metrics.claims.prove.meets import (
    BOTTOM,
    JOIN,
    Generator,
    Meet,
    generators_in,
    variable,
)
from partlat.metrics.claims.prove.polynomial import ONE, Polynomial
from partlat.metrics.claims.prove.unknowns import (
    POINTS,
    N,
    Of,
    Unknown,
    all_unknowns,
    evident_signs,
    expanded,
    with_partitions,
)

Renaming: TypeAlias = tuple[tuple[str, str], ...]  # each variable, and the one in its place


@dataclass(frozen=True)
class Premise:
    """A polynomial that is not negative: a fact ``about`` some things, or an assumption's own.

    An equation may be ``negated``. A positive count may be ``rounded``: it is at least 1.
    """

    source: str | SignAssumption
    about: tuple[Any, ...] = ()
    negated: bool = False
    rounded: bool = False

    @property
    def sign(self) -> str:
        """How it stands to 0."""
        own = FACTS[self.source] if isinstance(self.source, str) else self.source
        return ">=" if self.rounded else own.sign

    @property
    def needs(self) -> Needs:
        """What it needs of the weights."""
        own = FACTS[self.source].needs if isinstance(self.source, str) else Needs.NOTHING
        return max(own, Needs.WHOLE_WEIGHTS) if self.rounded else own

    @property
    def is_about_numbers(self) -> bool:
        """Whether it is a fact about logarithms or roots, and not about partitions."""
        return isinstance(self.source, str) and FACTS[self.source].takes != "partitions"

    @property
    def condition(self) -> Assumption | None:
        """The assumption that it rests on, if any."""
        if not isinstance(self.source, str):
            return self.source
        condition = FACTS[self.source].condition
        return condition(*self.about) if condition else None

    @cached_property
    def as_stated(self) -> Polynomial:
        """The polynomial, with such quantities as I(x; y | z) left whole."""
        if isinstance(self.source, str):
            total = FACTS[self.source].of(*self.about)
        else:
            total = self.source.polynomial
        if self.rounded:
            total -= least_step(expanded(total))
        return -total if self.negated else total

    @cached_property
    def polynomial(self) -> Polynomial:
        """The polynomial."""
        return expanded(self.as_stated)


class Summand(NamedTuple):
    """A positive factor, times some premises. With none, it is a positive constant."""

    factor: Fraction
    premises: tuple[Premise, ...]

    @property
    def is_positive(self) -> bool:
        """Whether it is above 0."""
        return all(one.sign == ">" for one in self.premises)


@dataclass(frozen=True)
class Lemma:
    """Assumptions that cannot all be true, since premises from them add up to 0 > 0.

    The ``goal``, if there is one, is a premise that stands alone with the factor 1: a proof tells
    its opposite as the conclusion. The lemma is used as it is, and under each of its ``renamings``.
    """

    assumptions: tuple[Assumption, ...]
    goal: Premise | None
    steps: tuple[Summand, ...]
    renamings: tuple[Renaming, ...] = ()

    @property
    def summands(self) -> tuple[Summand, ...]:
        """The goal and the steps."""
        return (Summand(Fraction(1), (self.goal,)), *self.steps) if self.goal else self.steps

    @property
    def premises(self) -> list[Premise]:
        """Every premise, once."""
        return list(dict.fromkeys(one for summand in self.summands for one in summand.premises))

    @property
    def variables(self) -> list[str]:
        """The names in its assumptions."""
        generators = generators_in(x for one in self.assumptions for x in one.partitions)
        return sorted({one.name for one in generators if one.name})

    def is_renaming(self, renaming: Renaming) -> bool:
        """Whether its variables stay apart, so that no logarithm cancels out of an assumption."""
        return len({dict(renaming).get(one, one) for one in self.variables}) == len(self.variables)

    def renamed(self, renaming: Renaming) -> Iterator[Assumption]:
        """Its assumptions, about other variables."""
        values = {old: variable(new) for old, new in renaming}
        return (one.renamed(values) if values else one for one in self.assumptions)


def least_step(value: Polynomial) -> Polynomial:
    """A positive number of which a polynomial is always a whole multiple, or 0 if none is known."""
    counts = {Of.GUESS_ERROR: N**-1, Of.MATCH_ERROR: N**-1, Of.BLOCKS: ONE, Of.POINTS: ONE}

    def in_counts(unknown: Unknown) -> Polynomial:
        count = Polynomial.of(unknown)  # from here on, it stands for the whole number behind it
        if unknown.of == Of.JOINED:
            return N**-1 + 2 * N**-2 * count
        return counts[unknown.of] * count

    if not value or any(one.of not in (*counts, Of.JOINED) for one in value.unknowns):
        return Polynomial()
    whole = value.substituted(in_counts)
    return whole.content * N ** min(whole.powers_of(POINTS), default=0)


class NormalForms:
    """Polynomials in which unknowns are the same wherever the order makes them equal.

    A partition becomes the meet of all the generators that it is known to refine.
    """

    def __init__(self, assumptions: Assumptions, polynomials: Iterable[Polynomial]) -> None:
        partitions = [x for one in assumptions for x in one.partitions]
        partitions += [x for one in polynomials for u in all_unknowns(one) for x in u.partitions]
        generators = set(generators_in(partitions))
        joins = [one for one in generators if one.kind == JOIN]
        ordered = [pair for x, y in equal_pairs(assumptions) for pair in ((x, y), (y, x))]
        ordered += [(part, (one,)) for one in joins for part in one.parts]
        ordered.append((BOTTOM, tuple(generators)))
        self._rules = {(frozenset(finer), frozenset(coarser)) for finer, coarser in ordered}
        # A join refines whatever all of its parts do, which may show more of other joins.
        while True:
            rules = {
                (frozenset([one]), frozenset.intersection(*map(self._above, one.parts)))
                for one in joins
            }
            if rules <= self._rules:
                break
            self._rules |= rules
        self._top = self._above(())
        self.partition = cache(self._partition)

    def _above(self, partition: Meet) -> frozenset[Generator]:
        known = frozenset(partition)
        while new := [more for given, more in self._rules if given <= known and not more <= known]:
            known = known.union(*new)
        return known

    def _partition(self, partition: Meet) -> Meet:
        return tuple(sorted(self._above(partition) - self._top))

    def of(self, value: Polynomial) -> Polynomial:
        """A polynomial's normal form."""
        return with_partitions(value, self.partition)


def expansions(assumptions: Assumptions, products: Sequence[Sequence[Premise]]) -> list[Polynomial]:
    """Each product of premises, multiplied out, in its normal form."""
    premises = dict.fromkeys(one for product in products for one in product)
    forms = NormalForms(assumptions, (one.polynomial for one in premises))
    values = {one: forms.of(one.polynomial) for one in premises}
    return [
        math.prod((values[one] for one in own[1:]), start=values[own[0]]) if own else ONE
        for own in products
    ]


def is_granted(premise: Premise, assumptions: Assumptions) -> bool:
    """Whether a premise is a fact or an assumption, used as it may be."""
    if isinstance(source := premise.source, str):
        if source not in FACTS or not _fits(source, premise.about, assumptions):
            return False
        condition = premise.condition
        if condition and condition not in assumptions and not truth_of(condition, assumptions):
            return False
        sign = FACTS[source].sign
    elif source in assumptions:
        sign = source.sign
    else:
        return False
    return (sign == "==" or not premise.negated) and (sign == ">" or not premise.rounded)


def _fits(name: str, about: Sequence[Any], assumptions: Assumptions) -> bool:
    """Whether a fact takes these things."""
    fact = FACTS[name]
    if len(about) != fact.arity and not (fact.takes_more and len(about) > fact.arity):
        return False
    if fact.takes == "partitions":
        return all(isinstance(one, tuple) for one in about)
    if fact.takes == "constants":
        return all((one.number or 0) > 1 for one in about)
    # An assumption says that its logarithms and roots are defined.
    polynomials = (one.polynomial for one in assumptions if isinstance(one, SignAssumption))
    of = Of.ROOT if fact.takes == "root" else Of.LOG
    defined = {u.argument for one in polynomials for u in all_unknowns(one) if u.of == of}
    return all(one in defined or evident_signs(one) == {1} for one in about)


def is_contradiction(lemma: Lemma) -> bool:
    """Whether a lemma's summands follow from its assumptions, and add up to 0 > 0."""
    factors = [one.factor for one in lemma.summands]
    if not all(isinstance(factor, int | Fraction) and factor > 0 for factor in factors):
        return False
    if not all(is_granted(one, lemma.assumptions) for one in lemma.premises):
        return False
    products = expansions(lemma.assumptions, [one.premises for one in lemma.summands])
    total = Polynomial.sum(k * product for k, product in zip(factors, products, strict=True))
    return not total and any(one.is_positive for one in lemma.summands)


def is_proof(
    claim: Tree,
    reading: Reading,
    lemmas: Sequence[Lemma],
    cuts: Sequence[Tree] = (),
    laws: Collection[str] = (),
) -> bool:
    """Whether each lemma is right, given some ``laws`` of d, and every way to fail meets one."""
    if not all(map(is_contradiction, lemmas)):
        return False
    if not all(lemma.is_renaming(one) for lemma in lemmas for one in lemma.renamings):
        return False
    premises = [one for lemma in lemmas for one in lemma.premises]
    cited = {FACTS[one.source].cites for one in premises if isinstance(one.source, str)}
    return (
        all(one.needs <= Needs.met_by(reading.metric) for one in premises)
        and cited <= {"", *laws}
        and leave_no_case(lemmas, claim, reading, cuts)
    )


def leave_no_case(
    lemmas: Sequence[Lemma], claim: Tree, reading: Reading, cuts: Sequence[Tree] = ()
) -> bool:
    """Whether every way for a claim to fail has all the assumptions of some lemma."""
    uses = [{*lemma.renamed(one)} for lemma in lemmas for one in ((), *lemma.renamings)]
    return cannot_fail(claim, reading, lambda case, _: any(map({*case}.issuperset, uses)), cuts)
