"""The cached statistics of a contingency table, over which every measure is written once."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from partlat.lattice.arrays import Ints, sums_by
from partlat.lattice.matching import best_matching
from partlat.lattice.table import Table
from partlat.metrics.numbers.deciding import Number, square_root
from partlat.metrics.numbers.logsum import log_sum


class Statistics(Table):
    """The unlabelled table that a Measure's function receives, with the reference in its rows.

    Counts are Python integers, so they never overflow. Entropies (in nats), ``ratio`` and ``sqrt``
    give floats here and exact numbers in ``ExactStatistics``: one formula serves both.
    ``numpy.asarray(t)`` gives the dense counts.

    >>> t = Statistics.of("ab|cd", "abc|d")
    >>> t.pairs_in_both, t.disagreements, t.ratio(t.row_maxima, t.n)
    (1, 3, 0.75)
    """

    @classmethod
    def over(cls, table: Table) -> Statistics:
        """The statistics of a table that is already counted."""
        if type(table) is cls:
            return table
        return cls(table.rows, table.columns, table.counts, table.shape)

    def ratio(self, numerator: Number, denominator: Number) -> Number:
        """Divide. A zero denominator raises ZeroDivisionError, which the Measure answers."""
        if not denominator:
            raise ZeroDivisionError("division by zero")
        return numerator / denominator

    def sqrt(self, value: Number) -> Number:
        """The square root."""
        return math.sqrt(value)

    def mean_log(self, weights: Ints, above: Ints | int, below: Ints) -> Number:
        """Σ weight·log(above/below), over n."""
        # Term by term, with log1p: no large sums cancel, so equal sizes give exactly 0.
        terms = np.log1p((above - below) / below)
        terms *= weights
        return float(terms.sum()) / self.n

    @cached_property
    def row_entropy(self) -> Number:
        """H(a), the entropy of the reference."""
        return self.mean_log(self.row_sizes, self.n, self.row_sizes)

    @cached_property
    def column_entropy(self) -> Number:
        """H(b), the entropy of the candidate."""
        return self.mean_log(self.column_sizes, self.n, self.column_sizes)

    @cached_property
    def joint_entropy(self) -> Number:
        """H(a, b), the entropy of the common refinement."""
        return self.row_entropy + self.columns_given_rows

    @cached_property
    def rows_given_columns(self) -> Number:
        """H(a | b)."""
        return self.mean_log(self.counts, self.column_sizes[self.columns], self.counts)

    @cached_property
    def columns_given_rows(self) -> Number:
        """H(b | a)."""
        return self.mean_log(self.counts, self.row_sizes[self.rows], self.counts)

    @cached_property
    def pairs(self) -> int:
        """The number of pairs of points."""
        return math.comb(self.n, 2)

    @cached_property
    def pairs_in_both(self) -> int:
        """Pairs that both partitions put together."""
        return self._pairs_within(self.counts)

    @cached_property
    def pairs_in_rows(self) -> int:
        """Pairs that the reference puts together."""
        return self._pairs_within(self.row_sizes)

    @cached_property
    def pairs_in_columns(self) -> int:
        """Pairs that the candidate puts together."""
        return self._pairs_within(self.column_sizes)

    @cached_property
    def disagreements(self) -> int:
        """Pairs that one puts together and the other apart."""
        return self.pairs_in_rows + self.pairs_in_columns - 2 * self.pairs_in_both

    def _pairs_within(self, sizes: Ints) -> int:
        wide = sizes if self.n < 3e9 else sizes.astype(object)
        return (int(wide @ wide) - self.n) // 2

    @cached_property
    def row_maxima(self) -> int:
        """The sum of each row's largest cell."""
        return self._sum_of_maxima(self.rows, self.shape[0])

    @cached_property
    def column_maxima(self) -> int:
        """The sum of each column's largest cell."""
        return self._sum_of_maxima(self.columns, self.shape[1])

    def _sum_of_maxima(self, lines: Ints, count: int) -> int:
        maxima = np.zeros(count, dtype=np.int64)
        np.maximum.at(maxima, lines, self.counts)
        return int(maxima.sum())

    @cached_property
    def matched(self) -> int:
        """The most points that a one-to-one matching of rows to columns can cover."""
        if len(self.counts) == self.shape[0]:
            return self.column_maxima
        if len(self.counts) == self.shape[1]:
            return self.row_maxima
        return int(self.counts[best_matching(self)].sum())

    @cached_property
    def connected_parts(self) -> int:
        """The number of blocks in the common coarsening."""
        return int(self.parts.max()) + 1


class ExactStatistics(Statistics):
    """The same statistics, in exact numbers."""

    def ratio(self, numerator: Number, denominator: Number) -> Number:
        if hasattr(numerator, "__index__"):
            numerator = Fraction(int(numerator))
        return super().ratio(numerator, denominator)

    def sqrt(self, value: Number) -> Number:
        return square_root(value)

    def mean_log(self, weights: Ints, above: Ints | int, below: Ints) -> Number:
        tops = [(above, int(weights.sum()))] if isinstance(above, int) else _pooled(above, weights)
        return log_sum([*tops, *_pooled(below, -weights)], self.n)


def _pooled(sizes: Ints, weights: Ints) -> list[tuple[int, int]]:
    """Pairs of a size and its weight. Many cells have few distinct sizes, so pool them."""
    if len(sizes) > 64:
        sizes, group = np.unique(sizes, return_inverse=True)
        weights = sums_by(group, weights, len(sizes))
    return list(zip(sizes.tolist(), weights.tolist(), strict=True))
