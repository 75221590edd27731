"""Many clusterings of the same points, as one compact matrix of labels."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice.arrays import Floats, Ints, by_first_appearance, distinct, distinct_rows
from partlat.lattice.clusterings import all_aligned, by_columns, with_names
from partlat.lattice.errors import InputError, TooLargeError, brief, plural
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.partition import Partition, PartitionLike, from_codes, ground_of
from partlat.metrics.core.metric import Metric
from partlat.metrics.numbers.comparison import Number
from partlat.metrics.results.text_table import value_text

_LABELS_AT_ONCE = 1 << 17  # so that a batch stays in the cache
_READ_AT_ONCE = 1 << 22
_LONG_FORM_COLUMNS = 6  # a run, a point, a label and a few more
MOST_SQUARED = 4_000  # atoms; up to here, a search may hold the co-clustering matrix


@dataclass(frozen=True, eq=False)
class Draws:
    """Each different draw once, as a row of canonical labels, and which row each draw is."""

    ground: GroundSet
    labels: Ints
    which: Ints

    def __len__(self) -> int:
        return len(self.which)

    @property
    def n(self) -> int:
        return len(self.ground)

    @cached_property
    def times(self) -> Ints:
        """How often each row was drawn."""
        return np.bincount(self.which)

    @cached_property
    def blocks(self) -> Ints:
        """The number of blocks in each row."""
        return np.asarray(self.labels.max(axis=1).astype(np.int64) + 1)

    @cached_property
    def points(self) -> Partition:
        """The bottom of the lattice."""
        return from_codes(self.ground, np.arange(self.n))

    @cached_property
    def _meet(self) -> tuple[Ints, Ints]:
        return distinct_rows(self.labels.T)

    @cached_property
    def atoms(self) -> Partition:
        """The common refinement: its blocks are the points that every draw keeps together."""
        return from_codes(self.ground, self._meet[0])

    @cached_property
    def atom_labels(self) -> Ints:
        """The rows, with one column for each atom."""
        return self.labels.take(self._meet[1], axis=1)

    def total(self, metric: Metric) -> float:
        """The number of points, or the sum of a metric's weights."""
        weights = metric.weights(self.points)
        return self.n if weights is None else sum(weights.tolist())

    def describe_points(self, metric: Metric) -> str:
        """How many points there are, in words, with any total weight."""
        weight = f" of total weight {value_text(self.total(metric))}" if metric.is_weighted else ""
        return plural(self.n, "point") + weight

    def partition(self, row: int) -> Partition:
        return from_codes(self.ground, self.labels[row])

    def distances(self, labels: Ints, metric: Metric, rows: Any = slice(None)) -> Floats:
        """d(draw, candidate), with a row for each candidate's labels and a column for each row."""
        drawn, step = self.labels[rows], max(1, _LABELS_AT_ONCE // self.n)
        # A batch is one partition against many, so the longer side goes second where it may.
        if metric.is_symmetric and len(labels) < len(drawn):
            parts = (drawn[start : start + step] for start in range(0, len(drawn), step))
            return np.hstack([metric.block(labels, part, self.points) for part in parts])
        parts = (labels[start : start + step] for start in range(0, len(labels), step))
        return np.vstack([metric.block(drawn, part, self.points).T for part in parts])

    def losses(self, labels: Ints, metric: Metric) -> Floats:
        """The mean distance from the draws to each candidate."""
        return np.asarray(self.distances(labels, metric) @ self.times / len(self))

    def together(self) -> Iterator[tuple[slice, Ints]]:
        """How many draws keep each two atoms together: a few rows at a time, from the diagonal."""
        size, kind = self.atom_labels.shape[1], np.min_scalar_type(len(self))
        step, once = max(1, _LABELS_AT_ONCE // size), self.atom_labels[self.times == 1]
        for start in range(0, size, step):
            rows = slice(start, start + step)
            counts = np.zeros((min(step, size - start), size - start), dtype=kind)
            same = np.empty(counts.shape, dtype=bool)
            for first in range(0, len(once), 255):  # bytes add up several times faster
                some = np.zeros(counts.shape, dtype=np.uint8)
                for draw in once[first : first + 255]:
                    some += np.equal(draw[rows, None], draw[start:], out=same).view(np.uint8)
                counts += some
            for row in np.flatnonzero(self.times > 1).tolist():
                draw = self.atom_labels[row]
                counts += (draw[rows, None] == draw[start:]) * kind.type(self.times[row])
            yield rows, counts

    @cached_property
    def together_matrix(self) -> Ints:
        """All of ``together``, as a square."""
        matrix = np.empty((len(self.atoms),) * 2, dtype=np.min_scalar_type(len(self)))
        for rows, counts in self.together():
            matrix[rows, rows.start :], matrix[rows.start :, rows] = counts, counts.T
        return matrix


def read_draws(given: Any, *others: PartitionLike) -> tuple[Draws, list[Partition]]:
    """Read the argument ``draws``, and some partitions that are to be compared with them."""
    if getattr(given, "ndim", 2) > 2:
        raise InputError(
            "expected several clusterings, as a matrix with one in each row, not the shape "
            f"{tuple(given.shape)}. Pool chains with `draws.reshape(-1, draws.shape[-1])`, flatten "
            "label images with `reshape(len(draws), -1)`, or take `argmax(-1)` of probabilities"
        )
    if isinstance(given, Partition | str):
        raise InputError(
            "expected several clusterings, as a list or as a matrix with one in each row, "
            f"not {brief(given)}"
        )
    names, members = with_names(given)
    extra: list[Hashable] = ["to compare with"] * len(others)
    # The rows of a matrix need no aligning with one another, so they are narrowed as they are read.
    is_matrix = type(given) is np.ndarray and given.ndim == 2
    step = max(1, _READ_AT_ONCE // max(given.shape[1], 1)) if is_matrix else len(members)
    rows: list[Ints] = []
    for start in range(0, len(members), step):
        part = slice(start, start + step)
        if is_matrix and _is_small_integers(given[part]):
            read = all_aligned([names[start], *extra], [members[start], *others])
            rows += list(_canonical_rows(given[part]))
        else:
            read = all_aligned([*names[part], *extra], [*members[part], *others])
            drawn = read[: len(read) - len(others)]
            rows += [one.labels.astype(np.min_scalar_type(len(one) - 1)) for one in drawn]
    if hasattr(type(given), "columns") or (isinstance(given, np.ndarray) and given.dtype.names):
        _check_no_ids(given, names, rows)
    kind = np.result_type(*{row.dtype for row in rows})
    which, _ = distinct(row.astype(kind, copy=False).tobytes() for row in rows)
    firsts = np.unique(which, return_index=True)[1]
    labels = np.array([rows[i] for i in firsts])
    return Draws(ground_of(read[0]), labels, which), read[len(read) - len(others) :]


def _is_small_integers(matrix: Any) -> bool:
    return matrix.dtype.kind in "iu" and matrix.size and 0 <= matrix.min() <= matrix.max() < 1 << 31


def _canonical_rows(matrix: Ints) -> Ints:
    """Renumber the labels of every row as they first appear in it, all at once."""
    offsets = np.arange(len(matrix))[:, None] * (int(matrix.max()) + 1)
    codes = by_first_appearance((matrix.astype(np.int64) + offsets).ravel())[0]
    codes = codes.reshape(matrix.shape) - codes[:: matrix.shape[1], None]
    return codes.astype(np.min_scalar_type(codes.max()))


def _check_no_ids(frame: Any, names: list[Hashable], rows: list[Ints]) -> None:
    """A frame's columns that name its rows, alone or as a run and a point, would count as draws."""
    n, counts = len(rows[0]), [int(row.max()) + 1 for row in rows]
    if n >= 8 and n in counts and 2 * np.median(counts) <= n:
        column = brief(names[counts.index(n)])
        without = f"{{k: v for k, v in {by_columns(frame)}.items() if k != {column}}}"
        without = f"x.set_index({column})" if hasattr(frame, "iloc") else without
        raise InputError(
            f"all the values in column {column} differ, so it may hold ids and not a clustering. "
            f"For ids, pass `{without}`; to count it as a draw, pass `{by_columns(frame)}`"
        )
    is_narrow = n >= 8 and 3 <= len(rows) <= _LONG_FORM_COLUMNS
    for i, j in itertools.combinations(range(len(rows)), 2) if is_narrow else ():
        is_grid = counts[i] * counts[j] == n and 1 < counts[i] < n
        if is_grid and len(distinct_rows(np.column_stack([rows[i], rows[j]]))[1]) == n:
            raise InputError(
                f"each value of {brief(names[i])} comes once with each of {brief(names[j])}, so a "
                "row may be one point in one run. Then pivot, with a column for each run, as in "
                "`x.pivot(index=point, columns=run, values=label).add_prefix('run ')`. "
                f"If each column is a clustering, pass `{by_columns(frame)}`"
            )


def surest(metric: Metric, a: Partition, b: Partition) -> Number:
    """A distance, exactly unless that is past a limit."""
    try:
        return metric(a, b)
    except TooLargeError:
        return metric(a, b, exact=False)


def near(values: Floats, value: float, metric: Metric, terms: float = 0) -> Ints:
    """The places of the floats that may equal one of them, but for rounding or the tolerance.

    ``terms`` is the size of the terms that were subtracted to give them, if that is larger.
    """
    margin = max(metric.tol, 1e-11)
    floor = margin * metric.scale + 1e-14 * terms
    return np.flatnonzero(np.isclose(values, value, rtol=margin, atol=floor))


def least(values: Sequence[Number], metric: Metric) -> list[int]:
    """The places of the least of some exact values."""
    best = values[0]
    for value in values:
        best = value if metric.compare(value, best) < 0 else best
    return [i for i, value in enumerate(values) if not metric.compare(value, best)]
