"""What is not read is refused by name, the rest follows its specification, and a poor join is never called ready."""

import json
import struct

import numpy as np
import pytest
from scipy import io as scipy_io

import assortlab as al
from tests.support.command import refusal, table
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
    renamed,
    saved,
    upload,
    workbook,
    zipped,
)  # fmt: skip

FOREIGN = {
    "GDF": "nodedef> name,label\na,A\nb,B\nedgedef> node1,node2\na,b\n",
    "TGF": "1 First node\n2 Second node\n#\n1 2 An edge\n",
    "LGL": "# ann\nbo 2.5\ncy 1\n# bo\ncy 3\n",
    "DL": "dl n=3 format=edgelist1\ndata:\n1 2\n2 3\n",
    "VNA": "*Node data\nID team\nann x\n*Tie data\nfrom to\nann bo\n",
    "DOT": '// by hand\nstrict digraph "a graph" {\n a -> b\n b -> c\n}\n',
    "DIMACS": "c a graph\np edge 3 2\ne 1 2\ne 2 3\n",
    "XML": '<?xml version="1.0"?>\n<graph><node id="1"/><edge source="1" target="1"/></graph>',
    "JSON": '{"settings": {"a": 1}, "title": "x"}',
}


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_format_that_is_not_read_is_named_whatever_the_suffix(name, encoding):
    for text in (FOREIGN[name], FOREIGN[name].replace("\n", "\r\n")):
        with pytest.raises(al.InputError, match=f"{name}.*not read"):
            load(text.encode(encoding), name="graph.txt")
        with pytest.raises(al.InputError, match=f"{name}.*not read"):
            load(EDGE_TEXT, text.encode(encoding))


VERTICES = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'
PROJECT = (
    f"*Network work\n{VERTICES}*Edges\n1 2\n*Partition team\n*Vertices 3\n1\n1\n2\n"
    '*Network play\n*Vertices 2\n1 "y"\n2 "z"\n*Arcs\n1 2\n*Vector age\n*Vertices 2\n30\n40\n'
)


def test_a_pajek_project_with_two_networks_asks_which():
    with pytest.raises(al.io.Question, match=r"work.*play"):
        load(PROJECT, name="g.paj")
    assert contents(load(PROJECT, name="g.paj", layers="work")) == ({("a", "b"): 1}, {"a": "1", "b": "1", "c": "2"})
    assert contents(load(PROJECT, name="g.paj", layers="play")) == ({("y", "z"): 1}, {"y": None, "z": None})


@pytest.mark.parametrize("second", ["dislikes", "GAMANEG"])
def test_bad_ties_are_not_added_to_good_ones(second):
    text = VERTICES + f'*Arcs :1 "likes"\n1 2\n*Matrix :2 "{second}"\n0 1 1\n0 0 0\n0 0 0\n'
    graph = load(text, name="g.net")
    assert (edges_of(graph), [each.negative for each in graph.relations]) == ({("a", "b"): 1}, [False, True])


def test_many_relations_are_not_summed_unasked():
    with pytest.raises(al.io.Question, match="SAMPDLK"):
        load(
            VERTICES + "".join(f'*Arcs :{n} "SAMP{kind}"\n1 2\n' for n, kind in enumerate(["LK", "DLK", "ES", "IN"], 1))
        )


GEXF = (
    '<gexf><graph><attributes class="edge"><attribute id="weight" title="Weight" type="double"/></attributes><nodes>'
    '<node id="a"/><node id="b"/></nodes><edges><edge source="a" target="b"><attvalues><attvalue for="weight" '
    'value="1" start="1"/><attvalue for="weight" value="2" start="2"/></attvalues></edge></edges></graph></gexf>'
)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("g.net", VERTICES + "*Matrix\n0 1 0\n1 0 1\n", "3 by 3 has 6 entries"),
        ("g.net", VERTICES + "*Events\nTI 1\n", r"'\*Events' is not read"),
        ("g.gexf", GEXF, "weight '1 ‖ 2' is not a number"),
        ("g.graphml", '<graphml><graph><node id="a"/></graph><graph><node id="b"/></graph></graphml>', "2 graphs"),
        ("g.gml", "graph [ node [ id 1 value 1 value 2 ] node [ id 2 value 1 ] ]", "classes '1' and '2'"),
        ("g.json", '{"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}', "edge to 'b'"),
        ("g.npz", saved(np.savez, edges=[[0, 1], [1, 7], [2, 0]], y=[0, 1, 0]), "node 7"),
        ("t.csv", "person,may,june\nann,1,0\nbo,0,1\ncy,1,1\ndi,0,1\neve,1,0\n", "matrix"),
        ("t.csv", "may,june,july\n2,0,0\n0,3,0\n0,0,1\n4,1,0\n0,0,7\n", "matrix"),
        ("t.csv", "Id,Label,size\n1,Oak,10\n2,Elm,20\n", "seems to list nodes"),
        ("t.txt", "".join(f"GRAPH {n}\n{n} {n + 1}\n" for n in range(200)), "line 1.*'GRAPH'"),
    ],
    ids=range(11),
)
def test_a_construct_that_is_not_supported_is_refused(name, content, words):
    with pytest.raises(al.InputError, match=words):
        load(content, name=name)


def test_a_matlab_string_does_not_spoil_the_other_variables():
    def text(letters):
        return struct.pack("<HH4s", 1, len(letters), letters)

    inner = saved(scipy_io.savemat, {"v": np.zeros((6, 1), np.uint32)})[128:]
    body = (
        struct.pack("<4I", 6, 8, 17, 0) + text(b"note") + text(b"MCOS") + struct.pack("<II8s", 1, 6, b"string") + inner
    )
    content = saved(scipy_io.savemat, {"A": 1 - np.eye(3), "y": [1, 1, 2]}) + struct.pack("<II", 14, len(body)) + body
    report = read(content, name="g.mat").report()
    assert (report.graph.edge_count, report.graph.classes) == (3, ("1", "2"))
    assert "left out strings, tables and other objects" in report.notes[0]


NAMES, PAIRS = list(CLASSES), [(0, 1), (1, 2), (2, 3), (0, 2)]
NODES = [{"id": node, "team": team} for node, team in CLASSES.items()]
LINKS = [{"source": one, "target": other} for one, other in EDGES]
PLACES = [{"source": one, "target": other} for one, other in PAIRS]
JSON = {
    "D3 by place": {"nodes": [{"name": node, "team": team} for node, team in CLASSES.items()], "links": PLACES},
    "early NetworkX": {"nodes": NODES, "links": PLACES},
    "D3 after a layout": {"nodes": NODES, "links": [{"source": NODES[a], "target": NODES[b]} for a, b in PAIRS]},
    "vis.js": {"nodes": NODES, "edges": [{"from": one, "to": other} for one, other in EDGES]},
    "Cytoscape.js": [{"data": each} for each in NODES + LINKS],
    "Graphology": {"nodes": [{"key": k, "attributes": {"team": v}} for k, v in CLASSES.items()], "edges": LINKS},
    "JGF": {"graph": {"nodes": {k: {"metadata": {"team": v}} for k, v in CLASSES.items()}, "edges": LINKS}},
}


@pytest.mark.parametrize("graph", JSON.values(), ids=JSON)
def test_kinds_of_json(graph):
    assert contents(load(json.dumps(graph), name="g.json")) == (UNWEIGHTED, CLASSES)


def test_a_tu_dataset_in_its_archive():
    files = {"T_A.txt": "1, 2\n2, 3\n3, 4\n1, 3\n2, 1\n3, 2\n", "T_node_labels.txt": "0\n0\n1\n1\n"}
    files |= {"T_graph_indicator.txt": "1\n" * 4, "T_graph_labels.txt": "1\n", "T_edge_labels.txt": "0\n1\n" * 3}
    assert contents(load(zipped(files), name="T.zip")) == renamed(
        "1234", UNWEIGHTED, dict(zip(CLASSES, "0011", strict=True))
    )


def test_edge_lists_in_an_archive_are_layers():
    files = {f"{month}.txt": EDGE_TEXT.partition("\n")[2] for month in ("may", "june")}
    assert read(zipped(files), name="all.zip").layer_names == ["june.txt", "may.txt"]


def test_other_pairs_beside_an_archive_s_edges_are_not_added_unasked():
    files = {"g.edge": "0 1\n1 2\n2 3\n0 2\n", "g.label": "0\n0\n1\n1\n", "near.txt": "0 3\n1 3\n3 2\n1 0\n3 0\n"}
    with pytest.raises(al.io.Question, match=r"near\.txt.*further edges"):
        load(zipped(files), name="g.zip")
    graph = load(zipped(files), name="g.zip", roles={"near": "unused"})
    assert (graph.edge_count, graph.labelled_count) == (4, 4)


def test_a_survey_gives_its_own_classes_and_keeps_who_named_nobody():
    graph = load("name,team,friend 1,friend 2\nann,x,bo,cy\nbo,x,cy,NA\ncy,y,di,\ndi,y,,\neve,y,,\n")
    assert contents(graph) == (UNWEIGHTED, CLASSES | {"eve": "y"})


def test_a_list_as_pandas_writes_it_is_split_on_request():
    text = "id,cites\nann,\"['bo', 'cy']\"\nbo,['cy']\ncy,['di']\ndi,[]\n"
    with pytest.raises(al.io.Question, match=r"line 2.*split=','"):
        load(text, NODE_TEXT)
    assert contents(load(text, NODE_TEXT, split=",")) == (UNWEIGHTED, CLASSES)


def test_the_weight_of_a_string_export():
    scores = [f"score{letter}" for letter in "abcdefghij"]
    text = f"#node1\tnode2\t{chr(9).join(scores)}\tcombined_score\n"
    text += "".join(f"{one}\t{other}\t" + "0.1\t" * 10 + f"{weight}\n" for (one, other), weight in EDGES.items())
    assert edges_of(load(text)) == EDGES
    assert "'overall'" in read(text.replace("combined_score", "overall")).report().notes[0]


def rows(text):
    return [line.split(",") for line in text.split()]


def test_a_sheet_in_doubt_is_asked_about_and_each_can_be_given_its_role():
    book = workbook(
        Edges=rows(EDGE_TEXT), Staff=rows(NODE_TEXT), Lunch=rows("host,guest\nann,di\nbo,di\ndi,cy\ncy,ann")
    )
    with pytest.raises(al.io.Question, match=r"roles=\{'b\.xlsx, sheet Lunch': 'unused'\}"):
        load(book, name="b.xlsx")
    assert contents(load(book, name="b.xlsx", roles={"Lunch": "unused"})) == (EDGES, CLASSES)
    assert ("ann", "di") in edges_of(load(book, name="b.xlsx", roles={"Lunch": "edges", "Edges": "unused"}))
    assert not load(book, name="b.xlsx", roles={"Lunch": "unused", "Staff": "unused"}).labelled_count
    with pytest.raises(al.InputError, match="no file or sheet 'Dinner'"):
        load(book, name="b.xlsx", roles={"Dinner": "edges"})


def test_a_sheet_of_summaries_names_no_nodes():
    groups = [["Group 1", "Group 2"], *([f"G{n}", f"G{(n + 1) % 9}"] for n in range(9))]
    assert contents(load(workbook(Edges=rows(EDGE_TEXT), Staff=rows(NODE_TEXT), Sums=groups), name="b.xlsx")) == (
        EDGES,
        CLASSES,
    )


def with_nodes(*texts, **options):
    return al.load(upload(EDGE_TEXT), nodes=[upload(text, f"{n}.csv") for n, text in enumerate(texts)], **options)


def test_node_files_add_up():
    assert classes_of(with_nodes("id,team\nann,x\ncy,y\n", "bo,x\ndi,y\n")) == CLASSES
    graph = with_nodes(NODE_TEXT, "id,age\nann,30\ncy,40\n", 'who,age\nbo,"35,5"\n')
    assert classes_of(graph) == CLASSES
    assert graph.node_attributes["age"][:3].tolist() == [30, 35.5, 40]
    with pytest.raises(al.io.RowError, match=r"1\.csv, line 2: the node 'ann' has the class 'y', but 'x' in 0\.csv"):
        with_nodes(NODE_TEXT, "id,class\nann,y\n")
    with pytest.raises(al.io.Question, match="'team' or 'floor'"):
        with_nodes(NODE_TEXT.replace("class", "team"), "id,floor\nann,1\nbo,2\ncy,1\n")


def test_classes_can_be_kept_as_they_are_written():
    nodes = "id,class\nann,NA\nbo,a\ncy,A\ndi,\n"
    assert load(EDGE_TEXT, nodes).classes == ("a",)
    assert list(classes_of(load(EDGE_TEXT, nodes, keep_class=["NA", "a"])).values()) == ["NA", "a", "A", None]


def test_minus_one_is_unlabelled_only_where_that_is_sure():
    def classes(*values, **options):
        return load(EDGE_TEXT, "id,class\n" + "".join(map("{},{}\n".format, CLASSES, values)), **options).classes

    assert classes(-1, 1, 1, -1) == ("-1", "1")
    assert classes("-1.000e+00", "0.000e+00", "1.000e+00", "2.000e+00") == classes("−1", 0, 1, 2) == ("0", "1", "2")
    assert classes("(1)", 0, 1, 2) == classes("1-", 0, 1, 2) == ("0", "1", "2")
    assert classes("(1)", "(2)", 0, 1) == ("(1)", "(2)", "0", "1")
    assert classes(-2, -1, 0, 1) == ("-1", "-2", "0", "1")
    assert classes(-1.0, 0.0, 1.0, 2.0) == ("0", "1", "2")
    with pytest.raises(al.io.Question) as asked:
        classes(-1, 0, 1, 1)
    assert [classes(-1, 0, 1, 1, **answer) for answer in asked.value.answers.values()] == [("0", "1"), ("-1", "0", "1")]


def test_a_guessed_class_with_a_single_value_is_not_ready():
    nodes = "id,status\n" + "".join(f"{node},active\n" for node in CLASSES)
    with pytest.raises(al.io.Question, match="holds only 'active'"):
        load(EDGE_TEXT, nodes)
    assert load(EDGE_TEXT, nodes, label="status").classes == ("active",)


def test_numbers_are_cut_into_bins():
    source = read(EDGE_TEXT, 'id,age\nann,9\nbo,18\ncy,"20,5"\ndi,100\neve,none\n', label="age", missing="none")
    assert source.graph(bins=2).label_names.tolist() == ["9 to 18"] * 2 + ["20.5 to 100"] * 2 + [None]
    assert source.graph(bins=[18, 65]).classes == ("9", "18 to 20.5", "100")
    assert len(source.using(bins=2).graph(bins=0).classes) == 4
    with pytest.raises(al.InputError, match="more than numbers"):
        load(EDGE_TEXT, NODE_TEXT, bins=2)


def test_on_the_command_line_the_remedy_is_one_option_and_unmatched_ids_are_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.csv").write_text("from,to\n0,1\n1,2\n2,3\n")
    (tmp_path / "n.csv").write_text("id,class\n1,x\n2,x\n3,y\n4,y\n")
    words = "inspect", "e.csv", "--nodes", "n.csv"
    assert "--match plus-one, or --match exact" in refusal(*words)
    assert table(*words, "--match", "plus-one").labelled[0] == table(*words, "--match", "plus-one").nodes[0] == 4
    assert table(*words, "--match", "exact", "--unmatched").to_numpy().tolist() == [["0", "edges"], ["4", "node table"]]


@pytest.mark.parametrize("slip", ["Ann", "ann."])
def test_a_second_spelling_in_the_edges_is_asked_about(slip):
    edges = EDGE_TEXT.replace("ann,cy", f"{slip},cy")
    with pytest.raises(al.io.Question, match="match='alike'"):
        load(edges, NODE_TEXT)
    assert contents(load(edges, NODE_TEXT, match="alike")) == (EDGES, CLASSES)
    assert load(edges, NODE_TEXT, match="exact").node_count == 5


def test_row_numbers_that_were_saved_as_floats():
    edges = "from,to,weight\n1.0,2.0,9\n2.0,3.0,1\n3.0,4.0,9\n1.0,3.0,0.5\n"
    assert contents(load(edges, NODE_TEXT.replace("id", "name"))) == (EDGES, CLASSES)


def test_a_partial_list_of_labels_is_no_shift():
    ring = "".join(f"{n},{(n + 1) % 40}\n" for n in range(40))
    report = read(ring, "id,class\n" + "".join(f"{n},{n % 2}\n" for n in range(1, 40, 3))).report()
    assert report.graph.labelled_count == 13
    assert "27 nodes in the edges had no row in the node table: '0', '11', '12' and 24 more." in report.notes


def test_a_table_is_read_as_text():
    frame = al.io.read_table(upload(workbook(List=[["node", "label"], [3.0, None], ["007", "x"]]), "list.xlsx"))
    assert frame.to_dict("list") == {"node": ["3", "007"], "label": ["", "x"]}


def test_where_no_pair_of_columns_fits_better_the_first_is_offered_first():
    rows = "".join(f"c{row % 30},m{row % 7},{'order' if row % 3 else 'visit'}\n" for row in range(90))
    with pytest.raises(al.io.Question) as asked:
        load(f"Customer No,Merchant,Event\n{rows}", header=True)
    assert next(iter(asked.value.answers.values())) == {"source": "Customer No", "target": "Merchant"}
