"""Pairs of partitions up to relabelling: their contingency tables, up to row and column order."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np

from partlat.lattice import limits
from partlat.lattice.table import Table

Matrix: TypeAlias = tuple[tuple[int, ...], ...]
# A table's connected parts, each in canonical form, sorted. Relabelling leaves it unchanged.
TableKey: TypeAlias = tuple[Matrix, ...]


def table_key(table: Table) -> TableKey:
    """A key that two small tables share exactly when relabelling turns one into the other.

    >>> table_key(Table.of("ab|c", "a|bc")) == table_key(Table.of("a|bc", "ac|b"))
    True
    """
    parts: dict[int, dict[tuple[int, int], int]] = {}
    for part, row, column, count in zip(
        *(side.tolist() for side in (table.parts, table.rows, table.columns, table.counts)),
        strict=True,
    ):
        parts.setdefault(part, {})[row, column] = count
    matrices = []
    for cells in parts.values():
        rows, columns = (sorted(set(side)) for side in zip(*cells, strict=True))
        matrices.append(tuple(tuple(cells.get((r, c), 0) for c in columns) for r in rows))
    return tuple(sorted(map(_canonical, matrices)))


def key_table(key: TableKey) -> Table:
    """The table that a key stands for."""
    cells, top, left = [], 0, 0
    for matrix in key:
        cells += [
            (top + r, left + c, count)
            for r, row in enumerate(matrix)
            for c, count in enumerate(row)
            if count
        ]
        top, left = top + len(matrix), left + len(matrix[0])
    rows, columns, counts = np.array(cells).T
    return Table(rows, columns, counts, (top, left))


@cache
def table_keys(n: int) -> tuple[TableKey, ...]:
    """Every table of n points, once up to relabelling.

    >>> [len(table_keys(n)) for n in range(1, 7)]
    [1, 4, 10, 33, 91, 298]
    """
    limits.TABLES.check(n)
    return tuple(tuple(sorted(parts)) for parts in _multisets(n, n))


def _multisets(n: int, largest: int) -> Iterator[TableKey]:
    """The multisets of connected tables, of at most ``largest`` points each, that total n."""
    if n == 0:
        yield ()
    elif largest:
        for copies in range(n // largest, -1, -1):
            rests = list(_multisets(n - copies * largest, largest - 1))
            for chosen in itertools.combinations_with_replacement(_connected(largest), copies):
                yield from (chosen + rest for rest in rests)


@cache
def _connected(n: int) -> tuple[Matrix, ...]:
    # Some point of a connected table can always go and leave it connected.
    if n == 1:
        return (((1,),),)
    grown = {_canonical(bigger) for matrix in _connected(n - 1) for bigger in _with_point(matrix)}
    return tuple(sorted(grown, key=lambda matrix: (len(matrix) + len(matrix[0]), matrix)))


def _with_point(matrix: Matrix) -> Iterator[Matrix]:
    width = len(matrix[0])
    for c in range(width):
        yield (*matrix, tuple(int(j == c) for j in range(width)))
    for r, row in enumerate(matrix):
        yield tuple((*other, int(i == r)) for i, other in enumerate(matrix))
        for c in range(width):
            yield (*matrix[:r], (*row[:c], row[c] + 1, *row[c + 1 :]), *matrix[r + 1 :])


@lru_cache(maxsize=1 << 16)
def _canonical(matrix: Matrix) -> Matrix:
    """The greatest arrangement: try the orders of the shorter side, and sort the longer."""
    if len(matrix) > len(matrix[0]):
        return _transposed(_canonical(_transposed(matrix)))
    # Rows with different entries can never trade places, so only permute among the alike.
    alike = [
        set(itertools.permutations(group))
        for _, group in itertools.groupby(sorted(matrix, key=sorted, reverse=True), key=sorted)
    ]
    columns = max(
        sorted(_transposed(itertools.chain(*order)), reverse=True)
        for order in itertools.product(*alike)
    )
    return _transposed(columns)


def _transposed(rows: Iterable[tuple[int, ...]]) -> Matrix:
    return tuple(zip(*rows, strict=True))
