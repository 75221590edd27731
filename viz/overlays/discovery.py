"""One case from a search: of a statement, of equality in a law, or between two conditions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from partlat.lattice.errors import InputError, count_text
from partlat.lattice.partition import Partition
from partlat.metrics.claims.check.checker import check
from partlat.metrics.claims.discover.characterize import Characterization
from partlat.metrics.claims.discover.find import Cases
from partlat.metrics.claims.discover.law import Law, Laws, comparison_of
from partlat.metrics.claims.discover.report import Discovery, FoundCase, query_of
from partlat.metrics.claims.language.printer import as_math, typed
from partlat.metrics.claims.language.tree import Tree
from partlat.viz.model.highlights import Overlay, Stage
from partlat.viz.overlays.reader import Setting, overlay_of, register


def _shown(
    result: Discovery, statement: Tree, case: Mapping[str, Partition], start: str, setting: Setting
) -> Overlay:
    """A statement worked on one case, under a title that starts with some words."""
    query = query_of(result)
    on = tuple(case[name] for name in statement.variables) or tuple(case.values())[:1]
    verdict = check(query.metric, typed(statement), on=on, measures=query.measures)
    overlay = overlay_of(verdict, setting)
    title = (f"{start}{query.under}: {as_math(statement).text}",)
    stages = tuple(Stage(title, stage.highlights) for stage in overlay.stages)
    return replace(overlay, title=title, stages=stages)


@register
def _case(case: FoundCase, setting: Setting) -> Overlay:
    return _shown(case, query_of(case).parse(case.statement), case, "One case", setting)


@register
def _cases(cases: Cases, setting: Setting) -> Overlay:
    if not cases:
        raise InputError(f"there is no case to draw, since none was found up to n = {cases.n}")
    start = f"The first of {count_text(len(cases))} cases" if len(cases) > 1 else "The one case"
    return _shown(cases, query_of(cases).trees[0], cases[0], start, setting)


@register
def _law(law: Law, setting: Setting) -> Overlay:
    if law.cases:
        return _shown(law, comparison_of(law), law.cases[0], "Met with equality", setting)
    if law.families:
        m = 3 if next(iter(law.families[0].at(3).values())).n <= 6 else 2
        start = f"Case m = {m} of a family that approaches equality"
        return _shown(law, comparison_of(law), law.families[0].at(m), start, setting)
    raise InputError(
        "there is nothing to draw, since no case or family was found to meet this law; "
        "for two terms, `chart` the laws"
    )


@register
def _laws(found: Laws, setting: Setting) -> Overlay:
    raise InputError("`draw` shows one law, as in draw(found[0]). For two terms, use chart(found)")


@register
def _characterization(found: Characterization, setting: Setting) -> Overlay:
    if found.between is None:
        raise InputError(
            "there is no case between the necessary and the sufficient conditions to draw; "
            "draw one from find(statement)"
        )
    start = "Between the necessary and the sufficient conditions"
    return _shown(found, query_of(found).trees[0], found.between, start, setting)
