"""A project that version 0.2 wrote opens whole, as a file and in a server's folder. Never write these files again."""

import json
import shutil
from pathlib import Path

import pytest

import assortlab as al
from assortlab.projects import FolderStore, StoredFile, samples, source_of, unpack
from tests.support.files import upload, zipped

RELEASED = Path(__file__).with_name("released")
OWNER, ID = "a1b93e4c095824efec3a2d5c5fe52d21", "cffcd723e59046dc7d45ff916cc3506b"


def from_folder(tmp_path, change=None):
    store = FolderStore(shutil.copytree(RELEASED / "server", tmp_path / "server"), quota=10**6, capacity=10**6)
    assert store.names(OWNER) == {ID: "ring"}
    if change:
        store.update(OWNER, ID, change)
    project = store.open(OWNER, ID)
    return project, store.contents(project)


@pytest.mark.parametrize(
    "opened",
    [
        lambda _: unpack(RELEASED / "ring.assortlab"),
        from_folder,
        lambda folder: from_folder(folder, lambda project: project.with_answer("saved again", "team", True)),
    ],
    ids=["file", "folder", "saved in today's format"],
)
def test_it_opens_with_its_choices_labels_sample_and_steps(opened, tmp_path):
    project, contents = opened(tmp_path)
    report = source_of(project, contents).report()
    graph = report.graph
    assert (graph.node_count, graph.labelled_count, graph.directions) == (24, 11, True)
    assert (list(graph.features.columns), report.options.weight) == (["age"], "calls")
    assert list(project.labels("team").values()) == [
        ("n01", "red", "hand"),
        ("n13", "blue", "suggested"),
        ("n04", "red", "sample"),
        ("n17", "blue", "sample"),
        ("n00", None, "hand"),
    ]
    assert [sample.nodes for sample in samples(project, "team")] == [["n04", "n17"]]
    assert graph.digest == al.load(RELEASED / "ring.assortlab").digest
    earlier = source_of(project.undo(project.last_step("team")), contents).graph()
    assert earlier.label_names[earlier.index("n00")] == "red"


@pytest.mark.parametrize("spelling", ["{:04}", "user{}"])
def test_labels_follow_nodes_that_now_have_the_node_table_s_ids(spelling):
    edges = "from,to\n" + "".join(f"{n},{n % 12 + 1}\n" for n in range(1, 13))
    nodes = "id,class\n" + "".join(f"{spelling.format(n)},{'x' * (n > 10)}\n" for n in range(1, 13))
    files = {
        StoredFile.of(f"{role}.csv", role, text.encode()): text for role, text in (("edges", edges), ("nodes", nodes))
    }
    description = {"format": 1, "name": "p", "files": [file._asdict() for file in files], "dataset": None}
    description |= {"generator": None, "options": {"match": "alike"}, "samples": {"class": ["3"]}}
    description["edits"] = [{"node": "3", "label": "y", "chosen": "sample", "step": 1, "column": "class"}]
    packed = zipped({"project.json": json.dumps(description)} | {file.path: text for file, text in files.items()})
    graph = al.load(upload(packed, "p.assortlab"))
    assert graph.label_names[graph.index(spelling.format(3))] == "y"
    assert graph.ids[graph.provenance.samples[0].nodes].tolist() == [spelling.format(3)]
