"""The expression tree of a claim, which text, traced functions and built-in axioms all become."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Named:
    """A measure that a claim names. ``given`` is the Measure or the function."""

    name: str
    given: Any = field(hash=False, repr=False)


class Tree(NamedTuple):
    """An operator ``op`` on some ``args``. ``operators.py`` has each one, and what ``value`` holds.

    A node is a partition, a number or a statement. Wherever a number is needed there is a "sum",
    and every other kind of number, called a quantity, is a term of one.
    """

    op: str
    args: tuple[Tree, ...] = ()
    value: Any = None

    def walk(self) -> Iterator[Tree]:
        """Every node, with the parts before the whole."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables' names, in alphabetical order."""
        names = {node.value for node in self.walk() if node.op == "variable"}
        return tuple(sorted(names, key=lambda name: (name.casefold(), name)))


TOP, BOTTOM, TRUE, FALSE = Tree("top"), Tree("bottom"), Tree("and"), Tree("or")
Term: TypeAlias = tuple[Fraction | int, Tree]


def variable(name: str) -> Tree:
    """The partition of a name."""
    return Tree("variable", (), name)


def meet(*partitions: Tree) -> Tree:
    """The common refinement of any number of partitions."""
    first, *rest = [one for one in partitions if one != TOP] or [TOP]
    for one in rest:
        first = Tree("meet", (first, one))
    return first


def distance(a: Tree, b: Tree, metric: Named | None = None) -> Tree:
    """The quantity d(a, b), under the claim's own metric unless another is named."""
    return Tree("d", (a, b), metric)


def sum_of(terms: Iterable[Term], constant: Fraction | int = 0) -> Tree:
    """Quantities, each times a factor, plus a constant."""
    listed = list(terms)
    factors = tuple(factor for factor, _ in listed)
    return Tree("sum", tuple(quantity for _, quantity in listed), (factors, constant))


def number(op: str, *args: Tree, value: Any = None) -> Tree:
    """One quantity, as a sum."""
    return sum_of([(1, Tree(op, args, value))])


def terms_of(total: Tree) -> list[Term]:
    """The factors and quantities of a sum, without its constant."""
    return list(zip(total.value[0], total.args, strict=True))


def combined(*scaled: Term) -> Tree:
    """Sums, each times a factor, as one sum."""
    terms = [(k * factor, one) for k, total in scaled for factor, one in terms_of(total)]
    return sum_of(terms, sum(k * total.value[1] for k, total in scaled))


def gap_of(comparison: Tree) -> Tree:
    """The left side minus the right."""
    return combined((1, comparison.args[0]), (-1, comparison.args[1]))


def joined_by(op: str, statements: Iterable[Tree]) -> Tree:
    """Statements joined by "and" or by "or", with no needless nesting."""
    flat = tuple(part for one in statements for part in (one.args if one.op == op else (one,)))
    return flat[0] if len(flat) == 1 else Tree(op, flat)


def negated(statement: Tree) -> Tree:
    """The opposite statement."""
    return statement.args[0] if statement.op == "not" else Tree("not", (statement,))
