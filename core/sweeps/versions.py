"""Digests of everything that a stored result depends on."""

import hashlib
from functools import cache
from pathlib import Path

from ..graph import Graph

_PACKAGE = Path(__file__).parents[1]
_ENGINE = (
    "adjacency.py",
    "graph.py",
    "mixing.py",
    "scores/**/*.py",
    "classifiers/**/*.py",
    "evaluation/evaluate.py",
    "evaluation/metrics.py",
    "evaluation/splits.py",
    "sweeps/computing.py",
)


@cache
def engine_version() -> str:
    """A method's own version covers one file, and not the kernels, splits and metrics that it runs on."""
    files = (path for pattern in _ENGINE for path in sorted(_PACKAGE.glob(pattern), key=Path.as_posix))
    return short_digest(*(path.read_text("utf-8") for path in files))


def data_version(graph: Graph) -> str:
    """Changes with any node, edge, weight or label, and not with the graph's name or the order of a file's rows."""
    # The letter keeps a spreadsheet from taking it for a number.
    return "g" + short_digest(graph.structure_digest, graph.label_digest)


def short_digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
