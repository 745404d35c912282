"""Versions of everything that a stored result depends on.

A built-in method's version is a number in versions.toml, which is raised when its results change and not when its code
does. `tests/core/sweeps/test_versions.py` fails if results change and the number does not.
"""

import hashlib
import secrets
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from .._utils.registry import Entry
from ..classifiers.registry import CLASSIFIERS
from ..graph import Graph
from ..scores.registry import SCORES, Score

VERSIONS_FILE = Path(__file__).with_suffix(".toml")


@cache
def _numbers() -> dict[str, dict[str, int]]:
    return tomllib.loads(VERSIONS_FILE.read_text("utf-8"))


def engine_version() -> str:
    """The version of what all methods share: the splits, the metrics and the measures of mixing."""
    return ".".join(map(str, _numbers()["engine"].values()))


def method_version(entry: Entry) -> str:
    """A plugin goes by its file, and by all our numbers, since it may call our methods.

    A function from a script or a notebook may depend on any variable there, so it gets a new version each time.
    """
    kind, registry = ("scores", SCORES) if isinstance(entry, Score) else ("classifiers", CLASSIFIERS)
    if registry.is_built_in(entry) and entry.name in _numbers()[kind]:
        return str(_numbers()[kind][entry.name])
    return short_digest(entry.version or secrets.token_hex(), all_versions())


@cache
def all_versions() -> str:
    return short_digest(repr(_numbers()))


def data_version(graph: Graph) -> str:
    """Changes with any node, edge, weight or label, and not with the graph's name or the order of a file's rows.

    A second part, after a hyphen, covers the features, directions and published splits of a graph that has any.
    """
    network, more = graph.structure_digest, ""
    if graph.features is not None or graph.directions or graph.splits is not None:
        more = "-" + short_digest(network, graph.split_digest)[:8]
        plain = replace(graph, features=None, directions=False)
        network = graph.derived("network digest", lambda: plain.structure_digest)
    # The letter keeps a spreadsheet from taking it for a number.
    return "g" + short_digest(network, graph.without_accepted().label_digest) + more


def is_same_data(stored: str, wanted: str) -> bool:
    """Whether results under the data version `stored` are of the graph that has `wanted`, or of its network alone."""
    return stored in (wanted, wanted.partition("-")[0])


def short_digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
