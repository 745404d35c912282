"""The studies of Altenburger and Ugander (2018), computed beside the values that they published.

The three tables in this folder are theirs, from their published results and figures. The ReFeX rows come from their
2020 revision, which fitted one logistic regression in place of LogForest.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from ... import datasets
from ..._utils import parallel
from ...across.transfer import transfer
from ...evaluation.evaluate import evaluate, summarise
from ...graph import Graph
from ...mixing import homophily
from ...scores.reweighting import reweight

__all__ = [
    "CITATION",
    "DEPTHS",
    "METHODS",
    "WITHIN",
    "across",
    "agreement",
    "beside_published",
    "block_models",
    "mixing",
    "month_pairs",
    "published",
    "school_pairs",
    "within",
]

CITATION = (
    "K. M. Altenburger and J. Ugander (2018). Node Attribute Prediction: An Evaluation of Within- versus "
    "Across-Network Tasks. 32nd Conference on Neural Information Processing Systems, Montréal."
)
DEPTHS = ("refex1", "refex2", "refex3", "refex")
METHODS = ("link", *DEPTHS)
WITHIN = ("reality-mining", "amherst41", "sbm")
"""The graphs of the paper's Figure 1."""

_TRAINING_SCHOOL = "amherst41"


def published(table: Literal["within_auc", "across_auc", "monophily"]) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(f"{table}.csv"))


def within(
    graphs: Graph | Sequence[Graph],
    classifier: str,
    *,
    ratios: Sequence[float] = (0.1, 0.3, 0.5, 0.7, 0.9),
    score: str = "none",
    runs: int = 10,
    seed: int = 0,
    progress: parallel.Progress | None = None,
) -> pd.DataFrame:
    """A curve of Figure 1, on any graph: `evaluate` with stratified splits. Several graphs pool their runs."""
    measure = partial(evaluate, classifiers=classifier, ratios=ratios, runs=runs, seed=seed, progress=progress)
    # Reweighted here, since `evaluate` would also run the graph as it is, for the gain.
    after = [reweight(graph, score) for graph in ([graphs] if isinstance(graphs, Graph) else graphs)]
    splits = pd.concat(measure(graph, scores="none", stratified=True, per_split=True) for graph in after)
    return summarise(splits)[["classifier", "ratio", "runs", "auc", "auc_sd", "accuracy", "accuracy_sd", "majority"]]


def beside_published(curves: pd.DataFrame, dataset: str) -> pd.DataFrame:
    """Curves from `within` on one of the paper's graphs, with `published` where there is a value."""
    theirs = published("within_auc").rename(columns={"auc": "published"})
    return curves.assign(dataset=dataset).merge(theirs, how="left", on=["dataset", "classifier", "ratio"])


def block_models() -> list[Graph]:
    """Five draws of the paper's block model. In a single one, chance can set the blocks' degrees apart."""
    return [datasets.block_model(seed=seed) for seed in range(5)]


def school_pairs() -> list[tuple[str, str]]:
    """The training and test graphs of Figure 2's lower half: from Amherst to each other school."""
    return [(_TRAINING_SCHOOL, school) for school in datasets.SCHOOLS if school != _TRAINING_SCHOOL]


def month_pairs() -> list[tuple[str, str]]:
    """Those of its upper half: from each month of Reality Mining to the next."""
    return list(pairwise(datasets.MONTHS))


def across(
    pairs: Sequence[tuple[str, str]],
    classifier: str,
    *,
    graphs: Mapping[str, Graph] | None = None,
    seed: int = 0,
    progress: parallel.Progress | None = None,
) -> pd.DataFrame:
    """A series of Figure 2, with `published` where there is a value. All the graphs named make one collection.

    `graphs` holds them by name; by default they are loaded from the catalogue.
    """
    graphs = graphs or {name: datasets.load(name) for name in sorted({name for pair in pairs for name in pair})}
    rows = []
    for done, (train, test) in enumerate(pairs):
        parallel.report(progress, done, len(pairs))
        result = transfer([graphs[train]], graphs[test], classifier, collection=list(graphs.values()), seed=seed)
        rows.append(result.to_frame().assign(train=train, test=test))
    theirs = published("across_auc").rename(columns={"auc": "published"})
    return pd.concat(rows).merge(theirs, how="left", on=["train", "test", "classifier"])


def mixing(graph: Graph) -> pd.DataFrame:
    """A school's homophily and monophily, with the published ones."""
    theirs = published("monophily").drop(columns="nodes")
    ours = homophily(graph).assign(dataset=graph.name)
    return ours.merge(theirs, how="left", on=["dataset", "class"], suffixes=("", "_published"))


def agreement(graph: Graph) -> tuple[float | None, float | None]:
    """How often two labelled nodes share a class: over the edges, and over the paths of two steps. Unweighted."""
    apart = graph.source != graph.target
    ends = np.stack([graph.source[apart], graph.target[apart]])
    own, other = graph.labels[ends], graph.labels[ends[::-1]]
    seen = other >= 0
    shape = (graph.node_count, max(len(graph.classes), 1))
    # Two steps join each two neighbours of the node in the middle.
    around = sparse.csr_array((np.ones(seen.sum()), (ends[seen], other[seen])), shape=shape)
    alike, degree, edges = around.data, around.sum(axis=1), np.sum(seen & (own >= 0))
    paths = np.sum(degree * (degree - 1))
    friends = float(np.sum(seen & (own == other)) / edges) if edges else None
    return friends, float(np.sum(alike * (alike - 1)) / paths) if paths else None
