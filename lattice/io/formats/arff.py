"""Weka's ARFF: ``@attribute`` lines that name the columns, then ``@data`` and the rows."""

import re
from dataclasses import replace

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.typed import from_values
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import are_fractions
from partlat.lattice.limits import DENSE_TABLE

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.I)
_WORD = r"[^,\s%{}]++"
_VALUE = re.compile(rf"{_QUOTED}|%.*|{_WORD}|[{{}}]")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|%.*|{_WORD}(?: ++{_WORD})*+|[{{}}]")
_ENTRY = re.compile(rf"(\d{{1,9}})\s++({_QUOTED}|{_WORD})")
_SPARSE = re.compile(rf"{{(?:[\s,]*+{_ENTRY.pattern})*+\s*+}}(?=\s*+(?:%|$))")


def read_arff(file: File) -> FileSource:
    """Nominal attributes are the clusterings. Beside one, numeric attributes are skipped."""
    lines = ((i, line.strip()) for i, line in enumerate(file.text.split("\n"), 1))
    kinds: dict[str, str] = {}
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.fullmatch(line):
            kinds[_text(found[1]) or "?"] = found[2]
    # A sparse row leaves out a zero, or an attribute's first value.
    defaults = [
        [*_SPACED_VALUE.findall(kind), "?"][1] if kind[0] == "{" else "0" for kind in kinds.values()
    ]
    rows: dict[int, list[str | None]] = {}
    for number, line in lines:
        if sparse := _SPARSE.match(line):
            DENSE_TABLE.check(len(rows) * len(kinds))
            entries = {int(j): value for j, value in _ENTRY.findall(sparse[0])}
            values = list((dict(enumerate(defaults)) | entries).values())
        elif "{" in (values := _values(line, len(kinds))):
            raise InputError(f"row {number:,} has a weight or a stray brace; remove it")
        if values and len(values) != len(kinds):
            raise InputError(
                f"row {number:,}, {brief(line)}, has {plural(len(values), 'value')} for "
                f"{plural(len(kinds), 'attribute')}; fix the row"
            )
        if values:
            rows[number] = list(map(_text, values))
    columns = zip(*rows.values(), strict=True)
    nominal = [name for name, kind in kinds.items() if kind.startswith("{")]
    source = from_values(dict(zip(kinds, columns, strict=False)), file)
    if not source.is_table:
        return source
    skipped = dict(source.skipped)
    for name, column in source.columns.items():
        if name not in nominal and are_fractions(column.labels):
            skipped[name] = "not integers"
        elif name not in nominal and nominal:
            skipped.setdefault(name, "not nominal")
    return replace(source, skipped=skipped, places=np.array(list(rows)))


def _values(line: str, count: int) -> list[str]:
    """Commas or spaces separate values. Some writers leave a value with a space unquoted."""
    for pattern in (_VALUE, _SPACED_VALUE):
        values = [value for value in pattern.findall(line) if not value.startswith(("%", "```"))]
        if len(values) == count:
            break
    return values


def _text(value: str) -> str | None:
    if value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return None if value == "?" else value
