"""The reports in Chromium, from a file and without a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

import assortlab as al
from tests.support.graphs import random_graph

MARKUP = "<img src=x onerror=alert(1)>\"'</title></svg>{{ 7*7 }}&amp;"


def test_reports_open_offline_keep_text_as_text_and_print(page, tmp_path):
    graph = random_graph(0, nodes=90)
    graph = replace(
        graph,
        name=MARKUP,
        ids=[f"{node}{MARKUP}" for node in graph.ids],
        classes=(MARKUP, "=1+1", "c"),
        node_attributes={MARKUP: np.array([MARKUP, "b"] * 45, object)},
    )
    result = al.trust.assess(graph, "auto", known=al.known_ids(graph, 0.5))
    words = {"reading": [MARKUP], "code": MARKUP}
    reports = {
        "reweighting": al.export.reweighting_report(graph, al.evaluate(graph, runs=8), score="jaccard", **words),
        "prediction": al.export.prediction_report(result, columns=[MARKUP], **words),
    }
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.set_viewport_size({"width": 390, "height": 800})
    for name, report in reports.items():
        (path := tmp_path / f"{name}.html").write_text(report, "utf-8")
        page.goto(path.as_uri())
        assert MARKUP in page.title() and page.locator("pre").inner_text() == MARKUP
        assert page.locator("script, img[src=x]").count() == 0
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.pdf(format="A4").count(b"/Type /Page\n") in range(2, 9)
    assert all(url.startswith(("data:", tmp_path.as_uri())) for url in requests)

    with page.expect_download() as download:
        page.get_by_role("link", name="Save all 45").click()
    assert set(pd.read_csv(download.value.path())["node"]) == set(result.predictions["node"])
