"""Open files together. What one leaves open, another may settle; all the rest stops at once."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from partlat.lattice.errors import InputError, one_of
from partlat.lattice.io.file import PACKED, File
from partlat.lattice.io.formats.registry import FORMATS, format_of
from partlat.lattice.io.keys import Key, keys_of, with_ids
from partlat.lattice.io.layouts import other_layout
from partlat.lattice.io.options import PER_FILE, Ambiguous, FileOptions, say, say_each, setting
from partlat.lattice.io.settling import empty_lines_doubt, header_doubt, settled
from partlat.lattice.io.source import FileSource

_SUFFIXES = [".csv", ".tsv", ".txt", ".dat", ".xlsx"]
_SUFFIXES += [suffix for one in FORMATS.values() for suffix in one.suffixes]
_ENDING = re.compile(rf"(?<=.)(?:{'|'.join(map(re.escape, _SUFFIXES))})$", re.I)


def open_all(
    paths: Sequence[Any], settings: Sequence[FileOptions], missing: str
) -> list[FileSource]:
    """Each file's columns and ids."""
    problems = _Problems([File(path, FileOptions()).name for path in paths], settings)
    opened: dict[int, FileSource] = {}
    for at, path in enumerate(paths):
        with problems.of(at):
            opened[at] = _open(File(path, settings[at]))
    if len(opened) == len(paths):
        opened = dict(enumerate(settled(list(opened.values()), missing)))
    keys: list[list[Key]] = []
    for at, source in opened.items():
        layout = other_layout(source, is_alone=len(paths) == 1)
        problems.add(at, header_doubt(source), layout, empty_lines_doubt(source))
        if not layout:  # a doubt about the layout makes one about the ids idle
            with problems.of(at):
                keys.append(keys_of(source.with_header or source))
    problems.ask(opened)
    return with_ids(list(opened.values()), keys)


def _open(file: File) -> FileSource:
    if file.options.format is not None:
        one_of("format", file.options.format, FORMATS)
    format = format_of(file)
    stem = _ENDING.sub("", PACKED.sub("", Path(file.name).name)) or file.name

    def named(one: FileSource) -> FileSource:
        """A column that has no name takes the file's."""
        return replace(
            one,
            columns={name or stem: column for name, column in one.columns.items()},
            skipped={name or stem: why for name, why in one.skipped.items()},
            with_header=one.with_header and named(one.with_header),
            file=file.name,
            format=format,
            options=file.options,
            notes=tuple(file.notes),
            has_totals=file.has_totals,
        )

    return named(FORMATS[format].read(file))


class _Problems:
    """Gathers the doubts about some files, so that one message can settle them all."""

    def __init__(self, names: list[str], settings: Sequence[FileOptions]) -> None:
        self._names, self._settings = names, settings
        self._doubts: list[tuple[int, Ambiguous]] = []

    def add(self, at: int, *doubts: Ambiguous | None) -> None:
        self._doubts += [(at, doubt) for doubt in doubts if doubt]

    @contextlib.contextmanager
    def of(self, at: int) -> Iterator[None]:
        """Keep a doubt for later, and put the file's name before any other error."""
        try:
            yield
        except Ambiguous as doubt:
            self.add(at, doubt)
        except InputError as error:
            message = f"{self._names[at]}: {error}{self._format_hint(at)}"
            raise type(error)(message) from error.__cause__

    def _format_hint(self, at: int) -> str:
        formats = [options.format for options in self._settings]
        if not formats[at] or len(formats) == 1 or len(set(formats)) > 1:
            return ""
        formats[at] = None
        return f".\nIf only the others are in that format, pass {say('format', formats)}"

    def ask(self, opened: dict[int, FileSource]) -> None:
        """Raise a line for each kind of doubt, whose advice covers every file that has it."""
        lines: dict[object, str] = {}
        for at, doubt in self._doubts:
            if doubt.ways in lines:
                continue
            files = [i for i, other in self._doubts if other.ways == doubt.ways]
            ways = [
                f"{self._advice(name, value, files, opened)} {when}"
                for name, value, when in doubt.ways
            ]
            likewise = f" (and likewise {self._names[files[1]]})" if len(files) > 1 else ""
            hint = self._format_hint(at) if len(files) < len(self._names) else ""
            advice = f"Pass {', or '.join(ways)}{hint}"
            lines[doubt.ways] = f"{self._names[at]}: {doubt}{likewise}. {advice}"
        if lines:
            raise InputError("\n".join(lines.values()))

    def _advice(
        self, name: str, value: Any, files: list[int], opened: dict[int, FileSource]
    ) -> str:
        """A setting for some of the files, which leaves the others as they are read now."""
        if name not in PER_FILE:
            return say(name, value)
        values = [setting(options, name) for options in self._settings]
        if name in ("header", "totals"):  # as flags, these cannot say `auto`
            values = [bool(one) for one in values]
            for at, source in opened.items():
                values[at] = source.has_header if name == "header" else source.has_totals
        return say_each(name, [value if at in files else old for at, old in enumerate(values)])
