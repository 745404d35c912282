"""Relations and kinds of nodes, as parts of a Graph."""

import pickle
from dataclasses import replace

import numpy as np

from assortlab.kinds import NodeKinds, Relation
from tests.support.graphs import from_matrix


def market():
    """Nodes 0 to 2 are buyers, of whom two have a class, and 3 and 4 are shops."""
    graph = from_matrix(np.eye(5, k=2) + np.eye(5, k=-2), [0, 1, -1, -1, -1])
    complaints = Relation(
        name="complains", negative=True, source=[0, 1], target=[3, 4], weight=[2, 3], forward=[1, 0.25]
    )
    return replace(graph, kinds=NodeKinds(("buyer", "shop"), [0, 0, 0, 1, 1]), relations=(complaints,))


def test_only_a_kind_that_has_labels_is_predicted():
    graph = market()
    assert graph.predictable.tolist() == [True, True, True, False, False]
    assert graph.to_predict.tolist() == [False, False, True, False, False]
    assert graph.same_kind_as(np.arange(5) == 4).tolist() == [False, False, False, True, True]
    assert graph.with_labels(np.array([0, 1, -1, 0, -1])).to_predict.tolist() == [False, False, True, False, True]
    assert replace(graph, kinds=None).to_predict.tolist() == [False, False, True, True, True]
    assert graph.with_labels({}).to_predict.all()


def test_kinds_and_relations_follow_their_nodes():
    graph = market()
    turned = graph.reordered(graph.ids[::-1])
    assert turned.kinds.node_names.tolist() == ["shop", "shop", "buyer", "buyer", "buyer"]
    (ties,) = turned.relations
    assert np.array([ties.source, ties.target, ties.weight, ties.forward]).tolist() == [
        [0, 1],
        [3, 4],
        [3, 2],
        [0.75, 0],
    ]
    assert turned.reordered(graph.ids).digest == graph.digest == pickle.loads(pickle.dumps(graph)).digest
    assert graph.subgraph(np.arange(5) > 0).relations[0].weight.tolist() == [3]


def test_the_digest_covers_kinds_and_relations():
    graph = market()
    positive = (replace(graph.relations[0], negative=False),)
    others = [replace(graph, kinds=None), replace(graph, relations=()), replace(graph, relations=positive)]
    assert len({each.structure_digest for each in (graph, *others)}) == 4
