"""Makes `import assortlab` mean the folder `core` in a checkout; the wheel renames the folder instead."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core import *  # noqa: F403
else:
    __path__ = __spec__.submodule_search_locations = [str(Path(__file__).with_name("core"))]
    __package__ = __name__
    from assortlab._utils.lazy import attach

    __getattr__, __dir__, __all__ = attach(__name__, str(Path(__path__[0], "__init__.py")))
