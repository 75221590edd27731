"""Which chart suits a result."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from partlat.lattice.clusterings import all_aligned, with_names
from partlat.lattice.errors import InputError, brief, one_of, plural
from partlat.lattice.partition import Partition, ground_of
from partlat.metrics.clusterings.chains.chain import Chain
from partlat.metrics.clusterings.comparison import Comparison, Measures, chosen_measures, metrics_of
from partlat.metrics.clusterings.consensus.estimate import Consensus, draws_of
from partlat.metrics.clusterings.credible_ball import CredibleBall
from partlat.metrics.clusterings.crosstab import Contingency
from partlat.metrics.clusterings.explanation import Explanation, explain
from partlat.metrics.clusterings.ranking import Ranking
from partlat.metrics.clusterings.stability import Stability, StabilityTable
from partlat.metrics.core.metric import Metric
from partlat.metrics.kinds.resolve import as_measure
from partlat.metrics.results.base import Result, metric_of
from partlat.viz.charts.coclustering import TogetherPlot
from partlat.viz.charts.costs import CostPlot
from partlat.viz.charts.credible_ball import BallPlot
from partlat.viz.charts.figure import Chart, Plot
from partlat.viz.charts.flow_colours import ByStability, following
from partlat.viz.charts.flows import FlowPlot, check_flow
from partlat.viz.charts.pairwise import SquarePlot
from partlat.viz.charts.scores import ScorePlot
from partlat.viz.charts.stability import ClusterPlot, PointPlot, SettingPlot
from partlat.viz.charts.tables import TablePlot
from partlat.viz.model.theme import theme_named
from partlat.viz.options import inches
from partlat.viz.registry import import_all

_CUTS = 10  # of a long chain, from the top


def chart(
    result: Any,
    *,
    kind: str | None = None,
    names: Iterable[Hashable] | None = None,
    measure: Measures = None,
    base: float | None = None,
    follow: Any = None,
    points: Any = None,
    theme: str = "light",
    size: str | float | tuple[float, float] | None = None,
    title: str | None = None,
) -> Chart:
    """The picture of a result on real clusterings.

    Parameters
    ----------
    result : a result, an array, or several clusterings
        What to show. Each has the kinds below, and the first is its default.
    kind : str, optional
        - A contingency table or a Comparison: "table", a heat map; "costs"; or "flow".
        - An Explanation: "costs", a bar for each split and merge; "table"; or "flow".
        - A Ranking: "scores", against the number of blocks; or "flow".
        - A dict, list or DataFrame of clusterings, or a Chain: "flow", from each to the next.
        - An array from ``pairwise``, or its ``tolist()``: "pairwise".
        - A Consensus: "co-clustering", the share of draws that keep each two points together.
        - A CredibleBall: "distances", of the draws from the centre; or "co-clustering".
        - A Stability: "clusters"; "points", the default if they are given; or "co-clustering".
        - A StabilityTable: "settings"; or "flow", through each setting's consensus.
        - Laws of two terms: "bounds", the cases between the laws.
    names : sequence, optional
        For the clusterings of a flow or of a pairwise array.
    measure : str, Measure or function, or a list of them, optional
        What "scores" and "costs" show, or what a pairwise array holds. A table or a flow takes the
        weights of this measure, or else those of the result's own.
    base : float, optional
        The base of logarithms: 2 for bits. By default the result's.
    follow : name, or a pair of names, optional
        Colour a flow by the blocks of the clustering with this name, or trace one block through all
        the columns with ``(clustering, block)``. By default a flow follows its reference, or the
        first of two clusterings. More than two are coloured by stability.
    points : array of shape (n, 2), optional
        The data's coordinates, as ``draw`` takes them, to show a Stability on.
    theme : {"light", "dark", "print"}
        The colours.
    size : float, pair of floats or str, optional
        A width, or a width and a height, in inches; or a name, as for ``draw``.
    title : str, optional
        Replaces the statement of the result. "" leaves it out.

    Returns
    -------
    Chart
        It shows itself in a notebook, and has ``save`` and ``plot``.

    See Also
    --------
    draw : Hasse diagrams.

    Examples
    --------
    >>> import partlat
    >>> chart(partlat.rank("ab|cd", {"one": "abcd", "three": "a|b|cd"}, by="rand"))
    <Chart: By rand, the best is three: 0.8333, with 3 blocks>
    """
    colours, wanted = theme_named(theme), inches(size)
    options = ChartOptions(
        kind, None if names is None else list(names), measure, base, follow, points
    )
    if isinstance(result, Result) and type(result) not in _plot.registry:
        import_all("partlat.viz.charts")
    plot = _plot(result, options)
    if follow is not None and not isinstance(plot, FlowPlot):
        raise InputError('follow is for a flow; pass kind="flow", or leave it out')
    if points is not None and not isinstance(plot, PointPlot):
        raise InputError('points are for a Stability; for partitions, use draw with nodes="points"')
    return Chart(plot, colours, wanted, plot.title if title is None else str(title))


@dataclass(frozen=True)
class ChartOptions:
    """The arguments of ``chart`` that say what to show."""

    kind: str | None
    names: list[Hashable] | None
    measure: Any
    base: float | None
    follow: Any
    points: Any

    def among(self, *kinds: str) -> str:
        return one_of("kind of chart for this result", self.kind or kinds[0], kinds)

    def flow(
        self,
        own: Sequence[Hashable],
        members: Sequence[Partition],
        colouring: Any = None,
        metric: Metric | None = None,
        weights: Any = None,
    ) -> FlowPlot:
        """``colouring`` makes the default from members and weights; else it follows the first."""
        if self.names is not None and len(self.names) != len(members):
            raise InputError(
                f"give one name for each of the {len(members)} clusterings, not {len(self.names)}"
            )
        check_flow(members)
        names = self.names or own
        if metric := self.weighting(metric):
            weights = metric.weights(members[0])
        weights = None if weights is None else weights.astype(float)
        if colouring and self.follow is None:
            return FlowPlot(names, members, colouring(members, weights), weights)
        follow = names[0] if self.follow is None else self.follow
        return FlowPlot(names, members, following(follow, names, members, weights), weights)

    def weighting(self, own: Metric | None) -> Metric | None:
        """The measure asked for, or else the result's own, if it gives the elements weights."""
        chosen = chosen_measures(self.measure, self.base)
        metric = own if chosen is None else next(iter(chosen.values()))
        return metric if metric and metric.is_weighted else None


@singledispatch
def _plot(result: Any, options: ChartOptions) -> Plot:
    kind, names = options.kind, options.names
    is_frame = hasattr(result, "index") and hasattr(result, "columns")
    if is_frame and kind != "flow" and result.index.equals(result.columns):
        result, names = result.to_numpy(), names or list(result.columns)
    if _is_listed_square(result, kind):
        result = np.array(result)
    if isinstance(result, np.ndarray) and options.among("pairwise", "flow") == "pairwise":
        if (
            result.ndim != 2
            or not 0 < len(result) == result.shape[1]
            or result.dtype.kind not in "fiu"
        ):
            raise InputError(
                f"a pairwise array is a square of numbers, not {result.dtype} of shape "
                f'{result.shape}; for a clustering in each row, pass kind="flow"'
            )
        metric = None if options.measure is None else as_measure(options.measure, options.base)
        return SquarePlot(result, names, metric)
    is_collection = isinstance(result, Iterable) or hasattr(result, "columns")
    if isinstance(result, Result | str) or not is_collection:
        raise InputError(
            "chart takes a contingency table, a comparison, an explanation, a ranking, a pairwise "
            f"array, several clusterings or a summary of them, not {brief(result)}; "
            "for a Hasse diagram, use draw"
        )
    options.among("flow")
    own, members = with_names(result)
    if not hasattr(result, "items") and not hasattr(result, "columns"):
        own = [f"clustering {name}" for name in own]
    return options.flow(own, all_aligned(own, members), len(members) > 2 and ByStability.among)


register = _plot.register


@register
def _pair(result: Contingency | Comparison | Explanation, options: ChartOptions) -> Plot:
    table = result if isinstance(result, Contingency) else result.table
    first = ("costs", "table") if isinstance(result, Explanation) else ("table", "costs")
    kind = options.among(*first, "flow")
    own = _own_metric(result)
    if kind == "flow":
        return options.flow(["the reference", "the candidate"], [table.a, table.b], metric=own)
    if kind == "costs":
        base = options.base or getattr(result, "base", None)
        measure = options.measure or (own.given if own else "vi")
        return CostPlot(explain(table.a, table.b, measure, base=base))
    if metric := options.weighting(own):
        weighed = Contingency(table.a, table.b, table=metric.table_of_weights(table.a, table.b))
        return TablePlot(weighed, not metric.has_whole_weights)
    return TablePlot(table)


def _own_metric(result: Contingency | Comparison | Explanation) -> Metric | None:
    """An explanation's metric, or a comparison's first distance if all its own are weighted."""
    if not isinstance(result, Comparison):
        return metric_of(result) if isinstance(result, Explanation) else None
    metrics = metrics_of(result)
    if any(not metric.is_weighted for metric in metrics):
        return None
    return next((metric for metric in metrics if metric.can_be_distance), metrics[0])


@register
def _ranking(result: Ranking, options: ChartOptions) -> Plot:
    if options.among("scores", "flow") == "scores":
        wanted = options.measure or (metric_of(result).given if options.base else None)
        base = options.base or metric_of(result).base
        return ScorePlot(result, chosen_measures(wanted, base), base)
    candidates = result.candidates
    members = [result.reference, *candidates.values()]
    return options.flow(["the reference", *candidates], members, metric=metric_of(result))


@register
def _consensus(result: Consensus, options: ChartOptions) -> Plot:
    options.among("co-clustering")
    return TogetherPlot(
        draws_of(result), result.partition, metric_of(result).weights(result.partition)
    )


@register
def _ball(result: CredibleBall, options: ChartOptions) -> Plot:
    if options.among("distances", "co-clustering") == "distances":
        return BallPlot(result, options.base)
    return TogetherPlot(draws_of(result), result.centre, metric_of(result).weights(result.centre))


@register
def _stability(result: Stability, options: ChartOptions) -> Plot:
    first = ("clusters", "points") if options.points is None else ("points", "clusters")
    kind = options.among(*first, "co-clustering")
    if kind == "co-clustering":
        return TogetherPlot(draws_of(result), result.partition, result.weights, "run")
    return ClusterPlot(result) if kind == "clusters" else PointPlot(result, options.points)


@register
def _settings(result: StabilityTable, options: ChartOptions) -> Plot:
    if options.among("settings", "flow") == "settings":
        return SettingPlot(result)
    own = list(result.values())
    if own[0].reference is not None:
        raise InputError("a flow runs through each setting's consensus; leave out the reference")
    members = all_aligned(list(result), [one.partition for one in own])

    def order(column: int) -> Any:
        return ground_of(members[0]).positions_in(draws_of(own[column]).ground)

    def stabilities(column: int) -> Any:
        return own[column].points[order(column)]

    colouring = ByStability(members[0].n, stabilities, "how well the runs at a setting agree")
    weights = None if own[0].weights is None else own[0].weights[order(0)]
    plot = options.flow(list(result), members, lambda *_: colouring, weights=weights)
    plot.title = f"How the consensus changes over {plural(len(result), 'setting')}"
    return plot


@register
def _chain(result: Chain, options: ChartOptions) -> Plot:
    options.among("flow")
    members = list(result[:_CUTS] if len(result) > 2 * _CUTS else result)
    plot = options.flow([f"cut {len(one)}" for one in members], members, ByStability.among)
    if len(members) < len(result):
        plot.note += f" These are the first {_CUTS} of {len(result):,} cuts."
    return plot


def _is_listed_square(result: Any, kind: str | None) -> bool:
    """Whether nested lists hold a pairwise array. Integers are labels, unless ``kind`` says not."""
    if kind == "flow" or not isinstance(result, list | tuple) or not result:
        return False
    if not all(
        isinstance(row, list | tuple | np.ndarray) and len(row) == len(result) for row in result
    ):
        return False
    return kind == "pairwise" or any(isinstance(value, float) for row in result for value in row)
