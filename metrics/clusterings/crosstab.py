"""The contingency table as users see it, with the blocks' own names."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Floats, Ints, by_first_appearance
from partlat.lattice.errors import InputError, OutOfRangeError, brief
from partlat.lattice.io.words import is_total
from partlat.lattice.labels.array_protocols import frame_columns
from partlat.lattice.labels.ground_set import GroundSet
from partlat.lattice.labels.ids import Ids
from partlat.lattice.partition import (
    SPELLED_OUT,
    Partition,
    PartitionLike,
    as_partitions,
    format_block,
    from_codes,
    has_block_names,
)
from partlat.lattice.tables.contingency import Table, table_of
from partlat.lattice.tables.matching import best_matching
from partlat.metrics.results.text_table import Grid, as_html, name_text, size_text

_COUNT_NAMES = ("0", "count", "counts", "freq", "len", "n", "size")  # as grouping names them
_PRINTED = 20  # rows or columns


class Contingency(Table):
    """The number of elements that each block of ``a`` (rows) shares with each of ``b`` (columns).

    It is sparse inside: ``counts[k]`` elements lie in row ``rows[k]`` and column ``columns[k]``.
    ``toarray``, ``to_sparse`` and ``to_frame`` give the usual forms.

    Parameters
    ----------
    a, b : Partition
        Of the same elements, in the same order. ``contingency`` takes any other form.
    table : Table, optional
        Their counts, if they are known already.

    Examples
    --------
    >>> t = contingency("ab|cd", "abc|d")
    >>> t.toarray().tolist(), t[1, 0], t.matching
    ([[2, 0], [1, 1]], 1, ((0, 0), (1, 1)))
    """

    a: Partition
    b: Partition

    def __init__(self, a: Partition, b: Partition, *, table: Table | None = None) -> None:
        table = table_of(a, b) if table is None else table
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

    def transposed(self) -> Self:
        """The table with the two partitions swapped, each with its names."""
        swapped = Table(self.columns, self.rows, self.counts, (self.shape[1], self.shape[0]))
        return type(self)(self.b, self.a, table=swapped)

    def to_frame(self) -> Any:
        """The counts as a pandas DataFrame, labelled by the blocks' names."""
        import pandas as pd

        return pd.DataFrame(self.toarray(), list(self.row_names), list(self.column_names))

    def __getitem__(self, cell: tuple[int, int]) -> int:
        if not all(-size <= i < size for i, size in zip(cell, self.shape, strict=True)):
            raise OutOfRangeError(f"cell {cell} is outside a table of shape {self.shape}")
        row, column = np.mod(cell, self.shape)
        found = self.counts[(self.rows == row) & (self.columns == column)]
        return found.item() if len(found) else 0

    def _grid(self) -> Grid:
        named = zip(self.row_names, self.tolist(), strict=True)
        rows = [
            (name_text(name), *(size_text(x).replace(",", "") for x in counts))
            for name, counts in named
        ]
        return Grid(("", *map(name_text, self.column_names)), rows, ">" * (self.shape[1] + 1))

    def __repr__(self) -> str:
        if max(self.shape) > _PRINTED:
            return (
                f"<Contingency of {size_text(self.n)} elements: {self.shape[0]:,} by "
                f"{self.shape[1]:,} blocks, {len(self.counts):,} non-empty cells>"
            )
        return self._grid().text(indent="")

    def _repr_html_(self) -> str | None:
        return None if max(self.shape) > _PRINTED else as_html([self._grid()])


def display_names(partition: Partition) -> tuple[Hashable, ...]:
    """The labels that the blocks came with or, if none, the elements of blocks short enough."""
    if has_block_names(partition) or partition.n > SPELLED_OUT:
        return partition.block_names
    return tuple(format_block(partition, i) for i in range(len(partition)))


def contingency(a: PartitionLike, b: PartitionLike) -> Contingency:
    """The contingency table, with the blocks of ``a`` in rows and those of ``b`` in columns.

    Parameters
    ----------
    a, b : partition
        Of the same elements, in any form.

    Returns
    -------
    Contingency

    See Also
    --------
    from_table : The way back, from counts to partitions.

    Examples
    --------
    >>> contingency("ab|cd", "abc|d")
        abc  d
    ab    2  0
    cd    1  1
    """
    return Contingency(*as_partitions(a, b))


def from_table(counts: Any) -> tuple[Partition, Partition]:
    """The two partitions of 1 to n that have these counts, with the first in the rows.

    Parameters
    ----------
    counts : list of rows, array, scipy sparse array or DataFrame
        Whole numbers. A DataFrame's index and columns name the blocks. Empty rows and columns are
        left out, and so are totals such as those of ``pandas.crosstab(a, b, margins=True)``.

    Returns
    -------
    tuple of Partition
        That of the rows, and that of the columns.

    Examples
    --------
    >>> a, b = from_table([[2, 0], [1, 1]])
    >>> a, b
    (Partition('12|34'), Partition('123|4'))
    """
    _check_only_counts(counts)
    rows, columns, cells = _read_cells(counts)
    ground, sides = GroundSet.read(int(cells.sum())), []
    for axis, lines in enumerate((rows, columns)):
        codes, starts = by_first_appearance(lines)
        names = lines[starts].tolist()
        if isinstance(counts, Contingency):
            names = [(counts.row_names, counts.column_names)[axis][i] for i in names]
        elif hasattr(counts, "iloc"):
            names = counts.axes[axis][names].tolist()
        elif axis and (named := frame_columns(counts)):
            names = [named[i][0] for i in names]
        sides.append(from_codes(ground, np.repeat(codes, cells), None, tuple(names)))
    return sides[0], sides[1]


def _check_only_counts(frame: Any) -> None:
    """A frame's column of labels may hold whole numbers too, and would be counted."""
    named = frame_columns(frame) or []
    if len(named) < 2 or (hasattr(frame, "iloc") and not Ids.of(frame).is_default):
        return
    names = [name for name, _ in named]
    is_number = [str(name).removeprefix("-").isdecimal() for name in names]
    if len(names) == 3 and not any(is_number[:2]) and str(names[2]).lower() in _COUNT_NAMES:
        raise InputError(
            "this frame `x` looks like two columns of labels and one of counts. Then the two "
            f"partitions are `np.repeat(np.array(x)[:, :2], x[{names[2]!r}], axis=0).T`. "
            "If it is all counts, pass `np.array(x)`"
        )
    if not is_number[0] and all(is_number[1:]):
        raise InputError(
            f"column {brief(names[0])} of this frame `x` may name the rows. Then pass "
            "`np.array(x)[:, 1:]`; if it holds counts too, `np.array(x)`"
        )


def _without_totals(dense: Floats, axes: Any) -> Floats:
    """Leave out a last row or column that is the sum of the others, and is named as one."""
    if not dense.size:
        return dense
    adds_up = [len(v) > 1 and bool((v[:-1].sum(0) == v[-1]).all()) for v in (dense, dense.T)]
    names = [axis[-1] for axis in axes or ()]
    names = [name[0] if isinstance(name, tuple) else name for name in names]
    both = all(adds_up) and bool(names) and isinstance(names[0], str) and names[0] == names[1]
    # With two rows, the last being the sum only says that they are equal.
    found = [
        bool(adds_up[i] and names and is_total(str(names[i])) and (both or dense.shape[i] > 2))
        or (both and min(dense.shape) > 2)
        for i in (0, 1)
    ]
    if all(adds_up) and not any(found) and min(dense.shape) > 2 and dense[-1, -1] >= 10:
        raise InputError(
            "the table's last row and column add up the others. If they are totals, leave them "
            "out, as in `table[:-1, :-1]`. If they are counts, pass `scipy.sparse.coo_array(table)`"
        )
    return dense[: len(dense) - found[0], : dense.shape[1] - found[1]]


def _read_cells(counts: Any) -> tuple[Ints, Ints, Ints]:
    """The row, column and count of each non-empty cell, checked."""
    if isinstance(counts, Table):
        rows, columns, cells = counts.rows, counts.columns, counts.counts.astype(float)
    elif hasattr(counts, "tocoo"):
        sparse = counts.tocoo(copy=True)
        sparse.data = sparse.data.astype(float)  # before adding, which a small type would wrap
        sparse.sum_duplicates()
        rows, columns, cells = sparse.row, sparse.col, sparse.data
    else:
        if isinstance(counts, Iterator | list | tuple):
            counts = [list(row) if isinstance(row, Iterator) else row for row in counts]
        if any(map(np.ma.is_masked, counts if isinstance(counts, list) else [counts])):
            raise InputError("the table has masked cells; if they are empty, pass `.filled(0)`")
        try:
            dense = np.asarray(counts, dtype=float)
        except (TypeError, ValueError, OverflowError):
            dense = np.empty(0)
        if dense.ndim != 2:
            raise InputError(
                f"a table is rows of counts, all of one length, such as [[70, 2], [52, 12]], "
                f"not {brief(counts)}"
            )
        dense = _without_totals(dense, counts.axes if hasattr(counts, "iloc") else None)
        rows, columns = np.nonzero(dense)
        cells = dense[rows, columns]
    for k in np.flatnonzero(~np.isfinite(cells) | (cells < 0) | (cells != np.floor(cells)))[:1]:
        raise InputError(
            f"the table has {cells[k]:g} in row {rows[k]}, column {columns[k]}; "
            "a count is a whole number, 0 or more"
        )
    if not cells.any():
        raise InputError("a partition needs at least one element, and the table has none")
    limits.TABLE_POINTS.check(sum(map(int, cells.tolist())))
    kept = cells > 0
    return rows[kept], columns[kept], cells[kept].astype(np.int64)
