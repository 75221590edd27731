"""The claims that an explorer offers, what ``prove`` found of them, and the measures they name."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from partlat.lattice.errors import InputError, brief
from partlat.metrics.claims.language.operators import NUMBER, lowered, operator_of
from partlat.metrics.claims.language.parser import is_claim, parse
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.scope import Measures, own_measures
from partlat.metrics.claims.language.tree import Tree, joined_by
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.formulas.registry import measures as built_in_measures
from partlat.viz.explorer.grammar import grammar_data
from partlat.viz.explorer.metric_data import MetricTables


@cache
def paper_claims() -> dict[str, Any]:
    """The menu of the paper's claims, with their proofs under the usual metrics.

    Proving them takes seconds, so docs/make_explorer_proofs.py stores what ``prove`` says, and a
    test checks that the file is current.
    """
    stored = files("partlat.viz.explorer") / "paper_proofs.json"
    found: dict[str, Any] = json.loads(stored.read_text(encoding="utf-8"))
    return found


def axiom_text(name: str) -> str:
    """An axiom as a claim would be typed.

    >>> axiom_text("A3")
    'd(a, b) == d(a, a & b) + d(b, a & b)'
    """
    from partlat.metrics.claims.axioms import resolve

    name, parts = resolve(name)
    # Where a premise has no tree, that of the axiom leaves it out.
    trees = [
        one.tree for one in parts if one.tree and (one.tree.op == "implies" or not one.premise)
    ]
    if len(trees) < len(parts) or any(one.op == "symbol" for tree in trees for one in tree.walk()):
        raise InputError(
            f"{name} cannot be written as a claim, so the explorer cannot test it; "
            f"use `check`, as in partlat check vi '{name}'"
        )
    return typed(joined_by("and", trees))


def proof_key(key: str, base: float | None, tree: Tree) -> str:
    """How the page looks up a proof. The base matters if a logarithm may meet a plain number."""
    nodes = [one for one in lowered(tree).walk() if operator_of(one).kind == NUMBER]
    kinds = {"d" if one.op == "blockwise" else one.op for one in nodes} - {"sum"}
    is_named = any(one.value for one in nodes if one.op == "d")
    has_constant = any(one.value[1] for one in nodes if one.op == "sum")
    has_one_unit = kinds <= {"d"} or kinds <= {"entropy", "mutual_information"}
    is_free = has_one_unit and not is_named and not has_constant
    return f"{key} in any base" if is_free else f"{key} in base {base or 'e'}"


def proof_data(text: str, metric: Metric, measures: Measures = None) -> dict[str, Any]:
    """What ``prove`` says of a claim, as JSON."""
    from partlat.metrics.claims.prove.prover import prove

    options: dict[str, Any] = {"measures": measures} if measures else {}
    try:
        proof = prove(text, metric.given, base=metric.base, tol=metric.tol, **options)
    except InputError as error:
        return {"status": "open", "headline": f"Not tried: {error}", "working": ""}
    headline, _, working = str(proof).partition("\n")
    found = {"status": proof.status, "headline": headline, "working": working}
    if not proof.witness:
        return found
    case = (proof.witness[name] for name in parse(text, measures).variables)
    return {**found, "witness": [partition.labels.tolist() for partition in case]}


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


class ClaimData:
    """An explorer's claims, by their text."""

    def __init__(self, tables: MetricTables, measures: Measures = None) -> None:
        self._tables = tables
        self.measures = {name: one.given for name, one in own_measures(measures).items()}
        """The author's own, by name."""
        self.menu: list[str] = []
        """The author's claims, which come before the paper's."""
        self.found: dict[str, Any] | None = None
        self._proofs: dict[str, dict[str, Any]] = {}
        listed = _listed(measures.values() if isinstance(measures, Mapping) else measures)
        self._named: dict[str, MeasureLike] = {one: one for one in listed if isinstance(one, str)}
        self._named |= self.measures

    def read(self, given: Any) -> list[str]:
        """The text of a claim or an axiom's name, or of each in a list. A failure adds nothing."""
        texts = list(map(self._text_of, _listed(given)))
        for node in (one for text in texts for one in lowered(self.tree(text)).walk()):
            if node.op in ("d", "measure") and node.value:
                name = node.value.name
                self._named.setdefault(
                    name, name if name in built_in_measures else node.value.given
                )
        return texts

    def _text_of(self, given: Any) -> str:
        if not isinstance(given, str):
            example = "a & b in between(a, b)"
            raise InputError(f"claim must be text, such as {example!r} or 'A3'; got {brief(given)}")
        is_axiom = not is_claim(given) or given.strip().upper().startswith(("A4(", "A5("))
        text = axiom_text(given) if is_axiom else " ".join(given.split())
        if not self.tree(text).variables:
            raise InputError(f"{brief(given)} has no variable to select; name one, such as a")
        return text

    def tree(self, text: str) -> Tree:
        """A claim's tree."""
        return parse(text, self.measures)

    def prove(self, text: str, key: str, base: float | None) -> None:
        """Look for a proof or a counterexample, once. ``key`` is the page's name for the metric."""
        place = proof_key(key, base, self.tree(text))
        if place not in self._stored().get(text, {}) and place not in self._proofs.get(text, {}):
            found = proof_data(text, self._tables.resolved(key, base), self.measures)
            self._proofs.setdefault(text, {})[place] = found

    def forget(self, key: str) -> None:
        """Drop the proofs under a metric that another has replaced."""
        for text, known in self._proofs.items():
            self._proofs[text] = {k: v for k, v in known.items() if not k.startswith(f"{key} in ")}

    def _stored(self) -> dict[str, dict[str, Any]]:
        """The stored proofs that are under metrics on offer, and not under others of one name."""
        keys = {key for key, one in self._tables.metrics.items() if one.built_in_name == key}
        return {
            text: {place: proof for place, proof in known.items() if place.split()[0] in keys}
            for text, known in paper_claims()["proofs"].items()
        }

    def data(self) -> dict[str, Any]:
        """What the page needs, as JSON."""
        paper, proofs = paper_claims(), self._stored()
        for text, known in self._proofs.items():
            proofs[text] = proofs.get(text, {}) | known
        entries = {entry["text"]: entry for entry in paper["menu"]}
        texts = dict.fromkeys((*self.menu, *entries))
        return {
            "grammar": grammar_data(),
            "menu": [entries.get(text, {"text": text}) for text in texts],
            "axioms": paper["axioms"],
            "proofs": proofs,
            "ownMeasures": list(self.measures),
            "named": {key: self._tables.named(key, self._named) for key in self._tables.metrics},
            "found": self.found,
        }
