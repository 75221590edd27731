"""The exact domain: a claim's tree on one case, worked out with the ``d`` that a function gets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from partlat.lattice.partition import Partition
from partlat.metrics.claims.language.expressions import Decided, Expression, Relation
from partlat.metrics.claims.language.operators import (
    OPTIONS,
    PARTITION,
    Operator,
    lowered,
    meaning,
    operator_of,
)
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import OPPOSITE, TOP, Tree, variable
from partlat.metrics.claims.language.valuation import UndefinedError, Valuation
from partlat.metrics.claims.language.walk import Domain
from partlat.metrics.numbers.comparison import Number


class SimpleTruth(NamedTuple):
    """A simple statement that helped to decide a claim, with its two sides if they are numbers."""

    statement: Tree
    holds: bool
    relation: Relation | None = None


class Truth(NamedTuple):
    """Whether a statement holds, and those of its parts that are enough to show it."""

    holds: bool
    reasons: list[SimpleTruth]


class Assignment(Domain):
    """A partition for each variable. Numbers are Expressions, and statements are Truths."""

    def __init__(self, d: Valuation, variables: Sequence[str], case: Sequence[Partition]) -> None:
        super().__init__()
        self._d, self._like = d, case[0]  # with no variable, the case gives only a size
        self._variables = dict(zip(variables, case, strict=False))

    def partition(self, node: Tree) -> Partition:
        """The value of a partition's term."""
        found: Partition = self.value(node)
        return found

    def number(self, term: Tree) -> Number:
        """The value of a number, in the claim's base. It may raise UndefinedError."""
        return self._d.number(self.value(term))

    def decide(self, statement: Tree) -> Truth:
        """Whether a statement holds. It fails if it reaches an undefined term."""
        try:
            found: Truth = self.value(statement)
        except UndefinedError as error:
            self._d.undefined = error
            return Truth(False, [SimpleTruth(statement, False)])
        return found

    def named(self, tree: Tree) -> dict[Tree, Partition]:
        """Every partition that a claim speaks of, with its variables first."""
        terms = list(map(variable, tree.variables))
        for node in tree.walk():
            has_default = PARTITION in (OPTIONS[one] for one in operator_of(node).options)
            said = node.args[:-1] if has_default and node.args[-1] == TOP else node.args
            terms += [one for one in said if operator_of(one).kind == PARTITION]
        return {node: self.partition(node) for node in terms}

    def demands(self, statement: Tree) -> Iterator[Decided]:
        """What a statement asks. Comparisons stay undecided where they can, for the solver."""
        simple = meaning(statement)
        if statement.op == "implies":
            premise, conclusion = statement.args
            yield from self.demands(conclusion) if self.value(premise).holds else [Decided(True)]
        elif simple.op == "iff" and (plain := [one for one in simple.args if _needs_no_d(one)]):
            other = simple.args[simple.args[0] is plain[0]]
            yield from self.demands(other if self.value(plain[0]).holds else Tree("not", (other,)))
        elif simple.op == "not" and (inner := meaning(simple.args[0])).op == "compare":
            yield self._relation(inner, OPPOSITE[inner.value])
        elif simple.op == "and":
            for one in simple.args:
                yield from self.demands(one)
        elif simple.op == "compare":
            yield self._relation(simple, simple.value)
        else:
            yield Decided(self.value(simple).holds)

    def _relation(self, comparison: Tree, sign: str) -> Relation:
        left, right = map(self.value, comparison.args)
        return Relation(left, SIGNS[sign], right)

    # Partitions.

    def visit_variable(self, node: Tree) -> Partition:
        return self._variables[node.value]

    def visit_top(self, node: Tree) -> Partition:
        return self._d.top(self._like)

    def visit_bottom(self, node: Tree) -> Partition:
        return self._d.bottom(self._like)

    def visit_meet(self, node: Tree, a: Partition, b: Partition) -> Partition:
        return a & b

    def visit_join(self, node: Tree, a: Partition, b: Partition) -> Partition:
        return a | b

    # Numbers.

    def visit_d(self, node: Tree, a: Partition, b: Partition) -> Expression:
        return self._d.under(node.op, node.value, a, b) if node.value else self._d(a, b)

    visit_measure = visit_d

    def visit_entropy(self, node: Tree, a: Partition, given: Partition) -> Expression:
        return self._d.entropy(a, None if node.args[1] == TOP else given)

    def visit_blockwise(self, node: Tree, a: Partition, b: Partition, within: Partition) -> Any:
        return self._d.blockwise(a, b, within, node.value)

    def visit_n(self, node: Tree) -> Expression:
        return self._d.points(self._like)

    def visit_symbol(self, node: Tree) -> Expression:
        return self._d.symbol(node.value)

    def visit_sum(self, node: Tree, *quantities: Expression) -> Any:
        factors, constant = node.value
        total = self._d.mixture(zip(factors, quantities, strict=True))
        return total + constant if constant else total

    # A product with a known number stays linear in the distances, as the solver needs.

    def visit_product(self, node: Tree, x: Expression, y: Expression) -> Any:
        return x * y

    def visit_quotient(self, node: Tree, x: Expression, y: Expression) -> Any:
        return x / y

    def computes(self, entry: Operator) -> bool:
        return entry.exact is not None

    def apply(self, node: Tree, *values: Any) -> Any:
        entry = operator_of(node)
        if not self.computes(entry):
            return super().apply(node, *values)
        return (self._d.of_sizes if PARTITION in entry.takes else self._d.apply)(node.op, *values)

    # Statements.

    def visit_compare(self, node: Tree, left: Expression, right: Expression) -> Truth:
        holds = bool(relation := Relation(left, SIGNS[node.value], right))
        return Truth(holds, [SimpleTruth(node, holds, relation)])

    def visit_order(self, node: Tree, a: Partition, b: Partition) -> Truth:
        holds = a <= b if node.value == "<=" else a == b
        return Truth(holds, [SimpleTruth(node, holds)])

    def visit_not(self, node: Tree, inner: Truth) -> Truth:
        return Truth(not inner.holds, inner.reasons)

    def visit_iff(self, node: Tree, left: Truth, right: Truth) -> Truth:
        return Truth(left.holds == right.holds, left.reasons + right.reasons)

    def visit_and(self, node: Tree, parts: Iterator[Truth]) -> Truth:
        settling, reasons = node.op == "or", []
        for part in parts:
            if part.holds == settling:
                return part
            reasons += part.reasons
        return Truth(not settling, reasons)

    visit_or = visit_and

    def restate(self, statement: Tree, value: Truth) -> Truth:
        """The reasons in the claim's own words, and not in those of what they mean."""
        holds, reasons = value
        if statement.op == "implies":
            return value
        if meaning(statement).op == "compare":
            return Truth(holds, [reasons[0]._replace(statement=statement)])
        # One comparison that came out as the whole did tells enough, such as a loop's one corner.
        is_every_part = holds and meaning(statement).op == "and"
        worked = [] if is_every_part else [one for one in reasons if one.relation is not None][:1]
        return Truth(holds, [SimpleTruth(statement, holds), *worked])


def _needs_no_d(statement: Tree) -> bool:
    """Whether it can be decided without the claim's own metric."""
    return not any(map(uses_d, lowered(statement).walk()))


def uses_d(node: Tree) -> bool:
    """Whether a node of a lowered tree is measured by the claim's own metric."""
    return node.op == "blockwise" or (node.op == "d" and node.value is None)


def interpreted(
    tree: Tree, variables: Sequence[str], d: Valuation, *case: Partition
) -> Iterator[Decided]:
    """A claim as a statement's function, once its tree and its variables are given."""
    return Assignment(d, variables, case).demands(tree)
