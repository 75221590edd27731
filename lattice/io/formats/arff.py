"""Weka's ARFF: ``@attribute`` lines that name the columns, then ``@data`` and the rows."""

import re
from dataclasses import replace

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.typed import from_frame
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import are_fractions
from partlat.lattice.limits import DENSE_TABLE

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_WORD = r"[^,\s%{}]++"
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.I)
_VALUE = re.compile(rf"{_QUOTED}|%.*|{_WORD}|[{{}}]")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|%.*|{_WORD}(?: ++{_WORD})*+|[{{}}]")
# A sparse row, such as `{0 1.5, 3 red}`, lists some of the values by their columns.
_ENTRY = re.compile(rf"(\d{{1,9}})\s++({_QUOTED}|{_WORD})")
_SPARSE = re.compile(rf"{{(?:[\s,]*+{_ENTRY.pattern})*+\s*+}}(?=\s*+(?:%|$))")


def read_arff(file: File) -> FileSource:
    """Nominal attributes are the clusterings. Beside one, numeric attributes are skipped."""
    import pandas as pd

    lines = enumerate(map(str.strip, file.text.split("\n")), 1)
    types: dict[str, str] = {}
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.fullmatch(line):
            types[_label(found[1]) or "?"] = found[2]
    nominal = {name: _SPACED_VALUE.findall(one) for name, one in types.items() if one[0] == "{"}
    # A sparse row leaves out a zero, or the first value after a nominal attribute's brace.
    defaults = ["".join(nominal.get(name, [])[1:2]) or "0" for name in types]
    rows: dict[int, list[str | None]] = {}
    for number, line in lines:
        if line.strip(", \t") and not line.startswith(("%", "```")):
            if line.startswith("{"):
                DENSE_TABLE.check(len(rows) * len(types))
            rows[number] = list(map(_label, _values(number, line, defaults)))

    source = from_frame(pd.DataFrame(rows.values(), columns=list(types), dtype=object), file)
    if not source.is_table:
        return source
    skipped = dict(source.skipped)
    for name, column in source.columns.items():
        if name not in nominal and are_fractions(column.labels):
            skipped[name] = "not integers"
        elif name not in nominal and nominal:
            skipped.setdefault(name, "not nominal")
    return replace(source, skipped=skipped, places=np.array(list(rows)))


def _values(number: int, line: str, defaults: list[str]) -> list[str]:
    """Commas or spaces separate values. Some writers leave a value with a space unquoted."""
    if sparse := _SPARSE.match(line):
        entries = {int(place): value for place, value in _ENTRY.findall(sparse[0])}
        values = list((dict(enumerate(defaults)) | entries).values())
    else:
        for pattern in (_VALUE, _SPACED_VALUE):
            values = [value for value in pattern.findall(line) if value[0] != "%"]
            if len(values) == len(defaults):
                break
    if "{" in values:
        raise InputError(f"row {number:,} has a weight or a stray brace; remove it")
    if len(values) != len(defaults):
        raise InputError(
            f"row {number:,}, {brief(line)}, has {plural(len(values), 'value')} for "
            f"{plural(len(defaults), 'attribute')}; fix the row"
        )
    return values


def _label(value: str) -> str | None:
    if value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return None if value == "?" else value
