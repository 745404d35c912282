"""The ranked list: who is on it, in which order, and why."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import assortlab as al
from assortlab.classifiers.diffusion import restart_walk
from assortlab.kinds import NodeKinds
from assortlab.ranking import scoring
from tests.support.ranking import planted

KARATE = al.load("karate")
GRAPH, CASES = planted()
GIVEN, HIDDEN = CASES[:25], CASES[25:]
BARE = GRAPH.with_labels({})


def test_positives_alone_bring_the_hidden_cases_to_the_top():
    table = al.rank(BARE, positives=GIVEN)
    assert list(table.columns[:4]) == ["node", "rank", "score", "reasons"]
    assert set(table["node"]) == set(GRAPH.ids) - set(GIVEN)
    assert table["rank"].tolist() == list(range(1, len(table) + 1)) and table["score"].is_monotonic_decreasing
    assert average_precision_score(table["node"].isin(HIDDEN), table["score"]) > 0.6


def test_labels_play_no_part_beside_positives():
    pd.testing.assert_frame_equal(al.rank(GRAPH, positives=GIVEN), al.rank(BARE, positives=GIVEN))


def test_a_class_ranks_the_unlabelled_nodes_by_a_probability():
    known = al.known_ids(GRAPH, 0.5)
    table = al.rank(GRAPH, "case", known=known)
    truth = table["node"].isin(CASES)
    assert set(table["node"]) == set(GRAPH.ids) - set(known)
    assert average_precision_score(truth, table["score"]) > 0.6
    assert table["score"].between(0, 1).all() and table["score"].sum() == pytest.approx(truth.sum(), rel=0.4)


def test_hidden_labels_change_nothing():
    known = al.known_ids(GRAPH, 0.5)
    labels = pd.Series(GRAPH.label_names, GRAPH.ids)
    labels[~labels.index.isin(known)] = "case"
    pd.testing.assert_frame_equal(
        *(al.rank(graph, "case", known=known) for graph in (GRAPH, GRAPH.with_labels(labels)))
    )


def test_a_graph_with_one_class_is_ranked_from_its_positives():
    only = GRAPH.with_labels(dict.fromkeys(GIVEN, "case"))
    pd.testing.assert_frame_equal(al.rank(only, "case"), al.rank(BARE, positives=GIVEN))


def test_a_budget_and_a_threshold_cut_the_same_list():
    whole = al.rank(BARE, positives=GIVEN)
    pd.testing.assert_frame_equal(al.rank(BARE, positives=GIVEN, top=7), whole[:7])
    pd.testing.assert_frame_equal(al.rank(BARE, positives=GIVEN, threshold=whole["score"][11]), whole[:12])
    assert al.rank(BARE, positives=GIVEN, threshold=1e9).empty


def test_scores_do_not_depend_on_how_many_nodes_were_drawn(monkeypatch):
    large, cases = planted(nodes=3000, cases=120)
    for drawn in (300, 2000):
        monkeypatch.setattr(scoring, "BACKGROUND", drawn)
        # The odds of being an example add up to about their number. Uncorrected, 300 would give ten times that.
        assert 30 < np.exp(al.rank(large, positives=cases[:60])["score"]).clip(upper=1).sum() < 120


@pytest.mark.parametrize("examples", [40, 900])
def test_a_node_is_not_marked_down_for_having_been_drawn(examples):
    """With many examples, `auto` holds out only some of its labels."""
    large, cases = planted(nodes=6000, cases=1200)
    found = al.ranking.find(large, positives=cases[:examples])
    rest = found.examples.candidates & ~np.isin(large.ids, cases)
    drawn = scoring._background(found.examples, 0)
    assert roc_auc_score(drawn[rest], found.scores[rest]) == pytest.approx(0.5, abs=0.05)


def test_each_set_is_ranked_as_it_would_be_alone():
    sets = {"first": GIVEN, "second": [*CASES[20:], "nobody"], "lost": ["ghost"]}
    with pytest.warns(UserWarning) as caught:
        table = al.rank(BARE, sets=sets, top=30)
    assert "'lost'" in str(caught[0].message) and "'nobody' and 'ghost'" in str(caught[1].message)
    assert table.attrs["unmatched"] == ["nobody", "ghost"] and table["set"].unique().tolist() == ["first", "second"]
    pd.testing.assert_frame_equal(table[:30].drop(columns="set"), al.rank(BARE, positives=GIVEN, top=30))
    pd.testing.assert_frame_equal(table[:30], al.rank(BARE, "first", sets=sets, top=30))


def test_checked_candidates_leave_the_list_and_teach_it():
    first, second = al.rank(KARATE, positives=["4"], top=2)["node"]
    table = al.rank(KARATE, positives=["4"], confirmed=["33", "32", first], rejected=[second])
    assert not table["node"].isin(["4", "33", "32", first, second]).any()
    assert table["reasons"][:5].str.contains("33").any()


def test_only_nodes_of_the_examples_kind_are_candidates():
    kinds = NodeKinds(("odd", "even"), (KARATE.ids.astype(int) % 2 == 0).astype(np.int16))
    table = al.rank(replace(KARATE, kinds=kinds), positives=["4", "6"])
    assert sorted(table["node"].astype(int)) == [node for node in range(0, 34, 2) if node not in (4, 6)]


def test_the_reasons_name_real_ties():
    network = BARE.to_networkx()
    for node, reason in al.rank(BARE, positives=GIVEN)[["node", "reasons"]].to_numpy():
        near = nx.single_source_shortest_path_length(network, node, 2)
        steps = min(near.get(each, 3) for each in GIVEN)
        assert reason.startswith({1: "Linked to", 2: "Linked through", 3: "No example"}[steps])
        if steps < 3:
            start = node if steps == 1 else reason.split()[2]
            tied = set(network[start]) & set(GIVEN)
            assert (start == node or start in network[node]) and (len(tied) == 1 or f"{len(tied)} examples" in reason)
            assert reason.rstrip(".").split()[-1] in tied


def with_columns():
    random, is_case = np.random.default_rng(0), np.isin(GRAPH.ids, CASES)
    columns = {
        "name": [f"Person {node}" for node in GRAPH.ids],
        "plan": np.where(is_case | (random.random(len(is_case)) < 0.1), "prepaid", "contract"),
        "noise": random.normal(size=len(is_case)).round(2),
    }
    return BARE.with_features(pd.DataFrame(columns, GRAPH.ids))


def test_the_reasons_give_the_telling_columns_and_names_only_where_they_are_chosen():
    found = al.ranking.find(with_columns(), positives=GIVEN)
    reasons = found.table(10)["reasons"]
    assert reasons.str.endswith("Like the examples in plan (prepaid).").all() and reasons.str.contains("Person").all()
    withheld = found.table(10, columns=["noise"])
    assert list(withheld) == ["node", "rank", "score", "reasons", "noise"]
    assert not withheld["reasons"].str.contains("plan|prepaid|Person").any()


@pytest.mark.parametrize("values", [(1.0, 0.0), (250.0, np.nan), ("closed", "open")])
def test_a_column_that_only_marks_the_examples_is_left_out(values):
    flagged = BARE.with_features(pd.DataFrame({"flag": np.where(np.isin(GRAPH.ids, GIVEN), *values)}, GRAPH.ids))
    with pytest.warns(UserWarning, match="Left out 'flag'"):
        table = al.rank(flagged, positives=GIVEN)
    assert table["node"].tolist() == al.rank(BARE, positives=GIVEN)["node"].tolist()


def test_a_marking_column_shapes_no_edges_and_needs_no_order():
    flag = pd.DataFrame({"flag": 1.0 * np.isin(GRAPH.ids, GIVEN)}, GRAPH.ids)
    matrix = np.random.default_rng(0).random((GRAPH.node_count, 2))
    ordered = BARE.reordered(BARE.ids)
    flagged = replace(ordered.with_features(flag, matrix=matrix), order_in_doubt=True)
    found, plain = (
        al.ranking.find(graph, positives=GIVEN, score="knn") for graph in (flagged, ordered.with_features(matrix))
    )
    assert np.array_equal(found.order, plain.order)


def test_the_picture_joins_each_candidate_to_an_example():
    found = al.ranking.find(BARE, positives=GIVEN[:3])
    listed = found.listed(40)
    network = found.paths(listed).to_networkx(label="role")
    roles = nx.get_node_attributes(network, "role")
    assert {node for node in roles if roles[node] == "candidate"} == set(GRAPH.ids[listed])
    assert {node for node in roles if roles[node] == "example"} == set(GIVEN[:3])
    for node, reason in found.table(40)[["node", "reasons"]].to_numpy():
        near = nx.single_source_shortest_path_length(network, node, 2)
        assert reason.startswith("No example") or not set(near).isdisjoint(GIVEN[:3])


@pytest.mark.parametrize("restart", [0.5, 0.15])
def test_the_random_walk_is_personalised_pagerank(restart):
    starts = ["0", "5", "33"]
    expected = nx.pagerank(KARATE.to_networkx(), 1 - restart, dict.fromkeys(starts, 1), max_iter=999, tol=1e-12)
    found = restart_walk(KARATE, np.isin(KARATE.ids, starts)[:, None], restart)[:, 0]
    assert found == pytest.approx([expected[node] for node in KARATE.ids], rel=1e-5)


def test_the_walk_as_a_classifier_and_as_a_ranking():
    visits = [nx.pagerank(KARATE.to_networkx(), 0.5, dict.fromkeys(ids, 1), tol=1e-12) for ids in (["0", "5"], ["33"])]
    table = al.predict(KARATE, "rwr", known=["0", "5", "33"])
    shares = [visits[0][node] / (visits[0][node] + visits[1][node]) for node in table["node"]]
    assert table["p_Mr. Hi"].tolist() == pytest.approx(shares, abs=1e-5)
    ranked = al.rank(KARATE, positives=["0", "5"], classifier="rwr")
    assert ranked["score"].tolist() == pytest.approx([2 * visits[0][node] for node in ranked["node"]], rel=1e-5)


def test_ids_may_be_numbers_names_or_a_mask():
    expected = al.rank(KARATE, positives=["4", "5"])
    by_id = pd.Series(np.isin(KARATE.ids, ["4", "5"]), KARATE.ids)
    for given in ([4, 5.0], {" 4", "5 "}, by_id.to_numpy(), by_id[::-1], pd.Series([4, 5])):
        pd.testing.assert_frame_equal(al.rank(KARATE, positives=given), expected)
    assert al.ranking.find(with_columns(), positives=[f"person {GIVEN[0]}"]).examples.members[GRAPH.index(GIVEN[0])]


@pytest.mark.parametrize("positives", [["a"], ["a", "b"], ["lone"], ["a", "b", "c", "lone"]])
def test_tiny_graphs_give_a_list(positives):
    edges, nodes = pd.DataFrame({"source": ["a", "b"], "sought": ["b", "c"]}), pd.DataFrame({"id": [*"abc", "lone"]})
    table = al.rank(al.Graph.from_pandas(edges, nodes), positives=positives)
    assert len(table) == 4 - len(positives) and np.isfinite(table["score"]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to find more of"),
        ({"sought": "Officer", "positives": ["1"]}, "Say what to find more of"),
        ({"sought": "Chief"}, "no class 'Chief'"),
        ({"positives": []}, "No example"),
        ({"positives": ["x", "y"]}, "None of 'x' and 'y' names a node"),
        ({"positives": ["1"], "top": 0}, "whole number"),
        ({"positives": ["1"], "known": ["1"]}, "goes with a class"),
        ({"positives": ["1"], "classifier": "harmonic"}, "'auto' or 'rwr'"),
        ({"positives": ["1"], "confirmed": ["2"], "rejected": ["2"]}, "both confirmed and rejected"),
        ({"positives": ["1"], "rejected": ["1"]}, "Every example is rejected"),
        ({"sought": "Officer", "known": ["0", "33"], "threshold": 50}, "from 0 to 1"),
        ({"sets": {"a": ["1"]}, "confirmed": ["2"]}, "Name one set"),
        ({"sets": {"a": "12"}}, "as a list of ids"),
        ({"sets": {"a": ["1"]}, "sought": "b"}, "no set 'b'"),
    ],
)
def test_bad_requests_are_named(options, message):
    with pytest.raises(al.InputError, match=message):
        al.rank(KARATE, **options)
