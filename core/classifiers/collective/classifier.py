"""The classifiers made of three parts: a local estimate, a relational classifier and an inference method."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..._utils.arrays import Floats, Integers
from ..._utils.registry import Method
from ...graph import Graph
from ..base import THREE_PARTS, Model
from ..priors import local_estimate
from ..registry import classifier_name, register_classifier
from . import relaxation, sequential
from .messages import Rule
from .relational import RELATIONAL, Relational


@dataclass(frozen=True, kw_only=True)
class Inference(Method):
    run: Callable[[Graph, Rule, Integers, Integers, int], Floats]
    steps: int
    batch_size: Callable[[Graph], int] = relaxation.batch_size


LOCAL = [
    Method(name="prior", title="Class shares", explanation="Start from the share of each class among the known nodes."),
    Method(name="uniform", title="Equal shares", explanation="Start with every class equally likely."),
]
INFERENCE = [
    Inference(
        name="none",
        title="One step",
        explanation="Each node hears its neighbours once, so labels travel one edge.",
        run=relaxation.relax,
        steps=1,
    ),
    Inference(
        name="iterative",
        title="Iterative",
        explanation="Nodes take their best class one after another, until none changes its mind.",
        citation="Lu and Getoor 2003",
        run=sequential.iterate,
        steps=sequential.PASSES,
    ),
    Inference(
        name="relaxation",
        title="Relaxation",
        explanation="All nodes update their probabilities together, 99 times, in ever smaller steps.",
        citation="Chakrabarti, Dom and Indyk 1998",
        run=relaxation.relax,
        steps=relaxation.STEPS,
    ),
    Inference(
        name="gibbs",
        title="Gibbs sampling",
        explanation="Nodes draw a class at random from their probabilities, again and again; the draws are averaged.",
        citation="Geman and Geman 1984",
        run=sequential.gibbs,
        steps=sequential.GIBBS_PASSES,
        # Its splits are slow, and other users' work waits for a batch to end.
        batch_size=lambda graph: 1,
    ),
]


def _register(local: Method, relational: Relational, inference: Inference) -> None:
    uniform = local.name == "uniform"

    @register_classifier(
        classifier_name(local.name, relational.name, inference.name),
        title=f"{relational.title}, {inference.title[0].lower()}{inference.title[1:]}".replace("gibbs", "Gibbs")
        + (", equal shares" if uniform else ""),
        explanation=f"{local.explanation} {relational.explanation} {inference.explanation}",
        formula=relational.formula,
        citation="; ".join(dict.fromkeys(filter(None, (relational.citation, inference.citation)))),
        group=THREE_PARTS,
        parts=(local, relational, inference),
        batch_size=inference.batch_size,
        steps=inference.steps,
        uniform_start=uniform,
    )
    def prepare(graph: Graph) -> Model:
        def model(known: Integers, seeds: Integers, steps: int = inference.steps) -> Floats:
            start = local_estimate(known, len(graph.classes), uniform=uniform)
            if steps == 0:
                return np.broadcast_to(start[:, None], (*known.shape, len(graph.classes)))
            return inference.run(graph, relational.train(graph, known, start), known, seeds, steps)

        return model


for _parts in product(LOCAL, RELATIONAL, INFERENCE):
    _register(*_parts)
