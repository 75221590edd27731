"""A measure between every two of many partitions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import CHUNK, Floats, distinct_rows
from partlat.lattice.clusterings import all_aligned, with_names
from partlat.lattice.errors import InputError, brief
from partlat.lattice.orders.lattices import Lattice, is_full, lattice_of
from partlat.lattice.partition import Partition, common_codes
from partlat.lattice.tables.orbits import neighbour_swaps, spread_row
from partlat.metrics.core.metric import MeasureLike, Metric
from partlat.metrics.kinds.measure import BATCHED_POINTS
from partlat.metrics.kinds.resolve import as_measure
from partlat.metrics.parallel.runner import run

_TILE = 256  # rows and columns mirrored at a time


def pairwise(
    partitions: Any,
    measure: MeasureLike = "vi",
    *,
    base: float | None = None,
    n_jobs: int | None = None,
    out: Any = None,
) -> Floats:
    """The square array whose entry ``[i, j]`` is the measure with partition ``i`` as reference.

    Parameters
    ----------
    partitions : Lattice, dict, DataFrame, list or array
        By name, or one in each column of a DataFrame, or one in each row.
    measure : str, Measure or callable
        A name from `measures`, your own `Measure`, or a function of two partitions.
    base : float, optional
        The base of logarithms: 2 gives bits. By default they are natural, in nats.
    n_jobs : int, optional
        The number of workers, or −1 for every core. It never changes the result.
    out : numpy.ndarray, optional
        A square array of floats to write into, such as a ``numpy.memmap``. Only this process
        writes to it. If the call is interrupted, it is left partly filled.

    Returns
    -------
    numpy.ndarray
        Under a symmetric measure it is exactly symmetric, as scipy's ``squareform`` needs.

    Notes
    -----
    Most measures are worked for thousands of pairs at once. It goes pair by pair for ``ami``, the
    F-measures, the B-cubed measures, ``pair_sets_index``, ``normalized_clustering_accuracy``,
    weighted and adjusted measures, and some of your own: see `Measure`.

    Examples
    --------
    >>> pairwise(["abc", "ab|c", "a|b|c"], "mirkin_raw").tolist()
    [[0.0, 4.0, 6.0], [4.0, 0.0, 2.0], [6.0, 2.0, 0.0]]
    >>> pairwise(Lattice(6), "adjusted_rand").shape
    (203, 203)
    """
    metric = as_measure(measure, base)
    partitions = _within_limit(partitions)
    symmetric = metric.is_symmetric
    if isinstance(partitions, Lattice) and is_full(partitions) and metric.sees_only_table:
        result = _output(out, partitions.size)
        _fill_lattice(np.asarray(result), partitions, metric, n_jobs)
    else:
        names, given = with_names(partitions)
        limits.PAIRWISE.check(len(names))
        members = all_aligned(names, given)
        result = _output(out, len(members))
        _fill(np.asarray(result), _Work.of(members, metric), symmetric, n_jobs)
    if symmetric:
        _mirror(np.asarray(result))
    if isinstance(result, np.memmap):
        result.flush()
    return result


def _within_limit(partitions: Any) -> Any:
    most = limits.PAIRWISE.most
    if isinstance(partitions, Iterator):
        partitions = list(itertools.islice(partitions, most + 1))
        if len(partitions) > most:
            raise limits.PAIRWISE.error(f"more than {most:,}")
    elif isinstance(partitions, Lattice):
        limits.PAIRWISE.check(partitions.size)
    elif isinstance(partitions, Sequence):  # which may make its members only when asked
        limits.PAIRWISE.check(len(partitions))
    return partitions


def _output(out: Any, size: int) -> Floats:
    if out is None:
        return np.empty((size, size))
    if not isinstance(out, np.ndarray):
        raise InputError(f"out must be a numpy array or memmap, not {brief(out)}")
    if out.shape != (size, size) or out.dtype.kind != "f":
        raise InputError(
            f"out must hold floats in the shape ({size}, {size}), "
            f"but it holds {out.dtype} in the shape {out.shape}"
        )
    if not out.flags.writeable:
        raise InputError('out is read-only; open a memmap with mode "w+" or "r+"')
    return out


@dataclass(frozen=True)
class _Work:
    """All that a worker needs: narrow labels over some atoms or, for a function, the partitions."""

    members: Any
    metric: Metric
    atoms: Partition

    @classmethod
    def of(cls, members: list[Partition], metric: Metric) -> _Work:
        atoms, codes = common_codes(members)
        if atoms is None or atoms.n <= 50 * len(atoms):
            atoms, codes = lattice_of(members[0]).bottom, [member.labels for member in members]
        if not metric.has_table:
            return cls(members, metric, atoms)
        narrow = np.min_scalar_type(max(int(one.max()) for one in codes))
        return cls(np.array(codes, dtype=narrow), metric, atoms)

    def block(self, rows: Any, columns: Any) -> Floats:
        """The values of some rows in some columns."""
        metric, first, second = self.metric, self.members[rows], self.members[columns]
        if metric.has_table:
            values = metric.block(first, second, self.atoms)
        else:
            values = np.array([[float(metric(a, b, exact=False)) for b in second] for a in first])
        return values / metric.unit.divisor


def _block(work: _Work, where: tuple[slice, slice]) -> Floats:
    return work.block(*where)


def _fill(out: Floats, work: _Work, symmetric: bool, n_jobs: int | None) -> None:
    size, n = len(out), len(work.atoms)
    # A block's labels stay in the cache, and a block takes some hundredths of a second.
    if work.metric.is_batched and n == work.atoms.n <= BATCHED_POINTS:
        width = max(1, min(max(CHUNK // n, 8), 4096, max(size // 4, 256)))
        height = min(width, 256) if width > 16 else 64
    else:
        width = height = max(1, min(int((2e7 / max(n, 2e4)) ** 0.5), size // 8 + 1))
    blocks = [
        (
            slice(top, min(top + height, left + width) if symmetric else top + height),
            slice(left, left + width),
        )
        for left in range(0, size, width)
        for top in range(0, min(size, left + width) if symmetric else size, height)
    ]
    for where, values in zip(
        blocks, run(_block, work, blocks, label="pairwise", n_jobs=n_jobs), strict=True
    ):
        out[where] = values


def _mirror(out: Floats) -> None:
    """Copy the upper triangle onto the lower, so that not even rounding tells them apart."""
    for top in range(0, len(out), _TILE):
        rows = slice(top, top + _TILE)
        for left in range(0, top, _TILE):
            out[rows, left : left + _TILE] = out[left : left + _TILE, rows].T
        corner = out[rows, rows]
        corner[...] = np.where(np.tri(len(corner), k=-1, dtype=bool), corner.T, corner)


def _fill_lattice(out: Floats, lattice: Lattice, metric: Metric, n_jobs: int | None) -> None:
    """Evaluate one row for each shape of partition, and permute it into the others."""
    labels = lattice.labels
    n, moves = labels.shape[1], neighbour_swaps(labels)
    sizes = np.sort((labels[:, :, None] == np.arange(n)).sum(axis=1), axis=1)
    seeds = distinct_rows(sizes)[1].tolist()
    work = _Work(labels, metric, lattice.bottom)
    rows = run(_lattice_row, work, seeds, label="pairwise", n_jobs=n_jobs)
    for seed, values in zip(seeds, rows, strict=True):
        out[seed] = values
        spread_row(out, seed, moves)


def _lattice_row(work: _Work, row: int) -> Floats:
    # Candidates whose blocks cut the reference alike have the same table. A block's column is
    # read as one number, with a digit for each row.
    labels = work.members
    n = labels.shape[1]
    digits = (n + 1) ** labels[row].astype(np.int64)
    columns = np.sort(digits @ (labels[:, :, None] == np.arange(n)), axis=1)
    kinds, examples = distinct_rows(columns)
    return np.asarray(work.block([row], examples)[0, kinds])
