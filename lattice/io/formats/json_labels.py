"""JSON: labels as a list or by id, blocks, or several clusterings by name."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.members import from_members
from partlat.lattice.io.formats.typed import column_of, from_values
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import as_elements, is_heading, label_text

_SHAPES = "save a list of labels, a dict from ids to labels, or a list of blocks"
_TWO_LINES = re.compile(r"\s*+\{.*\}[ \t]*+\n\s*+\{")
LINES_SUFFIXES = (".jsonl", ".ndjson")


def _loaded(text: str, by_lines: bool) -> Any:
    """JSON Lines, with a value on each line, is read as the list of those values."""
    if by_lines or _TWO_LINES.match(text):
        # Each line keeps its number, for the sake of errors.
        text = "[" + re.sub(r"(?<=\S)(?=[ \t]*+\n\s*+\S)", ",", text) + "]"
    return json.loads(text, object_pairs_hook=_without_repeats)


def has_dicts(file: File) -> bool:
    """Whether a file is JSON that begins with a dict, as no table does."""
    return bool(re.match(r"\s*+\[?\s*+\{", file.text)) and is_json(file.text)


def is_json(text: str) -> bool:
    """Whether text is JSON that could not be printed rows, as lists in a list could."""
    try:
        data = _loaded(text, False)
    except InputError:  # a repeated key, which the reader will name
        return True
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) or not all(isinstance(item, list) for item in data)


def read_json(file: File) -> FileSource:
    """``null`` is a missing label."""
    try:
        data = _loaded(file.text, file.suffix in LINES_SUFFIXES)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error}); save it again") from error
    data = _unwrapped(data) if isinstance(data, dict) else data
    if not isinstance(data, list | dict) or not data:
        raise InputError(f"it holds {brief(data)}; {_SHAPES}")
    keyed = isinstance(data, dict)
    keys = list(data) if keyed else list(map(str, range(1, len(data) + 1)))
    items = list(data.values()) if isinstance(data, dict) else data
    if all(isinstance(item, dict) for item in items):
        return _from_dicts(keys if keyed else None, items, file)
    if not all(isinstance(item, list) for item in items):
        facts = f"{plural(len(items), 'label')} in JSON, {'by id' if keyed else 'no ids'}"
        ids, places = as_elements(keys) if keyed else None, np.arange(1, len(items) + 1)
        measured = any(isinstance(item, float) and item % 1 > 0 for item in items)
        skipped = {"": "not integers"} if measured else {}
        return FileSource({"": column_of(_values(items))}, places, facts, ids, "item", skipped)
    lists = [list(map(label_text, _values(item))) for item in items]
    # Labels repeat, and members never do.
    if len(set(map(len, lists))) == 1 and len(set().union(*lists)) < sum(map(len, lists)):
        if keyed:
            return from_values(data, file)  # type: ignore[arg-type]
        cause = "a value comes twice, so its lists are not blocks; each may be a clustering"
        raise Ambiguous.whether(cause, "format", "rows", "table")
    return from_members(zip(keys, lists, range(1, len(lists) + 1), strict=True), "in JSON, ")


def _unwrapped(data: dict[str, Any]) -> Any:
    """What pandas writes with ``orient="table"`` or ``"split"`` becomes a list of records."""
    rows: Any = data.get("data")
    if data.keys() == {"schema", "data"} and isinstance(data["schema"], dict):
        return rows
    if data.keys() - {"index"} == {"name", "data"} and not isinstance(data["name"], list | dict):
        data = data | {"columns": [data["name"] or 0]}
        rows = [[one] for one in rows] if isinstance(rows, list) else rows
    elif data.keys() - {"index"} != {"columns", "data"}:
        return data
    try:
        names, ids = list(map(label_text, data["columns"])), data.get("index")
        if ids is not None:
            names, rows = ["", *names], [[i, *row] for i, row in zip(ids, rows, strict=True)]
        return [_without_repeats(list(zip(names, row, strict=True))) for row in rows]
    except (TypeError, ValueError) as error:
        raise InputError(f"its columns, index and data do not fit ({error}); {_SHAPES}") from error


def _from_dicts(names: list[str] | None, items: list[dict[str, Any]], file: File) -> FileSource:
    """A frame as pandas writes it: records, in a list or by id, or a dict of columns."""
    inner = list(dict.fromkeys(key for item in items for key in item))
    if len(inner) * len(items) > 20 * sum(map(len, items)):
        raise InputError(f"its dicts are neither records nor whole columns; {_SHAPES}")
    if names is None or _are_records(names, inner, file):
        columns = {key: [item.get(key) for item in items] for key in inner}
        return from_values(columns if names is None else {"": names} | columns, file)
    values = (list(map(item.get, inner)) for item in items)
    return from_values({"": inner} | dict(zip(names, values, strict=True)), file)


def _are_records(outer: list[str], inner: list[str], file: File) -> bool:
    """Whether a dict of dicts is keyed by id. By default, pandas keys it by column."""
    if len(outer) <= len(inner):
        return False
    if len(inner) > 2 and file.options.format is None and not any(map(is_heading, inner)):
        raise Ambiguous(
            f"its {len(outer):,} by {len(inner):,} values could lie either way",
            ("format", "rows", f"if {brief(outer[0])} is a clustering"),
            ("format", "table", "if it is an element"),
        )
    return True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {brief(key)} is repeated; keep one")
    return found


def _values(values: list[Any]) -> list[Any]:
    for value in (value for value in values if isinstance(value, list | dict)):
        raise InputError(f"{brief(value)} stands where a label should; {_SHAPES}")
    return values
