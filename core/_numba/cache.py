"""Compiled kernels on disk, kept so that the worst a damaged file or a full disk can cost is a compilation.

numba's own store raises on both, runs damaged machine code unchecked, and keeps a kernel after one that it calls in
another file has changed.
"""

import hashlib
import inspect
import pickle
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_CHECKSUM_BYTES = 32


def keep_on_disk(compiled: Any) -> None:
    """In place of numba's `cache=True`. Where no folder is writable, each process compiles for itself."""
    with suppress(RuntimeError, AttributeError, OSError):
        compiled._cache = _Cache(compiled.py_func)


class _Cache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        # Read now, so that the digests describe the code that runs, whatever happens to the files later.
        list(_ingredients(function, set()))
        self._cache_file: Any = _Store(Path(self._cache_path, self._impl.filename_base), function)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


class _Store:
    """One file a signature: a checksum of the source and the compiled code together, then the compiled code."""

    def __init__(self, stem: Path, function: Any) -> None:
        self._stem, self._function = stem, function

    def load(self, key: object) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            if content[:_CHECKSUM_BYTES] == self._checksum(content[_CHECKSUM_BYTES:]):
                return pickle.loads(content[_CHECKSUM_BYTES:])
        return None

    def save(self, key: object, data: Any) -> None:
        content, draft = dumps(data), self._stem.with_name(f"{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(self._checksum(content) + content)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.nbc")

    def _checksum(self, content: bytes) -> bytes:
        sources = sorted(set(_ingredients(self._function, set())))
        return hashlib.sha256(repr([numba.__version__, sources]).encode() + content).digest()


def _ingredients(function: Any, seen: set[Any]) -> Iterator[str]:
    """What goes into a kernel's machine code: its file, the constants it names, and the same for those it calls."""
    seen.add(function)
    yield _file_digest(function.__code__.co_filename)
    for name in function.__code__.co_names:
        value: Any = function.__globals__.get(name)
        if isinstance(value, int | float):
            yield f"{name}={value!r}"
        elif isinstance(called := inspect.unwrap(value), FunctionType) and called not in seen and _is_ours(called):
            yield from _ingredients(called, seen)


def _is_ours(function: FunctionType) -> bool:
    return function.__module__.partition(".")[0] not in {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
