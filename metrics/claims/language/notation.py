"""The ways in which an operator is written. Each entry of the table of operators picks one."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias

from partlat.metrics.claims.language.tree import TOP, Named, Tree, terms_of
from partlat.metrics.numbers import printing
from partlat.metrics.results.latex import math_name

TYPED, TEXT, LATEX = range(3)  # as a claim is typed, as a proof prints it, and for a paper
# How tightly operators bind, from the loosest.
IFF, IMPLIES, OR, AND, NOT, COMPARISON, JOIN, MEET, SUM, PRODUCT, POWER, CALL = range(12)

_SUMS = (printing.CODE, printing.TEXT, printing.LATEX)
_SIGNS = {
    "==": ("==", "=", "="),
    "!=": ("!=", "≠", r"\ne"),
    "<=": ("<=", "≤", r"\le"),
    ">=": (">=", "≥", r"\ge"),
}


class Writer(Protocol):
    """What writes the parts of a node."""

    style: int
    names: Mapping[str, str]  # an author's own, for some variables
    brackets_joins: bool

    def __call__(self, node: Tree, least: int = 0) -> str:
        """A node, in brackets unless it binds at least so tightly."""


Write: TypeAlias = Callable[[Tree, Writer], str]


def word(text: str, writer: Writer) -> str:
    """Words, which LaTeX sets upright."""
    return rf"\text{{{text}}}" if writer.style == LATEX and text else text


def _function_name(name: str, writer: Writer) -> str:
    return rf"\mathrm{{{math_name(name)}}}" if writer.style == LATEX else name


def _metric_option(metric: Named | None, writer: Writer) -> str:
    return word(", metric=", writer) + _function_name(metric.name, writer) if metric else ""


def _given_option(name: str, node: Tree, writer: Writer) -> str:
    return "" if node == TOP else f", {name}={writer(node)}"


@dataclass(frozen=True)
class Infix:
    """A sign between the arguments, in each style. ``empty`` stands for none at all."""

    signs: tuple[str, str, str]
    binding: int
    empty: str = ""

    def __call__(self, node: Tree, writer: Writer) -> str:
        # A meet within a join gets brackets that it does not need, which spares readers the rule.
        is_lattice = self.binding in (JOIN, MEET)
        inner = CALL if is_lattice else self.binding + 1
        parts = [writer(one, inner) for one in node.args]
        if (is_lattice and node.args[0].op == node.op) or self.binding == PRODUCT:
            parts[0] = writer(node.args[0], self.binding)
        return self.signs[writer.style].join(parts) or self.empty


def name(node: Tree, writer: Writer) -> str:
    """A variable or a symbol. LaTeX sets a number at its end as a subscript."""
    text = str(writer.names.get(node.value, node.value))
    if writer.style != LATEX:
        return text
    letters = text.rstrip("'′")
    primes = "'" * (len(text) - len(letters))
    if numbered := re.fullmatch(r"([A-Za-z])_?([0-9]+)", letters):
        return f"{numbered[1]}_{{{numbered[2]}}}{primes}"
    return (rf"\mathit{{{math_name(letters)}}}" if letters[1:] else math_name(letters)) + primes


def keyword(node: Tree, writer: Writer) -> str:
    """A word with no arguments, such as top."""
    return node.op if len(node.op) == 1 else word(node.op, writer)


def call(node: Tree, writer: Writer) -> str:
    """As in blocks(a). A measure goes by its own name."""
    own = node.value.name if isinstance(node.value, Named) else node.op
    return f"{_function_name(own, writer)}({', '.join(map(writer, node.args))})"


def standard_function(node: Tree, writer: Writer) -> str:
    """As in log(x), for which LaTeX has a command."""
    own = "\\" + node.op if writer.style == LATEX else node.op
    return f"{own}({', '.join(map(writer, node.args))})"


def absolute(node: Tree, writer: Writer) -> str:
    """abs(x), since bars would read as joins, except in LaTeX."""
    return rf"\lvert {writer(node.args[0])} \rvert" if writer.style == LATEX else call(node, writer)


def distance(node: Tree, writer: Writer) -> str:
    """d(a, b), with its metric if that is not the claim's."""
    ends = ", ".join(map(writer, node.args))
    if node.value and writer.style == LATEX:
        return f"d_{{{_function_name(node.value.name, writer)}}}({ends})"
    return f"d({ends}{_metric_option(node.value, writer)})"


def conditional(letter: str = "") -> Write:
    """A function whose last argument is given. Proofs write it with a letter: H(a | b)."""

    def write(node: Tree, writer: Writer) -> str:
        *own, given = node.args
        if writer.style == TYPED or (writer.style == TEXT and not letter):
            # A join that comes last gets brackets, or its bar would look like that of H(a | b).
            last = writer(own.pop(), MEET if given == TOP and writer.brackets_joins else 0)
            options = _given_option("given", given, writer)
            return f"{node.op}({', '.join([*map(writer, own), last])}{options})"
        least = MEET if writer.style == TEXT else 0  # beside the bar, a join needs brackets
        inside = "; ".join(writer(one, least) for one in own)
        if given != TOP:
            inside += (r" \mid " if writer.style == LATEX else " | ") + writer(given, least)
        return f"{letter or word(node.op, writer)}({inside})"

    return write


def blockwise(node: Tree, writer: Writer) -> str:
    """The mean of a distance within blocks, with the power of their shares."""
    a, b, within = map(writer, node.args)
    if writer.style == TYPED:
        power = "" if node.value == 1 else f", power={node.value}"
        return f"blockwise({a}, {b}{_given_option('within', node.args[2], writer)}{power})"
    if writer.style == LATEX:
        mean = r"\operatorname{mean}" + ("" if node.value == 1 else f"^{{{node.value}}}")
    else:
        mean = "mean" + {1: "", 2: "²"}.get(node.value, f"^({node.value})")
    return f"{mean}(d({a}, {b}){word(' within ', writer)}{within})"


def quotient(node: Tree, writer: Writer) -> str:
    """x / y, which LaTeX stacks."""
    if writer.style == LATEX:
        return rf"\frac{{{writer(node.args[0])}}}{{{writer(node.args[1])}}}"
    return Infix((" / ", "/", ""), PRODUCT)(node, writer)


def power(node: Tree, writer: Writer) -> str:
    """x**k."""
    base, exponent = node.args
    if writer.style == LATEX:
        return f"{{{writer(base, CALL)}}}^{{{writer(exponent)}}}"
    return writer(base, CALL) + ("**" if writer.style == TYPED else "^") + writer(exponent, CALL)


def total(node: Tree, writer: Writer) -> str:
    """A sum, whose constant comes first if that spares a leading minus."""
    terms: list[tuple[Any, Tree | None]] = [*terms_of(node)]
    if (constant := node.value[1]) or not terms:
        leads = constant > 0 and all(factor < 0 for factor, _ in terms)
        terms.insert(0 if leads else len(terms), (constant, None))
    text = ""
    for factor, quantity in terms:
        # Typed, 2 * (x * y) keeps its brackets, so that it is read back as the same tree.
        is_scaled = abs(factor) != 1 or (factor < 0 and not text)
        least = POWER if is_scaled and writer.style == TYPED else 0
        own, style = writer(quantity, least) if quantity else "", _SUMS[writer.style]
        if style.is_latex and re.match(r"\{*(\d|\\frac)", own):  # a space would join two numerals
            style = replace(style, times=r" \cdot ")
        text += printing.signed_factor(factor, style, is_first=not text, has_name=bool(own)) + own
    return text


def negation(node: Tree, writer: Writer) -> str:
    """not (A)."""
    return word("not ", writer) + writer(node.args[0], CALL)


def comparison(node: Tree, writer: Writer) -> str:
    """Two numbers or two partitions, with the sign that the node holds."""
    sign = _SIGNS[node.value][writer.style] if node.value in _SIGNS else node.value
    return f" {sign} ".join(map(writer, node.args))


def between(node: Tree, writer: Writer) -> str:
    """b in between(a, c)."""
    a, b, c = map(writer, node.args)
    within = r"\in" if writer.style == LATEX else "in"
    return f"{b} {within} {word('between', writer)}({a}, {c}{_metric_option(node.value, writer)})"


def collinear(node: Tree, writer: Writer) -> str:
    """A line, with its kind and its metric."""
    kind, metric = node.value
    options = "" if kind == "any order" else word(f", {kind}=True", writer)
    points = ", ".join(map(writer, node.args))
    return f"{word('collinear', writer)}({points}{options}{_metric_option(metric, writer)})"
