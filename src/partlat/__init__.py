"""Explore the lattice of set partitions: exact distances, geodesics and Hasse diagrams.

>>> import partlat
>>> partlat.geodesics("ab|cd", "ac|bd").count
5
"""

import lazy_loader as _lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each module loads when one of its names is used.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
