"""The lattice as a weighted graph."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Floats, Ints
from partlat.lattice.lattices import Lattice, as_lattice
from partlat.lattice.partition import Partition
from partlat.lattice.shapes import edge_shapes
from partlat.metrics.numbers.deciding import Number
from partlat.metrics.runner import run
from partlat.metrics.scorer import MeasureLike, Scorer, as_metric

_EDGES_IN_A_CHUNK = 2_000


def edge_values(
    lattice: Lattice, scorer: Scorer, *, exact: bool = True, downward: bool = False
) -> tuple[Ints, list[Number]]:
    """The weights of ``lattice.edges``: a short list of values, and each edge's place in it.

    A weight is d(finer, coarser), or d(coarser, finer) if ``downward``.
    """
    if scorer.measure:
        shapes, tables = edge_shapes(lattice)
        tables = [table.transposed() for table in tables] if downward else tables
        return shapes, [scorer.of_table(table, exact=exact) for table in tables]
    limits.ARRAYS.check(lattice.size)
    edges = lattice.edges[:, ::-1] if downward else lattice.edges
    chunks = np.array_split(edges, len(edges) // _EDGES_IN_A_CHUNK + 1)
    members = list(lattice) if lattice.size <= limits.NETWORKX.most else lattice
    place: dict[tuple[type, Number], int] = {}
    places = [
        place.setdefault((type(value), value), len(place))
        for values in run(_evaluate, (members, scorer), chunks, label="weighing edges")
        for value in values
    ]
    return np.array(places, dtype=np.int32), [value for _, value in place]


def _evaluate(shared: tuple[list[Partition] | Lattice, Scorer], edges: Ints) -> list[Number]:
    members, scorer = shared
    return [scorer(members[i], members[j]) for i, j in edges.tolist()]


def weights(
    lattice: Lattice | int | Iterable[Any], metric: MeasureLike = "vi", *, base: float | None = None
) -> Floats:
    """The distance between the two ends of each row of ``lattice.edges``, as floats.

    >>> weights(Lattice("abc"), "mirkin_raw").tolist()
    [4.0, 4.0, 4.0, 2.0, 2.0, 2.0]
    """
    scorer = as_metric(metric, base)
    places, values = edge_values(as_lattice(lattice), scorer, exact=False)
    return np.array([float(scorer.quantity(value)) for value in values])[places]


def to_networkx(
    lattice: Lattice | int | Iterable[Any], metric: MeasureLike = "vi", *, base: float | None = None
) -> Any:
    """The Hasse diagram as a ``networkx.DiGraph`` of Partitions, finer to coarser, with "weight".

    The weights are floats, so networkx's shortest paths can miss ties; ``geodesics`` does not.

    >>> graph = to_networkx(Lattice("abc"), "vi", base=2)
    >>> round(graph.edges[Partition("a|bc"), Partition("abc")]["weight"], 4)
    0.9183
    """
    import networkx as nx

    lattice = as_lattice(lattice)
    limits.NETWORKX.check(lattice.size)
    lengths = weights(lattice, metric, base=base).tolist()
    members = list(lattice)
    graph = nx.DiGraph()
    graph.add_nodes_from(members)
    ends = (map(members.__getitem__, side) for side in lattice.edges.T.tolist())
    graph.add_weighted_edges_from(zip(*ends, lengths, strict=True))
    return graph
