"""The totals beside counts, which are checked against the cells and never counted."""

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError
from partlat.lattice.io.file import File
from partlat.lattice.io.options import Ambiguous
from partlat.lattice.io.words import is_total

Sides = tuple[list[str], list[str]]  # something of each row, and of each column


def without_totals(counts: Ints, names: Sides, places: Sides, file: File) -> Ints:
    """A matrix without a last row or column of totals. ``places`` are as messages give them."""
    views = counts, counts.T
    found = _sides_with_totals(views, names, file.options.totals)
    cells = counts[: len(counts) - found[0], : counts.shape[1] - found[1]]
    for axis in (axis for axis in (0, 1) if found[axis]):
        sums, stated = cells.sum(axis).tolist(), views[axis][-1].tolist()
        if all(found):
            sums.append(sum(sums) if stated[-1] else 0)  # the corner may be left blank
        for across, one, total in zip(places[1 - axis], stated, sums, strict=True):
            check_total(f"{places[axis][-1]} and {across}", one, total)
        file.notes.append(f"checked the totals in {places[axis][-1]}, and left them out")
    return cells


def _sides_with_totals(views: tuple[Ints, Ints], names: Sides, totals: bool | None) -> list[bool]:
    """A last row or column holds totals if its name says so. One that only adds up is in doubt."""
    if totals is False:
        return [False, False]
    # With two rows, the last being the sum only says that they are equal.
    matches = [(view[:-1].sum(0) == view[-1]) & (len(view) > 2) for view in views]
    adds_up = [bool(match.all()) for match in matches]
    said = [len(side) > 1 and is_total(side[-1]) for side in names]
    if any(said):  # beside named totals, a last line with no name holds the other totals
        unnamed = [len(side) > 2 and not side[-1] and any(side) for side in names]
        return [any(signs) for signs in zip(said, adds_up, unnamed, strict=True)]
    # Where both margins add up in half their places, one of the totals may be misprinted.
    right = [match & (view[-1] > 0) for match, view in zip(matches, views, strict=True)]
    both_nearly = all(one.mean() >= 0.5 for one in right)
    if totals:
        return adds_up if any(adds_up) and not both_nearly else [len(view) > 1 for view in views]
    if any(adds_up) or both_nearly:
        unit = "column" if adds_up[1] else "row"
        raise Ambiguous.whether(f"its last {unit} may hold totals", "totals")
    return [False, False]


def check_total(place: str, stated: int, total: int) -> None:
    """A total that is wrong shows that it, or some cell, was mistyped."""
    if stated != total:
        raise InputError(
            f"the total in {place} is {stated:,}, but its cells add up to {total:,}; "
            "fix one of them"
        )
