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
        assert len({line.get_marker() for line in lines}) == 3 and axes.get_title() == classifier
        assert baseline.get_ydata()[0] == pytest.approx(rows["majority"].mean())
    picture = Image.open(io.BytesIO(al.export.save_chart(figure, tmp_path / "curves.PNG").read_bytes()))
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_bad_requests_are_refused(tmp_path):
    with pytest.raises(al.InputError, match="no column 'auc'"):
        al.export.curves_figure(TABLE, metric="auc")
    with pytest.raises(al.InputError, match="svg"):
        al.export.save_chart(FIGURES["curves"](), tmp_path / "chart.gif")
