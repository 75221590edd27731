"""A row at the top or the bottom of a table, set beside the rows in its middle."""

import operator
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.io.column import FileColumn
from partlat.lattice.io.rectangle import SAMPLE_ROWS, CellGrid
from partlat.lattice.io.words import (
    MISSING,
    are_numbers,
    counts_up,
    has_digit,
    heads_ids,
    is_heading,
    is_noise,
    is_number,
    is_numbered_series,
    shape,
    whole_value,
)

TITLE_ROWS, FOOTNOTE_ROWS = 30, 5
_SAMPLE_COLUMNS = 100


def middle_of(grid: CellGrid) -> CellGrid:
    """Some rows that are under any title, and above any totals."""
    start = min(len(grid) // 2, TITLE_ROWS)
    end = len(grid) - min(len(grid) // 4, FOOTNOTE_ROWS)
    return grid[start : max(end, start + 2)][:SAMPLE_ROWS]


@dataclass(frozen=True)
class EndCell:
    """A cell of the row, the other cells of its column, and the values of the middle ones."""

    text: str
    others: FileColumn
    values: set[str]
    recurs: bool  # as a missing label and noise are taken to

    @property
    def is_new_text(self) -> bool:
        """Whether it comes nowhere else, and is no number."""
        return not self.recurs and not is_number(self.text)

    @property
    def is_of_series(self) -> bool:
        """As ``s1`` is beside ``s2``, and ``7`` beside ``12``."""
        return shape(self.text) in map(shape, self.values)

    @property
    def is_text_among_numbers(self) -> bool:
        """As ``k3`` is beside ``0`` and ``1``."""
        return self.is_new_text and are_numbers(self.values)

    @property
    def is_word_among_numbered(self) -> bool:
        """As ``name`` or a blank is beside ``s1`` and ``s2``."""
        return not has_digit(self.text) and bool(self.values) and all(map(has_digit, self.values))

    @property
    def is_out_of_series(self) -> bool:
        """As ``name`` or a blank is beside ``s1`` and ``s2``, which are all of one shape."""
        return is_numbered_series(set(map(shape, self.values))) and not self.is_of_series

    @property
    def is_of_another_kind(self) -> bool:
        """As text is among numbers, and figures among words."""
        are_words = bool(self.values) and not any(map(has_digit, self.values))
        return self.is_text_among_numbers or (
            are_words and has_digit(self.text) and not self.recurs
        )

    @property
    def is_sum(self) -> bool:
        """Whether the other cells add up to it."""
        counts = np.bincount(self.others.codes)[self.others.used].tolist()
        values = (whole_value(word) or 0 for word in self.others.words[self.others.used])
        return sum(map(operator.mul, values, counts)) == whole_value(self.text)

    @property
    def may_be_id(self) -> bool:
        """Whether it differs from the first of the other cells, and they from one another."""
        texts = self.others.texts(SAMPLE_ROWS)
        return len({self.text, *texts}) > len(texts)


class EndRow:
    """Row ``at`` of a grid, beside those under it; or for −1 the last, beside those above."""

    def __init__(self, grid: CellGrid, at: int, middle: CellGrid, noise: Collection[str]) -> None:
        self.row, self.is_last = grid.row(at), at < 0
        others = grid[:-1] if self.is_last else grid[at + 1 :]
        self.repeats = others.cells[:, 0] == grid.cells[at, 0]
        self.repeats[self.repeats] = np.all(others.cells[self.repeats] == grid.cells[at], axis=1)
        self.is_repeated = bool(self.repeats.any())
        if self.is_repeated and not self.is_last:  # as a header is, where files were joined
            others = others[~self.repeats]
        places = _main_columns(middle)
        middle = middle[np.any(middle.cells != grid.cells[at], axis=1)]
        self.codes = grid.cells[at].copy()
        usual = int(np.median(middle.lengths)) if len(middle) else int(grid.lengths[at])
        self.is_short, self.is_long = grid.lengths[at] < usual, grid.lengths[at] > usual
        if not self.is_last and _lacks_corner(grid[at:], middle, usual):
            self.codes[places[0] : usual] = np.roll(self.codes[places[0] : usual], 1)
        self.texts: list[str] = grid.words[self.codes[places]].tolist()
        self.cells = []
        for place, text in zip(places[:_SAMPLE_COLUMNS], self.texts, strict=False):
            column = FileColumn(grid.words, others.cells[:, place])
            is_label = text in MISSING or text in noise or is_noise(text)
            recurs = is_label or self.codes[place] in column.codes
            values = set(grid.words[middle.cells[:, place]]) - MISSING
            self.cells.append(EndCell(text, column, values, recurs))
        ids = (one for one in self.cells if one is self.cells[0] or one.is_of_series)
        self.id = next((one for one in ids if len(places) > 1 and one.may_be_id), None)
        self.labels = [cell for cell in self.cells if cell is not self.id]
        self.usual_headings = sum(is_heading(cell.text) for cell in self.cells)
        near = grid.numbers[-FOOTNOTE_ROWS - 1 :] if self.is_last else grid.numbers[: at + 1][-2:]
        self.follows_gap = bool((np.diff(near) > 1).any())

    @property
    def fills(self) -> bool:
        """Whether it reaches across the table. The rows' names and their totals need no heading."""
        # Under a header, some writers leave out the blanks that would end a row.
        if self.is_long and self.row.filled != list(filter(None, self.texts)):
            return self.usual_headings > 1
        if len({text.endswith((":", ",")) for text in self.texts}) > 1:  # as in `Table 2: all`
            return False
        start = next((at for at, text in enumerate(self.texts) if text), 0)
        end = -1 if len(self.texts) - start > 3 and not self.is_short else None
        return all(self.texts[start:end])

    @property
    def ids_run_on(self) -> bool:
        """Whether its id is of one series with the others: c1 above c2, or 7 above 8."""
        if self.id is None or not self.id.is_of_series:
            return False
        number = whole_value(self.id.text)
        if number is None or self.is_last or not counts_up(self.texts):
            return True
        # pandas writes `0,1` above any ids, so here the next one must follow, and the labels fit.
        follows = str(number + 1) in self.id.others.texts(SAMPLE_ROWS)
        return follows and all(cell.is_of_series for cell in self.labels)


def _main_columns(middle: CellGrid) -> Ints:
    """Those that half the rows fill, or else the fullest."""
    counts = np.count_nonzero(middle.cells, axis=0)
    return np.flatnonzero(2 * counts >= min(len(middle), 2 * counts.max()))


def _lacks_corner(rows: CellGrid, middle: CellGrid, usual: int) -> bool:
    """Whether the first row is one cell short above a column of ids, as R writes a header."""
    used = np.flatnonzero(np.any(middle.cells[:, :usual], axis=0))
    own, *below = rows.lengths[:2].tolist()
    if len(used) < 2 or own != usual - 1 or rows.cells[0, used[-1]]:
        return False
    # pandas prints the name of the rows on a line of its own.
    if below != [usual] and (below != [1] or own == 1):
        return False
    is_over_ids = len(used) > 2 and heads_ids(rows.words[rows.cells[0, used[0]]])
    keys = used[:2] if is_over_ids else used[:1]
    return all(FileColumn(rows.words, middle.cells[:, key]).is_fine for key in keys)
