"""The base models that read each relation apart: each type of edge, each sign and each layer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ...kinds import Relation
from ..linalg import as_float32, sparse_product
from .cross_validation import Folds
from .evidence import Evidence, link_ridge, log_estimate
from .priors import Prior
from .structure import relative, unit_length

MOST_APART = 8
"""At most this many relations get their own weight. If there are more, the smallest are merged into the last."""
_VOTES = "votes by "
_ROUNDS = 6
_PRIOR_TIES = 3.0
"""Added to each count of ties between two classes, so that a few ties prove little."""
_INDEPENDENT_TIES = 12
"""Beyond about this many, a node's ties of one relation mostly repeat each other."""


class _Channel(NamedTuple):
    """One relation, seen from one end. It covers only the nodes that it touches, so its size follows its ties."""

    receivers: Integers
    senders: Integers
    ties: sparse.csr_array
    """Receivers × senders."""


def _groups(graph: Graph) -> dict[str, list[Relation]]:
    """The relations that are weighed apart, by title."""
    used = sorted((each for each in graph.relations if len(each.source)), key=lambda each: -len(each.source))
    if len(used) <= MOST_APART:
        return {f"“{each.name}”": [each] for each in used}
    rest = used[MOST_APART - 1 :]
    return {f"“{each.name}”": [each] for each in used[: MOST_APART - 1]} | {f"{len(rest)} smaller relations": rest}


def model_names(title: str) -> tuple[str, str]:
    """A group's two base models: the classes that its ties lead to, and the nodes."""
    return f"{_VOTES}{title}", f"rows by {title}"


def titles_among(names: Sequence[str]) -> list[str]:
    """The groups that have base models of these names."""
    return [name.removeprefix(_VOTES) for name in names if name.startswith(_VOTES)]


class Relations:
    wants_trees = False

    def __init__(self, graph: Graph) -> None:
        self.channels = {
            title: [channel for relation in group for channel in _channels(relation, graph.directions)]
            for title, group in _groups(graph).items()
        }
        self.rows = {title: _rows(channels, graph.node_count) for title, channels in self.channels.items()}
        weights: dict[str, tuple[float, float]] = {}
        for votes, rows in map(model_names, self.channels):
            weights |= {votes: (0.7, 1.5), rows: (0.15, 0.7)}
        self.priors = {"relations say nothing": Prior(0.7, {}), "relations tell": Prior(0.3, weights, 0.5)}

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        for title, votes in self._votes(folds).items():
            by_votes, by_rows = model_names(title)
            yield Evidence(by_votes, votes - votes.mean(axis=1, keepdims=True))
            yield Evidence(by_rows, log_estimate(folds, folds.out_of_fold(link_ridge(self.rows[title], folds, 2.0))))

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        for title, channels in self.channels.items():
            counts = np.zeros((len(folds.known), 2), np.float32)
            for number, channel in enumerate(channels):
                counts[channel.receivers, number % 2] += channel.ties.sum(axis=1)
            yield Evidence(model_names(title)[1], counts[:, : min(len(channels), 2)])

    def _votes(self, folds: Folds) -> dict[str, Floats]:
        """For each group, nodes × classes: the log likelihood of the node's ties in a block model.

        It is expectation-maximisation. Each round learns which classes each relation joins, and then lets every tie
        vote. The first round knows only the given labels; later ones also go by the last round's beliefs.
        """
        beliefs, counted, votes = folds.labels + folds.hidden * folds.shares, folds.labels, {}
        for _ in range(_ROUNDS):
            affinities, total = self._affinities(folds, counted), np.zeros_like(beliefs)
            for title, channels in self.channels.items():
                own = np.zeros_like(beliefs)
                for channel in channels:
                    checkpoint()
                    messages = np.log(_by_fold(beliefs[channel.senders], next(affinities)))
                    own[channel.receivers] += sparse_product(channel.ties, messages)
                total += own
                votes[title] = folds.out_of_fold(own)
            odds = np.exp(total - total.max(axis=2, keepdims=True)) * folds.shares
            odds /= np.einsum("nfc->nf", odds)[..., None]
            # Damped by half, or two linked nodes would flip each other back and forth.
            counted = beliefs = (beliefs + folds.labels + folds.hidden * odds) / 2
        return votes

    def _affinities(self, folds: Folds, classes: Floats) -> Iterator[Floats]:
        """For each channel, folds × sender's class × receiver's: how much likelier such a tie is than by chance."""
        seen, sizes = folds.labels.sum(axis=0), classes.sum(axis=0)
        by_chance = sizes[:, :, None] * seen[:, None, :]
        by_chance /= np.maximum(by_chance.sum(axis=(1, 2), keepdims=True), 1e-9)
        for channels in self.channels.values():
            for channel in channels:
                near = sparse_product(channel.ties, classes[channel.senders])
                ties = near.transpose(1, 2, 0) @ folds.labels[channel.receivers].transpose(1, 0, 2)
                yield (ties + _PRIOR_TIES) / (by_chance * ties.sum(axis=(1, 2), keepdims=True) + _PRIOR_TIES)


def _by_fold(values: Floats, matrices: Floats) -> Floats:
    """Nodes × folds × classes, times each fold's own matrix."""
    return (values.transpose(1, 0, 2) @ matrices).transpose(1, 0, 2)


def _channels(relation: Relation, directions: bool) -> list[_Channel]:
    one, other = np.append(relation.source, relation.target), np.append(relation.target, relation.source)
    weight = np.tile(relation.weight, 2)
    if not directions or relation.forward is None:
        return [_channel(one, other, weight)]
    weight *= np.append(relation.forward, 1 - relation.forward)
    one, other, weight = one[weight > 0], other[weight > 0], weight[weight > 0]
    return [_channel(one, other, weight), _channel(other, one, weight)]


def _channel(receiver: Integers, sender: Integers, weight: Floats) -> _Channel:
    checkpoint()
    (receivers, row), (senders, column) = np.unique_inverse(receiver), np.unique_inverse(sender)
    damped = np.log2(1 + relative(weight))
    damped /= np.sqrt(1 + np.bincount(row, damped) / _INDEPENDENT_TIES)[row]
    return _Channel(receivers, senders, as_float32(sparse.csr_array((damped, (row, column)))))


def _rows(channels: Sequence[_Channel], nodes: int) -> sparse.csr_array:
    """A column for each neighbour in each channel, one for each channel's number of ties, and an intercept."""
    parts, counts = [], []
    for receivers, _, ties in channels:
        checkpoint()
        # A neighbour that only one node has cannot carry over to another.
        shared = ties[:, np.bincount(ties.indices) > 1].tocoo()
        parts.append(sparse.coo_array((shared.data, (receivers[shared.row], shared.col)), (nodes, shared.shape[1])))
        counts.append(sparse.coo_array((np.log1p(ties.sum(axis=1)), (receivers, np.zeros_like(receivers))), (nodes, 1)))
    neighbours = unit_length(sparse.hstack(parts, format="csr"))
    return as_float32(sparse.hstack([neighbours, *counts, sparse.coo_array(np.ones((nodes, 1)))], format="csr"))
