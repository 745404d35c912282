"""Writing results: tables, graphs, charts, a stand-alone page, and the code that reproduces them."""

from .._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
