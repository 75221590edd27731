"""The ways in which a claim could fail, each a list of simple assumptions to be contradicted."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias

from partlat.metrics.claims.language.operators import guarded, lowered, meaning, where_reached
from partlat.metrics.claims.language.tree import FALSE, OPPOSITE, Tree, negated
from partlat.metrics.claims.prove.assumptions import (
    Assumption,
    EqualityAssumption,
    SignAssumption,
    Undecided,
    Wording,
)
from partlat.metrics.claims.prove.domain import HAS_VALUE, PolynomialDomain, Reading
from partlat.metrics.claims.prove.meets import meet
from partlat.metrics.claims.prove.quotient import LimitReached
from partlat.metrics.claims.prove.unknowns import evident_signs

_MOST_CASES = 2_000
Assumptions: TypeAlias = Collection[Assumption]


class _Required(NamedTuple):
    """A statement that is to have a truth value."""

    statement: Tree
    truth: bool
    is_goal: bool  # whether it denies the conclusion, which only guides how a proof is told


_NEVER = _Required(FALSE, True, False)
# At a None the case is tried as it stands, since the lemma that ends it there will serve others.
_Way: TypeAlias = list[_Required | Assumption | None]


def _ways(required: _Required, domain: PolynomialDomain) -> list[_Way]:
    """The ways in which a statement can have a truth value, one step at a time."""
    statement, truth, is_goal = required
    if statement.op == HAS_VALUE:  # it is only ever denied
        undefined = statement.value.undefined_cases(*map(domain.value, statement.args))
        return [[*one] for one in domain.chooser.possible(undefined)]
    while (simpler := meaning(statement)) != statement and simpler.op not in ("or", "and"):
        statement = simpler
    op, args, sign = simpler
    if op == "order":
        x, y = map(domain.value, args)
        denial = simpler._replace(value="!=") if sign == "==" else negated(simpler)
        wording = Wording(*((simpler, denial) if truth else (denial, simpler)), is_goal)
        return [[EqualityAssumption((x, y if sign == "==" else meet(x, y)), truth, wording)]]
    if op == "compare":
        return _ways_to_compare(required, simpler, domain)
    if op == "not":
        return [[_Required(args[0], not truth, is_goal)]]
    if op == "iff":
        return [
            [_Required(one, own, is_goal and not own) for one, own in zip(args, pair, strict=True)]
            for pair in [(True, truth), (False, not truth)]
        ]
    parts: _Way = [_Required(one, truth, is_goal) for one in args]
    if statement.op == "implies":
        parts[0] = _Required(args[0], truth, False)
    return [parts] if truth == (op == "and") else [[part] for part in parts]


def _ways_to_compare(required: _Required, simple: Tree, domain: PolynomialDomain) -> list[_Way]:
    sign = simple.value if required.truth else OPPOSITE[simple.value]
    ways: list[_Way] = []
    try:
        for one in "<>" if sign == "!=" else [sign]:
            assumed = simple._replace(value=one)
            words = required.statement if one == simple.value else assumed  # as `between` has them
            assumption = domain.assumption(assumed, required.is_goal, words)
            if not _is_absurd(assumption):
                ways.append([assumption])
    except Undecided:
        return [[*option, None, required] for option in domain.chooser.options or ()]
    except ArithmeticError:
        return [[]]  # with an undefined term in it, it may count as either true or false
    return ways


def _is_absurd(assumption: SignAssumption) -> bool:
    """Whether it denies a sign that needs no proof, as n ≤ 0 does."""
    signs = evident_signs(assumption.polynomial)
    return signs == {-1} or (signs == {1} and assumption.sign == "==")


def cannot_fail(
    claim: Tree,
    reading: Reading,
    is_impossible: Callable[[Assumptions, bool], bool],
    cuts: Sequence[Tree] = (),
    needs_values: bool = True,
) -> bool:
    """Whether every way for a claim to fail is impossible.

    ``is_impossible`` is asked of each case, and told whether that is the last chance: otherwise the
    case will be split. It is split further by whether each of the ``cuts`` is false or true.
    If it ``needs_values``, a claim also fails where it reaches a measure that has none.
    """
    values = where_reached(lowered(claim), reading.has_value) if needs_values else []
    whole = Tree("and", (guarded(claim), *values))
    either = (_Required(Tree("or", (negated(cut), cut)), True, False) for cut in cuts)
    first: _Way = [_Required(whole, False, True), *either]
    known: dict[_Required, list[_Way]] = {}  # those that are the same in every case

    def ways_of(required: _Required, case: Assumptions) -> list[_Way]:
        if required in known:
            return known[required]
        ways = _ways(required, domain := PolynomialDomain(reading, case))
        return ways if domain.chooser.was_asked else known.setdefault(required, ways)

    stack: list[tuple[dict[Assumption, None], _Way]] = [({}, first)]
    for _ in range(_MOST_CASES):
        if not stack:
            return True
        before, pending = stack.pop()
        case = dict(before)
        forks: list[tuple[_Required, list[_Way]]] = []
        while pending:
            item, *pending = pending
            if item is None:
                if is_impossible(case, False):
                    pending, forks = [], [(_NEVER, [])]
            elif not isinstance(item, _Required):
                case.setdefault(item)
            elif len(ways := ways_of(item, case)) == 1:
                pending = ways[0] + pending
            else:
                forks.append((item, ways))
        # A fork with no ways ends the case. After those, the conclusion's come first.
        forks.sort(key=lambda fork: (bool(fork[1]), not fork[0].is_goal))
        if (forks and not forks[0][1]) or (case and is_impossible(case, not forks)):
            continue
        if not forks:
            return False
        later = [item for item, _ in forks[1:]]
        stack += [(case, [*way, *later]) for way in reversed(forks[0][1])]
    raise LimitReached
