"""The sparse contingency table of two partitions, without any names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import CHUNK, Ints, components, frozen, sums_by
from partlat.lattice.coercion import read_together
from partlat.lattice.ground import GroundSet
from partlat.lattice.partition import (
    Partition,
    PartitionLike,
    as_partitions,
    common_codes,
    from_codes,
)


class Table:
    """How many points each block of one partition shares with each block of another.

    Only non-empty cells are stored: cell ``k`` holds ``counts[k]`` points, in row ``rows[k]`` and
    column ``columns[k]``. No row or column is empty, and the arrays are read-only.

    >>> t = Table._of("ab|cd", "abc|d")
    >>> t.n, t.shape, t.tolist()
    (4, (2, 2), [[2, 0], [1, 1]])
    """

    def __init__(self, rows: Ints, columns: Ints, counts: Ints, shape: tuple[int, int]) -> None:
        self.rows, self.columns, self.counts = frozen(rows), frozen(columns), frozen(counts)
        self.shape = shape

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickling and copying thaw an array.
        for name, value in state.items():
            vars(self)[name] = frozen(value) if isinstance(value, np.ndarray) else value

    @classmethod
    def _of(cls, a: PartitionLike, b: PartitionLike) -> Self:
        """Cross two partitions. Label arrays are counted as they are, with no Partition built."""
        if isinstance(a, Partition) and isinstance(b, Partition):
            base, (first, second) = common_codes(as_partitions(a, b))
            return cls._of_codes(first, second, None if base is None else base.sizes)
        one, two = read_together((a, b))
        return cls._of_codes(one.codes, two.codes)

    @classmethod
    def _of_codes(cls, first: Ints, second: Ints, weights: Ints | None = None) -> Self:
        """Cross two integer arrays, whose entries stand for ``weights`` points each."""
        (first, low, height), (second, left, width) = _span(first), _span(second)
        if weights is None and height * width <= max(2 * len(first), 4096):
            dense = _count_densely(first, second, low * width + left, width, height * width)
            keys: Ints = np.flatnonzero(dense)
            counts = dense[keys]
        else:
            keys = _keys(first, second, low * width + left, width, height * width)
            if weights is None:
                keys, counts = _count_sparsely(keys, height, width)
            else:
                keys, cell = np.unique(keys, return_inverse=True)
                counts = sums_by(cell, weights, len(keys))
        (rows, height), (columns, width) = map(_without_gaps, np.divmod(keys, width))
        return cls(rows, columns, counts, (height, width))

    @classmethod
    def _of_matrix(cls, matrix: Sequence[Sequence[int]] | Ints) -> Self:
        """Wrap a small dense matrix that has no empty row or column."""
        dense = np.asarray(matrix, dtype=np.int64)
        rows, columns = np.nonzero(dense)
        return cls(rows, columns, dense[rows, columns], (dense.shape[0], dense.shape[1]))

    @classmethod
    def _of_split(cls, halves: Sequence[int] | Ints, others: Sequence[int] | Ints = ()) -> Self:
        """The table of a partition (rows) against the one that merges its first blocks."""
        counts = np.concatenate([halves, others]).astype(np.int64)
        rows = np.arange(len(counts))
        columns = np.maximum(rows - len(halves) + 1, 0)
        return cls(rows, columns, counts, (len(counts), len(others) + 1))

    @cached_property
    def n(self) -> int:
        """The number of points."""
        return int(self.counts.sum())

    @cached_property
    def row_sizes(self) -> Ints:
        """The block sizes of the first partition."""
        return frozen(sums_by(self.rows, self.counts, self.shape[0]))

    @cached_property
    def column_sizes(self) -> Ints:
        """The block sizes of the second partition."""
        return frozen(sums_by(self.columns, self.counts, self.shape[1]))

    @cached_property
    def parts(self) -> Ints:
        """Each cell's connected part. The parts are the blocks of the common coarsening."""
        return frozen(components(self.rows, self.columns, self.shape)[self.rows])

    @property
    def is_diagonal(self) -> bool:
        """Whether the two partitions are equal."""
        return len(self.counts) == self.shape[0] == self.shape[1]

    def transposed(self) -> Table:
        """The table with the two partitions swapped."""
        return Table(self.columns, self.rows, self.counts, (self.shape[1], self.shape[0]))

    def partitions(self, elements: Any = None) -> tuple[Partition, Partition]:
        """Two partitions that have this table, of the given elements or of 1 to n."""
        ground = GroundSet.read(self.n if elements is None else elements)
        first, second = (
            Partition.from_labels(np.repeat(side, self.counts)).labels
            for side in (self.rows, self.columns)
        )
        return from_codes(ground, first), from_codes(ground, second)

    def toarray(self) -> Ints:
        """The counts as a dense array."""
        limits.DENSE_TABLE.check(self.shape[0] * self.shape[1])
        dense = np.zeros(self.shape, dtype=np.int64)
        dense[self.rows, self.columns] = self.counts
        return dense

    def tolist(self) -> list[list[int]]:
        """The counts as a list of rows."""
        return list(self.toarray().tolist())

    def to_sparse(self) -> Any:
        """The counts as a ``scipy.sparse.csr_array``."""
        from scipy.sparse import csr_array

        return csr_array((self.counts, (self.rows, self.columns)), shape=self.shape)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self.toarray(), dtype=dtype)

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.tolist())


def _span(codes: Ints) -> tuple[Ints, int, int]:
    """Codes that fill a short range of integers, with its start and its length."""
    if len(codes) > CHUNK and 0 <= (bits := int(np.bitwise_or.reduce(codes))) < 256:
        return codes, 0, bits + 1  # the usual small labels take one pass, not two
    low, high = int(codes.min()), int(codes.max())
    if high - low > 2 * len(codes) + 1024 or max(-low, high) >= 1 << 31:
        values, codes = np.unique(codes, return_inverse=True)
        return codes, 0, len(values)
    return codes, low, high - low + 1


def _keys(first: Ints, second: Ints, offset: int, width: int, size: int) -> Ints:
    """Each point's cell, as row × width + column, in the narrowest type: it sorts faster."""
    keys: Ints = np.empty(len(first), dtype=np.int32 if size < 1 << 31 else np.int64)
    for start in range(0, len(first), CHUNK):
        part = slice(start, start + CHUNK)
        keys[part] = _chunk_keys(first[part], second[part], offset, width)
    return keys


def _count_densely(first: Ints, second: Ints, offset: int, width: int, size: int) -> Ints:
    counts = np.zeros(size, dtype=np.int64)
    for start in range(0, len(first), CHUNK):
        part = slice(start, start + CHUNK)
        np.add.at(counts, _chunk_keys(first[part], second[part], offset, width), 1)
    return counts


def _count_sparsely(keys: Ints, height: int, width: int) -> tuple[Ints, Ints]:
    """The distinct keys in order, and how often each comes.

    Sorting is the whole cost. Similar clusterings put most of each row in one cell, so the points
    of a guessed cell in each row are only tallied. A bad guess costs time, never a count.
    """
    if len(keys) <= CHUNK:
        return np.unique(keys, return_counts=True)
    guesses, sample, probe = np.full(height, -1, keys.dtype), keys[::16], keys[1::256]
    guesses[sample // width] = sample
    if np.mean(guesses[probe // width] == probe) < 1 / 4:
        return np.unique(keys, return_counts=True)
    guessed = np.flatnonzero(guesses >= 0)
    tallies, others = np.zeros(height, np.int64), [guesses[guessed]]
    for start in range(0, len(keys), CHUNK):
        part = keys[start : start + CHUNK]
        rows = (part // width).astype(np.intp)
        hits = guesses[rows] == part
        np.add.at(tallies, rows, hits.astype(np.int64))
        others.append(np.compress(~hits, part))
    cells, counts = np.unique(np.concatenate(others), return_counts=True)
    counts[np.searchsorted(cells, guesses[guessed])] += tallies[guessed] - 1  # each was put in once
    return cells, counts


def _chunk_keys(first: Ints, second: Ints, offset: int, width: int) -> Ints:
    keys: Ints = np.multiply(first, width, dtype=np.int64)
    keys += second
    if offset:
        keys -= offset
    return keys


def _without_gaps(indices: Ints) -> tuple[Ints, int]:
    """Close up the numbers of rows or columns that no point uses."""
    used = np.bincount(indices) > 0
    if used.all():
        return indices, len(used)
    return (np.cumsum(used) - 1)[indices], int(used.sum())
