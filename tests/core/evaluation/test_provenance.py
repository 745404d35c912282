"""How labels came about: samples and their pools, accepted predictions, and the column `picked`."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.evaluation import basis, suggestions
from assortlab.evaluation.prediction import keeping
from tests.support.command import assortlab

WHOLE = al.datasets.block_model(sizes=[700, 700, 600], degree=8, homophily=0.65)
PARTLY = keeping(WHOLE, al.known_ids(WHOLE, 0.15))


def answered(asked):
    return asked.assign(label=WHOLE.label_names[WHOLE.index(asked["node"])])


def sampled(graph=PARTLY):
    return answered(al.suggest(graph, 100, random=True))


def expected(graph, **options):
    return al.trust.assess(graph, "auto", **options).expected


def real(graph):
    truth = WHOLE.labels[WHOLE.index(graph.ids)]
    return np.mean((al.classify(graph, "auto").predicted == truth)[graph.to_predict])


def easiest(graph, share):
    table = al.predict(graph, "auto").sort_values("confidence", ascending=False)
    return table[: round(share * len(table))]


def reloaded(graph, folder):
    al.export.save_graph(graph, folder / "edges.csv", nodes=folder / "nodes.csv")
    return al.load(folder / "edges.csv", nodes=folder / "nodes.csv")


def test_no_split_reveals_or_tests_an_accepted_label(tmp_path):
    graph = al.add_labels(PARTLY, al.predict(PARTLY, "vote1")[:500])
    assert al.known_ids(graph, 0.5).tolist() == al.known_ids(PARTLY, 0.5).tolist()
    reloaded(graph, tmp_path)
    (study := tmp_path / "study.toml").write_text(
        'datasets = [{ file = "edges.csv", nodes = "nodes.csv" }]\nscores = ["none"]\nratios = [0.5]\nruns = 2'
    )
    row = al.sweeps.run(study).iloc[0]
    assert row["tested"] == PARTLY.labelled_count / 2
    assert row["edge"] == pytest.approx(al.assortativity(PARTLY).edge)


def test_a_sample_widens_and_then_lapses_as_the_easy_nodes_are_labelled():
    graph = al.add_labels(PARTLY, sampled())
    fresh = expected(graph)
    assert (fresh.basis, fresh.tone, fresh.held_out) == ("measured", "good", 100)
    some, most = (al.add_labels(graph, answered(easiest(graph, share)[["node"]])) for share in (0.15, 0.6))
    wider, lapsed = expected(some), expected(most)
    assert wider.basis == "measured" and wider.low <= real(some) <= wider.high and "Top up" in str(wider)
    assert wider.high - wider.low > fresh.high - fresh.low and wider.tone == "caution"
    assert lapsed.basis == "unlike" and "Top up" in str(lapsed)
    again = al.add_labels(most, sampled(most))
    assert expected(again).basis == "measured" and expected(again).held_out == 100


def test_a_list_knows_that_the_file_has_newer_nodes():
    older = PARTLY.subgraph(~PARTLY.to_predict | (np.random.default_rng(0).random(2000) < 0.7))
    asked = sampled(older)[["node", "label", "picked"]]
    assert expected(al.add_labels(older, asked)).basis == "measured"
    later = expected(al.add_labels(PARTLY, asked))
    assert later.basis != "measured" and "Top up" in str(later)


def test_a_project_tops_its_sample_up_with_the_newer_nodes_alone():
    is_old = ~PARTLY.to_predict | (np.random.default_rng(0).random(2000) < 0.7)
    older = PARTLY.subgraph(is_old)
    stored = al.projects.stored_sample(older, suggestions.draw_sample(older, 100, 0))
    project = al.projects.with_samples(al.projects.Project(name="mine"), [stored], "class", title="a sample")
    labels = dict(zip(stored.nodes, WHOLE.label_names[WHOLE.index(stored.nodes)], strict=True))
    graph = al.projects.amended(PARTLY, project.with_labels(labels, dict.fromkeys(labels, "sample"), "class"), "class")
    count, before = basis.next_draw(graph)[1], expected(graph)
    assert before.basis != "measured" and f"{np.sum(~is_old)} newer nodes. Top it up with {count} " in str(before)
    asked = al.suggest(graph, count, random=True)
    assert 35 < count < 55 and not is_old[graph.index(asked["node"])].any()
    after = expected(topped := al.add_labels(graph, answered(asked)))
    assert (after.tone, after.held_out) == ("good", 100 + count) and after.low <= real(topped) <= after.high


def test_a_declaration_covers_no_later_label():
    graph = basis.declared_random(PARTLY)
    later = al.add_labels(graph, answered(easiest(graph, 0.02)[["node"]]))
    assert expected(later).basis == "measured" and expected(later).held_out == PARTLY.labelled_count


@pytest.mark.parametrize(
    "as_list",
    [
        lambda table: table,
        lambda table: table.rename(columns={"predicted": "label"}),
        lambda table: table.assign(label=table["predicted"].str.lower())[["node", "predicted", "confidence", "label"]],
    ],
)
def test_our_own_predictions_are_no_evidence(as_list, tmp_path):
    before, table = al.predict(PARTLY, "auto"), easiest(PARTLY, 0.5)
    al.export.save_table(as_list(table), tmp_path / "list.csv")
    graph = al.add_labels(PARTLY, tmp_path / "list.csv")
    assert graph.labelled_count == PARTLY.labelled_count + len(table)
    rest = before[~before["node"].isin(table["node"])].reset_index(drop=True)
    pd.testing.assert_series_equal(al.predict(graph, "auto")["confidence"], rest["confidence"])
    for each in (graph, reloaded(graph, tmp_path)):
        said = expected(each, random_labels=True)
        assert said.basis == "unlike" and f"{len(table)} labels accepted" in str(said)
    assert al.evaluate(graph, scores="none", ratios=0.5, runs=1)["tested"][0] == PARTLY.labelled_count / 2
    checked = al.add_labels(PARTLY, as_list(table), checked=True)
    assert not checked.provenance and checked.labelled_count == graph.labelled_count


def test_corrections_teach_but_do_not_count_and_no_prediction_replaces_a_label():
    table = answered(al.predict(PARTLY, "auto")[:200])
    graph, wrong = al.add_labels(PARTLY, table), int(np.sum(table["label"] != table["predicted"]))
    assert (len(graph.provenance.suggested), len(graph.provenance.accepted)) == (wrong, 200 - wrong)
    typed_over = al.add_labels(PARTLY, table.assign(predicted=table["label"]).drop(columns="label"))
    assert typed_over.digest == graph.digest
    assert expected(graph).held_out == PARTLY.labelled_count
    assert np.array_equal(al.add_labels(WHOLE, table.drop(columns="label")).evidence_labels, WHOLE.labels)


def test_predictions_in_a_node_table_are_no_evidence_either(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    al.export.save_graph(PARTLY, "edges.csv", nodes="nodes.csv")
    al.export.save_table(al.export.node_table(PARTLY, classification=al.classify(PARTLY, "auto")), "nodes.csv")
    graph = al.load("edges.csv", nodes="nodes.csv", label="predicted")
    assert np.array_equal(graph.evidence_labels >= 0, PARTLY.labels >= 0) and graph.labelled_count == 2000
    words = ("predict", "edges.csv", "--nodes", "nodes.csv", "--label", "predicted", "--classifier", "vote1")
    assert "On your 300 labelled" in assortlab(*words).err and "accepted" not in assortlab(*words, "--checked").err


def test_a_users_column_picked_is_neither_lost_nor_overwritten(tmp_path):
    edges, nodes = PARTLY.to_pandas()
    nodes["picked"] = np.where(np.arange(2000) % 2, "apples", "pears")
    graph = al.Graph.from_pandas(edges, nodes, label="class", features="all")
    asked = sampled(graph)
    assert set(asked["picked (input)"]) == {"apples", "pears"} and "picked" in graph.features.columns
    after = al.add_labels(graph, asked)
    for each in (after, reloaded(after, tmp_path)):
        assert list(each.node_attributes) == ["picked"] and list(each.node_attributes["picked"]) == list(
            nodes["picked"]
        )
        assert set(al.predict(each, "vote1")["picked"]) == {"apples", "pears"} and expected(each).sampled


def test_the_lists_and_node_tables_of_version_0_2_keep_their_sample():
    asked = sampled().assign(picked="random sample")
    edges, nodes = al.add_labels(PARTLY, asked[["node", "label"]]).to_pandas()
    nodes["picked"] = np.where(nodes["id"].isin(asked["node"]), "random sample", None)
    for graph in (al.add_labels(PARTLY, asked), al.Graph.from_pandas(edges, nodes, label="class")):
        assert "from a random sample of 100" in expected(graph).headline and not graph.node_attributes


def test_a_sample_follows_its_nodes_into_another_order():
    graph = al.add_labels(PARTLY, asked := sampled())
    turned = graph.reordered(graph.ids[::-1])
    assert set(turned.ids[turned.provenance.drawn]) == set(asked["node"])
    assert graph.digest != graph.given_provenance(PARTLY.provenance).digest


def test_a_users_columns_do_not_pass_for_ours():
    edges, nodes = PARTLY.to_pandas()
    nodes = nodes.assign(label="Person " + nodes["id"], predicted=WHOLE.label_names, confidence=0.5, p_value=0.1)
    graph = al.Graph.from_pandas(edges, nodes, id="id", label="class")
    assert not graph.provenance and not len(al.add_labels(graph, sampled(graph)).provenance.accepted)
    accepted = al.add_labels(graph, al.predict(graph, "vote1")[:50])
    assert accepted.classes == graph.classes and len(accepted.provenance.accepted) == 50


@pytest.mark.parametrize("count", range(20, 60, 4))
def test_a_sample_without_a_mistake_measures_exactly_one(count):
    is_drawn = np.random.default_rng(count).permutation(209) < count
    measured = basis.Basis("measured", np.where(is_drawn, 209 / count, 0), population=100)
    assert measured.interval(right=is_drawn).share == 1
