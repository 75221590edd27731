"""What a claim marks on one case: its terms, and the distances on each side of one comparison.

js/claims/claim_answer.js marks the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from partlat.lattice.arrays import group_by
from partlat.lattice.partition import Partition
from partlat.metrics.claims.check.evaluator import Evaluator
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import STATEMENT, meaning, operator_of
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.tree import Tree
from partlat.metrics.claims.language.valuation import UndefinedError
from partlat.metrics.core.metric import Metric
from partlat.metrics.geometry.lines import collinear
from partlat.metrics.numbers.quantity import Quantity
from partlat.metrics.results.working import equals
from partlat.viz.model.highlights import Highlight, Link, Overlay
from partlat.viz.overlays.reader import Setting, overlay_of


def claim_overlay(text: str, tree: Tree, case: Sequence[Partition], setting: Setting) -> Overlay:
    """A claim on a case, with each variable and term named on its node."""
    metric = setting.metric
    values = Assignment(Evaluator(metric), tree.variables, case)
    holds, named = values.decide(tree).holds, values.named(tree)
    simple = [one for one in tree.walk() if _is_simple(one)]
    drawable = [
        (one, lines) for one in simple if (lines := _lines(one, values, setting)) is not None
    ]
    alike = [lines for one, lines in drawable if values.decide(one).holds == holds]
    lines = (alike or [lines for _, lines in drawable] or [()])[-1]
    terms = tuple(dict.fromkeys(p for node, p in named.items() if node.op != "variable"))
    names = group_by((partition, typed(node)) for node, partition in named.items())
    return Overlay(
        (f"{text} {'holds' if holds else 'fails'} here under {metric.title}",),
        (*lines, Highlight(("its terms",), terms)) if terms else lines or (Highlight((), ()),),
        tuple(dict.fromkeys(case)),
        "the variables",
        names={partition: " = ".join(texts) for partition, texts in names.items()},
        metric=metric,
    )


def _is_simple(node: Tree) -> bool:
    return operator_of(node).kind == STATEMENT != operator_of(node.args[0]).kind


def _pairs(node: Tree) -> list[Tree]:
    return [one for one in node.walk() if one.op in ("d", "measure")]


def _lines(statement: Tree, values: Assignment, setting: Setting) -> tuple[Highlight, ...] | None:
    """A simple statement's lines, or None if it measures no pair or is undefined here."""
    if statement.op == "collinear" and statement.value[0] != "ordered":
        kind, other_metric = statement.value
        if other_metric:
            return None
        points = map(values.partition, statement.args)
        verdict = collinear(*points, metric=setting.metric, closed=kind == "closed")
        return overlay_of(verdict, setting).highlights
    comparison = meaning(statement)
    if comparison.op != "compare" or not _pairs(comparison):
        return None
    try:
        left, right = (_side(side, values, setting.metric) for side in comparison.args)
    except UndefinedError:
        return None
    # One distance against a sum of them is a shortcut against a detour.
    right = replace(right, straight=len(right.links) == 1 < len(left.links))
    return tuple(side for side in (left, right) if side.links)


def _side(total: Tree, values: Assignment, metric: Metric) -> Highlight:
    links = []
    for pair in _pairs(total):
        a, b = map(values.partition, pair.args)
        if a != b:
            links.append(Link(a, b, None if pair.value else metric.quantity(metric(a, b))))
    is_distance = all(one.op == "d" and not one.value for one in total.args) and not total.value[1]
    if is_distance:
        value = metric.quantity(values.value(total).value)
    else:
        value = Quantity(values.number(total))
    return Highlight.along((typed(total), *equals(value)), links)
