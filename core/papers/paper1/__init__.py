"""Pérez-Solà and Herrera-Joancomartí (2013), computed again beside its published values."""

from ..claims import Claim as Claim
from .claims import RULE as RULE
from .claims import all_claims as all_claims
from .claims import assortativity_claim as assortativity_claim
from .claims import correlation_claim as correlation_claim
from .claims import figure_summary as figure_summary
from .claims import gain_claim as gain_claim
from .published import CITATION as CITATION
from .published import FIGURE_DATASET as FIGURE_DATASET
from .published import SCORES as SCORES
from .published import STUDY
from .published import TABLE_RATIO as TABLE_RATIO
from .runs import Graphs as Graphs
from .runs import Run as Run
from .runs import graphs_on_disk as graphs_on_disk
from .runs import load as load
from .runs import run as run
from .runs import saved_results as saved_results
from .tables import WEBKB_CLASSES as WEBKB_CLASSES
from .tables import assortativity_cells as assortativity_cells
from .tables import mixing as mixing
from .tables import size_status as size_status
from .tables import size_table as size_table
from .tables import spearman_table as spearman_table

# The other names are internal: for the dashboard and the benchmarks.
__all__ = ["STUDY"]
