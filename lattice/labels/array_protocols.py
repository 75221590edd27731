"""Other libraries' containers as numpy arrays, with no code for any one library but pandas."""

import math
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from partlat.lattice.errors import InputError

_MOST_DENSE = 10_000_000  # cells


def is_instance(value: object, module: str, name: str) -> bool:
    """A value cannot be of a library's class before the library is loaded, so never load it."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def as_array(given: Any) -> Any:
    """Anything with numpy's array protocol, such as a tensor, as an array; the rest as it is."""
    if is_sparse(given):
        if math.prod(given.shape) > _MOST_DENSE:
            raise InputError(
                f"a sparse matrix of shape {given.shape} is too large to read as labels. If it is "
                "one-hot, pass `x @ np.arange(1, x.shape[1] + 1)`; if it is a graph, cluster it "
                "first; if each row is a clustering, pass `list(x.toarray())`"
            )
        return given.toarray()
    if isinstance(given, np.matrix):  # whose rows are matrices too
        return np.asarray(given)
    if not hasattr(type(given), "__array__") or isinstance(given, np.generic):
        return given
    if getattr(given, "null_count", 0) and hasattr(given, "to_pylist"):
        # Arrow gives numpy some label in place of a null, if a dictionary array is in chunks.
        return np.fromiter(given.to_pylist(), object)
    try:
        return np.asanyarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"numpy cannot read this {type(given).__name__}: {error}") from error


def is_sparse(given: Any) -> bool:
    """Whether it is one of scipy's sparse arrays or matrices."""
    return any(is_instance(given, "scipy.sparse", kind) for kind in ("sparray", "spmatrix"))


def plain_values(items: list[Any]) -> list[Any]:
    """Unwrap the items of a tensor or of an Arrow array, which do not compare by value."""
    kinds = {kind for kind in set(map(type, items)) if not issubclass(kind, np.generic)}
    if not any(hasattr(kind, "__array__") or hasattr(kind, "as_py") for kind in kinds):
        return items
    arrays = (item.as_py() if hasattr(item, "as_py") else as_array(item) for item in items)
    return [one.tolist() if isinstance(one, np.ndarray) else one for one in arrays]


def frame_columns(given: Any) -> list[tuple[Hashable, Any]] | None:
    """The named columns of any library's data frame or of a structured array, or else None."""
    if is_instance(given, "pandas", "DataFrame"):
        return list(given.items())  # as Series, which keep the ids
    if isinstance(given, np.ndarray) and given.dtype.names:
        return [(name, given[name]) for name in given.dtype.names]
    if not hasattr(type(given), "columns"):
        return None
    import narwhals

    frame = narwhals.from_native(given, eager_only=True, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame):
        return None
    return [(name, as_array(frame[name].to_native())) for name in frame.columns]
