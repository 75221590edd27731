"""Which cells of a table of counts are labels or totals, when all of them may be numbers."""

from partlat.lattice.arrays import Ints
from partlat.lattice.io.end_row import EndRow
from partlat.lattice.io.options import Ambiguous, FileOptions
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.words import (
    COUNT_HEADING,
    are_numbers,
    counts_up,
    is_heading,
    is_number,
    is_total,
)

ZEROS = frozenset(["", "-", "–", "."])
_AS_MATRIX = ("id", False, "if it is a matrix")


def _could_count(cell: str) -> bool:
    return cell in ZEROS or is_number(cell)


def is_header(first: EndRow, sheet: Sheet) -> bool | None:
    """A row of numbers may name the columns too, as where the classes are 0 and 1."""
    corner, *top = first.texts
    if not top or not len(first.repeats):
        return not any(map(is_number, first.texts))
    if not corner or is_heading(corner) or is_total(top[-1]) or not _could_count(top[0]):
        return True
    if is_number(corner):
        return None if counts_up(first.texts) and (len(top) > 1 or corner == "0") else False
    names = [name for name in first.cells[0].others.texts() if not is_total(name)]
    if set(top) == set(names) or (counts_up(top) and are_numbers(names)):
        return True
    return None if counts_up(top) or are_numbers(names) else False


def long_form(
    headings: list[str], columns: list[list[str]], options: FileOptions
) -> tuple[int, int, int] | None:
    """The places of two columns of labels and one of counts; or None for a matrix."""
    named = [at for at, name in enumerate(headings) if name] or list(range(len(headings)))
    counted = [at for at in named if COUNT_HEADING.fullmatch(headings[at])]
    if len(named) < 3 or (len(named) > 3 and not counted):
        return None
    count = (counted or named)[-1]
    first, second, *_ = (at for at in named if at != count)
    if {"Var1", "Var2"} <= set(headings):  # as R names them
        first, second = headings.index("Var1"), headings.index("Var2")
    down, across = columns[first], columns[second]
    repeats = len(set(down)) < len(down)  # as the names of a matrix's rows never do
    # A lone `n` may be a class.
    if not any(map(_could_count, across)) or (counted and (repeats or len(headings[count]) > 1)):
        return first, second, count

    is_series = headings[count] == "0"  # as pandas heads the result of `size`
    has_corner = any(headings) and not headings[0] and not is_series
    if has_corner or is_number(headings[second]) or options.id is not None:
        return None
    if not any(headings) and _are_sorted_pairs(across, columns[count]):
        cause = "each line may hold a count and two labels; if so, add a header 'count a b'"
        raise Ambiguous(cause, _AS_MATRIX)
    if not repeats or not all(down) or len(set(zip(down, across, strict=True))) < len(down):
        return None
    if is_series or any(map(is_heading, headings)) or not are_numbers(down):
        return first, second, count
    cause = "each line may hold two labels and their count; if so, head the last column 'count'"
    raise Ambiguous(cause, _AS_MATRIX)


def _are_sorted_pairs(first: list[str], second: list[str]) -> bool:
    """Whether two columns are as ``sort | uniq -c`` leaves them."""
    pairs = list(zip(first, second, strict=True))
    return len(pairs) > 3 and len(set(first)) < len(first) and pairs == sorted(set(pairs))


def starts_with_names(headings: list[str], column: list[str]) -> bool:
    """Whether the first column of a matrix names its rows."""
    if any(map(is_total, column)) or 2 * sum(map(_could_count, column)) <= len(column):
        return True
    if not any(headings):
        return False
    if not headings[0] or (any(map(is_number, headings)) and not is_number(headings[0])):
        return True
    if counts_up(column) and column[0] in ("0", "1"):
        raise Ambiguous.whether("its first column may name the rows", "id", 1)
    return False


def totals(sizes: Ints, names: tuple[list[str], list[str]], given: bool | None) -> list[bool]:
    """Whether a matrix's last row, and its last column, hold totals. Adding up is only a doubt."""
    if given is False:
        return [False, False]
    sides = sizes, sizes.T
    # With two rows, the last being the sum only says that they are equal.
    matches = [(side[:-1].sum(axis=0) == side[-1]) & (len(side) > 2) for side in sides]
    adds_up = [bool(match.all()) for match in matches]
    is_named = [len(side) > 1 and is_total(side[-1]) for side in names]
    if any(is_named):  # then a last line with no name holds the other totals
        is_blank = [len(side) > 2 and any(side) and not side[-1] for side in names]
        return [is_named[axis] or adds_up[axis] or is_blank[axis] for axis in (0, 1)]
    # Where both add up in half their places, one of the totals may be misprinted.
    both_nearly = all((matches[axis] & (sides[axis][-1] > 0)).mean() >= 0.5 for axis in (0, 1))
    if given is None and (any(adds_up) or both_nearly):
        unit = "column" if adds_up[1] else "row"
        raise Ambiguous.whether(f"its last {unit} may hold totals", "totals")
    if given and (both_nearly or not any(adds_up)):
        return [len(side) > 1 for side in sides]
    return adds_up
