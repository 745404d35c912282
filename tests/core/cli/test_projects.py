"""Projects on the command line: as a graph for any command, and rescued from the dashboard's folder."""

import assortlab as al
from tests.support.command import refusal, table
from tests.support.dashboard import ROOT

SAMPLE = ROOT / "tests/core/projects/format-1.assortlab"


def test_a_stored_project_is_listed_saved_and_read_by_commands_with_its_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASSORTLAB_PROJECTS", "kept")
    assert table("projects").empty
    store = al.projects.FolderStore(tmp_path / "kept", quota=10**6, capacity=10**6)
    project = store.create("ada", *al.projects.unpack(SAMPLE))
    assert table("projects")[["id", "name"]].to_numpy().tolist() == [[project.id, "Staff"]]
    assert "no project 'other'" in refusal("projects", "--save", "other", "staff.assortlab")
    assert al.main(["projects", "--save", project.id, "staff.assortlab"]) == 0
    assert al.load("staff.assortlab").digest == al.load(SAMPLE).digest
    assert set(table("predict", "staff.assortlab", "--classifier", "prior-wvrn-relaxation").node) == {"bo", "fay"}
    assert table("inspect", "staff.assortlab").loc[0, "classes"] == 3
    assert table("inspect", "staff.assortlab", "--label", "floor").loc[0, "classes"] == 2
