"""How people come by their labels. Each way takes a fully labelled graph, and gives it as Predict would get it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

import assortlab as al

Random = np.random.Generator
Way = Callable[[al.Graph, float, Random], al.Graph | None]
"""Takes the share of the nodes that are labelled at first. Gives None where it does not apply."""
Order = Callable[[al.Graph, np.ndarray, Random], np.ndarray]
"""Given the nodes in random order, the order in which somebody labels them."""


def _snowball(graph: al.Graph, nodes: np.ndarray, random: Random) -> np.ndarray:
    starts = nodes[np.sort(np.unique(graph.component[nodes], return_index=True)[1])]
    links = graph.to_scipy()
    order = np.concatenate([breadth_first_order(links, start, return_predecessors=False) for start in starts])
    return order[graph.labels[order] >= 0]


def _by(key: Callable[[np.ndarray, Random], np.ndarray]) -> Order:
    return lambda graph, nodes, random: nodes[np.argsort(key(graph.degree[nodes], random), kind="stable")]


def _one_class_first(graph: al.Graph, nodes: np.ndarray, random: Random) -> np.ndarray:
    """A class drawn at random is five times as likely to be labelled."""
    favoured = graph.labels[nodes] == random.choice(np.flatnonzero(graph.class_sizes))
    return nodes[np.argsort(random.exponential(size=len(nodes)) / np.where(favoured, 5, 1))]


def _one_class_never(graph: al.Graph, nodes: np.ndarray, random: Random) -> np.ndarray:
    large = np.flatnonzero(graph.class_sizes >= 0.05 * len(nodes))
    return nodes[graph.labels[nodes] != random.choice(large)]


def _one_class_only(graph: al.Graph, nodes: np.ndarray, random: Random) -> np.ndarray:
    return nodes[graph.labels[nodes] == graph.labels[nodes[0]]]


def _first(order: Order, whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    nodes = order(whole, random.permutation(whole.node_count), random)
    return al.evaluation.keeping(whole, whole.ids[nodes[: max(round(ratio * len(nodes)), 4)]])


at_random = partial(_first, lambda graph, nodes, random: nodes)
_hubs_often = partial(_first, _by(lambda degree, random: random.exponential(size=len(degree)) / (degree + 0.01)))


def _answered(whole: al.Graph, asked: pd.DataFrame) -> pd.DataFrame:
    return asked.assign(label=whole.label_names[whole.index(asked["node"])])


def _sample(whole: al.Graph, graph: al.Graph, random: Random) -> pd.DataFrame:
    count, seed = max(al.evaluation.next_draw(graph)[1], 1), int(random.integers(1000))
    return _answered(whole, al.suggest(graph, count, random=True, seed=seed))


def with_sample(whole: al.Graph, graph: al.Graph, random: Random) -> al.Graph:
    """After the sample that Predict offers."""
    return al.add_labels(graph, _sample(whole, graph, random))


def _easiest(graph: al.Graph, share: float) -> pd.DataFrame:
    table = al.predict(graph, "auto").sort_values("confidence", ascending=False, kind="stable")
    return table[: round(share * len(table))]


def _declared(whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    return al.evaluation.declared_random(at_random(whole, ratio, random))


def _class_absent(whole: al.Graph, ratio: float, random: Random) -> al.Graph | None:
    return _first(_one_class_never, whole, ratio, random) if np.count_nonzero(whole.class_sizes) > 2 else None


def _suggested(whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    graph = _declared(whole, ratio, random)
    return al.add_labels(graph, _answered(whole, al.suggest(graph, min(40, whole.node_count // 12))))


def _own_predictions(whole: al.Graph, ratio: float, random: Random) -> al.Graph | None:
    """The surer half of the table of predictions comes back as labels."""
    graph = _declared(whole, ratio, random)
    return None if al.evaluation.obstacle(graph) else al.add_labels(graph, _easiest(graph, 0.5))


def _sample_then_easy(share: float, whole: al.Graph, ratio: float, random: Random) -> al.Graph | None:
    graph = with_sample(whole, at_random(whole, ratio, random), random)
    return (
        None
        if al.evaluation.obstacle(graph)
        else al.add_labels(graph, _answered(whole, _easiest(graph, share)[["node"]]))
    )


def _young(whole: al.Graph, late: np.ndarray, random: Random) -> al.Graph:
    """Late nodes have made a third of their links so far."""
    is_late = late[whole.source] | late[whole.target]
    return whole.with_weights(np.where(is_late & (random.random(len(is_late)) > 1 / 3), 0, whole.weight))


def _sample_then_newer(share: float, whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    graph = at_random(whole, ratio, random)
    late = graph.to_predict & (random.random(whole.node_count) < share)
    return al.add_labels(_young(graph, late, random), _sample(whole, graph.subgraph(~late), random))


def _later_unlabelled(whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    """Here the share is that of the unlabelled nodes."""
    late = random.permutation(whole.node_count) < max(ratio * whole.node_count, 10)
    return al.evaluation.keeping(_young(whole, late, random), whole.ids[~late])


def _column_filled_afterwards(whole: al.Graph, ratio: float, random: Random) -> al.Graph:
    graph = at_random(whole, ratio, random)
    column = pd.DataFrame({"refunded": np.where(graph.labels == graph.class_sizes.argmax(), "yes", "no")}, graph.ids)
    return graph.with_features(column, matrix=whole.features and whole.features.matrix)


WAYS: dict[str, Way] = {
    "random": at_random,
    "random, and declared so": _declared,
    "declared, then suggested nodes": _suggested,
    "by degree": _hubs_often,
    "hubs": partial(_first, _by(lambda degree, random: -degree)),
    "fringe": partial(_first, _by(lambda degree, random: degree)),
    "snowball": partial(_first, _snowball),
    "one class five times as often": partial(_first, _one_class_first),
    "one class absent": _class_absent,
    "half of our predictions": _own_predictions,
    "a sample, then the easy 10%": partial(_sample_then_easy, 0.1),
    "a sample, then the easy 60%": partial(_sample_then_easy, 0.6),
    "a sample, then 10% newer nodes": partial(_sample_then_newer, 0.1),
    "a sample, then 30% newer nodes": partial(_sample_then_newer, 0.3),
    "a column filled in afterwards": _column_filled_afterwards,
    "only later nodes unlabelled": _later_unlabelled,
    "only positives": partial(_first, _one_class_only),
}
