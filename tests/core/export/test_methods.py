"""The table of methods × datasets."""

import io

import openpyxl
import pandas as pd
import pytest

import assortlab as al
from tests.support.command import assortlab, refusal
from tests.support.dashboard import ROOT
from tests.support.studies import write_study

COLUMNS = ["dataset", "classifier", "accuracy", "accuracy_sd", "auc", "auc_sd"]
CELLS = pd.DataFrame(
    [
        ("=R&D_1", "mine", 0.81234, 0.021, 0.9, 0.01),
        ("=R&D_1", "theirs", 0.81201, 0.03, 0.95, 0.01),
        ("=R&D_1", "other", 0.5, 0.1, 0.6, 0.01),
        ("tolokers", "mine", 0.7, 0.01, 0.86, 0.004),
        ("tolokers", "theirs", 0.78, 0.01, 0.8, 0.005),
        ("tolokers", "other", 0.6, 0.01, 0.5, 0),
    ],
    columns=COLUMNS,
).assign(score="none", ratio=0.5, runs=10, splits="published", metric=["accuracy"] * 3 + ["auc"] * 3)


def test_latex_has_each_datasets_usual_metric_and_the_best_in_bold():
    assert al.export.methods_table(CELLS).latex().splitlines()[2:] == [
        r"\begin{tabular}{lccc}",
        r"\toprule",
        r"Method & =R\&D\_1 & tolokers (AUC) & Mean rank \\",
        r"\midrule",
        r"mine & \textbf{81.2 $\pm$ 2.1} & \textbf{86.0 $\pm$ 0.4} & \textbf{1.0} \\",
        r"theirs & \textbf{81.2 $\pm$ 3.0} & 80.0 $\pm$ 0.5 & 2.0 \\",
        r"other & 50.0 $\pm$ 10.0 & 50.0 $\pm$ 0.0 & 3.0 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_markdown_and_excel_say_the_same():
    table = al.export.methods_table(CELLS, metric="accuracy")
    assert "| theirs | **81.2 ± 3.0** | **78.0 ± 1.0** | **1.5** |" in table.markdown()
    assert table.caption.startswith("Accuracy in percent: mean ± standard deviation over 10 published splits")
    rows = list(openpyxl.load_workbook(io.BytesIO(table.excel())).active.iter_rows())
    assert (rows[0][1].value, rows[0][1].data_type, rows[-1][0].value) == ("=R&D_1", "s", table.caption)
    assert [[cell.value for cell in row[1:]] for row in rows[1:4]] == table.frame.to_numpy().tolist()
    assert [[cell.font.b for cell in row[1:]] for row in rows[1:4]] == table.best.to_numpy().tolist()


def test_what_is_missing_is_a_dash_and_gives_no_ranks():
    table = al.export.methods_table(CELLS[:-1].assign(finished=0, accuracy_sd=float("nan")))
    assert table.frame.loc["other"].tolist() == ["50.0", "–"] and table.caption.startswith("Unfinished")


def test_evaluate_a_sweep_and_their_commands_give_one_table(tmp_path):
    options = {"classifiers": ["vote1", "vote2"], "ratios": [0.2, 0.5], "runs": 6}
    graphs = {name: al.load(name) for name in ("karate", "fly-left")}
    results = {name: al.evaluate(graph, **options) for name, graph in graphs.items()}
    table = al.export.methods_table(results)
    row = results["fly-left"].iloc[-1]
    assert table.frame["fly-left, 50% labelled"].iloc[-1] == f"{100 * row.accuracy:.1f} ± {100 * row.accuracy_sd:.1f}"
    assert table.frame.index[-1] == f"{al.get_classifier('vote2').title} + Jaccard"
    splits = {name: al.evaluate(graph, **options, per_split=True) for name, graph in graphs.items()}
    assert al.export.methods_table(splits).frame.equals(table.frame)
    assert list(al.export.methods_table(results, ratio=0.2).frame) == ["karate", "fly-left", "Mean rank"]
    assert list(al.export.methods_table(results["karate"]).frame) == ["20% labelled", "50% labelled"]

    study, files = write_study(tmp_path, options, datasets=list(graphs)), [tmp_path / "a.tex", tmp_path / "ranks.csv"]
    assert assortlab("sweep", study, "--table", files[0], "--ranks", files[1]).status == 0
    assert files[0].read_text("utf-8").splitlines()[2:] == table.latex().splitlines()[2:]
    pd.testing.assert_frame_equal(pd.read_csv(files[1]), al.sweeps.mean_ranks(results), check_dtype=False)
    words = ("evaluate", "karate", "--classifier=vote1", "--classifier=vote2", "--ratio=0.2", "--runs=6")
    assert assortlab(*words, "--table", tmp_path / "b.md").status == 0
    alone = al.export.methods_table({"karate": results["karate"]}, ratio=0.2)
    assert (tmp_path / "b.md").read_text("utf-8") == alone.markdown()
    assert ".tex, .md, .xlsx" in refusal(*words, "--table", tmp_path / "b.csv")
    assert "same name" in refusal("sweep", study, "-o", files[0], "--table", files[0])


@pytest.mark.parametrize(
    ("results", "options", "cause"),
    [
        (CELLS[:0], {}, "no results"),
        (CELLS, {"metric": "speed"}, "not 'speed'"),
        (CELLS, {"metric": "macro_f1"}, "no column macro_f1"),
        (CELLS, {"ratio": 0.2}, "at 50% labelled"),
        (CELLS.drop(columns="dataset"), {}, "by name"),
    ],
)
def test_mistakes_are_named(results, options, cause):
    with pytest.raises(al.InputError, match=cause):
        al.export.methods_table(results, **options)


def test_the_example_plugin_works():
    al.plugins.load(plugin := ROOT / "examples/two_hops.py")
    try:
        assert al.evaluate(al.load("karate"), scores="none", classifiers="two_hops", ratios=0.5)["accuracy"][0] > 0.9
    finally:
        al.plugins.unload(plugin)
