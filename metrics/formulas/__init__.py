"""The formula of every built-in measure. The order here is the order of the registry."""

# isort: off
from partlat.metrics.formulas import distances, pairs, information, overlaps

__all__ = ["distances", "information", "overlaps", "pairs"]
