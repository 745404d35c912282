"""Readers get the same graph as its owner, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import assortlab as al
from assortlab.projects import (
    Project,
    StoredFile,
    for_readers,
    lasting_options,
    pack,
    parse,
    samples,
    source,
    source_of,
    unpack,
)
from tests.core.io.test_cases import CASES, FOLDER, arguments
from tests.support.files import classes_of, saved
from tests.support.markers import MARKER, holds_marker, marked_project

READABLE = [case for case in CASES if not case["error_names"]]


def handed_on(project, contents):
    packed = pack(*for_readers(project, parse(project, contents).source(**project.options)))
    return al.io.Upload("copy.assortlab", packed)


def assert_alike(project, contents):
    own, copy = source_of(project, contents).graph(), source(handed_on(project, contents)).graph()
    assert list(classes_of(copy).items()) == list(classes_of(own).items())
    assert replace(copy, edge_attributes={}).structure_digest == replace(own, edge_attributes={}).structure_digest
    assert copy.split_digest == own.split_digest


def test_a_backup_holds_every_marker_and_a_copy_to_hand_on_none():
    project, contents = marked_project()
    assert holds_marker(pack(project, contents))
    assert not holds_marker(handed_on(project, contents).data)
    assert_alike(project, contents)
    shared, _ = unpack(copy := handed_on(project, contents))
    assert list(source(copy).graph().node_attributes)[:2] == ["age", "desk"]
    assert (shared.marks("checked"), shared.last_step("team")) == ({"p15": "yes"}, None)
    assert samples(shared, "team") == [(["p09"], ["p09", "p12"], 3, False)]


@pytest.mark.parametrize("features", [["age"], "all"])
def test_no_report_or_page_of_the_owners_holds_a_marker(features):
    reading = source_of(*marked_project(), features=features).report()
    graph, result = reading.graph, al.trust.assess(reading.graph, "auto")
    assert holds_marker(al.export.prediction_report(result, columns=list(graph.node_attributes)[2:3]))
    files = [
        al.export.prediction_report(result, reading=reading, columns=["desk"]),
        al.export.reweighting_report(graph, al.evaluate(graph, runs=2), score="jaccard", reading=reading),
        al.export.ranking_report(al.ranking.assess(al.ranking.find(graph, "red")), reading=reading),
        al.export.graph_page(graph, classification=result.classification),
        *(
            al.export.graph_bytes(al.export.with_columns(graph, ["desk"]), format)
            for format in ("graphml", "gexf", "csv")
        ),
    ]
    assert not any(map(holds_marker, files))


@pytest.mark.parametrize("case", READABLE, ids=[case["case"] for case in READABLE])
@pytest.mark.parametrize(
    "further", [{}, {"directions": True, "log_weights": True, "features": "all"}], ids=["plain", "all"]
)
def test_a_copy_gives_the_owners_graph_whatever_the_files(case, further):
    file, options = arguments(case)
    roles = [(file, "edges"), *((name, "nodes") for name in options.pop("nodes", []))]
    contents = {}
    for name, role in roles:
        data = (FOLDER / case["case"] / name).read_bytes()
        contents[StoredFile.of(name, role, data)] = data
    assert_alike(Project(name="case", files=tuple(contents), options=options | further), contents)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_a_copy_keeps_arrays_with_their_order_features_and_splits(kind):
    random = np.random.default_rng(0)
    matrix, masks = kind(random.random((12, 3))), random.random((2, 12)) < 0.5
    parts = ("data", "indices", "indptr", "shape")
    features = {f"x_{part}": getattr(matrix, part) for part in parts} if sparse.issparse(matrix) else {"x": matrix}
    edges = np.stack([np.arange(12), np.roll(np.arange(12), 1)])
    data = saved(np.savez, edge_index=edges, y=np.arange(12) % 3, train_masks=masks, test_masks=~masks, **features)
    contents = {StoredFile.of("graph.npz", "edges", data): data}
    assert_alike(Project(name="arrays", files=tuple(contents), options={"features": "all"}), contents)


def test_a_copy_keeps_bins_layers_and_the_labels_given_under_them():
    texts = {
        ("calls.csv", "edges"): b"source,target,weight\nann,bo,2\nbo,cy,3\n",
        ("mail.csv", "edges"): b"source,target\nann,bo\ncy,di\n",
        ("other.csv", "edges"): b"source,target\nann,di\n",
        ("nodes.csv", "nodes"): b"who,age,id\nann,9,x\nbo,10,y\ncy,70,x\ndi,,y\n",
    }
    contents = {StoredFile.of(*key, data): data for key, data in texts.items()}
    options = {
        "id": "who",
        "label": "age",
        "bins": [18],
        "layers": ["calls", "mail"],
        "features": ["id"],
        "header": True,
    }
    project = Project(name="ages", files=tuple(contents), options=options)
    project = project.with_labels({"di": "70"}, {"di": "hand"}, al.projects.class_column(source_of(project, contents)))
    assert source(handed_on(project, contents)).graph().labelled_count == 4
    assert_alike(project, contents)


TIES = f"""source,target,rating,type,date
ann,shop,2,buys,2020-01-01
bo,shop,-3,buys,2020-01-02
cy,mall,1,likes,2020-01-03
ann,mall,4,{MARKER},2020-01-04
bo,mall,1,likes,2031-01-01
""".encode()


@pytest.mark.parametrize(
    "options", [{"node_kind": "sides"}, {"node_kind": "what", "weight": "none"}, {"negative": ["likes"]}]
)
def test_a_copy_keeps_relations_signs_and_kinds_but_no_row_that_was_left_out(options):
    nodes = b"id,class,what\nann,x,person\nbo,y,person\ncy,,person\nshop,,place\nmall,,place\n"
    contents = {StoredFile.of(f"{role}.csv", role, data): data for role, data in (("edges", TIES), ("nodes", nodes))}
    usual = {
        "weight": "rating",
        "signed": True,
        "layers": ["buys", "likes"],
        "edges_before": "2030-01-01",
        "node_kind": "none",
    }
    project = Project(name="ties", files=tuple(contents), options=usual | options)
    assert_alike(project, contents)
    assert not holds_marker(handed_on(project, contents).data)
    assert lasting_options(
        project.options | {"layers": ["buys", "gone"]}, parse(project, contents)
    ) == project.options | {"layers": ["buys"]}


def test_a_copy_still_knows_which_labels_in_the_files_are_our_own_predictions():
    texts = {
        "edges": b"source,target\na,b\nb,c\nc,d\n",
        "nodes": b"id,class,picked\na,x,\nb,x,accepted\nc,y,suggested\nd,,\n",
    }
    contents = {StoredFile.of(f"{role}.csv", role, data): data for role, data in texts.items()}
    found = source(handed_on(Project(name="marks", files=tuple(contents)), contents)).graph().provenance
    assert (found.accepted.tolist(), found.suggested.tolist()) == ([1], [2])
