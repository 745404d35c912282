"""Packages whose names load on first use, because numba and pandas are slow to import."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lazy_loader


def attach(package: str, init_file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """`__getattr__`, `__dir__` and `__all__` for the names in a package's stub.

    Those below the stub's line "# Internal" load too, but are not listed.
    """
    public = Path(init_file).with_suffix(".pyi").read_text("utf-8").partition("# Internal")[0]
    names = sorted(re.findall(r" as (\w+)$", public, re.MULTILINE))
    return lazy_loader.attach_stub(package, init_file)[0], lambda: names, names
