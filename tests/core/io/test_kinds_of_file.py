"""Relatives of the files in cases/: tables in JSON, lists in cells, several classes, two kinds of ids, workbooks."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import assortlab as al
from tests.support import uploads
from tests.support.command import table
from tests.support.files import (
    CLASSES,
    EDGE_TEXT,
    EDGES,
    NODE_TEXT,
    UNWEIGHTED,
    classes_of,
    contents,
    edges_of,
    load,
    read,
    saved,
    upload,
)

EDGE_FRAME = pd.DataFrame([(*pair, weight) for pair, weight in EDGES.items()], columns=["source", "target", "weight"])
NODE_FRAME = pd.DataFrame({"id": list(CLASSES), "class": list(CLASSES.values())})
RING = "from,to\n" + "".join(f"{n},{n % 64 + 1}\n" for n in range(1, 65))


@pytest.mark.parametrize("layout", ["records", "columns", "index", "split", "values", "table", "lines"])
def test_every_json_that_pandas_writes(layout):
    how = {"orient": "records", "lines": True} if layout == "lines" else {"orient": layout}
    assert contents(load(EDGE_FRAME.to_json(**how), NODE_FRAME.to_json(**how), name="e.json")) == (EDGES, CLASSES)


@pytest.mark.parametrize("nodes", [CLASSES, {node: {"team": team} for node, team in CLASSES.items()}], ids=str)
def test_nodes_under_their_ids(nodes):
    assert classes_of(load(EDGE_TEXT, json.dumps(nodes))) == CLASSES


def test_neighbours_under_each_node():
    lists = {"ann": ["bo", "cy"], "bo": ["cy"], "cy": ["di"], "di": []}
    weighted = {"ann": {"bo": 9, "cy": 0.5}, "bo": {"cy": 1}, "cy": {"di": {"weight": 9}}, "di": {}}
    frame = pd.DataFrame({"source": list(lists), "target": list(lists.values())})
    assert edges_of(load(json.dumps(lists))) == edges_of(load(saved(frame.to_parquet), name="e.parquet")) == UNWEIGHTED
    assert edges_of(load(json.dumps(weighted))) == EDGES
    with pytest.raises(al.io.Question, match="seems to list nodes"):
        load(json.dumps({"0": [1, 7], "1": [2], "2": [3, 7, 9], "3": [9]}))


def test_cx2_with_aliases_and_defaults():
    declared = {"nodes": {"name": {"a": "n"}, "team": {"v": "x"}}, "edges": {"weight": {"a": "w"}}}
    names = list(CLASSES)
    nodes = [{"id": n, "x": n, "v": {"n": name} | ({"team": "y"} if n > 1 else {})} for n, name in enumerate(names)]
    edges = [
        {"id": n, "s": names.index(a), "t": names.index(b), "v": {"w": EDGES[a, b]}} for n, (a, b) in enumerate(EDGES)
    ]
    aspects = [{"CXVersion": "2.0"}, {"attributeDeclarations": [declared]}, {"nodes": nodes}, {"edges": edges}]
    assert contents(load(json.dumps(aspects), name="g.cx2")) == (EDGES, CLASSES)


@pytest.mark.parametrize("cell", ["{}, {}, {}", "[{},{},{}]", "({} {} {})", "{} {} {}", "{};{};{}", None])
def test_a_cell_of_numbers_is_a_vector(cell):
    vectors = np.arange(12).reshape(4, 3) - 2.5
    nodes = NODE_FRAME.assign(v=[cell.format(*row) if cell else row for row in vectors.tolist()])
    for content in (nodes.to_json(orient="records"), nodes.to_csv(index=False), saved(nodes.to_parquet)):
        np.testing.assert_equal(load(EDGE_TEXT, content, features="all").features.matrix, vectors)
    np.testing.assert_equal(al.Graph.from_pandas(EDGE_FRAME, nodes, features="v").features.matrix, vectors)


def test_the_vectors_of_the_shared_case_tell_the_class(monkeypatch, request):
    monkeypatch.chdir(request.path.parent / "cases" / "vector-cell")
    found = table("predict", "edges.csv", "--nodes", "nodes.csv", "--features", "vec", "--classifier", "auto")
    truth = pd.read_csv("truth.csv", dtype=str).set_index("id")["class"]
    assert np.mean(found["predicted"].to_numpy() == truth[found["node"]].to_numpy()) > 0.9


SEVERAL = {
    "semicolons": "id,class\nann,x\nbo,y\ncy,x; y\n",
    "two orders": "id,class\nann,x|y\nbo,y|x\n",
    "a list from pandas": "id,class\nann,['x']\nbo,\"['x', 'y']\"\n",
    "a list in JSON": '{"ann": ["x"], "bo": ["x", "y"], "cy": ["x"]}',
    "a row each": "id,class\n" + "ann,x\nann,y\nbo,x\nbo,y\n",
    "groups that overlap": "x\tann\tbo\tcy\ny\tcy\tdi\n",
}


@pytest.mark.parametrize("nodes", SEVERAL.values(), ids=SEVERAL)
def test_several_classes_a_node_point_to_ranking(nodes):
    with pytest.raises(al.io.RowError, match="assortlab rank") as raised:
        load(EDGE_TEXT, nodes)
    assert nodes == SEVERAL["groups that overlap"] or "drop" not in str(raised.value)


def test_a_class_may_have_a_comma_in_its_name():
    assert load(EDGE_TEXT, 'id,class\nann,"Arts, fine"\nbo,Arts\n').classes == ("Arts", "Arts, fine")
    assert load(EDGE_TEXT, SEVERAL["semicolons"], keep_class="x; y").labelled_count == 3


def test_two_kinds_of_ids_stay_apart_once_that_is_said():
    edges, writers = "paper_id,writer_id\n1,1\n1,2\n2,2\n", "1,x\n2,y\n"
    with pytest.raises(al.io.Question, match="two_mode=True"):
        load(edges)
    assert load(edges, two_mode=False).node_count == 2
    expected = {"paper 1": None, "paper 2": None, "writer 1": "x", "writer 2": "y"}
    options = {"two_mode": True, "node_kind": "none"}
    assert classes_of(load(edges, "writer_id,class\n" + writers, **options)) == expected
    with pytest.raises(al.io.Question, match="match='source', or match='target'"):
        load(edges, "id,class\n" + writers, **options)
    assert classes_of(load(edges, "id,class\n" + writers, match="target", **options)) == expected


def test_nodes_that_match_but_for_zeros_keep_the_node_table_s_ids():
    graph = load(RING, "id,class\n" + "".join(f"{n:04},{n % 2}\n" for n in range(1, 65)), match="alike")
    assert (graph.ids[0], graph.node_count, graph.edge_count, graph.labelled_count) == ("0001", 64, 64, 64)


def test_a_workbook_is_read_as_it_is_shown():
    book = openpyxl.Workbook()
    book.active.append(["id", "class"])
    for n in range(1, 65):
        book.active.append([n, {1: "x", 21: "y", 41: "z"}.get(n)])
        book.active.cell(n + 1, 1).number_format = "0000"
    for cells in ("B2:B21", "B22:B41", "B42:B65"):
        book.active.merge_cells(cells)
    edges = "from,to\n" + "".join(f"{n:04},{n % 64 + 1:04}\n" for n in range(1, 65))
    graph = al.load(upload(edges), nodes=upload(saved(book.save), "n.xlsx"))
    assert (graph.node_count, graph.class_sizes.tolist()) == (64, [20, 20, 24])


def test_the_offer_to_drop_counts_every_row_that_would_go():
    edges = "from,to,weight\n" + "ann,bo,1\n" * 60 + "ann,,1\nbo,cy,x\n"
    source = read(edges, NODE_TEXT + ",x\n,y\n")
    with pytest.raises(al.io.RowError, match="drop all 4 rows") as raised:
        source.graph()
    report = source.report(drop_bad_rows=True)
    assert raised.value.count == report.edge_rows["dropped as bad"] + report.node_rows["dropped as bad"]


def test_dropping_much_of_a_file_is_possible_but_never_advised():
    edges = "from,to,weight\n" + "ann,bo,1\n" * 59 + "bo,cy,\n" * 41
    with pytest.raises(al.io.RowError, match="41 rows are like that") as raised:
        load(edges)
    assert "drop" not in str(raised.value)
    app = uploads.uploaded(edges, NODE_TEXT)
    assert app.error and not [button for button in app.button if "Drop" in button.label]
    assert app.checkbox(key="import_drop_bad_rows").check().run().success


def test_swapped_files_are_one_answer_away():
    nodes = "who,team\n" + "".join(f"{n},{'xy'[n % 2]}\n" for n in range(1, 65))
    for edges in (RING, RING.partition("\n")[2] + "".join(f"{n},{(n + 6) % 64 + 1}\n" for n in range(1, 65))):
        with pytest.raises(al.io.Question, match="swapped") as asked:
            load(nodes, edges)
        assert load(nodes, edges, **asked.value.answers["Swap them"]).labelled_count == 64


def test_the_report_offers_only_weights_that_can_be_chosen():
    source = al.io.read([upload("from,to,a,b\nx,y,1,2\n", "1.csv"), upload("from,to,a\ny,z,3\n", "2.csv")])
    offers = {note.partition("You can choose ")[2] for note in source.report().notes} - {""}
    assert (offers, source.weight_choices) == ({"'a'."}, ["none", "count", "a"])


@pytest.mark.parametrize(
    "nodes",
    [
        "id,team,label\n" + "".join(f"{n},{n % 2},{f'Dr {n}' if n < 7 else 'NA'}\n" for n in range(1, 65)),
        "id,team,label\n" + "".join(f"{n},{n % 2},Dr {n}\n" for n in range(1, 9)) * 5,
    ],
    ids=["most nodes have none", "every row is repeated"],
)
def test_a_name_for_display_is_never_the_class(nodes):
    assert load(RING, nodes).classes == ("0", "1")


def test_words_that_are_listed_by_their_numbers_are_text():
    words = ["9,331", *(f"{n},{7 * n},{n + 500},{n % 3}" for n in range(2, 34)), *(f"{n},5,77" for n in range(34, 65))]
    nodes = "id\twords\tclass\n" + "".join(f"{n}\t{own}\t{n % 2}\n" for n, own in enumerate(words, 1))
    assert load(RING, nodes, features="all").features.kinds == {"words": "text"}
