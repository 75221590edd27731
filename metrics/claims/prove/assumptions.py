"""What a case of a proof assumes: the sign of a polynomial, or that two partitions are equal."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.meets import Meet, put_in
from partlat.metrics.claims.prove.polynomial import Polynomial
from partlat.metrics.claims.prove.unknowns import all_unknowns, evident_signs, renamed, without_n

_ALLOWS = {">": {1}, ">=": {0, 1}, "==": {0}}


@dataclass(frozen=True)
class Wording:
    """An assumption in the claim's own words. It is only printed, and no check relies on it."""

    statement: Tree  # what is assumed
    denial: Tree  # its opposite
    is_goal: bool = False  # whether it denies the conclusion
    gap: Tree | None = None  # the sum whose sign it gives
    multipliers: tuple[Polynomial, ...] = ()  # positive; times the gap, they give the polynomial
    # Each of the gap's quantities, with its numerator and then its denominators.
    values: tuple[tuple[Tree, tuple[Polynomial, ...]], ...] = ()
    choices: tuple[Assumption, ...] = ()  # the case in which they have those values


@dataclass(frozen=True, eq=False)
class SignAssumption:
    """That a polynomial is above 0, at least 0, or 0. A positive multiple says the same.

    It also says that each logarithm and root in it is defined.
    """

    polynomial: Polynomial
    sign: Literal[">", ">=", "=="]
    wording: Wording | None = None

    @cached_property
    def core(self) -> Polynomial:
        """The least whole multiple, which for an equation starts with a positive term."""
        core = without_n(self.polynomial) / self.polynomial.content
        return -core if self.sign == "==" and core and core.terms[0][1] < 0 else core

    @cached_property
    def opposite_core(self) -> Polynomial:
        """Minus the core."""
        return -self.core

    @cached_property
    def partitions(self) -> list[Meet]:
        """The partitions that it speaks of."""
        return [one for unknown in all_unknowns(self.polynomial) for one in unknown.partitions]

    def renamed(self, values: Mapping[str, Meet]) -> SignAssumption:
        """The same, with partitions in place of its variables."""
        return SignAssumption(without_n(renamed(self.polynomial, values)), self.sign)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, SignAssumption) and self.sign == other.sign
        return is_alike and self.core == other.core  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.sign, self.core))


@dataclass(frozen=True)
class EqualityAssumption:
    """That two partitions are equal, or that they differ. x ≤ y says that x equals x & y."""

    partitions: tuple[Meet, Meet]
    holds: bool
    wording: Wording | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "partitions", tuple(sorted(self.partitions)))

    def renamed(self, values: Mapping[str, Meet]) -> EqualityAssumption:
        """The same, with partitions in place of its variables."""
        x, y = self.partitions
        return EqualityAssumption((put_in(x, values), put_in(y, values)), self.holds)


Assumption: TypeAlias = SignAssumption | EqualityAssumption
# Assumptions that are all made at once.
Conditions: TypeAlias = tuple[Assumption, ...]


def truth_of(assumption: Assumption, case: Collection[Assumption]) -> bool | None:
    """Whether an assumption is true in a case, if that shows at a glance."""
    if isinstance(assumption, EqualityAssumption):
        x, y = pair = assumption.partitions
        if x == y or EqualityAssumption(pair, True) in case:
            return assumption.holds
        return not assumption.holds if EqualityAssumption(pair, False) in case else None
    signs = evident_signs(assumption.core)
    for other in case:
        if isinstance(other, SignAssumption) and other.core == assumption.core:
            signs &= _ALLOWS[other.sign]
        elif isinstance(other, SignAssumption) and other.opposite_core == assumption.core:
            signs &= {-sign for sign in _ALLOWS[other.sign]}
    allowed = _ALLOWS[assumption.sign]
    return True if signs <= allowed else None if signs & allowed else False


def equal_pairs(case: Collection[Assumption]) -> Iterator[tuple[Meet, Meet]]:
    """The pairs of partitions that a case makes equal."""
    return (one.partitions for one in case if isinstance(one, EqualityAssumption) and one.holds)


class Undecided(BaseException):
    """Stops a calculation at a question that its case leaves open. A formula does not catch it."""


class Chooser:
    """Answers a calculation's questions from a case, and records the first that the case cannot.

    The calculation is then run again on each of the ``options``, added to the case.
    """

    def __init__(self, case: Collection[Assumption]) -> None:
        self.case = case
        self.options: list[Conditions] | None = None
        self.was_asked = False
        self.choices: list[Assumption] = []  # those of the case that settled a question

    def choose(self, options: Sequence[Conditions]) -> int:
        """Which option holds, of some that cover every possibility."""
        self.was_asked |= options != [()]
        for place, option in enumerate(options):
            if all(truth_of(one, self.case) for one in option):
                self.choices += [one for one in option if one in self.case]
                return place
        if self.options is None:
            self.options = list(self.possible(options))
        raise Undecided

    def possible(self, options: Sequence[Conditions]) -> Iterator[Conditions]:
        """What each option adds to the case, unless the case rules it out."""
        self.was_asked = True
        for option in options:
            truths = [truth_of(one, self.case) for one in option]
            if False not in truths:
                yield tuple(one for k, one in enumerate(option) if not truths[k])
