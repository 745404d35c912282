"""Everything that we use of numba beyond its documented interface.

No other module imports numba's private modules or names a private option. pyproject.toml caps numba's version,
and tests/core/_numba/test_internals.py says which assumption a newer one breaks.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from numba.core import cgutils, config
from numba.core.caching import FunctionCache
from numba.core.codegen import get_host_cpu_features
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

__all__ = ["NO_ALLOCATION", "NO_PYTHON_CALLS", "array_data", "attach_store", "cgutils", "dumps", "has_avx512"]

NO_ALLOCATION = {"_nrt": False}
"""Compiler options that leave out reference counting, which is slow in inner loops."""
NO_PYTHON_CALLS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
"""Compiler options that leave out the wrappers through which Python calls a kernel."""


class Store(Protocol):
    """Where one kernel's machine code is kept, with a key for each signature and processor."""

    def load(self, key: object) -> Any: ...
    def save(self, key: object, data: Any) -> None: ...


class _Cache(FunctionCache):
    def __init__(self, function: Any, store: Callable[[Path], Store]) -> None:
        super().__init__(function)
        self._cache_file: Any = store(Path(self._cache_path, self._impl.filename_base))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it needs to compile, which takes longer than a short command's work.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def attach_store(compiled: Any, store: Callable[[Path], Store]) -> None:
    """Keep a kernel's machine code in `store(stem)`, where `stem` begins a file's name in numba's cache folder.

    Where no folder is writable, each process compiles for itself.
    """
    with suppress(RuntimeError, OSError):
        compiled._cache = _Cache(compiled.py_func, store)


def array_data(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    """While emitting instructions: the pointer to an array's first element."""
    return context.make_array(array_type)(context, builder, array).data


def has_avx512() -> bool:
    """Whether numba compiles for a processor with 512-bit registers."""
    chosen = config.CPU_FEATURES  # type: ignore[attr-defined]
    return "+avx512f" in (get_host_cpu_features() if chosen is None else chosen)
