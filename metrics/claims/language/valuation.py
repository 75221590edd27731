"""The ``d`` that an axiom's function is given, and on which a claim's tree is worked out."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, whole_number
from partlat.lattice.orders.lattices import lattice_of
from partlat.lattice.partition import Partition, PartitionLike, as_partitions, ground_of
from partlat.lattice.tables.contingency import Table, table_of
from partlat.metrics.claims.cases import alike_against, free_to_swap
from partlat.metrics.claims.language import arithmetic
from partlat.metrics.claims.language.expressions import Expression, Known, Relation
from partlat.metrics.claims.language.operators import OPERATORS, Operator
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.scope import named
from partlat.metrics.claims.language.signs import SIGNS
from partlat.metrics.claims.language.tree import Named, Tree, number
from partlat.metrics.core.metric import MeasureLike
from partlat.metrics.core.statistics import statistics_of
from partlat.metrics.kinds.resolve import as_measure, as_metric
from partlat.metrics.numbers.comparison import Number, as_constant, compare_numbers, has_symbols
from partlat.metrics.numbers.logsum import log_sum
from partlat.metrics.numbers.quantity import Quantity
from partlat.metrics.results.working import Distance, Line, Math, bare, line_text

_OPEN, _CLOSE = Math("(", "("), Math(")", ")")
_FIRST_SLOT = 0x4E00  # letters that stand for arguments while an operator is written


class NotLinearError(InputError):
    """A statement needs the value of a distance, which the solver does not have."""


class UndefinedError(InputError, ZeroDivisionError):
    """A term has no value in some case, which is then a counterexample. ``line`` says why."""

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self.line = line

    def __str__(self) -> str:
        return line_text(self.line)


class Distances(ABC):
    """The ``d`` that a conjecture receives. ``d(a, b)`` is a distance, which behaves as a number.

    Arithmetic, ``abs``, ``min``, ``max`` and comparisons keep it exact, and ``float`` does not.

    Examples
    --------
    >>> import partlat
    >>> partlat.check("vi", lambda d, a: d(d.top(a), a) == d.entropy(a), n=4).holds
    True
    >>> partlat.check("vi", lambda d, a, b: d.measure("mirkin", a, b) <= d(a, b), n=4).holds
    True
    """

    @abstractmethod
    def __call__(self, a: PartitionLike, b: PartitionLike) -> Any:
        """The distance from a to b."""

    @abstractmethod
    def measure(self, measure: MeasureLike, a: PartitionLike, b: PartitionLike) -> Any:
        """The value of another measure, to the base in use. An index keeps its own value."""

    def top(self, like: PartitionLike) -> Partition:
        """The one-block partition of the same elements."""
        return lattice_of(Partition(like)).top

    def bottom(self, like: PartitionLike) -> Partition:
        """The partition of the same elements into singletons."""
        return lattice_of(Partition(like)).bottom

    @abstractmethod
    def log(self, x: Any) -> Any:
        """The exact logarithm of a number or of a distance, to the base in use."""

    @abstractmethod
    def entropy(self, a: PartitionLike, given: PartitionLike = None) -> Any:
        """The exact entropy H(a), or the conditional H(a | given), to the base in use."""

    @abstractmethod
    def blocks(self, a: PartitionLike) -> Any:
        """The number of blocks. Unlike ``len(a)``, it lets ``prove`` read the function."""


class Valuation(Distances):
    """What the checker's, the solver's and the tracer's ``d`` share, beyond what users may call."""

    one = Known(1)
    sees_names = False
    undefined: UndefinedError | None = None  # the last that made a statement fail

    # Quantities of partitions.

    def __call__(self, a: PartitionLike, b: PartitionLike) -> Expression:
        if not (type(a) is type(b) is Partition and ground_of(a) is ground_of(b)):
            a, b = as_partitions(a, b)
        return Expression(self, ((1, Distance(a, b, self.value(a, b))),))

    def measure(self, measure: MeasureLike, a: PartitionLike, b: PartitionLike) -> Expression:
        return self.under("measure", named(measure), a, b)

    def under(self, op: str, measure: Named, a: PartitionLike, b: PartitionLike) -> Expression:
        """A named measure's own value if ``op`` is "measure", or its distance if it is "d"."""
        a, b = as_partitions(a, b)
        known = self.term_under(Tree(op, (), measure), a, b)
        written = partial(_written, op, (a, b), measure)
        return self._term(replace(known, written=written))

    def entropy(self, a: PartitionLike, given: PartitionLike = None) -> Expression:
        if given is None:
            a = Partition(a)
        else:
            a, given = as_partitions(a, given)
        inside: Line = (a,) if given is None else (a, " given ", given)
        table = self.table(a, self.top(a) if given is None else given)
        value = statistics_of(table, exact=True).rows_given_columns
        line: Line = (Math("H(", "H("), *inside, _CLOSE)
        return self._term(Known(self.in_base(value), lambda: line, is_logarithm=True))

    def points(self, like: Partition) -> Expression:
        """The number of points."""
        return self._term(
            Known(like.n * self.one.value, partial(_written, "n", ()), OPERATORS["n"])
        )

    def blocks(self, a: PartitionLike) -> Expression:
        return self.of_sizes("blocks", a)

    def of_sizes(self, op: str, a: PartitionLike) -> Expression:
        """An operator of the table that is a function of a partition's block sizes."""
        entry, a = OPERATORS[op], Partition(a)
        value = self._result(entry, [self.table(a, a).row_sizes.tolist()])
        return self._term(
            Known(value, partial(_written, op, (a,)), entry, is_logarithm=entry.is_logarithm)
        )

    def has_equal_blocks(self, a: Partition) -> bool:
        """Whether all the blocks have one size, or one weight."""
        return len(set(self.shares(a))) == 1

    def table(self, a: Partition, b: Partition) -> Table:
        """The contingency table, with the elements' weights in it if they have any."""
        return table_of(a, b)

    def shares(self, a: Partition) -> list[Fraction]:
        """Each block's share of the points, or of their weight."""
        table = self.table(a, a)
        return [Fraction(size, table.n) for size in table.row_sizes.tolist()]

    def blockwise(
        self, a: Partition, b: Partition, within: Partition, power: Number = 1
    ) -> Expression:
        """The distances from a to b in each block of a third, each times a power of its share."""
        weights = (arithmetic.power(share, power) for share in self.shares(within))
        distances = (self.restricted(a, b, block) for block in within.blocks)
        return self.mixture(list(zip(weights, distances, strict=True)))

    def restricted(self, a: Partition, b: Partition, elements: Iterable[Any]) -> Expression:
        """The distance on some of the elements."""
        return self(a.restrict(elements), b.restrict(elements))

    def shortest_path(self, a: Partition, b: Partition) -> Expression:
        """The length of a geodesic."""
        self.refuse()

    # Arithmetic.

    def log(self, x: Any) -> Expression:
        if type(x) is not int and (lifted := self.lifted(x)) is not None:
            return self.apply("log", lifted)
        k = whole_number("the argument of d.log", x, 1)
        line = (Math(f"log {k}", rf"\log {k}"),)
        return self._term(Known(self.in_base(log_sum([(k, 1)])), lambda: line, is_logarithm=True))

    def symbol(self, name: str) -> Expression:
        """A sympy symbol, with no assumptions."""
        import sympy

        return Expression(self, ((as_constant(sympy.Symbol(name)), self.one),))

    def apply(self, op: str, *operands: Any) -> Expression:
        """An operator of the table on some expressions, as a single term."""
        entry = OPERATORS[op]
        self.require(entry, operands)
        value, margin = self.compute(entry, operands)
        is_logarithm = entry.is_logarithm or (entry.keeps_unit and any(map(in_nats, operands)))
        written = partial(_written, op, operands)
        return self._term(
            Known(value, written, entry, operands, is_logarithm=is_logarithm, margin=margin)
        )

    def compute(
        self, entry: Operator, operands: Sequence[Expression]
    ) -> tuple[Number, float | None]:
        """An operator's value, and how far off that may be if it is a float."""
        read = self.in_own_unit if entry.keeps_unit else self.number
        return self._result(entry, list(map(read, operands))), None

    def require(self, entry: Operator, operands: Sequence[Expression]) -> None:
        """Raise UndefinedError unless an operator has a value here."""
        if entry.requires:
            argument, sign, failure = entry.requires
            if not self.decide(Relation(operands[argument], SIGNS[sign], Expression(self, ()))):
                raise UndefinedError((*_written(entry.name, operands), f" {failure}"))

    def _result(self, entry: Operator, arguments: Sequence[Any]) -> Number:
        """An operator's value, in the unit of the distances."""
        assert entry.exact is not None
        value = entry.exact(*arguments)
        if entry.keeps_unit:
            return value
        return self.in_base(value) if entry.is_logarithm else value * self.one.value

    def worked_out(self, expression: Expression) -> Expression:
        """An expression with no distance in it, which the working will show by its value alone."""
        value, is_log = self.in_own_unit(expression), in_nats(expression)
        return self._term(Known(value, lambda: (bare(Quantity(value), True),), is_logarithm=is_log))

    def _term(self, known: Known) -> Expression:
        return Expression(self, ((1, known),))

    def mixture(self, scaled: Iterable[tuple[Number, Expression]]) -> Expression:
        """Expressions, each times a factor, added up."""
        parts = (part for k, one in scaled for part in (one.parts if k == 1 else (one * k).parts))
        return Expression(self, tuple(parts))

    def lifted(self, given: Any) -> Expression | None:
        """An expression as it is, a number as an expression, or else None."""
        if isinstance(given, Expression):
            return given
        value = as_constant(given)
        return None if value is None else Expression(self, ((value, self.one),) if value else ())

    def constant(self, expression: Expression) -> Number | None:
        """An expression's number, if it is to be a mere factor in a product."""
        return None if any(expression.distances()) else self.number(expression)

    # What each kind of d defines for itself.

    @abstractmethod
    def value(self, a: Partition, b: Partition) -> Any:
        """The distance, or what stands for it."""

    def term_under(self, quantity: Tree, a: Partition, b: Partition) -> Known:
        """The value of a "d" or a "measure" that has a name, in the unit of the distances."""
        metric = (as_metric if quantity.op == "d" else as_measure)(quantity.value.given)
        value = metric(a, b)
        return Known(value, measured=(a, b, metric.quantity(value)))

    @abstractmethod
    def decide(self, relation: Relation) -> bool:
        """Whether a comparison is true."""

    def in_base(self, logarithm: Number) -> Number:
        """A natural logarithm in the unit of the distances."""
        return logarithm

    def in_own_unit(self, expression: Expression) -> Number:
        """An expression's value, in the unit of the distances."""
        return self.refuse() if any(expression.distances()) else expression.value

    def number(self, expression: Expression) -> Number:
        """The same in the unit that the user sees."""
        value = self.in_own_unit(expression)
        return value if self.one.value == 1 else value / self.one.value

    def rounded(self, expression: Expression) -> float:
        """The same as a float, which costs the verdict its exactness."""
        self.refuse()

    def alike(self, a: Partition, labels: Ints) -> tuple[Ints, Ints]:
        """Group rows of labels that must be equally far from ``a``, as ``alike_against`` does."""
        if self.sees_names:
            return np.arange(len(labels)), np.arange(len(labels))
        return alike_against(free_to_swap(a.labels), labels)

    def note_plain_truth(self) -> None:
        """Note that the statement gave a truth value of its own, which floats may have decided."""

    def refuse(self, reason: str = "it needs the values of the distances") -> NoReturn:
        """Stop at something that this kind of ``d`` cannot do."""
        raise NotLinearError(reason)


class Constants(Valuation):
    """The ``d`` of a formula that measures nothing, such as the q of A4(q)."""

    def value(self, a: Partition, b: Partition) -> NoReturn:
        self.refuse()

    def constant(self, expression: Expression) -> None:
        return None  # so that every divisor comes to `require`

    def require(self, entry: Operator, operands: Sequence[Expression]) -> None:
        """Nothing is assumed of a symbol, so a term must be defined for all its values."""
        limited = operands[entry.requires.argument] if entry.requires else None
        if entry.name == "power":
            k = operands[1].value
            limited = None if isinstance(k, int | Fraction) and k % 1 == 0 else operands[0]
        if limited is not None and has_symbols(limited.value):
            raise InputError(
                f"{line_text(_written(entry.name, operands))} may have no value for some values of "
                "its symbols. Put numbers in their place, or one symbol for the whole, as in A4(p)"
            )
        super().require(entry, operands)

    def decide(self, relation: Relation) -> bool:
        return relation.sign.admits(compare_numbers(relation.left.value, relation.right.value))


def in_nats(expression: Expression) -> bool:
    """Whether some term of an expression is a logarithm."""
    return any(isinstance(term, Known) and term.is_logarithm for _, term in expression.parts)


def _written(op: str, operands: Sequence[Partition | Expression], value: Any = None) -> Line:
    """An operator as the table writes it, with partitions or expressions as its arguments."""
    slots = [chr(_FIRST_SLOT + k) for k in range(len(operands))]
    shown = as_math(Tree(op, tuple(number("symbol", value=slot) for slot in slots), value))
    pattern = f"([{''.join(slots)}])" if slots else "(?!)"
    line: list[Any] = []
    # LaTeX sets such a letter as text, and what takes its place is mathematics.
    in_latex = re.split(rf"\\text\{{{pattern}\}}", shown.latex)
    pieces = zip(re.split(pattern, shown.text), in_latex, strict=True)
    for k, (text, latex) in enumerate(pieces):
        if k % 2 == 0:
            line.append(Math(text, latex))
        elif isinstance(operand := operands[slots.index(text)], Partition):
            line.append(operand)
        else:
            line += operand.written() if OPERATORS[op].example else _bracketed(operand)
    return tuple(piece for piece in line if piece != Math("", ""))


def _bracketed(expression: Expression) -> Line:
    """An expression, in brackets unless it is a whole number or a single call."""
    line, (factor, term) = expression.written(), (*expression.parts, (0, None))[0]
    if len(expression.parts) > 1:
        is_simple = False
    elif term is None or term is expression.d.one:
        is_simple = line_text(line).isdigit()
    else:
        is_simple = factor == 1 and (isinstance(term, Distance) or not term.inside)
    return line if is_simple else (_OPEN, *line, _CLOSE)
