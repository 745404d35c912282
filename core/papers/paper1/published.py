"""What the paper printed."""

import tomllib
from pathlib import Path

import pandas as pd

CITATION = (
    "C. Pérez-Solà and J. Herrera-Joancomartí (2013). "
    "Improving Relational Classification Using Link Prediction Techniques."
)
STUDY = Path(__file__).with_name("study.toml")
FIGURE_DATASET = "cornell-cocite"
TABLE_RATIO = 0.35
"""The labelled ratio of Table 4."""

_VALUES = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
DATASETS: tuple[str, ...] = tuple(_VALUES["sizes"])
SCORES: tuple[str, ...] = tuple(_VALUES["scores"])


def sizes() -> pd.DataFrame:
    rows = [(name, *values) for name, values in _VALUES["sizes"].items()]
    return pd.DataFrame(rows, columns=["dataset", "paper_classes", "paper_nodes", "paper_edges"])


def assortativity() -> pd.DataFrame:
    rows = [
        (measure, name, score, value)
        for measure in ("edge", "node")
        for name, values in _VALUES[measure].items()
        for score, value in zip(SCORES, values, strict=True)
    ]
    return pd.DataFrame(rows, columns=["measure", "dataset", "score", "paper"])


def spearman() -> pd.DataFrame:
    rows = [(name, *values) for name, values in _VALUES["spearman"].items()]
    return pd.DataFrame(rows, columns=["classifier", "paper_node", "paper_edge"])
