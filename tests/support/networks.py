"""Generated graphs, one for each way in which structure can reveal a class."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd

import assortlab as al
from assortlab.graph import Rows
from tests.support.graphs import from_matrix

WVRN = "prior-wvrn-relaxation"


def roles(seed=11, nodes=450):
    """The classes differ only in how many links their nodes have."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(nodes) % 3)
    activity = np.exp(labels + random.normal(0, 0.25, nodes))
    chance = np.outer(activity, activity) * 20 * nodes / activity.sum() ** 2
    return from_matrix(np.triu(random.random(chance.shape) < chance, 1), labels)


def blocks(sizes, degree, homophily, **options):
    return al.datasets.block_model(sizes=sizes, degree=degree, homophily=homophily, seed=11, **options)


NETWORKS = {
    "homophily": blocks((300, 200, 100), 6, 0.75),
    "heterophily": blocks((250, 250), 8, 0.2),
    "monophily": blocks((400, 400), 40, 0.5, monophily=0.1),
    "many classes": blocks((12,) * 12, 10, 0.6),
    "roles": roles(),
    "noise": blocks((560, 240), 10, 0.58),
}


def measured(graph, classifiers, ratio, runs, score="none"):
    """Accuracy and AUC, with a row for each classifier."""
    table = al.evaluate(graph, scores=score, classifiers=classifiers, ratios=ratio, runs=runs)
    return table.set_index("classifier")[["accuracy", "auc"]].astype(float)


def calibration(graph, splits):
    """The mean confidence of `auto` at 35% labelled, and its expected calibration error."""
    confidence, right = [], []
    for split in range(splits):
        result = al.classify(graph, "auto", known=al.known_ids(graph, 0.35, split=split), seed=split)
        confidence.extend(result.confidence[~result.known])
        right.extend((result.predicted == graph.labels)[~result.known])
    gaps = np.bincount((np.array(confidence) * 10).astype(int), np.subtract(confidence, right))
    return SimpleNamespace(confidence=np.mean(confidence), error=np.abs(gaps).sum() / len(right))


def with_random_directions(graph, seed=0):
    """Each edge points one way or the other, by the toss of a coin."""
    flip = np.random.default_rng(seed).random(len(graph.source)) < 0.5
    return directed(graph, flip)


def directed(graph, flip):
    """Each edge points from its source to its target, or the other way where `flip` is set."""
    rows = Rows(np.where(flip, graph.target, graph.source), np.where(flip, graph.source, graph.target), graph.weight)
    return replace(graph, rows=rows).with_directions(True)


def with_table(graph, seed=0):
    """Columns of every kind, with gaps. Each tells a little about the class."""
    random, count = np.random.default_rng(seed), graph.node_count

    def hint():
        return np.where(random.random(count) < 0.5, graph.labels, random.integers(3, size=count))

    table = pd.DataFrame(
        {
            "income": np.exp(hint() + random.normal(8, 1, count)),
            "office": np.array(["north", "south", "east", "west"])[hint() % 4],
            "remote": np.where(hint() == 1, "yes", "no"),
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(300 * hint() + random.integers(400, size=count), "D"),
            "bio": [f"likes topic{topic} and thing{node}" for node, topic in enumerate(hint())],
        },
        index=graph.ids,
    )
    return graph.with_features(table.mask(random.random(table.shape) < 0.1))
