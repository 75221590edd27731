"""The ``blocks`` format: a line for each cluster, listing its members."""

from dataclasses import replace

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.options import Options
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.source import Source, first_repeat, unique_names
from partlat.lattice.io.words import as_elements, is_number, shape


def read_blocks(sheet: Sheet, _comments: Sheet, options: Options, notes: list[str]) -> Source:
    """Clusters are named 1, 2, 3… unless each line begins with a name."""
    sheet = sheet.without_blanks()
    if options.header or (options.header is None and _has_title(sheet, options)):
        notes.append(f"skipped 1 title row: {brief(sheet.line(0))}")
        sheet = sheet.part(1)
    names = list(map(str, range(1, len(sheet) + 1)))
    if options.id or (options.id is None and _has_names(sheet)):
        names = unique_names(name.rstrip(":") for name in sheet.spell(sheet.cells[sheet.starts]))
        sheet = replace(
            sheet, cells=np.delete(sheet.cells, sheet.starts), lengths=sheet.lengths - 1
        )
        notes.append("the first word of each line names its cluster")
    if not len(sheet.cells):
        raise InputError("it lists no members")
    owners = np.repeat(np.arange(len(sheet)), sheet.lengths)
    places = sheet.numbers[owners]
    if repeat := first_repeat(sheet.cells):
        one, two = places[list(repeat)].tolist()
        where = (
            f"twice in row {one:,}" if one == two else f"in two clusters, rows {one:,} and {two:,}"
        )
        raise InputError(
            f"element {brief(sheet.words[sheet.cells[repeat[0]]])} is {where}; "
            "in a partition, each element belongs to one cluster"
        )
    ids = as_elements(sheet.spell(sheet.cells))
    facts = (f"{plural(len(sheet), 'cluster')} of {plural(len(ids), 'element')} in all",)
    source = Source(names, {"": owners}, places, ids, facts=facts)
    if len(set(map(type, ids))) > 1:
        return source
    # As in notation, elements that come in blocks are sorted.
    return source.take(np.array(sorted(range(len(ids)), key=ids.__getitem__)))  # type: ignore[arg-type]


def _has_title(sheet: Sheet, options: Options) -> bool:
    """A title is words above numbered ids, and stands apart. With one sign, it may be a cluster."""
    if len(sheet) < 2 or options.skip is not None:
        return False
    first = sheet.row(0)[0]
    shapes = set(map(shape, sheet.spell(sheet.part(1).cells[:1000])))
    if shape(first) in shapes or is_number(first):
        return False
    gaps = np.diff(sheet.numbers) > 1
    apart = bool(gaps[0] and not gaps[1:].any())
    unlike = all("0" in one for one in shapes) and "0" not in shape(first.split()[0])
    if unlike != apart and (unlike or (len(sheet) > 2 and " " in sheet.line(0))):
        raise options.two_ways(f"{sheet.cite(0)} may be a title", "header")
    return apart and unlike


def _has_names(sheet: Sheet) -> bool:
    """Whether lines begin as in ``red: a b``, or as SNAP's do in ``circle0 17 42``."""
    head = sheet.part(0, 1000)
    firsts = head.spell(head.cells[head.starts])
    rest = head.spell(np.delete(head.cells, head.starts)[:1000])
    if all(name.endswith(":") for name in firsts):
        return True
    return bool(rest) and all(map(is_number, rest)) and not any(map(is_number, firsts))
