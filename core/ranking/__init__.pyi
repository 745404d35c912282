from .reading import read_sets as read_sets
from .requests import find as find
from .results import Ranking as Ranking

# Internal: for the dashboard and the benchmarks.
# isort: split
from .matching import NodeFinder as NodeFinder
from .reading import LAYOUTS as LAYOUTS
from .reading import UnclearLayout as UnclearLayout
from .reading import pasted_ids as pasted_ids
from .reading import read_ids as read_ids
from .scoring import RANKERS as RANKERS
from .scoring import restart_walk as restart_walk
