"""Doubt gives a question, bad rows give their line, and the report accounts for every row."""

import pickle

import numpy as np
import pytest

import assortlab as al
from tests.support.files import CLASSES, EDGE_TEXT, EDGES, NODE_TEXT, classes_of, contents, edges_of, load, read, upload

LOG = "20 1 2\n40 2 3\n60 3 1\n80 1 2\n"


@pytest.mark.parametrize(
    ("edges", "nodes", "option", "answer", "expected"),
    [
        ("person,friend\nann,bo\n", None, "header", True, {("ann", "bo"): 1}),
        ("eve,fay\nann,bo\n", None, "header", False, {("ann", "bo"): 1, ("eve", "fay"): 1}),
        (LOG, None, "source", 2, {("1", "2"): 1, ("2", "3"): 1, ("1", "3"): 1}),
        ("a likes b\nb likes a\n", None, "target", 3, {("a", "b"): 1}),
        ("".join(f"a b {20 * n}\n" for n in range(6)), None, "weight", "none", {("a", "b"): 1}),
        ("from,weight\na,1\n", None, "source", 1, {("1", "a"): 1}),
        ("a b 2 7\nb c 3 8\n", None, "weight", 4, {("a", "b"): 7, ("b", "c"): 8}),
        ("source;target;weight\na;b;1.234\n", None, "decimal", ",", {("a", "b"): 1234}),
        ("source\ttarget\tweight\na\tb\t1,234\n", None, "decimal", ",", {("a", "b"): 1.234}),
        ("from,to\n1,2\n", "id,team,floor\n1,x,1\n2,y,1\n3,y,2\n", "label", "floor", {("1", "2"): 1}),
        ("from,to\n1,2\n", "Id,Label,club\n1,Oak,x\n2,Oak,x\n3,Ash,y\n4,Ash,y\n", "label", "club", {("1", "2"): 1}),
        ("from,to\n1,2\n", '"","person","team"\n"1",2,"x"\n"2",1,"y"\n', "id", "person", {("1", "2"): 1}),
    ],
)
def test_doubt_is_a_question_that_one_option_settles(edges, nodes, option, answer, expected):
    with pytest.raises(al.io.Question, match=f"{option}=") as asked:
        load(edges, nodes)
    assert any(option in each for each in pickle.loads(pickle.dumps(asked.value)).answers.values())
    assert edges_of(load(edges, nodes, **{option: answer})) == expected


@pytest.mark.parametrize("filler", [0, 300], ids=["short", "long"])
@pytest.mark.parametrize(
    ("row", "words"),
    [("ann,,1", "'target' is empty"), ("ann", "'target' is empty"),
     ("ann,di,inf", "'inf' is infinite"), ("ann,di,lots", "'lots' is not a number"), ("ann,di,NaN", "not a number"),
     ("ann,di,", "weight is empty"), ("ann,di,0,5", "4 cells where 3"), ("ann,NA,1", "'target' is 'NA'"),
     ("#REF!,di,1", "'source' is '#REF!'"), ("ann,1.23457E+15,1", "a spreadsheet has rounded")],
)  # fmt: skip
def test_a_bad_row_is_named_and_can_be_dropped(row, words, filler):
    text = "# made by hand\n\n" + EDGE_TEXT + "ann,bo,0\n" * filler + f"\n{row}\nann,bo,0\n"
    with pytest.raises(al.io.RowError, match=f"edges.csv, line {9 + filler}.*{words}.*--drop-bad-rows"):
        load(text, NODE_TEXT)
    report = read(text, NODE_TEXT).report(drop_bad_rows=True)
    assert contents(report.graph) == (EDGES, CLASSES)
    assert report.edge_rows["dropped as bad"] == 1


@pytest.mark.parametrize("keep", [0, 1, np.False_, np.True_])
def test_a_switch_may_be_any_truth_value(keep):
    expected = {("a", "a"): 1} if keep else {}
    assert edges_of(load("from,to\na,a\na,b\nb,c\n", keep_self_loops=keep)) == expected | {("a", "b"): 1, ("b", "c"): 1}


def test_a_number_that_only_rises_is_no_sure_weight_however_slowly():
    with pytest.raises(al.io.Question, match="the weight"):
        load("".join(f"{row % 7} {row % 11} {row // 2000 * 3600}\n" for row in range(20_000)))


@pytest.mark.parametrize("events", [6, 60])
def test_the_number_of_an_edge_is_never_taken_for_an_end(events):
    edges = "eid,p,q\n" + "".join(f"{row},{row % 5},{row * 7 % events + 5}\n" for row in range(200))
    nodes = "id,class\n" + "".join(f"{node},{'xy'[node < 5]}\n" for node in range(events + 5))
    try:
        graph = load(edges, nodes)
    except al.io.Question as question:
        graph = load(edges, nodes, **next(iter(question.answers.values())))
    assert graph.node_count == events + 5


def test_a_dropped_row_leaves_no_node_behind():
    assert contents(load(EDGE_TEXT + "Total,,19.5\n", NODE_TEXT, drop_bad_rows=True)) == (EDGES, CLASSES)


def test_a_slip_in_the_first_row_does_not_make_it_a_header():
    with pytest.raises(al.io.RowError, match=r"line 1.*'9x'"):
        load("ann,bo,9x\nbo,cy,1\ncy,ann,2\n")


def test_a_node_in_two_classes_loses_both_when_its_rows_are_dropped():
    assert classes_of(load(EDGE_TEXT, NODE_TEXT + "ann,y\n", drop_bad_rows=True)) == CLASSES | {"ann": None}


@pytest.mark.parametrize(
    ("edges", "nodes", "options", "words"),
    [
        ("", None, {}, "no rows"),
        ("source,target\n", None, {}, "no edges"),
        ("ann\nbo\n", None, {}, "fewer than two columns"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81", None, {}, "not text"),
        (NODE_TEXT, None, {}, "only lists nodes"),
        (NODE_TEXT, EDGE_TEXT, {}, "lists nodes"),
        ('source,target\n"ann,bo\nbo,cy\n', None, {}, "line 2: a quotation mark"),
        ("source target\nann bo\nNew York bo\n", None, {}, "line 3 has 3 cells"),
        (EDGE_TEXT, "id,class\n1,x\n2,y\n", {}, "No id in nodes.csv"),
        (EDGE_TEXT + "Ann,di,1\n", NODE_TEXT, {}, "'Ann'.*letter case"),
        (EDGE_TEXT, NODE_TEXT + ",x\n", {}, "line 6: the id is empty"),
        ("from,to\n1,2\n2,NaN\n", None, {}, "line 3: 'to' is 'NaN'"),
        ("date,from,to\nMay,1,2\nJune,2,3\nTotal,3,5\n", None, {}, "line 4 is a row of totals"),
        (EDGE_TEXT, NODE_TEXT + "Total,4\n", {}, "line 6 is a row of totals"),
        (EDGE_TEXT, NODE_TEXT, {"label": "team"}, "no column 'team'.*'class'"),
        (EDGE_TEXT, None, {"weight": 9}, "no column '9'"),
        (EDGE_TEXT, None, {"weight": "source"}, "holds nodes"),
        (EDGE_TEXT, None, {"source": 1, "target": 1}, "both 'source'"),
        (EDGE_TEXT, None, {"wieght": 3}, "'wieght' does not apply"),
        ("source,target,weight\na,b,1e308\na,b,1e308\n", None, {}, "infinity"),
        (",a,b,c\na,0,1,2\nb,1,0,-1\nc,2,1,0\n", None, {}, "row 'b', column 'c': the weight is -1"),
        (",p,q,r\na,0,1,1\nb,1,0,1\nc,1,1,0\nd,0,0,1\n", None, {}, "matrix.*only one side has 'a'"),
    ],
)
def test_refusals_name_their_cause(edges, nodes, options, words):
    with pytest.raises(al.InputError, match=words):
        load(edges, nodes, **options)


def test_a_missing_file_or_a_folder_is_bad_input(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path, "a\0b.csv"):
        with pytest.raises(al.InputError, match="Cannot read"):
            al.load(path)


def test_the_report_accounts_for_every_row():
    edges = EDGE_TEXT + "bo,ann,1\ndi,di,3\ndi,eve,0\ndi,fay,2\ngus,hal,1\nann,,1\n"
    source = read(edges, NODE_TEXT + "eve,y\nann,x\nivy,y\ngus,x\nhal,y\n", drop_bad_rows=True)
    report = source.report(drop_unlabelled=True)
    assert list(report.edge_rows.values()) == [10, 1, 1, 1, 1, 1, 5]
    assert list(report.node_rows.values()) == [9, 0, 1, 1, 1, 1]
    assert list(report.totals.values()) == [8, 5, 8, 0, 2, 1, 4]
    assert report.to_frame().query("of == 'class'")["count"].tolist() == [3, 5]
    assert contents(source.graph(largest_component=True, drop_unlabelled=True))[1] == CLASSES


def test_layers_combine_or_switch_on_the_same_nodes():
    calls = upload("source,target,weight\nann,bo,2\nbo,ann,2\n", "calls.csv")
    texts = upload("1700000000 ann bo\n1700000009 ann bo\n1700000020 cy eve\n", "texts.txt")
    source = al.io.read([calls, texts], nodes=upload(NODE_TEXT, "nodes.csv"))
    graphs = [source.graph(), source.graph(layers="calls"), source.graph(layers=["texts.txt"], weight="count")]
    assert [edges_of(graph) for graph in graphs] == [
        {("ann", "bo"): 3, ("cy", "eve"): 1},
        {("ann", "bo"): 2},
        {("ann", "bo"): 2, ("cy", "eve"): 1},
    ]
    assert source.graph(weight="none").weight.tolist() == [1, 1]
    assert len({(tuple(graph.ids), graph.label_digest, graph.population) for graph in graphs}) == 1
    assert graphs[0].population is not None


def test_the_weight_is_chosen_without_reading_again():
    source = read("source,target,minutes\na,b,3\na,b,4\nb,c,1\n")
    assert source.weight_choices == ["none", "count", "minutes"]
    assert "can choose 'minutes'" in source.report().notes[0]
    assert [source.graph(weight=choice).weight.tolist() for choice in source.weight_choices] == [[1, 1], [2, 1], [7, 1]]
    report = source.report(weight="minutes", log_weights=True)
    assert report.graph.weight.tolist() == pytest.approx([2.0794415, 0.6931472])
    assert report.weighting == "weighted by ln(1 + w) of the column “minutes”"


def test_a_source_is_known_by_its_content():
    source = read(EDGE_TEXT, NODE_TEXT)
    assert source.digest == read(EDGE_TEXT, NODE_TEXT).digest
    others = [read(EDGE_TEXT.replace("0.5", "0.6"), NODE_TEXT), read(EDGE_TEXT, NODE_TEXT.replace("di,y", "di,x"))]
    assert source.digest not in [other.digest for other in (*others, source.using(weight="none"))]
    assert pickle.loads(pickle.dumps(source)).graph().digest == source.graph().digest
