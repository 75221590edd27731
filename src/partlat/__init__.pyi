from .lattice.errors import InputError as InputError
from .lattice.errors import TooLargeError as TooLargeError
from .lattice.lattices import Lattice as Lattice
from .lattice.partition import Partition as Partition
from .metrics.crosstab import Contingency as Contingency
from .metrics.crosstab import contingency as contingency
from .metrics.geometry.lines import collinear as collinear
from .metrics.geometry.paths import Geodesics as Geodesics
from .metrics.geometry.paths import JoinPaths as JoinPaths
from .metrics.geometry.paths import geodesics as geodesics
from .metrics.geometry.paths import join_paths as join_paths
from .metrics.geometry.regions import Region as Region
from .metrics.geometry.regions import ball as ball
from .metrics.geometry.regions import between as between
from .metrics.geometry.regions import diameter as diameter
from .metrics.geometry.walk import Path as Path
from .metrics.geometry.walk import Step as Step
from .metrics.geometry.weighting import to_networkx as to_networkx
from .metrics.geometry.weighting import weights as weights
from .metrics.measure import Measure as Measure
from .metrics.registry import measures as measures
from .metrics.scoring import entropy as entropy
from .metrics.scoring import exact as exact
from .metrics.scoring import score as score
from .metrics.verdict import Verdict as Verdict

__version__: str
