"""A claim's counterexample, with the names of its variables and terms on their nodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from partlat.lattice.arrays import group_by
from partlat.lattice.errors import InputError
from partlat.lattice.partition import Partition
from partlat.metrics.claims.check.verdicts import (
    AxiomVerdict,
    deciding_parts,
    named_terms,
    under_metric,
)
from partlat.metrics.claims.language.operators import meaning
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.prove.proof import Proof, claim_of, refutation_of, terms_at_witness
from partlat.metrics.results.base import metric_of, working_of
from partlat.metrics.results.verdict import Verdict, evidence_of
from partlat.metrics.results.working import Line, equals
from partlat.viz.model.highlights import Highlight, Overlay, Stage
from partlat.viz.overlays.reader import Setting, overlay_of, register
from partlat.viz.overlays.verdicts import total_of

_WIDEST = 48  # characters of a side that the legend spells out


@register
def _proof(proof: Proof, setting: Setting) -> Overlay:
    if proof.witness is None or proof.verdict is None:
        raise InputError(
            f"this claim is {proof.status}, so it has no counterexample to draw; "
            "work one instance with `check(metric, claim, on=…)`, and draw that"
        )
    title = (refutation_of(proof) + claim_of(proof),)
    return _named(proof.verdict, terms_at_witness(proof), setting, title)


@register
def _axiom_verdict(verdict: AxiomVerdict, setting: Setting) -> Overlay:
    # The verdict's own heading lists its partitions, which here would only repeat their names.
    outcome = "holds" if verdict else "fails"
    title = (f"{verdict.axiom} {outcome} here{under_metric(verdict)}",)
    return _named(verdict, named_terms(verdict), setting, title)


def _named(
    verdict: AxiomVerdict, terms: Mapping[Tree, Partition], setting: Setting, title: Line
) -> Overlay:
    """The overlay of any verdict on an equation, with each term's name on its partition."""
    found = (metric_of(verdict), verdict.precision, verdict.holds, verdict.witness)
    overlay = overlay_of(Verdict(*found, tuple(working_of(verdict)), evidence_of(verdict)), setting)
    if not terms:
        return overlay
    names = group_by((partition, node) for node, partition in terms.items())
    # A node bears its variables or else its first term, and the note has the other terms.
    shown, same = {}, []
    for partition, (first, *rest) in names.items():
        variables = [one for one in rest if one.op == "variable"]
        shown[partition] = " = ".join(map(typed, [first, *variables]))
        same += [f"{typed(one)} = {typed(first)}" for one in rest if one not in variables]
    highlights = _in_own_words(verdict, overlay.highlights)
    lit = {node for highlight in highlights for node in highlight.nodes}
    others = tuple(one for one in names if one not in lit and one not in overlay.anchors)
    parts = deciding_parts(verdict)
    truths = (f"{as_math(one.statement).text} {'holds' if one.holds else 'fails'}" for one in parts)
    here = [", ".join(same), *(truths if len(parts) > 1 else ())]
    return replace(
        overlay,
        title=title,
        highlights=(*highlights, Highlight(("other terms",), others)) if others else highlights,
        anchor_label="the variables",
        names=shown,
        note=f"Here {'; '.join(filter(None, here))}" if any(here) else "",
        stages=tuple(Stage(title, highlights[: len(stage.highlights)]) for stage in overlay.stages),
    )


def _in_own_words(verdict: AxiomVerdict, found: Sequence[Highlight]) -> tuple[Highlight, ...]:
    """The two sides as the claim wrote them, which stays clear where variables are equal."""
    evidence, metric = evidence_of(verdict), metric_of(verdict)
    compared = [one.statement for one in deciding_parts(verdict) if one.has_sides]
    if not (compared and evidence.left and evidence.right):
        return tuple(found)
    sides = zip(found, meaning(compared[-1]).args, (evidence.left, evidence.right), strict=False)
    return tuple(
        replace(one, label=(as_math(total).text, *equals(total_of(side, metric))))
        if total.args and len(as_math(total).text) <= _WIDEST
        else one
        for one, total, side in sides
    )
