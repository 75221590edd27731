"""One distance, with the table that it comes from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from partlat.lattice.partition import Partition, PartitionLike, as_partitions
from partlat.lattice.table import Table
from partlat.metrics.numbers.closed import ClosedForm
from partlat.metrics.numbers.deciding import precision_of
from partlat.metrics.scorer import Scorer
from partlat.metrics.working import INDENT, Distance, Line, Math, Result, equals

_PRINTED_CELLS = 100


@dataclass(frozen=True, repr=False)
class Measured(Result):
    """The distance between two partitions, which prints its working.

    >>> from partlat.metrics.scorer import as_metric
    >>> print(Measured.of("ab|cd", "abc|d", as_metric("mirkin")))
    Under mirkin, d(ab|cd, abc|d) = 3/8 = 0.375
      mirkin = 2d/n²
      table [[2, 0], [1, 1]], common refinement ab|c|d
    """

    _term: Distance

    @classmethod
    def of(cls, a: PartitionLike, b: PartitionLike, scorer: Scorer) -> Measured:
        """Measure from ``a`` to ``b``."""
        a, b = as_partitions(a, b)
        value = scorer(a, b)
        return cls(scorer, precision_of([value]), Distance(a, b, value))

    @property
    def partitions(self) -> tuple[Partition, Partition]:
        """The two partitions."""
        return self._term.a, self._term.b

    @property
    def distance(self) -> float:
        """The distance, as a float."""
        return float(self._scorer.quantity(self._term.value))

    @property
    def exact_distance(self) -> Any:
        """The distance, in sympy."""
        return self._scorer.quantity(self._term.value).to_sympy()

    def __float__(self) -> float:
        return self.distance

    @property
    def _working(self) -> list[Line]:
        scorer, term = self._scorer, self._term
        lines = [(f"Under {scorer.title}, ", term, *equals(scorer.quantity(term.value)))]
        if isinstance(term.value, ClosedForm) and len(str(self.exact_distance)) < 200:
            import sympy

            form = Math(str(self.exact_distance), sympy.latex(self.exact_distance))
            lines.append((INDENT, "exactly ", form))
        if scorer.measure and scorer.measure.formula:
            lines.append((INDENT, f"{scorer.name} = {scorer.measure.formula}"))
        if len(term.a) * len(term.b) <= _PRINTED_CELLS:
            table = Table._of(term.a, term.b).tolist()
            lines.append((INDENT, f"table {table}, common refinement ", term.a & term.b))
        return lines

    def _data(self) -> dict[str, Any]:
        term = self._term
        distance = self._scorer.quantity(term.value)
        return {"a": term.a, "b": term.b, "distance": distance, **super()._data()}
