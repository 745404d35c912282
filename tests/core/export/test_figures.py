import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import assortlab as al

NAMES = ["$\\frac{$", "_hidden", "<script>alert(1)</script>"]
TABLE = pd.DataFrame({"score": np.repeat(NAMES, 2), "ratio": [0.1, 0.5] * 3, "accuracy": np.linspace(0.5, 1, 6)})
FIGURES = {
    "curves": lambda: al.export.curves_figure(TABLE),
    "scatter": lambda: al.export.scatter_figure(TABLE, "ratio", "accuracy", by="score"),
    "bars": lambda: al.export.bars_figure(TABLE, "score", ["ratio", "accuracy"]),
    "heat map": lambda: al.export.heat_map_figure(TABLE.iloc[1:].pivot_table("accuracy", "score", "ratio")),
}


@pytest.mark.parametrize("kind", FIGURES)
def test_names_stay_text_in_a_chart(kind):
    drawing = ElementTree.fromstring(al.export.chart_bytes(FIGURES[kind](), "svg"))
    assert set(NAMES) <= {element.text for element in drawing.findall(".//{*}text")}
    assert not drawing.findall(".//{*}script")


def test_curves_show_the_table_and_differ_without_colour(tmp_path):
    scores = ["none", "jaccard", "cc"]
    classifiers = ["prior-wvrn-relaxation", "prior-wvrn-none"]
    summary = al.evaluate(al.load("karate"), scores=scores, classifiers=classifiers, ratios=[0.2, 0.5], runs=5)
    figure = al.export.curves_figure(summary)
    for axes, classifier in zip(figure.axes, classifiers, strict=True):
        *lines, baseline = axes.lines
        rows = summary[summary["classifier"] == classifier].set_index("score")
        assert [list(line.get_ydata()) for line in lines] == [list(rows.loc[score, "accuracy"]) for score in scores]
        assert (
            len({line.get_marker() for line in lines}) == 3 and axes.get_title() == al.get_classifier(classifier).title
        )
        assert baseline.get_ydata()[0] == pytest.approx(rows["majority"].mean())
    picture = Image.open(io.BytesIO(al.export.save_chart(figure, tmp_path / "curves.PNG").read_bytes()))
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_bad_requests_are_refused(tmp_path):
    with pytest.raises(al.InputError, match="no column 'auc'"):
        al.export.curves_figure(TABLE, metric="auc")
    with pytest.raises(al.InputError, match="svg"):
        al.export.save_chart(FIGURES["curves"](), tmp_path / "chart.gif")


def texts(figure):
    drawing = ElementTree.fromstring(al.export.chart_bytes(figure, "svg"))
    return {element.text for element in drawing.findall(".//{*}text")}


def test_a_chart_has_the_screens_names_and_says_what_it_is_from():
    summary = al.evaluate(al.load("karate"), scores="none", classifiers=["vote1", "vote2"], ratios=[0.2, 0.5], runs=2)
    chart = al.export.curves_chart(summary, metric="auc", by="classifier")
    wanted = {"Vote of friends", "Vote of friends of friends", "Labelled share", "AUC", "Chance", "karate, seed 0"}
    assert wanted <= texts(al.export.figure(chart, title="karate, seed 0"))


def test_single_splits_give_the_chart_of_their_summary():
    options = {"ratios": [0.5, 0.2], "runs": 4}
    charts = (
        al.export.curves_chart(al.evaluate(al.load("karate"), per_split=each, **options)) for each in (True, False)
    )
    for of_splits, of_summary in zip(*(chart.panels[0].series for chart in charts), strict=True):
        assert of_splits.x == of_summary.x == [0.2, 0.5]
        np.testing.assert_allclose([of_splits.y, of_splits.spread], [of_summary.y, of_summary.spread])


def test_published_values_are_printed_beside_ours():
    table = pd.DataFrame({"classifier": "link", "ratio": [0.1, 0.5], "auc": [0.7, 0.9], "published": [0.75, None]})
    curves = al.export.curves_figure(table, metric="auc", by="classifier")
    bars = al.export.figure(al.export.bars_chart(table, "ratio", "auc", by="classifier", metric="auc"))
    assert curves.axes[0].lines[0].get_ydata()[0] == bars.axes[0].lines[0].get_xdata()[0] == 0.75
    assert "Published" in texts(curves) & texts(bars)


def test_a_negative_value_has_a_bar_and_a_missing_one_its_reason():
    table = pd.DataFrame({"name": list("abc"), "edge": [-0.25, 0.5, None], "why": "undefined"})
    figure = al.export.figure(al.export.bars_chart(table, "name", "edge", notes="why"))
    assert [bar.get_width() for bar in figure.axes[0].patches] == [-0.25, 0.5, 0]
    assert figure.axes[0].get_xlim()[0] < -0.25 and {"-0.250", "0.500", "undefined"} <= texts(figure)


def test_the_heat_map_keeps_the_baselines_accuracies_and_its_caption_names_the_result():
    grid = al.sweeps.Grid(classifiers=["vote1", "vote2"], ratios=[0.5], runs=3, seed=2, baseline="vote2")
    sweep = al.sweeps.Sweep({"karate": al.load("karate")}, grid)
    list(sweep.compute())
    cells = sweep.table().set_index(["classifier", "score"], drop=False)
    chart = al.export.gains_chart(cells, grid.scores, grid.classifiers)
    assert chart.texts[1] == [f"{accuracy:.1%}" for accuracy in cells.loc["vote2", "accuracy"]]
    assert list(chart.values[0]) == list(100 * cells.loc["vote1", "gain"])
    assert set(chart.texts[1]) <= texts(al.export.figure(chart))
    assert al.export.caption_of(sweep.table()) == (
        "karate, 50% labelled, 3 runs, seed 2, against Vote of friends of friends with the same score"
    )


def test_a_series_that_lacks_a_name_keeps_its_other_bars_in_place():
    table = pd.DataFrame(
        {"score": ["none", "none", "jaccard"], "column": ["age", "team", "team"], "r": [0.1, 0.2, 0.3]}
    )
    _, jaccard = al.export.bars_chart(table, "column", "r", by="score").panels[0].series
    assert (jaccard.x, jaccard.labels) == (["age", "team"], ["", "0.300"])
