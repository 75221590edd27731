"""Limits of the measures."""

from partlat.lattice.limits import Limit

EXACT_MATCHING = Limit(
    "an exact matching of fractions",
    20_000,
    "contested cells",
    "Use `score`, which gives the float",
)
SAME_SIZES = Limit(
    "a search of the tables with the same block sizes",
    100_000,
    "tables",
    "Adjust by chance, or take a normalised measure such as `normalized_van_dongen`",
)
EXPLAINING = Limit(
    "`explain` under a metric whose costs depend on the other blocks",
    200_000_000,
    "steps times cells",
    "Use `vi` or `mirkin`, which take any size",
)
