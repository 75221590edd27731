"""Whether partitions lie on a straight line: in some order, as given, or round a loop."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cmp_to_key, partial
from typing import Literal

from partlat.lattice import limits
from partlat.lattice.errors import InputError
from partlat.lattice.partition import Partition, PartitionLike, as_partitions
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.formulas.registry import measures
from partlat.metrics.geometry.gap import Why, sentence_of
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import (
    TOLERANCE,
    Number,
    Precision,
    has_symbols,
    precision_of,
)
from partlat.metrics.numbers.symbolic import FOR_ALL_SYMBOLS
from partlat.metrics.results.verdict import Evidence, Side, Verdict, sum_lines
from partlat.metrics.results.working import INDENT, Distance, Line, equals, joined

_PRINTED = 20  # partitions


def collinear(
    *partitions: PartitionLike,
    metric: MeasureLike = "vi",
    ordered: bool = False,
    closed: bool = False,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Verdict:
    """Whether the distances between neighbours add up to the distance between the ends.

    Parameters
    ----------
    *partitions : partition
        Three or more, of the same elements. One may repeat. A Chain, or a list of Partitions,
        stands for its members.
    metric : str, Measure or callable
        The distance. An index whose best value is 1 is taken as 1 − index.
    ordered : bool
        Take them only in the order given. By default any order will do.
    closed : bool
        Take them as a loop, in which every three in a row must be collinear in that order. Equal
        neighbours count once.
    base : float, optional
        The base of logarithms: 2 gives bits. By default they are natural, in nats.
    tol : float
        The relative tolerance within which floats count as equal. Exact values ignore it.

    Returns
    -------
    Verdict
        True if they are collinear. Its ``witness`` is the order that was found, or a corner.

    Examples
    --------
    >>> print(collinear("ab|cd", "abcd", "ac|bd", ordered=True))
    Collinear under vi: ab|cd, abcd, ac|bd
      d(ab|cd, abcd) + d(abcd, ac|bd)
         = log 2 + log 2 = 2 log 2 ≈ 1.3863 nats
      d(ab|cd, ac|bd) = 2 log 2 ≈ 1.3863 nats
      The two are equal, exactly.
    >>> bool(collinear("ab|cd", "abcd", "ac|bd", metric="mirkin"))
    False
    """
    if len(partitions) == 1 and isinstance(line := partitions[0], Sequence) and _starts_line(line):
        limits.LINE.check(len(line) * line[0].n)
        partitions = tuple(line)
    if len(partitions) < 3:
        raise InputError(
            f"collinear takes three or more partitions, not {len(partitions)}; "
            "pass each as its own argument, and the metric as metric=…"
        )
    try:
        read = as_partitions(*partitions)
    except InputError:
        if isinstance(last := partitions[-1], str) and last in measures:
            raise InputError(f"give the metric by keyword, as metric={last!r}") from None
        raise
    points = _Points(read, as_metric(metric, base, tol))
    return points.closed_verdict() if closed else points.open_verdict(ordered)


def _starts_line(given: Sequence[object]) -> bool:
    return len(given) > 0 and isinstance(given[0], Partition)


class _Points:
    """Some partitions, with the distances between them computed as they are needed."""

    def __init__(self, points: Sequence[Partition], metric: Metric) -> None:
        self.points, self.metric = points, metric
        self.given = tuple(range(len(points)))
        self._known: dict[tuple[int, int], Distance] = {}

    def term(self, i: int, j: int) -> Distance:
        if (i, j) not in self._known:
            a, b = self.points[i], self.points[j]
            self._known[i, j] = Distance(a, b, self.metric(a, b))
        return self._known[i, j]

    def sides(self, order: Sequence[int]) -> tuple[Side, Side]:
        legs = list(itertools.starmap(self.term, itertools.pairwise(order)))
        return Side.sum_of(legs), Side.sum_of([self.term(order[0], order[-1])])

    def gap(self, order: Sequence[int]) -> Number:
        left, right = self.sides(order)
        return self.metric.difference(left.value, right.value)

    def straightest(self) -> Sequence[int]:
        """A straight order if there is one (the given, if it is), or else the nearest tried."""
        best: Sequence[int] = self.given
        least = self.gap(best)
        for order in self._orders() if least else ():
            if not (gap := self.gap(order)):
                return order
            if not self._has_symbols() and self.metric.compare(abs(gap), abs(least)) < 0:
                best, least = order, gap
        return best

    def _has_symbols(self) -> bool:
        """Whether some distance is a formula, which leaves the gaps with no order."""
        return any(has_symbols(term.value) for term in self._known.values())

    def _orders(self) -> Iterable[Sequence[int]]:
        limits.ANY_ORDER.check(len(self.given))
        if len(self.given) == 3 or not self._is_metric():
            limits.ORDERS.check(len(self.given))
            return itertools.permutations(self.given)
        # By the triangle inequality, a straight line is sorted by the distance from its first end.
        return [self._outward_from(end) for end in self.given]

    def _outward_from(self, end: int) -> list[int]:
        def nearer(i: int, j: int) -> int:
            return self.metric.compare(self.term(end, i).value, self.term(end, j).value)

        return [end, *sorted((i for i in self.given if i != end), key=cmp_to_key(nearer))]

    def _is_metric(self) -> bool:
        """Whether the distances among these points are symmetric, with the triangle inequality."""
        if self.metric.is_true_metric and not self._has_symbols():
            return True
        compare = self.metric.compare
        d = [[self.term(i, j).value for j in self.given] for i in self.given]
        if self._has_symbols():
            return False
        pairs = list(itertools.combinations(self.given, 2))
        return not any(compare(d[i][j], d[j][i]) or d[i][j] < 0 for i, j in pairs) and all(
            compare(d[i][k] + d[k][j], d[i][j]) >= 0 for i, j in pairs for k in self.given
        )

    def open_verdict(self, ordered: bool) -> Verdict:
        order = self.given if ordered else self.straightest()
        holds, under = not self.gap(order), f"under {self.metric.title}"
        remarks: list[Line] = []
        if holds:
            heading = f"Collinear {under}{'' if order == self.given else ', in another order'}: "
        elif not ordered:
            shown = "As given: " if self._has_symbols() else "The nearest to straight is "
            heading = f"Not collinear {under}, in any order. {shown}"
        else:
            heading = f"Not collinear {under} in the order "
            if len(order) <= limits.ORDERS.most and not self.gap(other := self.straightest()):
                remarks = [("They are collinear, but not in that order: ", *self._listed(other))]
        lines = [(heading, *self._listed(order)), *self._equation(order), *remarks]
        return self._verdict("ordered" if ordered else "any order", order, order, order, lines)

    def closed_verdict(self) -> Verdict:
        # Equal neighbours count once, or repeating a point would hide the corner there.
        loop = [next(same) for _, same in itertools.groupby(self.given, self.points.__getitem__)]
        if len(loop) > 1 and self.points[0] == self.points[-1]:
            loop.pop()
        triples = [(loop * 3)[i : i + 3] for i in range(len(loop))]
        corners = [triple for triple in triples if self.gap(triple)]
        under = f"under {self.metric.title}: "
        if not corners:
            lines: list[Line] = [(f"A closed line {under}", *self._listed(loop))]
            for triple in triples:
                left, right = self.sides(triple)
                lines.append((INDENT, *joined(left.terms, " + "), " = ", *right.terms))
                lines[-1] += equals(self.metric.quantity(right.value))
            lines.append((INDENT, f"Each is an equality, {self._precision().phrase}."))
            return self._verdict("closed", loop, triples[0], (*loop, loop[0]), lines)
        turns = joined((self.points[triple[1]] for triple in corners), " and at ")
        heading = (f"Not a closed line {under}it has a corner at ", *turns)
        lines = [heading, *self._equation(corners[0])]
        return self._verdict("closed", corners[0], corners[0], (*loop, loop[0]), lines)

    def _listed(self, order: Sequence[int]) -> Line:
        if len(order) > _PRINTED:
            rest = f", {len(order) - 4:,} more, "
            return (*self._listed(order[:3]), rest, self.points[order[-1]])
        return joined((self.points[i] for i in order), ", ")

    def _precision(self) -> Precision:
        return precision_of(term.value for term in self._known.values())

    def _equation(self, order: Sequence[int]) -> list[Line]:
        along, direct = self.sides(order)
        if len(order) > _PRINTED:
            steps = f"the sum of the {len(order) - 1:,} distances between neighbours"
            lines: list[Line] = [(INDENT, steps, *equals(self.metric.quantity(along.value)))]
        else:
            lines = list(sum_lines(along, self.metric))
        lines += sum_lines(direct, self.metric)
        if gap := self.gap(order):
            lines.append((INDENT, "gap", *equals(self.metric.quantity(gap))))
            if self._precision() is Precision.SAMPLED:
                lines.append((INDENT, "The distances were sampled, so the gap is an estimate."))
            return lines
        phrase = self._precision().phrase
        equal = "equal, exactly" if phrase == "exactly" else f"equal {phrase}"
        always = f" It is so {FOR_ALL_SYMBOLS}." if self._has_symbols() else ""
        return [*lines, (INDENT, f"The two are {equal}.{always}")]

    def _verdict(
        self,
        line: Literal["any order", "ordered", "closed"],
        witness: Sequence[int],
        decisive: Sequence[int],
        route: Sequence[int],
        lines: list[Line],
    ) -> Verdict:
        legs = tuple(itertools.starmap(self.term, itertools.pairwise(route)))
        points = tuple(self.points[i] for i in witness)
        evidence = Evidence(*self.sides(decisive), line, legs)
        gap = self.gap(decisive)
        if self.metric.is_additive:
            why = Why(self.metric, self._precision(), tuple(self.points[i] for i in decisive), gap)
            evidence = replace(evidence, why=why, remarks=partial(sentence_of, why))
        return Verdict(self.metric, self._precision(), not gap, points, tuple(lines), evidence)
