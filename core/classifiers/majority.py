"""The baseline that ignores the graph."""

import numpy as np

from .._utils.arrays import Floats, Integers
from ..graph import Graph
from .base import Model
from .priors import known_shares
from .registry import register_classifier

GROUP = "Other methods"


@register_classifier(
    "majority",
    title="Majority class",
    explanation="Ignores the edges and names the commonest known class. Any useful method has to beat it.",
    formula="p = the class shares among the known nodes",
    citation="The usual baseline",
    group=GROUP,
    batch_size=lambda graph: 32,
)
def majority(graph: Graph) -> Model:
    def model(known: Integers, seeds: Integers) -> Floats:
        return np.repeat(known_shares(known, len(graph.classes))[:, None], graph.node_count, axis=1)

    return model
