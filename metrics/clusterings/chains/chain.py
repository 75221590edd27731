"""Nested partitions, such as the cuts of a dendrogram, held as merges and never listed."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Floats, Ints, by_first_appearance, frozen
from partlat.lattice.clusterings import all_aligned, with_names
from partlat.lattice.errors import (
    InputError,
    NotFoundError,
    OutOfRangeError,
    brief,
    plural,
    some,
    whole_number,
)
from partlat.lattice.labels.coercion import read_loosely
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.labels.ids import positions
from partlat.lattice.partition import Partition, PartitionLike, from_codes, ground_of, partition_of
from partlat.metrics.clusterings.chains.linkage import merges_by_size, read_linkage
from partlat.metrics.clusterings.chains.merge_statistics import MergePlan, MergingBatch
from partlat.metrics.clusterings.draws import least, near, surest
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import TOLERANCE
from partlat.metrics.parallel.runner import run

_NO_MERGES = np.empty(0, dtype=np.int64)
_SPELLED_OUT = 6  # members, of at most as many elements


class Chain(Sequence[Partition]):
    """Nested partitions, from the top down: each is finer than the one before.

    Under ``vi`` and ``mirkin`` they lie on a straight line. A member is made only when asked for,
    so a chain takes no more room than one partition. A slice is a Chain too.

    Parameters
    ----------
    partitions : sequence, matrix, dict or DataFrame
        Nested partitions, in any order. Repeats count once.

    See Also
    --------
    Chain.from_linkage : The cuts of a dendrogram.

    Examples
    --------
    >>> h = Chain(["a|b|cd", "abcd", "ab|cd"])
    >>> h
    Chain(['abcd', 'ab|cd', 'a|b|cd'])
    >>> h.cut(2), h.distances("ab|c|d", base=2).tolist()
    (Partition('ab|cd'), [1.5, 0.5, 1.0])
    """

    _ground: GroundSet
    _merges: MergePlan  # from single points up
    _stops: Ints  # how many merges make each member

    def __init__(self, partitions: Any) -> None:
        if isinstance(partitions, Chain):
            self.__dict__.update(partitions.__dict__)
            return
        if getattr(partitions, "dtype", None) == np.float64 and partitions.shape[1:] == (4,):
            raise InputError(
                "this looks like a linkage, so use Chain.from_linkage; "
                "if its rows are labels, pass them as integers"
            )
        names, members = with_names(partitions)
        read = sorted(
            zip(all_aligned(names, members), names, strict=True), key=lambda p: -len(p[0])
        )
        for (finer, one), (coarser, other) in itertools.pairwise(read):
            if not finer <= coarser:
                raise InputError(
                    f"clusterings {brief(one)} and {brief(other)} are not nested: each splits a "
                    "block of the other. For clusterings that cross, use `stability` or `chart`"
                )
        n = read[0][0].n
        pairs, heads = [], np.arange(n)  # a block goes by its first point
        for member, _ in read:
            owners = by_first_appearance(member.labels)[1][member.labels[heads]]
            pairs.append(np.array([owners, heads, owners])[:, owners != heads])
            heads = heads[owners == heads]
        stops = np.unique([n - len(member) for member, _ in read])[::-1]
        self._set(ground_of(read[0][0]), merges_by_size(n, np.hstack(pairs)), stops)

    def _set(self, ground: GroundSet, merges: MergePlan, stops: Ints) -> Chain:
        self._ground, self._merges, self._stops = ground, merges, stops
        return self

    @classmethod
    def from_linkage(cls, linkage: Any, elements: Iterable[Any] | None = None) -> Chain:
        """All the cuts of a dendrogram, from one block down to single points.

        The merges are undone in the reverse of their order, so there is a cut for every number of
        blocks, even where two merges have one height or a later one is lower, as under the centroid
        method. There scipy's ``fcluster``, which goes by height, gives other cuts.

        Parameters
        ----------
        linkage : array
            What scipy's ``linkage`` returns, or the ``children_`` of scikit-learn's
            ``AgglomerativeClustering``. Row i joins two clusters into cluster n + i.
        elements : sequence, optional
            The points' names. By default 1 to n.

        Returns
        -------
        Chain

        Examples
        --------
        >>> Chain.from_linkage([[2, 3], [0, 1], [4, 5]], "abcd")
        Chain(['abcd', 'ab|cd', 'a|b|cd', 'a|b|c|d'])
        """
        children = read_linkage(linkage)
        n = len(children) + 1
        ground = GroundSet.in_order(n if elements is None else elements)
        if len(ground) != n:
            raise InputError(
                f"the linkage joins {plural(n, 'point')}, but {len(ground):,} elements were named; "
                "give one name for each point"
            )
        merges = merges_by_size(n, np.vstack([children.T, np.arange(n, 2 * n - 1)]))
        return object.__new__(cls)._set(ground, merges, np.arange(n)[::-1])

    @property
    def elements(self) -> Sequence[Hashable]:
        """The ground set, in order."""
        return self._ground.elements

    @property
    def n(self) -> int:
        """The number of elements."""
        return len(self._ground)

    @property
    def block_counts(self) -> Ints:
        """The number of blocks in each member, which rises."""
        return frozen(self.n - self._stops)

    def __len__(self) -> int:
        return len(self._stops)

    @overload
    def __getitem__(self, index: int) -> Partition: ...
    @overload
    def __getitem__(self, index: slice) -> Chain: ...
    def __getitem__(self, index: int | slice) -> Partition | Chain:
        if not isinstance(index, slice):
            if not -len(self) <= operator.index(index) < len(self):
                raise OutOfRangeError(f"index {index} is outside a chain of {len(self):,}")
            return self._after(int(self._stops[index]))
        stops = self._stops[index]
        if not len(stops) or (index.step or 1) < 0:
            raise InputError(
                "a chain has at least one member, and runs from the top down; "
                "for another order, use reversed(chain)"
            )
        return object.__new__(Chain)._set(self._ground, self._merges, stops)

    def _after(self, merges: int) -> Partition:
        _, kept, dropped = self._merges
        heads = np.arange(self.n)
        heads[dropped[:merges]] = kept[:merges]
        while not np.array_equal(further := heads[heads], heads):
            heads = further
        return from_codes(self._ground, by_first_appearance(heads[self._merges.labels])[0])

    def __iter__(self) -> Iterator[Partition]:
        return map(self._after, self._stops.tolist())

    def __contains__(self, partition: object) -> bool:
        wanted = partition_of(self._ground, partition)
        return self.n - len(wanted) in self._stops and self.cut(len(wanted)) == wanted

    def _beside(self, reference: PartitionLike) -> tuple[Chain, Partition]:
        """The reference, paired with the points. If those have no ids, they take its own."""
        # Blocks may come from a generator, which can be read only once.
        reference = list(reference) if isinstance(reference, Iterator) else reference
        aligned = partition_of(self._ground, reference)
        ids = read_loosely(reference).ids if self._ground.is_numbered else None
        if ids is None or ids.ground is None:
            return self, aligned
        order = np.arange(self.n)[positions(ids, self._ground, "labels")].tolist()
        ground = GroundSet(tuple(ids.ground.elements[k] for k in order), "ids")
        chain = object.__new__(Chain)._set(ground, self._merges, self._stops)
        return chain, from_codes(ground, aligned.labels)

    def cut(self, k: int) -> Partition:
        """The member with a given number of blocks.

        Parameters
        ----------
        k : int
            The number of blocks.

        Returns
        -------
        Partition
        """
        if self.n - whole_number("the number of blocks", k, 1) not in self._stops:
            counts = self.block_counts.tolist()
            whole = len(counts) > 2 and counts[-1] - counts[0] < len(counts)
            raise NotFoundError(
                f"no member of the chain has {plural(k, 'block')}; choose from "
                + (f"{counts[0]:,} to {counts[-1]:,}" if whole else some(counts, 12))
            )
        return self._after(self.n - k)

    def distances(
        self, reference: PartitionLike, metric: MeasureLike = "vi", *, base: float | None = None
    ) -> Floats:
        """The distance from a reference to every member.

        Measures of entropies, of pairs and of the largest cells take one pass over the merges.
        Others, such as ``ami`` and ``classification_error``, are worked cut by cut.

        Parameters
        ----------
        reference : partition
            Such as the true classes. It is paired with the points by id if both have ids, and else
            by position. A shuffled Series is refused if the points have none.
        metric : str, Measure or function
            An index whose best is 1, such as ``adjusted_rand``, becomes 1 − index.
        base : float, optional
            The base of logarithms: 2 for bits. By default, nats.

        Returns
        -------
        ndarray
            From the top down, in step with ``block_counts``.
        """
        resolved, (chain, aligned) = as_metric(metric, base), self._beside(reference)
        return chain._from(aligned, resolved, self._stops) / resolved.unit.divisor

    def closest(
        self, reference: PartitionLike, metric: MeasureLike = "vi", *, tol: float = TOLERANCE
    ) -> Partition:
        """The member nearest to a reference. Of those that tie, it is the coarsest.

        If the points have no ids, it has those of the reference.

        Parameters
        ----------
        reference : partition
            Such as the true classes.
        metric : str, Measure or function
            As for ``distances``.
        tol : float
            How near two floats count as equal, for a metric that has no exact values.

        Returns
        -------
        Partition

        Examples
        --------
        >>> Chain(["abcd", "ab|cd", "a|b|cd"]).closest("ab|c|d")
        Partition('ab|cd')
        """
        resolved, (chain, aligned) = as_metric(metric, None, tol), self._beside(reference)
        values = chain._from(aligned, resolved, self._stops)
        close = self._stops[near(values, values.min(), resolved)].tolist()
        if len(close) > 1:
            limits.CUTS.check(len(close) * self.n)
            exact = [surest(resolved, aligned, chain._after(stop)) for stop in close]
            close = [close[least(exact, resolved)[0]]]
        return chain._after(close[0])

    def profile(
        self, other: Any, metric: MeasureLike = "vi", *, base: float | None = None
    ) -> Floats:
        """The distance between this chain's and another's members that have equally many blocks.

        Parameters
        ----------
        other : Chain or nested partitions
            Of the same elements. This chain's members are the references.
        metric : str, Measure or function
            As for ``distances``.
        base : float, optional
            The base of logarithms: 2 for bits. By default, nats.

        Returns
        -------
        ndarray
            From the top down, for each number of blocks that both have. For two linkages, entry i
            is for i + 1 blocks.

        Examples
        --------
        >>> Chain(["abcd", "ab|cd", "a|b|cd"]).profile(["abcd", "ac|bd"], base=2).tolist()
        [0.0, 2.0]
        """
        resolved, theirs = as_metric(metric, base), Chain(other)
        names = self._ground.positions_in(theirs._ground)  # the other's number for each point
        stops = np.intersect1d(self._stops, theirs._stops)[::-1]
        if not len(stops):
            raise InputError(
                "the chains have no number of blocks in common; "
                "to compare all their members, use `distances` or `pairwise`"
            )
        aligned = object.__new__(Chain)._set(
            self._ground, MergePlan(names, *theirs._merges[1:]), stops
        )
        return aligned._from(self, resolved, stops) / resolved.unit.divisor

    def _from(self, reference: Partition | Chain, metric: Metric, stops: Ints) -> Floats:
        """Floats in the metric's own unit, in one pass where the measure allows."""
        values = np.full(len(stops), np.nan)
        if metric.has_table and metric.unweighted.is_batched:
            if isinstance(reference, Chain):
                rows = reference._merges
            else:
                rows = MergePlan(reference.labels, _NO_MERGES, _NO_MERGES)
            weights = metric.sizes(from_codes(self._ground, np.arange(self.n)))
            batch = MergingBatch(rows, self._merges, weights, stops)
            with np.errstate(all="ignore"):
                values = batch.values(metric.unweighted.key)
            if metric.direction == "higher":
                values = float(metric.best or 0) - values
        left = np.flatnonzero(~np.isfinite(values))
        limits.CUTS.check(len(left) * self.n)
        shared = reference, self, metric
        values[left] = list(run(_at_one_cut, shared, stops[left].tolist(), label="cuts"))
        return values

    def __repr__(self) -> str:
        if max(len(self), self.n) <= _SPELLED_OUT:
            return f"Chain({list(map(str, self))})"
        low, high = self.block_counts[[0, -1]].tolist()
        return (
            f"<Chain of {plural(len(self), 'partition')} of {plural(self.n, 'element')}, "
            f"from {plural(low, 'block')} down to {high:,}>"
        )


def _at_one_cut(shared: tuple[Partition | Chain, Chain, Metric], stop: int) -> float:
    reference, chain, metric = shared
    reference = reference._after(stop) if isinstance(reference, Chain) else reference
    return float(metric(reference, chain._after(stop), exact=False))
