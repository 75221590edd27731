"""Open files together. What one leaves open, another may settle; all the rest stops at once."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from partlat.lattice.arrays import group_by
from partlat.lattice.errors import InputError, one_of
from partlat.lattice.io.file import PACKED, File
from partlat.lattice.io.formats.registry import FORMATS, format_of
from partlat.lattice.io.keys import keys_of, with_ids
from partlat.lattice.io.layouts import check_layout
from partlat.lattice.io.options import Ambiguous, FileOptions, say, say_each
from partlat.lattice.io.settling import open_doubts, settled
from partlat.lattice.io.source import FileSource

_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xlsx"}
_SUFFIXES |= {suffix for one in FORMATS.values() for suffix in one.suffixes}
_FOR_ALL_FILES = ("comments", "missing", "weights")


def open_all(
    paths: Sequence[Any], settings: Sequence[FileOptions], missing: str
) -> list[FileSource]:
    """Each file's columns and ids."""
    doubts = _Doubts([File(path, FileOptions()).name for path in paths], settings)
    opened: dict[int, FileSource] = {}
    for at, path in enumerate(paths):
        with doubts.about(at):
            file = File(path, settings[at])
            opened[at] = _open(file)
            doubts.read_as[at]["totals"] = file.has_totals
    del file  # and with it the text, which may be large
    if len(opened) == len(paths):
        opened = dict(enumerate(settled(list(opened.values()), missing)))
    keys = []
    for at, source in opened.items():
        doubts.read_as[at]["header"] = source.has_header
        doubts.raised += [(at, doubt) for doubt in open_doubts(source)]
        with doubts.about(at):
            check_layout(source, is_alone=len(paths) == 1)
            keys.append(keys_of(source.with_header or source))
    doubts.stop_if_any()
    return with_ids(list(opened.values()), keys)


def _open(file: File) -> FileSource:
    if file.options.format is not None:
        one_of("format", file.options.format, FORMATS)
    format = format_of(file)
    return _named(FORMATS[format].read(file), file, format)


def _named(source: FileSource, file: File, format: str) -> FileSource:
    """With what is known of its file, whose name a column that has none takes."""
    path = Path(PACKED.sub("", file.name))
    stem = (path.stem if file.suffix in _SUFFIXES else path.name) or file.name
    return replace(
        source,
        columns={name or stem: column for name, column in source.columns.items()},
        skipped={name or stem: why for name, why in source.skipped.items()},
        with_header=source.with_header and _named(source.with_header, file, format),
        file=file.name,
        format=format,
        options=file.options,
        notes=tuple(file.notes),
    )


class _Doubts:
    """Gathers the doubts about some files, so that one message can settle them all."""

    def __init__(self, names: list[str], settings: Sequence[FileOptions]) -> None:
        self._names = names
        self.raised: list[tuple[int, Ambiguous]] = []
        # The settings that keep each file as it is read now. As flags, two cannot say `auto`.
        self.read_as = [
            asdict(one) | {"header": bool(one.header), "totals": bool(one.totals)}
            for one in settings
        ]

    @contextlib.contextmanager
    def about(self, at: int) -> Iterator[None]:
        """Keep a doubt for later, and put the file's name before any other error."""
        try:
            yield
        except Ambiguous as doubt:
            self.raised.append((at, doubt))
        except InputError as error:
            message = f"{self._names[at]}: {error}{self._format_hint(at)}"
            raise type(error)(message) from error.__cause__

    def stop_if_any(self) -> None:
        """Raise a line for each kind of doubt, whose advice covers every file that has it."""
        lines = []
        for alike in group_by((doubt.ways, (at, doubt)) for at, doubt in self.raised).values():
            first, doubt = alike[0]
            files = [at for at, _ in alike]
            ways = [f"{self._say(name, value, files)} {when}" for name, value, when in doubt.ways]
            likewise = f" (and likewise {self._names[files[1]]})" if len(files) > 1 else ""
            hint = self._format_hint(first) if len(files) < len(self._names) else ""
            advice = f"Pass {', or '.join(ways)}{hint}"
            lines.append(f"{self._names[first]}: {doubt}{likewise}. {advice}")
        if lines:
            raise InputError("\n".join(lines))

    def _say(self, name: str, value: Any, files: list[int]) -> str:
        """A setting for some of the files, which leaves the others as they are read now."""
        if name in _FOR_ALL_FILES:
            return say(name, value)
        values = [value if at in files else now[name] for at, now in enumerate(self.read_as)]
        return say_each(name, values)

    def _format_hint(self, at: int) -> str:
        """For a format that was given once, and so to every file."""
        formats = [now["format"] for now in self.read_as]
        if formats[at] is None or len(formats) == 1 or len(set(formats)) > 1:
            return ""
        formats[at] = None
        return f".\nIf only the others are in that format, pass {say('format', formats)}"
