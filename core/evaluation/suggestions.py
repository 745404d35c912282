"""Which nodes to label next (active learning)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils.arrays import Flags, Floats, Integers
from .._utils.stopping import checkpoint
from .._utils.validation import check_whole
from ..classifiers.auto.model import Fit
from ..errors import counted
from ..graph import Graph
from ..labels.provenance import PICKED, SUGGESTED, Sample
from ..scores.setting import ScoreLike
from .basis import next_draw
from .prediction import Classification, Known, classify, keeping, obstacle, with_node_columns

_SHARPNESS = 6
"""A node is drawn with a chance of its doubt to this power. Always taking the most doubtful gives many of one kind."""
_REACH = 3.0
"""How much of the doubt within two steps a label is taken to remove."""
_LEAST_UNFAMILIAR = 0.5
"""The share of a list that goes to unfamiliar nodes, if there are that many."""
_MOST_STEPS = 40
_TORN = 0.6
_TO_CHECK = "Drawn at random, to check the estimate"


def suggest(
    graph: Graph,
    count: int = 20,
    *,
    random: bool = False,
    score: ScoreLike = "none",
    known: Known = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The unlabelled nodes whose labels would teach `auto` the most, or a random sample to check the estimate.

    Parameters
    ----------
    graph : Graph
    count : int, default 20
        How many. There are fewer if fewer are unlabelled.
    random : bool, default False
        Draw them at random instead. Once labelled, they give an estimate that holds however the others were chosen.
        If a project's sample only lacks newer nodes, these are drawn from those.
    score, known, seed
        As for `predict`.

    Returns
    -------
    DataFrame
        `node` and, if the graph has them, its name; `label`, empty, to be filled in for `add_labels`; `reason`;
        `picked`, which tells the estimate how the node was chosen; and the graph's own node columns.

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("karate")
    >>> asked = al.suggest(graph, 3, known=al.known_ids(graph, 0.35))
    >>> list(asked.columns), len(asked)
    (['node', 'label', 'reason', 'picked'], 3)
    """
    check_whole("number of nodes", count, 1)
    check_whole("seed", seed, 0)
    graph = keeping(graph, known)
    if random:
        return sample_list(graph, draw_sample(graph, count, seed))
    has_choice = _free(graph).any() and not obstacle(graph)
    return suggested(graph, count, seed, classify(graph, "auto", score=score, seed=seed) if has_choice else None)


def draw_sample(graph: Graph, count: int, seed: int) -> Sample:
    """The next random sample."""
    pool = np.flatnonzero(next_draw(graph)[0])
    # Not the seed alone, which may also have chosen the labels that are known.
    random = np.random.default_rng([seed, len(pool)])
    return Sample(random.choice(pool, min(count, len(pool)), replace=False), pool, len(pool))


def sample_list(graph: Graph, *samples: Sample) -> pd.DataFrame:
    """Samples as `suggest` lists them, with the labels that they have so far."""
    nodes = np.concatenate([np.zeros(0, int), *(sample.nodes for sample in samples)])
    marks = [mark for sample in samples for mark in [sample.mark(graph.to_predict)] * len(sample.nodes)]
    return _list(graph, nodes, [_TO_CHECK] * len(nodes), marks)


def suggested(graph: Graph, count: int, seed: int, result: Classification | None) -> pd.DataFrame:
    """`suggest` for a caller that has `auto`'s result already. That is None while the labels are too few for one."""
    generator, free = np.random.default_rng(seed), _free(graph)
    count = min(count, int(free.sum()))
    if result and count:
        return _list(graph, *_most_useful(result, free, count, generator), [SUGGESTED] * count)
    nodes = generator.choice(np.flatnonzero(free), count, replace=False)
    return _list(graph, nodes, ["Drawn at random, until two classes are known"] * count, [None] * count)


def _free(graph: Graph) -> Flags:
    free = graph.to_predict.copy()
    free[graph.provenance.drawn] = False
    return free


def _list(graph: Graph, nodes: Integers, reasons: list[str], marks: Sequence[str | None]) -> pd.DataFrame:
    labels = np.array([*graph.classes, None], object)[graph.evidence_labels[nodes]]
    columns: dict[str, Any] = {"label": labels, "reason": reasons, PICKED: marks}
    return with_node_columns(graph, nodes, {name: pd.array(cells, dtype="string") for name, cells in columns.items()})


def _most_useful(
    result: Classification, free: Flags, count: int, generator: np.random.Generator
) -> tuple[Integers, list[str]]:
    """Unfamiliar nodes come first. Where classes are communities, a label settles its surroundings; where they are
    not, it settles nodes like it."""
    assert isinstance(result.fit, Fit)
    graph, probabilities, unfamiliar = result.graph, result.probabilities, result.unfamiliar & free
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    doubt = np.where(unfamiliar, 1, 1.0 - (first - second)) * free

    share = max(_LEAST_UNFAMILIAR, unfamiliar.sum() / free.sum())
    strange = _amid_doubt(
        graph, unfamiliar * 1.0, unfamiliar, min(math.ceil(share * count), unfamiliar.sum()), generator
    )
    free = free & ~np.isin(np.arange(len(free)), strange)
    central_count = round((count - len(strange)) * np.clip((result.fit.community_share() - 0.3) / 0.4, 0, 1))
    central = np.append(strange, _amid_doubt(graph, doubt * free, free, central_count, generator))
    draws = np.where(free, _SHARPNESS * np.log(doubt + 1e-9) + generator.gumbel(size=len(doubt)), -np.inf)
    draws[central] = -np.inf
    nodes = np.append(central, np.argsort(-draws, kind="stable")[: count - len(central)])

    def reason(node: int, is_central: bool) -> str:
        if unfamiliar[node]:
            return "Unlike any known node: perhaps of a new class"
        best, next_best = (graph.classes[code] for code in np.argsort(-probabilities[node], kind="stable")[:2])
        text = f"Torn between {best} and {next_best}" if doubt[node] > _TORN else f"{best}, but perhaps {next_best}"
        start, stop = graph.weights.indptr[node : node + 2]
        around = int(np.sum(doubt[graph.weights.indices[start:stop]] > _TORN)) if is_central else 0
        return f"{text}; linked to {counted(around, 'doubtful node')}" if around else text

    return nodes, [reason(node, place < len(central)) for place, node in enumerate(nodes.tolist())]


def _amid_doubt(graph: Graph, doubt: Floats, free: Flags, count: int, generator: np.random.Generator) -> Integers:
    """Pick the doubtful node with the most doubt within two steps, lower the doubt around it, and repeat."""
    walk = sparse.diags_array(1 / np.where(graph.strength > 0, graph.strength, 1)) @ graph.weights
    doubt, free, chosen = doubt.copy(), free.copy(), np.zeros(0, int)
    tie_break = 1e-12 * generator.random(len(doubt))
    for batch in np.array_split(np.arange(count), min(count, _MOST_STEPS)) if count else ():
        checkpoint()
        arriving = walk.T @ doubt
        gain = np.where(free, doubt * (doubt + arriving + walk.T @ arriving) + tie_break, -1)
        best = np.argpartition(-gain, len(batch) - 1)[: len(batch)]
        near = walk @ np.bincount(best, minlength=len(doubt))
        doubt *= np.exp(-_REACH * (near + walk @ near))
        doubt[best], free[best], chosen = 0, False, np.append(chosen, best)
    return chosen
