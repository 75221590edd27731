"""The built-in axioms. A new one is one function here, and then works in every check and solve."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Ints, by_first_appearance
from partlat.lattice.errors import InputError, brief, unknown
from partlat.lattice.partition import Partition, from_codes, ground_of
from partlat.metrics.claims import cases
from partlat.metrics.claims.axiom import Axiom, AxiomLike, Definition, define
from partlat.metrics.claims.cases import finer, lettered, together
from partlat.metrics.claims.language.expressions import Expression, Relation
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.parser import is_claim, parse_formula
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.scope import Measures, own_measures
from partlat.metrics.claims.language.tree import Tree, number, variable
from partlat.metrics.claims.language.valuation import Constants, Valuation
from partlat.metrics.numbers.comparison import Number

_Statement = TypeVar("_Statement", bound=Callable[..., Any])


class AxiomFamily(NamedTuple):
    """Axioms that take a formula in brackets after their name, as A4(3) does."""

    letter: str
    define: Callable[[str, str], Definition]  # from the whole name, and the formula
    summary: str


AXIOMS: dict[str, Definition] = {}  # what `properties` takes by default
FURTHER_AXIOMS: dict[str, Definition] = {}
FAMILIES: dict[str, AxiomFamily] = {}
# Other names, each for one axiom or for several together.
GROUPS = {"AJ": ("A3",), "symmetry": ("A1",), "metric": ("identity", "A1", "triangle")}

_MEILA, _WU = "Meilă 2005", "Wu, Xiong and Chen 2009"
_GOSGENS = "Gösgens, Tikhonov and Prokhorenkova 2021"
_STANDARD = "standard"
_OURS = "partlat"


def built_in(
    name: str, source: str, *, by_default: bool = True, **facts: Any
) -> Callable[[_Statement], _Statement]:
    """Register a statement, with its docstring as its words. The facts are a Definition's."""

    def register(f: _Statement) -> _Statement:
        words = " ".join((f.__doc__ or "").split())
        (AXIOMS if by_default else FURTHER_AXIOMS)[name] = define(
            name, f, words, source=source, is_ours=True, **facts
        )
        return f

    return register


def _folded(name: str) -> str:
    return name.strip().casefold().replace("_", "-")


def resolve(given: AxiomLike, measures: Measures = None) -> tuple[str, tuple[Definition, ...]]:
    """The name of whatever users pass as an axiom, and the axioms that it stands for."""
    own = {name: one.given for name, one in own_measures(measures).items()}
    call = re.fullmatch(r"(?s)\s*(\w+)\s*\((.*)\)\s*", given) if isinstance(given, str) else None
    if call and (family := call[1].upper()) in FAMILIES:
        name = f"{family}({' '.join(call[2].split())})"
        return name, (FAMILIES[family].define(name, call[2]),)
    if isinstance(given, str) and not is_claim(given):
        known = AXIOMS | FURTHER_AXIOMS
        for name in (*known, *GROUPS):
            if _folded(name) == _folded(given):
                return name, tuple(resolve(known[one])[1][0] for one in GROUPS.get(name, (name,)))
        raise unknown("axiom", given, [*known, *GROUPS])
    if isinstance(given, str):
        given = define(" ".join(given.split()), given, measures=own)
    elif isinstance(given, Axiom):
        given = define(given.name, given.f, given.statement, given.measures)
    elif callable(given):
        name = str(getattr(given, "__name__", "<lambda>"))
        given = define("your conjecture" if name == "<lambda>" else name, given, is_bare=True)
    elif not isinstance(given, Definition):
        raise InputError(
            f"an axiom is a name, a claim, an Axiom or a function of d and some partitions, not "
            f"{brief(given)}. For several axioms at once, use `properties`"
        )
    return given.name, (given,)


@built_in("A1", _MEILA)
def symmetry(d: Valuation, a: Partition, b: Partition) -> Any:
    """d(a, b) = d(b, a)"""
    return d(a, b) == d(b, a)


@built_in("A2", _MEILA)
def additive_through(d: Valuation, c: Partition) -> Any:
    """d(bottom, C) + d(C, top) = d(bottom, top)"""
    return d(d.bottom(c), c) + d(c, d.top(c)) == d(d.bottom(c), d.top(c))


def _chain(a: Any, b: Any, c: Any) -> Any:
    return finer(b, a) & finer(c, b)


@built_in("AR", _MEILA, premise=_chain, needs="each partition to refine the one before it")
def additive_refinement(d: Valuation, a: Partition, b: Partition, c: Partition) -> Any:
    """d(a, c) = d(a, b) + d(b, c) whenever c ≤ b ≤ a"""
    return d(a, c) == d(a, b) + d(b, c)


@built_in("A3", _MEILA)
def additive_join(d: Valuation, a: Partition, b: Partition) -> Any:
    """d(a, b) = d(a, a & b) + d(b, a & b)"""
    common = a & b
    return d(a, b) == d(a, common) + d(b, common)


def _refinements(c: Any, a: Any, b: Any = None) -> Any:
    return finer(a, c) if b is None else finer(a, c) & finer(b, c)


_REFINED = "the second partition to refine the first"


def _convex(power: Number, d: Valuation, c: Partition, a: Partition) -> Any:
    return d(c, a) == d.blockwise(c, a, within=c, power=power)


def convex(name: str, q: str) -> Definition:
    """A4(q), whose weights are the blocks' shares to the power q."""
    tree = parse_formula(q, {}, "A4(3)")
    power = tree.value[1]
    if tree.args:
        power = Assignment(Constants(), (), (lettered([0]),)).number(tree)
    shown = as_math(tree).text
    raised = {"1": "", "2": "²"}.get(shown, f"^{shown}" if shown.isalnum() else f"^({shown})")
    words = f"d(C, C') = Σ (size/n){raised}·d(top, C') within each block of C, whenever C' ≤ C"
    facts: dict[str, Any] = {"premise": _refinements, "needs": _REFINED, "is_ours": True}
    return define(name, partial(_convex, power), words, source=_source(name), **facts)


def _source(name: str) -> str:
    return f"after {_MEILA}" if "(" in name else _MEILA


AXIOMS["A4"] = convex("A4", "1")
FAMILIES["A4"] = AxiomFamily("q", convex, "A4 with the weights to the power q")


@built_in(
    "CA", _MEILA, premise=_refinements, needs="the second and third partitions to refine the first"
)
def convex_additivity(d: Valuation, c: Partition, a: Partition, b: Partition) -> Any:
    """d(a, b) = Σ (size/n)·d(a, b) within each block of C, whenever a, b ≤ C"""
    return d(a, b) == d.blockwise(a, b, within=c)


AXIOMS["A4.M"] = convex("A4.M", "2")

_UNIFORM = "a partition whose blocks have one size"


def _scale(h: Tree, d: Valuation, c: Partition) -> Any:
    if not d.has_equal_blocks(c):
        return None
    return d(d.top(c), c) == d.worked_out(Assignment(d, ["c"], [c]).value(h))


def scale(name: str, h: str) -> Definition:
    """A5(h), where h is a formula in K."""
    example = "A5(1 - 1/K)"
    words = f"d(top, K equal blocks) = {as_math(parse_formula(h, {}, example)).text}"
    tree = parse_formula(h, {"K": number("blocks", variable("c"))}, example)
    facts: dict[str, Any] = {"needs": _UNIFORM, "is_ours": True}
    return define(name, partial(_scale, tree), words, source=_source(name), **facts)


AXIOMS["A5"], AXIOMS["A5.D"] = scale("A5", "log(K)"), scale("A5.D", "1 - 1/K")
FAMILIES["A5"] = AxiomFamily("h", scale, "d(top, K equal blocks) = h, for a formula h in K")


@built_in("A5.H", _MEILA, needs=_UNIFORM, has_free_scale=True)
def any_scale(d: Valuation, c: Partition) -> Any:
    """d(top, K equal blocks) is a non-decreasing function of K alone"""

    def h(k: int) -> Expression:
        singletons = lettered(np.arange(k))
        return d(d.top(singletons), singletons)

    if not d.has_equal_blocks(c):
        return None
    own = d(d.top(c), c)
    return own >= h(c.n - 1) if len(c) == c.n > 1 else own == h(len(c))


@built_in("A2.D", _MEILA)
def largest_block(d: Valuation, c: Partition) -> Any:
    """d(top, C) = (1 − largest block/n)/2"""
    return d(d.top(c), c) == d.worked_out((1 - d.of_sizes("largest_share", c)) / 2)


@built_in("triangle", _STANDARD)
def triangle(d: Valuation, a: Partition, b: Partition, c: Partition) -> Any:
    """d(a, c) ≤ d(a, b) + d(b, c)"""
    return d(a, c) <= d(a, b) + d(b, c)


@built_in("identity", _STANDARD)
def identity(d: Valuation, a: Partition, b: Partition) -> Any:
    """d(a, b) = 0 exactly when a = b"""
    return d(a, b) == 0 if a == b else d(a, b) != 0


@built_in("path", f"after {_MEILA}")
def path(d: Valuation, a: Partition, b: Partition) -> Any:
    """d(a, b) is the length of a shortest path along edges"""
    return d(a, b) == d.shortest_path(a, b)


@built_in("n-invariance", f"{_MEILA}; {_WU}")
def n_invariance(d: Valuation, a: Partition, b: Partition) -> Iterator[Relation]:
    """multiplying the table by 2 or by 3 changes nothing"""
    for k in (2, 3):
        yield d(a, b) == d(lettered(np.repeat(a.labels, k)), lettered(np.repeat(b.labels, k)))


def _unshared(a: Partition, b: Partition) -> tuple[Partition, Partition]:
    """The pair with the blocks that both have broken into singletons."""
    common = a & b
    size = common.sizes[common.labels]
    shared = (size == a.sizes[a.labels]) & (size == b.sizes[b.labels])
    first, second = (
        from_codes(
            ground_of(p), by_first_appearance(np.where(shared, p.n + np.arange(p.n), p.labels))[0]
        )
        for p in (a, b)
    )
    return first, second


@built_in(
    "locality",
    f"after {_MEILA}",
    needs="two pairs that differ only in their shared blocks",
    longer=(4,),
)
def locality(d: Valuation, a: Partition, b: Partition, *other: Partition) -> Any:
    """two pairs that are equal once their shared blocks are removed have equal distances"""
    if other and _unshared(a, b) != _unshared(*other):
        return None
    x, y = other or _unshared(a, b)
    return (d(a, b) == d(x, y)).about(a, b, x, y)


@built_in("left-completeness", _WU, needs="two different partitions that are independent")
def left_completeness(d: Valuation, a: Partition, b: Partition) -> Any:
    """d(a, b) = 1 when a ≠ b are independent"""
    if len(a) * len(b) > a.n or a == b:
        return None
    t = d.table(a, b)
    independent = (
        t.toarray().astype(object) * t.n == np.outer(t.row_sizes.astype(object), t.column_sizes)
    ).all()
    return d(a, b) == 1 if independent else None


@built_in("right-completeness", _WU)
def right_completeness(d: Valuation, a: Partition) -> Any:
    """d(a, a) = 0"""
    return d(a, a) == 0


def _fewer_mistakes(r: Any, b: Any, c: Any) -> Any:
    def wrong(x: Any, y: Any) -> Any:
        return together(x) + together(y) - 2 * together(x, y)

    inner = (together(r) > 0) & (together(r) < together(_whole(r, b, c)))
    return inner & (wrong(b, c) > 0) & (wrong(r, b) + wrong(b, c) == wrong(r, c))


def _whole(r: Any, b: Any, c: Any) -> Any:
    """The top, in the same form as the others. In bulk, ``c`` is the whole lattice, top first."""
    return from_codes(ground_of(r), 0 * r.labels) if isinstance(r, Partition) else c[0]


@built_in(
    "monotone",
    f"after {_GOSGENS}",
    premise=_fewer_mistakes,
    needs="a reference other than the top and the bottom, then two candidates, of which the "
    "first has a proper subset of the other's wrong pairs",
)
def monotone(d: Valuation, r: Partition, b: Partition, c: Partition) -> Any:
    """a candidate whose wrong pairs are a proper subset of another's is strictly closer"""
    return d(r, b) < d(r, c)


@cache
def _by_sizes(n: int) -> dict[tuple[int, ...], Ints]:
    """The labels of every partition of n points, under its block sizes, the largest first."""
    labels = cases.all_labels(n)
    sizes = -np.sort(-(labels[:, :, None] == np.arange(n)).sum(axis=1, dtype=np.int8), axis=1)
    return {
        shape: labels[(sizes[:, : len(shape)] == shape).all(axis=1)]
        for shape in cases.block_sizes(n)
    }


def _chance(d: Valuation, a: Partition, b: Partition) -> Expression:
    """The mean distance from a to the relabellings of b."""
    limits.CHECK_PAIRS.check(a.n)
    labels = _by_sizes(a.n)[tuple(sorted(b.sizes.tolist(), reverse=True))]
    group, firsts = d.alike(a, labels)
    weighted = [
        (Fraction(count, len(labels)), d(a, from_codes(ground_of(a), row)))
        for count, row in zip(np.bincount(group).tolist(), labels[firsts], strict=True)
    ]
    label = ("the mean from ", a, " to the relabellings of ", b)
    return Expression(d, d.mixture(weighted).parts, label)


@built_in(
    "constant-baseline",
    _GOSGENS,
    needs="partitions other than the top and the bottom",
    longer=(2, 4),
)
def constant_baseline(d: Valuation, a: Partition, *given: Partition) -> Iterator[Relation]:
    """the mean over relabellings is one constant, for all block sizes but the top and the bottom"""
    if not all(1 < len(p) < p.n for p in (a, *given)):
        return
    shapes = [from_codes(ground_of(a), cases.with_sizes(sizes)) for sizes in _inner_sizes(a.n)]
    x, y = given[1:] or (shapes[-1], shapes[-1])
    standard = _chance(d, x, y)
    for b in given[:1] or shapes:
        # The standard of each size is held in turn against that of the smallest.
        smallest = lettered([0, 0, 1])
        other = _chance(d, smallest, smallest) if (a, b) == (x, y) else standard
        yield (_chance(d, a, b) == other).about(a, b, x, y)


@built_in("span", _OURS, by_default=False, needs="the top")
def span(d: Valuation, c: Partition) -> Any:
    """d(top, bottom) = 1 − 1/n"""
    return d(c, d.bottom(c)) == d.worked_out(1 - 1 / d.points(c)) if c == d.top(c) else None


def _halves(a: Any, b: Any, s: Any) -> Any:
    return cases.block_count(s) == 2


@built_in(
    "concavity", _OURS, by_default=False, premise=_halves, needs="a third partition with two blocks"
)
def concavity(d: Valuation, a: Partition, b: Partition, s: Partition) -> Any:
    """n·d(a, b) ≥ |S|·d(a, b within S) + |T|·d(a, b within T), for any split into S and T"""
    return d(a, b) >= d.blockwise(a, b, within=s)


@built_in("influence", _OURS, by_default=False, needs="two points or more")
def influence(d: Valuation, a: Partition, b: Partition) -> Iterator[Relation]:
    """n·d(a, b) ≤ (n − 1)·d(a, b without x) + 1, for any point x"""
    for x in a.elements if a.n > 1 else ():
        rest = [other for other in a.elements if other != x]
        yield a.n * d(a, b) <= (a.n - 1) * d.restricted(a, b, rest) + 1


def _inner_sizes(n: int) -> list[tuple[int, ...]]:
    limits.CHECK_PAIRS.check(n)
    return list(cases.block_sizes(n))[1:-1]
