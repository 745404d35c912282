import pickle
import subprocess
import sys

import cloudpickle
import pytest

import assortlab as al
from tests.support.command import refusal, table

SCORE = """import assortlab as al

@al.register_score("mine")
def mine(edges):
    return edges.common + 1
"""
CLASSIFIER = """import numpy as np
import assortlab as al

@al.register_classifier("first")
def prepare(graph):
    def model(known, seeds):
        return np.broadcast_to(np.eye(len(graph.classes))[0], (*known.shape, len(graph.classes))).copy()
    return model
"""


@pytest.fixture
def plugin(tmp_path):
    def write(code, name="methods.py"):
        (tmp_path / name).write_text(code)
        return tmp_path / name

    yield write
    for path in al.plugins.loaded():
        al.plugins.unload(path)


def score_names():
    return [score.name for score in al.list_scores()]


def test_a_plugins_methods_appear_wherever_built_in_ones_do(plugin):
    options = "--plugin", plugin(SCORE), "--plugin", plugin(CLASSIFIER, "other.py")
    assert {"mine", "first"} <= set(table("methods", *options)["name"])
    assert table("assortativity", "karate", *options).set_index("score").loc["mine", "edges_kept"] == 78
    result = table("evaluate", "karate", "--classifier", "first", "--ratio", 0.3, "--stratified", "--runs", 2, *options)
    assert result.set_index("score").loc["none", "accuracy"] == 0.5


def test_an_edit_takes_effect_at_once_and_changes_the_version(plugin):
    graph = al.load("karate")
    al.plugins.load(path := plugin(SCORE))
    first, before = al.get_score("mine"), al.edge_scores(graph, "mine")
    al.plugins.load([path])
    assert al.get_score("mine") is first
    al.plugins.load(plugin(SCORE.replace("+ 1", "+ 2")))
    assert list(al.edge_scores(graph, "mine")) == list(before + 1)
    assert al.get_score("mine").version != first.version
    al.plugins.load(plugin(SCORE.replace('"mine"', '"renamed"')))
    assert "renamed" in score_names() and "mine" not in score_names()


def test_a_broken_edit_leaves_nothing_in_force_until_it_is_mended(plugin):
    al.plugins.load(plugin(SCORE))
    for _ in range(2):
        with pytest.raises(al.InputError, match="line 6"):
            al.plugins.load(plugin(SCORE + "oops\n"))
        assert "mine" not in score_names()
    al.plugins.load(plugin(SCORE))
    assert "mine" in score_names()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (SCORE.replace("def mine(edges):", "def mine(edges)"), "methods.py failed at line 4. SyntaxError"),
        (SCORE.replace("edges.common", "edges.comon"), "methods.py failed at line 5. AttributeError"),
        (SCORE.replace('"mine"', '"jaccard"'), "built-in score"),
        (SCORE.replace("+ 1", "- 1"), "0 or more"),
        ("import no_such_package", "line 1. ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("x = 1", "registers nothing"),
        (SCORE + CLASSIFIER.replace("[0]", "[9]"), "line 12. IndexError"),
    ],
)
def test_a_fault_in_a_plugin_is_one_message(plugin, code, words):
    choice = ("--classifier", "first") if "first" in code else ("--score", "mine")
    assert words in refusal("evaluate", "karate", *choice, "--runs", 1, "--plugin", plugin(code))


def test_two_files_cannot_share_a_name_and_a_missing_file_is_named(plugin):
    assert "both define 'mine'" in refusal("methods", "--plugin", plugin(SCORE), "--plugin", plugin(SCORE, "copy.py"))
    assert "mine" in score_names()
    assert "absent.py" in refusal("methods", "--plugin", "absent.py")


def test_a_method_travels_to_a_process_that_lacks_the_file(plugin):
    al.plugins.load(path := plugin(SCORE))
    parcel = cloudpickle.dumps(al.get_score("mine").compute)
    path.unlink()
    code = "import pickle, sys, types; print(pickle.load(sys.stdin.buffer)(types.SimpleNamespace(common=41)))"
    assert subprocess.run([sys.executable, "-c", code], input=parcel, capture_output=True).stdout.strip() == b"42"
    assert callable(pickle.loads(parcel))
