"""Edges by shape: the sizes of the two halves that an edge merges, and of the other blocks."""

from collections import Counter

import numpy as np

from partlat.lattice.arrays import CHUNK, Ints, by_first_appearance, distinct_rows
from partlat.lattice.lattices import Lattice
from partlat.lattice.table import Table


def edge_shapes(lattice: Lattice) -> tuple[Ints, list[Table]]:
    """Number each row of ``lattice.edges`` by its shape, and give each shape's table.

    A table has the finer end in its rows. A measure of the table weighs all edges of a shape alike.

    >>> len(edge_shapes(Lattice(8))[1])
    47
    """
    edges = lattice.edges
    if not len(edges):
        return np.empty(0, dtype=np.int32), []
    sizes = _sorted_block_sizes(lattice)
    kind, examples = distinct_rows(sizes)
    kinds = len(examples)
    # The block sizes at an edge's two ends fix its shape.
    if kinds**2 <= CHUNK:
        kind = kind.astype(np.uint16)
        keys = np.empty(len(edges), dtype=np.uint16)
        present = np.zeros(kinds**2, dtype=bool)
        for start in range(0, len(edges), CHUNK):
            ends = kind.take(edges[start : start + CHUNK])
            keys[start : start + CHUNK] = chunk = ends[:, 0] * np.uint16(kinds) + ends[:, 1]
            present[chunk] = True
        distinct: Ints = np.flatnonzero(present)
        shapes: Ints = (np.cumsum(present) - 1).astype(np.uint16)[keys]
    else:
        pairs = kind[edges[:, 0]] * kinds + kind[edges[:, 1]]
        shapes, starts = by_first_appearance(pairs)
        distinct = pairs[starts]
    blocks = [Counter(row[row > 0].tolist()) for row in sizes[examples]]
    tables = []
    for key in distinct.tolist():
        finer, coarser = blocks[key // kinds], blocks[key % kinds]
        halves = list((finer - coarser).elements())
        tables.append(Table._of_split(halves, list((finer & coarser).elements())))
    return shapes, tables


def _sorted_block_sizes(lattice: Lattice) -> Ints:
    codes = lattice._product.codes
    width = codes.shape[1]
    sizes = np.zeros(codes.size, dtype=np.min_scalar_type(lattice.n))
    starts = np.arange(0, codes.size, width)
    for column, size in zip(codes.T, lattice.bottom.sizes.tolist(), strict=True):
        sizes[starts + column] += size
    return np.sort(sizes.reshape(codes.shape), axis=1)
