"""Types, signs and files of edges become relations; and edges can be left out from a date on."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from tests.support.files import NODE_TEXT, edges_of, load, read, upload

TYPED = """source,target,type,weight
ann,bo,trust,3
bo,ann,Distrust,1
bo,cy,trust ,2
cy,di,works with,5
ann,di,distrust,4
"""
SIGNED = "source,target,weight\nann,bo,3\nbo,ann,-1\nbo,cy,2\nann,di,-4\n"
DATED = "source,target,date\nann,bo,2023-12-31\nann,bo,2024-01-01\nbo,cy,2023-05-01\ncy,di,2024-03-01\nann,di,\n"


def ties(graph):
    return {
        (each.name, each.negative): dict(zip(zip(graph.ids[each.source], graph.ids[each.target]), each.weight))  # noqa: B905
        for each in graph.relations
    }


def test_a_column_of_types_gives_relations_and_bad_ties_stay_out_of_the_edges():
    report = read(TYPED, NODE_TEXT).report()
    assert ties(report.graph) == {
        ("trust", False): {("ann", "bo"): 3, ("bo", "cy"): 2},
        ("works with", False): {("cy", "di"): 5},
        ("Distrust", True): {("ann", "bo"): 1, ("ann", "di"): 4},
    }
    assert edges_of(report.graph) == {("ann", "bo"): 3, ("bo", "cy"): 2, ("cy", "di"): 5}
    assert "'type' was taken as the type" in " ".join(report.notes) and "'Distrust' count as negative" in " ".join(
        report.notes
    )
    assert report.edge_rows["kept apart as negative ties"] == 2 and report.edge_rows["merged into another row"] == 0


@pytest.mark.parametrize(
    ("options", "edges", "relations"),
    [
        ({"edge_type": "none"}, {("ann", "bo"): 4, ("ann", "di"): 4, ("bo", "cy"): 2, ("cy", "di"): 5}, 0),
        ({"negative": "none"}, {("ann", "bo"): 4, ("ann", "di"): 4, ("bo", "cy"): 2, ("cy", "di"): 5}, 3),
        ({"negative": ["TRUST", "distrust"]}, {("cy", "di"): 5}, 3),
        ({"layers": ["trust", "distrust"]}, {("ann", "bo"): 3, ("bo", "cy"): 2}, 2),
        ({"layers": "distrust"}, {("ann", "bo"): 1, ("ann", "di"): 4}, 0),
    ],
)
def test_options_choose_the_relations_and_their_signs(options, edges, relations):
    graph = load(TYPED, NODE_TEXT, **options)
    assert (edges_of(graph), len(graph.relations), graph.node_count) == (edges, relations, 4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"edge_type": "tie"}, "no column 'tie'"),
        ({"edge_type": 1}, "holds nodes"),
        ({"layers": "love"}, "'works with'"),
        ({"negative": "hate"}, "'trust'"),
    ],
)
def test_a_name_that_is_not_there_is_refused_with_the_choices(options, words):
    with pytest.raises(al.InputError, match=words):
        load(TYPED, **options)


def test_negative_weights_are_a_relation_whatever_the_weight():
    assert ties(load(SIGNED)) == {
        ("positive", False): {("ann", "bo"): 3, ("bo", "cy"): 2},
        ("negative", True): {("ann", "bo"): 1, ("ann", "di"): 4},
    }
    for weight in ("none", "count"):
        assert edges_of(load(SIGNED, weight=weight)) == {("ann", "bo"): 1, ("bo", "cy"): 1}
    assert read(SIGNED).relation_choices == ["positive", "negative"]
    assert load(SIGNED, directions=True).relations[1].forward.tolist() == [0, 1]


@pytest.mark.parametrize("words", [("+", "-"), ("1", "-1"), ("Positive", "Negative")])
def test_a_column_of_signs_is_read_as_negative_weights_are(words):
    plus, minus = words
    rows = f"ann,bo,3,{plus}\nbo,ann,1,{minus}\nbo,cy,2,{plus}\nann,di,4,{minus}\n"
    assert ties(load(f"source,target,weight,sign\n{rows}")) == ties(load(SIGNED))


@pytest.mark.parametrize("rows", ["ann,bo,2\nbo,cy,-4\n", "ann,bo,2\nbo,cy,-99\ncy,di,-99\n"])
def test_a_lone_negative_value_may_be_a_mistake_so_we_ask(rows):
    text = f"source,target,weight\n{rows}"
    with pytest.raises(al.io.Question, match="line 3") as asked:
        load(text)
    assert asked.value.answers == {"A bad tie": {"signed": True}, "A mistake": {"signed": False}}
    assert len(load(text, signed=True).relations) == 2
    with pytest.raises(al.io.RowError, match="is negative"):
        load(text, signed=False)
    assert edges_of(load(text, drop_bad_rows=True)) == {("ann", "bo"): 2}


def test_files_are_relations_and_a_type_that_they_share_is_one():
    files = [upload("source,target\nann,bo\n", "calls.csv"), upload("source,target\nbo,cy\n", "mails.csv")]
    assert [each.name for each in al.load(files).relations] == ["calls.csv", "mails.csv"]
    assert edges_of(al.load(files, negative="mails")) == {("ann", "bo"): 1}
    months = [upload(TYPED, "may.csv"), upload(TYPED.replace("cy", "eve"), "june.csv")]
    assert ties(al.load(months))["trust", False] == {("ann", "bo"): 6, ("bo", "cy"): 2, ("bo", "eve"): 2}
    assert ties(al.load(months, layers="may")) == ties(load(TYPED))


def test_gephis_column_of_directions_is_no_type():
    assert load("Source,Target,Type\nann,bo,Directed\nbo,cy,Undirected\n").relations == ()


def test_a_multigraph_brings_its_types():
    network = nx.MultiGraph([(0, 1, {"tie": "kin"}), (0, 1, {"tie": "work"}), (1, 2, {"tie": "work"})])
    assert [len(each.source) for each in al.Graph.from_networkx(network).relations] == [1, 2]


def test_too_many_types_are_refused_if_asked_for_and_never_guessed():
    edges = pd.DataFrame({"source": "a", "target": "b", "type": [f"t{n}" for n in range(al.limits.RELATIONS + 1)]})
    assert al.Graph.from_pandas(edges).relations == ()
    with pytest.raises(al.limits.LimitError, match="types of edge"):
        al.Graph.from_pandas(edges, edge_type="type")


ends, weights = st.sampled_from(["ann", "bo", "cy", "di"]), st.sampled_from([-2, -1, 0, 1, 3])


@given(st.lists(st.tuples(ends, ends, st.sampled_from(["kin", "work"]), weights), min_size=1, max_size=12))
def test_each_relation_is_the_graph_of_its_own_rows_and_every_row_is_accounted_for(rows):
    def text(some):
        return "source,target,type,weight\n" + "".join(f"{a},{b},{kind},{weight}\n" for a, b, kind, weight in some)

    report = read(text(rows), NODE_TEXT, signed=True, header=True).report()
    for (name, negative), found in ties(report.graph).items():
        own = [
            (a, b, "", abs(weight)) for a, b, kind, weight in rows if name.startswith(kind) and (weight < 0) == negative
        ]
        assert found == edges_of(load(text(own), NODE_TEXT, header=True))
    read_rows, *fates = report.edge_rows.values()
    assert read_rows == len(rows) == sum(fates) and min(fates) >= 0


@pytest.mark.parametrize("moment", ["2024-01-01", pd.Timestamp("2024-01-01"), "2024"])
def test_edges_from_a_date_on_are_left_out_before_rows_merge(moment):
    report = read(DATED, NODE_TEXT, weight="count", edges_before=moment).report()
    assert edges_of(report.graph) == {("ann", "bo"): 1, ("bo", "cy"): 1} and report.graph.node_count == 4
    assert "1 without a date" in " ".join(report.notes)


@pytest.mark.parametrize("unit", [1, 1000, 10**9])
def test_unix_times_take_a_date_and_years_a_number(unit):
    new_year = int(pd.Timestamp("2024-01-01").timestamp())
    times = pd.DataFrame(
        {"source": ["a", "b"], "target": ["b", "c"], "time": np.array([new_year - 1, new_year]) * unit}
    )
    assert edges_of(al.Graph.from_pandas(times, edges_before="2024-01-01")) == {("a", "b"): 1}
    years = times.assign(time=[2023, 2024])
    assert edges_of(al.Graph.from_pandas(years, edges_before=2024)) == {("a", "b"): 1}
    with pytest.raises(al.InputError, match="give a number"):
        al.Graph.from_pandas(years, edges_before="2024-01-01")


@pytest.mark.parametrize(
    ("edges", "options", "words"),
    [
        (SIGNED, {"edges_before": "2024-01-01"}, "no column of dates"),
        (DATED, {"edges_before": "31/01/2024"}, "such as 2024-01-31"),
        (DATED, {"edges_before": "2020-01-01"}, "first is from 2023-05-01"),
        (DATED, {"edges_before": "2024-01-01", "edge_date": "day"}, "no column 'day'"),
    ],
)
def test_a_date_that_cannot_be_used_is_refused(edges, options, words):
    with pytest.raises(al.InputError, match=words):
        load(edges, **options)
