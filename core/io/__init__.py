"""Readers: from files and other libraries' objects to a Graph."""

import importlib
from typing import Any

from .._utils.lazy import attach

_own, __dir__, __all__ = attach(__name__, __file__)
__all__.append("read")


def __getattr__(name: str) -> Any:
    # Users find `read` here. It also opens datasets and projects, so it is written above them, beside `load`.
    return importlib.import_module("..loading", __name__).read if name == "read" else _own(name)
