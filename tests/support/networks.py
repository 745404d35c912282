"""Generated graphs, one for each way in which structure can reveal a class."""

import numpy as np

import assortlab as al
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
