"""The flags that say how to read files, and the report of what was read."""

import glob
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

import partlat
from partlat.cli.common import remark
from partlat.lattice.errors import InputError

if TYPE_CHECKING:
    from partlat.lattice.io.reading import Clusterings
    from partlat.lattice.io.selection import Selection

Texts = list[str] | None

_EACH = " It may differ by file."
# Each flag's name, type, placeholder and help.
_FLAGS: tuple[tuple[str, Any, str | None, str], ...] = (
    (
        "format",
        Texts,
        "NAME",
        "table, rows, blocks, counts, labels, a tool's own, or auto." + _EACH,
    ),
    ("columns", Texts, "GLOB", "Read only these clusterings: names, numbers or patterns."),
    ("id", Texts, "COL", "The column of ids, or several, as in patient,visit." + _EACH),
    ("no-id", bool, None, "No column holds ids."),
    ("header", list[bool] | None, None, "Whether there is a header." + _EACH),
    ("noise", Texts, "LABEL", "Make singletons of the points so labelled."),
    ("missing", str | None, "RULE", "For blank and NA labels: error, drop or singletons."),
    ("shared", bool, None, "Keep only the ids that all the files have."),
    ("match", str | None, "HOW", "Pair the files' rows by id or position."),
    ("shift", Texts, "N", "Add this to ids that are whole numbers." + _EACH),
    ("strip", Texts, "TEXT", "Take this off the start or end of ids." + _EACH),
    ("sheet", Texts, "NAME", "The sheet of a workbook, or all." + _EACH),
    ("separator", Texts, "CHAR", "A character, or tab, space or none." + _EACH),
    ("encoding", Texts, "NAME", "Such as cp1251 or gbk." + _EACH),
    ("skip", Texts, "N", "Rows above the table." + _EACH),
    ("comments", bool | None, None, "Whether # and % begin comment lines."),
    ("totals", list[bool] | None, None, "Whether the table ends with totals or a note." + _EACH),
)
_FOR_EACH_FILE = {name for name, _, _, help in _FLAGS if help.endswith(_EACH)}


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the flags above, in place of the command's ``**flags``."""
    *parameters, _ = inspect.signature(command).parameters.values()
    for name, kind, metavar, help in _FLAGS:
        flag = f"--{name}" if metavar or kind is bool else f"--{name}/--no-{name}"
        option = typer.Option(flag, metavar=metavar, help=help, show_default=False)
        parameters.append(
            inspect.Parameter(
                name.replace("-", "_"),
                inspect.Parameter.KEYWORD_ONLY,
                default=False if kind is bool else None,
                annotation=Annotated[kind, option],
            )
        )
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    return command


def expanded(files: Sequence[str]) -> list[str]:
    """Fill in patterns that the shell left alone, as on Windows, unless a file has that name."""
    found: list[str] = []
    for file in files:
        path = os.path.expanduser(file)
        found += ([] if os.path.lexists(path) else sorted(glob.glob(path))) or [file]
    return found


def read_files(
    files: Sequence[str], flags: Mapping[str, Any], selection: "Selection"
) -> "Clusterings":
    """Call ``read`` as the flags say, and report on standard error what it finds."""
    from partlat.lattice.io.options import on_terminal

    if flags["id"] and flags["no_id"]:
        raise InputError("give --id or --no-id, not both")
    if files.count("-") > 1:
        raise InputError("standard input, -, can be read only once")
    settings = {name: value for name, value in flags.items() if value is not None}
    for name in settings.keys() & _FOR_EACH_FILE:
        spelt = {"auto": None, "none": False} if name == "id" and files[1:] else {"auto": None}
        settings[name] = [spelt.get(value, value) for value in settings[name]]
    if settings.pop("no_id"):
        settings["id"] = False
    settings["columns"] = selection
    with on_terminal(remark):
        paths = [sys.stdin.buffer if file == "-" else file for file in files]
        return partlat.read(paths, **settings)


def read_draws(files: Sequence[str], flags: Mapping[str, Any]) -> "Clusterings":
    """Every clustering in some files, as the draws for a consensus."""
    from partlat.cli.selection import DrawColumns

    return read_files(files, flags, DrawColumns(flags["columns"]))


def read_all(files: Sequence[str], flags: Mapping[str, Any], needed: str) -> "Clusterings":
    """Every clustering in some files, by name. ``needed`` ends the complaint about too few."""
    from partlat.cli.selection import AllClusterings

    selection = AllClusterings(flags["columns"], needed)
    found = read_files(expanded(files), flags, selection)
    renamed = dict(zip(selection.names, found.values(), strict=True))
    found.clear()
    found.update(renamed)
    return found
