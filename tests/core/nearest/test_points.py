import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import kneighbors_graph

from assortlab.classifiers.feature_neighbours import feature_neighbours, feature_vectors
from assortlab.nearest import cells, ties
from assortlab.nearest.points import nearest_points
from tests.support.graphs import random_graph


def clouds(count, axes, seed=0):
    random = np.random.default_rng(seed)
    return (
        3 * random.normal(size=(8, axes))[random.integers(8, size=count)] + random.normal(size=(count, axes))
    ).astype("f")


@pytest.mark.parametrize(("count", "axes", "k"), [(2, 1, 1), (33, 2, 32), (500, 7, 10), (1200, 64, 3)])
def test_the_neighbours_are_scikit_learns(count, axes, k):
    points = clouds(count, axes)
    assert (nearest_points(points, k) != kneighbors_graph(points.astype(float), k)).nnz == 0


def test_fewer_points_than_places():
    assert nearest_points(clouds(1, 3), 10).nnz == 0
    assert np.array_equal(nearest_points(clouds(4, 3), 10).toarray(), 1 - np.eye(4))


def test_copies_share_the_places_that_are_left():
    points = np.array([[0], [1], [3], [3], [3], [3], [-0.0]], "f")
    chosen = nearest_points(points, 3).toarray()
    assert chosen[0].tolist() == [0, 1, 0.25, 0.25, 0.25, 0.25, 1]
    assert chosen[2].tolist() == [0, 0, 0, 1, 1, 1, 0]


def test_a_crowd_of_copies_is_joined_through_others_and_not_pair_by_pair():
    points = np.vstack([np.zeros((5000, 2), "f"), clouds(100, 2)])
    assert ties.tie_room(len(points), 5) < 4999
    chosen = nearest_points(points, 5)
    assert chosen.nnz <= 5 * len(points) and chosen[:, :5000].nnz == 0
    assert len(set(chosen[:5000].indices)) == 5


@pytest.mark.parametrize("exact_points", [20_000, 100])
def test_the_order_of_the_rows_changes_nothing(monkeypatch, exact_points):
    monkeypatch.setattr(cells, "EXACT_POINTS", exact_points)
    points, order = np.round(clouds(3000, 4)), np.random.default_rng(1).permutation(3000)
    assert (nearest_points(points, 6, probes=2)[order][:, order] != nearest_points(points[order], 6, probes=2)).nnz == 0


def test_the_search_by_cells_misses_few(monkeypatch):
    monkeypatch.setattr(cells, "EXACT_POINTS", 100)
    points = clouds(5000, 16)
    assert nearest_points(points, 10).multiply(kneighbors_graph(points, 10)).sum() > 0.99 * 10 * len(points)


@pytest.mark.parametrize("hops", [0, 2])
@pytest.mark.parametrize("kind", ["words", "wide", "narrow"])
def test_feature_neighbours_do_not_depend_on_the_order_of_the_nodes(kind, hops):
    random = np.random.default_rng(0)
    rows = {"words": random.random((150, 300)) < 0.03, "wide": clouds(150, 80), "narrow": np.round(clouds(150, 2))}[
        kind
    ]
    rows = rows[random.integers(150, size=200)]
    graph = random_graph(0, nodes=200, density=0.01).with_features(sparse.csr_array(rows) if kind == "words" else rows)
    order = random.permutation(200)
    shuffled = graph.reordered(graph.ids[order])
    assert np.array_equal(feature_vectors(graph, hops)[order], feature_vectors(shuffled, hops))
    assert (feature_neighbours(graph, 5, hops)[order][:, order] != feature_neighbours(shuffled, 5, hops)).nnz == 0
