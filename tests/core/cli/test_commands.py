"""The subcommands' tables, options and refusals."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import assortlab as al
from tests.support.command import assortlab, read_table, refusal, table

COMMAND = [sys.executable, "-c", "import assortlab; raise SystemExit(assortlab.main())"]
FILES = ("edges.csv", "--nodes", "nodes.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("edges.csv").write_text("source,target,weight\na,b,4\nb,c,1\nc,d,4\na,c,1\na,u,2\nv,w,1\nd,d,1\n")
    Path("nodes.csv").write_text("id,class\na,x\nb,x\nc,x\nd,y\n")


def test_help_imports_no_heavy_library():
    code = "import sys, assortlab.cli; assortlab.cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "numba", "scipy", "pyarrow", "streamlit"} & set(loaded)


def test_the_exit_status_reaches_the_shell():
    done = subprocess.run([*COMMAND, "inspect", "absent.csv"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_a_reader_that_stops_early_causes_no_traceback():
    with subprocess.Popen([*COMMAND, "reweight", "digits"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().split() == [b"source", b"target", b"weight", b"original_weight"]
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_inspect_counts():
    counts = {"nodes": 7, "edges": 6, "labelled": 4, "classes": 2, "self_loops": 1, "isolated": 0, "components": 2}
    assert table("inspect", *FILES).to_dict("records") == [counts]
    assert table("inspect", *FILES, "--largest-component", "--drop-unlabelled")["nodes"][0] == 4
    assert table("inspect", *FILES, "--missing", "y")["labelled"][0] == 3


def test_assortativity_agrees_with_networkx_and_lists_every_score():
    result = table("assortativity", "karate", "--weight", "none").set_index("score")
    expected = nx.attribute_assortativity_coefficient(nx.karate_club_graph(), "club")
    assert result.loc["none", "edge"] == pytest.approx(expected, abs=1e-12)
    assert list(result.index) == [score.name for score in al.list_scores() if score.name not in ("knn", "best")]


def test_an_undefined_value_is_null_and_explained():
    outcome = assortlab("assortativity", *FILES, "--missing", "y", "--score", "none", "--format", "json")
    assert json.loads(outcome.out)[0]["edge"] is None and "one class" in outcome.err


def test_reweight_leaves_out_deleted_edges():
    rows = table("reweight", *FILES).to_numpy().tolist()
    assert rows == [["a", "b", 1, 4], ["a", "c", 0.2, 1], ["b", "c", 0.25, 1]]


def test_evaluate_is_the_librarys_and_draws_its_chart():
    result = table("evaluate", "karate", "--ratio", "20%", "--ratio", 0.5, "--runs", 5, "--seed", 3, "--chart", "c.svg")
    expected = al.evaluate(al.load("karate"), scores=["none", "jaccard"], ratios=[0.2, 0.5], runs=5, seed=3)
    pd.testing.assert_frame_equal(result, expected, check_dtype=False, check_exact=True)
    assert "Jaccard" in Path("c.svg").read_text("utf-8")
    assert len(table("evaluate", "karate", "--ratio", 0.5, "--runs", 5, "--per-split")) == 10


def test_on_screen_evaluate_keeps_its_main_columns_and_says_when_a_score_hurts():
    outcome = assortlab("evaluate", "karate", "--score", "none", "--score", "cc", "--ratio", 0.5, "--runs", 20)
    columns = "score classifier ratio runs accuracy accuracy_sd gain won auc macro_f1 error_reduction unreached"
    assert outcome.out.splitlines()[0].split() == columns.split()
    assert "accuracy at 50% labelled falls" in outcome.err


def test_predict_flags_the_unreached_and_says_what_to_expect():
    outcome = assortlab("predict", *FILES, "--classifier", "prior-wvrn-relaxation", "-o", "out.csv")
    result = read_table(Path("out.csv").read_text())
    assert list(result.columns) == ["node", "predicted", "confidence", "reached", "unfamiliar", "p_x", "p_y"]
    assert result[["node", "reached"]].to_numpy().tolist() == [["u", True], ["v", False], ["w", False]]
    assert list(result["p_x"]) == pytest.approx([1, 0.75, 0.75])
    assert outcome.out == "" and "2 of 3 nodes have no path" in outcome.err and "labelled nodes it gets" in outcome.err


def test_predict_on_a_fully_labelled_graph_still_checks_the_labels():
    assert table("predict", "karate", "--classifier", "vote1", "--suspects", "suspects.csv").empty
    assert "8" in list(read_table(Path("suspects.csv").read_text())["node"])


@pytest.mark.parametrize(
    ("suffix", "start"), [("csv", "nodes,"), ("json", "[\n{"), ("tex", r"\begin"), ("TSV", "nodes\t")]
)
def test_the_suffix_chooses_the_format(suffix, start):
    assert assortlab("inspect", "karate", "-o", f"out.{suffix}").out == ""
    assert Path(f"out.{suffix}").read_text().startswith(start)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["evaluate", "karate", "--ratio", "1.5"], "1.5"),
        (["evaluate", "karate", "--ratio", "half"], "half"),
        (["evaluate", "karate", "--runs", "0"], "runs"),
        (["evaluate", "karate", "--seed", "-1"], "seed"),
        (["evaluate", "karate", "--score", "jacard"], "jaccard"),
        (["evaluate", "karate", "--classifier", "prior-wvrn"], "prior-wvrn-none"),
        (["evaluate", "karate", "--chart", "chart.gif"], "svg"),
        (["evaluate", "edges.csv"], "label"),
        (["predict", "karate", "--classifier", "vote9"], "vote9"),
        (["predict", "edges.csv", "--classifier", "vote1"], "label"),
        (["inspect", "karatee"], "karate"),
        (["inspect", "karate", "-o", "out.docx"], ".csv"),
        (["inspect", "karate", "-o", "absent/out.csv"], "no folder"),
        (["datasets", "--download", "karatee"], "Did you mean karate"),
        (["frobnicate"], "invalid choice"),
    ],
)
def test_bad_input_is_one_message(words, cause):
    assert cause in refusal(*words)


@pytest.mark.parametrize("name", ["edges.csv", "nodes.csv"])
def test_an_input_is_never_overwritten(name):
    before = Path(name).read_bytes()
    assert "is an input" in refusal("reweight", *FILES, "-o", name)
    assert "is an input" in refusal("predict", *FILES, "--classifier", "vote1", "--suspects", name)
    assert Path(name).read_bytes() == before


def test_a_file_that_an_input_names_is_an_input_too():
    Path("edges.rn").write_text("a,b,1\n")
    Path("nodes.csv").write_text("a,x\nb,y\n")
    Path("g.arff").write_text(
        "@nodetype n\n@attribute id KEY\n@attribute class CATEGORICAL\n@nodedata nodes.csv\n"
        "@edgetype e n n\n@reversible\n@edgedata edges.rn\n"
    )
    assert "is an input" in refusal("inspect", "g.arff", "-o", "nodes.csv")


def test_a_table_reaches_an_output_that_takes_only_text():
    with redirect_stdout(io.StringIO()) as printed:
        assert al.main(["homophily", "karate", "--format", "csv"]) == 0
    assert pd.read_csv(io.StringIO(printed.getvalue()))["class"].tolist() == ["Mr. Hi", "Officer"]


@pytest.mark.parametrize(
    ("command", "asks"),
    [("features", False), ("reweight", False), ("reweight --score best", True), ("assortativity", True)],
)
def test_only_a_command_that_needs_classes_asks_for_them(command, asks, tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\na,c\nc,d\n")
    assert ("No node has a class" in assortlab(*command.split(), edges).err) == asks
