"""How well many runs agree on each point, each cluster and each setting."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.lattice.errors import InputError, NotFoundError, brief, plural, some, whole_number
from partlat.lattice.partition import Partition, PartitionLike, as_partitions
from partlat.metrics.clusterings.consensus.estimate import Consensus, consensus_of
from partlat.metrics.clusterings.crosstab import display_names
from partlat.metrics.clusterings.draws import Draws, read_draws
from partlat.metrics.clusterings.stability_scores import agreement, mean_over_pairs
from partlat.metrics.core.metric import Metric
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.kinds.weighted import weighted
from partlat.metrics.results.base import Result, Section, metric_of
from partlat.metrics.results.text_table import Grid, name_data, name_text, value_text

_PRINTED_CLUSTERS, _PRINTED_POINTS = 20, 5


@dataclass(frozen=True, repr=False, eq=False)
class Stability(Result):
    """What ``stability`` found for one set of runs. Each value is above 0, and 1 at best.

    Examples
    --------
    >>> s = stability(["ab|cd", "ab|c|d"], reference="ab|cd")
    >>> s.points.tolist(), s.clusters, s.mean
    ([1.0, 1.0, 0.75, 0.75], {'ab': 1.0, 'cd': 0.75}, 0.875)
    """

    points: Floats
    """Each point's stability, in the order of ``partition.elements``."""
    reference: Partition | None
    """What each run was compared with, or None if with the other runs."""
    weights: Any
    """How many points each one counts as, in the same order, or None if all count alike."""
    _draws: Draws
    _vi: Metric  # with the weights
    _whose: str  # what to call ``partition``

    @property
    def mean(self) -> float:
        """The mean over all the points."""
        return float(np.average(self.points, weights=self.weights))

    @cached_property
    def partition(self) -> Partition:
        """The clustering whose clusters are scored: the reference, or else the runs' consensus."""
        if self.reference is not None:
            return self.reference
        return consensus_of(self._draws, self._vi).partition

    @property
    def clusters(self) -> dict[Hashable, float]:
        """The mean over each block of ``partition``, by the block's name."""
        weighed = self.points if self.weights is None else self.points * self.weights.astype(float)
        means = np.bincount(self.partition.labels, weighed) / cluster_sizes(self).astype(float)
        return dict(zip(display_names(self.partition), means.tolist(), strict=True))

    def least_stable(self, count: int = 10) -> dict[Hashable, float]:
        """The points that the runs disagree on most.

        Parameters
        ----------
        count : int
            How many to give.

        Returns
        -------
        dict
            Each one's stability by its element, the least first.
        """
        order = np.argsort(self.points, kind="stable")[: whole_number("count", count)].tolist()
        return {self._draws.ground.elements[i]: float(self.points[i]) for i in order}

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each point: its cluster and its stability."""
        import pandas as pd

        names = display_names(self.partition)
        clusters = [names[label] for label in self.partition.labels.tolist()]
        index = pd.Index(self.partition.elements, name="element", tupleize_cols=False)
        return pd.DataFrame({"cluster": clusters, "stability": self.points}, index)

    def _by_cluster(self) -> list[tuple[Hashable, float, float]]:
        sizes = cluster_sizes(self).tolist()
        return [
            (name, size, v) for (name, v), size in zip(self.clusters.items(), sizes, strict=True)
        ]

    @property
    def _working(self) -> Iterator[Section]:
        draws, whose = self._draws, self._whose
        size = "points" if self.weights is None else "weight"
        against = "" if self.reference is None else f", against the {whose},"
        yield (
            f"The stability of {draws.describe_points(self._vi)} over {plural(len(draws), 'run')}"
            f"{against} is {value_text(self.mean)}"
        )
        largest = sorted(self._by_cluster(), key=lambda row: -row[1])[:_PRINTED_CLUSTERS]
        rows = [(name_text(name), *map(value_text, figures)) for name, *figures in largest]
        yield Grid((f"cluster of the {whose}", size, "stability"), rows, "<>>")
        if len(self.partition) > len(rows):
            yield f"  and {plural(len(self.partition) - len(rows), 'smaller cluster')}"
        least = self.least_stable(_PRINTED_POINTS).items()
        if shaky := [f"{name_text(name)} ({value_text(v)})" for name, v in least if v < 1]:
            yield f"The least stable points are {', '.join(shaky)}."

    def _data(self) -> dict[str, Any]:
        clusters = [
            {"name": name_data(name), "size": size, "stability": value}
            for name, size, value in self._by_cluster()
        ]
        own = {"mean": self.mean, "clusters": clusters, "points": self.points.tolist()}
        return {"runs": len(self._draws), "n": self._draws.total(self._vi), **own}


def cluster_sizes(result: Stability) -> Any:
    """The number of points in each block of ``result.partition``, or their total weight."""
    if result.weights is None:
        return result.partition.sizes
    sizes = np.zeros(len(result.partition), result.weights.dtype)
    np.add.at(sizes, result.partition.labels, result.weights)
    return sizes


def quantiles(result: Stability, shares: Sequence[float], block: int | None = None) -> Floats:
    """Quantiles of the points' stability, in one block or in all. Whole weights are repeats."""
    chosen = slice(None) if block is None else result.partition.labels == block
    values = result.points[chosen]
    if result.weights is None:
        return np.quantile(values, shares)
    order = np.argsort(values)
    weights = result.weights[chosen][order]
    # Each value spans the ranks from its first repeat to its last. Other weights leave no gap.
    ends, gap = np.cumsum(weights.astype(float)), int(result._vi.has_whole_weights)
    ranks = np.column_stack([np.append(0, ends[:-1]), ends - gap]).ravel()
    return np.asarray(np.interp(ranks[-1] * np.array(shares), ranks, values[order].repeat(2)))


@dataclass(frozen=True, repr=False, eq=False)
class StabilityTable(Result, Mapping[Hashable, Stability]):
    """Each setting's Stability, in the order given.

    Examples
    --------
    >>> t = stability({1: ["abcd", "abcd"], 2: ["ab|cd", "ab|cd"], 3: ["a|b|cd", "ab|c|d"]})
    >>> t.best, t[3].mean
    (2, 0.5)
    """

    _settings: dict[Hashable, Stability]

    def __getitem__(self, setting: Hashable) -> Stability:
        if setting not in self._settings:
            raise NotFoundError(f"there is no setting {brief(setting)}; there are {some(self)}")
        return self._settings[setting]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    @property
    def best(self) -> Hashable | None:
        """The most stable setting, and of those that tie the one with the most blocks.

        A setting whose usual run has one block, or only single points, cannot help being stable,
        and is passed over. If all are such, it is None. A whole weight counts as so many points.
        """
        rows = {k: row for k, row in rows_of(self).items() if 1 < row["blocks"] < _count(self[k])}
        return max(
            rows, key=lambda k: (round(rows[k]["stability"], 12), rows[k]["blocks"]), default=None
        )

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each setting.

        It has the runs; their median, fewest and most blocks; and the points' mean stability, with
        its lower and upper quartiles.
        """
        import pandas as pd

        index = pd.Index(list(self), name="setting", tupleize_cols=False)
        return pd.DataFrame(list(rows_of(self).values()), index)

    @property
    def _working(self) -> Iterator[Section]:
        rows, best = rows_of(self), self.best
        if best is None:
            yield "Every setting gives one block or single points, which are always stable"
        else:
            yield (
                f"The most stable of {plural(len(self), 'setting')} is {name_text(best)}, with "
                f"{plural(rows[best]['blocks'], 'block')} and a stability of "
                f"{value_text(rows[best]['stability'])}"
            )
        cells = [
            (
                name_text(setting),
                f"{row['runs']:,}",
                f"{row['blocks']:,}",
                f"{row['fewest']:,} to {row['most']:,}",
                *(value_text(row[key]) for key in ("stability", "lower_quartile")),
            )
            for setting, row in rows.items()
        ]
        header = ("setting", "runs", "blocks", "range", "stability", "lower quartile")
        yield Grid(header, cells, "<>>>>>")
        yield "Few blocks are easily stable: look for the most blocks that keep stability high."

    def _data(self) -> dict[str, Any]:
        rows = [{"setting": name_data(setting), **row} for setting, row in rows_of(self).items()]
        return {"best": None if self.best is None else name_data(self.best), "settings": rows}


def _count(result: Stability) -> float:
    """The number of points, where whole weights are repeats."""
    draws, metric = result._draws, result._vi
    return draws.total(metric) if metric.has_whole_weights else draws.n


def rows_of(table: StabilityTable) -> dict[Hashable, dict[str, Any]]:
    """The figures of each setting."""
    rows = {}
    for setting, one in table.items():
        blocks = np.sort(one._draws.blocks[one._draws.which]).tolist()
        low, high = quantiles(one, [0.25, 0.75]).tolist()
        counts = {"blocks": blocks[(len(blocks) - 1) // 2], "fewest": blocks[0], "most": blocks[-1]}
        values = {"stability": one.mean, "lower_quartile": low, "upper_quartile": high}
        rows[setting] = {"runs": len(blocks), **counts, **values}
    return rows


def stability(
    runs: Any, reference: PartitionLike = None, *, weights: Any = None, n_jobs: int | None = None
) -> Stability | StabilityTable:
    """How well many runs agree on each point's cluster.

    A point's stability is the mean, over all pairs of runs, of |A ∩ B| / max(|A|, |B|), where A and
    B are its blocks in the two runs. This is its element-centric consistency.

    For up to 4,000 points, or with a reference, the time is linear in the number of runs. For more
    points it grows with runs² × points, up to a limit. Points that every run keeps together count
    as one here.

    Parameters
    ----------
    runs : matrix, sequence, dict or DataFrame
        Clusterings, as for ``consensus``. Or a dict from each setting, such as a resolution, to
        the runs made with it.
    reference : partition or Consensus, optional
        Compare each run with this, and not with the other runs.
    weights : dict, Series or sequence, optional
        How many points each one counts as, as ``weighted`` takes them. By default, those of a
        Consensus that is the reference.
    n_jobs : int, optional
        The number of workers, or -1 for all. It never changes the result.

    Returns
    -------
    Stability or StabilityTable
        The values for ``points`` and ``clusters``, and their ``mean``; or that for each setting.

    See Also
    --------
    consensus : The clustering that sums the runs up.

    References
    ----------
    Gates, Wood, Hetrick and Ahn (2019), Element-centric clustering comparison unifies overlaps
    and hierarchy.

    Examples
    --------
    >>> stability(["ab|cd", "ab|cd", "ab|c|d"]).points.round(2).tolist()
    [1.0, 1.0, 0.67, 0.67]
    >>> stability(["ab|cd", "ab|c|d"], weights=[1, 1, 3, 1]).points.tolist()
    [1.0, 1.0, 0.75, 0.25]
    """
    if weights is None and isinstance(reference, Consensus):
        metric = as_metric(metric_of(reference).with_same_weights("vi"))
    else:
        metric = as_metric("vi" if weights is None else weighted("vi", weights))
    if not isinstance(runs, Mapping) or not any(map(_holds_runs, runs.values())):
        return _stability(runs, reference, metric, n_jobs)
    settings = {}
    for setting, own in runs.items():
        try:
            settings[setting] = _stability(own, reference, metric, n_jobs)
        except InputError as error:
            raise type(error)(f"setting {brief(setting)}: {error}") from None
    first, *others = (one._draws for one in settings.values())
    for other in others if metric.is_weighted else ():
        if first.ground.same_elements(other.ground):  # weights without ids need one order
            metric.weights(as_partitions(first.points, other.points)[0])
    return StabilityTable(settings)


def _holds_runs(given: Any) -> bool:
    """Whether a dict's value is several clusterings, and not one."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return False
    shape: tuple[int, ...] = getattr(given, "shape", ())
    if len(shape) > 1:
        return bool(shape[1] > 1)
    if isinstance(given, Iterator):
        return True
    items = list(itertools.islice(given.values() if isinstance(given, Mapping) else given, 100))
    if any(
        "|" in one
        if isinstance(one, str)
        else hasattr(one, "__labelling__") or hasattr(one, "keys")
        for one in items
    ):
        return True
    # Blocks share no element, while rows of labels repeat theirs.
    nested = [one for one in items[:2] if isinstance(one, Iterable) and not isinstance(one, str)]
    if any(isinstance(entry, set | list | np.ndarray) for one in nested for entry in one):
        return True  # which no element is, so these are the blocks of several runs
    entries = [repr(entry) for one in nested for entry in one]
    return len(set(entries)) < len(entries)


def _stability(
    runs: Any, reference: PartitionLike, metric: Metric, n_jobs: int | None
) -> Stability:
    """The metric is ``vi``, with any weights."""
    draws, against = read_draws(runs, *([] if reference is None else [reference]))
    weights = metric.weights(draws.points)
    amounts = None if weights is None else weights.astype(float)
    if against:
        points = agreement(against[0].labels, draws.labels, draws.times, amounts) / len(draws)
    elif len(draws) < 2:
        raise InputError(
            "stability compares two or more runs, and there is one; add runs, or a reference"
        )
    else:
        points = mean_over_pairs(draws, amounts, n_jobs)
    whose = "reference" if against and not isinstance(reference, Consensus) else "consensus"
    points.setflags(write=False)
    return Stability(points, against[0] if against else None, weights, draws, metric, whose)
