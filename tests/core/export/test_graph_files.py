import io
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from tests.support.files import graph_of
from tests.support.graphs import graphs

pytestmark = pytest.mark.filterwarnings("ignore:In CSV")
AWKWARD = [
    "=1+1",
    "'=x",
    "-5",
    "007",
    "7",
    "NA",
    "a,b",
    "a;b",
    'say "hi"',
    "<b>&amp;</b>",
    "# no",
    "1e3",
    "é 日本",
    "a\nb",
]
READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}


def read_back(graph, suffix, **options):
    with tempfile.TemporaryDirectory() as folder:
        path, nodes = Path(folder, f"graph.{suffix}"), Path(folder, "nodes.csv") if suffix == "csv" else None
        al.export.save_graph(graph, path, nodes=nodes, **options)
        return al.load(path, nodes=nodes)


def assert_same(graph, other):
    for part in ("ids", "source", "target", "weight", "label_names"):
        assert list(getattr(other, part)) == list(getattr(graph, part)), part


@pytest.mark.parametrize("suffix", ["csv", "graphml", "gexf"])
@given(graph=graphs(), ids=st.permutations(AWKWARD), score=st.sampled_from(["none", "jaccard", "pa"]))
def test_a_graph_reads_back_unchanged(suffix, graph, ids, score):
    ids = [*ids, *graph.ids][: graph.node_count]
    names = np.array(["=a", "<b>", "-1", "c,d"], dtype=object)[graph.labels]
    names[0] = None
    graph = al.reweight(graph_of(ids, graph.source, graph.target, graph.weight, nodes={"class": names}), score)
    if graph.edge_count:
        assert_same(graph, read_back(graph, suffix))


@pytest.mark.parametrize("suffix", ["csv", "graphml", "gexf"])
def test_other_columns_read_back(suffix):
    nodes = {"age": np.array([3.5, np.nan, 5]), "town": np.array(["=x", "y", None], dtype=object)}
    edges = {"trust": np.array([0.25, 0.5, 2])}
    graph = graph_of(list("abc"), [0, 1, 1], [1, 2, 0], nodes=nodes | {"class": list("xxy")}, edges=edges)
    back = read_back(graph, suffix)
    assert_same(graph, back)
    assert list(al.edge_scores(back, "trust")) == [2.25, 0.5] and list(al.edge_scores(back, "count")) == [2, 1]
    assert list(back.node_attributes["town"]) == ["=x", "y", None]
    assert al.export.graph_bytes(back, suffix) == al.export.graph_bytes(read_back(back, suffix), suffix)


@pytest.mark.parametrize("suffix", READERS)
def test_networkx_reads_the_weights_classes_and_predictions(suffix):
    graph, club = al.load("karate"), nx.karate_club_graph()
    result = al.classify(graph, "prior-wvrn-relaxation", score="jaccard", known=["0", "33"])
    text = al.export.graph_bytes(result.graph, suffix, classification=result).decode()
    read = READERS[suffix](io.BytesIO(text.encode()))
    scores = nx.jaccard_coefficient(club, club.edges)
    expected = {frozenset((str(a), str(b))): score * club[a][b]["weight"] for a, b, score in scores if score}
    assert {frozenset(ends): weight for *ends, weight in read.edges(data="weight")} == pytest.approx(expected)
    assert dict(read.nodes(data="class")) == {str(node): name for node, name in club.nodes(data="club")}
    assert read.nodes["1"]["predicted"] == "Mr. Hi" and not read.is_directed()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_added_edges_are_exported_and_marked(format, directed):
    before = al.load("fly-left")
    after = al.reweight(before, "equivalence")
    table = al.export.edge_table(after, directed=directed)
    assert np.sum(table["original_weight"] == 0) == (1 + directed) * (after.edge_count - before.edge_count) > 0
    assert read_back(after, format, directed=directed).weight == pytest.approx(after.weight)


def test_directed_rows_keep_their_direction_and_take_their_pairs_score():
    graph = graph_of(list("abcd"), [1, 0, 2, 0, 3], [0, 1, 1, 2, 2], [2, 5, 3, 4, 7], directed=True)
    after = al.reweight(graph, "jaccard")
    table = al.export.edge_table(after, directed=True)
    assert list(table["source"].astype(str) + table["target"].astype(str)) == ["ab", "ac", "ba", "cb"]
    assert list(table["weight"]) == pytest.approx([5 / 3, 4 / 4, 2 / 3, 3 / 4])
    assert list(table["original_weight"]) == [5, 4, 2, 3]
    assert read_back(after, "gexf", directed=True).weight == pytest.approx(after.weight)
    assert nx.parse_graphml(al.export.graph_bytes(after, "graphml", directed=True)).is_directed()


def test_what_cannot_be_written_is_refused():
    graph = graph_of(["a\x01", "b"], [0], [1])
    with pytest.raises(al.InputError, match="control character"):
        al.export.graph_bytes(graph, "graphml")
    with pytest.raises(al.InputError, match="no directions"):
        al.export.edge_table(graph, directed=True)


def test_a_page_says_which_edges_it_leaves_out(monkeypatch):
    monkeypatch.setattr("assortlab.export.page.MOST_EDGES", 10)
    text = al.export.graph_page(al.load("karate"))
    assert "the heaviest 10 of 78 edges" in text and text.count('"title": "weight ') == 10


def test_given_labels_do_not_pass_for_predictions(tmp_path):
    karate = al.load("karate")
    known = al.known_ids(karate, 0.3)
    al.export.save_graph(karate, tmp_path / "k.graphml", classification=al.classify(karate, "vote1", known=known))
    assert {node for node, given in nx.read_graphml(tmp_path / "k.graphml").nodes(data="known") if given} == set(known)


def test_a_notebook_can_save_load_and_save_one_file(tmp_path):
    file = tmp_path / "karate.graphml"
    al.export.save_graph(al.load("karate"), file)
    al.export.save_graph(after := al.reweight(al.load(file), "jaccard"), file)
    assert al.load(file).edge_count == after.edge_count < al.load("karate").edge_count


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_ids_that_csv_would_guard_read_back_exactly(suffix, tmp_path):
    ids = ["@user_0", "+1-202-555-0000", "'=x", "007", "7"]
    edges = pd.DataFrame({"source": ids[:-1], "target": ids[1:], "weight": [1, 2.5, 3, 4]})
    graph = al.Graph.from_pandas(edges).with_labels(dict(zip(ids, ["=a", "=a", "b", "b", "b"], strict=True)))
    files = al.export.save_graph(graph, tmp_path / f"edges.{suffix}", nodes=tmp_path / f"nodes.{suffix}")
    again = al.load(files[0], nodes=files[1])
    assert (list(again.ids), list(again.label_names)) == (list(graph.ids), list(graph.label_names))
    assert list(again.weight) == list(graph.weight)
