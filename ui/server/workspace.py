"""The graphs beyond the catalogue: a visitor's own, and those in the host's folder."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import assortlab as al

from . import cache, host, visitor
from .sizes import size_in_bytes

PRIVATE = "private:"
SHARED = "shared:"

_NOT_DATA = re.compile(r"^(\.|~\$|readme|licen[cs]e)|\.(cells|lock|part|toml|py|md|pdf|png|svg|html|tex|log)$", re.I)
_ENDING = re.compile(r"((^|[-_. ])(edges?|edge_?list|links|nodes?|labels|classes))?(\.\w+)?(\.(gz|bz2|xz))?$", re.I)


@dataclass(frozen=True)
class Upload:
    source: al.io.Source
    files: str | list[str]
    options: dict[str, Any]
    """With `files`, what `al.load` needs to read the same graph on the visitor's own machine."""
    size: int


def add(source: al.io.Source | al.Graph, *, files: str | list[str] = "", options: dict[str, Any] | None = None) -> str:
    """Keep a graph for this visitor alone. Returns its key, for `graph_picker.select`."""
    cache.keep_private()
    if isinstance(source, al.Graph):
        source = al.io.Source.of(source)
    # By content, so that a link to it cannot open a namesake in somebody else's session.
    key = PRIVATE + source.digest[:12]
    size = size_in_bytes(source)
    held = sum(upload.size for other, upload in graphs().items() if other != key)
    if held + size > host.upload_bytes():
        raise al.InputError(
            f"Your graphs would take {(held + size) / 1e6:,.0f} MB of memory, and this server allows each visitor "
            f"{host.upload_bytes() / 1e6:,.0f} MB. Remove one on the Data page, or use the command line."
        )
    graphs()[key] = Upload(source, files or source.name, options or {}, size)
    return key


def graphs() -> dict[str, Upload]:
    """This visitor's uploaded and generated graphs."""
    return visitor.this().uploads


def remove(key: str) -> None:
    graphs().pop(key, None)
    cache.forget(visitor.this())


def _visible(folder: Path | None) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not _NOT_DATA.search(path.name)) if folder else []
    except OSError:
        return []


def _is_sweep_table(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as stream:
        return path.suffix.lower() == ".csv" and b"dataset,score,classifier,ratio" in stream.readline(100)
    return False


def sweep_tables() -> dict[str, Path]:
    """The results of `assortlab sweep` in the host's folder."""
    return {path.name: path for path in _visible(host.folder()) if path.is_file() and _is_sweep_table(path)}


def shared_graphs() -> dict[str, list[Path]]:
    """The files of each graph in the host's folder: those in one subfolder, or those whose names begin alike."""
    files = defaultdict(list)
    for path in _visible(host.folder()):
        for file in _visible(path) if path.is_dir() else [path]:
            if file.is_file() and not _is_sweep_table(file):
                name = path.name if path.is_dir() else _ENDING.sub("", path.name)
                files[name or "graph"].append(file)
    return dict(files)
