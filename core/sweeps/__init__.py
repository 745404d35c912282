"""Datasets × scores × classifiers × ratios: one runner for the command line and the pages."""

from .computing import compute, table, work_left
from .grid import Cell, Grid, Results
from .ranking import correlations, leaderboard, spearman
from .reading import read_table
from .store import Store
from .study import Study, read_study
from .sweep import run
from .versions import data_version

__all__ = [
    "Cell",
    "Grid",
    "Results",
    "Store",
    "Study",
    "compute",
    "correlations",
    "data_version",
    "leaderboard",
    "read_study",
    "read_table",
    "run",
    "spearman",
    "table",
    "work_left",
]
