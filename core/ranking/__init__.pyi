from .quality import Quality as Quality
from .quality import assess as assess
from .requests import find as find
from .results import Ranking as Ranking
from .sets import read_sets as read_sets

# Internal: for the dashboard and the benchmarks.
# isort: split
from .examples import unmatched_note as unmatched_note
from .matching import NodeFinder as NodeFinder
from .quality import budget as budget
from .reading import pasted_ids as pasted_ids
from .reading import read_ids as read_ids
from .scoring import RANKERS as RANKERS
from .scoring import restart_walk as restart_walk
from .sets import LAYOUTS as LAYOUTS
from .sets import UnclearLayout as UnclearLayout
