"""The formula of every built-in measure. The order here is the order of the registry."""

from partlat.metrics.formulas import distances

__all__ = ["distances"]
