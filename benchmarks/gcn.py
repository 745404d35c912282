"""One fit of `auto` against one training run of the tuned GCN of Luo, Shi and Wu (2024), in PyTorch Geometric.

Install `torch` and `torch_geometric` beside AssortLab, then `python -m benchmarks.gcn`. It takes a quarter of an hour.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional
from torch_geometric.nn import GCNConv

import assortlab as al

from .catalogue import publish
from .harness import seconds, timed, times


class Settings(NamedTuple):
    layers: int
    width: int
    dropout: float
    learning_rate: float
    weight_decay: float
    epochs: int
    residual: bool = False
    """Whether each layer also has a linear skip connection and batch normalisation."""


# From medium_graph/run_gnn.sh in github.com/LUOyk1999/tunedGNN.
SETTINGS = {
    "chameleon": Settings(5, 512, 0.2, 0.005, 1e-3, 200),
    "squirrel": Settings(4, 256, 0.7, 0.01, 5e-4, 500, residual=True),
    "cora": Settings(3, 512, 0.7, 0.001, 5e-4, 500),
}


class GCN(torch.nn.Module):
    def __init__(self, columns: int, classes: int, settings: Settings) -> None:
        super().__init__()
        shapes = list(pairwise([columns, *[settings.width] * settings.layers]))
        self.settings = settings
        self.convolutions = torch.nn.ModuleList(GCNConv(*shape) for shape in shapes)
        self.skips = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in shapes)
        self.norms = torch.nn.ModuleList(torch.nn.BatchNorm1d(settings.width) for _ in shapes)
        self.output = torch.nn.Linear(settings.width, classes)

    def forward(self, values: Any, edges: Any) -> Any:
        for convolution, skip, norm in zip(self.convolutions, self.skips, self.norms, strict=True):
            heard = convolution(values, edges)
            heard = norm(heard + skip(values)) if self.settings.residual else heard
            values = functional.dropout(heard.relu(), self.settings.dropout, self.training)
        return self.output(values)


def train(features: Any, edges: Any, labels: Any, training: Any, validation: Any, settings: Settings) -> Any:
    """Each node's predicted class at the epoch with the best validation accuracy."""
    torch.manual_seed(0)
    features, edges, labels = torch.tensor(features).float(), torch.tensor(edges).long(), torch.tensor(labels).long()
    training, validation = torch.tensor(training), torch.tensor(validation)
    model = GCN(features.shape[1], int(labels.max()) + 1, settings)
    optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate, weight_decay=settings.weight_decay)
    best, answer = -1.0, None
    for _ in range(settings.epochs):
        optimiser.zero_grad()
        functional.cross_entropy(model.train()(features, edges)[training], labels[training]).backward()
        optimiser.step()
        with torch.no_grad():
            predicted = model.eval()(features, edges).argmax(dim=1)
        if (accuracy := float((predicted == labels)[validation].float().mean())) > best:
            best, answer = accuracy, predicted
    return np.asarray(answer)


def first_split(graph: al.Graph) -> tuple[Any, Any, Any]:
    """Training, validation and test masks: the published ones, or else 20 nodes a class, 500 and 1,000, as Luo's."""
    if graph.splits is not None:
        return graph.splits.train[0], graph.splits.validation[0], graph.splits.test[0]
    nodes, order = np.arange(graph.node_count), np.random.default_rng(0).permutation(np.argsort(graph.ids))
    training = np.isin(nodes, [order[graph.labels[order] == code][:20] for code in range(len(graph.classes))])
    rest = order[~training[order]]
    return training, np.isin(nodes, rest[:500]), np.isin(nodes, rest[500:1500])


def _auto(graph: al.Graph, known: Any) -> Any:
    # On a fresh copy, so that encoding the features and all other preparation is timed too.
    return al.classify(replace(graph), "auto", known=graph.ids[known]).predicted


def table(names: list[str] | None) -> Iterator[str]:
    yield "| Graph | GCN | `auto` | Faster by | GCN's accuracy | `auto`'s | On training labels alone |"
    yield "|---" + "|--:" * 6 + "|"
    for name in names or SETTINGS:
        graph = al.load(name)
        assert graph.features is not None
        training, validation, test = first_split(graph)
        features, edges = sparse.csr_array(graph.features.matrix).toarray(), np.array(graph.weights.nonzero())
        training_run = partial(train, features, edges, graph.labels, training, validation, SETTINGS[name])
        theirs, by_gcn = timed(training_run, repeats=1, clock=time.process_time)
        by_auto_on_training = _auto(graph, training)
        ours, by_auto = timed(partial(_auto, graph, training | validation), clock=time.process_time)
        right = [
            f"{100 * np.mean((said == graph.labels)[test]):.1f}" for said in (by_gcn, by_auto, by_auto_on_training)
        ]
        yield f"| {' | '.join([name, seconds(theirs), seconds(ours), times(theirs / ours), *right])} |"


if __name__ == "__main__":
    publish("gcn", table, __doc__)
