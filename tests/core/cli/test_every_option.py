"""No option of any command is accepted and then ignored in silence.

Each command is run with and without each of its options. The option must change what is printed or written, be
refused, or get a note. The options come from the parser, so a new one fails here until it has a sample.
"""

import argparse
import shlex
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.cli import build_parser, serve
from tests.support.command import assortlab
from tests.support.dashboard import ROOT

GRAPH = "edges.csv --nodes nodes.csv --label class"
CALLS = {
    "assortativity": [GRAPH, f"{GRAPH} --columns"],
    "datasets": [""],
    "evaluate": [f"{GRAPH} --runs 3", f"{GRAPH} --splits part"],
    "features": [f"{GRAPH} --rounds 2"],
    "homophily": [GRAPH],
    "inspect": [GRAPH],
    "methods": [""],
    "predict": [f"{GRAPH} --classifier harmonic", f"{GRAPH} --classifier auto --no-estimate"],
    "projects": [""],
    "rank": [f"{GRAPH} --class a", "edges.csv --nodes nodes.csv --positives 0,3,6,9,12,15 --classifier rwr"],
    "reweight": [GRAPH],
    "serve": [""],
    "suggest": [GRAPH, f"{GRAPH} --random"],
    "sweep": ["study.toml"],
    "transfer": ["edges.csv test.csv --train-nodes nodes.csv --label class --classifier refex1 --predictions p.csv"],
}
"""For each command, a call in each of its modes."""
SAMPLES = {
    # Reading a graph. What comes before a bar is given both with and without the option.
    "--adjacency-list": "--header no |", "--bins": "--label age | 2", "--decimal": ",",
    "--drop-bad-rows": "--weight dirty |",
    "--edge-date": "--edges-before 2024-01-20 | day", "--edge-type": "how", "--edges": "more.csv",
    "--edges-before": "--edge-date day | 2024-01-20", "--features": "age", "--header": "no", "--id": "team",
    "--keep-class": "NA", "--label": "team", "--layer": "--edge-type how | kin", "--match": "plus-one",
    "--missing": "c", "--model": "degree=5", "--negative": "--edge-type how | kin", "--node-header": "no",
    "--node-kind": "team", "--nodes": "more-nodes.csv", "--role": "nodes.csv=edges", "--signed": "--weight mood | no",
    "--source": "how", "--split": "1", "--target": "how", "--weight": "none",
    "--neighbours": "3", "--two-mode": "yes",
    # The rest.
    "--class": "b", "--confirmed": "70,18", "--layout": "ids-only", "--positives": "1,4", "--rejected": "0,21",
    "--sets": "labels.csv", "--threshold": "0.3", "--top": "3",
    "--baseline": "vote1", "--chart": "out.svg", "--classifier": "vote1", "--count": "3", "--download": "karate",
    "--enough": "5", "--folder": ".", "--host": "localhost", "--labels": "labels.csv", "--node-output": "out.csv",
    "--output": "out.csv", "--per-class": "2", "--plugin": "plugin.py", "--port": "0", "--predictions": "out.csv",
    "--ranks": "out.csv", "--ratio": "0.3", "--report": "out.html", "--report-column": "age", "--rounds": "1",
    "--runs": "2", "--save": "absent out.assortlab", "--score": "cn", "--secrets": "study.toml", "--seed": "7",
    "--shuffles": "10", "--splits": "'age before 40'", "--suspects": "out.csv", "--table": "out.md",
    "--abstain": "0.9", "--test": "late", "--test-nodes": "nodes.csv", "--train-nodes": "nodes.csv",
}  # fmt: skip
TESTED_ELSEWHERE = {("sweep", "--scheduler"): "it needs a cluster", ("prepare", None): "it compiles every kernel"}
NOT_ON_THIS_INPUT = {("evaluate", "--seed"), ("predict", "--seed"), ("suggest", "--bins")}
NOT_ON_THIS_INPUT |= {("rank", "--seed"), ("homophily", "--decimal"), ("inspect", "--decimal")}
"""These are used, but the result need not show it: a seed may have no tie to break."""
EVIDENCE = ("features", "directions", "weight", "log_weights")
"""The reading options whose use depends on a command's mode."""


def commands():
    (choices,) = (
        action.choices for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)
    )
    return {name: parser for name, parser in choices.items() if (name, None) not in TESTED_ELSEWHERE}


def cases():
    for command, parser in commands().items():
        for action in parser._actions:
            flag = next((flag for flag in action.option_strings if flag.startswith("--")), "--help")
            if flag != "--help" and (command, flag) not in TESTED_ELSEWHERE:
                calls = CALLS.get(command, [None])
                is_shared = action.dest in al.io.OPTIONS and action.dest not in EVIDENCE
                for number, call in enumerate(calls[:1] if is_shared else calls):
                    if action.nargs != 0 or flag not in (call or "").split():
                        yield pytest.param(command, call, flag, action, id=f"{command} {number} {flag}")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Files on which every reading option has something to change."""
    folder, random = tmp_path_factory.mktemp("inputs"), np.random.default_rng(0)
    for name, size in (("edges", 300), ("test", 260), ("more", 40)):
        source = random.integers(60, size=size)
        target = (source + np.where(random.random(size) < 0.7, 3 * random.integers(1, 6, size), 1)) % 60
        ends = {"source": [*source, 0, 1, 70, 71], "target": [*target, 0, 1, 71, 72]}
        rows = size + 4
        columns = {
            "weight": random.choice(["1.250", "2", "9"], rows),
            "how": random.choice(["kin", "work", "enemy"], rows),
            "mood": random.choice([-2, -1, 1, 2, 3], rows),
            "day": [f"2024-01-{day:02}" for day in random.integers(1, 29, rows)],
            "date": "2023-01-01",
            "dirty": ["lots", *["1"] * (rows - 1)],
        }
        pd.DataFrame(ends | columns).to_csv(folder / f"{name}.csv", index=False)
    ids = np.array([*range(60), 70, 71, 72])
    classes = np.where(random.random(63) < 0.7, np.array(list("abc"))[ids % 3], random.choice(["", "NA"], 63))
    teams = np.where(ids % 2, "red", "blue")
    nodes = {"id": ids, "class": classes, "team": np.where(ids > 50, "", teams), "age": 20 + 10 * (ids % 3) + ids % 7}
    pd.DataFrame(nodes | {"part": np.where(ids % 4 < 2, "train", "test"), "late": ids % 4 == 3}).to_csv(
        folder / "nodes.csv", index=False
    )
    unlabelled = ids[classes == ""]
    (folder / "more-nodes.csv").write_text(f"id,class\n{unlabelled[0]},b\n99,a\n")
    (folder / "labels.csv").write_text("node,label\n" + "".join(f"{node},a\n" for node in unlabelled[:3]))
    (folder / "study.toml").write_text('datasets = ["karate"]\nscores = ["none", "cn"]\nratios = [0.5]\nruns = 2\n')
    shutil.copy(ROOT / "examples" / "two_hops.py", folder / "plugin.py")
    return folder


@cache
def outcome(inputs, words):
    """The status, the output and the files written; and the notes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(inputs)
        patch.setattr(serve, "run", lambda args: print(serve.prepare(args)))
        before = set(Path().iterdir())
        status, out, notes = assortlab(*shlex.split(words))
        al.plugins.unload("plugin.py")
        written = {path: path.read_bytes() for path in set(Path().iterdir()) - before}
        for path in written:
            path.unlink()
    return (status, out, written), notes


def values_to_try(flag, action):
    if flag in SAMPLES:
        return [SAMPLES[flag]]
    assert action.nargs == 0 or action.choices, f"Give {flag} a value in SAMPLES."
    return list(action.choices or [""])


@pytest.mark.parametrize(("command", "call", "flag", "action"), list(cases()))
def test_an_option_has_an_effect_or_says_that_it_has_none(inputs, command, call, flag, action):
    assert call is not None, f"Give {command} a call in CALLS."
    for value in values_to_try(flag, action):
        both, _, value = value.rpartition("|")
        without, usual_notes = outcome(inputs, f"{command} {call} {both}")
        result, notes = outcome(inputs, f"{command} {call} {both} {flag} {value}")
        assert without[0] == 0 or both, usual_notes
        assert result == without or result[0] or f"{flag} has no effect" not in notes, "The note is wrong."
        if result != without or notes != usual_notes:
            return
    assert (command, flag) in NOT_ON_THIS_INPUT


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        ("transfer fly-left fly-right --classifier refex1 --features all", "--features"),
        ("homophily karate --missing Oficer", "--missing"),
        ("homophily karate --keep-class NA", "--keep-class"),
        ("evaluate karate --runs 1 --score knn --features all --directions", "--directions"),
    ],
)
def test_the_note_names_the_option(words, flag):
    assert [line.split()[0] for line in assortlab(*words.split()).err.splitlines() if "no effect" in line] == [flag]
