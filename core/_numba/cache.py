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

from .internals import attach_store, dumps

_CHECKSUM_BYTES = 32


def keep_on_disk(compiled: Any) -> None:
    """In place of numba's `cache=True`."""
    # Read now, so that the digests describe the code that runs, whatever happens to the files later.
    list(_sources(compiled.py_func, set()))
    attach_store(compiled, lambda stem: _Store(stem, compiled.py_func))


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
        digests = sorted(set(_sources(self._function, set())))
        return hashlib.sha256(repr([numba.__version__, digests]).encode() + content).digest()


def _sources(function: Any, seen: set[Any]) -> Iterator[str]:
    """What goes into a kernel's machine code: its file, the constants it names, and the same for those it calls."""
    seen.add(function)
    yield _file_digest(function.__code__.co_filename)
    for name in function.__code__.co_names:
        value: Any = function.__globals__.get(name)
        if isinstance(value, int | float):
            yield f"{name}={value!r}"
        elif isinstance(called := inspect.unwrap(value), FunctionType) and called not in seen and _is_ours(called):
            yield from _sources(called, seen)


def _is_ours(function: FunctionType) -> bool:
    return function.__module__.partition(".")[0] not in {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
