"""Writing results: tables, graphs, charts, a stand-alone page, and the code that reproduces them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
