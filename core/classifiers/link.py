"""LINK: logistic regression on a node's row of W."""

from ..graph import Graph
from .base import Model
from .logistic.regression import logistic_model
from .registry import register_classifier
from .votes import GROUP, unit_weights


@register_classifier(
    "link",
    title="LINK",
    explanation="Learns which particular neighbours go with which class, so like need not link to like.",
    formula="p = softmax(W[i] · β + b), with an L2 penalty and C = 1",
    citation="Zheleva and Getoor (2009), WWW; Altenburger and Ugander (2018)",
    group=GROUP,
    batch_size=lambda graph: 2,
)
def link(graph: Graph) -> Model:
    return logistic_model(unit_weights(graph), len(graph.classes))
