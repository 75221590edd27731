"""One clustering from the members of each cluster, as several formats list them."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.column import FileColumn, coded, first_repeat
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import UNCALCULATED, as_elements

Cluster = tuple[str, list[str], int]  # a name, which may recur, some members, and their row

_ONE_CLUSTER = "in a partition, each element belongs to one cluster"


def from_members(clusters: Iterable[Cluster], kind: str, advice: str = _ONE_CLUSTER) -> FileSource:
    """``kind`` begins the note on what was read, and ``advice`` ends the error for a repeat."""
    names, lists, rows = list(zip(*clusters, strict=True)) or ((), (), ())
    words, members = coded(itertools.chain(*lists))
    if not members.any():
        raise InputError("it lists no members")
    if UNCALCULATED in words:
        raise InputError("it has a formula with no stored value; open the workbook, and save it")
    owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))[members > 0]
    members, places = members[members > 0], np.array(rows)[owners]
    if repeat := first_repeat(members):
        one, two = places[repeat].tolist()
        where = f"in two clusters, rows {one:,} and" if one != two else "twice in row"
        raise InputError(f"element {brief(words[members[repeat[0]]])} is {where} {two:,}; {advice}")
    ids = as_elements(words[members].tolist())
    labels, codes = coded(names)
    facts = f"{kind}{plural(len(set(names)), 'cluster')} of {plural(len(ids), 'element')} in all"
    return in_sorted_order(FileSource({"": FileColumn(labels, codes[owners])}, places, facts, ids))


def in_sorted_order(source: FileSource) -> FileSource:
    """As in notation, elements that come in blocks are sorted."""
    ids: Any = source.ground.elements
    source = replace(source, is_sorted=True)
    if len(set(map(type, ids))) > 1:
        return source
    return source.take(np.array(sorted(range(len(ids)), key=ids.__getitem__)))
