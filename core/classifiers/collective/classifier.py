"""The classifiers made of three parts: a local estimate, a relational classifier and an inference method."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..._numba.simd import WIDTH
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.registry import Cost, Entry
from ...graph import Graph
from ..base import THREE_PARTS, Model, graph_size
from ..priors import local_estimate
from ..registry import classifier_name, register_classifier
from ..terms import Votes
from . import relaxation, sequential
from .messages import LOGISTIC, VOTE, Rule
from .relational import RELATIONAL, Relational


@dataclass(frozen=True, kw_only=True)
class Inference(Entry):
    run: Callable[[Graph, Rule, Integers, Integers, int], Floats]
    steps: int
    cost: Callable[[Graph, int, int], tuple[float, float]]
    """From the graph, the form and the steps to the seconds of a split and the bytes of a batch."""
    last_step: Callable[[Graph, Rule, Integers, Integers, int], tuple[Floats, Floats, Floats]] | None = None
    batch_size: Callable[[Graph, int], int] = relaxation.batch_size
    """From the graph and the form."""
    simultaneous: bool = False
    """Whether all nodes update together, so that a label travels one edge a step."""


LOCAL = [
    Entry(name="prior", title="Class shares", explanation="Start from the share of each class among the known nodes."),
    Entry(name="uniform", title="Equal shares", explanation="Start with every class equally likely."),
]
INFERENCE = [
    Inference(
        name="none",
        title="One step",
        explanation="Each node hears its neighbours once, so labels travel one edge.",
        run=relaxation.relax,
        cost=relaxation.cost,
        last_step=relaxation.last_step,
        simultaneous=True,
        steps=1,
    ),
    Inference(
        name="iterative",
        title="Iterative",
        explanation="Nodes take their best class one after another, until none changes its mind.",
        citation="Lu and Getoor 2003",
        run=sequential.iterate,
        cost=sequential.cost,
        last_step=sequential.last_step,
        steps=sequential.PASSES,
    ),
    Inference(
        name="relaxation",
        title="Relaxation",
        explanation="All nodes update their probabilities together, 99 times, in ever smaller steps.",
        citation="Chakrabarti, Dom and Indyk 1998",
        run=relaxation.relax,
        cost=relaxation.cost,
        last_step=relaxation.last_step,
        simultaneous=True,
        steps=relaxation.STEPS,
    ),
    Inference(
        name="gibbs",
        title="Gibbs sampling",
        explanation="Nodes draw a class at random from their probabilities, again and again; the draws are averaged.",
        citation="Geman and Geman 1984",
        run=sequential.gibbs,
        cost=sequential.cost,
        steps=sequential.GIBBS_PASSES,
        batch_size=lambda graph, form: 1,
    ),
]


def _register(local: Entry, relational: Relational, inference: Inference) -> None:
    uniform = local.name == "uniform"

    def batch_size(graph: Graph) -> int:
        return inference.batch_size(graph, relational.form)

    def cost(graph: Graph) -> Cost:
        seconds, memory = inference.cost(graph, relational.form, inference.steps)
        tables = 32 * graph_size(graph)[2] ** 2 * batch_size(graph)
        return Cost(
            1e-8 * len(graph.source), seconds + relational.seconds(graph), (memory + tables) * parallel.thread_count()
        )

    def votes(graph: Graph, known: Integers, seeds: Integers, steps: int = inference.steps) -> Votes:
        start = local_estimate(known, len(graph.classes), uniform=uniform)
        rule = relational.train(graph, known, start)
        if steps and inference.last_step:
            estimates, earlier, step_size = inference.last_step(graph, rule, known, seeds, steps)
        else:
            earlier = np.broadcast_to(start, (graph.node_count, len(graph.classes)))
            estimates, step_size = np.zeros(earlier.shape), np.zeros(len(earlier))
        return Votes(
            graph=graph,
            known=known[0] >= 0,
            estimates=estimates,
            earlier=earlier,
            step_size=step_size,
            local=start[0],
            messages=lambda estimates, known: rule.messages(estimates, known)[0],
            bias=rule.bias[:, 0] if rule.form >= LOGISTIC else None,
            averaged=rule.form == LOGISTIC,
        )

    @register_classifier(
        classifier_name(local.name, relational.name, inference.name),
        title=f"{relational.title}, {inference.title[0].lower()}{inference.title[1:]}".replace("gibbs", "Gibbs")
        + (", equal shares" if uniform else ""),
        explanation=f"{local.explanation} {relational.explanation} {inference.explanation}",
        formula=relational.formula,
        citation="; ".join(dict.fromkeys(filter(None, (relational.citation, inference.citation)))),
        group=THREE_PARTS,
        parts=(local, relational, inference),
        batch_size=batch_size,
        batch_multiple=1 if relational.form == VOTE else WIDTH,
        cost=cost,
        votes=votes if inference.last_step else None,
        steps=inference.steps,
        hops=inference.steps if inference.simultaneous else None,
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
