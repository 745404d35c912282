"""Classify the nodes of a network from its structure, and see whether reweighting its edges helps."""

from ._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
