"""Python files of a user's own scores and classifiers.

A plugin is code, and runs with the rights of whoever loads it. Paths come from the command line or a script, never
from a page.
"""

import functools
import hashlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from ._utils.files import FileName, protect
from ._utils.registry import Registry
from .classifiers.base import Classifier
from .classifiers.registry import CLASSIFIERS
from .errors import InputError, Stopped
from .scores.registry import SCORES

__all__ = ["load"]

_REGISTRIES: tuple[Registry[Any], ...] = (SCORES, CLASSIFIERS)


@dataclass(frozen=True)
class _Plugin:
    version: str
    methods: list[tuple[Registry[Any], str]]


_plugins: dict[Path, _Plugin] = {}
_lock = threading.RLock()


def load(paths: FileName | Iterable[FileName]) -> None:
    """Run each file that is new or has changed, so that its methods are registered. Cheap to call again and again.

    Parameters
    ----------
    paths : path or list of paths
        Python files that call `register_score` or `register_classifier`.

    Raises
    ------
    InputError
        With the file's line, if it fails. Nothing of that file then stays registered.

    Examples
    --------
    >>> from pathlib import Path
    >>> import assortlab as al
    >>> code = "import assortlab as al; al.register_score('squared')(lambda edges: edges.common**2)"
    >>> _ = Path("my_methods.py").write_text(code)
    >>> al.plugins.load("my_methods.py")
    >>> al.reweight(al.load("karate"), "squared").edge_count
    67
    >>> al.plugins.unload("my_methods.py")
    """
    for path in map(_absolute, paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]):
        try:
            code = path.read_bytes()
        except OSError as error:
            raise InputError(f"The plugin {path} cannot be read: {str(error.strerror).lower()}.") from None
        protect(path)
        version = hashlib.sha256(code).hexdigest()[:16]
        with _lock:
            if path not in _plugins or _plugins[path].version != version:
                _run(path, code, version)


def loaded() -> dict[Path, str]:
    """Each loaded file, with a digest of the content that is in force."""
    with _lock:
        return {path: plugin.version for path, plugin in _plugins.items()}


def method_names(path: FileName) -> list[str]:
    """What a loaded file has registered."""
    with _lock:
        return [name for _, name in _plugins[_absolute(path)].methods]


def unload(path: FileName) -> None:
    """Forget a file's methods."""
    with _lock:
        if plugin := _plugins.pop(_absolute(path), None):
            _forget(plugin.methods)


def _absolute(path: FileName) -> Path:
    return Path(path).expanduser().resolve()


def _forget(methods: Iterable[tuple[Registry[Any], str]]) -> None:
    for registry, name in methods:
        registry.remove(name)


def _run(path: Path, code: bytes, version: str) -> None:
    module = ModuleType(f"assortlab_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    before = {registry: registry.all() for registry in _REGISTRIES}

    def added() -> list[tuple[Registry[Any], str]]:
        entries = ((registry, *item) for registry in _REGISTRIES for item in registry.all().items())
        return [(registry, name) for registry, name, entry in entries if before[registry].get(name) is not entry]

    try:
        _guarded(_execute, path)(module, code)
        if not (methods := added()):
            raise InputError(f"The plugin {path.name} registers nothing. Use register_score or register_classifier.")
        for other, plugin in _plugins.items():
            if other != path and (shared := [name for registry, name in methods if (registry, name) in plugin.methods]):
                raise InputError(f"The plugins {other.name} and {path.name} both define {shared[0]!r}. Rename one.")
    except InputError:
        # Nothing of a broken file stays in force, neither its first half nor its last working version.
        for registry, name in added():
            registry.remove(name)
            if name in before[registry]:
                registry.add(before[registry][name], module.__name__)
        unload(path)
        raise
    for registry, name in methods:
        registry.add(_protected(registry.get(name), path, version), module.__name__)
    if path in _plugins:
        _forget(method for method in _plugins[path].methods if method not in methods)
    _plugins[path] = _Plugin(version, methods)


def _execute(module: ModuleType, code: bytes) -> None:
    # Compiled from the bytes that were digested: Python's own bytecode cache misses two edits within a second.
    sys.modules[module.__name__] = module
    exec(compile(code, str(module.__file__), "exec", dont_inherit=True), vars(module))
    with suppress(ImportError):
        import cloudpickle

        # A cluster's workers do not have the file, so its functions travel whole.
        cloudpickle.register_pickle_by_value(module)


def _protected(entry: Any, path: Path, version: str) -> Any:
    entry = replace(entry, version=version, cost=_guarded(entry.cost, path))
    if isinstance(entry, Classifier):
        prepare = _guarded(entry.prepare, path)
        return replace(entry, prepare=lambda graph: _guarded(prepare(graph), path))
    return replace(
        entry, **{part: _guarded(getattr(entry, part), path) for part in ("compute", "worked", "worked_pair")}
    )


def _guarded(function: Callable[..., Any], path: Path) -> Callable[..., Any]:
    """The function, with any failure turned into one message that names the plugin's line."""

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return function(*arguments, **options)
        except (Stopped, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise InputError(_describe(error, path)) from error

    return call


def _describe(error: BaseException, path: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and not lines:
        lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
    return f"The plugin {path.name} failed{f' at line {lines[-1]}' if lines and lines[-1] else ''}. {cause}"
