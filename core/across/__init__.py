"""Training on some networks and labelling another."""

from .transfer import OtherNodes, Transfer, admissible, companions, same_population

# Internal: for the dashboard and the benchmarks.
__all__ = ["OtherNodes", "Transfer", "admissible", "companions", "same_population"]
