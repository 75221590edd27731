"""How the prover's partitions, polynomials, assumptions and premises are written."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from partlat.metrics.claims.language import tree
from partlat.metrics.claims.language.printer import as_math
from partlat.metrics.claims.language.tree import Tree, combined, sum_of, terms_of
from partlat.metrics.claims.prove.assumptions import Assumption, EqualityAssumption
from partlat.metrics.claims.prove.facts import FACTS
from partlat.metrics.claims.prove.meets import JOIN, TOP, VARIABLE, Generator, Meet
from partlat.metrics.claims.prove.polynomial import ONE, Monomial, Polynomial, Rational
from partlat.metrics.claims.prove.quotient import Quotient
from partlat.metrics.claims.prove.unknowns import POINTS, Of, Unknown
from partlat.metrics.claims.prove.verifier import Premise
from partlat.metrics.results.working import Math, line_latex, line_text, linear_line

# Short names for some polynomials. A multiplier whose name is None is left out.
Abbreviations: TypeAlias = Mapping[Polynomial, Math | None]
NONE: Abbreviations = {}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TIMES, _COMMA = Math("·", r" \cdot "), Math(", ", ", ")
SIGNS = {
    sign: Math(f" {text} ", f" {latex} ")
    for sign, text, latex in [
        (">", ">", ">"),
        (">=", "≥", r"\ge"),
        ("==", "=", "="),
        ("!=", "≠", r"\ne"),
        ("<=", "≤", r"\le"),
        ("<", "<", "<"),
    ]
}
_LETTERS = {
    Of.BLOCKS: "K",
    Of.LOG_BLOCKS: "K",
    Of.GUESS_ERROR: "R",
    Of.MATCH_ERROR: "E",
    Of.DISTANCE: "d",
}


def math(*parts: str | Math, between: Math | None = None) -> Math:
    """Pieces of mathematics as one. A plain string is the same in both spellings."""
    pieces = [Math(one, one) if isinstance(one, str) else one for one in parts]
    glue = between or Math("", "")
    return Math(glue.text.join(x.text for x in pieces), glue.latex.join(x.latex for x in pieces))


def _word(text: str) -> Math:
    return Math(text, rf"\text{{{text}}}")


def _summed(terms: Iterable[tuple[Rational, Math | None]]) -> Math:
    line = linear_line((factor, (name,) if name else ()) for factor, name in terms)
    return Math(line_text(line), line_latex(line))


def node_of(partition: Meet) -> Tree:
    """A partition as a claim would have it, without the joins that its other factors refine."""

    def is_needless(join: Generator) -> bool:
        others = {*partition} - {join}
        is_above = any(one.kind == JOIN and {*one.parts} < {*join.parts} for one in others)
        return is_above or any(others.issuperset(part) for part in join.parts)

    return tree.meet(*(_generator_node(one) for one in partition if not is_needless(one)))


def _generator_node(one: Generator) -> Tree:
    if one.kind == JOIN:
        return functools.reduce(lambda x, y: Tree("join", (x, y)), map(node_of, one.parts))
    return tree.variable(one.name) if one.kind == VARIABLE else tree.BOTTOM


def _unknown(unknown: Unknown) -> Math:
    of, partitions, argument = unknown
    nodes = tuple(map(node_of, partitions))
    if of == Of.POINTS:
        return math("n")
    if of in (Of.LOG, Of.LOG_CONSTANT):
        return math(Math("log ", r"\log "), _factor(argument, "()"))
    if of == Of.ROOT:
        return math(Math("√(", r"\sqrt{"), polynomial_math(argument), Math(")", "}"))
    if of in (Of.ENTROPY, Of.ENTROPY_GIVEN, Of.GUESS_ERROR):
        own = as_math(Tree("entropy", (*nodes, tree.TOP)[:2]))
        letter = _LETTERS.get(of, "H")
        return Math(letter + own.text[1:], letter + own.latex[1:])
    if of == Of.INFORMATION:
        return as_math(Tree("mutual_information", nodes))
    first, *rest = map(as_math, nodes)
    if of in (Of.JOINED, Of.PARTED):
        joins = [math(first, _word(" joins"))] if partitions[0] != TOP else []
        parts = (math(one, _word(" parts")) for one in rest)
        return math("P(", math(*joins, *parts, between=_COMMA), ")")
    call = math(_LETTERS[of], "(", math(first, *rest, between=_COMMA), ")")
    return math(Math("log ", r"\log "), call) if of == Of.LOG_BLOCKS else call


def _power(base: Math, power: int) -> Math:
    if power == 1:
        return base
    base = math("(", base, ")") if base.text.startswith("log") else base
    return math(base, Math(str(power).translate(_SUPERSCRIPTS), f"^{{{power}}}"))


def _term(monomial: Monomial, factor: Rational) -> tuple[Rational, Math | None]:
    """A term's factor and its name. A negative power of n is written below a bar."""
    above = [_power(_unknown(unknown), power) for unknown, power in monomial if power > 0]
    below = [_power(math("n"), -power) for one, power in monomial if one == POINTS and power < 0]
    if not below:
        return factor, math(*above, between=_TIMES) if above else None
    if not above:
        under = (
            math(*below) if factor.denominator == 1 else math(f"({factor.denominator}", *below, ")")
        )
        return (1 if factor > 0 else -1), math(str(abs(factor.numerator)), "/", under)
    return factor, math(math(*above, between=_TIMES), "/", *below)


def polynomial_math(value: Polynomial) -> Math:
    """A polynomial, with its positive terms first and its plain numbers last."""

    def place(term: tuple[Monomial, Rational]) -> tuple[bool, bool]:
        return term[1] < 0, all(unknown == POINTS for unknown, _ in term[0])

    return _summed(_term(*term) for term in sorted(value.terms, key=place))


def _factor(value: Polynomial, brackets: str = "[]") -> Math:
    """A polynomial, in brackets unless it is a single plain term."""
    own = polynomial_math(value)
    is_plain = len(value.terms) == 1 and (value.terms[0][1] == 1 or (value.number or 0) > 0)
    return own if is_plain and "/" not in own.text else math(brackets[0], own, brackets[1])


def quotient_math(value: Quotient) -> Math:
    """A quotient, on one line."""
    if not (value.numerator and value.denominators):
        return polynomial_math(value.numerator)
    below = math(*(_factor(one) for one in value.denominators), between=_TIMES)
    is_product = len(value.denominators) > 1 or not (below.text[0] == "[" or "·" not in below.text)
    return math(_factor(value.numerator), "/", math("(", below, ")") if is_product else below)


def assumption_math(assumption: Assumption, opposite: bool = False) -> Math:
    """An assumption or its opposite, in the claim's own words where those say it."""
    if wording := assumption.wording:
        return as_math(wording.denial if opposite else wording.statement)
    if isinstance(assumption, EqualityAssumption):
        sign = "==" if assumption.holds != opposite else "!="
        return as_math(Tree("order", tuple(map(node_of, assumption.partitions)), sign))
    sign = tree.OPPOSITE[assumption.sign] if opposite else assumption.sign
    greater = Polynomial(term for term in assumption.core.terms if term[1] > 0)
    smaller = greater - assumption.core
    if not greater:  # 0 > x reads better as x < 0
        greater, smaller = smaller, greater
        sign = sign.translate(str.maketrans("<>", "><"))
    return math(polynomial_math(greater), SIGNS[sign], polynomial_math(smaller))


def positive_first(total: Tree) -> Tree:
    """A claim's sum, with its positive terms first."""
    return sum_of(sorted(terms_of(total), key=lambda term: term[0] < 0), total.value[1])


def premise_math(premise: Premise, sign: int = 1, short: Abbreviations = NONE) -> tuple[Math, bool]:
    """A premise times a sign, and whether that is a sum."""
    source = premise.source
    wording = None if isinstance(source, str) or premise.rounded else source.wording
    if wording is None or wording.gap is None:
        value = sign * premise.as_stated
        if name := short.get(value):
            return name, False
        return polynomial_math(value), _factor(value).text.startswith("[")
    gap = positive_first(combined((-sign if premise.negated else sign, wording.gap)))
    if multipliers := list(filter(None, (short.get(x, _factor(x)) for x in wording.multipliers))):
        return math(*multipliers, math("[", as_math(gap), "]"), between=_TIMES), False
    return as_math(gap), gap.value != ((1,), 0)


def product_math(
    factor: Fraction, premises: Sequence[Premise], short: Abbreviations = NONE
) -> Math:
    """A factor times some premises."""
    parts = []
    for premise, count in Counter(premises).items():
        if premise.as_stated != ONE:
            own, is_sum = premise_math(premise, 1, short)
            parts.append(_power(math("[", own, "]") if is_sum else own, count))
    return _summed([(factor, math(*parts, between=_TIMES) if parts else None)])


def reasons_of(premises: Iterable[Premise]) -> list[str]:
    """Why some premises are not negative, with no reason twice."""
    return list(dict.fromkeys(map(_reason, premises))) or ["a positive constant"]


def _reason(premise: Premise) -> str:
    if premise.rounded:
        return "a count that is not 0 is at least 1"
    if isinstance(premise.source, str):
        return FACTS[premise.source].reason
    return {"==": "is 0", ">": "is positive", ">=": "is not negative"}[
        premise.sign
    ] + ", as supposed"
