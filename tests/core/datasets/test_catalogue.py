"""Every dataset loads as the catalogue describes it, and as its source has it."""

import hashlib
from datetime import date, timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat
from scipy.sparse import csc_array
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

import assortlab as al
from tests.support.graphs import REFERENCE

PUBLIC = [
    pytest.param(entry, id=name, marks=[] if entry.shipped else [pytest.mark.data])
    for name, entry in al.datasets.catalogue().items()
    if entry.public
]


@pytest.mark.parametrize("entry", PUBLIC)
def test_the_stated_size_is_the_real_one(entry):
    assert al.datasets.available(entry.name)
    graph = al.load(entry.name)
    assert (graph.node_count, graph.edge_count, len(graph.classes)) == (entry.nodes, entry.edges, entry.classes)
    assert (graph.name, graph.population) == (entry.name, entry.population)
    assert entry.credit and entry.shows
    assert (graph.features is not None, graph.directions) == (entry.features, entry.directions)
    assert (len(graph.splits.train) if graph.splits else 0) == entry.splits


@pytest.mark.data
def test_a_benchmark_holds_its_files_arrays():
    graph, arrays = al.load("chameleon"), np.load(al.datasets.local_files("chameleon")[0])
    rows = graph.ids.astype(int)
    assert np.array_equal(csc_array(graph.features.matrix).toarray(), arrays["node_features"][rows])
    assert np.array_equal(graph.labels, arrays["node_labels"][rows])
    assert np.array_equal(graph.splits.validation, arrays["val_masks"][:, rows])
    assert set(zip(*rows[np.array(graph.arcs.nonzero())], strict=True)) == {
        (a, b) for a, b in arrays["edges"] if a != b
    }
    assert al.load("chameleon", features="none", directions=False).features is None


@pytest.mark.data
def test_the_checksums_are_those_of_the_benchmark_files():
    for name, entry in al.datasets.catalogue().items():
        # A copy of Reality Mining may have had its ids replaced.
        if entry.public and not entry.shipped and entry.format != "reality":
            found = [hashlib.sha256(path.read_bytes()).hexdigest() for path in al.datasets.local_files(name)]
            assert found == [file.sha256 for file in entry.files]


def test_karate_is_networkxs():
    graph, club = al.load("karate"), nx.karate_club_graph()
    order = [int(node) for node in graph.ids]
    assert np.array_equal(graph.weights.toarray(), nx.to_numpy_array(club, order))
    assert list(graph.label_names) == [club.nodes[node]["club"] for node in order]


def test_digits_joins_each_image_to_its_thirty_nearest():
    graph, (pixels, digits) = al.load("digits"), load_digits(return_X_y=True)
    order = graph.ids.astype(int)
    assert list(graph.label_names) == [str(digit) for digit in digits[order]]
    distances, nearest = NearestNeighbors(n_neighbors=31).fit(pixels[order]).kneighbors()
    untied = distances[:, :30] < distances[:, 30:] - 1e-9
    assert np.take_along_axis(graph.weights.toarray(), nearest[:, :30], axis=1)[untied].all()
    length = np.linalg.norm(pixels[order][graph.source] - pixels[order][graph.target], axis=1)
    assert np.all(length <= np.maximum(distances[graph.source, 29], distances[graph.target, 29]) + 1e-9)


def test_options_apply_to_datasets():
    assert set(al.load("Karate", weight="none").weight) == {1}
    assert al.load("karate", missing=["Officer"]).labelled_count == 17
    assert al.load("sbm", seed=1).structure_digest != al.load("sbm").structure_digest


def test_a_near_miss_is_named():
    with pytest.raises(al.InputError, match="cornell-cocite"):
        al.datasets.load("cornel-cocite")


@pytest.mark.data
def test_the_schools_are_cleaned_as_in_the_paper():
    published = pd.read_csv(REFERENCE / "monophily.csv").set_index(["dataset", "class"])["nodes"]
    graph = al.load("amherst41")
    assert graph.edge_count == 78_733
    assert dict(zip(graph.classes, graph.class_sizes, strict=True)) == published["amherst41"].to_dict()


@pytest.mark.data
def test_the_months_of_reality_mining_add_up_to_the_pooled_graph():
    def pairs(graph):
        return set(zip(graph.ids[graph.source], graph.ids[graph.target], strict=True))

    pooled = al.load("reality-mining")
    assert dict(zip(pooled.classes, pooled.class_sizes, strict=True)) == {"Sloan": 26, "not Sloan": 67}
    assert set().union(*(pairs(al.load(month)) for month in al.datasets.MONTHS)) == pairs(pooled)
    first = loadmat(al.datasets.local_files("reality-mining")[0])["trace_start_date"].item()
    assert date.fromordinal(first) - timedelta(days=366) == date(2004, 8, 8)


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Five weeks in Reality Mining's layout; the last starts in September."""

    def cells(items):
        column = np.empty((len(items), 1), object)
        for place, item in enumerate(items):
            column[place, 0] = item
        return column

    people = ["dev-c", "dev-a", "dev-never", "dev-b"]
    weeks = [["dev-a", "dev-c"]] * 4 + [["dev-b", "dev-a"]]
    path = tmp_path / "reality" / "reality.mat"
    path.parent.mkdir()
    content = {"ids_all": cells(people), "labels_all": [[1], [2], [1], [1]], "ids": cells(list(map(cells, weeks))).T}
    savemat(path, content | {"W": cells([csc_array([[0, 5.0], [5.0, 0]])] * 5).T})
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path))
    return path


def test_people_are_numbered_and_their_ids_never_kept(study):
    august, september = al.load("reality-mining-2004-08"), al.load("reality-mining-2004-09")
    assert (list(august.ids), list(september.ids)) == (["1", "2"], ["2", "4"])
    assert list(september.label_names) == ["Sloan", "not Sloan"] and list(august.weight) == [1]
    assert b"dev-" not in al.export.graph_bytes(al.load("reality-mining"), "graphml")


def test_a_damaged_file_in_the_data_folder_is_named(study):
    study.write_bytes(study.read_bytes()[:300])
    with pytest.raises(al.InputError, match=r"reality\.mat"):
        al.load("reality-mining")


def test_the_ratings_that_define_a_scammer_are_no_evidence(tmp_path, monkeypatch):
    rows = ["1,2,4", "2,3,1", "1,3,-10", "2,4,-10", "1,4,-10", "5,3,-10", "5,1,-10", "1,6,-2"]
    path = tmp_path / "trust" / "soc-sign-bitcoinotc.csv"
    path.parent.mkdir()
    path.write_text("source,target,weight,timestamp\n" + "".join(f"{row},1289241911.7\n" for row in rows))
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path))
    graph = al.load("bitcoin-otc")
    assert dict(zip(graph.ids, graph.label_names, strict=True)) == {"1": "ok", "2": "ok", "3": "scam", "6": "ok"}
    assert graph.to_pandas()[0][["source", "target", "weight"]].to_numpy().tolist() == [["1", "2", 4], ["2", "3", 1]]
