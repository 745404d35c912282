"""The exercise in examples/exercise: its notebook runs, its goals can be met, and its files are the generator's."""

import json
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import ROOT

FOLDER = ROOT / "examples" / "exercise"
CHECK = runpy.run_path(str(FOLDER / "check.py"))
HINT = "similarity = np.random.default_rng(0).random(links.shape)"
SOLUTION = "similarity = links @ links / np.sqrt(np.outer(links.sum(axis=1), links.sum(axis=1)))"


def run(*arguments, cwd=FOLDER):
    return subprocess.run(
        [sys.executable, "-B", *arguments], cwd=cwd, capture_output=True, text=True, check=True
    ).stdout


def test_the_notebook_runs_and_only_a_solution_meets_its_goals():
    cells = json.loads((FOLDER / "exercise.ipynb").read_text("utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    solved = next(cell for cell in code if HINT in cell).replace(HINT, SOLUTION)
    printed = run("-c", "\n".join([*code, solved]))
    assert printed.count("not yet") == 6 and printed.endswith("can get 90%: reached.\n")


def test_reweighting_can_meet_the_first_goal():
    assert 0.6 < CHECK["accuracy"](lambda edges: (edges.source_degree * edges.target_degree) ** -2) < 0.9


def test_a_score_sees_only_the_given_labels():
    seen = []

    def peek(edges):
        seen.append(edges.graph.labelled_count)
        return np.ones(len(edges))

    learner = al.ScoreSetting("peek", entry=al.Score(name="peek", title="", compute=peek, uses_labels=True))
    assert CHECK["accuracy"](peek) == CHECK["accuracy"](learner) == CHECK["accuracy"]("none")
    assert seen == [0, 120]


def test_handed_in_files_are_marked_one_by_one(tmp_path):
    start = "import assortlab as al\nal.register_score('mine')"
    for name, score in {"ann": "edges.common / edges.either", "bo": "1 / 0", "cy": "edges.weight"}.items():
        (tmp_path / f"{name}.py").write_text(f"{start}(lambda edges: {score})")
    ann, bo, cy = map(CHECK["mark"], sorted(tmp_path.glob("*.py")))
    assert (ann, cy) == (f"ann.py: {CHECK['accuracy']('jaccard'):.1%}", f"cy.py: {CHECK['accuracy']('none'):.1%}")
    assert "ZeroDivisionError" in bo


@pytest.mark.parametrize("name", ["edges.csv", "nodes.csv", "answers.csv"])
def test_the_files_are_the_generators(name):
    expected = runpy.run_path(str(FOLDER / "make.py"))["tables"]()[name]
    assert pd.read_csv(FOLDER / name, keep_default_na=False).to_numpy().tolist() == expected.to_numpy().tolist()
