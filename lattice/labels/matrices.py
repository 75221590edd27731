"""Signs that a matrix is not what it is taken for: a clustering in each row."""

from typing import Any

import numpy as np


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
