"""Signs that a matrix is not what it is taken for: a clustering in each row."""

from typing import Any

import numpy as np

from partlat.lattice.errors import InputError

_FEWEST_ROWS = 8  # columns that are shorter agree by chance
_SAMPLED, _COMPARED = 96, 24  # rows and columns; and of those, the clusterings that are compared
_CLEARLY, _SOME, _MUCH = 0.1, 0.25, 0.5  # agreement, which is 0 by chance and 1 at most


def check_rows(matrix: Any, spelled: str, as_rows: str, as_columns: str) -> None:
    """Stop unless each row may be taken for a clustering.

    The texts are code in terms of the user's object ``x``: for this matrix, for its rows with no
    doubt left, and for its columns.
    """
    if doubt := one_clustering(matrix, spelled):
        raise InputError(f"this {doubt}. If it does hold several clusterings, pass `{as_rows}`")
    if seems_transposed(matrix):
        count, points = matrix.shape
        raise InputError(
            f"this `x` would be {count:,} clusterings of {points:,} points, but its labels look "
            f"like {points:,} clusterings of {count:,} points. For {points:,} clusterings, pass "
            f"`{as_columns}`; for {count:,}, pass `{as_rows}`"
        )


def one_clustering(matrix: Any, spelled: str) -> str | None:
    """How a matrix seems to describe only one clustering, and the call that gives its labels."""
    count, width = matrix.shape
    start = "`x` looks like one clustering"
    if marks_members(matrix):
        if is_of_pairs(matrix):
            call = f"scipy.sparse.csgraph.connected_components({spelled})[1]"
            return f"{start}, marked pair by pair, whose labels are `{call}`"
        tall = is_one_hot(matrix)
        call = f"{spelled} @ np.arange(1, {width + 1})"
        call = call if tall else f"np.arange(1, {count + 1}) @ {spelled}"
        return f"{start}, one-hot, whose labels are `{call}`"
    if matrix.dtype.kind in "iuf" and is_of_pairs(matrix):
        return (
            "`x` is symmetric, as a matrix of similarities or distances is. It has no labels, so "
            "cluster it first, or pass the clusterings that it was made from"
        )
    if count > 1 and width == 1:
        return f"{start}, in a column, whose labels are `np.ravel({spelled})`"
    if count > 1 and matrix.dtype.kind in "iuU" and not has_repeats(matrix):
        return f"{start}, since no value appears twice: its blocks make `Partition({spelled})`"
    return None


def has_repeats(matrix: Any) -> bool:
    """Whether some value appears twice."""
    parts = (matrix[:2, :1000], matrix)
    return any(len(np.unique(part)) < part.size for part in parts)


def marks_members(matrix: Any) -> bool:
    """Whether zeros and ones mark the members of one clustering: one-hot, or pair by pair.

    The rows are what would otherwise be read as clusterings, and a one-hot matrix may lie either
    way. Two rows that mark two clusters do not count, since each of them is that very clustering.

    >>> marks_members(np.eye(3)[[0, 0, 1, 2]]), marks_members(np.array([[0, 0, 1], [0, 1, 1]]))
    (True, False)
    """
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or len(matrix) < 3:
        return False
    # The first row settles it for most matrices.
    if not all(((part == 0) | (part == 1)).all() for part in (matrix[0], matrix)):
        return False
    return is_one_hot(matrix) or is_one_hot(matrix.T) or is_of_pairs(matrix)


def is_one_hot(marks: Any) -> bool:
    """Whether zeros and ones have a row for each point and a column for each of several clusters.

    Either some clusters may be empty or, as noise is, fewer than half of the points in none.
    """
    of_point, is_used = np.count_nonzero(marks, axis=1), marks.any(axis=0)
    if of_point.max(initial=0) != 1 or not 1 < is_used.sum() < of_point.sum():
        return False
    return bool(of_point.all() or (is_used.all() and of_point.mean() > 0.5))


def is_of_pairs(matrix: Any) -> bool:
    """Whether it is symmetric, with one value on the diagonal, as a co-clustering matrix is."""
    if not 2 < len(matrix) == matrix.shape[1] or (matrix.diagonal() != matrix[0, 0]).any():
        return False
    return bool(np.array_equal(matrix, matrix.T) and (matrix != matrix[0, 0]).any())


def seems_transposed(matrix: Any) -> bool:
    """Whether the columns agree as clusterings do, and the rows clearly less.

    Labels alone cannot prove it, so this may only lead to a stop. It never holds if every row
    numbers its clusters as they appear, or if the first columns' numbers have a gap.
    """
    if len(matrix) < _FEWEST_ROWS or matrix.shape[1] < 2:
        return False
    is_numeric = matrix.dtype.kind in "iuf"
    if is_numeric and _count_up(matrix):
        return False
    has_gaps = is_numeric and not _have_no_gaps(matrix.T[:_COMPARED])
    if has_gaps or matrix.shape[1] == 2:  # nobody samples the clusterings of two points
        return not has_gaps
    random = np.random.default_rng(0)
    chosen = (random.choice(size, min(size, _SAMPLED), replace=False) for size in matrix.shape)
    sample = np.asarray(matrix[np.ix_(*chosen)])
    sample = np.unique(sample.astype(str), return_inverse=True)[1].reshape(sample.shape)
    columns, rows = _agreement(sample.T), _agreement(sample)
    if is_numeric and columns > rows and sample.max() > 2 and _count_up(matrix.T):
        return not _have_no_gaps(matrix) or columns > _MUCH
    if columns < max(_SOME, rows + _CLEARLY):
        return False
    # Points that share a cluster in most draws have columns that agree too, but by equal labels.
    # That is a sign only where it is strong, and the rows skip numbers that a clustering would use.
    is_renamed = columns > _equal_labels(sample) + _CLEARLY
    return is_renamed or (columns > _MUCH and not (is_numeric and _have_no_gaps(matrix)))


def _count_up(rows: Any) -> bool:
    """Whether rows number their clusters as they appear. Of many, some hundreds are tried."""
    rows = rows[:: 1 + len(rows) // 500, :1000]
    highest = np.maximum.accumulate(rows, axis=1)
    return bool((rows[:, 0] == rows.min()).all() and (np.diff(highest, axis=1) <= 1).all())


def _have_no_gaps(rows: Any) -> bool:
    """Whether each row uses every number up to its highest, from 0 or 1. Noise may be −1."""
    start = 1 if rows.min() == 1 else 0
    used = map(np.unique, rows)
    return all(labels[0] <= start and (np.diff(labels) == 1).all() for labels in used)


def _agreement(rows: Any) -> float:
    """How far the rows put the same pairs together: about their mean adjusted Rand index."""
    rows = rows[:_COMPARED]
    first, second = np.triu_indices(rows.shape[1], 1)
    together = (rows[:, first] == rows[:, second]).astype(float)
    together -= together.mean(axis=1, keepdims=True)
    own = np.square(together).sum()
    return float((np.square(together.sum(axis=0)).sum() / own - 1) / (len(rows) - 1) if own else 0)


def _equal_labels(codes: Any) -> float:
    """How much more often than by chance two columns hold one label in a row: Fleiss's kappa."""
    first, second = np.triu_indices(codes.shape[1], 1)
    chance = np.square(np.bincount(codes.ravel()) / codes.size).sum()
    return float(((codes[:, first] == codes[:, second]).mean() - chance) / (1 - chance))
