"""A method travels as itself, so no result depends on what anything is called."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import assortlab as al
from assortlab.scores.registry import SCORES

KARATE = al.load("karate")


@pytest.fixture
def register():
    yield lambda function, **details: al.register_score("mine", **details)(function)
    SCORES.remove("mine")


def test_a_files_name_does_not_choose_the_metric(tmp_path):
    edges, nodes = KARATE.to_pandas()
    nodes.to_csv(tmp_path / "nodes.csv", index=False)
    tables = []
    for name in ("friends", "tolokers"):
        edges.to_csv(tmp_path / f"{name}.csv", index=False)
        graph = al.load(tmp_path / f"{name}.csv", nodes=tmp_path / "nodes.csv")
        tables.append(al.evaluate(graph, ratios=0.1, runs=20))
        assert al.export.methods_table({name: tables[-1].drop(columns="metric")}).caption.startswith("Accuracy")
    pd.testing.assert_frame_equal(*tables)
    assert set(tables[0]["metric"]) == {"accuracy"}


@pytest.mark.data
def test_a_dataset_keeps_its_metric_under_another_name():
    graph = replace(al.load("minesweeper"), name="mine")
    assert graph.metric == graph.subgraph(graph.degree > 5).metric == "auc"


def test_evaluate_takes_the_graphs_metric_or_the_one_asked_for():
    by_auc = replace(KARATE, metric="auc")
    assert al.evaluate(by_auc, ratios=0.5, runs=2)["metric"][0] == "auc" and by_auc.digest != KARATE.digest
    assert al.evaluate(by_auc, ratios=0.5, runs=2, metric="macro_f1", per_split=True)["metric"][0] == "macro_f1"
    with pytest.raises(al.InputError, match="The metric is one of"):
        al.evaluate(KARATE, metric="r2")


def test_a_function_with_a_built_in_name_is_cross_validated_as_itself():
    def harmonic(graph):
        # The opposite of what the known neighbours say.
        return lambda known, seeds: [1 + graph.weights @ (split[:, None] == [1, 0]) for split in known]

    result = al.trust.assess(KARATE, harmonic, score="jaccard", known=al.known_ids(KARATE, 0.8))
    assert result.held_out.accuracy < 0.3
    assert al.explain.votes(result.classification) is None


def test_an_estimator_and_a_function_of_edges_can_be_assessed():
    graph = KARATE.with_features(np.eye(2)[KARATE.labels])
    result = al.trust.assess(graph, LogisticRegression(), score=lambda edges: edges.common + 1, known=graph.degree > 2)
    assert result.held_out.accuracy == 1 and "LogisticRegression" in al.export.prediction_report(result)


def test_a_score_that_cannot_be_identified_is_computed_again(tmp_path, register):
    study = tmp_path / "study.toml"
    study.write_text('datasets = ["karate"]\nscores = ["mine"]\nratios = [0.5]\nruns = 10')
    found = []
    for power in (0, 6):
        register(lambda edges, power=power: edges.common.astype(float) ** power)
        found.append(al.sweeps.run(study, output=tmp_path / "out.csv")["accuracy"][0])
        assert found[-1] == al.evaluate(KARATE, scores="mine", ratios=0.5, runs=10)["accuracy"][0]
    assert found[0] != found[1]


@given(st.lists(st.tuples(st.integers(0, 33), st.integers(0, 33), st.integers(0, 5)), max_size=60))
def test_with_edges_builds_the_graph_that_networkx_does(rows):
    rows = [row for row in rows if row[0] != row[1]]
    expected = nx.MultiGraph()
    expected.add_nodes_from(range(34))
    expected.add_weighted_edges_from(rows)
    matrix = nx.to_numpy_array(expected, nodelist=range(34))
    graph = KARATE.with_edges(*np.array(rows, int).reshape(-1, 3).T)
    assert np.array_equal(graph.weights.toarray(), matrix) and np.array_equal(graph.degree, (matrix > 0).sum(axis=1))
    assert np.array_equal(graph.original_weight, KARATE.weights.toarray()[graph.source, graph.target])


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (([0], [34]), "from 0 to 33"),
        (([-1], [3]), "from 0 to 33"),
        ((["0"], ["3"]), "node numbers"),
        (([0, 1], [3]), "2 sources for 1"),
        (([0], [3], [np.nan]), "finite"),
        (([0], [3], -1), "not negative"),
    ],
)
def test_with_edges_names_what_is_wrong(edges, message):
    with pytest.raises(al.InputError, match=message):
        KARATE.with_edges(*edges)


def test_an_appended_edge_changes_the_degrees_of_its_own_ends_alone():
    one, other = KARATE.index(["0", "33"])

    def appended(edges):
        ends = {"source": np.append(edges.source, one), "target": np.append(edges.target, other)}
        return replace(edges.graph, **ends, weight=np.append(edges.weight, 1))

    after = al.reweight(KARATE, appended)
    assert np.flatnonzero(after.degree - KARATE.degree).tolist() == [one, other]
    assert np.array_equal(after.labels, KARATE.labels) and np.all(al.edge_scores(KARATE, appended) == 1)


def link_known_alike(edges):
    labels = edges.graph.labels
    return 1 + 9 * ((labels[edges.source] == labels[edges.target]) & (labels[edges.source] >= 0))


def test_a_score_that_learns_gets_each_splits_known_labels_and_no_others(register):
    seen = []
    register(lambda edges: seen.append(edges.graph.labels) or link_known_alike(edges), uses_labels=True)
    al.evaluate(KARATE, scores="mine", ratios=0.5, runs=6)
    splits = [set(al.known_ids(KARATE, 0.5, split=number)) for number in range(6)]
    assert sorted(sorted(KARATE.ids[labels >= 0]) for labels in seen) == sorted(map(sorted, splits))
    seen.clear()
    held = al.trust.hold_out(KARATE, "vote1", score="mine")
    assert np.array_equal(np.flatnonzero(np.sum([labels < 0 for labels in seen], axis=0) == 1), np.sort(held.nodes))


def test_a_sweep_runs_a_score_that_learns_as_evaluate_does(tmp_path, register):
    register(link_known_alike, uses_labels=True)
    (study := tmp_path / "study.toml").write_text(
        'datasets = ["karate"]\nscores = ["mine"]\nratios = [0.2, 0.8]\nruns = 5'
    )
    table = al.sweeps.run(study)
    assert table["auc"].tolist() == al.evaluate(KARATE, scores="mine", ratios=[0.2, 0.8], runs=5)["auc"].tolist()
    first = al.reweight(KARATE, "mine", known=al.known_ids(KARATE, 0.2))
    assert table["edge"][0] == al.assortativity(first).edge < table["edge"][1]


def test_labels_that_shaped_the_edges_cannot_be_hidden_afterwards(register):
    register(link_known_alike, uses_labels=True)
    known = al.known_ids(KARATE, 0.5)
    after = al.reweight(KARATE, "mine", known=known)
    direct = al.classify(KARATE, "harmonic", score="mine", known=known)
    assert np.array_equal(al.classify(after, "harmonic", known=known).probabilities, direct.probabilities)
    for hide in (lambda: al.evaluate(after, runs=2), lambda: al.classify(after, "vote1", known=known[:3])):
        with pytest.raises(al.InputError, match="too good"):
            hide()
    with pytest.raises(al.InputError, match="too good"):
        al.transfer(KARATE, after, "refex1")
    assert "flatter" in al.reliance.measure(KARATE, score="mine", known=known).caution


def test_accepted_labels_do_not_teach_a_score(register):
    register(link_known_alike, uses_labels=True)
    partly = KARATE.with_labels(np.where(np.arange(34) % 3, -1, KARATE.labels))
    accepted = al.add_labels(partly, al.predict(partly, "vote1")[:10])
    after = al.reweight(accepted, "mine")
    assert np.array_equal(after.weight, al.reweight(partly, "mine").weight)
    assert len(al.predict(after, "vote1")) == 12
    pd.testing.assert_frame_equal(al.best_score(accepted).table, al.best_score(partly).table)


def test_a_score_from_code_without_a_module_can_be_registered(register):
    exec("def flat(edges): return edges.source_degree * 0 + 1", scope := {"__name__": None})
    register(scope["flat"])
    assert al.edge_scores(KARATE, "mine").tolist() == [1] * 78
