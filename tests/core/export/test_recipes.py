"""The Python and the command line that a result offers both give that result."""

import shlex
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

import assortlab as al
from assortlab.cli import build_parser
from tests.support.command import read_table, table

EDGES, NODES = "-it's $(here).csv", 'the "nodes".csv'
OPTIONS = {"nodes": NODES, "weight": "$w; x", "label": "--kind", "missing": ["-", "it's"], "log_weights": True}
CALLS = {
    "evaluate": {"scores": ["none", "cn:floor=0.5"], "classifiers": ["vote1"], "ratios": [0.5], "runs": 3, "seed": 4},
    "assortativity": {"scores": ["jaccard"]},
    "predict": {"classifier": "prior-wvrn-iterative", "score": "pa", "seed": 2},
    "column_assortativity": {"scores": ["none", "jaccard"]},
    "homophily": {},
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edges, nodes = al.load("karate").to_pandas()
    edges[["source", "target", "weight"]].rename(columns={"weight": "$w; x"}).to_csv(EDGES, index=False)
    nodes.loc[[3, 9], "class"] = ["-", "it's"]
    nodes[["id", "class"]].rename(columns={"class": "--kind"}).to_csv(NODES, index=False)


def run_both(recipe):
    names = {}
    exec(recipe.python, names)
    return read_table(al.export.table_text(names["result"])), table(*shlex.split(recipe.command)[1:])


@pytest.mark.parametrize("action", CALLS)
def test_awkward_names_are_quoted(action):
    from_python, from_command = run_both(al.export.recipe(action, [(EDGES, OPTIONS)], **CALLS[action]))
    assert len(from_python)
    pd.testing.assert_frame_equal(from_python, from_command)


def test_the_check_of_known_labels_is_repeated():
    recipe, names = al.export.recipe("suspects", [(EDGES, OPTIONS)], classifier="vote1", score="pa", seed=2), {}
    exec(recipe.python, names)
    table(*shlex.split(recipe.command)[1:])
    assert len(names["result"].suspects())
    assert Path("suspects.csv").read_text("utf-8") == al.export.table_text(names["result"].suspects())


def test_a_generated_graph_is_generated_again():
    model = {"sizes": [40, 60], "degree": 8, "homophily": 0.8, "seed": 5}
    from_python, from_command = run_both(al.export.recipe("homophily", [("sbm", model)]))
    assert list(from_python["nodes"]) == [40, 60]
    pd.testing.assert_frame_equal(from_python, from_command)


def test_a_plugin_is_named_only_where_it_is_used_and_without_its_folder():
    Path("mine.py").write_text("import assortlab as al\nal.register_score('mine')(lambda edges: edges.common + 2)")
    al.plugins.load("mine.py")
    try:
        recipe = al.export.recipe("assortativity", [("karate", {})], scores=["mine:power=2"])
        assert recipe.command == "assortlab assortativity karate --score mine:power=2 --plugin mine.py"
        assert "plugin" not in al.export.recipe("assortativity", [("karate", {})], scores=["cn"]).python
        al.plugins.unload("mine.py")
        pd.testing.assert_frame_equal(*run_both(recipe))
    finally:
        al.plugins.unload("mine.py")


def test_no_command_is_offered_that_would_give_something_else():
    assert al.export.recipe("predict", [("karate", {})], classifier="vote1", known=["0", "33"]).command is None
    assert al.export.recipe("transfer", [("fly-left", {}), ("fly-right", {"weight": "none"})]).command is None


def test_the_code_prints_the_accuracy_and_names_its_result(capsys):
    names = {}
    recipe = al.export.recipe("evaluate", [("karate", {})], about="karate\nraise SystemExit", **CALLS["evaluate"])
    exec(recipe.python, names)
    printed = capsys.readouterr().out
    assert "..." not in printed and f"{names['result']['accuracy'][0]:.4f}"[:-1] in printed
    assert "# karate\\nraise" in recipe.python


def test_the_command_line_reads_back_every_option_of_load():
    options = {"nodes": ("a", "-b")}
    for name, option in al.io.OPTIONS.items():
        for value in (False, True, [-1.5], ("a", "-b"), {"a=b": "nodes"}, "-x y", ",", "alike", 3):
            with suppress(al.InputError):
                if option.checked(value) == value and option.words(value):
                    options.setdefault(name, value)
    assert set(options) == {"nodes", *al.io.OPTIONS}
    read = build_parser().parse_args(shlex.split(al.export.recipe("homophily", [("e.csv", options)]).command)[1:])
    for name, value in options.items():
        assert type(value)(getattr(read, name)) == value and getattr(read, name) is not None
