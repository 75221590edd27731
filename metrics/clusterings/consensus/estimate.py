"""The partition with the least mean distance to many clusterings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Floats, Ints, by_first_appearance
from partlat.lattice.errors import plural, read_seed, whole_number
from partlat.lattice.partition import Partition, from_codes
from partlat.metrics.clusterings.consensus.candidates import best_draw, descended, every_candidate
from partlat.metrics.clusterings.consensus.lower_bounds import lower_bound
from partlat.metrics.clusterings.consensus.search import Problem, search
from partlat.metrics.clusterings.draws import MOST_SQUARED, Draws, least, near, read_draws, surest
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE, Number, Precision, precision_of, roughest
from partlat.metrics.results.base import MetricResult, Section
from partlat.metrics.results.working import INDENT, equals

_EXACT_DISTANCES = 5_000  # the most that are worked out to break a tie, or to print a loss


@dataclass(frozen=True, repr=False, eq=False)
class Consensus(MetricResult):
    """The estimate that ``consensus`` found. It goes wherever a partition does.

    Examples
    --------
    >>> c = consensus(["ab|cd", "ab|cd", "abc|d"], base=2)
    >>> c.partition, c.exact_loss, c.is_optimal
    (Partition('ab|cd'), log(3)/(4*log(2)), True)
    """

    partition: Partition
    """The estimate."""
    max_blocks: int | None
    """The cap on the number of blocks, as it was given."""
    _draws: Draws
    _candidates: int  # how many were listed, or 0 after a search
    _ties: int

    @property
    def is_optimal(self) -> bool:
        """Whether it is known that no partition within the cap does better."""
        return self._candidates > 0

    @cached_property
    def _loss(self) -> float:
        return float(self._draws.losses(self.partition.labels[None], self._metric)[0])

    @property
    def loss(self) -> float:
        """The mean distance from the draws to the estimate."""
        return self._loss / self._metric.unit.divisor

    @cached_property
    def exact_loss(self) -> Any:
        """The loss, in sympy."""
        loss = _exact_loss(self._draws, self._metric, self.partition)
        return self._metric.quantity(loss).to_sympy()

    @cached_property
    def bound(self) -> float | None:
        """A loss that no partition within the cap goes below. It is worked out when asked for.

        It is the loss itself at a known optimum, and None after a search under a measure that is
        not known to obey the triangle inequality. Under ``mirkin`` it comes from the pairs of
        points, and is often within a few percent of the loss. Under other metrics, or for very many
        points, it comes from the triangle inequality and is looser.
        """
        if self.is_optimal:
            return self.loss
        bound = lower_bound(self._draws, self._metric)
        return None if bound is None else min(bound / self._metric.unit.divisor, self.loss)

    def co_clustering(self) -> Floats:
        """The share of draws that keep each two points together: the posterior similarity matrix.

        It takes up to 10,000 points.

        Returns
        -------
        ndarray of shape (n, n)
            In the order of ``partition.elements``.
        """
        draws = self._draws
        limits.CO_CLUSTERING.check(draws.n)
        counts, atom = draws.together_matrix, draws.atoms.labels
        return np.asarray(counts[np.ix_(atom, atom)] / len(draws))

    def __labelling__(self) -> Any:
        return self.partition.__labelling__()

    @property
    def _working(self) -> Iterator[Section]:
        draws, metric, found = self._draws, self._metric, self.partition
        capped = f" with at most {plural(self.max_blocks, 'block')}" if self.max_blocks else ""
        yield (
            f"The consensus of {plural(len(draws), 'draw')} of {draws.describe_points(metric)} "
            f"under {metric.title} has {plural(len(found), 'block')}: ",
            found,
        )
        is_short = self.is_optimal and len(draws.labels) * draws.n <= _EXACT_DISTANCES
        loss = _exact_loss(draws, metric, found) if is_short else self._loss
        yield (INDENT, "mean distance", *equals(metric.quantity(loss)))
        if self.is_optimal and not self._loss:
            yield (INDENT, "It is optimal: no draw is at any distance from it.")
            return
        if self.is_optimal:
            among = " that split no set of points which every draw keeps together"
            among = among if metric.is_additive and len(draws.atoms) < draws.n else ""
            tied = f", tied with {self._ties - 1:,} more" if self._ties > 1 else ""
            yield (
                INDENT,
                f"It is optimal: the best of all {plural(self._candidates, 'partition')}{capped}"
                f"{among}{tied}, decided {self.precision.phrase}.",
            )
            return
        yield (INDENT, f"It is the best that a search found{capped}, and may not be optimal.")
        if self.bound is None:
            yield (INDENT, f"No lower bound is known under {metric.title}.")
        else:
            bound = metric.quantity(self.bound * metric.unit.divisor)
            yield (INDENT, "No partition has a mean distance below ", bound, ".")

    def _data(self) -> dict[str, Any]:
        return super()._data() | {
            "draws": len(self._draws),
            "n": self._draws.total(self._metric),
            "max_blocks": self.max_blocks,
            "blocks": len(self.partition),
            "loss": self.loss,
            "bound": self.bound,
            "optimal": self.is_optimal,
            "partition": self.partition,
            "labels": self.partition.labels.tolist(),
        }


def draws_of(result: Any) -> Draws:
    """The draws that a summary was made from."""
    draws: Draws = result._draws
    return draws


def consensus(
    draws: Any,
    metric: MeasureLike = "vi",
    *,
    max_blocks: int | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Consensus:
    """The partition with the least mean distance to many clusterings.

    Up to 10 points, all the candidates are tried; under ``vi`` and ``mirkin``, points that every
    draw keeps together count as one. Otherwise it is the result of a search, and is never worse
    than the best draw that ``max_blocks`` allows.

    Memory grows with draws × points. Most draws are ruled out by a bound, whose random probes fail
    with a chance below 10⁻¹⁶. Each of the rest is compared with all the others, which is slow for
    a very long sampler's output whose draws are nearly as good as the estimate; thin that first.

    Parameters
    ----------
    draws : matrix, sequence, dict or DataFrame
        A matrix with a clustering in each row, a sequence of partitions, what ``read`` returns,
        or a DataFrame with a clustering in each column. Labels need not match between draws.
    metric : str, Measure or function
        ``vi`` and ``mirkin`` (Binder's loss), weighted or not, take any size. Others take up to
        200 points, and get each draw as the reference.
    max_blocks : int, optional
        The most blocks that the estimate may have. Under ``mirkin`` it otherwise tends to leave
        each doubtful point alone. R's salso by default takes the most that any draw has.
    seed : int or generator
        The same seed gives the same estimate.
    n_jobs : int, optional
        The number of workers, or -1 for all. It never changes the result.
    base : float, optional
        The base of logarithms: 2 for bits. By default, nats.
    tol : float
        How near two floats count as equal, for a metric that has no exact values.

    Returns
    -------
    Consensus
        With the ``partition``, its ``loss``, and a lower ``bound`` on any partition's loss.

    See Also
    --------
    credible_ball : How far the draws lie from it.
    stability : Which points and clusters the draws agree on.

    References
    ----------
    Wade and Ghahramani (2018), Bayesian cluster analysis: point estimation and credible balls.

    Examples
    --------
    The consensus need not be one of the draws.

    >>> consensus(["a|bc|de", "b|ac|de", "c|ab|de", "abc|d|e", "abcde"]).partition
    Partition('abc|de')
    """
    return consensus_of(
        read_draws(draws)[0], as_metric(metric, base, tol), max_blocks, seed, n_jobs
    )


def consensus_of(
    draws: Draws,
    metric: Metric,
    max_blocks: int | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> Consensus:
    """``consensus``, for draws that are read already."""
    cap = draws.n if max_blocks is None else whole_number("max_blocks", max_blocks, 1)
    max_blocks, seed = max_blocks and cap, read_seed(seed)
    metric.weights(draws.points)  # symbols are refused now, and not after a search
    if metric.is_true_metric and len(draws.labels) == 1 and draws.blocks[0] <= cap:
        return Consensus(metric, Precision.EXACT, draws.partition(0), max_blocks, draws, 1, 1)
    listed = every_candidate(draws, metric, cap, n_jobs)
    if listed is not None:
        best, ties, precision = _decided(draws, metric, *listed)
        return Consensus(metric, precision, best, max_blocks, draws, len(listed[0]), ties)
    if metric.is_additive:
        labels = _searched(draws, metric, cap, seed, n_jobs)
        loss = draws.losses(labels[None], metric)[0]
        if (row := best_draw(draws, metric, cap, loss * (1 - 1e-12), n_jobs)) is not None:
            labels = _searched(draws, metric, cap, seed, n_jobs, draws.atom_labels[row])
    else:
        limits.CONSENSUS.check(draws.n)
        names = ("vi", "mirkin")  # weights that fit in no table would make them slow too
        guides = map(metric.with_same_weights, names) if metric.has_table else names
        starts = [_searched(draws, as_metric(guide), cap, seed, n_jobs) for guide in guides]
        if (row := best_draw(draws, metric, cap, np.inf, n_jobs)) is not None:
            starts.append(draws.labels[row])
        labels = descended(draws, metric, starts, cap, n_jobs)
    best = from_codes(draws.ground, labels)
    precision = precision_of([1.0, metric(draws.partition(0), best, exact=False)])
    return Consensus(metric, precision, best, max_blocks, draws, 0, 0)


def _searched(
    draws: Draws, metric: Metric, cap: int, seed: int, n_jobs: int | None, start: Ints | None = None
) -> Ints:
    assert metric.block_term is not None
    problem = Problem(
        draws.atom_labels[draws.which], metric.sizes(draws.atoms), metric.block_term, cap, seed
    )
    by_pairs = metric.additive_in == "pairs" and len(draws.atoms) <= MOST_SQUARED
    labels = search(problem, draws.together_matrix if by_pairs else None, start, n_jobs)
    return by_first_appearance(labels)[0][draws.atoms.labels]


def _decided(
    draws: Draws, metric: Metric, labels: Ints, losses: Floats
) -> tuple[Partition, int, Precision]:
    """The best candidate, how many tie, and how surely. A tie goes to the coarsest."""

    def partition(row: Ints) -> Partition:
        return from_codes(draws.ground, row[draws.atoms.labels] if metric.is_additive else row)

    precision = precision_of(
        [surest(metric, draws.partition(0), partition(labels[losses.argmin()]))]
    )
    g, total = metric.block_term, metric.sizes(draws.atoms).sum(dtype=float, keepdims=True)
    largest_term = 0 if g is None else abs(g(total, total[0])[0])
    close = labels[near(losses, losses.min(), metric, largest_term)]
    close = close[np.argsort(close.max(axis=1), kind="stable")]
    best = partition(close[0])
    if len(close) == 1:
        return best, 1, precision
    if len(close) * len(draws.labels) * (1 + draws.n // 20_000) > _EXACT_DISTANCES:
        return best, len(close), roughest(precision, Precision.ROUNDING)
    exact = [_exact_loss(draws, metric, partition(row)) for row in close]
    tied = least(exact, metric)
    return partition(close[tied[0]]), len(tied), roughest(precision, precision_of(exact))


def _exact_loss(draws: Draws, metric: Metric, candidate: Partition) -> Number:
    return sum(
        Fraction(times, len(draws)) * surest(metric, draws.partition(row), candidate)
        for row, times in enumerate(draws.times.tolist())
    )
