"""Find more nodes like a few examples: a ranked list, its reasons, and how good it is."""

from .._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
