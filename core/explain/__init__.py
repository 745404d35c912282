"""Why a node got its class, what a score made of an edge, how inference unfolds, and where to draw it all."""

from .._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
