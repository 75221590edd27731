"""The heaviest one-to-one matching of a sparse table's rows to its columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from partlat.lattice.arrays import Ints
from partlat.lattice.table import Table

_DENSE = 250_000  # a part with at most this many cells, empty ones included, is solved densely


def best_matching(table: Table, weights: NDArray[Any] | None = None) -> Ints:
    """The cells, no two in a row or a column, of the greatest total weight (by default, count).

    >>> t = Table.of_matrix([[3, 2], [2, 0]])
    >>> t.counts[best_matching(t)].tolist()
    [2, 2]
    """
    weights = table.counts if weights is None else weights
    if table.shape[0] * table.shape[1] <= _DENSE:
        return np.sort(_solve(table.rows, table.columns, weights))
    order = np.lexsort((-weights, table.parts))
    starts = np.flatnonzero(np.diff(table.parts[order], prepend=-1))
    ends = np.append(starts[1:], len(order))
    # In a part with one row or one column, the heaviest cell is the whole matching.
    simple = np.zeros(len(starts), dtype=bool)
    for side in (table.rows[order], table.columns[order]):
        simple |= np.minimum.reduceat(side, starts) == np.maximum.reduceat(side, starts)
    chosen = [order[starts[simple]]]
    for start, end in zip(starts[~simple].tolist(), ends[~simple].tolist(), strict=True):
        cells = order[start:end]
        rows, columns = (
            np.unique(side[cells], return_inverse=True)[1] for side in (table.rows, table.columns)
        )
        chosen.append(cells[_solve(rows, columns, weights[cells])])
    return np.sort(np.concatenate(chosen))


def _solve(rows: Ints, columns: Ints, weights: NDArray[Any]) -> Ints:
    height, width = int(rows.max()) + 1, int(columns.max()) + 1
    partner = np.full(height, -1)
    if height * width <= _DENSE:
        from scipy.optimize import linear_sum_assignment

        dense = np.zeros((height, width))
        dense[rows, columns] = weights
        matched, to = linear_sum_assignment(dense, maximize=True)
    else:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        # Each row gets a spare column, so that a full matching exists. Adding 1 to every weight
        # keeps the spares from being read as absent, and changes all full matchings alike.
        own = np.arange(height)
        ends = (np.append(rows, own).astype(np.int32), np.append(columns, width + own))
        values = np.append(weights + 1.0, np.ones(height))
        graph = csr_array((values, (ends[0], ends[1].astype(np.int32))))
        matched, to = min_weight_full_bipartite_matching(graph, maximize=True)
    partner[matched] = to
    return np.flatnonzero(partner[rows] == columns)


def exact_matching(table: Table, below: Ints) -> Ints:
    """The cells of the best matching under the weights count/below."""
    return best_matching(table, table.counts / below)
