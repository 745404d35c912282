"""Pérez-Solà and Herrera-Joancomartí (2013), computed again beside its published values."""

from ..claims import Claim
from .claims import RULE, all_claims, assortativity_claim, correlation_claim, figure_summary, gain_claim
from .published import CITATION, FIGURE_DATASET, SCORES, STUDY, TABLE_RATIO
from .runs import Graphs, Run, graphs_on_disk, load, run, saved_results
from .tables import WEBKB_CLASSES, assortativity_cells, mixing, size_status, size_table, spearman_table

__all__ = [
    "CITATION",
    "FIGURE_DATASET",
    "RULE",
    "SCORES",
    "STUDY",
    "TABLE_RATIO",
    "WEBKB_CLASSES",
    "Claim",
    "Graphs",
    "Run",
    "all_claims",
    "assortativity_cells",
    "assortativity_claim",
    "correlation_claim",
    "figure_summary",
    "gain_claim",
    "graphs_on_disk",
    "load",
    "mixing",
    "run",
    "saved_results",
    "size_status",
    "size_table",
    "spearman_table",
]
