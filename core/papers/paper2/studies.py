"""The experiments behind the paper's two figures."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

import pandas as pd

from ... import datasets
from ..._utils import parallel
from ...across.transfer import transfer
from ...evaluation.evaluate import evaluate
from ...evaluation.pairing import summarise
from ...graph import Graph
from ...mixing import homophily
from ...scores.reweighting import reweight
from .sources import beside_published_across, beside_published_mixing

DEPTHS = ("refex1", "refex2", "refex3", "refex")
METHODS = ("link", *DEPTHS)
WITHIN, RATIOS = ("reality-mining", "amherst41", "sbm"), (0.1, 0.3, 0.5, 0.7, 0.9)
"""The graphs and the labelled shares of the paper's Figure 1."""

_TRAINING_SCHOOL = "amherst41"


def within(
    graphs: Graph | Sequence[Graph],
    classifier: str,
    *,
    ratios: Sequence[float] = RATIOS,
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
    """A series of Figure 2, with the `published` value and its `source`. All the graphs named make one collection.

    `graphs` holds them by name; by default they are loaded from the catalogue.
    """
    graphs = graphs or {name: datasets.load(name) for name in sorted({name for pair in pairs for name in pair})}
    rows = []
    for done, (train, test) in enumerate(pairs):
        parallel.report(progress, done, len(pairs))
        result = transfer([graphs[train]], graphs[test], classifier, collection=list(graphs.values()), seed=seed)
        rows.append(result.to_frame().assign(train=train, test=test))
    return beside_published_across(pd.concat(rows))


def mixing(graph: Graph) -> pd.DataFrame:
    """A school's homophily and monophily, with the published ones."""
    return beside_published_mixing(homophily(graph).assign(dataset=graph.name))
