"""Several clusterings at once, however users hold them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.enumeration.lazy import LazyPartitions
from partlat.lattice.errors import InputError, brief, some
from partlat.lattice.labels.array_protocols import as_array, frame_columns, is_instance, is_sparse
from partlat.lattice.labels.ids import Ids
from partlat.lattice.labels.matrices import check_rows, is_of_pairs, marks_members
from partlat.lattice.partition import Partition, PartitionLike, as_partitions

_MOST_LISTED = 1_000_000  # labels; long rows of more would be slow to copy, and are rarely in doubt


def with_names(given: Any) -> tuple[list[Hashable], list[PartitionLike]]:
    """Split a dict, a DataFrame (by columns), an array (by rows) or a list into names and members.

    >>> with_names({"k=2": "ab|c"}), with_names(["ab|c", "a|bc"])[0]
    ((['k=2'], ['ab|c']), [0, 1])
    """
    spelled = "x.toarray()" if is_sparse(given) else "np.array(x)"
    columns = frame_columns(given)
    if columns is None and (is_sparse(given) or not hasattr(given, "items")):
        given = as_array(given)
    if columns is None and (isinstance(given, str | bytes) or not isinstance(given, Iterable)):
        raise InputError(f"expected several partitions, as a list or a dict, not {brief(given)}")
    if isinstance(given, LazyPartitions):
        limits.CANDIDATES.check(given.size)
    if isinstance(given, Sequence) and hasattr(given, "n"):  # a Chain makes its members only now
        limits.CUTS.check(len(given) * given.n)
    pairs = columns
    if pairs is None:
        pairs = list(given.items() if hasattr(given, "items") else enumerate(given))
    if not pairs:
        raise InputError("expected several partitions, and there are none")
    if isinstance(pairs[0][1], int | float | np.number):
        raise InputError("expected several partitions, not the labels of one; put them in a list")
    names = [name for name, _ in pairs]
    if repeats := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two clusterings are called {some(repeats)}; rename one")
    members = [member for _, member in pairs]
    if columns is not None and len(names) > 1:
        _check_frame(given, names, members)
    elif columns is None and (matrix := _as_matrix(given, members)) is not None:
        spelled = spelled if isinstance(given, np.ndarray | list | tuple) else "np.array(list(x))"
        check_rows(matrix, spelled, f"list({spelled})", f"list({spelled}.T)")
    return names, members


def _as_matrix(given: Any, members: list[Any]) -> Any:
    """An array or nested lists of labels. A dict, or a list of arrays, says what its items are."""
    if not isinstance(given, np.ndarray):
        if hasattr(given, "items") or not all(isinstance(row, list | tuple) for row in members):
            return None
        if len(members) < len(members[0]) and len(members) * len(members[0]) > _MOST_LISTED:
            return None
        try:
            given = np.array(members)
        except (TypeError, ValueError):  # blocks, or rows of several lengths
            return None
        if given.dtype == object:
            return None
    return given if given.ndim == 2 and given.size and not np.ma.is_masked(given) else None


def _check_frame(frame: Any, names: list[Hashable], columns: list[Any]) -> None:
    """A frame's clusterings are its columns, and a matrix's its rows: so which are these?"""
    numbered = [*range(len(names))], [f"column_{k}" for k in range(len(names))]  # pandas, polars
    has_no_ids = not is_instance(frame, "pandas", "DataFrame") or Ids.of(frame).is_default
    is_bare = names in numbered and has_no_ids
    kinds = {getattr(column.dtype, "kind", "O") for column in columns}
    if kinds <= set("biuf") and len(columns[0]):
        matrix = np.array([np.asarray(column) for column in columns])
        if marks_members(matrix) or not is_bare:
            spelled = "np.array(x.tolist())" if isinstance(frame, np.ndarray) else "np.array(x)"
            rows = f"list({spelled})"
            if hasattr(frame, "iloc"):  # pandas keeps the ids
                spelled, rows = spelled if is_of_pairs(matrix) else "x", "dict(x.T)"
            check_rows(matrix, f"{spelled}.T", by_columns(frame), rows)
    if is_bare:
        raise InputError(
            f"this {len(columns[0]):,} by {len(names):,} DataFrame has default names on both "
            "axes, so it could lie either way. If each row is a clustering, pass "
            "`frame.to_numpy()`; if each column is, `frame.to_numpy().T`"
        )


def by_columns(frame: Any) -> str:
    """The code that makes a dict of the columns of a frame ``x``, which no check questions."""
    if isinstance(frame, np.ndarray):
        return "{name: x[name] for name in x.dtype.names}"
    if hasattr(frame, "iloc"):
        return "dict(x)"
    return "x.to_pydict()" if hasattr(frame, "to_pydict") else "x.to_dict()"


def all_aligned(names: list[Hashable], members: list[PartitionLike]) -> list[Partition]:
    """The members as Partitions of the same elements, in one order."""
    try:
        return as_partitions(*members)
    except InputError:
        # Only now is it worth finding out which one is at fault.
        for name, member in zip(names, members, strict=True):
            try:
                as_partitions(members[0], member)
            except InputError as error:
                raise type(error)(f"clustering {brief(name)}: {error}") from None
        raise
