"""A statement's function as a tree, found by running it on stand-ins for any partitions.

Wherever it asks whether a comparison is true, it is run again for each answer. If it looks at a
stand-in in any other way, such as for its blocks, it cannot be traced.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeAlias

from partlat.metrics.claims.language.expressions import Expression, Known, Relation
from partlat.metrics.claims.language.interpreter import Assignment
from partlat.metrics.claims.language.operators import OPERATORS
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import (
    BOTTOM,
    FALSE,
    TOP,
    TRUE,
    Named,
    Tree,
    joined_by,
    negated,
    sum_of,
    variable,
)
from partlat.metrics.claims.language.valuation import Valuation
from partlat.metrics.numbers.comparison import Number, compare_numbers

_MOST_RUNS = 64
_MOST_PARTS = 200  # demands of one run, and terms of one side
_MOST_NODES = 2_000  # of one quantity
_MOST_SIZE = 64  # variables in one partition's term

_Demands: TypeAlias = Callable[[Valuation, Any], Iterable[Relation | bool]]


class Trace(NamedTuple):
    """A function's tree, and whether the function always takes one path."""

    tree: Tree
    is_straight: bool


class _Untraceable(BaseException):
    """No ``except Exception`` of the statement's own can hide this."""


def _order(sign: str) -> Callable[[Any, Any], Any]:
    def compare(self: _StandIn, other: Any) -> bool:
        tracer = self._tracer
        a, b = tracer.term(self), tracer.term(other)
        if sign == "==" and a.op == "meet" and a.args[0] == b:
            return tracer.branch(Tree("order", a.args, "<="))
        return tracer.branch(Tree("order", (a, b), sign))

    return compare


def _operation(op: str) -> Callable[[Any, Any], Any]:
    def combine(self: _StandIn, other: Any) -> _StandIn:
        node = Tree(op, (self._node, self._tracer.term(other)))
        if sum(not one.args for one in node.walk()) > _MOST_SIZE:
            self._tracer.refuse()
        return _StandIn(self._tracer, node)

    return combine


class _StandIn:
    """Any partition. It can be combined, compared and measured, and nothing else."""

    def __init__(self, tracer: _Tracer, node: Tree) -> None:
        self._tracer, self._node = tracer, node

    def _refuse(self, *_: Any) -> NoReturn:
        self._tracer.refuse()

    @property
    def n(self) -> Expression:
        return self._tracer.points(self)

    def __len__(self) -> int:
        return self._tracer.length(self._node)

    common_refinement = __and__ = _operation("meet")
    common_coarsening = __or__ = _operation("join")
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_order, SIGNS)
    __getattr__ = __hash__ = __bool__ = __repr__ = __iter__ = _refuse
    __class__ = property(_refuse)  # which isinstance asks for


class _Tracer(Valuation):
    """The ``d`` of one run, which gives these answers, and then True to any further question."""

    def __init__(self, answers: dict[Tree, bool]) -> None:
        self.answers, self.has_refused = dict(answers), False

    def refuse(self, reason: str = "") -> NoReturn:
        self.has_refused = True
        raise _Untraceable

    def term(self, given: Any) -> Tree:
        return given._node if type(given) is _StandIn else self.refuse()

    def length(self, partition: Tree) -> int:
        """The number of blocks, for ``len``, which can only be a plain integer."""
        self.refuse()

    def _quantity(self, op: str, *args: Any, value: Any = None) -> Expression:
        return self._term(Known(Tree(op, tuple(map(self.term, args)), value)))

    def __call__(self, a: Any, b: Any) -> Expression:
        return self._quantity("d", a, b)

    def under(self, op: str, measure: Named, a: Any, b: Any) -> Expression:
        return self._quantity(op, a, b, value=measure)

    def points(self, like: Any) -> Expression:
        self.term(like)
        return self._quantity("n")

    def of_sizes(self, op: str, a: Any) -> Expression:
        return self._quantity(op, a)

    def has_equal_blocks(self, a: Any) -> bool:
        return self.branch(Tree("equal_blocks", (self.term(a),)))

    def symbol(self, name: str) -> Expression:
        return self._quantity("symbol", value=name)

    def log(self, x: Any) -> Expression:
        lifted = self.lifted(x)
        return self.refuse() if lifted is None else self.apply("log", lifted)

    def apply(self, op: str, *operands: Any) -> Expression:
        entry, node = OPERATORS[op], Tree(op, tuple(map(self._sum, operands)))
        if entry.requires and not _is_positive(node.args[entry.requires.argument]):
            self.require(entry, operands)
        if sum(1 for _ in node.walk()) > _MOST_NODES:
            self.refuse()
        return self._term(Known(node))

    def worked_out(self, expression: Expression) -> Expression:
        return expression

    def constant(self, expression: Expression) -> Number | None:
        total = self._sum(expression)
        return None if total.args else total.value[1]

    def _end(self, like: Any, node: Tree) -> _StandIn:
        self.term(like)
        return _StandIn(self, node)

    def top(self, like: Any) -> Any:
        return self._end(like, TOP)

    def bottom(self, like: Any) -> Any:
        return self._end(like, BOTTOM)

    def entropy(self, a: Any, given: Any = None) -> Expression:
        return self._quantity("entropy", a, self.top(a) if given is None else given)

    def blockwise(self, a: Any, b: Any, within: Any, power: Number = 1) -> Expression:
        return self._quantity("blockwise", a, b, within, value=power)

    def value(self, a: Any, b: Any) -> NoReturn:
        self.refuse()

    def in_own_unit(self, expression: Expression) -> NoReturn:
        self.refuse()

    def decide(self, relation: Relation) -> bool:
        question = self.statement(relation)
        if any(side.args for side in question.args):
            return self.branch(question)
        return relation.sign.admits(compare_numbers(*(side.value[1] for side in question.args)))

    def branch(self, question: Tree) -> bool:
        if len(self.answers) > _MOST_RUNS:
            self.refuse()
        return self.answers.setdefault(question, True)

    def statement(self, demand: Relation | bool) -> Tree:
        if not isinstance(demand, Relation):
            return TRUE if demand else FALSE
        sides = self._sum(demand.left), self._sum(demand.right)
        return Tree("compare", sides, demand.sign.text)

    def _sum(self, side: Expression) -> Tree:
        parts = [(factor, term.value) for factor, term in side.parts]
        if len(parts) > _MOST_PARTS:
            self.refuse()
        terms = [(factor, one) for factor, one in parts if isinstance(one, Tree)]
        return sum_of(terms, sum(k * one for k, one in parts if not isinstance(one, Tree)))


class _Follower(_Tracer):
    """The ``d`` of a run that gets its answers from one real case."""

    def __init__(self, values: Assignment) -> None:
        super().__init__({})
        self._values = values

    def branch(self, question: Tree) -> bool:
        return self._values.decide(question).holds

    def length(self, partition: Tree) -> int:
        return len(self._values.partition(partition))

    def points(self, like: Any) -> Any:
        return self.length(BOTTOM)


def looks_inside(demands: _Demands, variables: Sequence[str], values: Assignment) -> bool:
    """Whether a function, on one case, does anything that the elements' names could change."""
    tracer = _Follower(values)
    try:
        list(demands(tracer, tuple(_StandIn(tracer, variable(name)) for name in variables)))
    except (_Untraceable, Exception):
        return True
    return tracer.has_refused


def _is_positive(node: Tree) -> bool:
    """Whether a number is plainly above 0, so that dividing by it needs no question."""
    if node.op == "sum":
        factors, constant = node.value
        weights = [*factors, constant] if constant or not factors else factors
        return all(k > 0 for k in weights) and all(map(_is_positive, node.args))
    if node.op in ("product", "quotient", "power"):
        return all(map(_is_positive, node.args[: 1 if node.op == "power" else 2]))
    return node.op in ("n", "blocks")


def trace(demands: _Demands, variables: Sequence[str]) -> Trace | None:
    """The tree of whatever ``demands(d, case)`` asks, or None if it cannot be traced."""
    runs = 0

    def explore(answers: dict[Tree, bool]) -> Tree:
        nonlocal runs
        runs += 1
        tracer = _Tracer(answers)
        case = tuple(_StandIn(tracer, variable(name)) for name in variables)
        asked = []
        for demand in demands(tracer, case):
            asked.append(tracer.statement(demand))
            if len(asked) > _MOST_PARTS:
                tracer.refuse()
        if tracer.has_refused or runs > _MOST_RUNS:
            raise _Untraceable
        tree, path = joined_by("and", asked), list(tracer.answers.items())
        for k in reversed(range(len(answers), len(path))):
            question = path[k][0]
            tree = _either(question, tree, explore({**dict(path[:k]), question: False}))
        return tree

    try:
        tree = explore({})
    except (_Untraceable, Exception):
        return None  # if the fault is real, the search meets it again, and names the case
    return Trace(tree, runs == 1)


def _either(question: Tree, if_so: Tree, if_not: Tree) -> Tree:
    """One statement or the other, by the answer to a question, in the plainest form."""
    if if_so == if_not:
        return if_so
    if (if_so, if_not) in ((TRUE, FALSE), (FALSE, TRUE)):
        return question if if_so == TRUE else negated(question)
    if if_not == TRUE:
        return Tree("implies", (question, if_so))
    if if_so == TRUE:
        return joined_by("or", (question, if_not))
    if FALSE in (if_so, if_not):
        return joined_by(
            "and", (question, if_so) if if_not == FALSE else (negated(question), if_not)
        )
    both = Tree("implies", (question, if_so)), Tree("implies", (negated(question), if_not))
    return Tree("and", both)
