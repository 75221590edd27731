"""One measure on one pair of partitions."""

from typing import Any

from partlat.lattice.partition import Partition, PartitionLike
from partlat.metrics.numbers.quantity import NATS, Unit
from partlat.metrics.scorer import MeasureLike, Scorer
from partlat.metrics.statistics import Statistics


def score(
    a: PartitionLike, b: PartitionLike, measure: MeasureLike = "vi", *, base: float | None = None
) -> float:
    """A measure's value as a float, with ``a`` as the reference.

    Logarithms are natural unless ``base`` is given.

    >>> score("ab|cd", "ac|bd", "vi", base=2)
    2.0
    >>> score([0, 0, 1, 1], ["x", "x", "x", "y"], "classification_error")
    0.25
    """
    scorer = Scorer(measure, base)
    return float(scorer.quantity(scorer(a, b, exact=False)))


def exact(
    a: PartitionLike, b: PartitionLike, measure: MeasureLike = "vi", *, base: float | None = None
) -> Any:
    """A measure's value as an exact sympy expression, with ``a`` as the reference.

    >>> exact("abcd", "a|bcd", "vi")
    -3*log(3)/4 + 2*log(2)
    >>> exact("abcd", "a|bcd", "mirkin")
    3/8
    """
    if not isinstance(measure, str):
        from partlat.metrics.chance import unsampled

        measure = unsampled(measure)
    scorer = Scorer(measure, base)
    return scorer.quantity(scorer(a, b)).to_sympy()


def entropy(a: PartitionLike, given: PartitionLike = None, *, base: float | None = None) -> float:
    """The entropy H(a) of the block of a random element, or the conditional H(a | given).

    >>> entropy("ab|cd", base=2), entropy("ab|cd", given="a|b|cd")
    (1.0, 0.0)
    """
    divisor = Unit.of(NATS, base).divisor
    if given is not None:
        return float(Statistics._of(a, given).rows_given_columns) / divisor
    return float(Statistics._of_split(Partition(a).sizes).row_entropy) / divisor
