"""A claim's text as its tree. The grammar is Python's, with two arrows."""

from __future__ import annotations

import ast
import difflib
import itertools
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

from partlat.lattice import limits
from partlat.lattice.errors import InputError, plural, warn
from partlat.metrics.claims.language.operators import (
    NUMBER,
    OPERATORS,
    OPTIONS,
    PARTITION,
    STATEMENT,
    Operator,
    operator_of,
)
from partlat.metrics.claims.language.printer import typed
from partlat.metrics.claims.language.scope import Measures, named, own_measures
from partlat.metrics.claims.language.syntax import ClaimText
from partlat.metrics.claims.language.tree import (
    BOTTOM,
    TOP,
    Named,
    Tree,
    combined,
    joined_by,
    negated,
    number,
    sum_of,
    variable,
)
from partlat.metrics.formulas.registry import measures as built_in_measures
from partlat.metrics.kinds.resolve import as_metric

MOST_DIGITS = 300  # of a numerator or a denominator, so that a float can show the number
MOST_DEGREE = 100  # the product of the exponents around a quantity
_LARGEST = 10**MOST_DIGITS
_TOO_LONG = f"a number may have at most {MOST_DIGITS} digits; take a simpler one"
_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ADVICE = {
    (PARTITION, NUMBER): ". Measure it, as d(a, b) and entropy(a) do",
    (PARTITION, STATEMENT): ". Say something of it, as a <= b does",
    (NUMBER, STATEMENT): ". Compare it with something, as d(a, b) <= 1 does",
    (STATEMENT, PARTITION): ". Join statements with `and` or `or`; & and | are for partitions",
}
_N = variable("n")


def is_claim(text: str) -> bool:
    """Whether some text is meant as a claim, and not as a name or a list of names."""
    return bool(re.search(r"[()<>=&|≤≥≠]|\s(?:in|between)\s", text))


def parse(text: str, measures: Measures = None) -> Tree:
    """The tree of a claim, or an InputError that points at the mistake.

    >>> parse("a <= b => d(a, b) == entropy(a, given=b)").op
    'implies'
    """
    tree = _parse_and_warn(text, STATEMENT, measures)
    for name in (name for name in tree.variables if name[0] in "tTbB" and name[2:].isalpha()):
        for meant in difflib.get_close_matches(name.lower(), ["top", "bottom"], n=1, cutoff=0.66):
            warn(f"{name!r} is a variable, for any partition; did you mean {meant!r}?")
    return tree


def parse_term(text: str, measures: Measures = None) -> Tree:
    """The tree of a number, such as ``d(a, b) / n``."""
    return _parse_and_warn(text, NUMBER, measures)


def parse_formula(text: str, letters: Mapping[str, Tree], example: str) -> Tree:
    """The tree of a number with any powers, in which names are these numbers, or else symbols."""
    return _FormulaParser(ClaimText(text, example), letters).whole(NUMBER)


def _parse_and_warn(text: str, kind: str, measures: Measures) -> Tree:
    tree, doubts = _parse(text, kind, tuple(own_measures(measures).values()))
    for doubt in doubts:
        warn(doubt)
    return tree


@lru_cache(maxsize=64)
def _parse(text: str, kind: str, measures: tuple[Named, ...]) -> tuple[Tree, list[str]]:
    source, own = ClaimText(text), {one.name: one for one in measures}
    try:
        return (parser := _Parser(source, own, _N)).whole(kind), parser.doubts
    except _NIsNumberError:
        return (parser := _Parser(source, own, number("n"))).whole(kind), parser.doubts


class _NIsNumberError(Exception):
    """The name n is a variable like any other, unless the claim needs it to be a number."""


def _kind(node: Tree) -> str:
    return operator_of(node).kind


def _functions() -> dict[str, Operator]:
    return {name: entry for name, entry in OPERATORS.items() if entry.example}


def _looks_like_statement(part: ast.expr) -> bool:
    match part:
        case ast.Call(ast.Name(name)):
            return name in OPERATORS and OPERATORS[name].kind == STATEMENT
    return not isinstance(part, ast.BinOp | ast.Name | ast.Constant)


def _degree(node: Tree) -> int:
    own = int(node.args[1].value[1]) if node.op == "power" else 1
    return own * max(map(_degree, node.args), default=1)


class _Parser:
    def __init__(self, source: ClaimText, measures: Mapping[str, Named], n: Tree) -> None:
        self._source, self._measures, self._n = source, measures, n
        self._called: set[str] = set()
        self.doubts: list[str] = []  # where the text may not say what was meant

    def fail(self, where: int | ast.expr | ast.keyword, message: str) -> NoReturn:
        self._source.fail(where, message)

    def whole(self, kind: str) -> Tree:
        expression = self._source.expression()
        calls = (one.func for one in ast.walk(expression) if isinstance(one, ast.Call))
        self._called = {one.id for one in calls if isinstance(one, ast.Name)}
        tree = self.read(expression, kind, 0)
        limits.CLAIM_VARIABLES.check(len(tree.variables))
        return tree

    def read(self, part: ast.expr, kind: str | None, depth: int) -> Tree:
        """A part of the claim, which must be of this kind, if one is given."""
        limits.CLAIM_DEPTH.check(depth)
        node = self._node(part, depth + 1)
        if node.op == "sum":
            for one in (*node.value[0], node.value[1]):
                if max(abs(one.numerator), one.denominator) > _LARGEST:
                    self.fail(part, _TOO_LONG)
        return self._of_kind(part, node, kind) if kind else node

    def _of_kind(self, part: ast.expr, node: Tree, kind: str) -> Tree:
        if (found := _kind(node)) == kind:
            return node
        if node == _N and kind == NUMBER:
            raise _NIsNumberError
        advice = _ADVICE.get((found, kind), "")
        if node == number("n") and kind == PARTITION:
            advice = ". Elsewhere n is the number of points, so give the variable another name"
        return self.fail(part, f"this is a {found}, where a {kind} is needed{advice}")

    def _node(self, part: ast.expr, depth: int) -> Tree:
        match part:
            case ast.Name(name):
                return self._name(part, name)
            case ast.Constant(value) if type(value) is int:
                return sum_of([], value)
            case ast.Constant(value) if type(value) is float:
                return sum_of([], Fraction(self._source.text[slice(*self._source.span(part))]))
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as op, right):
                args = tuple(self.read(one, PARTITION, depth) for one in (left, right))
                return Tree("meet" if isinstance(op, ast.BitAnd) else "join", args)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                return self._sum(part, depth)
            case ast.BinOp(left, ast.Mult() | ast.Div() | ast.Pow() as op, right):
                x, y = (self.read(one, NUMBER, depth) for one in (left, right))
                if isinstance(op, ast.Mult):
                    return _product(x, y)
                return (self._quotient if isinstance(op, ast.Div) else self._power)(part, x, y)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                sign = -1 if isinstance(op, ast.USub) else 1
                return combined((sign, self.read(operand, NUMBER, depth)))
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self.read(operand, STATEMENT, depth))
            case ast.BoolOp(ast.And(), values):
                return joined_by("and", [self.read(one, STATEMENT, depth) for one in values])
            case ast.BoolOp(ast.Or(), values):
                return self._arrows(values, depth)
            case ast.Compare(left, ops, rights):
                links = zip([left, *rights], ops, rights, strict=False)
                return joined_by("and", [self._comparison(*link, depth) for link in links])
            case ast.Call(ast.Name("between")):
                self.fail(part, "between is used with `in`, as in b in between(a, c)")
            case ast.Call(ast.Name(name)):
                return self._call(part, name, depth)
            case ast.Tuple(elements) if elements:
                self.fail(part, "join statements with `and`, and not with commas")
        listed = ", ".join(_functions())
        return self.fail(part, f"a claim takes variables, numbers, measures, and {listed}")

    def _name(self, part: ast.expr, name: str) -> Tree:
        if name in self._called:
            self.fail(part, f"{name} is a function in this claim; give the variable another name")
        return {"top": TOP, "bottom": BOTTOM, "n": self._n}.get(name) or variable(name)

    def _sum(self, part: ast.expr, depth: int) -> Tree:
        terms = []
        while isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add | ast.Sub):
            terms.append((-1 if isinstance(part.op, ast.Sub) else 1, part.right))
            part = part.left
        terms.append((1, part))
        return combined(*((sign, self.read(one, NUMBER, depth)) for sign, one in terms[::-1]))

    def _quotient(self, part: ast.BinOp, top: Tree, bottom: Tree) -> Tree:
        if bottom.args:
            return number("quotient", top, bottom)
        if not bottom.value[1]:
            self.fail(part.right, "this divides by zero")
        return combined((1 / Fraction(bottom.value[1]), top))

    def _power(self, part: ast.BinOp, base: Tree, exponent: Tree) -> Tree:
        if exponent.args or exponent.value[1] % 1:
            self.fail(
                part.right,
                "an exponent must be a whole number. For others, write the claim as a function",
            )
        k = abs(int(exponent.value[1]))
        if base.args:
            raised = number("power", base, sum_of([], k))
            if _degree(raised) > MOST_DEGREE:
                self.fail(part, f"a power may have a degree of at most {MOST_DEGREE}")
        else:
            constant = base.value[1]
            bits = max(abs(constant.numerator), constant.denominator).bit_length() - 1
            if k * bits > _LARGEST.bit_length():
                self.fail(part, _TOO_LONG)
            raised = sum_of([], constant**k)
        return self._quotient(part, sum_of([], 1), raised) if exponent.value[1] < 0 else raised

    def _arrows(self, values: list[ast.expr], depth: int) -> Tree:
        """Statements that Python saw joined by `or`, split at the loosest arrow among them."""
        spans, arrows = list(map(self._source.span, values)), self._source.arrows
        gaps = [range(before[1], after[0]) for before, after in itertools.pairwise(spans)]
        for op in ("iff", "implies"):
            found = [(k, at) for k, gap in enumerate(gaps, 1) for at in gap if arrows.get(at) == op]
            if len(found) > 1:
                self.fail(found[1][1], "two arrows of one kind need brackets, as in A => (B => C)")
            for k, at in found:
                if op == "implies" and not any(map(_looks_like_statement, values)):
                    self.fail(at, '=> means "implies"; write >= for "at least"')
                return Tree(op, (self._arrows(values[:k], depth), self._arrows(values[k:], depth)))
        return joined_by("or", [self.read(one, STATEMENT, depth) for one in values])

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, depth: int) -> Tree:
        if isinstance(op, ast.In | ast.NotIn):
            node = self._between(left, right, depth)
            return node if isinstance(op, ast.In) else negated(node)
        if type(op) not in _SIGNS:
            place = self._source.span(left)[1] + 1
            self.fail(place, 'write == for "equals", and != for "differs from"')
        first = self.read(left, None, depth)
        if _kind(first) == STATEMENT:
            self.fail(left, "this is a statement; to compare statements, write => or <=>")
        second = self.read(right, None, depth)
        if first == _N and _kind(second) == NUMBER:
            raise _NIsNumberError
        args = (first, self._of_kind(right, second, _kind(first)))
        return Tree("compare" if _kind(first) == NUMBER else "order", args, _SIGNS[type(op)])

    def _between(self, middle: ast.expr, ends: ast.expr, depth: int) -> Tree:
        match ends:
            case ast.Call(ast.Name(name)) if (
                node := self._call(ends, name, depth)
            ).op == "between":
                a, c = node.args
                return node._replace(args=(a, self.read(middle, PARTITION, depth), c))
        return self.fail(ends, "`in` is used with between, as in b in between(a, c)")

    def _call(self, part: ast.Call, name: str, depth: int) -> Tree:
        entry = _functions().get(name) or OPERATORS["measure"]
        example = entry.example or f"{name}(a, b)"
        measure = None if entry.example else self._measure(part.func, name, _functions())
        count = len(entry.takes)
        if len(part.args) < count or (len(part.args) > count and not entry.variadic):
            wanted = plural(count, entry.takes[0]) + (" or more" if entry.variadic else "")
            self.fail(part, f"{name} takes {wanted}, as in {example}")
        kinds = itertools.chain(entry.takes, itertools.repeat(entry.takes[-1]))
        args = [self.read(one, kind, depth) for one, kind in zip(part.args, kinds, strict=False)]
        options: dict[str, Any] = {}
        for one in part.keywords:
            if one.arg not in entry.options or one.arg in options:
                self.fail(one, f"{name} cannot take this option; an example is {example}")
            options[one.arg] = self._option(one.value, OPTIONS[one.arg], depth)
        value = measure or entry.value(options, len(args))
        args += [options.get(one, TOP) for one in entry.options if OPTIONS[one] == PARTITION]
        node = Tree(entry.name, tuple(args), value)
        if "given" in entry.options and not options and args[-2].op == "join":
            self._doubt_bar(part, node)
        return sum_of([(1, node)]) if entry.kind == NUMBER else node

    def _doubt_bar(self, part: ast.Call, node: Tree) -> None:
        """Proofs print H(a | b) for the conditional entropy, and H((a | b)) for that of a join."""
        (start, end), source = self._source.span(part), self._source
        if source.text[source.span(part.args[-1])[1] : end].count(")") == 1:
            *first, join, _ = node.args
            conditional = typed(node._replace(args=(*first, *join.args)))
            self.doubts.append(
                f"in {source.text[start:end]}, the bar is read as the common coarsening. "
                f'For "given", write {conditional}. For the coarsening, write {typed(node)}'
            )

    def _option(self, part: ast.expr, kind: str, depth: int) -> Any:
        match kind, part:
            case "partition", _:
                return self.read(part, PARTITION, depth)
            case "flag", ast.Constant(bool(value)):
                return value
            case "flag", _:
                self.fail(part, "this option is True or False")
            case "measure", ast.Name(name):
                return self._metric(part, name)
            case "measure", _:
                self.fail(part, "this option is a measure's name, as in metric=mirkin")
        constant = self.read(part, NUMBER, depth)
        if constant.args or abs(constant.value[1]) > MOST_DEGREE:
            self.fail(part, f"this option is a number from -{MOST_DEGREE} to {MOST_DEGREE}")
        return constant.value[1]

    def _metric(self, part: ast.expr, name: str) -> Named:
        found = self._measure(part, name, {})
        try:
            as_metric(found.given)
        except InputError as error:
            self.fail(part, str(error))
        return found

    def _measure(self, part: ast.expr, name: str, functions: Mapping[str, Operator]) -> Named:
        if name in self._measures:
            return self._measures[name]
        if name in built_in_measures:
            return named(name)
        known = [*functions, *self._measures, *built_in_measures]
        nearest = difflib.get_close_matches(name.lower(), known, 1, 0.7)
        if functions and name.startswith("dist"):
            nearest = ["d"]
        if nearest and nearest[0] in (*functions, *self._measures):
            self.fail(part, f"there is no function {name}; did you mean {nearest[0]}?")
        try:
            return named(name)
        except InputError as error:  # it knows the nearest name, and other libraries' names
            return self.fail(part, f"{str(error).rstrip('.')} (pass your own in `measures`)")


def _product(x: Tree, y: Tree) -> Tree:
    if x.args and y.args:
        return number("product", x, y)
    return combined((x.value[1], y) if y.args else (y.value[1], x))


class _FormulaParser(_Parser):
    def __init__(self, source: ClaimText, letters: Mapping[str, Tree]) -> None:
        super().__init__(source, {}, _N)
        self._letters = letters

    def _name(self, part: ast.expr, name: str) -> Tree:
        if name == "n":
            self.fail(part, "this formula cannot depend on n; for a symbol, take another letter")
        return self._letters.get(name) or number("symbol", value=name)

    def _power(self, part: ast.BinOp, base: Tree, exponent: Tree) -> Tree:
        if exponent.args or exponent.value[1] % 1:
            return number("power", base, exponent)
        return super()._power(part, base, exponent)
