"""The account of what `auto` relied on, in the library and on the pages."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.special import softmax
from streamlit.testing.v1 import AppTest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.graphs import graphs, random_graph
from tests.support.networks import NETWORKS, blocks, with_random_directions, with_table


def account(graph, ratio=0.35):
    return al.reliance.measure(graph, known=al.known_ids(graph, ratio))


@pytest.mark.parametrize(
    ("name", "leading", "idle"),
    [
        ("homophily", {"Classes nearby", "Neighbours' class mix"}, "Place in the graph"),
        ("heterophily", {"Neighbours' class mix", "Shared neighbours"}, "Classes nearby"),
        ("monophily", {"Neighbours' class mix", "Shared neighbours"}, "Classes nearby"),
        ("roles", {"Neighbours' class mix", "Place in the graph"}, "Classes nearby"),
    ],
)
def test_it_names_the_evidence_that_was_built_into_the_graph(name, leading, idle):
    found = account(NETWORKS[name])
    table = found.table.set_index("evidence")
    assert table.index[0] in leading
    assert table.loc[list(leading), "share"].sum() > 0.6
    assert table.loc[idle, "share"] < 0.15
    assert table["alone"].iloc[0] > table.loc["Class sizes", "alone"] + 0.2
    assert not found.caution


def test_it_says_when_the_edges_tell_nothing():
    found = account(NETWORKS["noise"])
    assert found.summary == "Auto relied most on the sizes of the classes."
    assert "take the predictions as guesses" in str(found)


def test_it_says_when_the_labels_are_too_few_to_test_anything():
    assert "can hardly be tested" in account(NETWORKS["homophily"], ratio=0.01).caution


def test_it_describes_the_very_prediction_that_was_made():
    graph = NETWORKS["homophily"]
    options = {"score": "jaccard:floor=0.1", "known": al.known_ids(graph, 0.2), "seed": 5}
    found, result = al.reliance.measure(graph, **options), al.classify(graph, "auto", **options)
    for node in np.flatnonzero(~result.known)[:40]:
        np.testing.assert_allclose(softmax(found.terms(graph.ids[node]).sum()), result.probabilities[node], atol=1e-5)


def test_hidden_labels_change_nothing():
    graph = NETWORKS["roles"]
    hidden = graph.with_labels(np.where(np.arange(graph.node_count) % 3, -1, graph.labels))
    first, second = al.reliance.measure(graph, known=graph.ids[::3]), al.reliance.measure(hidden)
    pd.testing.assert_frame_equal(first.table, second.table, check_exact=True)


@given(graphs())
def test_the_shares_add_up_on_any_graph(graph):
    for known in (None, graph.ids[:1], graph.ids[::2]):
        table = al.reliance.measure(graph, known=known).table
        assert table["share"].sum() == pytest.approx(1)
        assert table[["share", "alone"]].stack().between(0, 1).all()


def test_one_class_and_no_labels():
    graph = random_graph(2, classes=1)
    assert al.reliance.measure(graph).table["evidence"][0] == "Class sizes"
    with pytest.raises(al.InputError, match="No node has a known class"):
        al.reliance.measure(graph, known=[])


@pytest.mark.parametrize("title", ["Explore", "Predict"])
def test_the_pages_show_it(title):
    app = app_test(title, dataset="fly-left", classifier="auto", score="none", runs=2)
    assert not app.exception
    assert any(part.value.startswith("**Auto relied most on ") for part in app.markdown)
    (table,) = (frame.value for frame in app.dataframe if "evidence" in frame.value)
    assert table["evidence"].iloc[0] == "Directions"
    assert table["share"].sum() == pytest.approx(100)


def test_the_terms_add_up_with_features_directions_and_trees():
    graph = with_table(with_random_directions(NETWORKS["roles"]))
    known = al.known_ids(graph, 0.3)
    found, result = al.reliance.measure(graph, known=known), al.classify(graph, "auto", known=known)
    assert {"Own columns", "Columns nearby", "Directions"} < set(found.table["evidence"])
    assert found.table["share"].sum() == pytest.approx(1)
    for node in np.flatnonzero(~result.known)[:3]:
        terms = found.terms(graph.ids[node])
        assert set(terms.index) == set(found.table["evidence"])
        np.testing.assert_allclose(softmax(terms.sum()), result.probabilities[node], atol=1e-5)


def test_it_names_the_columns_that_mattered():
    graph, random = blocks((400, 400), 6, 0.5), np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(800, 4)), graph.ids, ["noise", "shifted", "spread", "more noise"])
    table["shifted"] += 1.5 * graph.labels
    table["spread"] *= 1 + 3 * graph.labels
    found = account(graph.with_features(table), ratio=0.6)
    shares = found.columns.set_index("column")["share"]
    assert found.summary == "Auto relied most on a node's own columns."
    assert shares[["shifted", "spread"]].min() > 0.2
    assert shares[["noise", "more noise"]].max() < 0.03
    assert account(graph).columns.empty
    # No straight line separates these classes.
    assert account(graph.with_features(table[["spread"]])).table["alone"].iloc[0] > 0.68


def test_columns_of_noise_get_no_credit():
    graph = NETWORKS["homophily"].with_features(np.random.default_rng(0).normal(size=(600, 3)))
    assert account(graph).columns["share"].sum() < 0.03


def test_the_widget_lists_the_columns():
    def page():
        from tests.support.networks import NETWORKS, with_table
        from ui.widgets import reliance

        reliance.show(with_table(NETWORKS["noise"]))

    app = AppTest.from_function(page, default_timeout=120).run()
    assert not app.exception
    assert {"office", "bio"} < set(app.dataframe[1].value["column"])
