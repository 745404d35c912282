"""Datasets × scores × classifiers × ratios: one runner for the command line and the pages."""

from ..evaluation.ranks import mean_ranks
from .grid import Cell, Grid, Results
from .ranking import correlations, leaderboard, spearman
from .reading import read_table, unfinished
from .running import run
from .store import Store
from .study import Study, read_study
from .sweep import Sweep
from .versions import data_version, is_same_data

__all__ = [
    "Cell",
    "Grid",
    "Results",
    "Store",
    "Study",
    "Sweep",
    "correlations",
    "data_version",
    "is_same_data",
    "leaderboard",
    "mean_ranks",
    "read_study",
    "read_table",
    "run",
    "spearman",
    "unfinished",
]
