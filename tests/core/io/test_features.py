"""Features, directions and splits, from every format that has them."""

import argparse

import numpy as np
import pytest
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al
from assortlab.cli import common
from tests.support.files import EDGE_TEXT, NODE_TEXT, load, read, saved, upload, zipped

SIZE = 12
RING = np.array([(n, (n + 1) % SIZE) for n in range(SIZE)])
MATRIX = sparse.csr_array((np.ones(SIZE), RING.T))
X, Y = np.arange(SIZE * 3).reshape(SIZE, 3) % 7 / 2, np.arange(SIZE) % 3
EDGES = "source,target\n" + "".join(f"{one},{other}\n" for one, other in RING)
COLUMNS = 'id,class,size,zip,name\nann,x,"1,5",007,A\nbo,x,2,007,B\ncy,y,,012,C\ndi,y,2,012,D\n'


def by_number(graph):
    matrix = graph.features.matrix
    return (matrix.toarray() if sparse.issparse(matrix) else matrix)[np.argsort(graph.ids.astype(int))]


def parts(prefix, matrix):
    return {f"{prefix}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}


def test_columns_are_features_only_when_asked():
    assert load(EDGE_TEXT, COLUMNS).features is None
    assert load(EDGE_TEXT, COLUMNS, features="none").features is None
    features = load(EDGE_TEXT, COLUMNS, features="all").features
    assert (dict(features.kinds), list(features.left_out)) == ({"size": "number", "zip": "category"}, ["name"])
    np.testing.assert_equal(features.columns["size"], [1.5, 2, np.nan, 2])
    assert list(load(EDGE_TEXT, COLUMNS, features=["zip"]).features.columns) == ["zip"]
    with pytest.raises(al.InputError, match="no node column 'colour'"):
        load(EDGE_TEXT, COLUMNS, features="colour")


INSIDE = {
    "heterophilous.npz": saved(np.savez, edges=RING, node_features=X, node_labels=Y),
    "pyg.npz": saved(np.savez, edge_index=RING.T, x=X, y=Y[:, None]),
    "shchur.npz": saved(np.savez, **parts("adj", MATRIX), **parts("attr", sparse.csr_array(X)), labels=Y),
    "blog.mat": saved(scipy_io.savemat, {"Network": MATRIX, "Attributes": sparse.csc_array(X), "Label": Y}),
    "linqs.zip": zipped(
        {
            "g.cites": EDGES.partition("\n")[2],
            "g.content": "".join(f"{n} {' '.join(map(str, X[n]))} c{Y[n]}\n" for n in range(SIZE)),
        }
    ),
}


@pytest.mark.parametrize("name", INSIDE)
def test_features_inside_a_graph_file_follow_their_nodes(name):
    graph = load(INSIDE[name], name=name, features="all")
    assert (graph.edge_count, len(graph.classes), graph.labelled_count) == (SIZE, 3, SIZE)
    np.testing.assert_equal(by_number(graph), X)
    assert load(INSIDE[name], name=name).features is None


BESIDE = {
    "x.npy": saved(np.save, X),
    "words.npz": saved(sparse.save_npz, sparse.csr_array(X)),
    "words.mtx": saved(scipy_io.mmwrite, sparse.coo_array(X)),
    "rows.txt": saved(np.savetxt, X),
    "node2vec.emb": f"{SIZE} 3\n" + "".join(f"{n} {' '.join(map(str, X[n]))}\n" for n in reversed(range(SIZE))),
}


@pytest.mark.parametrize("name", BESIDE)
def test_a_file_of_features(name):
    labels = upload(saved(np.save, Y), "labels.npy")
    graph = al.load(upload(EDGES), nodes=labels, features=upload(BESIDE[name], name))
    np.testing.assert_equal(by_number(graph), X)
    given = al.load(upload(EDGES), nodes=[labels, upload(BESIDE[name], name)], roles={name: "features"})
    assert given.digest == graph.digest


def test_rows_of_features_follow_the_node_table_and_join_its_columns(tmp_path):
    for name, content in {
        "e.csv": EDGE_TEXT,
        "n.csv": COLUMNS,
        "more.csv": "id,team\ndi,b\ncy,a\nbo,b\nann,a\n",
    }.items():
        (tmp_path / name).write_text(content)
    np.save(tmp_path / "x.npy", X[:4])
    features = [str(tmp_path / "x.npy"), "zip", tmp_path / "more.csv"]
    graph = al.load(tmp_path / "e.csv", nodes=tmp_path / "n.csv", features=features)
    np.testing.assert_equal(graph.features.matrix, X[:4])
    assert (list(graph.features.columns), graph.features.columns["team"].tolist()) == (["zip", "team"], list("abab"))
    with pytest.raises(al.InputError, match="no node column"):
        load(EDGE_TEXT, NODE_TEXT, features=str(tmp_path / "x.npy"))


def test_too_few_rows_of_features_are_refused():
    with pytest.raises(al.InputError, match=r"x\.npy"):
        al.load(upload(EDGES), features=upload(saved(np.save, X[:9]), "x.npy"))


MASKS = np.array([Y == 0, Y == 1])


@pytest.mark.parametrize(
    "arrays",
    [
        {"train_masks": MASKS, "val_masks": MASKS[::-1], "test_masks": [Y == 2] * 2},
        {"train_mask": MASKS.T, "val_mask": MASKS[::-1].T, "test_mask": Y == 2},
        {"idx_train": [np.flatnonzero(m) for m in MASKS], "idx_val": [np.flatnonzero(m) for m in MASKS[::-1]]},
    ],
)
def test_published_splits_follow_their_nodes(arrays):
    graph = load(saved(np.savez, edges=RING, y=Y, **arrays), name="g.npz")
    assert [[set(graph.label_names[mask]) for mask in part] for part in graph.splits] == [
        [{"0"}, {"1"}],
        [{"1"}, {"0"}],
        [{"2"}, {"2"}],
    ]
    assert not graph.node_attributes


@pytest.mark.parametrize(
    ("name", "content", "declared"),
    [
        ("e.csv", EDGES, False),
        ("e.txt", "# Directed graph: e.txt\n1 2\n3 2\n", True),
        ("e.txt", "# Undirected graph: e.txt\n1 2\n3 2\n", False),
        ("out.e", "% asym unweighted\n1 2\n3 2\n", True),
        ("e.csv", "Source,Target,Type\na,b,Directed\nc,b,Directed\n", True),
        ("g.net", "*Vertices 3\n*Arcs\n1 2\n3 2\n", True),
        ("g.net", "*Vertices 3\n*Arcs\n1 2\n*Edges\n3 2\n", False),
        ("g.gml", "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]", True),
        (
            "g.graphml",
            '<graphml><graph edgedefault="undirected"><edge source="a" target="b"/></graph></graphml>',
            False,
        ),
        ("g.gexf", '<gexf><graph defaultedgetype="directed"><edge source="a" target="b"/></graph></gexf>', True),
        ("g.npz", saved(sparse.save_npz, MATRIX), True),
        ("g.npz", saved(sparse.save_npz, sparse.triu(MATRIX + MATRIX.T)), False),
        ("g.npz", INSIDE["heterophilous.npz"], False),
    ],
    ids=range(13),
)
def test_directions_count_where_they_are_declared_or_asked_for(name, content, declared):
    found = [load(content, name=name, directions=said).arcs is not None for said in (None, True, False)]
    assert found == [declared, True, False]


def test_a_symmetric_matrix_has_no_directions():
    assert load(saved(sparse.save_npz, MATRIX + MATRIX.T), name="g.npz", directions=True).arcs is None


def test_the_command_line_takes_the_same_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"e.csv": EDGE_TEXT, "n.csv": COLUMNS, "old.csv": "id,class\nann,y\n"}.items():
        (tmp_path / name).write_text(content)
    np.save("x.npy", X[:4])
    common.add_graph(parser := argparse.ArgumentParser())
    words = "e.csv --nodes n.csv --nodes old.csv --role old=unused --features zip --features x.npy --directions"
    graph = common.load_graph(parser.parse_args(words.split()))
    assert graph.digest == al.load("e.csv", nodes="n.csv", features=["zip", "x.npy"], directions=True).digest
    assert (graph.features.width, graph.arcs.nnz) == (4, 4)


def test_a_feature_that_becomes_the_class_is_no_longer_a_feature():
    source = read("source,target\nann,bo\ncy,di\n", COLUMNS, features=["size", "zip"], decimal=",")
    assert list(source.graph(label="zip").features.columns) == ["size"]
    alone = source.report(label="zip", features=["zip"])
    assert alone.graph.features is None and "'zip' is the class" in " ".join(alone.notes)
