"""One cache of results for all pages and visitors, bounded in bytes.

`st.cache_data` will not do: it hashes only a sample of a large array, and would share a project's results.
"""

import hashlib
import inspect
import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial, update_wrapper
from itertools import islice
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

import assortlab as al

from . import host, internals, jobs, visitor

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Key = tuple[frozenset[str], Hashable]
"""The projects and tabs whose data may be in the entry, none if it is everyone's; and the call."""

_SAMPLE = 200
_SMALL_TABLE = 2000
_BYTES_PER_CELL = 40
_ABSENT: Any = object()
_lock = threading.RLock()
_computing: weakref.WeakValueDictionary[Key, Any] = weakref.WeakValueDictionary()


@cache
def _entries() -> LRUCache[Key, tuple[Any, int]]:
    return LRUCache(host.cache_bytes(), getsizeof=lambda entry: entry[1])


class Cached(Generic[Arguments, Value]):
    """A function whose results are kept. They are shared and not copied, so leave them as they are.

    The key holds every argument but `progress` and those that start with an underscore: a Graph by its full digest,
    a Path by its size and time of change. It also holds the version of every score and classifier.
    """

    def __init__(self, function: Callable[Arguments, Value]) -> None:
        update_wrapper(self, function)
        self._function, self._signature = function, inspect.signature(function)
        # By place and not by identity, since a page defines its functions anew on each run.
        self._name = (function.__code__.co_filename, function.__qualname__, function.__code__.co_firstlineno)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        call, asker = self._call(args, kwargs), visitor.current()
        if (value := _find(call, asker)) is not _ABSENT:
            return value
        if asker is None:
            # Nobody is known to own the result, so it is not kept.
            return self._function(*args, **kwargs)
        key = (_scope(asker), call)
        with _one_at_a_time(key):
            if (value := _find(call, asker)) is not _ABSENT:
                return value
            value = self._function(*args, **kwargs)
            _keep(key, value, asker)
        with _lock:
            asker.used.add(key)
        return _handed_out(value)

    def peek(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value | None:
        """The result if it is there already."""
        value = _find(self._call(args, kwargs), visitor.current())
        return None if value is _ABSENT else value

    def _call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        keyed = [value for name, value in bound.arguments.items() if name != "progress" and name[0] != "_"]
        methods = (*al.list_scores(), *al.list_classifiers())
        versions = hash(tuple((entry.name, entry.version) for entry in methods))
        return self._name, versions, _frozen(keyed)


cached = Cached


class _Results:
    """The cache as the store of a sweep's cells, whose keys are complete and whose values never change."""

    def get(self, key: Hashable) -> Any:
        value = _find(("cell", key), visitor.current(), may_grow=False)
        return None if value is _ABSENT else value

    def __setitem__(self, key: Hashable, value: Any) -> None:
        if asker := visitor.current():
            _keep((_scope(asker), ("cell", key)), value, asker)


results = _Results()


def _frozen(value: Any) -> Hashable:
    if isinstance(value, al.Graph):
        return "graph", value.digest
    if value is None or isinstance(value, str | int | float | np.generic | Enum | range):
        return type(value).__name__, value
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(_frozen, value))
    if isinstance(value, Mapping):
        return "mapping", _frozen(list(value.items()))
    return _frozen_object(value)


def _frozen_object(value: Any) -> Hashable:
    if isinstance(value, Path):
        status = value.stat() if value.exists() else None
        return value, status and (status.st_size, status.st_mtime_ns)
    if isinstance(value, bytes):
        keep_private()
        return hashlib.sha256(value).digest()
    if isinstance(value, np.ndarray):
        content = repr(value.tolist()).encode() if value.dtype == object else value.tobytes()
        return str(value.dtype), value.shape, hashlib.sha256(content).digest()
    if isinstance(value, pd.DataFrame):
        return _frozen([list(value.columns), pd.util.hash_pandas_object(value).to_numpy()])
    if isinstance(value, al.Score | al.Classifier):
        return type(value).__name__, value.name, value.version
    if is_dataclass(value):
        return type(value).__qualname__, _frozen([getattr(value, part.name) for part in fields(value) if part.compare])
    raise TypeError(f"A {type(value).__name__} cannot be part of a cache key. Start the argument's name with _.")


def _scope(asker: visitor.Visitor) -> frozenset[str]:
    return asker.projects | {asker.name} if asker.has_private_data else asker.projects


def _find(call: Hashable, asker: visitor.Visitor | None, *, may_grow: bool = True) -> Any:
    scope = _scope(asker) if asker else frozenset()
    with _lock:
        for key in ((within, call) for within in {frozenset(), scope, *(frozenset([part]) for part in scope)}):
            if entry := _entry(key, asker):
                if asker and may_grow:
                    asker.used.add(key)
                return _handed_out(entry[0])
    return _ABSENT


def _entry(key: Key, asker: visitor.Visitor | None) -> tuple[Any, int] | None:
    return _entries().get(key) or (asker.large_results.get(key) if asker else None)


def _handed_out(value: Any) -> Any:
    # pandas copies on write, so this costs nothing and lets a page add a column.
    return value.copy(deep=False) if isinstance(value, pd.DataFrame) else value


def _keep(key: Key, value: object, asker: visitor.Visitor) -> None:
    """A result that would push out most of everyone else's is charged to the visitor who asked for it."""
    size, asker.has_computed = size_in_bytes((key, value)), True
    with _lock:
        for store in (_entries(), asker.large_results):
            store.pop(key, None)
        store = _entries() if size <= _entries().maxsize / 2 else asker.large_results
        if size <= store.maxsize:
            store[key] = (value, size)


@contextmanager
def _one_at_a_time(key: Key) -> Iterator[None]:
    """When a class opens the same link, one visitor computes and the others wait for the result."""
    with _lock:
        turn = _computing.setdefault(key, threading.Semaphore())
    if not turn.acquire(blocking=False):
        with jobs.waiting():
            while not turn.acquire(timeout=0.1):
                internals.stop_if_moved_on()
    try:
        yield
    finally:
        turn.release()


def keep_private() -> None:
    """From now on keep this visitor's results for them alone, and drop them when the visitor has left."""
    if asker := visitor.current():
        asker.has_private_data = True


def measure_again(asker: visitor.Visitor) -> None:
    """After a run that computed anything, measure what it used: a Graph grows as more is derived from it."""
    with _lock:
        used = [(key, entry[0]) for key in asker.used if asker.has_computed and (entry := _entry(key, asker))]
        asker.used.clear()
    for key, value in used:
        if not isinstance(value, pd.DataFrame):
            _keep(key, value, asker)
    asker.has_computed = False


def forget(name: str, asker: visitor.Visitor | None = None) -> None:
    """Drop all that was kept for the project or tab of this name, also among one visitor's large results."""
    with _lock:
        for store in (_entries(), *([asker.large_results] if asker else [])):
            for key in [key for key in store if name in key[0]]:
                del store[key]


def size_in_bytes(value: object) -> int:
    """The memory that a value keeps alive: a Graph counts with all that has been derived from it."""
    seen: dict[int, object] = {}

    def measure(item: object) -> float:
        if id(item) in seen or isinstance(item, type | ModuleType):
            return 0
        seen[id(item)] = item
        if isinstance(item, pd.DataFrame | pd.Series):
            # Asking pandas takes longer than computing most small tables.
            is_small = item.size < _SMALL_TABLE
            return _BYTES_PER_CELL * (item.size + 100) if is_small else float(np.sum(item.memory_usage(deep=True)))
        if isinstance(item, np.ndarray) and item.dtype != object:
            return measure(item.base) if isinstance(item.base, np.ndarray) else item.nbytes
        parts, count = _parts(item)
        # A long collection is judged by an even sample of its members.
        return sys.getsizeof(item) + sum(map(measure, parts)) * count / max(len(parts), 1)

    return int(measure(value))


def _parts(item: object) -> tuple[list[object], int]:
    """Some or all of what the item refers to, and how many such things there are."""
    if isinstance(item, np.ndarray):
        return list(item.flat[:: item.size // _SAMPLE + 1]), item.size
    if isinstance(item, Mapping):
        item = [*item.keys(), *item.values()]
    if isinstance(item, list | tuple | set | frozenset):
        return list(islice(item, 0, None, len(item) // (10 * _SAMPLE) + 1)), len(item)
    parts: list[object] = []
    if isinstance(item, FunctionType):
        for cell in item.__closure__ or ():
            with suppress(ValueError):
                parts.append(cell.cell_contents)
    elif isinstance(item, MethodType):
        parts = [item.__self__]
    elif isinstance(item, partial):
        parts = [item.func, item.args, item.keywords]
    elif not type(item).__module__.startswith(("numba", "streamlit", "threading")):
        parts = list(getattr(item, "__dict__", {}).values())
    return parts, len(parts)
