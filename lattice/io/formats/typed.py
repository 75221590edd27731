"""Formats whose values have types, and so keep their own labels, missing values and index."""

import io
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from partlat.lattice.arrays import distinct
from partlat.lattice.errors import InputError, plural
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.file import File, parsing
from partlat.lattice.io.formats.rows import rows_of
from partlat.lattice.io.formats.table import table_of
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.rectangle import CellGrid
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import label_text


def read_arrow(file: File, kind: str) -> FileSource:
    """Parquet, or Feather, which is Arrow's own file."""
    with parsing(kind):
        table = import_module(f"pyarrow.{kind.lower()}").read_table(file.seekable())
        # Whole numbers beside a null would otherwise become floats, and long ones would merge.
        return from_frame(table.to_pandas(integer_object_nulls=True), file)


def read_h5ad(file: File) -> FileSource:
    """The cells' names are the ids. The matrix is never loaded."""
    with parsing(".h5ad"), import_module("h5py").File(file.seekable(), "r") as store:
        return from_frame(import_module("anndata.io").read_elem(store["obs"]), file)


def from_frame(frame: Any, file: File) -> FileSource:
    """A DataFrame as a table, or as rows if that was asked for. An index names the rows."""
    import pandas as pd

    if frame.empty:
        raise InputError("it has no rows of labels")
    index, places = frame.index, np.arange(1, len(frame) + 1)
    is_default = index.names == [None] and index.equals(pd.RangeIndex(len(frame)))
    levels = [] if is_default else [index.get_level_values(i) for i in range(index.nlevels)]
    series = levels + [values for _, values in frame.items()]
    header = ["" if one.name is None else str(one.name) for one in series]
    found = [column_of(one) for one in series]
    columns = [column or _column([], np.full(len(frame), -1)) for column in found]
    if file.options.format == "rows":
        return rows_of(_grid(header, columns), file, frozenset())

    source = table_of(header, columns, places, file.options)
    names = tuple(source.columns)
    skipped = source.skipped | dict.fromkeys(names[: len(levels)], "index")
    skipped |= {name: "lists" for name, one in zip(names, found, strict=True) if one is None}
    return replace(source, index=names[: len(levels)] or source.index, skipped=skipped)


def column_of(series: Any) -> FileColumn | None:
    """The labels of a Series, or None if it holds lists."""
    try:
        codes, labels = series.factorize()
    except (TypeError, NotImplementedError):  # lists cannot be hashed
        return None
    column = _column(labels.tolist(), codes)
    return replace(column, is_text=True) if series.dtype == "category" else column


def _column(labels: Sequence[Any], codes: Any) -> FileColumn:
    """Distinct values, and each element's place among them, or −1 for a missing one."""
    words = np.array(["", *map(label_text, labels)], object)
    codes = np.add(codes, 1, dtype=np.int32, casting="unsafe")
    return FileColumn(words, codes, frozenset(), any(isinstance(one, str) for one in labels))


def _grid(header: list[str], columns: list[FileColumn]) -> CellGrid:
    """The columns side by side, with one code for each word, in whichever column it stands."""
    codes, words = distinct(word for column in columns for word in column.words)
    own_codes = np.split(codes, np.cumsum([len(column.words) for column in columns])[:-1])
    cells = np.column_stack([new[one.codes] for new, one in zip(own_codes, columns, strict=True)])
    numbers, lengths = np.arange(1, len(cells) + 1), np.full(len(cells), len(columns))
    return CellGrid(np.array(words, object), cells, numbers, lengths, header)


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
    whole, unit = _coded_array(array), "column" if format == "table" else "row"
    columns = {
        f"{unit} {number}" if len(array) > 1 else "": replace(whole, codes=codes)
        for number, codes in enumerate(whole.codes, 1)
    }
    facts = f"{plural(len(array), 'clustering')} of {plural(array.shape[1], 'element')}"
    return FileSource(columns, np.arange(array.shape[1]), facts, unit="position")


def _load(data: bytes) -> Any:
    if b"'descr': '|O'" in data[:100]:
        raise InputError(
            "it holds Python objects, which are never unpickled; save labels.astype(str)"
        )
    with parsing(".npy"):
        try:
            array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        except MemoryError as error:  # a damaged header may state any size
            raise ValueError(error) from error
    if array.ndim not in (1, 2) or not array.nbytes or array.dtype.kind not in "biufUS":
        raise InputError(
            f"it holds {array.dtype} values in the shape {array.shape}; save a vector or a matrix "
            "of integers or strings. For chains of draws, save draws.reshape(-1, draws.shape[-1])"
        )
    if array.dtype.kind == "U" and array.ravel().view(f"{array.dtype.str[0]}u4").max() > 0x10FFFF:
        raise InputError("its text is damaged; save it again")
    return array


def _coded_array(array: Any) -> FileColumn:
    """All of an array as one column, whose codes keep its shape."""
    if array.dtype.kind in "iu" and array.min() >= 0 and (top := int(array.max())) < 1 << 16:
        return _column(range(top + 1), array)  # small labels are their own codes
    values, codes = np.unique(array, return_inverse=True)
    labels, codes = values.tolist(), codes.reshape(array.shape)
    if array.dtype.kind == "f":
        for label in values[~np.isnan(values)]:
            if not float(label).is_integer():
                raise InputError(
                    f"{label} is not a whole number: these look like measurements, not clusters. "
                    "If they are labels, save them as strings"
                )
        codes = np.where(np.isnan(array), -1, codes)
    elif array.dtype.kind == "S":
        labels = [label.decode("utf-8", "backslashreplace") for label in labels]
    return _column(labels, codes)
