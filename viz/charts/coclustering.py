"""The co-clustering matrix of some draws, ordered by an estimate."""

import itertools
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats, Ints
from partlat.lattice.errors import plural
from partlat.lattice.partition import Partition
from partlat.metrics.clusterings.crosstab import display_names
from partlat.metrics.clusterings.draws import Draws
from partlat.metrics.results.text_table import name_text
from partlat.viz.charts.figure import LONGEST_LABEL, Plot, label_inches
from partlat.viz.charts.heat_map import name_ticks, shade, write_cell
from partlat.viz.model.theme import Theme

_MOST_WRITTEN, _MOST_NAMED, _MOST_CELLS = 10, 30, 500  # on a side
_SIDE, _LABEL, _FIGURES = 4.0, 0.14, 0.32  # inches
_ORDERING_DRAWS, _ORDERING_ROUNDS = 40, 8


class TogetherPlot(Plot):
    """A point is as wide as its weight. Many are averaged in runs, so no matrix of all is made."""

    def __init__(self, draws: Draws, estimate: Partition, weights: Any, noun: str = "draw") -> None:
        n = self.n = draws.n
        widths = np.ones(n) if weights is None else weights.astype(float)
        widths /= widths.mean()
        sizes = np.bincount(estimate.labels, widths)
        blocks = _block_order(draws, estimate, widths)
        order = np.lexsort((_leaning(draws, estimate, widths), np.argsort(blocks)[estimate.labels]))
        step, starts = -(-n // _MOST_CELLS), np.cumsum(widths[order]) - widths[order]
        runs = np.unique(starts // step, return_inverse=True)[1] if step > 1 else np.arange(n)
        runs = runs[np.argsort(order)]
        self.sizes, self.widths = sizes[blocks], np.bincount(runs, widths)
        self.shares = _mean_shares(draws, runs, widths)
        self.side = _SIDE if n > _MOST_NAMED else min(max(0.45 * n, 2.2), _SIDE + 0.6)
        if n <= _MOST_NAMED:
            named = widths[order] * self.side / n >= _LABEL
            names = [estimate.elements[point] for point in order[named].tolist()]
            self.places = (starts + (widths[order] - 1) / 2)[named]
        else:
            named, own = self.sizes * self.side / n >= _LABEL, display_names(estimate)
            names = [own[block] for block in blocks[named].tolist()]
            self.places = (np.cumsum(self.sizes) - (self.sizes + 1) / 2)[named]
        self.labels = [name_text(name, LONGEST_LABEL) for name in names]
        self.key = f"share of {noun}s"
        self.title = f"How often {plural(len(draws), noun)} keep each two points together"
        self.note = f"Outlines mark the estimate's {plural(len(estimate), 'block')}."
        if weights is not None:
            self.note += " A point is as wide as its weight."
        if step > 1:
            some = f"{step:,} by {step:,}" if weights is None else "the points in it, by weight"
            self.note += f" A pixel is the mean of {some}."
        margin = label_inches(self.labels)
        gap = np.diff(self.places).min(initial=n) * self.side / n
        self.slanted = n <= _MOST_NAMED and margin > gap - 0.04
        self.size = (
            self.side + margin + 1.35,
            self.side + (0.71 * margin if self.slanted else 0) + 0.55,
        )

    def paint(self, ax: Any, theme: Theme) -> None:
        mesh = shade(ax, self.shares, theme, self.key, self.widths, vmin=0, vmax=1)
        ends = np.cumsum(self.sizes) - 0.5
        starts, whole = ends - self.sizes, (-0.5, self.n - 0.5)
        # Blocks too small to see would only thicken the diagonal.
        seen = self.sizes * 2 * _MOST_CELLS >= self.n
        low, high, gap = starts[seen], ends[seen], np.full(seen.sum(), np.nan)
        x = np.array([low, high, high, low, low, gap]).T.ravel()
        y = np.array([low, low, high, high, low, gap]).T.ravel()
        ax.plot(x, y, color=theme.accent(1), lw=1, clip_on=False, solid_capstyle="projecting")
        across = self.labels if self.n <= _MOST_NAMED else []
        name_ticks(ax, across, [], self.slanted)
        ax.set_xticks(self.places[: len(across)], across, parse_math=False)
        ax.set_yticks(self.places, self.labels, parse_math=False)
        ax.set(xlim=whole, ylim=whole[::-1], xlabel=f"{plural(self.n, 'point')}, by block")
        wide = np.flatnonzero(self.widths * self.side / self.n >= _FIGURES).tolist()
        for row, column in itertools.product(wide, wide) if self.n <= _MOST_WRITTEN else ():
            write_cell(mesh, row, column, f"{self.shares[row, column]:.2f}", theme)


def _mean_shares(draws: Draws, runs: Ints, widths: Floats) -> Floats:
    """The mean share of draws that keep a point of one run with a point of another."""
    from scipy.sparse import csr_array

    lengths = np.bincount(runs, widths)
    total = np.zeros((len(lengths),) * 2)
    for labels, blocks, times in zip(draws.labels, draws.blocks, draws.times, strict=True):
        if blocks <= len(lengths):
            cells = np.bincount(runs * blocks + labels, widths, len(lengths) * blocks)
            table = cells.reshape(-1, blocks)
            total += times * table @ table.T
        else:
            sparse = csr_array((widths, (runs, labels)))
            total += times * (sparse @ sparse.T).toarray()
    return np.asarray(total / np.outer(lengths, lengths) / len(draws))


def _block_order(draws: Draws, estimate: Partition, widths: Floats) -> Ints:
    """The larger blocks, with those that the draws mix side by side; then the rest by size."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    sizes = np.bincount(estimate.labels, widths)
    order = np.argsort(-sizes.round(9), kind="stable")
    count = int((sizes * _MOST_CELLS >= 2 * draws.n).sum())
    if count > 2:
        shares = _mean_shares(draws, np.minimum(np.argsort(order), count)[estimate.labels], widths)
        apart = 1 - shares[np.triu_indices(count, 1)].round(9)
        order[:count] = order[leaves_list(linkage(apart, "average", optimal_ordering=True))]
    return order


def _leaning(draws: Draws, estimate: Partition, widths: Floats) -> Floats:
    """Where each point lies along the way in which the draws most often divide its block.

    This is the leading eigenvector of each block's centred matrix, by power iteration.
    """
    own, rows = estimate.labels, draws.which[:: -(-len(draws) // _ORDERING_DRAWS)]
    cells = [(estimate & draws.partition(row)).labels.astype(np.int32) for row in rows.tolist()]
    place: Any = np.linspace(-1, 1, draws.n) + np.random.default_rng(0).normal(size=draws.n)
    for _ in range(_ORDERING_ROUNDS):
        place -= (np.bincount(own, widths * place) / np.bincount(own, widths))[own]
        place = sum((np.bincount(cell, widths * place)[cell] for cell in cells), np.zeros(draws.n))
        place /= np.sqrt(np.bincount(own, place**2))[own] + 1e-6
    return np.asarray(place.round(6))
