"""Against the published values, and the picture that the paper draws."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import assortlab as al
from assortlab.papers.paper2.sources import beside_published_across
from tests.support.command import table
from tests.support.graphs import as_networkx, graphs

CEILING = 0.62
"""What ReFeX stays under where the shape of a neighbourhood says little."""


@pytest.fixture(scope="module")
def schools():
    return {name: al.load(name) for name in al.datasets.SCHOOLS}


def auc_at_half(graph, classifier, runs):
    return al.paper2.within(graph, classifier, ratios=[0.5], runs=runs)["auc"].item()


@pytest.mark.data
def test_homophily_and_monophily(schools):
    found = pd.concat([al.homophily(graph).assign(dataset=name) for name, graph in schools.items()])
    expected = al.paper2.published("monophily")
    assert len(expected) == 12
    found = expected[["dataset", "class"]].merge(found)[expected.columns]
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-6, check_dtype=False)


@pytest.mark.data
@pytest.mark.parametrize("classifier", ["link", "vote1", "vote2", "harmonic"])
def test_auc_within_amherst(schools, classifier):
    expected = al.paper2.published("within_auc").query("dataset == 'amherst41' and classifier == @classifier")
    expected = expected[expected["ratio"].between(0.1, 0.5)]
    found = al.paper2.within(schools["amherst41"], classifier, ratios=expected["ratio"], runs=40)
    assert len(found) == 5
    assert found["auc"].tolist() == pytest.approx(expected["auc"].tolist(), abs=0.025)


@pytest.mark.data
@pytest.mark.parametrize("depth", al.paper2.DEPTHS)
def test_refex_fails_on_gender_within_and_across_schools(schools, depth):
    assert auc_at_half(schools["amherst41"], depth, 10) < CEILING
    found = al.paper2.across(al.paper2.school_pairs(), depth, graphs=schools)
    assert found["task"].tolist() == ["across-network"] * 5
    assert found["auc"].max() < CEILING
    assert found["published"].notna().all()


def test_link_finds_the_blocks_to_which_refex_is_blind():
    models = al.paper2.block_models()
    assert auc_at_half(models, "link", 4) > 0.95
    assert max(auc_at_half(models, depth, 4) for depth in al.paper2.DEPTHS) < CEILING


@pytest.mark.data
def test_month_to_month_is_easy():
    months = {name: al.load(name) for name in al.datasets.MONTHS}
    for classifier in ("link", *al.paper2.DEPTHS):
        found = al.paper2.across(al.paper2.month_pairs(), classifier, graphs=months)
        assert found["task"].tolist() == ["across-layer"] * 10
        assert found["auc"].mean() > 0.85
    # The command is given two months, and brings in the other nine.
    assert table("transfer", *al.paper2.month_pairs()[0])["auc"].item() == found["auc"].iloc[0]


@given(graphs(loops=True))
def test_agreement_counts_edges_and_paths(graph):
    graph = graph.with_labels(np.where(np.arange(graph.node_count) % 5, graph.labels, -1))
    network = as_networkx(graph)
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    paths = [(a, b) for middle in network for a in network[middle] for b in network[middle] if a != b]

    def share(pairs):
        alike = [graph.labels[a] == graph.labels[b] for a, b in pairs if min(graph.labels[[a, b]]) >= 0]
        return pytest.approx(np.mean(alike)) if alike else None

    assert al.paper2.agreement(graph) == (share(network.edges), share(paths))


def test_every_published_value_has_a_source_and_every_gap_a_reason():
    curves = pd.DataFrame({"classifier": ["link", "refex2", "vote1"], "ratio": 0.5})
    pairs = pd.DataFrame([*al.paper2.school_pairs(), *al.paper2.month_pairs()], columns=["train", "test"])
    tables = [al.paper2.beside_published(curves, name) for name in al.paper2.WITHIN]
    for each in (*tables, beside_published_across(pairs.assign(classifier="refex"))):
        assert set(each["source"]) <= set(al.paper2.SOURCES)
        assert each["source"].str.startswith("None").tolist() == each["published"].isna().tolist()


def test_the_first_claim_needs_all_three_graphs():
    curves = pd.DataFrame({"classifier": ["link", "refex"], "ratio": 0.5, "auc": [0.9, 0.5]})
    parts = [curves.assign(dataset=name) for name in al.paper2.WITHIN]
    assert [al.paper2.within_claim(pd.concat(parts[-count:])).finding for count in (1, 3)] == ["open", "holds"]
