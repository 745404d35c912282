"""The Compare and Papers pages in Chromium."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import running, turn_to, visit, wait_idle
from tests.support.studies import GATED_PLUGIN, write_study


def explore(page, link):
    """Follow a table's link, and return the settings with which Explore opens."""
    link.click()
    page.wait_for_function("document.title.startsWith('Explore')")
    wait_idle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def test_a_cell_of_the_heat_map_opens_in_explore(page, server):
    visit(page, server.url("compare", dataset="karate", runs=4, seed=1, ratios=0.5))
    cells = page.locator(".heat a")
    expect(cells).to_have_count(24 * len(al.list_scores()))
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    expect(page.get_by_text("is an optimistic estimate")).to_be_visible()

    cell = page.locator('.heat a[href*="score=pa&classifier=uniform-cdrn-iterative"]')
    shown = float(cell.inner_text().replace("−", "-"))
    settings = explore(page, cell)
    assert settings.items() >= {"dataset": "karate", "score": "pa", "classifier": "uniform-cdrn-iterative"}.items()
    options = {"classifiers": [settings["classifier"]], "ratios": [float(settings["ratio"])], "runs": 4, "seed": 1}
    gain = 100 * al.evaluate(al.load("karate"), scores=["pa"], **options)["gain"].iloc[-1]
    assert shown == round(gain, 0 if abs(gain) > 10 else 1)
    turn_to(page, "Compare")
    expect(cells).to_have_count(24 * len(al.list_scores()))


def test_cells_fill_in_as_they_are_computed(page, tmp_path):
    (tmp_path / "plugin.py").write_text(GATED_PLUGIN)
    settings = {"methods": "chosen", "scores": "jaccard", "classifiers": ["prior-wvrn-relaxation", "gated"], "runs": 3}
    with running(env={"ASSORTLAB_PLUGINS": tmp_path / "plugin.py", "GATE": tmp_path}) as server:
        page.goto(server.url("compare", dataset="fly-left", **settings))
        expect(page.locator(".heat a")).to_have_count(1)
        expect(page.get_by_role("heading", name="so far")).to_be_visible()
        (tmp_path / "open").touch()
        wait_idle(page)
        expect(page.locator(".heat a")).to_have_count(4)


def test_an_uploaded_sweep_keeps_its_names_as_text_and_outlives_a_visit_to_explore(page, server, tmp_path):
    name = "<img src=x onerror=alert(1)> **bold**"
    study = write_study(tmp_path, datasets=["karate", {"dataset": "fly-left", "name": name}])
    al.sweeps.run(study, output=tmp_path / "results.csv")
    visit(page, server.url("compare", results="sweep"))
    page.locator("input[type=file]").set_input_files(tmp_path / "results.csv")
    expect(page.locator(".heat a")).to_have_count(6)
    wait_idle(page)
    settings = explore(page, page.locator(".heat a").last)
    assert settings.items() >= {"dataset": "karate", "score": "cc", "runs": "5", "seed": "3"}.items()

    turn_to(page, "Compare")
    page.locator(".st-key-sweep_dataset input").click()
    page.get_by_role("option", name=name).click()
    expect(page.get_by_text("do not open in Explore")).to_be_visible()
    assert not page.locator("img[src=x]").count()


def test_a_quick_run_gives_the_verdicts_and_is_kept_on_disk(page, netkit_folder):
    headline = page.get_by_role("heading", name=re.compile(r"of 24 assortativity cells.*of 24 classifiers"))
    with running() as server:
        visit(page, server.url("papers"))
        expect(page.get_by_text("Not computed yet")).to_have_count(2)
        page.get_by_role("button", name="Quick run").click()
        expect(page.get_by_role("button", name=re.compile("Quick run.*done\\)"))).to_be_disabled()
        wait_idle(page)
        sentence = headline.inner_text()
        page.get_by_role("tab", name="Figure 1").click()
        expect(page.locator(".js-plotly-plot .textpoint", has_text=re.compile("prior-|uniform-"))).to_have_count(24)
        page.get_by_role("tab", name="Without self-loops").click()
        expect(page.get_by_role("rowheader", name=re.compile(r"industry-pr, \d+ loop"))).to_be_visible()
    page.goto("about:blank")

    with running() as server:
        visit(page, server.url("papers"))
        expect(headline).to_have_text(sentence)
        settings = explore(page, page.locator('a[href*="industry-pr"][href*="score=jaccard"]').first)
        assert settings.items() >= {"dataset": "industry-pr", "score": "jaccard", "loops": "true"}.items()
        turn_to(page, "Papers")
        page.get_by_role("tab", name="Altenburger").click()
        wait_idle(page)
        assert "paper=2" in page.url and not headline.count()
