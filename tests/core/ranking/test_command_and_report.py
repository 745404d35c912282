"""`assortlab rank`, and the report on a list."""

import base64
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.command import assortlab, table
from tests.support.ranking import planted

GRAPH, CASES = planted()
FILES = ("edges.csv", "--nodes", "nodes.csv", "--label", "class")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edges, nodes = GRAPH.to_pandas()
    random = np.random.default_rng(0)
    nodes["name"] = "Secretname " + nodes["id"]
    nodes["secretplan"] = np.where(nodes["id"].isin(CASES) | (random.random(len(nodes)) < 0.1), "hushed", "plain")
    nodes.loc[random.random(len(nodes)) < 0.5, "class"] = None
    edges[["source", "target"]].to_csv("edges.csv", index=False)
    nodes.to_csv("nodes.csv", index=False)
    Path("cases.txt").write_text("\n".join([*CASES[:20], "nobody"]))


def loaded(**options):
    return al.load("edges.csv", nodes="nodes.csv", label="class", **options)


def test_the_command_gives_the_librarys_list_for_each_kind_of_examples():
    Path("sets.gmt").write_text(f"one\t\t{CASES[0]}\t{CASES[1]}\nother\t\t{CASES[2]}\n")
    for words, options in (
        (["--class", "case"], {"sought": "case"}),
        (["--positives", "cases.txt", "--rejected", CASES[30]], {"positives": CASES[:20], "rejected": [CASES[30]]}),
        (["--positives", ",".join(CASES[:3]), "--classifier", "rwr"], {"positives": CASES[:3], "classifier": "rwr"}),
        (["--sets", "sets.gmt"], {"sets": {"one": CASES[:2], "other": CASES[2:3]}}),
    ):
        given, expected = table("rank", *FILES, *words, "--top", 9), al.rank(loaded(), top=9, **options)
        assert (
            given[["node", "rank", "reasons"]].to_numpy().tolist()
            == expected[["node", "rank", "reasons"]].to_numpy().tolist()
        )


def test_the_notes_list_unmatched_ids_and_give_no_precision_for_examples_alone():
    outcome = assortlab("rank", *FILES, "--positives", "cases.txt", "--chart", "curve.svg")
    assert "'nobody'" in outcome.err and "Most links first" in outcome.err and "precision" not in outcome.err
    assert len(outcome.out.splitlines()) == 26 and "Nodes checked" in Path("curve.svg").read_text("utf-8")


def test_the_code_of_a_ranking_repeats_it():
    options = {"sought": "case", "confirmed": CASES[:2], "top": 5}
    recipe = al.export.recipe("rank", [("edges.csv", {"nodes": "nodes.csv", "label": "class"})], **options)
    exec(recipe.python, scope := {})
    assert table(*shlex.split(recipe.command)[1:])["node"].tolist() == scope["result"]["node"].tolist()


def everything_in(report):
    attached = [base64.b64decode(data).decode("utf-8") for data in re.findall(r";base64,([\w+/=]+)", report)]
    return "\n".join([report, *attached])


def test_a_report_starts_with_the_best_candidate_and_holds_only_the_chosen_columns():
    words = ("rank", *FILES, "--features", "secretplan", "--positives", "cases.txt", "--report", "report.html")
    best = table(*words)["node"][0]
    report = Path("report.html").read_text("utf-8")
    assert re.search(r"<tbody>\s*<tr><td[^>]*>1</td><td>(\w+)</td>", report)[1] == best
    assert not re.search("(?i)secret|hushed", everything_in(report))
    table(*words, "--report-column", "secretplan")
    report = everything_in(Path("report.html").read_text("utf-8"))
    assert "Like the examples in secretplan (hushed)" in report and "Secretname" not in report


def test_ids_stay_text_in_a_report():
    ids = ["<img src=x onerror=alert(1)>", "<b>b</b>", "c", "d"]
    graph = al.Graph.from_pandas(pd.DataFrame({"source": ids[:-1], "target": ids[1:]}))
    found = al.ranking.find(graph, "<i>x", sets={"<i>x": ids[:1]}, confirmed=ids[1:2])
    assert not re.search("<img src=x|<b>b</b>|<i>x", al.export.ranking_report(al.ranking.assess(found), top=2))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Say what to find"),
        (["--positives", "missing.csv"], "Cannot read missing.csv"),
        (["--positives", "cases.txt", "--layout", "ids-only"], "needs --sets"),
        (["--positives", "cases.txt", "--random-labels"], "no random sample"),
        (["--sets", "cases.txt", "--report", "r.html"], "is for one list"),
        (["--class", "case", "--report-column", "name"], "needs --report"),
        (["--positives", "cases.txt", "-o", "cases.txt", "--format", "csv"], "cases.txt"),
    ],
)
def test_options_that_cannot_work_are_refused(words, message):
    outcome = assortlab("rank", *FILES, *words)
    assert outcome.status == 2 and message in outcome.err and not outcome.out
