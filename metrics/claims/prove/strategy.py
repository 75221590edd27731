"""The ways of looking for a certificate, and the order in which they are tried."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from partlat.metrics.claims.language.operators import lowered
from partlat.metrics.claims.language.parser import parse
from partlat.metrics.claims.language.tree import TOP, Tree, variable
from partlat.metrics.claims.prove.cases import cannot_fail
from partlat.metrics.claims.prove.certificate import Certificate
from partlat.metrics.claims.prove.domain import Reading
from partlat.metrics.claims.prove.facts import ALWAYS_CITED, FACTS, LAWS, Needs
from partlat.metrics.claims.prove.quotient import LimitReached
from partlat.metrics.claims.prove.search import LemmaSearch
from partlat.metrics.core.metric import Metric

_FEW = 3  # variables, joins and the bottom, past which citing the laws of d makes a shorter proof
_MOST_CUTS = 40
_D = Tree("d")


def find_certificate(
    claim: Tree,
    metric: Metric,
    thorough: bool = False,
    seems_true: Callable[[], bool] = lambda: True,
) -> Certificate | None:
    """A certificate, as yet with no name, if the facts are enough.

    A ``thorough`` search goes on from where the other failed, and takes much longer to fail.
    Costly programs are tried only if the claim ``seems_true``.
    Raises OutsideProver if the claim cannot be read, and LimitReached if the work is too long.
    """
    reading, nodes = Reading(metric), set(lowered(claim).walk())
    has_d = any(node._replace(args=()) == _D for node in nodes)
    is_wide = sum(node.op in ("variable", "join", "bottom") for node in nodes) > _FEW
    cites_first = is_wide and not any(one.op in ("entropy", "mutual_information") for one in nodes)
    if has_d and cites_first != thorough and (cited := _by_laws(claim, reading, nodes)):
        return cited
    cuts = _implied_orders(claim, reading) if thorough else ()
    found = _by_formula(claim, reading, cuts=cuts) if cuts else None
    found = found or _by_formula(claim, reading, thorough, cuts, seems_true)
    # Each of several cases may repeat the proof of one law. A law is not proved by citing itself.
    if found and has_d and not (cites_first or thorough) and len(found.lemmas) > 1:
        cited = _by_laws(claim, reading, nodes, range(2, len(found.steps)))
        return cited or found
    return found


def _by_formula(
    claim: Tree,
    reading: Reading,
    thorough: bool = False,
    cuts: tuple[Tree, ...] = (),
    seems_true: Callable[[], bool] = lambda: True,
) -> Certificate | None:
    search = LemmaSearch(claim, Needs.met_by(reading.metric), thorough, seems_true=seems_true)
    if cannot_fail(claim, reading, search.is_impossible, cuts):
        return Certificate("", claim, tuple(search.lemmas), cuts)
    if search.was_limited:
        raise LimitReached
    return None


def _by_laws(
    claim: Tree, reading: Reading, nodes: set[Tree], lengths: range | None = None
) -> Certificate | None:
    """A certificate that cites laws of d, such as the triangle inequality, with one for each.

    It has one of some ``lengths``, in steps, if those are given.
    """
    needs = Needs.met_by(reading.metric)
    known = _known_laws(reading.formula(_D).branches, needs)
    has_meets = any(node.op == "meet" for node in nodes)
    facts = [name for name, one in FACTS.items() if one.cites and (has_meets or name != "refining")]

    def law(name: str) -> Certificate | None:
        if name not in known:
            known[name] = _by_formula(parse(LAWS[name]), reading)
        return known[name]

    # Proving a law takes longer than finding which ones would do, so that comes first.
    try:
        while facts and all(known.get(name, True) for name in ALWAYS_CITED):
            search = LemmaSearch(claim, needs, cite=facts)
            if not cannot_fail(claim, Reading(reading.metric, cites=True), search.is_impossible):
                return None
            if lengths is not None and sum(len(one.steps) for one in search.lemmas) not in lengths:
                return None
            sources = [one.source for lemma in search.lemmas for one in lemma.premises]
            names = [*ALWAYS_CITED, *(FACTS[name].cites for name in facts if name in sources)]
            cited = tuple((name, found) for name in names if (found := law(name)))
            if len(cited) == len(names):
                return Certificate("", claim, tuple(search.lemmas), cited=cited)
            facts = [name for name in facts if known.get(FACTS[name].cites, True)]
    except LimitReached:
        pass
    return None


@lru_cache(maxsize=32)
def _known_laws(*_: Any) -> dict[str, Certificate | None]:
    """Where the laws of one formula are kept, under one kind of weights."""
    return {}


def _implied_orders(claim: Tree, reading: Reading) -> tuple[Tree, ...]:
    """Statements x <= y that follow from a claim's hypothesis by arithmetic.

    A linear program cannot pass them on to joins, or from one measure to another, but a cut can.
    """
    if claim.op != "implies":
        return ()
    variables = list(map(variable, claim.variables))
    joined = (part for node in claim.walk() if node.op == "join" for part in node.args)
    pairs = itertools.product(dict.fromkeys([*variables, *joined, TOP]), variables)
    cuts: list[Tree] = []
    for pair in itertools.islice((pair for pair in pairs if pair[0] != pair[1]), _MOST_CUTS):
        cut = Tree("order", pair, "<=")
        if _takes_arithmetic([claim.args[0], *cuts], cut, reading):
            cuts.append(cut)
    return tuple(cuts)


def _takes_arithmetic(given: Sequence[Tree], conclusion: Tree, reading: Reading) -> bool:
    """Whether a conclusion follows by the cheapest programs, but not by the order alone."""
    claim = Tree("implies", (Tree("and", tuple(given)), conclusion))
    search = LemmaSearch(claim, Needs.met_by(reading.metric))
    follows = cannot_fail(
        claim, reading, lambda case, _: search.is_impossible(case, False), needs_values=False
    )
    return follows and any(lemma.steps for lemma in search.lemmas)
