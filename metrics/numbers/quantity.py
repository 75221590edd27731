"""A number with its unit, and how it is written."""

from __future__ import annotations

import contextlib
import math
import re
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from partlat.lattice.errors import InputError, TooLargeError, brief
from partlat.metrics.numbers.closed_form import approximate
from partlat.metrics.numbers.comparison import (
    Number,
    as_float,
    as_number,
    has_symbols,
    logarithm_of,
    to_sympy,
)
from partlat.metrics.numbers.printing import decimal_text, exact_text
from partlat.metrics.numbers.symbolic import Formula

NATS = "nats"
_NAMED_BASES: dict[float, str] = {2: "bits", 10: "hartleys"}


@dataclass(frozen=True)
class Unit:
    """What a measure's values are counted in. Logarithms are kept in nats until they are shown."""

    natural: str | None = None
    base: float | None = None

    @classmethod
    def of(cls, natural: str | None, base: Any) -> Unit:
        """The unit that ``base`` turns a measure's own into. It changes only nats."""
        if base is None:
            return cls(natural)
        number = as_number(base)
        if number is None or has_symbols(number) or not 1 < number < sys.float_info.max:
            raise InputError(
                f"base must be a number above 1, such as 2 for bits, not {brief(base)}"
            )
        value = float(number)
        if natural != NATS or value == math.e:
            return cls(natural)
        return cls(natural, int(value) if value.is_integer() else value)

    @property
    def name(self) -> str | None:
        """The word that follows a value, if any."""
        if self.base is None:
            return self.natural
        return _NAMED_BASES.get(self.base, f"base-{self.base:g} units")

    @property
    def divisor(self) -> float:
        """What a float in nats is divided by."""
        return 1.0 if self.base is None else math.log(self.base)


@dataclass(frozen=True)
class Quantity:
    """A value as it is shown: exactly where that is short enough to read, and as a decimal.

    >>> from partlat.metrics.numbers.logsum import log_sum
    >>> vi = log_sum([(2, 8), (3, -3)], 4)
    >>> print(Quantity(vi, Unit.of(NATS, None)))
    2 log 2 − (3/4) log 3 ≈ 0.5623 nats
    >>> print(Quantity(vi, Unit.of(NATS, 2)))
    2 − (3/4) log₂ 3 ≈ 0.8113 bits
    """

    value: Number
    unit: Unit = Unit()

    def __float__(self) -> float:
        return as_float(self.value) / self.unit.divisor

    def to_sympy(self) -> Any:
        """The value in its unit, as a sympy expression."""
        import sympy

        if self.unit.base is None:
            return to_sympy(self.value)
        if isinstance(self.value, float):
            return sympy.sympify(float(self))
        divisor = logarithm_of(self.unit.base)
        ratio = to_sympy(self.value) / to_sympy(divisor)
        return ratio if has_symbols(ratio) else sympy.expand_mul(ratio)

    def exact_form(self, latex: bool = False) -> str | None:
        """The exact value in text or LaTeX, or None if it has no short form."""
        return self._written(latex=True) if latex else self._text

    @cached_property
    def _text(self) -> str | None:
        return self._written(latex=False)

    def _written(self, latex: bool) -> str | None:
        if has_symbols(self.value):
            return exact_text(Formula(self.to_sympy()), latex=latex)
        return exact_text(self.value, self.unit.base, latex)

    def decimal(self, latex: bool = False) -> str:
        """The value to four decimal places or, when it is small, four significant digits."""
        return decimal_text(self._rounded(), latex)

    def _rounded(self) -> float | Decimal:
        """The value as a float or, outside a float's range, as a Decimal."""
        with contextlib.suppress(TooLargeError):
            if (value := float(self)) or not self.value:
                return value
        return approximate(self.value) / Decimal(self.unit.divisor)

    def brief(self, latex: bool = False) -> str:
        """The exact form, or failing that the decimal, without the unit."""
        return self.exact_form(latex) or self.decimal(latex)

    def full(self, latex: bool = False) -> str:
        """The exact form and the decimal, without the unit."""
        if has_symbols(self.value):
            return self.brief(latex)
        text, digits = self.exact_form(), self.decimal(latex)
        if text is None:
            return digits
        form, size = self.brief(latex), text.removeprefix("−")
        if re.fullmatch(r"\d+(e-?\d+)?", size):
            return form
        is_short_decimal = size.replace("/", "").isdigit() and Fraction(size) * 10**4 % 1 == 0
        sign = "=" if is_short_decimal else r"\approx" if latex else "≈"
        return f"{form} {sign} {digits}"

    @property
    def unit_name(self) -> str:
        """The unit's name, in the singular for a value of 1, or nothing."""
        name = self.unit.name or ""
        return name.removesuffix("s") if self.exact_form() == "1" else name

    def __str__(self) -> str:
        return f"{self.full()} {self.unit_name}".strip()

    def to_dict(self) -> dict[str, Any]:
        """The value for JSON: the float, if it has a finite one, and likewise the exact form."""
        if has_symbols(self.value):
            return {"value": None, "exact": self.exact_form()}
        value, exact = (
            float(self._rounded()),
            exact_text(self.value, self.unit.base, longest=math.inf),
        )
        return {"value": value if math.isfinite(value) else None, "exact": exact}
