"""A theorem's derivation, as the lines that the paper would print."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from partlat.metrics.claims.prove.derivation import Reason
from partlat.metrics.claims.solve.block_formula import (
    CELLS,
    ENTROPY,
    LARGEST,
    SHARE,
    BlockFormula,
    N,
)
from partlat.metrics.claims.solve.candidate import ANY_SPAN, Condition, M
from partlat.metrics.claims.solve.generic import K
from partlat.metrics.claims.solve.reductions import Reduction
from partlat.metrics.claims.solve.theorem import Theorem
from partlat.metrics.numbers.symbolic import formula_text
from partlat.metrics.results.base import working_of
from partlat.metrics.results.working import EQUALS, INDENT, Line, Math

_LATEX = {
    "top": r"\hat{1}",
    "bottom": r"\hat{0}",
    " & ": r" \wedge ",
    "′": "'",
    "−": "-",
    "·": r" \, ",
    "Σ": r"\sum",
    "≥": r"\ge",
}
_MEANINGS = {
    CELLS: ("k", "its number of cells"),
    LARGEST: ("m", "the share of its largest cell"),
    ENTROPY: ("H", "the entropy of its cells"),
}


def _math(text: str) -> Math:
    """A formula of our own, whose LaTeX follows from its text."""
    return Math(text, re.sub("|".join(_LATEX), lambda found: _LATEX[found[0]], text))


def _sympy(expression: Any, bracketed: bool = False) -> Math:
    text, latex = formula_text(expression), formula_text(expression, latex=True)
    if bracketed and expression.is_Add:
        return Math(f"({text})", rf"\left({latex}\right)")
    return Math(text, latex)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _step(step: Reduction, *formula: Math) -> Line:
    return (INDENT, INDENT, *formula, Reason(f"    (by {_listed(step.axioms)})"))


def _weight(power: Any) -> Math:
    share = Math("(n_k/n)", r"\left(\frac{n_k}{n}\right)")
    if power == 1:
        return share
    shown = _sympy(power)
    exponent = shown.text if shown.text.isalnum() else f"({shown.text})"
    return Math(f"{share.text}^{exponent}", f"{share.latex}^{{{shown.latex}}}")


def _reductions(theorem: Theorem) -> Iterator[Line]:
    steps, candidate = theorem.reductions, theorem.candidate
    assert steps.through_refinement and steps.by_blocks
    yield (INDENT, "For any two partitions,")
    yield _step(steps.through_refinement, _math("d(a, b) = d(a, a & b) + d(b, a & b)"))
    yield (INDENT, "So d is symmetric, and is known from the pairs in which C′ refines C.")
    yield (
        *(INDENT, "If block k of C has ", _math("n_k"), " points, which C′ divides as "),
        *(_math("C′_k"), ","),
    )
    weighted = (_math("Σ_k "), _weight(candidate.power))
    yield _step(steps.by_blocks, _math("d(C, C′) = "), *weighted, _math("·d(top, C′_k)"))
    if steps.from_top:
        own = (CELLS, LARGEST, ENTROPY)
        names = map(sympy.Symbol, ("blocks(C)", "largest_share(C)", "H(C)"))
        value = steps.from_top.value.xreplace(dict(zip(own, names, strict=True)))
        yield (INDENT, "The distances from the top are given:")
        yield _step(steps.from_top, _math("d(top, C) = "), _upright(_sympy(value)))
    elif steps.between_ends:
        yield (INDENT, "Write g(n) for d(top, bottom) on n points, and take the bottom for C′:")
        yield _step(steps.between_ends, _math("d(top, C) = g(n) − "), *weighted, _math("·g(n_k)"))
        if steps.span:
            yield (INDENT, "The bottom has n equal blocks, and")
            yield _step(steps.span, _math("g(n) = "), _sympy(steps.span.value))


def _upright(formula: Math) -> Math:
    """The same, with the names of the claims' functions set as words."""
    latex = re.sub(r"largest_\{share\(C\)\}", r"\\text{largest\\_share}(C)", formula.latex)
    return Math(formula.text, latex.replace("blocks(C)", r"\text{blocks}(C)"))


def _free_scale(theorem: Theorem, axiom: str) -> Iterator[Line]:
    power, g = theorem.candidate.power, ANY_SPAN.func
    yield (INDENT, "On K blocks of m points, d(top, C) must be g(K), which never falls:")
    equation = (_sympy(g(K * M)), EQUALS, _sympy(g(K) + K ** (1 - power) * g(M)))
    yield _step(Reduction((axiom,)), *equation)
    if power == 1:
        yield (INDENT, "By Lemma 8 of Meilă (2005), which is cited here and not derived,")
    else:
        yield (INDENT, "Swap K and m, and equate the two right sides. That leaves")
    span = _sympy(theorem.candidate.span)
    yield (INDENT, INDENT, _math("g(n) = "), span, ", for some ", _math("c ≥ 0"))


def _sum(index: str, share: str, term: Any) -> Line:
    names = {SHARE: share} | {symbol: name for symbol, (name, _) in _MEANINGS.items()}
    own = term.xreplace({one: sympy.Symbol(f"{name}_{index}") for one, name in names.items()})
    return (Math(f"Σ_{index} ", rf"\sum_{{{index}}} "), _sympy(own, bracketed=True))


def _closed_form(formula: BlockFormula) -> Iterator[Line]:
    factor = sympy.factor_terms(formula.block).as_independent(N, SHARE, *_MEANINGS, as_Add=False)[0]
    block, cell = (sympy.expand(term / factor) for term in (formula.block, formula.cell))
    sums = (*_sum("i", "a", block), _math(" + "), *_sum("j", "b", block))
    if cell != 0:
        sums = (*sums, _math(" − 2 "), *_sum("ij", "p", cell))
    if factor != 1:
        brackets = Math("·[", r" \, \Bigl["), Math("]", r"\Bigr]")
        sums = (_sympy(factor, bracketed=True), brackets[0], *sums, brackets[1])
    yield (INDENT, INDENT, _math("d(a, b) = "), *sums)
    yield (
        *(INDENT, "Here ", _math("a_i"), " and ", _math("b_j")),
        " are the shares of the points in the blocks of a and of b.",
    )
    if formula.cell != 0:
        cells = Math("p_ij", "p_{ij}")
        yield (INDENT, "The cells of their table have the shares ", cells, ".")
    for symbol, (name, meaning) in _MEANINGS.items():
        if formula.block.has(symbol):
            yield (INDENT, "For a row or a column of their table, ", _math(name), f" is {meaning}.")


def _equation(condition: Condition) -> Line:
    return (_sympy(condition.left), EQUALS, _sympy(condition.right))


def _where(condition: Condition) -> str:
    has_blocks = condition.left.has(K, M) or condition.right.has(K, M)
    return "On K blocks of m points" if has_blocks else "For all n"


def _existence(theorem: Theorem) -> Iterator[Line]:
    if plain := [name for name, needed in theorem.identities if not needed]:
        yield (INDENT, f"It satisfies {_listed(plain)}: put it in, and the terms cancel.")
    for name, needed in theorem.identities:
        for condition in needed:
            yield (INDENT, f"{_where(condition)}, {name} asks for this, which is an identity:")
            yield (INDENT, INDENT, *_equation(condition))
    for name, proof in theorem.proofs:
        yield (INDENT, f"It satisfies {name}:")
        yield from ((INDENT, *line) for line in working_of(proof)[1:])


def _failure(theorem: Theorem) -> Iterator[Line]:
    failure = theorem.failure
    assert failure is not None
    if failure.condition is None or failure.at is None:
        yield (INDENT, f"But it does not satisfy {failure.axiom}:")
        yield from ((INDENT, INDENT, *line) for line in working_of(theorem.proofs[0][1]))
        return
    yield (INDENT, f"{_where(failure.condition)}, {failure.axiom} asks for")
    yield (INDENT, INDENT, *_equation(failure.condition))
    sizes = " and ".join(f"{symbol} = {size}" for symbol, size in failure.at.items())
    left, right = (_sympy(side.subs(failure.at)) for side in failure.condition)
    yield (INDENT, f"At {sizes} the two sides are ", left, " and ", right, ", which differ.")


def derivation_lines(theorem: Theorem) -> Iterator[Line]:
    """The reductions, the closed form, and whether that satisfies the axioms."""
    yield from _reductions(theorem)
    if theorem.free_scale:
        yield from _free_scale(theorem, theorem.free_scale)
    formula = theorem.candidate.formula
    if theorem.failure and theorem.failure.condition:
        yield (INDENT, "So there is at most one distance.")
    elif formula is None:
        yield (INDENT, "So any values of d(top, C), with d(top, top) = 0, give one distance.")
    else:
        if theorem.status != "family":
            yield (INDENT, "So there is at most one distance:")
        elif theorem.free_scale:
            yield (INDENT, "So each c gives one distance:")
        else:
            yield (INDENT, "So each g with g(1) = 0 gives one distance:")
        yield from _closed_form(formula)
    yield from _failure(theorem) if theorem.failure else _existence(theorem)
