"""A plugin: the two-layer graph convolutional network of Kipf and Welling (2017), in PyTorch Geometric.

AssortLab does not install `torch` or `torch_geometric`. Once you have, try:

    assortlab evaluate cora --plugin examples/gcn.py --classifier gcn --score none --score knn --per-class 20 --runs 5
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional
from torch_geometric.nn import GCNConv

import assortlab as al

WIDTH, DROPOUT, LEARNING_RATE, WEIGHT_DECAY, EPOCHS = 64, 0.5, 0.01, 5e-4, 200
# Several threads call a model at once, and torch has one random generator for them all.
_training = threading.Lock()


class GCN(torch.nn.Module):
    def __init__(self, columns: int, classes: int) -> None:
        super().__init__()
        self.first, self.second = GCNConv(columns, WIDTH, cached=True), GCNConv(WIDTH, classes, cached=True)

    def forward(self, values: Any, edges: Any, weights: Any) -> Any:
        hidden = functional.dropout(self.first(values, edges, weights).relu(), DROPOUT, self.training)
        return self.second(hidden, edges, weights)


def inputs(graph: al.Graph) -> Any:
    """The feature matrix and the numeric columns, each scaled to at most 1. Without any, a column for each node."""
    features, parts = graph.features, []
    if features is not None:
        parts += [] if features.matrix is None else [features.matrix]
        parts += [column[:, None] for column in features.columns.values() if column.dtype != object]
    values = sparse.hstack([sparse.coo_array(part) for part in parts or [sparse.eye_array(graph.node_count)]]).tocoo()
    values.data = np.nan_to_num(values.data)
    values.data /= np.maximum(abs(values).max(axis=0).toarray().ravel(), 1e-12)[values.col]
    places, numbers = torch.tensor(np.array(values.coords)), torch.tensor(values.data).float()
    return torch.sparse_coo_tensor(places, numbers, values.shape, check_invariants=True).coalesce()


@al.register_classifier(
    "gcn",
    title="GCN (PyTorch Geometric)",
    explanation="A neural network that mixes each node's features with its neighbours', twice.",
    citation="Kipf and Welling 2017",
    needs_path=False,
    batch_size=lambda graph: 1,
    cost=lambda graph: al.Cost(
        per_split=1 + 2e-4 * (graph.edge_count + graph.node_count), memory=2000 * graph.edge_count
    ),
)
def prepare(graph: al.Graph) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Runs once for each graph, which it is given without labels and after any score has changed its edges."""
    values, entries = inputs(graph), graph.weights.tocoo()
    edges = torch.tensor(np.array(entries.coords)).long()
    # Each layer adds self-loops of weight 1, so the edges should weigh about as much.
    weights = torch.tensor(entries.data / (entries.data.mean() if entries.nnz else 1)).float()

    def fit(known: np.ndarray, seed: int) -> np.ndarray:
        labels = torch.tensor(known).long()
        with _training:
            torch.manual_seed(seed)
            network = GCN(values.shape[1], len(graph.classes))
            optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
            for _ in range(EPOCHS):
                al.checkpoint()
                optimiser.zero_grad()
                functional.cross_entropy(network(values, edges, weights), labels, ignore_index=-1).backward()
                optimiser.step()
        with torch.no_grad():
            return network.eval()(values, edges, weights).softmax(dim=1).numpy()

    return lambda known, seeds: np.stack([fit(*split) for split in zip(known, seeds.tolist(), strict=True)])
