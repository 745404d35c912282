"""The catalogue of graphs that load by name."""

from .._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
