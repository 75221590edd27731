"""A measure's formula as quotients of polynomials, found by running it on a table of unknowns."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np

from partlat.metrics.claims.prove import unknowns
from partlat.metrics.claims.prove.assumptions import (
    Chooser,
    Conditions,
    EqualityAssumption,
    SignAssumption,
    Undecided,
)
from partlat.metrics.claims.prove.cross_check import agrees_on_tables
from partlat.metrics.claims.prove.meets import TOP, Meet, X, Y, join, meet
from partlat.metrics.claims.prove.polynomial import ONE, Polynomial
from partlat.metrics.claims.prove.quotient import LimitReached, OutsideProver, Quotient, at_least
from partlat.metrics.claims.prove.unknowns import N, entropy, guess_error, split
from partlat.metrics.core.measure import Measure, evaluate
from partlat.metrics.core.metric import Metric
from partlat.metrics.core.statistics import Statistics
from partlat.metrics.formulas.registry import is_built_in

_MOST_RUNS = 200  # of one formula
_HIGHEST_POWER = 12
_ROUNDING_DECIDES = "lets a rounded float decide a case; use `t.ratio`, `t.maximum` and Fractions"
_MOST_DIGITS = 12  # of a float that stands for its decimal, and not for a fraction such as 1/3


class Branch(NamedTuple):
    """A measure's value between x and y under some conditions, or None where it has none."""

    conditions: Conditions
    value: Quotient | None


class MeasureFormula:
    """A metric's value in its own unit, in branches that cover every pair of partitions."""

    def __init__(self, branches: tuple[Branch, ...]) -> None:
        self.branches = branches
        self._conditions = lru_cache(maxsize=256)(self._conditions_at)
        self._value = lru_cache(maxsize=256)(self._value_at)

    @staticmethod
    def of(metric: Metric) -> MeasureFormula:
        """Read a metric's formula. Raises OutsideProver if it cannot be followed."""
        plain = metric.unweighted
        if not (plain.sees_only_table and isinstance(plain.key, Measure)):
            raise OutsideProver(f"{metric.name} is a function, and only a Measure has a formula")
        # A user's formula may depend on something that has changed since it was last read.
        return _remembered(plain) if is_built_in(plain.key.f) else _read(plain)

    def at(self, x: Meet, y: Meet, chooser: Chooser) -> Quotient:
        """The value for two partitions. Raises ZeroDivisionError in a case that has none."""
        return self._value(chooser.choose(self._conditions(x, y)), x, y)

    def undefined_cases(self, x: Meet, y: Meet) -> list[Conditions]:
        """The cases in which two partitions would have no value. Some may never arise."""
        cases = zip(self._conditions(x, y), self.branches, strict=True)
        return [conditions for conditions, branch in cases if branch.value is None]

    def _conditions_at(self, x: Meet, y: Meet) -> list[Conditions]:
        ends = {"x": x, "y": y}
        return [tuple(one.renamed(ends) for one in own) for own, _ in self.branches]

    def _value_at(self, place: int, x: Meet, y: Meet) -> Quotient:
        if (value := self.branches[place].value) is None:
            raise ZeroDivisionError("the measure has no value here")
        return value.renamed({"x": x, "y": y})


def _read(metric: Metric) -> MeasureFormula:
    branches = tuple(_branches(metric))
    if not agrees_on_tables(metric, branches):
        raise OutsideProver(
            f"{metric.name} has no value on some table, or treats real tables otherwise than a "
            "table of unknowns"
        )
    return MeasureFormula(branches)


_remembered = lru_cache(maxsize=128)(_read)


def _branches(metric: Metric) -> Iterator[Branch]:
    """Run the formula once for each way in which its questions can be answered."""
    pending: list[Conditions] = [()]
    for _ in range(_MOST_RUNS):
        table = _UnknownStatistics(metric.name, Chooser(conditions := pending.pop()))
        value = _run(metric, table)
        if table.chooser.options is None:
            yield Branch(conditions, value)
        else:
            pending += [(*conditions, *option) for option in reversed(table.chooser.options)]
        if not pending:
            return
    raise LimitReached


def _run(metric: Metric, table: _UnknownStatistics) -> Quotient | None:
    value = None
    try:
        returned = evaluate(metric.key, table)
        if metric.as_distance and metric.direction == "higher":
            returned = table.number(metric.best) - returned
        value = table.number(returned).quotient
    except (Undecided, ArithmeticError):
        pass
    except Exception as error:
        table.refuse(f"raised {type(error).__name__} on a table of unknowns")
    if table.refusal and table.chooser.options is None:  # the formula caught it, and went on
        raise table.refusal
    return value


def _operator(work: Callable[[Any, Any], Any], rounds: bool = False) -> tuple[Any, Any]:
    """An operator of two numbers, and its reflection. One that ``rounds`` gives a float."""

    def forward(self: _UnknownNumber, other: Any) -> Any:
        other = self.table.number(other)
        return _UnknownNumber(
            self.table, work(self, other), rounds or self.is_float or other.is_float
        )

    return forward, lambda self, other: forward(self.table.number(other), self)


def _divided(above: _UnknownNumber, below: _UnknownNumber) -> Quotient:
    if below.is_float and len(below.quotient.numerator.terms) > 1:
        below.table.refuse(_ROUNDING_DECIDES)  # whether it is 0
    return above.quotient * below.quotient.inverse(below.table.chooser)


class _UnknownNumber:
    """A number within a formula. Comparing it asks a question, and reading it is refused."""

    __array_ufunc__ = None  # numpy's scalars then leave their arithmetic to this class

    def __init__(
        self, table: _UnknownStatistics, quotient: Quotient, is_float: bool = False
    ) -> None:
        self.table, self.quotient = table, quotient
        self.is_float = is_float  # on a real table, even when the statistics are exact

    __add__, __radd__ = _operator(lambda x, y: Quotient.sum([(1, x.quotient), (1, y.quotient)]))
    __sub__, __rsub__ = _operator(lambda x, y: x.quotient - y.quotient)
    __mul__, __rmul__ = _operator(lambda x, y: x.quotient * y.quotient)
    __truediv__, __rtruediv__ = _operator(_divided, rounds=True)

    def __pos__(self) -> _UnknownNumber:
        return self

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return self.table.maximum(self, -self)

    def __pow__(self, power: Any) -> Any:
        if not isinstance(power, numbers.Integral) or abs(int(power)) > _HIGHEST_POWER:
            self.table.refuse("takes a power that is not a small whole number")
        product = math.prod([self] * abs(int(power)), start=self.table.number(1))
        return 1 / product if power < 0 else product

    def _gap_to(self, other: Any) -> Quotient:
        if isinstance(other, float) and math.isfinite(other) and other != Fraction(str(other)):
            self.table.refuse(f"compares with {other}, which a float only approximates")
        if self.is_float or (isinstance(other, _UnknownNumber) and other.is_float):
            self.table.refuse(_ROUNDING_DECIDES)
        value: Quotient = self.table.number(other).quotient
        return self.quotient - value

    def _exceeds(self, other: Any, sign: int) -> bool:
        gap = sign * split(self._gap_to(other).numerator)[2]
        options = [(SignAssumption(gap, ">"),), (SignAssumption(-gap, ">="),)]
        return self.table.chooser.choose(options) == 0

    def __gt__(self, other: Any) -> bool:
        return self._exceeds(other, 1)

    def __lt__(self, other: Any) -> bool:
        return self._exceeds(other, -1)

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        return not self._gap_to(other).sign(self.table.chooser)

    def __bool__(self) -> bool:
        return self != 0

    def _read(self, *_: Any) -> NoReturn:
        self.table.refuse("does more with a statistic than arithmetic and comparisons")

    __float__ = __int__ = __index__ = __round__ = __hash__ = __repr__ = __format__ = _read
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __rpow__ = __getattr__ = _read


def _statistic(value: Polynomial) -> Any:
    return property(lambda table: table.number(Quotient(value)))


def _pairs_within(partition: Meet) -> Polynomial:
    return (N**2 * unknowns.joined(partition) - N) / 2


class _UnknownStatistics(Statistics):
    """The table of any x against any y. Whatever is not listed here needs the cells."""

    def __init__(self, name: str, chooser: Chooser) -> None:
        self.name, self.chooser = name, chooser
        self.refusal: OutsideProver | None = None

    n = _statistic(N)
    row_entropy = _statistic(entropy(X))
    column_entropy = _statistic(entropy(Y))
    joint_entropy = _statistic(entropy(meet(X, Y)))
    rows_given_columns = _statistic(entropy(meet(X, Y)) - entropy(Y))
    columns_given_rows = _statistic(entropy(meet(X, Y)) - entropy(X))
    information = _statistic(entropy(X) + entropy(Y) - entropy(meet(X, Y)))
    pairs = _statistic(_pairs_within(TOP))
    pairs_in_both = _statistic(_pairs_within(meet(X, Y)))
    pairs_in_rows = _statistic(_pairs_within(X))
    pairs_in_columns = _statistic(_pairs_within(Y))
    largest_row = _statistic(N - N * guess_error(X, TOP))
    largest_column = _statistic(N - N * guess_error(Y, TOP))
    row_maxima = _statistic(N - N * guess_error(Y, X))
    column_maxima = _statistic(N - N * guess_error(X, Y))
    matched = _statistic(N - N * unknowns.match_error(X, Y))
    connected_parts = _statistic(unknowns.blocks(join(X, Y)))

    @property
    def shape(self) -> Any:  # type: ignore[override]
        return tuple(self.number(Quotient(unknowns.blocks(one))) for one in (X, Y))

    @property
    def is_diagonal(self) -> bool:
        options = [(EqualityAssumption((X, Y), holds),) for holds in (True, False)]
        return self.chooser.choose(options) == 0

    def _cells(self) -> NoReturn:
        self.refuse("reads the table's cells or sizes one by one")

    rows = columns = counts = expected_vi = property(_cells)

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or OutsideProver(f"{self.name} {reason}")
        raise self.refusal

    def number(self, value: Any) -> Any:
        """A value of the formula's, as one that can be worked with. A float is its decimal."""
        if isinstance(value, _UnknownNumber):
            return value
        if isinstance(value, Quotient):
            return _UnknownNumber(self, value)
        if isinstance(value, float) and not math.isfinite(value):
            self.refuse(f"can be {value}")
        if isinstance(value, numbers.Integral | np.bool_):
            value = int(value)
        if not isinstance(value, int | float | Fraction):
            self.refuse("holds a constant that is not a rational number")
        is_float = isinstance(value, float)
        if is_float and value != float(f"{value:.{_MOST_DIGITS}g}"):
            self.refuse(f"holds the rounded number {value}; write it as a Fraction")
        return _UnknownNumber(self, Quotient(ONE * Fraction(str(value))), is_float)

    def ratio(self, numerator: Any, denominator: Any) -> Any:
        x, y = self.number(numerator), self.number(denominator)
        return _UnknownNumber(self, _divided(x, y), x.is_float or y.is_float)

    def sqrt(self, value: Any) -> Any:
        x = self.number(value)
        return _UnknownNumber(self, x.quotient.sqrt(self.chooser), x.is_float)

    def maximum(self, first: Any, second: Any) -> Any:
        both = self.number(first), self.number(second)
        x, y = (one.quotient for one in both)
        greater = (x, y)[self.chooser.choose([(at_least(x, y),), (at_least(y, x),)])]
        return _UnknownNumber(self, greater, any(one.is_float for one in both))

    def angle(self, adjacent: Any, hypotenuse_squared: Any) -> NoReturn:
        self.refuse("takes an angle")
