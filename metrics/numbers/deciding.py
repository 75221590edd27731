"""Which of two numbers is greater, and how surely that is known."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Iterable
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from partlat.metrics.numbers.closed import CONTEXT, DIGITS, ClosedForm, Real
from partlat.metrics.numbers.logsum import LogSum, log_sum

# An int, a Fraction, a LogSum, a ClosedForm or a float. They mix freely in arithmetic, and the
# result is of the least exact kind; a union type would only restate that at every operator.
Number: TypeAlias = Any

TOLERANCE = 1e-9
_LARGEST_FACTORED = 10**12


class Precision(StrEnum):
    """How equalities were decided, from the surest down."""

    EXACT = "exact"
    DIGITS = f"{DIGITS} digits"
    ROUNDING = "rounding"

    @property
    def phrase(self) -> str:
        """The words that follow "equal" or "decided"."""
        return {"EXACT": "exactly", "DIGITS": f"to {DIGITS} digits"}.get(
            self.name, "within rounding"
        )


def precision_of(values: Iterable[Number]) -> Precision:
    """The precision of a decision that rests on all these values."""
    found = Precision.EXACT
    for value in values:
        if isinstance(value, float) and math.isfinite(value):
            return Precision.ROUNDING
        if isinstance(value, ClosedForm):
            found = Precision.DIGITS
    return found


def compare_numbers(left: Number, right: Number, tol: float = TOLERANCE) -> int:
    """−1, 0 or 1 as ``left`` is less than, equal to or greater than ``right``.

    ``tol`` counts only if one of them is a float. It is absolute up to 1, and relative above.

    >>> compare_numbers(0.1 + 0.2, 0.3), compare_numbers(Fraction(1, 10**30), 0)
    (0, 1)
    """
    if isinstance(left, float) or isinstance(right, float):
        left, right = float(left), float(right)
        if math.isclose(left, right, rel_tol=tol, abs_tol=tol):
            return 0
    elif left == right:
        return 0
    return 1 if left > right else -1


def difference(left: Number, right: Number, tol: float = TOLERANCE) -> Number:
    """``left − right``, which is exactly 0 when the two are called equal."""
    return left - right if compare_numbers(left, right, tol) else 0


def as_number(value: Any) -> Number | None:
    """What a user's function returned, as a number of this layer. None if it is no real number.

    Integers, Fractions and sympy values stay exact.
    """
    if isinstance(value, Real | Fraction):
        return value
    if isinstance(value, np.generic | np.ndarray) and value.size == 1:
        value = value.item()
    if "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic):
        return _from_sympy(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return None if math.isnan(value) else float(value)
    return None


def _from_sympy(value: Any) -> Number | None:
    import sympy

    if not (isinstance(value, sympy.Expr) and value.is_number) or value.has(sympy.nan, sympy.zoo):
        return None
    if value.is_Rational:
        return Fraction(int(value.p), int(value.q))
    total: Number = Fraction(0)
    for term, factor in sympy.expand_mul(value).as_coefficients_dict().items():
        inside = term.args[0] if isinstance(term, sympy.log) else None
        if not factor.is_Rational:
            break
        if term == 1:
            total += Fraction(int(factor.p), int(factor.q))
        elif inside is not None and inside.is_Rational and inside.p * inside.q < _LARGEST_FACTORED:
            times = int(factor.p)
            total += log_sum([(int(inside.p), times), (int(inside.q), -times)], int(factor.q))
        else:
            break
    else:
        return total
    digits = value.evalf(CONTEXT.prec)
    if not digits.is_extended_real:
        return None
    if value.has(sympy.Float) or digits.is_infinite:
        return float(digits)
    return ClosedForm(Decimal(str(digits)), "given", (value,))


def to_sympy(value: Number) -> Any:
    """A number of this layer as a sympy value."""
    import sympy

    if isinstance(value, ClosedForm) and not value:
        return sympy.Integer(0)
    return sympy.sympify(value, strict=True)


def square_root(value: Number) -> Number:
    """The square root, of the same kind where that is possible."""
    if isinstance(value, float):
        return math.sqrt(value)
    if not isinstance(value, LogSum | ClosedForm):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return ClosedForm.of("sqrt", value)
