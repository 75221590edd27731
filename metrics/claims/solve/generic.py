"""An axiom's equations on arbitrary partitions of any number of points, in sympy.

Such a partition is the set of the variables whose common refinement it is. So the top is the empty
set, and a finer partition is a larger set.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import sympy

from partlat.metrics.claims.language.operators import meaning
from partlat.metrics.claims.language.tree import Tree, gap_of
from partlat.metrics.claims.language.walk import Domain, UnsupportedError
from partlat.metrics.claims.solve.block_formula import N
from partlat.metrics.numbers.comparison import to_sympy

Generic: TypeAlias = frozenset[str]
BOTTOM_MARK = "⊥"  # no variable has this name, and only the bottom holds it
K = sympy.Symbol("K", positive=True, integer=True)  # the number of equal blocks


class Clause(NamedTuple):
    """A ``conclusion`` that an axiom asks for wherever all its ``premises`` hold."""

    premises: tuple[Tree, ...]
    conclusion: Tree


class Sizes(NamedTuple):
    """What a formula may say of one partition."""

    blocks: Any
    largest_share: Any
    entropy: Any


def clauses(statement: Tree, premises: tuple[Tree, ...] = ()) -> Iterator[Clause]:
    """A statement as a list of implications, with no "and" left."""
    if statement.op == "and":
        for part in statement.args:
            yield from clauses(part, premises)
    elif statement.op == "implies":
        yield from clauses(statement.args[1], (*premises, *_conjuncts(statement.args[0])))
    elif (simpler := meaning(statement)) != statement:
        yield from clauses(simpler, premises)
    else:
        yield Clause(premises, statement)


def _conjuncts(statement: Tree) -> list[Tree]:
    if statement.op == "and":
        return [one for part in statement.args for one in _conjuncts(part)]
    return [statement]


def refinements(premise: Tree) -> list[tuple[Tree, ...]] | None:
    """The pairs (finer, coarser) that a premise asks for, or None if it asks for anything else."""
    if premise.op != "order":
        return None
    forward, backward = premise.args, premise.args[::-1]
    return {"<=": [forward], ">=": [backward], "==": [forward, backward]}.get(premise.value)


class GenericDomain(Domain, ABC):
    """Partitions as sets of names, and numbers as sympy expressions in the claim's base."""

    uniform: Generic | None = None  # a partition that is known to have K equal blocks

    def __init__(self, values: Mapping[str, Generic], log_base: Any) -> None:
        super().__init__()
        self.values, self.log_base = values, log_base
        self.top: Generic = frozenset()
        self.bottom: Generic = frozenset([BOTTOM_MARK]).union(*values.values())

    def gap(self, conclusion: Tree) -> Any:
        """An equation's left side minus its right."""
        if (conclusion.op, conclusion.value) != ("compare", "=="):
            raise UnsupportedError("it is not an equation")
        gap = self.value(gap_of(conclusion))
        if gap.has(sympy.Float):
            raise UnsupportedError("it holds a float")
        return gap

    def equal_blocks(self, x: Generic) -> Any:
        """The number of blocks, if they are known to be equal, or else None."""
        if x == self.top:
            return sympy.S.One
        return N if x == self.bottom else K if x == self.uniform else None

    def sizes(self, x: Generic) -> Sizes:
        """A partition's numbers, or symbols for them."""
        if (count := self.equal_blocks(x)) is not None:
            return Sizes(count, 1 / count, sympy.log(count))
        name = name_of(x)
        return Sizes(
            sympy.Symbol(f"blocks({name})", positive=True, integer=True),
            sympy.Symbol(f"largest_share({name})", positive=True),
            sympy.Symbol(f"H({name})", nonnegative=True),
        )

    @abstractmethod
    def distance(self, x: Generic, y: Generic) -> Any:
        """d(x, y)."""

    @abstractmethod
    def blockwise(self, x: Generic, y: Generic, within: Generic, power: Any) -> Any:
        """Σ share**power · d(x, y) over the blocks of a third partition."""

    def visit_variable(self, node: Tree) -> Generic:
        return self.values[node.value]

    def visit_top(self, node: Tree) -> Generic:
        return self.top

    def visit_bottom(self, node: Tree) -> Generic:
        return self.bottom

    def visit_meet(self, node: Tree, x: Generic, y: Generic) -> Generic:
        return self.bottom if BOTTOM_MARK in x | y else x | y

    def visit_d(self, node: Tree, x: Generic, y: Generic) -> Any:
        if node.value is not None:
            raise UnsupportedError("it names another metric")
        return self.distance(x, y)

    def visit_blockwise(self, node: Tree, x: Generic, y: Generic, within: Generic) -> Any:
        return self.blockwise(x, y, within, to_sympy(node.value))

    def visit_n(self, node: Tree) -> Any:
        return N

    def visit_blocks(self, node: Tree, x: Generic) -> Any:
        return getattr(self.sizes(x), node.op)

    visit_largest_share = visit_blocks

    def visit_entropy(self, node: Tree, x: Generic, given: Generic) -> Any:
        both = self.visit_meet(node, x, given)
        return (self.sizes(both).entropy - self.sizes(given).entropy) / self.log_base

    def visit_symbol(self, node: Tree) -> Any:
        return sympy.Symbol(node.value)

    def visit_sum(self, node: Tree, *terms: Any) -> Any:
        factors, constant = node.value
        products = (to_sympy(k) * term for k, term in zip(factors, terms, strict=True))
        return sympy.Add(to_sympy(constant), *products)

    def visit_product(self, node: Tree, left: Any, right: Any) -> Any:
        return left * right

    # sympy would cancel a term that has no value in some case, so each must be shown to have one.

    def visit_quotient(self, node: Tree, above: Any, below: Any) -> Any:
        any_real = {one: sympy.Dummy(real=True) for one in parameters(below)}
        if not below.xreplace(any_real).is_nonzero:
            raise UnsupportedError("it may divide by zero")
        return above / below

    def visit_power(self, node: Tree, base: Any, exponent: Any) -> Any:
        if not (base.is_positive or (exponent.is_Integer and exponent >= 0)):
            raise UnsupportedError("it may raise a number that is not positive to a power")
        return base**exponent

    def visit_log(self, node: Tree, x: Any) -> Any:
        if not x.is_positive:
            raise UnsupportedError("it may take the logarithm of a number that is not positive")
        return sympy.log(x) / self.log_base


def name_of(x: Generic) -> str:
    """What a partition is called within a symbol's name."""
    return "bottom" if BOTTOM_MARK in x else " & ".join(sorted(x)) or "top"


def parameters(expression: Any) -> set[Any]:
    """The user's own symbols, which are those that have no assumptions."""
    return {one for one in expression.free_symbols if one.is_real is None}
