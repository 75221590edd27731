"""Values that hold sympy symbols, and whether two of them are equal for all values of those."""

from __future__ import annotations

import itertools
import operator
import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from partlat.lattice.errors import InputError
from partlat.metrics.numbers.closed_form import digits_of

# What comparing formulas shows. They are equal only if they always are, and sympy cancels divisors.
FOR_ALL_SYMBOLS = (
    "for all values of the symbols, except any that make a divisor 0 or two different values equal"
)
_POINTS = 12  # tried in the search for one at which a formula is not 0
_MOST_CASES = 256  # ways to settle every Max and Min


def _operator(apply: Callable[[Any, Any], Any], swapped: bool = False) -> Callable[..., Any]:
    def operate(self: Formula, other: Any) -> Any:
        import sympy

        sides = self.expression, sympy.sympify(other, strict=True)
        return Formula(apply(*sides[:: -1 if swapped else 1]))

    return operate


def _comparison(holds: Callable[[int, int], bool]) -> Callable[[Any, Any], bool]:
    return lambda self, other: holds((self - other).sign(), 0)


class Formula:
    """A number that depends on symbols. It is true unless it is identically 0.

    >>> import sympy
    >>> p, q = sympy.symbols("p q", positive=True)
    >>> Formula(sympy.log(p * p + p * q)) == Formula(sympy.log(p) + sympy.log(p + q))
    True
    """

    __slots__ = ("expression",)
    __array_priority__ = 2.0

    def __init__(self, expression: Any) -> None:
        self.expression = expression

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, True)
    __pow__ = _operator(operator.pow)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __neg__(self) -> Formula:
        return Formula(-self.expression)

    def __abs__(self) -> Formula:
        return Formula(abs(self.expression))

    @property
    def is_rounded(self) -> bool:
        """Whether a float went into it."""
        import sympy

        return bool(self.expression.has(sympy.Float))

    def is_zero(self, margin: float = 0) -> bool:
        """Whether it is 0 for all values of its symbols or, if rounded, within ``margin`` of 0."""
        return _is_zero(self.expression, margin if self.is_rounded else None)

    def sample(self) -> float:
        """Its value at one point."""
        return float(next(_values_at_points(self.expression)))

    def sign(self) -> int:
        """−1 or 1 if it never has the other sign, and 0 if it is identically 0."""
        if self.is_zero():
            return 0
        if self.expression.is_number:
            return 1 if digits_of(self.expression) > 0 else -1
        for form in (self.expression, self.to_sympy()):
            if form.is_nonnegative or form.is_nonpositive:
                return 1 if form.is_nonnegative else -1
        raise InputError(
            f"this needs to know which of two values is greater, and their difference is {self}. "
            f"Put numbers in place of {self._symbols()}, or ask only whether an equation holds"
        )

    def to_sympy(self) -> Any:
        """The formula over one denominator, with like terms gathered."""
        return _tidied(self.expression)

    def _sympy_(self) -> Any:
        return self.expression

    def _symbols(self) -> str:
        return ", ".join(sorted(map(str, self.expression.free_symbols)))

    def __bool__(self) -> bool:
        return not self.is_zero()

    def __eq__(self, other: object) -> bool:
        is_number = hasattr(other, "__float__")
        return not self - other if is_number else NotImplemented

    def __hash__(self) -> int:
        return hash(self.expression)  # caches lose only time if two equal values hash apart

    def __float__(self) -> float:
        if not self.to_sympy().free_symbols:
            return float(self.to_sympy())
        raise InputError(
            f"the value is a formula in {self._symbols()}, and this needs a number. Put numbers in "
            "place of the symbols, or use `exact`, `collinear` or `check`, which take formulas"
        )

    def __repr__(self) -> str:
        return formula_text(self.to_sympy())


def formula_text(expression: Any, latex: bool = False) -> str:
    """A sympy expression as it stands, but with its positive terms first, as a reader expects."""
    import sympy

    terms = sorted(expression.as_ordered_terms(), key=lambda one: one.could_extract_minus_sign())
    text = " + ".join(map(sympy.latex if latex else str, terms)).replace("+ -", "- ")
    return text if latex else text.replace("**", "^").replace("*", "·").replace("-", "−")


@lru_cache(maxsize=1 << 12)
def _is_zero(expression: Any, tol: float | None) -> bool:
    """Algebra says yes, and a point says no. A float in the formula leaves only the points."""
    if expression == 0:
        return True
    values = _values_at_points(expression)
    if tol is not None:
        return all(abs(value) <= tol for value in values)
    if next(values) != 0:
        return False
    if all(_numerator(case) == 0 for case in _cases(expression)):
        return True
    if any(value != 0 for value in values):
        return False
    if expression.simplify() == 0:
        return True
    raise InputError(
        f"cannot decide whether {Formula(expression)} is always 0: it is at {_POINTS} points, "
        "but it does not simplify to 0. Put numbers in place of the symbols"
    )


def _values_at_points(expression: Any) -> Iterator[Any]:
    """The value at seeded points that meet the symbols' assumptions."""
    import sympy

    generator, symbols = random.Random(0), sorted(expression.free_symbols, key=str)
    found = 0
    for _ in range(_POINTS):
        point = {}
        for symbol in symbols:
            scale = 1 if symbol.is_integer else generator.choice((7, 29, 101))
            size = sympy.Rational(generator.randrange(2, 3 * scale + 9), scale)
            size = 2 * size + bool(symbol.is_odd) if symbol.is_odd or symbol.is_even else size
            point[symbol] = -size if symbol.is_nonpositive else size
        value = digits_of(expression.xreplace(point))
        if value.is_real:
            found += 1
            yield value
    if not found:
        raise InputError(f"{Formula(expression)} has no real value at the points that were tried")


def _cases(expression: Any) -> Iterator[Any]:
    """The formula with each Max and Min as one of its arguments, in every way, or as it is."""
    import sympy

    choices = sorted(expression.atoms(sympy.Max, sympy.Min), key=str)
    if _numerator(expression) == 0 or sympy.prod(len(one.args) for one in choices) > _MOST_CASES:
        yield expression
        return
    for picked in itertools.product(*(one.args for one in choices)):
        yield expression.xreplace(dict(zip(choices, picked, strict=True)))


def _factors(base: Any) -> list[tuple[Any, Any]]:
    """A positive value as powers of primes and of irreducible polynomials."""
    import sympy

    number, rest = sympy.factor(base).as_coeff_Mul()
    if not (number.is_Rational and number > 0 and number.p * number.q < 10**24):
        return [(base, 1)]
    primes = [(sympy.Integer(p), k) for p, k in sympy.factorrat(number).items()]
    return primes + [part.as_base_exp() for part in sympy.Mul.make_args(rest) if part != 1]


@lru_cache(maxsize=1 << 12)
def _separated(expression: Any) -> Any:
    """Logarithms and symbolic powers taken of irreducible factors only, so that like terms meet."""
    import sympy

    def logarithm(node: Any) -> Any:
        return sympy.Add(*(k * sympy.log(factor) for factor, k in _factors(node.args[0])))

    def power(node: Any) -> Any:
        return sympy.Mul(*(factor ** (k * node.exp) for factor, k in _factors(node.base)))

    found = {node: logarithm(node) for node in expression.atoms(sympy.log)}
    found |= {node: power(node) for node in expression.atoms(sympy.Pow) if not node.exp.is_number}
    return expression.xreplace(found)


@lru_cache(maxsize=1 << 12)
def _fraction(expression: Any) -> tuple[Any, Any]:
    import sympy

    above, below = sympy.fraction(sympy.together(_separated(expression)))
    return sympy.expand(above, log=False), below


def _numerator(expression: Any) -> Any:
    return _fraction(expression)[0]


@lru_cache(maxsize=1 << 12)
def _tidied(expression: Any) -> Any:
    import sympy

    def gathered(side: Any) -> Any:
        logarithms = sorted(side.atoms(sympy.log), key=str)
        if logarithms:
            side = sympy.collect(sympy.expand(side, log=False), logarithms, sympy.factor_terms)
        return sympy.factor_terms(side)

    forms = [operator.truediv(*map(gathered, _fraction(expression))), expression]
    if expression.is_rational_function():
        forms.insert(0, sympy.factor(expression))
    return min(forms, key=sympy.count_ops)
