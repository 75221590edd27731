"""The flags that say how to read files, and the report of what was read."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from partlat.cli.common import remark
from partlat.lattice.errors import InputError, one_of, plural, some

if TYPE_CHECKING:
    from partlat.lattice.io.source import Source
    from partlat.lattice.partition import Partition

Texts = list[str] | None


def _flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


_EACH = " Give it once, or once for each file."
Format = Annotated[
    Texts, _flag("--format", "NAME", "table, rows, blocks, pajek, npy, counts or auto." + _EACH)
]
Columns = Annotated[
    Texts, _flag("--columns", "GLOB", "Read only these clusterings: names, numbers or patterns.")
]
Id = Annotated[Texts, _flag("--id", "COL", "The column of ids." + _EACH)]
NoId = Annotated[bool, _flag("--no-id", None, "No column holds ids.")]
Header = Annotated[bool | None, _flag("--header/--no-header", None, "Whether there is a header.")]
Noise = Annotated[Texts, _flag("--noise", "LABEL", "Make singletons of the points so labelled.")]
Missing = Annotated[
    str, _flag("--missing", "RULE", "For blank and NA labels: error (default), drop or singletons.")
]
Shared = Annotated[bool, _flag("--shared", None, "Keep only the ids that all the files have.")]
Match = Annotated[str | None, _flag("--match", "HOW", "Pair the files' rows by id or position.")]
SheetName = Annotated[Texts, _flag("--sheet", "NAME", "The sheet of a workbook." + _EACH)]
Separator = Annotated[
    Texts, _flag("--separator", "CHAR", "A character, or tab, space or none." + _EACH)
]
Encoding = Annotated[Texts, _flag("--encoding", "NAME", "Such as cp1251 or gbk." + _EACH)]
Skip = Annotated[list[int] | None, _flag("--skip", "N", "Rows above the table." + _EACH)]
Comments = Annotated[
    bool | None, _flag("--comments/--no-comments", None, "Whether # and % begin comment lines.")
]
Totals = Annotated[
    bool | None, _flag("--totals/--no-totals", None, "Whether the table ends with totals.")
]


def open_files(
    files: Sequence[str], flags: Mapping[str, Any], named: Sequence[Sequence[str]]
) -> list["Source"]:
    """Lay out each file, and say what was found. ``named`` has the columns asked of each."""
    from partlat.lattice.io.aligning import MATCHES
    from partlat.lattice.io.options import Options
    from partlat.lattice.io.reading import open_source
    from partlat.lattice.io.source import POLICIES

    one_of("value for --missing", flags["missing"], POLICIES)
    one_of("value for --match", flags["match"] or "id", MATCHES)
    if flags["id"] and flags["no_id"]:
        raise InputError("give --id or --no-id, not both")
    if files.count("-") > 1:
        raise InputError("standard input, -, can be read only once")
    sources = []
    for i, file in enumerate(files):
        own = {
            name: _for_file(name, flags[name], i, len(files))
            for name in ("format", "id", "sheet", "separator", "encoding", "skip")
        }
        options = Options(
            **(own | {"id": False} if flags["no_id"] else own),
            **{name: flags[name] for name in ("header", "comments", "totals")},
            named=(
                *named[i],
                *(p for one in flags["columns"] or () for p in (one, *one.split(","))),
            ),
            noise=tuple(label.strip() for label in flags["noise"] or ()),
            as_flags=True,
        )
        if file == "-":
            source = open_source(Path("stdin"), options, sys.stdin.buffer.read())
        else:
            source = open_source(Path(file), options)
        _describe(source)
        sources.append(source)
    return _narrowed(sources, flags["columns"], named) if flags["columns"] else sources


def _for_file(name: str, values: Sequence[Any] | None, i: int, count: int) -> Any:
    if values and len(values) not in (1, count):
        raise InputError(
            f"--{name} is given {len(values)} times for {plural(count, 'file')}; "
            "give it once, or once for each file, with auto where a file needs none"
        )
    value = values[i % len(values)] if values else None
    return None if value == "auto" else value


def _describe(source: "Source") -> None:
    from partlat.lattice.io.reading import skipped_text

    remark(f"{source.file}: {', '.join(source.facts)}")
    for note in (*source.notes, *([skipped_text(source)] if source.skipped else ())):
        remark(f"  {note}")


def _narrowed(
    sources: list["Source"], wanted: Sequence[str], named: Sequence[Sequence[str]]
) -> list["Source"]:
    """Apply --columns. A name need not be in every file, and a file with none keeps its own."""
    wanted = [
        part
        for one in wanted
        for part in ([one] if any(s.find(one) for s in sources) else one.split(","))
    ]
    sources[-1].choose(one for one in wanted if not any(s.find(one) for s in sources))
    picked = [s.choose(filter(s.find, wanted)) for s in sources]
    return [
        source.only([*source.choose(asked), *names]) if names else source
        for source, names, asked in zip(sources, picked, named, strict=True)
    ]


def load(sources: Sequence["Source"], flags: Mapping[str, Any]) -> list[dict[str, "Partition"]]:
    """Every column of the sources, as partitions of one set of elements."""
    from partlat.lattice.io.aligning import aligned
    from partlat.lattice.io.source import to_partitions

    notes: list[str] = []
    lined_up = aligned(sources, flags["match"], flags["shared"], notes)
    partitions = to_partitions(lined_up, flags["missing"], notes)
    for note in notes[:10]:
        remark(f"  {note}")
    return partitions


def too_few(source: "Source", needed: str) -> InputError:
    """The error for a file that lacks clusterings, with the flags that might find more."""
    mends = ["Give a second file"] if source.names else ["Check the file"]
    if source.skipped:
        mends.append("name a skipped column with --columns")
    if source.ids and source.options.format in (None, "table"):
        mends.append("pass --no-id if the column of ids is a clustering")
    held = f"only one clustering, {some(source.names)}" if source.names else "no clustering"
    return InputError(f"{source.file} has {held}, and {needed}. {', or '.join(mends)}")
