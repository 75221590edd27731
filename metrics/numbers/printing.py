"""How a number is written, as text or LaTeX: as a decimal, or exactly, as a linear sum."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction

from partlat.metrics.numbers.closed_form import ClosedForm, Real, approximate
from partlat.metrics.numbers.comparison import Number, has_symbols, to_sympy
from partlat.metrics.numbers.logsum import RATIONAL, LogSum, log_sum
from partlat.metrics.numbers.symbolic import formula_text

LONGEST_FORM = 44  # characters; a longer exact form helps no reader, so the decimal stands alone
_MOST_LEAVES = 30  # a closed form of more numbers would be slow to expand, and hardly ever short
_MOST_DIGITS = 10  # a number with more zeros than this is written with a power of ten
_UNWRITABLE = 10**4000  # Python refuses to write an integer much longer
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class SumStyle:
    """The signs of a linear sum. ``negative`` is the minus that starts one."""

    minus: str
    negative: str
    times: str
    brackets_fractions: bool = False
    is_latex: bool = False


TEXT = SumStyle("−", "−", "·", brackets_fractions=True)
CODE = SumStyle("-", "-", " * ")
# Without the braces, TeX would read a minus that follows a space as a difference.
LATEX = SumStyle("-", "{-}", r"\,", is_latex=True)
_OF_VALUES = {False: replace(TEXT, times=" "), True: replace(LATEX, negative="-", times=" ")}


def linear_sum(terms: Iterable[tuple[Number, str]], style: SumStyle = TEXT) -> str:
    r"""Write Σ factor·name, in the order given. A constant's name is "". Zero terms are left out.

    >>> terms = [(-1, "x"), (Fraction(1, 2), "y"), (0, "z"), (-3, "")]
    >>> print(*(linear_sum(terms, style) for style in (TEXT, CODE, LATEX)), sep="\n")
    −x + (1/2)·y − 3
    -x + 1/2 * y - 3
    {-}x + \frac{1}{2}\,y - 3
    """
    text = ""
    for factor, name in terms:
        if factor:
            text += signed_factor(factor, style, is_first=not text, has_name=bool(name)) + name
    return text or "0"


def signed_factor(factor: Number, style: SumStyle, *, is_first: bool, has_name: bool) -> str:
    """What a linear sum has before one term's name: its sign, and its factor unless that is 1."""
    is_ordered = not has_symbols(factor)
    is_negative = is_ordered and factor < 0
    if is_first:
        sign = style.negative if is_negative else ""
    else:
        sign = f" {style.minus if is_negative else '+'} "
    size = -factor if is_negative else factor
    if has_name and is_ordered and size == 1:
        return sign
    if isinstance(size, int | Fraction):
        text = _fraction(size, style.is_latex)
        needs_brackets = has_name and style.brackets_fractions and "/" in text
    else:
        text = exact_text(size, latex=style.is_latex) or decimal_text(float(size), style.is_latex)
        is_sum = any(mark in text for mark in (" + ", " − ", " - "))
        needs_brackets = (has_name and not isinstance(size, float)) or (is_sum and bool(sign))
    if needs_brackets:
        text = f"({text})"
    return sign + text + (style.times if has_name else "")


def _fraction(size: int | Fraction, latex: bool) -> str:
    if max(size.numerator, size.denominator) >= 10**_MOST_DIGITS:
        rounded = approximate(size).normalize(Context(prec=_MOST_DIGITS))
        _, digits, exponent = rounded.as_tuple()
        if rounded == size and abs(int(exponent)) > _MOST_DIGITS:
            return _times_power("".join(map(str, digits)), int(exponent), latex)
    if latex and size.denominator > 1:
        return rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
    return str(size)


def _times_power(mantissa: str, exponent: int, latex: bool) -> str:
    return rf"{mantissa} \times 10^{{{exponent}}}" if latex else f"{mantissa}e{exponent}"


def exact_text(
    value: Number, base: float | None = None, latex: bool = False, longest: float = LONGEST_FORM
) -> str | None:
    """An exact value, divided by the logarithm of ``base``, or None if it has no short form.

    >>> exact_text(log_sum([(2, 8), (3, -3)], 4), base=2), exact_text(ClosedForm.of("sqrt", 8) - 1)
    ('2 − (3/4) log₂ 3', '2 √2 − 1')
    """
    if has_symbols(value):
        return formula_text(to_sympy(value), latex)
    terms = _terms(value, base)
    if terms is None or any(abs(c.numerator) + c.denominator > _UNWRITABLE for c, _, _ in terms):
        return None
    terms.sort(key=lambda term: term[0] < 0)
    text = linear_sum(((c, name) for c, name, _ in terms), _OF_VALUES[False])
    if len(text) > longest:
        return None
    return linear_sum(((c, name) for c, _, name in terms), _OF_VALUES[True]) if latex else text


def _terms(value: Number, base: float | None) -> list[tuple[Fraction, str, str]] | None:
    """Rational factors of 1, of logarithms or of square roots, each named in text and in LaTeX."""
    if isinstance(value, ClosedForm) and not value:
        return []
    if isinstance(value, int | Fraction):
        return [(Fraction(value), "", "")] if base is None or not value else None
    if isinstance(value, ClosedForm):
        return _roots(value) if base is None else None
    factors = _logarithms(value, base) if isinstance(value, LogSum) else None
    if factors is None:
        return None
    log = "log" if base is None else "log" + str(base).translate(_SUBSCRIPTS)
    latex = r"\log" if base is None else rf"\log_{{{base}}}"
    return [
        (c, "", "") if key == RATIONAL else (c, f"{log} {key}", f"{latex} {key}")
        for key, c in sorted(factors.items())
    ]


def _logarithms(value: LogSum, base: float | None) -> dict[int, Fraction] | None:
    """The coefficients of 1 and of each prime's logarithm to a base, if it has such a form."""
    terms = value.coefficients()
    if base is None:
        return terms
    if not isinstance(base, int) or base > 10**6 or RATIONAL in terms:
        return None
    whole = log_sum([(base, 1)])
    if isinstance(whole, LogSum) and whole.terms == ((base, 1),) and base in terms:
        return {RATIONAL: terms.pop(base), **terms}
    ratio = value / whole
    return {RATIONAL: ratio} if isinstance(ratio, Fraction) else terms


def _roots(value: ClosedForm) -> list[tuple[Fraction, str, str]] | None:
    leaves = list(itertools.islice(value.leaves(), _MOST_LEAVES + 1))
    if len(leaves) > _MOST_LEAVES or any(isinstance(leaf, Real) for leaf in leaves):
        return None
    import sympy

    terms = []
    for term, c in sympy.expand(sympy.radsimp(value.to_sympy())).as_coefficients_dict().items():
        if not (c.is_Rational and (square := term**2).is_Integer and term == sympy.sqrt(square)):
            return None
        terms.append((int(square), Fraction(int(c.p), int(c.q))))
    return [
        (c, "", "") if square == 1 else (c, f"√{square}", rf"\sqrt{{{square}}}")
        for square, c in sorted(terms)
    ]


def decimal_text(value: float | Decimal, latex: bool = False) -> str:
    """A float as the product prints it everywhere.

    >>> [decimal_text(x) for x in (0.5, 1.38629, -2.5e-12, 0.0012345678)]
    ['0.5', '1.3863', '−2.5e-12', '0.001235']
    """
    size: Number = abs(value)
    if size == math.inf:
        text = r"\infty" if latex else "∞"
    elif 0 < size < 1e-4 or size >= 1e21:
        mantissa, _, exponent = f"{size:.3e}".partition("e")
        text = _times_power(mantissa.rstrip("0").rstrip("."), int(exponent), latex)
    else:
        places = 4 + sum(size < bound for bound in (0.1, 0.01, 0.001))
        text = f"{size:.{places}f}".rstrip("0").rstrip(".")
    return _OF_VALUES[latex].negative + text if value < 0 else text
