"""Sets of partitions that a metric picks out, and the width of the whole lattice."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, overload

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Ints, distinct_rows
from partlat.lattice.errors import InputError, OutOfRangeError, brief, count_text, plural
from partlat.lattice.lattices import Lattice, as_lattice, lattice_of
from partlat.lattice.orbits import key_table, table_keys
from partlat.lattice.partition import Partition, PartitionLike, as_partitions, block_of_each
from partlat.metrics.geometry.cells import CellRoutes
from partlat.metrics.geometry.paths import holds_all_between, members_of
from partlat.metrics.numbers.deciding import (
    TOLERANCE,
    Number,
    as_constant,
    logarithm_of,
    precision_of,
)
from partlat.metrics.runner import run
from partlat.metrics.scorer import MeasureLike, Scorer, as_metric
from partlat.metrics.working import INDENT, Line, Result, joined

_PRINTED = 40  # partitions
_PER_LINE = 5


@dataclass(frozen=True, repr=False)
class Region(Result):
    """The partitions that ``between`` or ``ball`` found: a sequence, which ``draw`` can highlight.

    >>> found = between("ab|c", "a|bc")
    >>> len(found), "a|b|c" in found, found[0]
    (3, True, Partition('ab|c'))
    """

    partitions: tuple[Partition, ...]
    within: Lattice | None
    _anchors: tuple[Partition, ...]
    _description: Line

    def __len__(self) -> int:
        return len(self.partitions)

    def __iter__(self) -> Iterator[Partition]:
        return iter(self.partitions)

    @overload
    def __getitem__(self, index: int) -> Partition: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Partition, ...]: ...
    def __getitem__(self, index: int | slice) -> Partition | tuple[Partition, ...]:
        if not isinstance(index, slice) and not -len(self) <= index < len(self):
            raise OutOfRangeError(f"index {index} is outside {plural(len(self), 'partition')}")
        return self.partitions[index]

    def __contains__(self, partition: object) -> bool:
        try:
            return as_partitions(self._anchors[0], partition)[1] in self.partitions
        except InputError:
            return False

    @property
    def _working(self) -> list[Line]:
        decided = f" under {self._scorer.title}, decided {self.precision.phrase}"
        lines: list[Line] = [(f"{plural(len(self), 'partition')} ", *self._description, decided)]
        for start in range(0, min(len(self), _PRINTED), _PER_LINE):
            lines.append((INDENT, *joined(self.partitions[start : start + _PER_LINE], ",  ")))
        if len(self) > _PRINTED:
            lines.append((INDENT, f"… and {count_text(len(self) - _PRINTED)} more"))
        return lines

    def _data(self) -> dict[str, Any]:
        return {"count": len(self), "partitions": self.partitions, **super()._data()}


def between(
    a: PartitionLike,
    b: PartitionLike,
    metric: MeasureLike = "vi",
    *,
    within: Lattice | None = None,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Region:
    """Every c with d(a, c) + d(c, b) = d(a, b), the two ends included, in the lattice's order.

    >>> "abcd" in between("ab|cd", "ac|bd"), "abcd" in between("ab|cd", "ac|bd", "mirkin")
    (True, False)
    """
    scorer = as_metric(metric, base, tol)
    a, b = members_of(within, a, b)
    distance = scorer(a, b)
    seen = [distance]
    if scorer.aligned and holds_all_between(within):
        found = CellRoutes(a, b, scorer).partitions()
        found = tuple(sorted(found, key=lambda partition: partition._codes.tolist()))
    else:
        lattice = within or lattice_of(a)
        out, there = distances_from(a, lattice, scorer)
        home, back = distances_from(b, lattice, scorer, inward=True)
        kinds, examples = distinct_rows(np.column_stack([out, home]))
        sums = [there[out[i]] + back[home[i]] for i in examples.tolist()]
        found = _chosen(lattice, kinds, [not scorer.compare(total, distance) for total in sums])
        seen += sums
    description = ("between ", a, " and ", b)
    return Region(scorer, precision_of(seen), found, within, (a, b), description)


def ball(
    a: PartitionLike,
    radius: Any,
    metric: MeasureLike = "vi",
    *,
    within: Lattice | None = None,
    base: float | None = None,
    tol: float = TOLERANCE,
) -> Region:
    """Every c with d(a, c) ≤ radius, the boundary included, in the lattice's order.

    The radius is compared exactly, and a short decimal stands as it was typed. A computed float
    stands for the real number that it was rounded from, so it reaches a few last places further.

    >>> list(ball("ab|cd", 0.5, base=2))
    [Partition('ab|cd'), Partition('ab|c|d'), Partition('a|b|cd')]
    """
    scorer = as_metric(metric, base, tol)
    (a,) = members_of(within, a)
    size = as_constant(radius)
    if size is None or size < 0:
        raise InputError(f"the radius must be a number, 0 or more, not {brief(radius)}")
    shown = reach = _in_nats(size, scorer)
    if isinstance(reach, float) and math.isfinite(reach):
        reach = Fraction(reach + 8 * math.ulp(reach))
    lattice = within or lattice_of(a)
    places, values = distances_from(a, lattice, scorer)
    found = _chosen(lattice, places, [scorer.compare(value, reach) <= 0 for value in values])
    description = ("within ", scorer.quantity(shown), " of ", a)
    return Region(scorer, precision_of(values), found, within, (a,), description)


def _in_nats(size: Number, scorer: Scorer) -> Number:
    base = scorer.unit.base
    if base is None:
        return size
    return size * logarithm_of(base)


def _chosen(lattice: Lattice, kinds: Ints, wanted: list[bool]) -> tuple[Partition, ...]:
    return tuple(lattice[i] for i in np.flatnonzero(np.array(wanted)[kinds]).tolist())


def distances_from(
    a: Partition, lattice: Lattice, scorer: Scorer, *, inward: bool = False
) -> tuple[Ints, list[Number]]:
    """d(a, c), or d(c, a) if ``inward``, for each member c: the values, and each one's place."""
    (limits.SEARCH if scorer.measure else limits.PAIR_BY_PAIR).check(lattice.size)
    codes = lattice._product.codes
    places: Ints = np.arange(len(codes))
    examples = places
    if scorer.measure and codes.shape[1] <= 12:
        # Members whose tables against a have the same columns, in any order, are equally far.
        rows, radix = block_of_each(lattice.bottom, a), 1
        columns = np.zeros(codes.shape, dtype=np.int64)
        kinds = list(zip(rows.tolist(), lattice.bottom.sizes.tolist(), strict=True))
        for kind in dict.fromkeys(kinds):
            for atom in (i for i, other in enumerate(kinds) if other == kind):
                columns[places, codes[:, atom]] += radix
            radix *= kinds.count(kind) + 1
        places, examples = distinct_rows(np.sort(columns, axis=1))
    chunks = np.array_split(examples, len(examples) // 1000 + 1)
    found = run(_distances, (a, lattice, scorer, inward), chunks, label="measuring")
    return places, [value for values in found for value in values]


def _distances(shared: tuple[Partition, Lattice, Scorer, bool], indices: Ints) -> list[Number]:
    a, lattice, scorer, inward = shared
    return [scorer(*(a, lattice[i])[:: -1 if inward else 1]) for i in indices.tolist()]


def diameter(
    n: int | Lattice | Iterable[Any], metric: MeasureLike = "vi", *, base: float | None = None
) -> float:
    """The greatest distance between two partitions of ``n`` elements, or in a given lattice.

    >>> diameter(8, base=2), diameter(4, "van_dongen")
    (3.0, 0.5)
    """
    scorer, lattice = as_metric(metric, base), as_lattice(n)
    values: Iterable[Number]
    if scorer.aligned:
        # Nothing is further apart than the two ends.
        values = [scorer(lattice.top, lattice.bottom)]
    elif scorer.measure and lattice._is_full:
        values = (scorer.of_table(key_table(key), exact=False) for key in table_keys(lattice.n))
    else:
        limits.PAIR_BY_PAIR.check(lattice.size**2)
        values = (value for a in lattice for value in distances_from(a, lattice, scorer)[1])
    return max(float(scorer.quantity(value)) for value in values)
