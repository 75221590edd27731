"""Charts of real clusterings: tables, costs, flows, scores and pairwise arrays."""

from partlat.viz.charts.choosing import chart
from partlat.viz.charts.figure import Chart

__all__ = ["Chart", "chart"]
