"""The table of operators. The parser, the printer, the tracer and every domain read it.

A new operator is one entry. It gives its ``meaning`` in operators that exist; or it is a function
of numbers, with ``exact`` and ``floats``; or it is a function of one partition's block sizes, with
``exact``. The few entries that have neither are the primitives, which each domain defines.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from partlat.lattice import limits
from partlat.lattice.errors import InputError
from partlat.metrics.claims.language import arithmetic, notation
from partlat.metrics.claims.language.notation import Infix
from partlat.metrics.claims.language.tree import (
    Named,
    Tree,
    combined,
    distance,
    joined_by,
    meet,
    negated,
    number,
    sum_of,
)
from partlat.metrics.formulas.registry import measures
from partlat.metrics.numbers.comparison import logarithm

PARTITION, NUMBER, STATEMENT = "partition", "number", "statement"
_ZERO = sum_of([])


class Requirement(NamedTuple):
    """The ``sign`` in which an argument must stand to 0, and what a claim does if it does not."""

    argument: int
    sign: str
    failure: str


@dataclass(frozen=True)
class Operator:
    """One kind of node: a partition, a number or a statement, which ``takes`` some of those."""

    name: str
    kind: str
    takes: tuple[str, ...] = ()
    _: KW_ONLY
    variadic: bool = False  # it takes any more of the last kind
    example: str = ""  # a claim may call by name just those that have one
    options: tuple[str, ...] = ()  # see OPTIONS
    # The node's value, from the options that a call gave and its count of arguments.
    value: Callable[[Mapping[str, Any], int], Any] = lambda options, _: options.get("metric")
    write: notation.Write = notation.call
    binding: int = notation.CALL
    meaning: Callable[[Tree], Tree | None] | None = None  # None from it leaves a node as it is
    exact: Callable[..., Any] | None = None  # of Numbers, or of a partition's block sizes
    floats: Callable[..., Any] | None = None  # of arrays; monotone in each argument by itself
    requires: Requirement | None = None
    is_logarithm: bool = False  # so it is in nats, and follows the claim's base
    keeps_unit: bool = False  # scaling every argument scales it alike


# What each option takes. One that is a partition is a last argument, which is the top by default.
OPTIONS = {
    "given": PARTITION,
    "within": PARTITION,
    "metric": "measure",
    "ordered": "flag",
    "closed": "flag",
    "power": "constant",
}
OPERATORS: dict[str, Operator] = {}


def add(*entries: Operator) -> None:
    """Put operators in the table."""
    OPERATORS.update((entry.name, entry) for entry in entries)


def operator_of(node: Tree) -> Operator:
    """A node's entry in the table."""
    try:
        return OPERATORS[node.op]
    except KeyError:
        raise InputError(f"the language of claims has no operator {node.op!r}") from None


def _infix(name: str, kind: str, binding: int, *signs: str, empty: str = "", **rest: Any) -> Any:
    write = Infix((signs[0], signs[1], signs[2]), binding, empty)
    return Operator(name, kind, (kind, kind), write=write, binding=binding, **rest)


# Partitions. A variable's value is its name.

add(
    Operator("variable", PARTITION, write=notation.name),
    Operator("top", PARTITION, write=notation.keyword),
    Operator("bottom", PARTITION, write=notation.keyword),
    _infix("meet", PARTITION, notation.MEET, " & ", " & ", r" \wedge "),
    _infix("join", PARTITION, notation.JOIN, " | ", " | ", r" \vee "),
)


# Numbers that measure partitions. The value of "measure" is a Named, and so is that of "d" if it is
# under another metric than the claim's.


def _mutual_information(node: Tree) -> Tree:
    a, b, given = node.args
    return sum_of([(1, Tree("entropy", (a, given))), (-1, Tree("entropy", (a, meet(b, given))))])


_PURITY = Named("purity", measures["purity"])
_ONE, _TWO = (PARTITION,), (PARTITION, PARTITION)
add(
    Operator("d", NUMBER, _TWO, example="d(a, b)", options=("metric",), write=notation.distance),
    Operator("measure", NUMBER, _TWO),
    Operator(
        "entropy",
        NUMBER,
        _ONE,
        example="entropy(a, given=b)",
        options=("given",),
        write=notation.conditional("H"),
    ),
    Operator(
        "mutual_information",
        NUMBER,
        _TWO,
        example="mutual_information(a, b, given=c)",
        options=("given",),
        write=notation.conditional("I"),
        meaning=_mutual_information,
    ),
    Operator(
        "blockwise",
        NUMBER,
        _TWO,
        example="blockwise(a, b, within=c, power=2)",
        options=("within", "power"),
        value=lambda options, _: options.get("power", 1),
        write=notation.blockwise,
    ),
    Operator("n", NUMBER, write=notation.keyword),
    Operator("blocks", NUMBER, _ONE, example="blocks(a)", exact=len),
    Operator(
        "largest_share",
        NUMBER,
        _ONE,
        example="largest_share(a)",
        meaning=lambda node: number("measure", node.args[0], Tree("top"), value=_PURITY),
        exact=lambda sizes: Fraction(max(sizes), sum(sizes)),
    ),
)


# Arithmetic. The value of a sum is its factors and its constant. A symbol, whose value is its name,
# stands only in the formula of an axiom such as A4(q).


def _minimum(node: Tree) -> Tree:
    return combined((-1, number("max", *(combined((-1, one)) for one in node.args))))


def _absolute(node: Tree) -> Tree:
    return number("max", node.args[0], combined((-1, node.args[0])))


def _power(node: Tree) -> Tree | None:
    """A whole power as products, by squaring."""
    base, exponent = node.args
    k = exponent.value[1]
    if exponent.args or not isinstance(k, int | Fraction) or k % 1 or k < 0:
        return None
    if k < 2:
        return base if k else sum_of([], 1)
    halves = (number("power", base, sum_of([], half)) for half in (k // 2, k - k // 2))
    return number("product", *halves)


_EXTREME: dict[str, Any] = {
    "variadic": True,
    "write": notation.standard_function,
    "keeps_unit": True,
}
add(
    Operator("sum", NUMBER, (NUMBER,), variadic=True, write=notation.total, binding=notation.SUM),
    Operator("symbol", NUMBER, write=notation.name),
    _infix(
        "product",
        NUMBER,
        notation.PRODUCT,
        *(" * ", "·", r" \cdot "),
        exact=operator.mul,
        floats=np.multiply,
    ),
    Operator(
        "quotient",
        NUMBER,
        (NUMBER, NUMBER),
        write=notation.quotient,
        binding=notation.PRODUCT,
        exact=arithmetic.quotient,
        floats=np.divide,
        requires=Requirement(1, "!=", "divides by zero"),
    ),
    Operator(
        "power",
        NUMBER,
        (NUMBER, NUMBER),
        write=notation.power,
        binding=notation.POWER,
        meaning=_power,
        exact=arithmetic.power,
    ),
    Operator(
        "log",
        NUMBER,
        (NUMBER,),
        example="log(n)",
        write=notation.standard_function,
        exact=logarithm,
        floats=np.log,
        requires=Requirement(0, ">", "takes the logarithm of a number that is not positive"),
        is_logarithm=True,
    ),
    Operator(
        "max",
        NUMBER,
        (NUMBER, NUMBER),
        example="max(d(a, b), d(b, c))",
        exact=max,
        floats=np.maximum,
        **_EXTREME,
    ),
    Operator(
        "min",
        NUMBER,
        (NUMBER, NUMBER),
        example="min(d(a, b), d(b, c))",
        meaning=_minimum,
        exact=min,
        **_EXTREME,
    ),
    Operator(
        "abs",
        NUMBER,
        (NUMBER,),
        example="abs(d(a, b) - d(b, c))",
        write=notation.absolute,
        meaning=_absolute,
        exact=abs,
        keeps_unit=True,
    ),
)


# Simple statements. The value of "compare" and of "order" is the sign, that of "between" is a
# metric as for "d", and that of "collinear" is the kind of line and such a metric.


def _order(node: Tree) -> Tree | None:
    _, args, sign = node
    if sign in ("<=", "=="):
        return None
    if sign == "!=":
        return negated(Tree("order", args, "=="))
    at_most = Tree("order", args if "<" in sign else args[::-1], "<=")
    return at_most if "=" in sign else Tree("and", (at_most, Tree("order", args, "!=")))


def _straight(points: Sequence[Tree], metric: Named | None) -> Tree:
    legs = sum_of((1, distance(a, b, metric)) for a, b in itertools.pairwise(points))
    return Tree("compare", (legs, sum_of([(1, distance(points[0], points[-1], metric))])), "==")


def _straight_turns(loop: Sequence[Tree], metric: Named | None) -> Iterator[Tree]:
    """No corner at any point of a loop, where neighbours that are equal count once."""
    for start in range(len(loop)):
        before, here, *ahead = (*loop[start:], *loop[: start + 1])
        for k, after in enumerate(ahead):
            repeats = [Tree("order", (here, one), "==") for one in ahead[:k]]
            ends = [Tree("order", (here, one), "!=") for one in (before, after)]
            turn = Tree("between", (before, here, after), metric)
            yield Tree("implies", (Tree("and", (*repeats, *ends)), turn))


def _collinear(node: Tree) -> Tree:
    kind, metric = node.value
    if kind == "ordered":
        return _straight(node.args, metric)
    if kind == "closed":
        return joined_by("and", _straight_turns(node.args, metric))
    orders = itertools.permutations(node.args)
    return joined_by("or", (Tree("collinear", one, ("ordered", metric)) for one in orders))


def _kind_of_line(options: Mapping[str, Any], count: int) -> tuple[str, Named | None]:
    kind = next((one for one in ("closed", "ordered") if options.get(one)), "any order")
    if kind != "ordered":
        (limits.CLAIM_LOOP if kind == "closed" else limits.CLAIM_ORDERS).check(count)
    return kind, options.get("metric")


def _independent(node: Tree) -> Tree:
    return Tree("compare", (number("mutual_information", *node.args), _ZERO), "==")


def _equal_blocks(node: Tree) -> Tree:
    """Only K equal blocks have the entropy log K."""
    (a,) = node.args
    sides = number("entropy", a, Tree("top")), number("log", number("blocks", a))
    return Tree("compare", sides, "==")


_SIGNED: dict[str, Any] = {"write": notation.comparison, "binding": notation.COMPARISON}
add(
    Operator("compare", STATEMENT, (NUMBER, NUMBER), **_SIGNED),
    Operator("order", STATEMENT, _TWO, meaning=_order, **_SIGNED),
    Operator(
        "between",  # a call gives the two ends, and `in` puts the third between them
        STATEMENT,
        _TWO,
        example="b in between(a, c)",
        options=("metric",),
        write=notation.between,
        binding=notation.COMPARISON,
        meaning=lambda node: _straight(node.args, node.value),
    ),
    Operator(
        "collinear",
        STATEMENT,
        (PARTITION, PARTITION, PARTITION),
        variadic=True,
        example="collinear(a, b, c, ordered=True)",
        options=("ordered", "closed", "metric"),
        value=_kind_of_line,
        write=notation.collinear,
        meaning=_collinear,
    ),
    Operator(
        "independent",
        STATEMENT,
        _TWO,
        example="independent(a, b, given=c)",
        options=("given",),
        write=notation.conditional(),
        meaning=_independent,
    ),
    Operator("equal_blocks", STATEMENT, _ONE, example="equal_blocks(a)", meaning=_equal_blocks),
)


# Logic. With no arguments, "and" asks nothing and "or" cannot be met.

_AND, _OR = ((f" {one} ", f" {one} ", rf"\ \text{{ {one} }}\ ") for one in ("and", "or"))
add(
    _infix("and", STATEMENT, notation.AND, *_AND, empty="0 == 0", variadic=True),
    _infix("or", STATEMENT, notation.OR, *_OR, empty="0 == 1", variadic=True),
    Operator("not", STATEMENT, (STATEMENT,), write=notation.negation, binding=notation.NOT),
    _infix("iff", STATEMENT, notation.IFF, " <=> ", " <=> ", r" \iff "),
    _infix(
        "implies",
        STATEMENT,
        notation.IMPLIES,
        *(" => ", " => ", r" \implies "),
        meaning=lambda node: Tree("or", (negated(node.args[0]), node.args[1])),
    ),
)


@lru_cache(maxsize=1 << 10)
def meaning(node: Tree) -> Tree:
    """What a node says, in simpler operators, or the node itself if there are none."""
    simpler = operator_of(node).meaning
    return (simpler and simpler(node)) or node


def lowered(statement: Tree) -> Tree:
    """A statement in only "and", "or", "not", "iff", "compare", and "order" with <= or ==."""
    while (simpler := meaning(statement)) != statement:
        statement = simpler
    if statement.op in ("compare", "order"):
        return statement
    return Tree(statement.op, tuple(map(lowered, statement.args)))


def guarded(statement: Tree) -> Tree:
    """The same statement, but plainly false wherever it would reach an undefined term.

    The conditions come first, so reading it from left to right reaches no such term.
    """
    conditions = where_reached(statement, _requirement)
    return joined_by("and", (*conditions, statement)) if conditions else statement


def _requirement(node: Tree) -> Tree | None:
    needs = operator_of(node).requires
    return Tree("compare", (node.args[needs.argument], _ZERO), needs.sign) if needs else None


def where_reached(node: Tree, condition_of: Callable[[Tree], Tree | None]) -> list[Tree]:
    """The condition of each part that has one, in order, asked only where reading reaches it."""
    found: list[Tree] = []
    for k, one in enumerate(node.args):
        own = where_reached(one, condition_of)
        if own and k and node.op in ("and", "or", "implies"):
            earlier = node.args[:k]
            reached = joined_by("and", map(negated, earlier) if node.op == "or" else earlier)
            own = [Tree("implies", (reached, joined_by("and", own)))]
        found += own
    if condition := condition_of(node):
        found.append(condition)
    return list(dict.fromkeys(found))
