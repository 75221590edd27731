"""Read users' clusterings from files."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from partlat.lattice.errors import InputError, brief, one_of, some, whole_number
from partlat.lattice.io import npy
from partlat.lattice.io.blocks import read_blocks
from partlat.lattice.io.columns import read_pajek, read_rows, read_table
from partlat.lattice.io.counts import read_counts
from partlat.lattice.io.loading import SEPARATORS, load_sheet, read_bytes, unpacked
from partlat.lattice.io.options import Options
from partlat.lattice.io.saving import PathLike
from partlat.lattice.io.source import POLICIES, Source, to_partitions
from partlat.lattice.partition import Partition

# A new format of text or of sheets is one function and one entry here.
_READERS = {
    "table": read_table,
    "rows": read_rows,
    "blocks": read_blocks,
    "pajek": read_pajek,
    "counts": read_counts,
}
FORMATS = (*_READERS, "npy")
_SUFFIXES = re.compile(r"(?<=.)(?:\.(?:csv|tsv|txt|dat|xlsx|clu|npy))?(?:\.gz)?$", re.I)


def read(
    path: PathLike,
    format: str | None = None,
    columns: str | int | Iterable[str | int] | None = None,
    id: str | int | bool | None = None,
    header: bool | None = None,
    noise: str | int | Iterable[str | int] | None = None,
    missing: str = "error",
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    skip: int | None = None,
    comments: bool | None = None,
    totals: bool | None = None,
) -> dict[str, Partition]:
    """The clusterings in a file, by name, in the order of its columns.

    Labels are text. An option left at None is decided from the file; where the file can be read
    two ways, an InputError names the option that settles it.

    - ``format``: "table", "rows", "blocks", "pajek", "npy" or "counts".
    - ``columns``: the clusterings to read, by name, by number from 1, or by a pattern like "k*".
    - ``id``: the column of ids, or False for none. ``header``: whether there is one.
    - ``noise``: labels whose points become singletons.
    - ``missing``: "error", "drop" or "singletons", for blank and NA labels.
    - ``sheet``: of a workbook. ``separator`` and ``encoding``: of text.
    - ``skip``: how many rows stand above the table. ``comments``: whether rows that begin with
      ``#`` or ``%`` are comments. ``totals``: whether the table ends with totals.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "clusters.csv")
    ...     _ = path.write_text("id,truth,kmeans\\na,x,0\\nb,x,1\\nc,y,1\\n")
    ...     read(path)
    {'truth': Partition('ab|c'), 'kmeans': Partition('a|bc')}
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a file, and {brief(path)} does not")
    one_of("value for missing", missing, POLICIES)
    options = Options(
        format=format,
        id=id if id is None or isinstance(id, bool) else str(id),
        header=header,
        sheet=None if sheet is None else str(sheet),
        separator=separator,
        encoding=encoding,
        skip=skip,
        comments=comments,
        totals=totals,
        named=_texts(columns),
        noise=_texts(noise),
    )
    source = open_source(Path(path), options)
    chosen = source.names if columns is None else source.choose(options.named)
    if not chosen:
        raise InputError(
            f"{source.file} has no clustering"
            + (f": {skipped_text(source)}. Name one in `columns`" if columns is None else " chosen")
        )
    return to_partitions([source.only(chosen)], missing, [])[0]


def open_source(path: Path, options: Options, data: bytes | None = None) -> Source:
    """Lay out a file, or the bytes that stand for it. Every error names the file."""
    options, notes = _checked(options), list[str]()
    try:
        data = unpacked(read_bytes(path) if data is None else data)
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if data.startswith(npy.MAGIC) or (options.format or suffix) in ("npy", ".npy"):
            if options.format not in (None, "npy", "rows", "table"):
                raise InputError(f"a numpy array cannot be read as {options.format}")
            source = npy.read_npy(data, options)
        else:
            if options.format is None and suffix == ".clu":
                options = replace(options, format="pajek")
            reader = _READERS[options.format or "table"]
            source = reader(*load_sheet(data, options, notes), options, notes)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error.__cause__
    stem = _SUFFIXES.sub("", path.name)
    return replace(
        source,
        columns={name or stem: codes for name, codes in source.columns.items()},
        numbered={number: name or stem for number, name in source.numbered.items()},
        notes=tuple(notes),
        file=str(path),
        options=options,
    )


def skipped_text(source: Source) -> str:
    """The columns that were passed over, and why."""
    reasons: dict[str, list[str]] = {}
    for name, reason in source.skipped.items():
        reasons.setdefault(reason, []).append(name)
    return "skipped " + ", and ".join(f"{some(names)} ({why})" for why, names in reasons.items())


def _texts(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return (
        () if given is None else tuple(str(one).strip() for one in (given if several else [given]))
    )


def _checked(options: Options) -> Options:
    if options.format is not None:
        one_of("format", options.format, FORMATS)
    if options.skip is not None:
        options = replace(options, skip=min(whole_number("skip", options.skip), 1 << 60))
    for name in ("header", "comments", "totals"):
        if not isinstance(value := getattr(options, name), bool | None):
            raise InputError(f"{name} must be True, False or None, not {brief(value)}")
    if not isinstance(options.encoding, str | None):
        raise InputError(f"encoding must be a name such as 'cp1251', not {brief(options.encoding)}")
    separator = options.separator
    if separator is None or (
        isinstance(separator, str) and re.fullmatch(r'[^"\r\n\x01]', separator)
    ):
        return options
    name = one_of("separator", "tab" if separator == r"\t" else separator, SEPARATORS)
    return replace(options, separator=SEPARATORS[name])
