"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from ..errors import InputError

FileName: TypeAlias = str | os.PathLike[str]
Result = TypeVar("Result")

TABLE_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".json": "json", ".xlsx": "xlsx", ".parquet": "parquet"}
TABLE_SUFFIXES |= {".tex": "latex", ".md": "markdown", ".txt": "table"}
CHART_SUFFIXES = (".svg", ".png", ".pdf")
GRAPH_SUFFIXES = (".graphml", ".gexf", ".html")

_PAUSES = (0.002, 0.01, 0.05, 0.2, 0.5, 1.0)

_inputs: set[str] = set()
_outputs: dict[str, tuple[int, int] | None] = {}


def _stamp(path: FileName) -> tuple[int, int] | None:
    with suppress(OSError):
        status = Path(path).stat()
        return status.st_size, status.st_mtime_ns
    return None


def protect(path: FileName) -> None:
    """Record that this process has read the file, so that no export replaces it, unless it is our own output."""
    if (real := os.path.realpath(path)) not in _outputs or _outputs[real] != _stamp(real):
        _inputs.add(real)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within this, only the files read within it count as inputs: one command is one run."""
    earlier = set(_inputs)
    _inputs.clear()
    _outputs.clear()
    try:
        yield
    finally:
        _inputs.update(earlier)


def suffix_among(path: FileName, suffixes: Collection[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise InputError(f"End the name {Path(path).name!r} in one of {', '.join(suffixes)}.")
    return suffix


def check_writable(path: FileName, suffixes: Collection[str] = ()) -> None:
    """Refuse a file that cannot or must not be written, or that has none of these suffixes."""
    if suffixes:
        suffix_among(path, suffixes)
    target = Path(path).expanduser()
    try:
        if target.is_dir():
            raise InputError(f"{target} is a folder. Name a file in it.")
        if not target.parent.is_dir():
            raise InputError(f"{target} cannot be written: there is no folder {target.parent}.")
        # Compared as files, since links and letter case give one file many names.
        if target.exists() and any(os.path.exists(read) and target.samefile(read) for read in list(_inputs)):  # noqa: PTH110
            raise InputError(f"{target} is an input, and is never overwritten. Choose another name.")
    except OSError as error:
        raise _refusal(target, error) from None


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace or delete a file while anyone has it open, and to open one that is being replaced."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def write(path: FileName, content: bytes | str) -> Path:
    """Write one file atomically; text becomes UTF-8."""
    return write_all({Path(path): content})[0]


def write_all(contents: Mapping[Path, bytes | str]) -> list[Path]:
    """Write files that belong together. None is replaced until all are on the disk."""
    targets = [path.expanduser() for path in contents]
    for target in targets:
        check_writable(target)
    drafts: dict[Path, Path] = {}
    try:
        for target, content in zip(targets, contents.values(), strict=True):
            data = content.encode() if isinstance(content, str) else content
            if target.exists() and not target.is_file():
                # A pipe or a device is written to; replacing it would destroy it.
                target.write_bytes(data)
            else:
                drafts[target] = target.resolve().with_name(f".{secrets.token_hex(8)}.part")
                _write_draft(drafts[target], data, target)
        for target, draft in drafts.items():
            patiently(partial(draft.replace, target.resolve()))
            _outputs[os.path.realpath(target)] = _stamp(target)
    except OSError as error:
        raise _refusal(target, error) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    return targets


def _write_draft(draft: Path, data: bytes, target: Path) -> None:
    with draft.open("xb") as stream:
        if target.exists():
            shutil.copymode(target, draft)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _refusal(target: Path, error: OSError) -> InputError:
    return InputError(f"{target} cannot be written: {(error.strerror or str(error)).lower()}.")
