"""Formats whose values have types, and so keep their own labels, missing values and index."""

import contextlib
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from partlat.lattice.arrays import distinct
from partlat.lattice.errors import InputError, plural
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.rows import rows_of
from partlat.lattice.io.formats.table import table_of
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import label_text


def _column(labels: Sequence[Any], codes: Any) -> FileColumn:
    """Distinct values, and each element's place among them, or −1 for a missing one."""
    words = np.array(["", *map(label_text, labels)], object)
    codes = np.add(codes, 1, dtype=np.int32, casting="unsafe")
    return FileColumn(words, codes, frozenset(), any(isinstance(one, str) for one in labels))


def column_of(values: Sequence[Any]) -> FileColumn:
    """Python's values, of which None and NaN are missing."""
    codes, labels = distinct([None, *(value if value == value else None for value in values)])
    return _column(labels[1:], codes[1:] - 1)


def from_values(values: Mapping[str, Sequence[Any]], file: File) -> FileSource:
    """Columns of one length, as a table. A first column with no name is its index."""
    columns: list[FileColumn | None] = []
    for column in values.values():
        nested = any(isinstance(value, list | dict) for value in column)
        columns.append(None if nested else column_of(column))
    return _table(list(values), columns, file)


def _table(names: list[str], given: list[FileColumn | None], file: File) -> FileSource:
    """None stands for a column of lists."""
    size = next((len(one.codes) for one in given if one), 0)
    if not size:
        raise InputError("it has no rows of labels")
    columns = [one or _column([], np.full(size, -1)) for one in given]
    places = np.arange(1, size + 1)
    if file.options.format == "rows":
        code = {"": 0}
        shared = [np.array([code.setdefault(w, len(code)) for w in c.words]) for c in columns]
        cells = np.column_stack([new[one.codes] for new, one in zip(shared, columns, strict=True)])
        grid = CellGrid(
            np.array(list(code), object), cells, places, np.full(size, len(columns)), names
        )
        return rows_of(grid, file, frozenset())
    source = table_of(names, columns, places, file.options)
    lists = {name: "lists" for name, one in zip(source.columns, given, strict=True) if not one}
    return replace(source, skipped=source.skipped | lists)


def read_parquet(file: File) -> FileSource:
    """An index that pandas stored holds the ids."""
    with _library("Parquet"):
        return _from_arrow(import_module("pyarrow.parquet").read_table(file.seekable()), file)


def read_arrow(file: File) -> FileSource:
    """Arrow's own file, which is also called Feather."""
    with _library("Arrow"):
        return _from_arrow(import_module("pyarrow.feather").read_table(file.seekable()), file)


def read_h5ad(file: File) -> FileSource:
    """The cells' names are the ids. The matrix is never loaded."""
    with _library(".h5ad"), import_module("h5py").File(file.seekable(), "r") as store:
        return _from_frame(import_module("anndata.io").read_elem(store["obs"]), file)


@contextlib.contextmanager
def _library(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the library's own future
            yield
    except ImportError as error:
        raise InputError(
            f"{kind} needs {error.name}; install it, or partlat's extra [formats]"
        ) from error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file reaches parsers that have errors of their own
        raise InputError(f"it is not a valid {kind} file ({error}); save it again") from error


def _from_arrow(table: Any, file: File) -> FileSource:
    # Whole numbers beside a null would otherwise become floats, and long ones would merge.
    return _from_frame(table.to_pandas(integer_object_nulls=True), file)


def _from_frame(frame: Any, file: File) -> FileSource:
    import pandas as pd

    index = frame.index
    is_default = index.names == [None] and index.equals(pd.RangeIndex(len(frame)))
    levels = [] if is_default else [index.get_level_values(i) for i in range(index.nlevels)]
    named = [("" if one.name is None else one.name, one) for one in levels] + list(frame.items())
    columns = [_from_series(values) for _, values in named]
    source = _table([str(name) for name, _ in named], columns, file)
    if not source.is_table:
        return source
    own = tuple(source.columns)[: len(levels)]
    return replace(source, index=own, skipped=source.skipped | dict.fromkeys(own, "index"))


def _from_series(values: Any) -> FileColumn | None:
    try:
        codes, labels = values.factorize()
    except (TypeError, NotImplementedError):  # lists cannot be hashed
        return None
    column = _column(labels.tolist(), codes)
    return replace(column, is_text=True) if values.dtype == "category" else column


def read_npy(file: File) -> FileSource:
    """A vector, or a matrix with a row for each clustering; or a column, if it is a ``table``."""
    array, format = _load(file.data), file.options.format
    if array.ndim == 1 or (array.shape[1] == 1 and format != "rows"):
        array = array.reshape(1, -1)
    elif format == "table":
        array = array.T
    elif format != "rows" and len(array) >= array.shape[1]:
        raise Ambiguous(
            f"its shape is {array.shape}, which could lie either way",
            ("format", "rows", "if each row is a clustering"),
            ("format", "table", "if each column is. Save a label image as image.ravel()"),
        )
    whole, unit = _array_column(array), "column" if format == "table" else "row"
    names = [f"{unit} {i}" for i in range(1, len(array) + 1)] if len(array) > 1 else [""]
    columns = {
        name: replace(whole, codes=row) for name, row in zip(names, whole.codes, strict=True)
    }
    facts = f"{plural(len(array), 'clustering')} of {plural(array.shape[1], 'element')}"
    return FileSource(columns, np.arange(array.shape[1]), facts, unit="position")


def _load(data: bytes) -> Any:
    with _library(".npy"):
        try:
            array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        except (ValueError, MemoryError) as error:  # a damaged header may state any size
            if "allow_pickle" not in str(error):
                raise ValueError(error) from error
            raise InputError(
                "it holds Python objects, which are never unpickled; save labels.astype(str)"
            ) from None
    if array.ndim not in (1, 2) or not array.nbytes or array.dtype.kind not in "biufUS":
        raise InputError(
            f"it holds {array.dtype} values in the shape {array.shape}; save a vector or a matrix "
            "of integers or strings. For chains of draws, save draws.reshape(-1, draws.shape[-1])"
        )
    if array.dtype.kind == "U" and array.ravel().view(f"{array.dtype.str[0]}u4").max() > 0x10FFFF:
        raise InputError("its text is damaged; save it again")
    return array


def _array_column(array: Any) -> FileColumn:
    if array.dtype.kind in "iu" and array.min() >= 0 and (top := int(array.max())) < 1 << 16:
        return _column(range(top + 1), array)
    values, codes = np.unique(array, return_inverse=True)
    labels, codes = values.tolist(), codes.reshape(array.shape)
    if array.dtype.kind == "f":
        for odd in (value for value in labels if value == value and not float(value).is_integer()):
            raise InputError(
                f"{odd} is not a whole number: these look like measurements, not clusters. "
                "If they are labels, save them as strings"
            )
        codes = np.where(np.isnan(array), -1, codes)
    elif array.dtype.kind == "S":
        labels = [label.decode("utf-8", "backslashreplace") for label in labels]
    return _column(labels, codes)
