"""A file's text as rows of cells."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.comments import without_comments
from partlat.lattice.io.file import File
from partlat.lattice.io.options import SEPARATORS
from partlat.lattice.io.printed import as_plain_lines, as_plain_table
from partlat.lattice.io.separator import separator_of
from partlat.lattice.io.words import cleaned

_END = "\x01"  # added as a last row, which a quote that is still open swallows
_BATCH_CELLS = 1000

csv.field_size_limit(2**31 - 1)  # one cell may list all of a cluster's members


class Row(NamedTuple):
    """Cells, and their row's number as a spreadsheet shows it."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not blank."""
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        """The cells, with spaces between them."""
        return " ".join(self.filled)

    def __str__(self) -> str:
        return f"row {self.number:,}, {brief(self.text)},"


class Sheet:
    """The rows of a text or of a workbook. Comments count as empty rows."""

    def __init__(self, file: File, separator: str | None = None) -> None:
        self.file, options = file, file.options
        text, self.comments = without_comments(as_plain_table(file.text), options.comments)
        if self.comments:
            file.notes.append(f"skipped {plural(len(self.comments), 'comment line')}")
        a_row_each = options.format in ("rows", "blocks", "counts")
        if file.is_workbook:
            separator = "\t"
        elif (plain := as_plain_lines(text, a_row_each)) is not None:
            text, separator, self.comments = plain, "\t", {}
            file.options = replace(options, header=bool(options.header))
        self.text = text
        self.separator = (
            separator or options.separator or separator_of(self.lines(), options.format)
        )
        if self.separator in ";|:":  # which are also found inside labels
            file.notes.append(f"cells are separated by {self.separator!r}")

    def lines(self) -> Iterator[str]:
        """Each line, with its end, without a copy of the whole text."""
        pieces = re.finditer(r"(?s).{1,100000}[^\n]*+\n?", self.text)
        return itertools.chain.from_iterable(io.StringIO(piece[0]) for piece in pieces)

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything, of which there must be one."""
        is_empty = True
        for number, written in enumerate(itertools.chain.from_iterable(self.batches()), 1):
            if any(cells := cleaned(written)):
                is_empty = False
                yield Row(number, cells)
        if is_empty:
            raise InputError("it holds only comments" if self.comments else "it is empty")

    def batches(self) -> Iterator[list[list[str]]]:
        """Every row as it was written, a few at a time, which is much quicker than one by one."""
        lines = self.lines()
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        elif self.separator == SEPARATORS["none"]:
            # CSV writers put a pair of quotes for a missing label, lest its row be empty.
            lines = ("NA" if line.strip() == '""' else line for line in lines)
        lines = itertools.chain(lines, [_END])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        size, count = 1, 0
        while batch := list(itertools.islice(reader, size)):
            count, last = count + len(batch), batch[-1]
            if last == [_END]:
                batch.pop()
            elif last and last[-1].endswith(_END):
                raise InputError(f"row {count:,} opens a quote that is never closed")
            if batch:
                yield batch
            size = 8 + _BATCH_CELLS // max(len(last), 4)
