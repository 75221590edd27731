"""Tables whose shape is also that of counts, of blocks or of rows. Each such sign is a stop."""

import re

import numpy as np

from partlat.lattice.errors import brief
from partlat.lattice.io.column import first_repeat
from partlat.lattice.io.keys import are_unique
from partlat.lattice.io.options import AS_BLOCKS, AS_COUNTS, AS_LABELS, AS_ROWS, AS_TABLE, Ambiguous
from partlat.lattice.io.printed import is_list
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import (
    COUNT_HEADING,
    RUN_HEADING,
    are_numbers,
    heads_ids,
    heads_labels,
    is_number,
    whole_value,
)
from partlat.lattice.labels.matrices import marks_members

# What pandas, R, polars and samplers call the first column of a bare matrix, or of a draw.
_FIRST_OF_MATRIX = re.compile(r"(?:[VXsxz]|obs|column)?[ _.]?[01]|\w+\[[01]]|.+__")
_BITS = {"0": 0, "0.0": 0, "False": 0, "FALSE": 0, "1": 1, "1.0": 1, "True": 1, "TRUE": 1}


def check_layout(source: FileSource, is_alone: bool) -> None:
    """Question a table that nobody has said is one. Counts are only ever given alone."""
    if not source.is_table or source.options.format is not None:
        return
    _check_not_long_counts(source)
    if source.options.named or source.options.id is not None:
        return
    may_count = is_alone and source.format == "table"
    _check_not_blocks(source, may_count)
    if not any(map(heads_labels, list(source.columns)[1:])):
        _check_not_marks(source)
        _check_not_matrix(source, may_count)


def _check_not_long_counts(source: FileSource) -> None:
    """Two columns of labels, and a last one headed ``count``."""
    names = [name for name in source.columns if name not in source.index]
    if len(names) != 3 or not COUNT_HEADING.fullmatch(names[2]) or names[2] in source.asked:
        return
    if names[:2] != source.names[:2] or not are_unique(source, names[:2]):
        return
    way = ("format", "counts") if source.format == "table" else ("weights", names[2])
    raise Ambiguous(f"{brief(names[2])} may count points", (*way, "if so"), AS_TABLE)


def _check_not_blocks(source: FileSource, may_count: bool) -> None:
    """No clustering, but rows of members, or a column of names and one of lists."""
    columns = list(source.columns.values())
    if source.format != "table" or source.names or len(columns) < 2:
        return
    if len(columns) == 2:
        has_lists = any(is_list(cell) or "," in cell for cell in columns[1].texts(100))
        if source.has_header and not has_lists:
            return
    elif first_repeat(np.concatenate([column.codes for column in columns])):
        return
    ways = [AS_BLOCKS, AS_COUNTS] if may_count and are_numbers(columns[-1].labels) else [AS_BLOCKS]
    raise Ambiguous("no label comes twice", *ways, ("id", False, "if they are all singletons"))


def _check_not_marks(source: FileSource) -> None:
    """Zeros and ones that mark the members of one clustering, as ``get_dummies`` gives."""
    columns = [source.columns[name] for name in source.names]
    if len(columns) < 2 or not all(_BITS.keys() >= set(one.labels[:9]) for one in columns):
        return
    marks = np.array([[_BITS.get(cell, 2) for cell in one.texts()] for one in columns])
    is_complement = len(marks) == 2 and (marks.sum(axis=0) == 1).all()
    if not is_complement and not marks_members(marks):
        return
    cause = "its zeros and ones may mark the members of one clustering; if so, save their argmax"
    raise Ambiguous(cause, AS_TABLE)


def _check_not_matrix(source: FileSource, may_count: bool) -> None:
    """A rectangle of labels that could lie either way, or of numbers that could be counts."""
    names = [name for name in source.columns if source.could_be_labels(name)]
    corner, first = next(iter(source.columns.items()))
    has_ids = first.all_differ and source.skipped.get(corner) in ("index", "all different")
    if len(source) <= len(names) and are_numbers(first.texts(9)):
        has_ids = False  # so few numbers may all differ by chance
    if has_ids and not source.index:
        names.remove(corner)
    if len(names) > 2 and _could_lie_either_way(source, len(names), has_ids):
        ways = [AS_ROWS, AS_TABLE]
        if may_count and are_numbers(source.columns[names[-1]].labels[:9]):
            ways.append(AS_COUNTS)
        if source.format == "table" and not source.has_header and not has_ids:
            ways.append(AS_LABELS)
        size = f"{len(source):,} by {len(names):,}"
        raise Ambiguous(f"its {size} cells could lie either way", *ways)
    if may_count and len(source.names) > 1 and _could_be_counts(source, names):
        raise Ambiguous("its numbers may count points", AS_COUNTS, AS_TABLE)


def _could_lie_either_way(source: FileSource, width: int, has_ids: bool) -> bool:
    if not source.has_header:
        return not has_ids or width > len(source)
    corner, first = next(iter(source.columns.items()))
    first_name = first.texts(1)[0].rstrip("0123456789 _.") if has_ids else ""
    if RUN_HEADING.fullmatch(corner) or RUN_HEADING.fullmatch(first_name):
        return True
    if width >= len(source) and not heads_ids(corner):
        return True
    has_row_numbers = source.index and are_numbers(first.texts(9))
    if has_ids and not has_row_numbers:
        return False
    headings = list(source.columns)[len(source.index) :]
    return len(source.names) > 2 and any(map(_heads_an_element, headings))


def _heads_an_element(heading: str) -> bool:
    """As ``V1``, ``z[1]`` and ``cell_0`` do."""
    stem = heading.rstrip("01")
    if stem != heading and heads_ids(stem.rstrip(" _.")):
        return True
    return bool(_FIRST_OF_MATRIX.fullmatch(heading))


def _could_be_counts(source: FileSource, names: list[str]) -> bool:
    """Clusters are numbered without gaps, and there are no more of them than rows."""
    corner, first = next(iter(source.columns.items()))
    if heads_ids(corner) or not all(are_numbers(source.columns[n].labels[:9]) for n in names):
        return False
    with_gaps = largest = 0
    for name in names:
        numbers = set()
        for label in source.columns[name].labels:
            if (number := whole_value(label)) is None or number < 0:
                return False
            numbers.add(number)
        with_gaps += max(numbers) - min(numbers) >= len(numbers)
        largest = max(largest, *numbers)
    if 2 * with_gaps < len(names):
        return False
    distinct = sum(len(source.columns[name].used) for name in names)
    are_large = largest > len(source) and 5 * distinct > len(source)  # labels recur far more
    # A confusion matrix is headed by labels: numbers, or the names of its rows.
    has_labels_above = all(map(is_number, names)) or set(names) <= set(first.texts(1000))
    return are_large or (has_labels_above and first.all_differ)
