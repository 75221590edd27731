"""Whatever users pass as a measure or a metric, made into one thing that gives numbers."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from partlat.lattice.errors import InputError, TooLargeError, brief
from partlat.lattice.partition import SPELLED_OUT, Partition, PartitionLike, as_partitions, short
from partlat.lattice.table import Table
from partlat.metrics.measure import Measure
from partlat.metrics.numbers.deciding import TOLERANCE, Number, as_number, compare_numbers
from partlat.metrics.numbers.quantity import Quantity, Unit
from partlat.metrics.registry import measures
from partlat.metrics.statistics import ExactStatistics, Statistics

MeasureLike: TypeAlias = str | Measure | Callable[[Partition, Partition], Any]


@dataclass(frozen=True)
class Scorer:
    """A name, a Measure or a user's function, with the base and the tolerance that go with it.

    Values are in the measure's own unit; ``quantity`` converts them for showing. With
    ``as_distance``, an index is turned into ``best − index``.
    """

    given: MeasureLike
    base: float | None = None
    tol: float = TOLERANCE
    as_distance: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.given, str | Measure) and not callable(self.given):
            raise InputError(
                f"a measure is a name, a Measure or a function of two partitions, "
                f"not {brief(self.given)}"
            )
        if not (isinstance(self.tol, numbers.Real) and 0 <= float(self.tol) < 1):
            raise InputError(f"tol must be a number from 0 up to 1, not {brief(self.tol)}")
        measure = self.measure
        Unit.of(None, self.base)
        if self.as_distance and measure and (measure.best is None or measure.direction is None):
            raise InputError(
                f"{measure.name} has no fixed best value, so it cannot serve as a metric; "
                "use it with `score`, or take a distance such as vi"
            )

    @cached_property
    def measure(self) -> Measure | None:
        """The Measure, or None for a function that may see the elements' names."""
        given = measures[self.given] if isinstance(self.given, str) else self.given
        return given if isinstance(given, Measure) else None

    @cached_property
    def unit(self) -> Unit:
        """What values are shown in."""
        return Unit.of(self.measure.unit if self.measure else None, self.base)

    @property
    def name(self) -> str:
        """The name of the measure or the function."""
        if self.measure:
            return self.measure.name
        name = str(getattr(self.given, "__name__", type(self.given).__name__))
        return "your function" if name == "<lambda>" else name

    @property
    def title(self) -> str:
        """The name as prose gives it, which shows an index that was turned into a distance."""
        if self.as_distance and self.measure and self.measure.direction == "higher":
            return f"{self.measure.best} − {self.name}"
        return self.name

    @property
    def aligned(self) -> bool:
        """Whether all that lies between two partitions is a grouping of their table's cells."""
        return bool(self.measure and self.measure._aligned)

    def __call__(self, a: PartitionLike, b: PartitionLike, *, exact: bool = True) -> Number:
        """The value for two partitions: exact where it can be, unless a float will do."""
        if self.measure:
            return self.of_table(Table._of(a, b), exact=exact)
        a, b = as_partitions(a, b)
        function: Any = self.given
        return self._checked(lambda: function(a, b), lambda: f"{short(a)} and {short(b)}")

    def of_table(self, table: Table, *, exact: bool = True) -> Number:
        """The value for a table. Only a Measure has one."""
        measure = self.measure
        assert measure is not None
        statistics = (ExactStatistics if exact else Statistics)._over(table)

        def pair() -> str:
            if table.n > SPELLED_OUT:
                return f"a table of {table.shape[0]:,} by {table.shape[1]:,} blocks"
            return " and ".join(map(str, table.partitions()))

        value = self._checked(lambda: measure._evaluate(statistics), pair)
        return measure.best - value if self.as_distance and measure.direction == "higher" else value

    def _checked(self, compute: Callable[[], Any], pair: Callable[[], str]) -> Number:
        try:
            returned = compute()
        except (TooLargeError, MemoryError):
            raise
        except Exception as error:
            message = f"{self.name} raised {type(error).__name__} on {pair()}: {error}"
            if isinstance(error, TypeError) and "positional argument" in str(error):
                message += ". A bare function takes two partitions, and a Measure's one table"
            raise InputError(message) from error
        value = as_number(returned)
        if value is None:
            raise InputError(
                f"{self.name} returned {brief(returned)} for {pair()}; it must return a real number"
            )
        return value

    def compare(self, left: Number, right: Number) -> int:
        """−1, 0 or 1, with the tolerance if either is a float."""
        return compare_numbers(left, right, self.tol)

    def quantity(self, value: Number) -> Quantity:
        """A value with its unit."""
        return Quantity(value, self.unit)


def as_metric(metric: MeasureLike, base: float | None = None, tol: float = TOLERANCE) -> Scorer:
    """Resolve an argument called ``metric``: an index whose best is 1 becomes 1 − index."""
    return Scorer(metric, base, tol, as_distance=True)
