"""Solve axioms exactly, for every distance on up to n points that ignores the elements' names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from partlat.lattice import limits
from partlat.lattice.errors import InputError, whole_number
from partlat.metrics.claims.axiom import AxiomLike, Definition, one_or_many
from partlat.metrics.claims.axioms import resolve
from partlat.metrics.claims.check.evaluator import CachedEvaluator
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.solve.equations import (
    InNatsError,
    NotRationalError,
    Scope,
    equation_of,
    instances,
    unknowns,
)
from partlat.metrics.claims.solve.solution import Solution
from partlat.metrics.claims.solve.system import Multiples, System
from partlat.metrics.claims.solve.table_solution import TableSolution
from partlat.metrics.formulas import registry
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.logsum import RATIONAL
from partlat.metrics.numbers.quantity import NATS, Unit


def solve(
    axioms: Iterable[AxiomLike] | AxiomLike,
    n: int = 6,
    *,
    prove: bool = False,
    inequalities: bool = True,
    measures: Measures = None,
    base: float | None = None,
) -> Solution:
    """Find every distance on up to ``n`` elements that satisfies some linear axioms.

    There is one unknown for each contingency table, so the elements' names are taken not to matter.
    Each instance of an axiom is an equation or an inequality. Elimination is over the rationals,
    and what a linear program says of the inequalities is confirmed in them too.

    Parameters
    ----------
    axioms : list of axioms, or one axiom
        Each in any form that ``check`` takes.
    n : int, default 6
        The most elements to solve for: at most 8, or 6 with inequalities.
    prove : bool, default False
        Also try to prove the answer for every n. That works where the axioms imply A3 and A4(q),
        or clash. It takes symbols and roots too, as in ``"A4(q)"`` and ``"A5(1 - K**(1 - q))"``.
    inequalities : bool, default True
        False takes only the axioms' equations, which allows a larger ``n``.
    measures : list or dict, optional
        Your own measures, which axioms as text may then call by name.
    base : float, optional
        The base of logarithms: 2 gives bits. By default they are natural, in nats.

    Notes
    -----
    An instance that needs a table of more than ``n`` points is left out. ``path`` is not linear, so
    it is refused: pass the solution's ``measure`` to ``check``.

    Returns
    -------
    Solution
        One distance, a family of them, or instances that clash.

    Examples
    --------
    >>> s = solve(["A1", "A2", "A3", "A4", "A5"], n=4)
    >>> s.status, s.matches, s.redundant, s.distance("ab|cd", "ac|bd")
    ('unique', ('vi',), ('A1',), 2*log(2))
    >>> solve(["A1", "A2", "A3", "A4", "A5.D"], n=4).status
    'inconsistent'
    >>> solve(["A2", "A3", "A4(q)", "A5(1 - K**(1 - q))"], prove=True).formula
    Sum(a[i]**q, (i, 1, K)) + Sum(b[j]**q, (j, 1, L)) - 2*Sum(p[k]**q, (k, 1, M))
    >>> solve(["right-completeness", "A1", "span", "concavity", "influence"], n=4).matches
    ('classification_error',)
    """
    n = whole_number("n", n, 1)
    limits.SOLVE.check(n)
    base = Unit.of(NATS, base).base
    named = (part for one in one_or_many(axioms) for part in resolve(one, measures)[1])
    parts = list({(part.name, part.parsed or part.f): part for part in named}.values())
    if not parts:
        raise InputError("solve takes one axiom or more, such as ['A2', 'A3', 'A4', 'A5']")
    if not prove:
        return _solve_tables(parts, n, inequalities, base)
    from partlat.metrics.claims.solve.every_n import by_proof_alone, with_proof

    try:
        found = _solve_tables(parts, n, inequalities, base)
    except NotRationalError:
        return by_proof_alone(parts, n, base)
    return with_proof(found, parts, base)


def _solve_tables(
    parts: Sequence[Definition], n: int, inequalities: bool, base: float | None
) -> TableSolution:
    try:
        taken, left_out = instances(parts, scope := Scope(n, base), inequalities)
    except InNatsError:  # as a rule, at the first case
        taken, left_out = instances(parts, scope := Scope(n, base, in_nats=True), inequalities)
    system = System(taken, n)
    dimensions: dict[int, int] = {}
    for size in range(1, n + 1):
        chosen = [one for one in taken if one.size <= size]
        if (found := system.solutions(chosen)) is None:
            break
        dimensions[size] = sum(a.n <= size for a, _ in unknowns(n).pairs) - len(found.echelon)
    if found:
        equations = [one for one in taken if one.sign == "=="]
        sums = [system.with_equations(found.forced, equations)]
    else:
        sums = [_in_order(system, clash) for clash in system.clashes(chosen)]
    added = tuple(equation_of(one, parts[one.axiom], scope, k) for part in sums for one, k in part)
    all_logarithms = bool(system.columns) and RATIONAL not in system.columns
    return TableSolution(
        axioms=tuple(part.name for part in parts),
        n=n,
        dimensions=tuple(dimensions.get(size) for size in range(1, n + 1)),
        conflict=() if found else added,
        certificate=added,
        matches=_matches(system) if found else (),
        redundant=tuple(one.name for i, one in enumerate(parts) if system.is_redundant(i, found)),
        _values=tuple(system.values(found.echelon)) if found else (),
        _left_out=tuple(left_out),
        _unit=Unit.of(NATS if all_logarithms else None, base),
        _system=system,
        _found=found,
        _added=tuple(tuple(one for one, _ in part) for part in sums),
    )


def _in_order(system: System, conflict: Multiples) -> Multiples:
    """A conflict by axiom, with its first factor 1 or −1, and a sum that is not negative."""
    conflict = sorted(conflict, key=lambda pair: pair[0].axiom)
    unit = abs(conflict[0][1])
    if system.empty.constant(system.total(conflict)) < 0:
        unit = -unit
    return [(one, factor / unit) for one, factor in conflict]


def _matches(system: System) -> tuple[str, ...]:
    """The built-in measures that, as metrics, satisfy every instance."""
    return tuple(
        name
        for name, measure in registry.measures.items()
        if measure.direction and measure.best is not None
        if system.admits(CachedEvaluator(as_metric(measure)))
    )
