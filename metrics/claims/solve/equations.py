"""Axioms as linear equations and inequalities, with one unknown for each contingency table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from partlat.lattice import limits
from partlat.lattice.errors import InputError, TooLargeError
from partlat.lattice.partition import Partition
from partlat.lattice.tables.orbits import TableKey, labels_key
from partlat.metrics.claims import cases
from partlat.metrics.claims.axiom import Definition, listed
from partlat.metrics.claims.cases import Case, Chunk
from partlat.metrics.claims.language.expressions import (
    Expression,
    Known,
    Relation,
)
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.valuation import NotLinearError, Valuation, in_nats
from partlat.metrics.kinds.resolve import as_measure
from partlat.metrics.numbers.comparison import Number, compare_numbers, logarithm_of
from partlat.metrics.numbers.linear_program import Row
from partlat.metrics.numbers.logsum import RATIONAL, LogSum
from partlat.metrics.numbers.quantity import NATS
from partlat.metrics.parallel.runner import run
from partlat.metrics.results.base import Result
from partlat.metrics.results.working import INDENT, Distance, Line, joined, line_text

_ENOUGH_TO_TELL = 4  # points; an axiom that has given only inequalities by then has no equation


@dataclass(frozen=True)
class Unknowns:
    """The tables of up to n points, each with its column and a pair that has it.

    Elimination leaves the last columns free. So those go to the tables that a reader would choose
    as parameters: the top against the bottom, then the top against the rest, the smallest last.
    """

    columns: dict[TableKey, int]
    pairs: tuple[tuple[Partition, Partition], ...]


@cache
def unknowns(n: int) -> Unknowns:
    """The unknowns of a system on up to n points."""
    tables = [
        (key, cases.lettered(first), cases.lettered(second))
        for size in range(n, 0, -1)
        for key, (first, second) in reversed(list(zip(*cases.ordered_tables(size), strict=True)))
    ]
    tables.sort(key=lambda table: (len(table[1]) == 1) * (1 + (len(table[2]) == table[2].n)))
    columns = {key: column for column, (key, _, _) in enumerate(tables)}
    return Unknowns(columns, tuple((a, b) for _, a, b in tables))


class NotRationalError(InputError):
    """An axiom holds a symbol or a root, which the linear system cannot."""


class InNatsError(Exception):
    """An axiom sets a distance against a logarithm, so the distances follow the base."""


class Scope(NamedTuple):
    """How axioms are read: up to ``n`` points, and with logarithms to a ``base``.

    Where the distances are ``in_nats``, a plain number beside one is so many units of that base.
    """

    n: int
    base: float | None = None
    in_nats: bool = False


class _Symbols(Valuation):
    """The solver's ``d``. In place of a value it gives a column, or None past the last size."""

    def __init__(self, scope: Scope) -> None:
        self._n, self._columns = scope.n, unknowns(scope.n).columns
        log_base = 1 if scope.base is None else logarithm_of(scope.base)
        self.one = Known(log_base if scope.in_nats else 1)
        self._divisor = 1 if scope.in_nats else log_base

    def in_base(self, logarithm: Number) -> Number:
        return logarithm if self._divisor == 1 else logarithm / self._divisor

    def term_under(self, quantity: Tree, a: Partition, b: Partition) -> Known:
        value = super().term_under(quantity, a, b).value
        if as_measure(quantity.value.given).unit.natural == NATS:
            return Known(self.in_base(value), is_logarithm=True)
        return Known(value * self.one.value)

    def value(self, a: Partition, b: Partition) -> int | None:
        if a.n > self._n:
            return None
        return self._columns[labels_key(a.labels.tolist(), b.labels.tolist())]

    def decide(self, relation: Relation) -> bool:
        """Only a comparison with no distance in it, such as one of entropies, has an answer."""
        sides = relation.left, relation.right
        if any(isinstance(term, Distance) for side in sides for _, term in side.parts):
            self.refuse(
                "it asks whether a comparison of distances is true, as `or` and `=>` do. In a "
                "function `and` does too, so return several as a tuple"
            )
        return relation.sign.admits(compare_numbers(sides[0].value, sides[1].value))

    def restricted(self, a: Partition, b: Partition, elements: Iterable[Any]) -> Expression:
        return self(*(_restricted(one, tuple(elements)) for one in (a, b)))


_restricted = lru_cache(maxsize=1 << 14)(Partition.restrict)  # many instances share each


@dataclass(frozen=True)
class Instance:
    """Σ row[column]·unknown against Σ constant[p]·log p, with key 1 for the rational."""

    axiom: int
    size: int
    row: Row
    constant: Row
    case: Case
    place: int  # among the demands that the axiom makes of the case
    sign: str

    @property
    def direction(self) -> int:
        """1 if the left side is the greater, −1 if it is the less, and otherwise 0."""
        return (">" in self.sign) - ("<" in self.sign)

    @property
    def is_strict(self) -> bool:
        """Whether one given side must be greater, and not merely no less."""
        return self.sign in ("<", ">")


@dataclass(frozen=True, repr=False)
class Equation(Result):
    """One instance of an axiom, on some ``partitions``. It may be an inequality.

    In a conflict, the equations times their ``factor`` add up to something false, such as 0 = 1.
    An inequality is first turned to face ≥, so one with ≤ has a negative factor.

    >>> import partlat
    >>> partlat.solve(["A5", "A5.D"], n=2).conflict[0]
    d(ab, a|b) = log 2    (A5 on a|b)
    """

    axiom: str
    partitions: tuple[Partition, ...]
    factor: Fraction
    _formula: Line

    @property
    def _working(self) -> Sequence[Line]:
        where = (f"({self.axiom} on ", *joined(self.partitions, ", "), ")")
        return [(*self._formula, INDENT, INDENT, *where)]

    def _data(self) -> dict[str, Any]:
        own = {"axiom": self.axiom, "partitions": self.partitions, "factor": str(self.factor)}
        return {**own, "equation": line_text(self._formula)}


def equation_of(instance: Instance, axiom: Definition, scope: Scope, factor: Fraction) -> Equation:
    """An instance as its axiom words it."""
    relation: Any = list(axiom.demands(_Symbols(scope), instance.case))[instance.place]
    formula = Relation(relation.left, SIGNS[instance.sign], relation.right).written()
    return Equation(axiom.name, relation.witness or instance.case, factor, formula)


def instances(
    axioms: Sequence[Definition], scope: Scope, inequalities: bool
) -> tuple[list[Instance], list[str]]:
    """The distinct instances of each axiom, and the names of those with inequalities left out."""
    n = scope.n
    for axiom in (axiom for axiom in axioms if axiom.arity > 3):
        replace(limits.CHECK_CALLS, work="`solve`", advice="Take a smaller n").check(
            axiom.domain.count(n, False)
        )
    # Small sizes tell which axioms have no equation, before any long work.
    found = _written(axioms, scope, range(1, min(n, _ENOUGH_TO_TELL) + 1))
    only = _without_equations(found)
    if only and not inequalities:
        name = axioms[only[0]].name
        raise InputError(f"{name} is an inequality; leave out the axiom, or `inequalities=False`")
    if inequalities:
        _check_size(found, axioms, n)
    found += _written(axioms, scope, range(_ENOUGH_TO_TELL + 1, n + 1))
    if inequalities:
        _check_size(found, axioms, n)
    kept: dict[Any, Instance] = {}
    for one in found:
        if one.row or one.constant or not SIGNS[one.sign].admits(0):
            kept.setdefault(
                (one.axiom, one.sign, frozenset(one.row.items()), frozenset(one.constant.items())),
                one,
            )
    taken = [one for one in kept.values() if inequalities or one.sign == "=="]
    unequal = (axioms[one.axiom].name for one in found if one.sign != "==" and not inequalities)
    return sorted(taken, key=lambda one: one.size), list(dict.fromkeys(unequal))


def _check_size(found: Sequence[Instance], axioms: Sequence[Definition], n: int) -> None:
    """Refuse inequalities past the size that they allow, and name the axiom that has one."""
    unequal = next((one for one in found if one.sign != "=="), None)
    if unequal is None or n <= limits.SOLVE_INEQUALITIES.most:
        return
    limit, only = limits.SOLVE_INEQUALITIES, _without_equations(found)
    if only:
        cause = f"{axioms[only[0]].name} is an inequality"
    else:
        cause = f"{axioms[unequal.axiom].name} has an inequality"
        limit = replace(limit, advice=f"{limit.advice}, or pass `inequalities=False`")
    raise TooLargeError(f"{cause}, and {limit.error(str(n))}")


def _without_equations(found: Sequence[Instance]) -> list[int]:
    """The axioms that gave inequalities alone."""
    return sorted({one.axiom for one in found} - {one.axiom for one in found if one.sign == "=="})


def _written(axioms: Sequence[Definition], scope: Scope, sizes: range) -> list[Instance]:
    chunks = [
        (number, chunk)
        for size in sizes
        for number, axiom in enumerate(axioms)
        for chunk in axiom.domain.chunks(
            cases.letters(size), axiom.needs_labels(size) and axiom.arity < 3
        )
    ]
    return [
        one
        for some in run(_instances, (axioms, scope), chunks, label="writing equations")
        for one in some
    ]


def _instances(
    shared: tuple[Sequence[Definition], Scope], job: tuple[int, Chunk]
) -> list[Instance]:
    (axioms, scope), (number, chunk) = shared, job
    axiom, d = axioms[number], _Symbols(scope)
    found = []
    for case, _ in axiom.domain.cases(chunk):
        try:
            for place, demand in enumerate(axiom.demands(d, case)):
                if demand is False:
                    raise NotLinearError(f"it returned False for {listed(case)}")
                if not isinstance(demand, Relation):
                    continue
                if scope.base and not scope.in_nats and in_nats(demand.left - demand.right):
                    raise InNatsError
                if linear := _linear(demand):
                    size, row, constant = linear
                    size = max(size, case[0].n)
                    found.append(
                        Instance(number, size, row, constant, case, place, demand.sign.text)
                    )
        except NotLinearError as error:
            raise InputError(
                f"`solve` takes linear equations and inequalities in the distances, and "
                f"{axiom.name} is not one: {error}. `check` can test it"
            ) from None
    return found


def _linear(relation: Relation) -> tuple[int, Row, Row] | None:
    """An equation's largest table, row and constant; None if it reaches past the last size."""
    size = 0
    row: dict[int, Any] = {}
    constant: Number = 0
    for side, sign in ((relation.left, 1), (relation.right, -1)):
        for factor, term in side.parts:
            if not isinstance(term, Distance):
                constant -= sign * factor * term.value
            elif term.value is None:
                return None
            elif not isinstance(factor, int | Fraction):
                raise _not_rational(factor)
            else:
                size = max(size, term.a.n)
                row[term.value] = row.get(term.value, 0) + sign * factor
    if not isinstance(constant, int | Fraction | LogSum):
        raise _not_rational(constant)
    terms = constant.coefficients() if isinstance(constant, LogSum) else {RATIONAL: constant}
    return size, dict(_nonzero(row.items())), dict(_nonzero(terms.items()))


def _not_rational(value: Number) -> InputError:
    if isinstance(value, float):
        return NotLinearError(
            f"{abs(value)} is not exact; write a constant with Fraction and d.log(k)"
        )
    return NotRationalError(
        f"the axioms hold {value}, and the linear system takes only fractions and logarithms; "
        "pass `prove=True` to solve them by a proof"
    )


def _nonzero(items: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    return (item for item in items if item[1])
