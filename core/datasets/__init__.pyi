from .generators import block_model as block_model
from .loading import table as table
from .storage import download as download

# Internal: for the dashboard and the benchmarks.
# isort: split
from .entries import DEFAULT as DEFAULT
from .entries import INDUSTRY as INDUSTRY
from .entries import MONTHS as MONTHS
from .entries import PAPER_GRAPHS as PAPER_GRAPHS
from .entries import SCHOOLS as SCHOOLS
from .entries import Dataset as Dataset
from .entries import catalogue as catalogue
from .entries import find as find
from .entries import get as get
from .generators import clustering_coefficient as clustering_coefficient
from .loading import load as load
from .loading import source as source
from .storage import available as available
from .storage import cache_folder as cache_folder
from .storage import local_files as local_files
