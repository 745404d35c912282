"""A node's terms give its probabilities."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assortlab as al
from assortlab.classifiers.runner import Prepared
from tests.support.graphs import from_matrix, graphs


@pytest.mark.parametrize("name", [entry.name for entry in al.list_classifiers() if entry.shows_votes])
@settings(max_examples=8)
@given(graph=graphs(loops=True), steps=st.sampled_from([0, 1, 2, 7, None]))
def test_the_terms_add_up_at_any_step(name, graph, steps):
    prepared, known = Prepared(graph, name), np.where(np.arange(graph.node_count) % 3, -1, graph.labels)
    steps = steps and min(steps, prepared.classifier.steps) if prepared.classifier.steps else None
    votes = prepared.votes(known, 5, steps)
    found = [votes.terms(node).probabilities for node in range(graph.node_count)]
    np.testing.assert_allclose(found, prepared(known[None], [5], steps).probabilities[0], atol=2e-4)


def test_the_second_step_on_a_path_by_hand():
    path = from_matrix(np.eye(4, k=1), [0, 0, 1, 1])
    terms = Prepared(path, "prior-wvrn-relaxation").votes([0, -1, -1, 1], 0, steps=2).terms(1)
    np.testing.assert_allclose(terms.estimates, [[1, 0], [0.25, 0.75]])
    np.testing.assert_allclose(terms.contributions, [[0.5, 0], [0.125, 0.375]])
    np.testing.assert_allclose(terms.earlier, [0.75, 0.25])
    assert terms.step_size == 0.99
