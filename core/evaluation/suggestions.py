"""Which nodes to label next (active learning)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils.arrays import Flags, Floats, Integers
from .._utils.stopping import checkpoint
from .._utils.validation import check_whole
from ..classifiers.auto.model import Fit, fit
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import ScoreLike, reweight
from . import shift
from .cross_validation import obstacle
from .prediction import Known, keeping, with_node_columns
from .splits import split_seeds

_SHARPNESS = 6
"""A node is drawn with a chance of its doubt to this power. Always taking the most doubtful gives many of one kind."""
_REACH = 3.0
"""How much of the doubt within two steps a label is taken to remove."""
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

    def fitted(after: Graph) -> Fit:
        return fit(after.without_labels(), graph.labels, int(split_seeds(seed, 0, 1)[0]))

    return suggested(graph, count, score, seed, None if random else fitted)


def suggested(
    graph: Graph, count: int, score: ScoreLike, seed: int, fitted: Callable[[Graph], Fit] | None
) -> pd.DataFrame:
    """For a caller that may have `auto`'s fit to the reweighted graph already. With None, a random sample."""
    generator = np.random.default_rng(seed)
    free = (graph.labels == UNLABELLED) & ~shift.picked(graph, shift.SAMPLED)
    count = min(count, int(free.sum()))
    if fitted and count and not obstacle(graph):
        after = reweight(graph, score)
        return _list(graph, *_most_useful(after, fitted(after), free, count, generator), shift.SUGGESTED)
    nodes = generator.choice(np.flatnonzero(free), count, replace=False)
    if not fitted:
        return _list(graph, nodes, [_TO_CHECK] * count, shift.SAMPLED)
    return _list(graph, nodes, ["Drawn at random, until two classes are known"] * count, None)


def drawn_sample(graph: Graph) -> pd.DataFrame:
    """The graph's random sample as `suggest` lists it, with the labels that it has so far."""
    nodes = np.flatnonzero(shift.picked(graph, shift.SAMPLED))
    return _list(graph, nodes, [_TO_CHECK] * len(nodes), shift.SAMPLED)


def _list(graph: Graph, nodes: Integers, reasons: list[str], mark: str | None) -> pd.DataFrame:
    columns: dict[str, Any] = {"label": graph.label_names[nodes], "reason": reasons, shift.PICKED: [mark] * len(nodes)}
    return with_node_columns(graph, nodes, {name: pd.array(cells, dtype="string") for name, cells in columns.items()})


def _most_useful(
    graph: Graph, fitted: Fit, free: Flags, count: int, generator: np.random.Generator
) -> tuple[Integers, list[str]]:
    """Where classes are communities, a label settles its surroundings. Where they are not, it settles nodes like it."""
    probabilities, unfamiliar = fitted.probabilities(), shift.unfamiliar(graph, graph.labels != UNLABELLED)
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    doubt = np.where(unfamiliar, 1, 1.0 - (first - second)) * free

    central_count = round(count * np.clip((fitted.community_share() - 0.3) / 0.4, 0, 1))
    central = _amid_doubt(graph, doubt, free, central_count, generator)
    draws = np.where(free, _SHARPNESS * np.log(doubt + 1e-9) + generator.gumbel(size=len(doubt)), -np.inf)
    draws[central] = -np.inf
    nodes = np.append(central, np.argsort(-draws, kind="stable")[: count - central_count])

    def reason(node: int, is_central: bool) -> str:
        best, next_best = (graph.classes[code] for code in np.argsort(-probabilities[node], kind="stable")[:2])
        text = f"Torn between {best} and {next_best}" if doubt[node] > _TORN else f"{best}, but perhaps {next_best}"
        start, stop = graph.weights.indptr[node : node + 2]
        around = int(np.sum(doubt[graph.weights.indices[start:stop]] > _TORN)) if is_central else 0
        nearby = f"; linked to {around:,} doubtful node{'s' * (around > 1)}" * bool(around)
        return ("Unlike any known node" if unfamiliar[node] else text) + nearby

    return nodes, [reason(node, place < central_count) for place, node in enumerate(nodes.tolist())]


def _amid_doubt(graph: Graph, doubt: Floats, free: Flags, count: int, generator: np.random.Generator) -> Integers:
    """Greedily: the doubtful node that most doubt can reach in two steps, and then less doubt around it."""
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
