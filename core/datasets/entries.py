"""What the catalogue says about each dataset. Nothing here reads a graph or uses the network."""

import csv
import difflib
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ..errors import InputError

DEFAULT = "digits"
MODEL_OPTIONS = ("sizes", "degree", "homophily", "monophily", "closure", "seed")
"""What `sbm` takes beyond the options of every graph."""


class File(NamedTuple):
    """One file of a dataset, by its place under the data folder. One that the user must supply has no address."""

    path: str
    url: str = ""
    sha256: str = ""
    size: int = 0


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    title: str
    group: str
    nodes: int
    edges: int
    classes: int
    shows: str
    credit: str
    format: str
    files: tuple[File, ...]
    """The main file first."""
    population: str | None = None
    metric: str = "accuracy"
    """What results on it are usually reported as."""
    features: bool = False
    directions: bool = False
    """Whether the directions of its edges count, whatever its files declare."""
    splits: int = 0
    """How many published splits it has."""
    sets: str | None = None
    """If its last file holds sets of nodes to rank for, their layout."""

    @property
    def shipped(self) -> bool:
        return not self.files

    @property
    def public(self) -> bool:
        """False if no public copy is known, so that the user must supply the files."""
        return all(file.url for file in self.files)

    @property
    def download_size(self) -> int:
        """In bytes."""
        return sum(file.size for file in self.files)


def _read() -> dict[str, Dataset]:
    here = Path(__file__).parent
    sources = defaultdict(list)
    for row in csv.DictReader((here / "sources.csv").read_text("utf-8").splitlines()):
        sources[row["dataset"]].append(File(row["file"], row["url"], row["sha256"], int(row["bytes"])))

    def entry(name: str, size: list[int], source: str = "", supplied: str = "", **details: Any) -> Dataset:
        files = [File(supplied + end) for end in (".arff", ".csv", ".rn")] if supplied else sources[source or name]
        return Dataset(name=name, nodes=size[0], edges=size[1], classes=size[2], files=tuple(files), **details)

    families = tomllib.loads((here / "catalogue.toml").read_text("utf-8"))["family"]
    return {name: entry(name, **family | own) for family in families for name, own in family.pop("graphs").items()}


_DATASETS = _read()

PAPER_GRAPHS = tuple(name for name, entry in _DATASETS.items() if entry.format == "netkit" and entry.public)
INDUSTRY = tuple(name for name, entry in _DATASETS.items() if entry.group == "Industry")
SCHOOLS = tuple(name for name, entry in _DATASETS.items() if entry.group == "Facebook100")
MONTHS = tuple(name for name in _DATASETS if name.startswith("reality-mining-"))


def catalogue() -> Mapping[str, Dataset]:
    """Every dataset by name, on disk or not."""
    return MappingProxyType(_DATASETS)


def find(name: str) -> Dataset | None:
    return _DATASETS.get(name.strip().lower())


def get(name: str) -> Dataset:
    if entry := find(name):
        return entry
    close = difflib.get_close_matches(name.lower(), _DATASETS, n=3)
    advice = f"Did you mean {' or '.join(close)}?" if close else "`assortlab datasets` lists them."
    raise InputError(f"There is no dataset called {name!r}. {advice}")
