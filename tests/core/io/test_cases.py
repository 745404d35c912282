"""Each folder in cases/ is a kind of file that trips graph tools. All three interfaces must give expected.csv."""

import csv
import shlex
from pathlib import Path

import pandas as pd
import pytest

import assortlab as al
from tests.support import uploads
from tests.support.command import refusal, table
from tests.support.dashboard import app_test

FOLDER = Path(__file__).parent / "cases"
CASES = list(csv.DictReader((FOLDER / "expected.csv").read_text().splitlines()))
COUNTS = ("nodes", "edges", "labelled", "classes")
every_case = pytest.mark.parametrize("case", CASES, ids=[case["case"] for case in CASES])


def arguments(case):
    file, *words = shlex.split(case["arguments"])
    return file, {flag.removeprefix("--"): value for flag, value in zip(words[::2], words[1::2], strict=True)}


def check(case, counts, assortativity):
    assert list(counts) == [int(case[name]) for name in COUNTS]
    expected = case["edge_assortativity"]
    assert assortativity == pytest.approx(float(expected), abs=1e-6) if expected else pd.isna(assortativity)


def check_graph(case, graph):
    counts = graph.node_count, graph.edge_count, graph.labelled_count, len(graph.classes)
    check(case, counts, al.assortativity(graph).edge)


@every_case
def test_library(case, monkeypatch):
    monkeypatch.chdir(FOLDER / case["case"])
    file, options = arguments(case)
    if case["error_names"]:
        with pytest.raises(al.InputError, match=case["error_names"]):
            al.load(file, **options)
    else:
        check_graph(case, al.load(file, **options))


@every_case
def test_command_line(case, monkeypatch):
    monkeypatch.chdir(FOLDER / case["case"])
    words = shlex.split(case["arguments"])
    if case["error_names"]:
        assert case["error_names"] in refusal("inspect", *words)
    else:
        counts = table("inspect", *words).loc[0, list(COUNTS)]
        check(case, counts, table("assortativity", *words, "--score", "none").edge[0])


@every_case
def test_page(case):
    file, options = arguments(case)
    app = app_test("Data")
    for key, name in (("edge_files", file), ("node_files", options.get("nodes"))):
        if name:
            app.file_uploader(key).set_value([(name, (FOLDER / case["case"] / name).read_bytes(), "text/plain")])
    app.run()
    if "weight" in options:
        app.selectbox("import_weight").set_value(options["weight"]).run()
    assert not app.exception
    if case["error_names"]:
        assert case["error_names"] in "".join(message.value for message in (*app.error, *app.warning))
        assert not app.success
    else:
        check_graph(case, uploads.graph(app))
        assert f"{case['nodes']} nodes and {case['edges']} edges" in app.success[0].value
