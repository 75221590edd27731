"""The outputs of MCL, CD-HIT, VSEARCH and Infomap."""

import re
from collections.abc import Iterator

import numpy as np

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.column import FileColumn, coded, first_repeat
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.members import from_members, in_sorted_order
from partlat.lattice.io.options import say
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import as_elements

_CDHIT = re.compile(r">Cluster\s++(\d++)|\d++\s++\d++(?:aa|nt),\s*+>(.+)\.\.\.\s*+(?:\*|at\s.*)")
# The kind of record, the cluster, six fields about the alignment, the sequence, and its centroid.
_UC = re.compile(r"([SHCN])\s++(\d++|\*)(?:\s++\S++){6}\s++([^\t]+(?=\t)|\S++)\s++.+")
# A path through the modules, the flow, the name, and the id of the node or, before that, its state.
_INFOMAP = re.compile(r'(\d++(?::\d++)*+)\s++[-+.\de]++\s++"(.*)"(?:\s++(\d++))?(?:\s++\d++)*+')
_DEEPEST = 30  # levels of modules, each of which is a label for every node


def _records(file: File, record: re.Pattern[str], like: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each line that is a record, with its number. Only comments and a title may be other."""
    started = False
    for number, line in enumerate(file.text.split("\n"), 1):
        if found := record.fullmatch(line := line.replace("\xa0", " ").strip()):
            started = True
            yield number, found
        elif line and not line.startswith(("#", "%", "```")):
            if started or number > 30:
                raise InputError(f"row {number:,}, {brief(line)}, should be like {like!r}")
            file.notes.append(f"skipped row {number}, above the first record: {brief(line)}")


def read_mcl(file: File) -> FileSource:
    """The native matrix: each column is its number, its nodes' indices, and ``$``."""
    text = re.sub("#.*", "", file.text)
    if text.count("(mclmatrix") > 1:
        raise InputError("it holds several of MCL's matrices; save each in a file of its own")
    size = re.search(r"\bdimensions\s++(\d{1,18})x\d", text)
    matrix = re.search(r"\(mclmatrix\s++begin\s([^)]*+)\)", text)
    if not size or not matrix:
        raise InputError("it lacks MCL's 'dimensions' or a whole '(mclmatrix begin … )'")
    clusters, row = [], text.count("\n", 0, matrix.start(1)) + 1
    for column in matrix[1].split("$"):
        # A node may have a value, as in `3:1`.
        if words := [word.partition(":")[0] for word in column.split()]:
            if not "".join(words).isdigit():
                raise InputError(f"{brief(column.strip())} is not a cluster's number and its nodes")
            start = row + column.count("\n", 0, column.find(words[0]))
            clusters.append((words[0], words[1:], start))
        row += column.count("\n")
    advice = "give mcl's clustering, not the graph that it read"
    source = from_members(clusters, "MCL's ", advice)
    if len(source) != int(size[1]):
        raise InputError(f"it states {size[1]} nodes, but lists {len(source):,}; {advice}")
    return source


def read_cdhit(file: File) -> FileSource:
    """A line ``>Cluster 0``, then a line for each of its sequences."""
    members, cluster = [], None
    for number, record in _records(file, _CDHIT, "0  210aa, >name... *"):
        cluster = record[1] or cluster
        if cluster is None:
            raise InputError(f"row {number:,} stands above the first '>Cluster' line")
        if record[2]:
            members.append((cluster, [record[2]], number))
    return from_members(members, "CD-HIT's ", "CD-HIT cuts long names, unless it is run with -d 0")


def read_uc(file: File) -> FileSource:
    """Centroids (S) and hits (H) are members, and a query with no hit (N) has a missing label."""
    members = []
    for number, record in _records(file, _UC, "H 0 250 98.4 + 0 0 250M name centroid"):
        kind, cluster, sequence = record.groups()
        if kind != "C":  # which only sums up a cluster
            members.append(("" if kind == "N" else cluster, [sequence], number))
    return from_members(members, "a .uc file's ", "keep one hit for each, with --maxaccepts 1")


def read_infomap(file: File) -> FileSource:
    """The top modules. Deeper ones are ``level 2`` and so on, and ``id="name"`` takes the names."""
    file.text, like = re.split(r"(?mi)^\*Links", file.text, maxsplit=1)[0], '1:2 0.05 "name" 7'
    numbers, nodes = list(zip(*_records(file, _INFOMAP, like), strict=True)) or ((), ())
    if not nodes:
        raise InputError(f"it has no line of an Infomap tree, such as {like!r}")
    if file.options.id not in (None, ("name",), ("node_id",), ("state_id",)):
        raise InputError(f"its ids are numbers, unless you pass {say('id', 'name')}")
    by_name = file.options.id == ("name",) or not all(node[3] for node in nodes)
    words, keys = coded(node[2 if by_name else 3] for node in nodes)
    if repeat := first_repeat(keys):
        raise InputError(
            f"node {brief(words[keys[repeat[0]]])} is repeated, in row {numbers[repeat[1]]:,}; "
            "if modules overlap, give the file of states, whose name ends in _states.tree"
        )
    # The last step of a path is the node's own rank in its module.
    paths = [node[1].rsplit(":", 1)[0].split(":") for node in nodes]
    levels = ["", *(f"level {k}" for k in range(2, min(max(map(len, paths)), _DEEPEST) + 1))]
    columns = {
        name: FileColumn(*coded(":".join(path[:depth]) for path in paths))
        for depth, name in enumerate(levels, 1)
    }
    facts = f"an Infomap tree of {plural(len(keys), 'node')}, by {'name' if by_name else 'number'}"
    ids, skipped = as_elements(words[keys].tolist()), dict.fromkeys(levels[1:], "below the top")
    return in_sorted_order(FileSource(columns, np.array(numbers), facts, ids, skipped=skipped))
