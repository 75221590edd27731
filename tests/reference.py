"""A brute-force reference that shares no code with partlat. A partition is a set of sets.

VI is kept as the rational number exp(n·VI), so it is exact without any algebra of logarithms:
lengths multiply where distances add.
"""

import heapq
import itertools
import math
from fractions import Fraction
from functools import cache

METRICS = ("vi", "mirkin", "van_dongen", "classification_error")


@cache
def partitions(elements):
    if not elements:
        return [frozenset()]
    first, found = elements[0], []
    for rest in partitions(elements[1:]):
        found.append(rest | {frozenset([first])})
        found += [rest - {block} | {block | {first}} for block in rest]
    return found


def parse(text):
    return frozenset(map(frozenset, text.split("|")))


def blocks_of(partition):
    """A partlat Partition, as the reference holds one."""
    return frozenset(map(frozenset, partition.blocks))


def refines(a, b):
    return all(any(block <= other for other in b) for block in a)


def refinement(a, b):
    return frozenset(x & y for x in a for y in b if x & y)


def coarsening(a, b):
    merged = set(a)
    for block in b:
        touched = {other for other in merged if other & block}
        merged = merged - touched | {frozenset().union(*touched)}
    return frozenset(merged)


def crosses(partition):
    return any(
        p < q < r < s
        for x, y in itertools.permutations(partition, 2)
        for p, r in itertools.permutations(x, 2)
        for q, s in itertools.permutations(y, 2)
    )


def merges(a):
    return [a - {x, y} | {x | y} for x, y in itertools.combinations(a, 2)]


def together(a):
    return {pair for block in a for pair in itertools.permutations(block, 2)}


@cache
def distance(a, b, metric):
    n = sum(map(len, a))
    if metric == "vi":
        power = [math.prod(len(x) ** len(x) for x in p) for p in (a, b, refinement(a, b))]
        return Fraction(power[0] * power[1], power[2] ** 2)
    if metric == "mirkin":
        return Fraction(len(together(a) ^ together(b)), n * n)
    if metric == "van_dongen":
        best = sum(max(len(x & y) for y in q) for p, q in ((a, b), (b, a)) for x in p)
        return 1 - Fraction(best, 2 * n)
    few, many = sorted((list(a), list(b)), key=len)
    matched = max(
        sum(len(x & y) for x, y in zip(few, order, strict=True))
        for order in itertools.permutations(many, len(few))
    )
    return 1 - Fraction(matched, n)


def total(lengths, metric):
    return math.prod(lengths) if metric == "vi" else sum(lengths)


def as_float(length, metric, n):
    return math.log(length) / n if metric == "vi" else float(length)


@cache
def neighbours(members):
    around = {member: [] for member in members}
    for member in members:
        for merged in merges(member):
            if merged in around:
                around[member].append(merged)
                around[merged].append(member)
    return around


@cache
def shortest_from(source, metric, members):
    """Each member's least path length from the source, and how many paths have it."""
    length, ways = {source: total([], metric)}, {source: 1}
    tie = itertools.count()
    heap, done = [(length[source], next(tie), source)], set()
    while heap:
        so_far, _, node = heapq.heappop(heap)
        if node in done:
            continue
        done.add(node)
        for other in neighbours(members)[node]:
            longer = total([so_far, distance(node, other, metric)], metric)
            if other not in length or longer < length[other]:
                length[other], ways[other] = longer, 0
                heapq.heappush(heap, (longer, next(tie), other))
            if longer == length[other]:
                ways[other] += ways[node]
    return length, ways


def on_geodesics(a, b, metric, members):
    there, back = (shortest_from(end, metric, members)[0] for end in (a, b))
    return {c for c in members if total([there[c], back[c]], metric) == there[b]}


def chains(low, high, members):
    if low == high:
        return [[low]]
    steps = [merged for merged in merges(low) if refines(merged, high) and merged in members]
    return [[low, *rest] for step in steps for rest in chains(step, high, members)]


def join_paths(a, b, members):
    low = refinement(a, b)
    return [
        down[::-1] + up[1:] for down in chains(low, a, members) for up in chains(low, b, members)
    ]


def path_length(path, metric):
    return total([distance(x, y, metric) for x, y in itertools.pairwise(path)], metric)


def straight(points, metric):
    return path_length(points, metric) == distance(points[0], points[-1], metric)


def mobius(low, members):
    values = {}
    for member in sorted((m for m in members if refines(low, m)), key=len, reverse=True):
        below = sum(value for other, value in values.items() if refines(other, member))
        values[member] = -below if values else 1
    return values
