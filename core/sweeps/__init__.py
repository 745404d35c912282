"""Datasets × scores × classifiers × ratios: one runner for the command line and the pages."""

from ..evaluation.ranks import mean_ranks
from .grid import Cell as Cell
from .grid import Grid as Grid
from .grid import Results as Results
from .ranking import correlations, leaderboard
from .ranking import gain_correlations as gain_correlations
from .ranking import gains_over_original as gains_over_original
from .ranking import spearman as spearman
from .reading import read_table, unfinished
from .running import run
from .store import Store as Store
from .study import Study as Study
from .study import read_study as read_study
from .sweep import Sweep as Sweep
from .versions import data_version as data_version
from .versions import is_same_data as is_same_data

# The other names are internal: for the dashboard and the benchmarks.
__all__ = ["correlations", "leaderboard", "mean_ranks", "read_table", "run", "unfinished"]
