"""The Compare page in Chromium."""

import tomllib
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import turn_to, until, visit, wait_idle
from tests.support.studies import write_study


def explore(page, link, *, by_keyboard=False):
    """Follow a table's link, and return the settings with which Explore opens."""
    if by_keyboard:
        link.press("Enter")
    else:
        link.click()
    page.wait_for_function("document.title.startsWith('Explore')")
    wait_idle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def test_a_cell_of_the_heat_map_opens_in_explore(page, server):
    visit(page, server.url("compare", dataset="karate", runs=4, seed=1, ratios=0.5, methods="paper"))
    cells, scores = page.locator(".heat a"), len(al.PAPER_SCORES)
    expect(cells).to_have_count(24 * scores)
    panels = page.locator(".st-key-panels-curves .js-plotly-plot")
    expect(panels.locator(".gtitle")).to_have_count(24)
    assert panels.locator(".gtitle").first.text_content() == al.get_classifier(al.paper_classifiers()[0]).title
    page.set_viewport_size({"width": 390, "height": 768})
    until(lambda: 280 < panels.last.bounding_box()["width"] <= 390)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.get_by_text("is an optimistic estimate")).to_be_visible()

    cell = page.locator('.heat a[href*="score=pa&classifier=uniform-cdrn-iterative"]')
    shown = float(cell.inner_text().replace("−", "-"))
    settings = explore(page, cell)
    assert settings.items() >= {"dataset": "karate", "score": "pa", "classifier": "uniform-cdrn-iterative"}.items()
    options = {"classifiers": [settings["classifier"]], "ratios": [float(settings["ratio"])], "runs": 4, "seed": 1}
    gain = 100 * al.evaluate(al.load("karate"), scores=["pa"], **options)["gain"].iloc[-1]
    assert shown == round(gain, 1)
    page.go_back()
    expect(cells).to_have_count(24 * scores)
    turn_to(page, "Transfer")
    assert "score" not in page.url and "seed" not in page.url


def test_an_uploaded_sweep_keeps_its_names_as_text_and_outlives_a_visit_to_explore(page, server, tmp_path):
    name = "<img src=x onerror=alert(1)> **bold**"
    study = write_study(tmp_path, datasets=["karate", {"dataset": "fly-left", "name": name}])
    al.sweeps.run(study, output=tmp_path / "results.csv")
    visit(page, server.url("compare", results="sweep"))
    study_text = page.locator("code.language-toml").inner_text()
    assert tomllib.loads(study_text)["runs"] == 20
    page.locator("input[type=file]").set_input_files(tmp_path / "results.csv")
    expect(page.locator(".heat a")).to_have_count(6)
    wait_idle(page)
    settings = explore(page, page.locator(".heat a").last, by_keyboard=True)
    assert settings.items() >= {"dataset": "karate", "score": "cc", "runs": "5", "seed": "3"}.items()

    turn_to(page, "Compare")
    page.locator(".st-key-sweep_dataset input").click()
    page.get_by_role("option", name=name).click()
    expect(page.get_by_text("do not open in Explore")).to_be_visible()
    assert not page.locator("img[src=x]").count()
