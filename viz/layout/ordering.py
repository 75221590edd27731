"""The order of the nodes within each row: few crossings, and a balanced highlight."""

import itertools
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from partlat.lattice.arrays import Floats, Ints

Rows: TypeAlias = list[Ints]  # the nodes of each row from the left, with the top row first
Pairs: TypeAlias = Sequence[tuple[int, int]]

_EFFORT = 900  # nodes sifted, over all fresh starts
_SPARE_CROSSINGS = 1.035  # what a more symmetric order may cost


def ordered(rows: Rows, edges: Pairs, lit: Sequence[int] = (), links: Pairs = ()) -> Rows:
    """Order the rows. ``lit`` nodes and their ``links`` come first, from the left as listed."""
    size = sum(map(len, rows))
    if not len(lit):
        return _untangled(rows, _adjacency(size, edges))
    place = np.full(size, -1)
    place[list(lit)] = np.arange(len(lit))
    own = [row[place[row] >= 0] for row in rows]
    own = _untangled([row[np.argsort(place[row])] for row in own], _adjacency(size, links))
    x = _positions(own, size)
    if x[lit[0]] > x[lit[-1]]:
        own = [row[::-1] for row in own]
    return _filled(rows, own, _adjacency(size, edges))


def _adjacency(size: int, pairs: Pairs) -> Floats:
    matrix = np.zeros((size, size))
    first, second = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    matrix[first, second] = matrix[second, first] = 1
    return matrix


def _positions(rows: Rows, size: int) -> Floats:
    """Each node's place across its row, from −1/2 to 1/2."""
    x = np.zeros(size)
    for row in rows:
        x[row] = (np.arange(len(row)) + 0.5) / max(len(row), 1) - 0.5
    return x


def _pair_costs(joined: Floats) -> Floats:
    """For nodes u and v of a row, the crossings of their edges to another if u is to the left."""
    return joined @ (np.cumsum(joined, axis=1) - joined).T


def _faults(rows: Rows, adjacent: Floats) -> tuple[int, int]:
    """The number of crossings, and of edges whose mirror image is not an edge."""
    layers = [adjacent[np.ix_(a, b)] for a, b in itertools.pairwise(rows)]
    crossings = sum(np.triu(_pair_costs(joined), 1).sum() for joined in layers)
    return int(crossings), int(sum((joined > joined[::-1, ::-1]).sum() for joined in layers))


def _untangled(rows: Rows, adjacent: Floats) -> Rows:
    """The best of several sifted starts: the given order, and then seeded shuffles."""
    generator, size = np.random.default_rng(0), sum(map(len, rows))
    found: list[tuple[int, int, Rows]] = []
    for attempt in range(min(40, max(1, _EFFORT // size))):
        start = [generator.permutation(row) if attempt else row for row in rows]
        if attempt or size > 60:
            start = _filled(start, [row[:0] for row in rows], adjacent)
        result = _sifted(start, adjacent)
        found.append((*_faults(result, adjacent), result))
        if found[-1][:2] == (0, 0):
            break
    allowed = min(one[0] for one in found) * (_SPARE_CROSSINGS if size < 30 else 1)
    return min((one for one in found if one[0] <= allowed), key=lambda one: one[1::-1])[2]


def _sifted(rows: Rows, adjacent: Floats) -> Rows:
    """Move each node to the place in its row with the fewest crossings, until none moves."""
    rows = list(rows)
    unsettled = set(range(len(rows)))
    for r in list(range(len(rows))) * 12:
        if r not in unsettled or len(rows[r]) < 2:
            continue
        unsettled.remove(r)
        row, near = rows[r], [n for n in (r - 1, r + 1) if 0 <= n < len(rows)]
        costs = np.zeros((len(row), len(row)))
        for n in near:
            costs += _pair_costs(adjacent[np.ix_(row, rows[n])])
        change, order = costs.T - costs, list(range(len(row)))
        for node in range(len(row)):
            here = order.index(node)
            passed = [0.0, *itertools.accumulate(change[node, order].tolist())]
            if (least := min(passed)) < passed[here]:
                best = passed.index(least)
                order.insert(best - (best > here), order.pop(here))
                unsettled.update((r, *near))
        rows[r] = row[order]
    return rows


def _filled(rows: Rows, own: Rows, adjacent: Floats) -> Rows:
    """Spread ``own`` nodes about the middle of each row, and put the rest near their neighbours."""
    # The highlight takes about half the width, and more if it has the nodes to fill it.
    share = min(1.0, max(0.5, 1.2 * max(map(len, own)) / max(map(len, rows))))
    result, free = [], []
    for row, pinned in zip(rows, own, strict=True):
        slots = _slots(len(pinned), len(row), share)
        free.append(np.setdiff1d(np.arange(len(row)), slots))
        result.append(np.empty_like(row))
        result[-1][slots], result[-1][free[-1]] = pinned, row[~np.isin(row, pinned)]
    x, degree = _positions(result, len(adjacent)), np.maximum(adjacent.sum(axis=1), 1)
    for row, slots in list(zip(result, free, strict=True)) * 6:
        nodes = row[slots]
        pull = np.round(adjacent[nodes] @ x / degree[nodes], 9)
        row[slots] = nodes[np.argsort(pull, kind="stable")]
        x[row] = (np.arange(len(row)) + 0.5) / max(len(row), 1) - 0.5
    return result


def _slots(count: int, length: int, share: float) -> Ints:
    """Evenly spaced places for ``count`` nodes in a row, mirrored about its middle."""
    step = max(1.0, share * length / max(count, 1))
    offsets = (np.arange(count // 2) - (count - 1) / 2) * step
    left = np.floor((length - 1) / 2 + offsets + 0.499).astype(np.int64)
    middle = np.array([(length - 1) // 2] * (count % 2), dtype=np.int64)
    left = np.minimum(left, (length - count) // 2 + np.arange(len(left)))
    return np.concatenate([left, middle, length - 1 - left[::-1]])
