"""A plugin: each node takes the class that is most common among the known nodes within two hops."""

from collections.abc import Callable

import numpy as np

import assortlab as al


@al.register_classifier("two_hops", title="Two hops (ours)", explanation="Known nodes within two hops vote.")
def prepare(graph: al.Graph) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Runs once for each graph, which it is given without labels."""

    def votes(known: np.ndarray) -> np.ndarray:
        one_hot = known[:, None] == np.arange(len(graph.classes))
        near = graph.weights @ one_hot
        # A neighbour passes on the votes that it hears, as one vote in all. The class shares break ties.
        return near + graph.weights @ (near / np.maximum(graph.degree, 1)[:, None]) + one_hot.mean(axis=0)

    return lambda known, seeds: np.stack([votes(split) for split in known])
