"""Training on some networks and labelling another."""

from .transfer import Transfer, admissible, companions, same_population

# Internal: for the dashboard and the benchmarks.
__all__ = ["Transfer", "admissible", "companions", "same_population"]
