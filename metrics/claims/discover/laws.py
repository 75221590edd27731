"""Every linear law among some terms."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.errors import InputError, brief
from partlat.metrics.claims.discover.coefficients import Coefficients
from partlat.metrics.claims.discover.cones import Vector
from partlat.metrics.claims.discover.families import Family
from partlat.metrics.claims.discover.law import Law, Laws
from partlat.metrics.claims.discover.law_search import LawSearch
from partlat.metrics.claims.discover.query import Query, read_statement
from partlat.metrics.claims.discover.report import FoundCase
from partlat.metrics.claims.language.parser import parse_term
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.scope import Measures
from partlat.metrics.claims.language.tree import TRUE, Tree, joined_by
from partlat.metrics.claims.prove.proof import Proof
from partlat.metrics.core.metric import MeasureLike
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE, Precision, roughest

_LONGEST_RATIO = 10**4  # past this, a ratio is given in decimals


def laws(
    terms: Iterable[str | int],
    metric: MeasureLike = "vi",
    assuming: str | None = None,
    *,
    measures: Measures = None,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Laws:
    """Find the strongest linear laws among some terms, and prove them.

    The values that the terms take together fill a cone, and the laws are its facets. The prover's
    facts, projected onto the terms, lie outside that cone, and the cases lie inside it. Where the
    two do not meet, each simple facet of the cases goes to ``prove``, and is kept as "open" if it
    is neither proved nor refuted. Coefficients are whole numbers, some perhaps times log 2, so a
    law with any other constant is not found.

    Parameters
    ----------
    terms : list of str
        Up to six numbers in the language of ``prove``, in up to four variables. Include "1" for
        laws with a constant. A measure's bare name, such as "mirkin", means ``mirkin(a, b)``.
    metric : str, Measure or function, default "vi"
        The distance ``d``. A weighted metric is searched on its own elements.
    assuming : str, optional
        A statement, such as "a <= b". The laws need hold only where it does.
    measures : list or dict, optional
        Your own measures, which the terms may call by name.
    base : float, optional
        The base of logarithms. Constants are read in the same unit.
    tol : float, default 1e-9
        How near two values must be to count as equal, where the metric returns floats.

    Returns
    -------
    Laws
        A sequence of Law, which says whether it is complete.

    Examples
    --------
    >>> laws(["van_dongen(a, b)", "classification_error(a, b)"])
    2 laws among van_dongen(a, b), classification_error(a, b)
      van_dongen(a, b) ≤ classification_error(a, b)      (proved, sharp)
      classification_error(a, b) ≤ 2·van_dongen(a, b)    (proved, sharp)
    The list is complete: every true linear law among these terms follows from it.
    """
    if isinstance(terms, str) or not isinstance(terms, Iterable):
        raise InputError(
            f"terms must be a list, as in laws(['vi', 'mirkin']), and not {brief(terms)}"
        )
    given = list(terms)
    limits.LAW_TERMS.check(len(given))
    if not given:
        raise InputError('there are no terms; give some, as in laws(["mirkin", "van_dongen"])')
    trees = tuple(_read_term(one, measures) for one in given)
    hypothesis = TRUE if assuming is None else read_statement("assuming", assuming, measures)
    query = Query(as_metric(metric, base, tol), measures, (*trees, hypothesis))
    limits.DISCOVERY_VARIABLES.check(len(query.variables))
    if not query.under and query.metric.built_in_name != "vi":  # vi is there by default
        raise InputError(
            f"the metric is {query.metric.name}, but no term uses d. Write a term such as "
            "d(a, b), or put the measure among the terms, as in laws(['vi', 'mirkin'])"
        )
    search = LawSearch(query, trees, hypothesis)
    if not len(search.evidence.values):
        raise InputError(
            f"no case of up to {search.evidence.n} points satisfies {typed(hypothesis)}, so there "
            "is nothing to find laws from. Assume less, or ask `find` whether any case does"
        )
    search.run()
    return _report(search)


def _read_term(given: Any, measures: Measures) -> Tree:
    if not isinstance(given, str | int):
        raise InputError(
            f'a term must be text, such as "d(a, b)", and not {brief(given)}. To use a measure of '
            "your own, pass it in `measures`, and call it by its name"
        )
    text = str(given).strip()
    is_name = text.isidentifier() and (len(text) > 1 or text == "d")
    return parse_term(f"{text}(a, b)" if is_name else text, measures)


def _report(search: LawSearch) -> Laws:
    def needed(laws: dict[Coefficients, Proof]) -> list[Coefficients]:
        listed = list(laws)
        strongest = (listed[i] for i in search.cone(listed).needed())
        # That a constant is positive bounds the cone, but is no law of partitions.
        varying = [bool(term.args) for term in search.terms]
        real = (one for one in strongest if any(itertools.compress(one.whole, varying)))
        return sorted(real, key=lambda one: one.complexity)

    known = search.proved | search.open
    strongest = needed(known)
    found = [_law(search, one, proof, "==") for one, proof in search.equations.items()]
    found += [_law(search, one, known[one], "<=") for one in strongest]
    weaker = [one for one in needed(search.proved) if one not in strongest]
    notes = tuple(_doubts(search))
    return Laws(
        search.query.metric,
        roughest(search.query.evaluator.precision, *(law.precision for law in found)),
        _query=search.query,
        terms=tuple(map(typed, search.terms)),
        assuming=None if search.assuming == TRUE else typed(search.assuming),
        complete=not (notes or search.unreached or search.open),
        unreached=tuple(_as_ratio(search, one) for one in search.unreached),
        weaker=tuple(_law(search, one, known[one], "<=") for one in weaker),
        _laws=tuple(found),
        _terms=tuple(search.terms),
        _assuming=search.assuming,
        _values=search.evidence.small_values,
        _n=search.evidence.n,
        _notes=notes,
    )


def _law(search: LawSearch, law: Coefficients, proof: Proof, sign: str) -> Law:
    query, evidence = search.query, search.evidence
    # Only a proved equation lowers the dimension of the truth.
    boundary = len(search.terms) - sum(map(bool, search.equations.values())) - 1
    witnesses = (
        evidence.spanning([law], 1) if sign == "==" else evidence.showing_sharp(law, boundary)
    )
    sources = [one.source for one in witnesses]
    cases = [one for one in sources if not isinstance(one, Family)]
    if not boundary:  # one term is left, and only 0 meets its law
        cases += map(evidence.case, np.flatnonzero(~evidence.values.any(axis=1)).tolist())
    equality = joined_by("and", [search.assuming, law.compared(search.terms, "==")])
    return Law(
        query.metric,
        Precision.EXACT if proof else proof.precision,
        _query=query,
        claim=typed(search.claim(law, sign)),
        equality=typed(equality),
        coefficients=law.exact,
        is_equation=sign == "==",
        proof=proof,
        sharp=bool(proof) if sign == "==" else len(witnesses) == boundary,
        cases=tuple(FoundCase.of(query, equality, one) for one in cases),
        families=tuple(one for one in sources if isinstance(one, Family)),
        _comparison=law.compared(search.terms, sign),
    )


def _doubts(search: LawSearch) -> Iterator[str]:
    """What stands in the way of a complete list, beside the directions that are not reached."""
    if len(search.kept) + len(search.equations) < len(search.terms):
        dropped = (one for j, one in enumerate(search.terms) if j not in search.kept)
        names = ", ".join(as_math(one).text for one in dropped)
        yield f"In the cases seen the other terms give {names}, but not all by simple equations."
    if not all(search.equations.values()):
        yield "An equation is open, and the inequalities are sought only where it holds."
    if search.gave_up:
        yield "The search stopped with guesses still untried. Take fewer terms at a time."
    if not (search.unreached or search.cone(search.proved).has_every_ray()):
        yield "The corners of the proved laws could not all be confirmed exactly."


def _as_ratio(search: LawSearch, direction: Vector) -> tuple[Any, ...]:
    scale = math.lcm(*(one.denominator for one in direction))
    entries: list[Any] = [int(one * scale) for one in direction]
    if (largest := max(map(abs, entries))) > _LONGEST_RATIO:
        entries = [one / largest for one in entries]
    return tuple(map(dict(zip(search.kept, entries, strict=True)).get, range(len(search.terms))))
