"""Training on some networks and labelling another."""

from .transfer import Transfer, admissible, companions, same_population

__all__ = ["Transfer", "admissible", "companions", "same_population"]
