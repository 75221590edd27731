"""The contingency table as users see it, with the blocks' own names."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from partlat.lattice.errors import OutOfRangeError
from partlat.lattice.matching import best_matching
from partlat.lattice.partition import (
    SPELLED_OUT,
    Partition,
    PartitionLike,
    as_partitions,
    format_block,
)
from partlat.lattice.table import Table

_PRINTED = 20  # rows or columns


class Contingency(Table):
    """The number of elements that each block of ``a`` (rows) shares with each of ``b`` (columns).

    It is sparse inside: ``counts[k]`` elements lie in row ``rows[k]`` and column ``columns[k]``.
    ``toarray``, ``to_sparse`` and ``to_frame`` give the usual forms.

    >>> t = contingency("ab|cd", "abc|d")
    >>> t.toarray().tolist(), t[1, 0], t.matching
    ([[2, 0], [1, 1]], 1, ((0, 0), (1, 1)))
    """

    def __init__(self, a: Partition, b: Partition) -> None:
        table = Table.of(a, b)
        super().__init__(table.rows, table.columns, table.counts, table.shape)
        self.a, self.b = a, b

    @cached_property
    def matching(self) -> tuple[tuple[int, int], ...]:
        """The pairs (row, column) of a one-to-one matching that covers the most elements."""
        cells = best_matching(self)
        return tuple(zip(self.rows[cells].tolist(), self.columns[cells].tolist(), strict=True))

    @cached_property
    def row_names(self) -> tuple[Hashable, ...]:
        """The name of each of ``a``'s blocks: its label, or for a small partition its elements."""
        return display_names(self.a)

    @cached_property
    def column_names(self) -> tuple[Hashable, ...]:
        """The name of each of ``b``'s blocks."""
        return display_names(self.b)

    def to_frame(self) -> Any:
        """The counts as a pandas DataFrame, labelled by the blocks' names."""
        import pandas as pd

        return pd.DataFrame(self.toarray(), list(self.row_names), list(self.column_names))

    def __getitem__(self, cell: tuple[int, int]) -> int:
        if not all(-size <= i < size for i, size in zip(cell, self.shape, strict=True)):
            raise OutOfRangeError(f"cell {cell} is outside a table of shape {self.shape}")
        row, column = np.mod(cell, self.shape)
        return int(self.counts[(self.rows == row) & (self.columns == column)].sum())

    def __repr__(self) -> str:
        if max(self.shape) > _PRINTED:
            return (
                f"<Contingency of {self.n:,} elements: {self.shape[0]:,} by {self.shape[1]:,} "
                f"blocks, {len(self.counts):,} non-empty cells>"
            )
        named = zip(self.row_names, self.tolist(), strict=True)
        lines = [["", *map(str, self.column_names)], *([str(r), *map(str, c)] for r, c in named)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def display_names(partition: Partition) -> tuple[Hashable, ...]:
    """The labels that the blocks came with or, if none, the elements of blocks short enough."""
    if partition._names is not None or partition.n > SPELLED_OUT:
        return partition.block_names
    return tuple(format_block(partition, i) for i in range(len(partition)))


def contingency(a: PartitionLike, b: PartitionLike) -> Contingency:
    """The contingency table, with the blocks of ``a`` in rows and those of ``b`` in columns.

    >>> contingency("ab|cd", "abc|d")
        abc  d
    ab    2  0
    cd    1  1
    """
    return Contingency(*as_partitions(a, b))
