"""Every format, and how a file shows that it is one. A new format is one reader and one entry."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from partlat.lattice.errors import InputError
from partlat.lattice.io.file import File
from partlat.lattice.io.formats import tools, typed
from partlat.lattice.io.formats.arff import read_arff
from partlat.lattice.io.formats.blocks import read_blocks
from partlat.lattice.io.formats.counts import read_counts
from partlat.lattice.io.formats.json_labels import LINES_SUFFIXES, is_json, read_json
from partlat.lattice.io.formats.orthogroups import is_orthogroups, read_orthogroups
from partlat.lattice.io.formats.rows import read_rows
from partlat.lattice.io.formats.table import read_labels, read_pajek, read_table
from partlat.lattice.io.source import FileSource

_HEAD = 1 << 15  # characters in which a format must show itself
_UNREAD = (".xls", ".ods", ".numbers", ".npz", ".pkl", ".rds", ".zip")


@dataclass(frozen=True)
class Format:
    """A reader, and the signs of its files: a suffix, their first bytes, or their first lines."""

    read: Callable[[File], FileSource]
    suffixes: tuple[str, ...] = ()
    magic: bytes | None = None
    shows: Callable[[File], object] = lambda file: False


def _line(pattern: str) -> Callable[[File], object]:
    return lambda file: re.search(rf"(?im)^[ \t]*+{pattern}", file.text[:_HEAD])


def _shows_long_counts(file: File) -> object:
    return not file.options.named and _line(r'(?:""\W)?"?Var1\W++Var2\W++Freq\W*$')(file)


FORMATS = {
    "table": Format(read_table),
    "rows": Format(read_rows),
    "blocks": Format(read_blocks),
    "counts": Format(read_counts, shows=_shows_long_counts),
    "labels": Format(read_labels),
    "pajek": Format(read_pajek, (".clu",), shows=_line(r"\*vertices[ \t]++\d++[ \t]*+$")),
    "npy": Format(typed.read_npy, (".npy",), b"\x93NUMPY"),
    "mcl": Format(tools.read_mcl, shows=_line(r"\(mclheader\s")),
    "cdhit": Format(
        tools.read_cdhit, (".clstr",), shows=_line(r">Cluster \d++\s++\d++\s++\d++(aa|nt),")
    ),
    "uc": Format(
        tools.read_uc, (".uc",), shows=_line(r"[SC]\t\d++\t\d++(\t[*.]){5}\t[^\t\n]++\t\*")
    ),
    "infomap": Format(
        tools.read_infomap, (".tree", ".ftree"), shows=_line(r'\d++(:\d++)++ [.\de-]++ "')
    ),
    "orthogroups": Format(read_orthogroups, shows=is_orthogroups),
    "arff": Format(read_arff, (".arff",), shows=_line(r"@attribute\s")),
    "json": Format(read_json, (".json", *LINES_SUFFIXES), shows=is_json),
    "parquet": Format(partial(typed.read_arrow, kind="Parquet"), (".parquet", ".pq"), b"PAR1\x15"),
    "arrow": Format(partial(typed.read_arrow, kind="Feather"), (".arrow", ".feather"), b"ARROW1\0"),
    "h5ad": Format(typed.read_h5ad, (".h5ad",), b"\x89HDF\r\n"),
}


def format_of(file: File) -> str:
    """The format that was asked for, or else the one that the file shows, or else ``table``."""
    asked = file.options.format
    if file.suffix in _UNREAD:
        raise InputError(f"{file.suffix} files are not read; save it as .csv, .xlsx or .npy")
    named = next((name for name, one in FORMATS.items() if file.suffix in one.suffixes), None)
    if named and FORMATS[named].magic and asked in (None, named):
        return named  # without loading what may be gigabytes
    for name, one in FORMATS.items():
        if one.magic and file.data.startswith(one.magic):
            if asked not in (None, name, "table", "rows"):
                raise InputError(f"it is in the {name} format, and cannot be read as {asked}")
            return name
    if asked in ("table", "rows") and re.match(r"\s*+\[?\s*+\{", file.text) and is_json(file):
        return "json"  # a frame, and which way it lies
    return asked or named or next((n for n, one in FORMATS.items() if one.shows(file)), "table")
