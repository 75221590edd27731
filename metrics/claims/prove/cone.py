"""The facts, projected onto some terms: which of their linear combinations can be proved."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.cases import Assumptions, cannot_fail
from partlat.metrics.claims.prove.columns import Columns, together
from partlat.metrics.claims.prove.domain import PolynomialDomain, Reading
from partlat.metrics.claims.prove.facts import Needs
from partlat.metrics.claims.prove.polynomial import ONE, Polynomial
from partlat.metrics.claims.prove.premises import Premises
from partlat.metrics.claims.prove.products import Effort
from partlat.metrics.claims.prove.quotient import LimitReached, OutsideProver, Quotient
from partlat.metrics.claims.prove.search import LemmaSearch, linked_kinds
from partlat.metrics.claims.prove.unknowns import POINTS, N, Of, log_constant
from partlat.metrics.core.metric import Metric

_MOST_CASES = 40


def provable_cone(
    metric: Metric, terms: Sequence[Tree], assuming: Tree | None = None
) -> list[tuple[Floats, Any]] | None:
    """For each case, the terms as the columns of T and the facts as those of a sparse F.

    Σ c·term ≥ 0 has a certificate if in every case T @ c is F @ y for some y ≥ 0. All is in floats,
    so it only proposes what to prove. It is None if the prover cannot follow the terms.
    """
    # This fails in every case that gives each term a value, so those cases are what is left.
    claim = Tree("or", tuple(Tree("compare", (term, term), "<") for term in terms))
    claim = Tree("implies", (assuming, claim)) if assuming else claim
    reading, search = Reading(metric), LemmaSearch(claim, Needs.met_by(metric))
    cases: list[Assumptions] = []

    def is_settled(case: Assumptions, is_last: bool) -> bool:
        if search.is_impossible(case, False):
            return True
        if is_last and len(cases) == _MOST_CASES:
            raise LimitReached
        cases.extend([case] if is_last else [])
        return is_last

    try:
        cannot_fail(claim, reading, is_settled, needs_values=False)
        return [_matrices(reading, search, case, terms) for case in cases]
    except (OutsideProver, ArithmeticError):
        return None


def _matrices(
    reading: Reading, search: LemmaSearch, case: Assumptions, terms: Sequence[Tree]
) -> tuple[Floats, Any]:
    values = _over_one_denominator(list(map(PolynomialDomain(reading, case).value, terms)))
    premises = Premises(case, search.needs, (), search.constants, values)
    own, degree = premises.kinds, premises.degree
    kinds = linked_kinds(own) if len(own) > 1 else own
    has_n = any(POINTS in one.unknowns for one in values)
    efforts = [
        Effort(one, degree, k) for k in (int(has_n or len(own) > 1), 0) for one in (kinds, own)
    ]
    candidates = (search.columns(premises, one, premises.own(one.kinds)) for one in efforts)
    if (facts := next((one for one in candidates if one is not None), None)) is None:
        raise LimitReached
    columns = together([*(premises.column(one).collected() for one in values), facts])
    logs = {one for one in premises.unknowns if one.of == Of.LOG_CONSTANT}
    constants = {one.argument.size for one in logs} | ({2} if Of.LOG_CONSTANT in kinds else set())
    for constant in sorted(constants):
        columns = together([columns, _log_as_float(premises, constant, columns)])
    matrix = columns.matrix()[1]
    return matrix[:, : len(terms)].toarray(), matrix[:, len(terms) :]


def _over_one_denominator(values: Sequence[Quotient]) -> list[Polynomial]:
    """The numerators, with no positive power of n in any."""
    common: Counter[Polynomial] = Counter()
    for one in values:
        common |= Counter(one.denominators)
    numerators = [
        math.prod((common - Counter(one.denominators)).elements(), start=one.numerator)
        for one in values
    ]
    power = max((k for one in numerators for k in one.powers_of(POINTS)), default=0)
    return [one * N**-power for one in numerators]


def _log_as_float(premises: Premises, constant: Any, columns: Columns) -> Columns:
    """Equations that let a logarithm, times any monomial of some columns, count as its float."""
    gap = premises.column(log_constant(constant) - 1)
    gap = replace(gap, factors=np.where(gap.keys == 0, -math.log(constant), 1))
    both = together([gap, replace(gap, factors=-gap.factors)])
    keys = np.unique(np.append(columns.keys, columns.keys - gap.keys.sum()))
    monomials = replace(together([premises.column(ONE)] * len(keys)), keys=keys)
    return monomials.times(both, *np.divmod(np.arange(2 * len(keys)), 2))
