"""Each folder in cases/ is a kind of file that trips graph tools. All three interfaces must give expected.csv."""

import csv
import shlex
from pathlib import Path

import pandas as pd
import pytest

import assortlab as al
from tests.support import uploads
from tests.support.command import refusal, table

FOLDER = Path(__file__).parent / "cases"
CASES = list(csv.DictReader((FOLDER / "expected.csv").read_text().splitlines()))
COUNTS = ("nodes", "edges", "labelled", "classes")
every_case = pytest.mark.parametrize("case", CASES, ids=[case["case"] for case in CASES])


def arguments(case):
    file, *words = shlex.split(case["arguments"])
    options = {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        name = {"--layer": "layers"}.get(flag, flag.removeprefix("--"))
        options[name] = [*options.get(name, []), value] if name in ("nodes", "layers") else value
    return file, options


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
    edges, nodes = (
        {name: (FOLDER / case["case"] / name).read_bytes() for name in names}
        for names in ([file], options.pop("nodes", []))
    )
    app = uploads.uploaded(edges, nodes)
    for option, value in options.items():
        if option == "layers" and (menu := [box for box in app.multiselect if box.key == "import_layers"]):
            menu[0].set_value([name for name in menu[0].options if name.endswith(value[0])]).run()
        elif option == "layers":
            uploads.press(app, next(button.label for button in app.button if button.label.endswith(f", {value[0]}")))
        elif control := [box for box in app.selectbox if box.key == f"import_{option}"]:
            control[0].set_value(value).run()
    assert not app.exception
    if case["error_names"]:
        assert case["error_names"] in "".join(message.value for message in (*app.error, *app.warning)).replace("\\", "")
        assert not app.success
    else:
        check_graph(case, uploads.graph(app))
        assert (
            f"{case['nodes']} nodes and {case['edges']} edges"
            in (app.success if int(case["labelled"]) else app.info)[0].value
        )
