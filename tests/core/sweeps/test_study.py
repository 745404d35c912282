"""Reading a study file, and a sweep's table."""

import io

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.command import refusal, table
from tests.support.graphs import random_graph
from tests.support.studies import SMALL, write_graph, write_study


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ratio": [0.2]}, "Did you mean ratios"),
        ({"ratios": [35]}, "0.35 for 35%"),
        ({"ratios": ["35%"]}, "ratios cannot hold '35%'"),
        ({"runs": 0}, "runs must be a whole number from 1"),
        ({"runs": True}, "runs must be a whole number"),
        ({"seed": -1}, "seed must be a whole number from 0"),
        ({"scores": []}, "scores must name one"),
        ({"scores": ["jacard"]}, "Did you mean jaccard"),
        ({"classifiers": ["prior-wvrn"]}, "no classifier called"),
        ({"datasets": []}, "datasets must name one"),
        ({"datasets": ["karatee"]}, "Did you mean karate"),
        ({"datasets": ["karate", "absent.csv"]}, "absent.csv"),
        ({"datasets": [{"nodes": "nodes.csv"}]}, "needs either"),
        ({"datasets": [{"file": "a.csv", "lable": "x"}]}, "Did you mean label"),
        ({"datasets": [{"dataset": "karate", "log_weights": "no"}]}, "true or false"),
        ({"datasets": ["karate", {"dataset": "karate", "weight": "none"}]}, "its own name"),
        ({"stratified": "yes"}, "true or false"),
        ({"format": 2}, "format 2"),
        ({"per_class": 2}, "Both ratios and per_class"),
        ({"baseline": "jacard"}, "Did you mean jaccard"),
        ({"test": "nothing"}, "The dataset karate: karate has no node column called 'nothing'"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, changes, message):
    assert message in refusal("sweep", write_study(tmp_path, **changes), "-o", tmp_path / "out.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["study.toml"]


@pytest.mark.parametrize(
    ("content", "message"), [(b"runs = 3\nscores = [none]", "line 2"), ("runs = 3".encode("utf-16"), "UTF-8")]
)
def test_a_file_that_is_not_toml_is_refused(tmp_path, content, message):
    (tmp_path / "study.toml").write_bytes(content)
    assert message in refusal("sweep", tmp_path / "study.toml")
    assert "cannot be read" in refusal("sweep", tmp_path / "absent.toml")


def test_spelling_repeats_and_a_byte_order_mark_change_nothing(tmp_path):
    typed = '\ufeffDatasets = "Karate"\r\nscores = ["Jaccard", "jaccard:power=1"]\r\nRATIOS = 0.5\r\n'
    (tmp_path / "typed.toml").write_bytes(typed.encode())
    clean = write_study(tmp_path, {"datasets": ["karate"], "scores": ["jaccard"], "ratios": [0.5]})
    assert al.sweeps.read_study(tmp_path / "typed.toml") == al.sweeps.read_study(clean)


def test_files_are_found_beside_the_study_and_take_the_options_of_load(tmp_path):
    files = write_graph(tmp_path, random_graph(5, loops=True))
    datasets = [files, files | {"name": "plain", "weight": "none", "keep_self_loops": False}]
    cells = table("sweep", write_study(tmp_path, datasets=datasets, keep_self_loops=True))
    for name, options in (("edges.csv", {"keep_self_loops": True}), ("plain", {"weight": "none"})):
        graph = al.load(tmp_path / "edges.csv", nodes=tmp_path / "nodes.csv", **options)
        expected = al.evaluate(graph, **{key: value for key, value in SMALL.items() if key != "datasets"})
        assert sorted(cells[cells["dataset"] == name]["accuracy"]) == pytest.approx(sorted(expected["accuracy"]))
    assert "two labelled nodes" in refusal("sweep", write_study(tmp_path, datasets=["edges.csv"]))


def test_features_may_be_a_file_beside_the_study(tmp_path):
    graph = random_graph(5)
    values = np.random.default_rng(0).normal(size=40) + 9 * graph.labels
    pd.DataFrame({"id": graph.ids, "size": values}).to_csv(tmp_path / "sizes.csv", index=False)
    files, study = (
        write_graph(tmp_path, graph),
        {"scores": ["none"], "classifiers": ["columns"], "ratios": [0.5], "runs": 2},
    )
    assert table("sweep", write_study(tmp_path, study, datasets=[files | {"features": "sizes.csv"}]))["auc"][0] > 0.9
    assert "needs node features" in refusal("sweep", write_study(tmp_path, study, datasets=[files]))


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    datasets = [{"dataset": "karate", "name": "=1+1"}, {"dataset": "fly-left", "name": "Zürich 007"}]
    frame = al.sweeps.run(write_study(folder, datasets=datasets), output=folder / "out.csv")
    return frame, (folder / "out.csv").read_text("utf-8")


@pytest.mark.parametrize("form", ["as written", "European", "titled", "grouped"])
def test_a_table_reads_back(swept, form):
    frame, text = swept
    if form == "European":
        text = pd.read_csv(io.StringIO(text), dtype={"dataset": str}).to_csv(sep=";", decimal=",", index=False)
    if form == "grouped":
        assert ",5559," in text
        text = text.replace(",5559,", ',"5,559",')
    if form == "titled":
        text = text.replace("ü", "u\u0308", 1)
        text = "\ufeffMy results\n\n" + text.replace("edges_kept", "Edges kept").replace("\n", "\r\n")
    read = al.sweeps.read_table(al.io.Upload("out.csv", text.encode()))
    pd.testing.assert_frame_equal(read, frame[read.columns], check_dtype=False)


@pytest.mark.parametrize("format", ["xlsx", "parquet", "tsv"])
def test_other_formats_read_back(swept, format):
    read = al.sweeps.read_table(al.io.Upload(f"out.{format}", al.export.table_bytes(swept[0], format)))
    pd.testing.assert_frame_equal(read, swept[0], check_dtype=False)


def test_a_table_cut_off_in_mid_row_keeps_its_whole_rows(swept):
    lines = swept[1].splitlines(keepends=True)
    for length in (3, len(lines[5]) // 2, lines[5].rindex(",") + 1):
        cut = al.sweeps.read_table(al.io.Upload("cut.csv", ("".join(lines[:5]) + lines[5][:length]).encode()))
        assert "4 of 24 cells" in al.sweeps.unfinished(cut)
    assert al.sweeps.unfinished(al.sweeps.read_table(al.io.Upload("whole.csv", swept[1].rstrip().encode()))) is None


def test_a_table_cut_off_at_the_end_of_any_line_is_unfinished(swept):
    lines = swept[1].splitlines(keepends=True)
    for rows in (1, 4, 12, 23):
        cut = al.sweeps.read_table(al.io.Upload("cut.csv", "".join(lines[: rows + 1]).encode()))
        assert f"{rows} of 24 cells" in al.sweeps.unfinished(cut)
        assert "no verdict" in str(al.evaluation.best_verdict(cut.query("ratio == 0.2")))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.drop(columns="gain"), "lacks the column gain"),
        (lambda frame: frame.drop(columns="score"), "not a table from"),
        (lambda frame: pd.concat([frame, frame.sum(numeric_only=True).to_frame().T]), "line 26 has no dataset"),
        (lambda frame: frame.iloc[:0], "no rows"),
        (lambda frame: frame.assign(format=3), "format 3"),
        (lambda frame: frame.assign(accuracy="high"), "line 2: accuracy must be a number from 0 to 1"),
        (lambda frame: frame.assign(runs=0), "line 2: runs must be"),
        (lambda frame: pd.concat([frame, frame]), "line 26 repeats a cell"),
        (lambda frame: frame.assign(seed=range(len(frame))), "mixes results"),
    ],
)
def test_a_spoilt_table_is_refused(swept, spoil, message):
    with pytest.raises(al.InputError, match=message):
        al.sweeps.read_table(al.io.Upload("out.csv", spoil(swept[0]).to_csv(index=False).encode()))
