"""Which choices outlast a change of files."""

import pandas as pd

import assortlab as al
from assortlab.projects import Project, StoredFile, lasting_options
from tests.support.files import saved


def test_choices_of_what_is_gone_go_with_those_that_depend_on_them():
    nodes = pd.DataFrame({"id": list("abc"), "age": [3, 5, 3], "embedding": [[0.1, 0.2], [0.3, 0.1], [0.5, 0.9]]})
    edges = [al.io.Upload(name, b"source,target\na,b\nb,c\n") for name in ("february.csv", "mail.csv")]
    draft = al.io.parse(edges, nodes=[al.io.Upload("nodes.parquet", saved(nodes.to_parquet))])
    options = {
        "label": "2023",
        "bins": 4,
        "features": ["age", "embedding", "count", "2024"],
        "layers": ["january.csv", "gone.csv"],
        "directions": True,
        "weight": "count",
    }
    assert lasting_options(options, draft, {"january.csv": "february.csv"}) == {
        "features": ["age", "embedding"],
        "layers": ["february.csv"],
        "directions": True,
        "weight": "count",
    }


def test_undo_beside_the_labels_offers_a_replacement_but_not_a_file_that_was_only_added():
    edges, nodes, newer = (
        StoredFile.of("a.csv", *each) for each in (("edges", b"1"), ("nodes", b"2"), ("edges", b"3"))
    )
    project = Project(name="mine", files=(edges,)).with_files([edges, nodes], {}, title="adding")
    assert project.last_step("class") is None
    assert project.with_files([newer, nodes], {}, title="replacing").last_step("class").title == "replacing"
