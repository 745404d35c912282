"""The two papers' studies, computed again beside the published values."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["paper1", "paper2", "rewiring"])
