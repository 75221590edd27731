"""JSON: labels as a list or by id, blocks, or a frame as pandas writes it."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.file import File, parsing
from partlat.lattice.io.formats.members import from_members
from partlat.lattice.io.formats.typed import column_of, from_frame
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import as_elements, is_heading, label_text

LINES_SUFFIXES = (".jsonl", ".ndjson")
_TWO_RECORDS = re.compile(r"\s*+\{.*\}[ \t]*+\n\s*+\{")
_ADVICE = "save a list of labels, a dict from ids to labels, or a list of blocks"
_NESTED = f"a list or a dict stands where a label should; {_ADVICE}"


def is_json(file: File) -> bool:
    """Whether a file is JSON that could not be printed rows, as lists in a list could."""
    if not re.match(r"\s*+[\[{]", file.text):
        return False
    try:
        data = json.loads(_as_one_value(file))
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) or not _all_are(list, data)


def read_json(file: File) -> FileSource:
    """``null`` is a missing label."""
    with parsing("JSON"):
        data = json.loads(_as_one_value(file), object_pairs_hook=_without_repeats)
        if isinstance(data, dict) and (frame := _wrapped_frame(data)) is not None:
            return from_frame(frame, file)
    if not isinstance(data, list | dict) or not data:
        raise InputError(f"it holds {brief(data)}; {_ADVICE}")
    keys, items = (list(data), list(data.values())) if isinstance(data, dict) else (None, data)
    if _all_are(dict, items):
        return from_frame(_frame_of_dicts(keys, items, file), file)
    if _all_are(list, items):
        return _from_lists(keys, items, file)
    return _from_labels(keys, items)


def _as_one_value(file: File) -> str:
    """JSON Lines, with a value on each line, becomes the list of those values."""
    if file.suffix in LINES_SUFFIXES or _TWO_RECORDS.match(file.text):
        return "[" + re.sub(r"(?<=\S)(?=[ \t]*+\n\s*+\S)", ",", file.text) + "]"
    return file.text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {brief(key)} is repeated; keep one")
    return found


def _all_are(kind: type, items: list[Any]) -> bool:
    return all(isinstance(item, kind) for item in items)


def _frame(data: Any, index: Any = None, columns: Any = None) -> Any:
    """Values stay as they are: beside a null, pandas would make floats of long integers."""
    import pandas as pd

    frame = pd.DataFrame(data, columns=columns and list(map(label_text, columns)), dtype=object)
    if index is not None:  # in which a list is an id of several levels
        frame.index = pd.Index([tuple(i) if isinstance(i, list) else label_text(i) for i in index])
    return frame


def _wrapped_frame(data: dict[str, Any]) -> Any:
    """What pandas writes with ``orient="table"`` or ``"split"``, or None for any other dict."""
    parts = data.keys() - {"index"}
    if parts == {"schema", "data"} and isinstance(data["schema"], dict):
        return _frame(data["data"])
    if parts == {"columns", "data"}:
        return _frame(**data)
    if parts == {"name", "data"} and not isinstance(data["name"], list | dict):
        return _frame(data["data"], data.get("index"), [data["name"] or 0])
    return None


def _frame_of_dicts(keys: list[str] | None, items: list[dict[str, Any]], file: File) -> Any:
    """Records, in a list or by id; or columns by name, which are fewer than their ids."""
    inner = set().union(*items)
    if len(inner) * len(items) > 20 * sum(map(len, items)):
        raise InputError(f"its dicts are neither records nor whole columns; {_ADVICE}")
    if keys is None:
        return _frame(items)
    if len(keys) <= len(inner):
        return _frame(items, keys).T
    if len(inner) > 2 and file.options.format is None and not any(map(is_heading, inner)):
        raise Ambiguous(
            f"its {len(keys):,} by {len(inner):,} values could lie either way",
            ("format", "rows", f"if {brief(keys[0])} is a clustering"),
            ("format", "table", "if it is an element"),
        )
    return _frame(items, keys)


def _from_lists(keys: list[str] | None, items: list[list[Any]], file: File) -> FileSource:
    """Blocks; or clusterings, if they have one length and some value comes twice."""
    if any(isinstance(value, list | dict) for item in items for value in item):
        raise InputError(_NESTED)
    lists = [list(map(label_text, item)) for item in items]
    lengths = list(map(len, lists))
    if len(set(lengths)) > 1 or len(set().union(*lists)) == sum(lengths):
        numbers = range(1, len(lists) + 1)
        return from_members(
            zip(keys or map(str, numbers), lists, numbers, strict=True), "in JSON, "
        )
    if keys is None:
        cause = "a value comes twice, so its lists are not blocks; each may be a clustering"
        raise Ambiguous.whether(cause, "format", "rows", "table")
    return from_frame(_frame(dict(zip(keys, items, strict=True))), file)


def _from_labels(keys: list[str] | None, items: list[Any]) -> FileSource:
    if (column := column_of(_frame({"": items})[""])) is None:
        raise InputError(_NESTED)
    facts = f"{plural(len(items), 'label')} in JSON, {'by id' if keys else 'no ids'}"
    ids, places = as_elements(keys) if keys else None, np.arange(1, len(items) + 1)
    is_measured = any(isinstance(item, float) and item % 1 > 0 for item in items)
    skipped = {"": "not integers"} if is_measured else {}
    return FileSource({"": column}, places, facts, ids, "item", skipped)
