"""Pérez-Solà and Herrera-Joancomartí (2013), computed again beside its published values."""

from .claims import Claim, assortativity_claim, correlation_claim, figure_summary, gain_claim
from .published import CITATION, DATASETS, FIGURE_DATASET, SCORES, STUDY, TABLE_RATIO
from .runs import QUICK_RUNS, Graphs, Run, graphs_on_disk, load
from .tables import assortativity_cells, mixing, size_table, spearman_table

__all__ = [
    "CITATION",
    "DATASETS",
    "FIGURE_DATASET",
    "QUICK_RUNS",
    "SCORES",
    "STUDY",
    "TABLE_RATIO",
    "Claim",
    "Graphs",
    "Run",
    "assortativity_cells",
    "assortativity_claim",
    "correlation_claim",
    "figure_summary",
    "gain_claim",
    "graphs_on_disk",
    "load",
    "mixing",
    "size_table",
    "spearman_table",
]
