"""Graph formats, written by their own libraries where those exist, and Python objects."""

import io
import pickle
import tarfile
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al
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
    zipped,
)

NETWORK = nx.Graph([(*pair, {"weight": weight}) for pair, weight in EDGES.items()])
nx.set_node_attributes(NETWORK, CLASSES, "team")
MATRIX = nx.to_scipy_sparse_array(NETWORK)
ARFF = (
    "@nodetype n\n@attribute id KEY\n@attribute class CATEGORICAL\n@nodedata {}\n\n"
    "@edgetype link n n\n@reversible\n@edgedata g.rn\n"
)


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("format", ["graphml", "gexf", "gml"])
def test_what_networkx_writes(format, suffix, tmp_path):
    getattr(nx, f"write_{format}")(NETWORK, path := str(tmp_path / f"g.{format}{suffix}"))
    assert contents(al.load(path)) == (EDGES, CLASSES)


@pytest.mark.parametrize("format", ["graphml", "gexf", "gml", "pajek"])
def test_a_directed_multigraph_keeps_its_rows(format, tmp_path):
    network = nx.MultiDiGraph(
        [("a b", "é", {"weight": 1}), ("a b", "é", {"weight": 2.5}), ("é", "a b", {}), ("é", "c")]
    )
    getattr(nx, f"write_{format}")(network, path := tmp_path / f"g.{format}")
    graph = al.load(path)
    assert edges_of(graph) == {("a b", "é"): 4.5, ("c", "é"): 1}
    assert sorted(graph.rows.weight) == [1, 1, 1, 2.5]


def test_igraph_keeps_its_ids_in_name_and_writes_numbers_as_floats():
    keys = '<key id="v_name" for="node" attr.name="name" attr.type="string"/>'
    keys += '<key id="v_c" for="node" attr.name="club" attr.type="double"/>'
    nodes = "".join(
        f'<node id="n{n}"><data key="v_name">{name}</data><data key="v_c">{club}</data></node>'
        for n, (name, club) in enumerate([("ann", "1"), ("bo", "0x8p-2"), ("cy", "NaN")])
    )
    text = f'<graphml>{keys}<graph edgedefault="undirected">{nodes}<edge source="n0" target="n2"/></graph></graphml>'
    assert contents(load(text, name="g.xml")) == ({("ann", "cy"): 1}, {"ann": "1", "bo": "2", "cy": None})


def test_gephi_s_drawing_attributes_are_not_the_class():
    network = NETWORK.copy()
    for n, node in enumerate(network):
        network.nodes[node].update(label=node.title(), size=10.0, r=n // 2, g=0, b=n % 2, x=n + 0.5, y=-n - 0.5)
    text = "\n".join(nx.generate_graphml(network))
    assert contents(load(text, name="g.graphml")) == (EDGES, CLASSES)


def test_a_node_table_adds_classes_to_a_graph_file():
    graph = load("\n".join(nx.generate_gml(NETWORK)), "id,floor\nann,1\nbo,2\ncy,2\n", name="g.gml")
    assert classes_of(graph) == {"ann": "1", "bo": "2", "cy": "2", "di": None}
    assert graph.node_attributes["team"].tolist() == list("xxyy")


@pytest.mark.parametrize(
    "body",
    ["*Edges\n1 2 9\n2 3\n*Arcs\n3 4 9 c Blue\n1 3 0.5\n", "*Matrix\n0 9 0.5 0\n9 0 1 0\n0.5 1 0 9\n0 0 9 0\n"],
)
def test_pajek_with_its_partition(body, tmp_path):
    net = '% by hand\n*Vertices 4\n1 "ann" 0.1 0.2\n2 "bo"\n3 cy\n4 "di"\n' + body
    clu = "*Vertices 4\n1\n1\n2\n2\n"
    (tmp_path / "g.net").write_text(net)
    (tmp_path / "g.clu").write_text(clu)
    expected = EDGES, dict(zip(CLASSES, "1122", strict=True))
    assert contents(al.load(tmp_path / "g.net")) == expected
    assert contents(al.load(upload(net, "g.net"), nodes=upload(clu, "teams.clu"))) == expected
    assert contents(load(f"*Network g\n{net}\n*Partition teams\n{clu}", name="g.paj")) == expected


def test_pajek_numbers_vertices_that_have_no_distinct_names():
    graph = load('*Vertices 3\n1 "a"\n2 "a"\n*Edgeslist\n1 2 3\n', name="g.net")
    assert edges_of(graph) == {("1", "2"): 1, ("1", "3"): 1}


def test_netkit_adds_both_directions():
    files = {"g/g.arff": ARFF.format("g.csv"), "g/g.csv": "a,x\nb,y\n", "g/g.rn": "a b 2\nb a 2\n", "g/README": "?"}
    assert contents(load(zipped(files), name="g.zip")) == ({("a", "b"): 4}, {"a": "x", "b": "y"})


@pytest.mark.parametrize("title", ["", "Web pages\n", "Web pages, 2004\n\n"])
@pytest.mark.parametrize("headers", [("", ""), ("id,class\n", "source,target,weight\n")])
def test_a_title_or_a_header_in_netkit_files_is_no_node(title, headers):
    nodes, edges = (
        title + header + text.partition("\n")[2] for header, text in zip(headers, (NODE_TEXT, EDGE_TEXT), strict=True)
    )
    files = {"g.arff": ARFF.format("g.csv"), "g.csv": nodes, "g.rn": edges}
    assert contents(load(zipped(files), name="g.zip")) == (EDGES, CLASSES)


@pytest.mark.parametrize("title", ["", "Cora papers\n"])
@pytest.mark.parametrize("headers", [("", ""), ("paper_id\tw1\tw2\tclass_label\n", "cited\tciting\n")])
@pytest.mark.parametrize("separator", "\t,;")
def test_a_title_or_a_header_in_linqs_files_is_no_node(title, headers, separator):
    files = {
        "c.content": title + headers[0] + "887\t0\t1\t\n35\t0\t1\tTheory\t\n1033\t1\t1\tRule Learning\n",
        "c.cites": title + headers[1] + "35\t1033\n35\t887\n887\t1033\n",
    }
    graph = load(zipped({name: text.replace("\t", separator) for name, text in files.items()}), name="c.zip")
    assert classes_of(graph) == {"1033": "Rule Learning", "35": "Theory", "887": None} and graph.edge_count == 3


@pytest.mark.parametrize(
    ("content", "has_words"),
    [
        ("a 1 0 2\nb 0 1 3\nc 1 1 2\n", True),
        ("a 1 0 2\nb 0 1 1 3\nc 1 1 2\n", False),
        ("a ? 0 2\nb 0 1 3\nc 1 1 2\n", False),
    ],
)
def test_odd_words_in_linqs_cost_no_class_and_a_class_is_never_a_word(content, has_words):
    graph = load(zipped({"c.content": content, "c.cites": "a b 2\nb c 1\n"}), name="c.zip", features="all")
    assert (list(graph.label_names), graph.features is not None) == (["2", "3", "2"], has_words)


def test_a_whole_float_in_xml_has_one_spelling():
    declared = '<attributes class="edge"><attribute id="weight" type="double"/></attributes>'
    edge = '<edge source="a" target="b" weight="2"><attvalues><attvalue for="weight" value="2.0"/></attvalues></edge>'
    assert edges_of(load(f"<gexf><graph>{declared}{edge}</graph></gexf>", name="g.gexf")) == {("a", "b"): 2}


def test_no_file_is_read_because_an_upload_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.csv").write_text("a,private\nb,private\n")
    (tmp_path / "g.clu").write_text("1\n2\n")
    for name in ("secret.csv", tmp_path / "secret.csv"):
        with pytest.raises(al.InputError, match=r"needs the file 'secret\.csv'"):
            al.load([upload(ARFF.format(name), str(tmp_path / "g.arff")), upload("a,b,1\n", "g.rn")])
    assert load("*Vertices 2\n*Edges\n1 2\n", name="g.net").labelled_count == 0
    entity = f'<!DOCTYPE g [<!ENTITY e SYSTEM "{(tmp_path / "secret.csv").as_uri()}">]><graphml>&e;</graphml>'
    with pytest.raises(al.InputError, match="cannot be read as GraphML") as refused:
        load(entity, name="g.graphml")
    assert "private" not in str(refused.value)


def test_linqs_in_its_archive():
    stream = io.BytesIO()
    files = {"c/c.cites": b"35\t1033\n35\t887\n", "c/c.content": b"35\t0\t1\tTheory\n1033\t1\t1\tRule Learning\n"}
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    graph = load(stream.getvalue(), name="c.tgz")
    assert classes_of(graph) == {"1033": "Rule Learning", "35": "Theory", "887": None}
    assert graph.ids[graph.rows.target].tolist() == ["35", "35"]


def test_a_zip_from_a_mac():
    files = {"d/edges.csv": EDGE_TEXT, "d/nodes.csv": NODE_TEXT, "__MACOSX/d/._edges.csv": b"\0", "d/.DS_Store": b"\0"}
    assert contents(load(zipped(files), name="d.zip")) == (EDGES, CLASSES)


TEAMS = np.array(list("xxyy"))
PARTS = {f"adj_{part}": getattr(MATRIX, part) for part in ("data", "indices", "indptr", "shape")}
MATRIX_FILES = {
    "sparse.mat": (saved(scipy_io.savemat, {"G": MATRIX, "team": TEAMS.astype(object)}, do_compression=True), 1),
    "dense.mat": (saved(scipy_io.savemat, {"A": MATRIX.toarray(), "other": np.eye(3), "labels": TEAMS}), 1),
    "benchmark.npz": (saved(np.savez, **PARTS, labels=TEAMS, about=np.array({})), 0),
    "dense.npz": (saved(np.savez_compressed, MATRIX.toarray(), y=TEAMS), 0),
}


@pytest.mark.parametrize("name", MATRIX_FILES)
def test_matrices_with_their_labels(name):
    content, first = MATRIX_FILES[name]
    assert contents(load(content, name=name)) == renamed(range(first, first + 4))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    ("name", "content"),
    [("g.mtx", saved(scipy_io.mmwrite, MATRIX)), ("g.mtx", saved(scipy_io.mmwrite, MATRIX.toarray())),
     ("g.mtx", saved(scipy_io.mmwrite, MATRIX, symmetry="general")), ("g.npz", saved(sparse.save_npz, MATRIX)),
     ("g.npz", saved(sparse.save_npz, MATRIX.tocoo())), ("g.npy", saved(np.save, MATRIX.toarray()))],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_matrices_with_a_node_table(name, content, first):
    nodes = "id,class\n" + "".join(f"{n},{team}\n" for n, team in enumerate(TEAMS, first))
    assert contents(load(content, nodes, name=name)) == renamed(range(first, first + 4))


def test_the_facebook100_layout():
    info = np.array(
        [[1, 1, 5, 0, 7, 2008, 9], [1, 2, 5, 0, 0, 2008, 9], [2, 0, 6, 0, 8, 2009, 9], [1, 2, 5, 0, 8, 0, 9]]
    )
    source = read(saved(scipy_io.savemat, {"A": MATRIX.sign(), "local_info": info.astype(np.uint16)}), name="s.mat")
    assert source.graph().label_names.tolist() == ["female", "male", None, "male"]
    assert source.graph(label="dorm").label_names.tolist() == ["7", None, "8", "8"]


@pytest.mark.data
def test_published_files_have_their_published_sizes():
    sizes = {"amherst41": (2032, 78733), "polblogs": (1490, 16715), "football": (115, 613)}
    assert {name: (graph.node_count, graph.edge_count) for name in sizes for graph in [al.load(name)]} == sizes


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled(tmp_path):
    trap = np.array([Touch(tmp_path / "ran")], dtype=object)
    files = {"g.npz": saved(np.savez, A=trap), "g.npy": saved(np.save, trap), "g.pkl": pickle.dumps(trap)}
    files["format.npz"] = saved(np.savez, format=trap, shape=[2, 2], data=[1])
    for name, content in files.items():
        with pytest.raises(al.InputError):
            load(content, name=name)
    assert not (tmp_path / "ran").exists()


def test_indices_outside_the_matrix_are_refused():
    content = saved(np.savez, format="csr", shape=[2, 2], data=[1.0], indices=[10**8], indptr=[0, 1, 1])
    with pytest.raises(al.InputError, match="cannot be read"):
        load(content, name="g.npz")


def test_objects_there_and_back():
    graph = al.Graph.from_networkx(NETWORK, label="team")
    assert contents(graph) == (EDGES, CLASSES)
    assert nx.utils.graphs_equal(nx.Graph(graph.to_networkx(label="team").edges), nx.Graph(NETWORK.edges))
    copies = [
        al.Graph.from_networkx(graph.to_networkx()),
        al.Graph.from_pandas(*graph.to_pandas()),
        al.Graph.from_scipy(graph.to_scipy(), ids=graph.ids, labels=graph.label_names),
        al.io.Source.of(graph).graph(),
    ]
    assert {(copy.structure_digest, copy.label_digest) for copy in copies} == {
        (graph.structure_digest, graph.label_digest)
    }


def test_objects_are_left_as_they_were():
    matrix, weights = sparse.csr_array([[2.0, 3], [3, 0]]), np.array([1.0, 2])
    graph = al.Graph.from_scipy(matrix, keep_self_loops=True)
    assert graph.to_scipy().toarray().tolist() == matrix.toarray().tolist() == [[2, 3], [3, 0]]
    frame = pd.DataFrame({"source": [1, 2], "target": [2, 3], "weight": weights}, copy=False)
    graph = al.Graph.from_pandas(frame)
    weights[:] = 7
    assert graph.weight.tolist() == graph.rows.weight.tolist() == [1, 2]


@pytest.mark.parametrize(
    "nodes",
    [pd.Series(CLASSES), pd.DataFrame({"team": CLASSES}), pd.DataFrame({"team": CLASSES}).rename_axis("who"),
     pd.DataFrame({"who": list(CLASSES), "team": pd.Categorical(TEAMS)}, index=[9, 8, 7, 6]),
     pd.DataFrame({"class": CLASSES, "age": dict(zip(CLASSES, [30, 31, 32, 33], strict=True))})],
)  # fmt: skip
def test_node_frames_with_ids_in_the_index_or_a_column(nodes):
    assert contents(al.Graph.from_pandas(nx.to_pandas_edgelist(NETWORK), nodes)) == (EDGES, CLASSES)
    assert contents(al.Graph.from_pandas(nx.to_pandas_adjacency(NETWORK), nodes)) == (EDGES, CLASSES)


def test_a_numbered_index_holds_the_ids_when_no_column_does():
    edges = pd.DataFrame([(0, 1), (1, 2), (2, 3), (0, 2)])
    nodes = pd.DataFrame({"class": [0, 0, 1, None], "age": [30, 41, 52, 63]})
    classes = dict(zip(CLASSES, ["0", "0", "1", None], strict=True))
    assert contents(al.Graph.from_pandas(edges, nodes)) == renamed(range(4), UNWEIGHTED, classes)


@pytest.mark.parametrize(
    ("make", "words"),
    [(lambda: al.Graph.from_networkx(nx.Graph([(1, "1")])), "two nodes with the id '1'"),
     (lambda: al.Graph.from_networkx(nx.Graph()), "no nodes"),
     (lambda: al.Graph.from_networkx(NETWORK, label="club"), "no column 'club'.*'team'"),
     (lambda: al.Graph.from_networkx(nx.Graph([(1, 2, {"weight": float("nan")})])), "edge 1: the weight"),
     (lambda: al.Graph.from_scipy(np.ones((2, 3))), "2 × 3"),
     (lambda: al.Graph.from_scipy(-MATRIX), "row '0', column '1': the weight is -9"),
     (lambda: al.Graph.from_scipy(MATRIX, labels=["x"]), "1 labels for 4"),
     (lambda: al.Graph.from_pandas(pd.DataFrame({"from": ["a", None], "to": ["b", "c"]})), "row 2: 'from' is empty"),
     (lambda: al.Graph.from_pandas(pd.DataFrame([[pd.NA, "b"], ["b", "c"]])), "row 1: '0' is empty"),
     (lambda: al.Graph.from_pyg(SimpleNamespace(edge_index=[[0], [1]], x=[[1], [2]], num_nodes=3)), "x has the shape"),
     (lambda: load(",,", name="g.content"), "no rows"),
     (lambda: al.load(NETWORK), "from_networkx")],
)  # fmt: skip
def test_bad_objects(make, words):
    with pytest.raises(al.InputError, match=words):
        make()
