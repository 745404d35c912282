"""From uploaded files to downloaded results, in Chromium."""

import shlex
import zipfile
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.command import read_table, table
from tests.support.dashboard import ROOT, choose, turn_to, visit, wait_idle
from tests.support.downloads import assert_all_name, saved
from tests.support.picture import Picture

MARKUP = ROOT / "tests" / "core" / "io" / "cases" / "markup"
# The guarded page fails on a dialog or an outside request; this finds markup that merely became an element.
INJECTED = "[onmouseover], [onerror], img[src=x], a[href*='example.invalid']"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(page, server, edges, nodes):
    visit(page, server.url("data"))
    for box, path in enumerate((edges, nodes)):
        page.locator("input[type=file]").nth(box).set_input_files(Path(path).resolve())
        expect(page.get_by_text(f"{Path(path).name}: ").first).to_be_visible()
        wait_idle(page)


def download(page, button, menu=None):
    if menu:
        page.get_by_test_id("stPopoverButton").filter(has_text=menu, visible=True).first.click()
    with page.expect_download() as arrival:
        place = page.get_by_test_id("stPopoverBody") if menu else page
        place.get_by_role("button", name=button).locator("visible=true").first.click()
    arrival.value.save_as(path := Path("downloads", arrival.value.suggested_filename).resolve())
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody").locator("visible=true")).to_have_count(0)
    return path


def test_upload_correct_a_column_predict_and_download(page, server):
    club = nx.karate_club_graph()
    hidden = [node for node in club if node % 3 == 1]
    # The reader takes the first two columns for the ends, but the second is the host at whose home the two met.
    rows = [(f"m{a}", f"m{number % 4}", f"m{b}") for number, (a, b) in enumerate(club.edges)]
    pd.DataFrame(rows, columns=["source", "host", "friend"]).to_csv("friends.csv", index=False)
    sides = [(f"m{node}", "" if node in hidden else side) for node, side in club.nodes(data="club")]
    pd.DataFrame(sides, columns=["id", "side"]).to_csv("members.csv", index=False)

    upload(page, server, "friends.csv", "members.csv")
    expect(page.get_by_text("34 nodes and 78 edges")).to_have_count(0)
    choose(page, "import_target", "friend")
    expect(page.get_by_text("34 nodes and 78 edges")).to_be_visible()
    page.get_by_role("button", name="Predict the rest").click()
    expect(page.get_by_text("labelled nodes it gets")).to_be_visible()
    wait_idle(page)

    result = read_table(download(page, "CSV", menu="Other formats").read_text("utf-8"))
    assert list(al.io.read_table(download(page, "Download for Excel"))["predicted"]) == list(result["predicted"])
    truth = {f"m{node}": club.nodes[node]["club"] for node in hidden}
    assert set(result["node"]) == set(truth)
    assert (result["predicted"] == result["node"].map(truth)).sum() >= len(truth) - 1
    graph = nx.read_graphml(download(page, "GraphML", menu="Graph"))
    assert [graph.nodes[node]["predicted"] for node in result["node"]] == list(result["predicted"])
    assert download(page, "PNG", menu="Chart").read_bytes().startswith(b"\x89PNG")

    page.get_by_test_id("stPopoverButton").filter(has_text="Code", visible=True).first.click()
    command = page.locator("code.language-bash:visible").inner_text()
    assert "--target friend" in command
    pd.testing.assert_frame_equal(table(*shlex.split(command)[1:]), result)
    page.keyboard.press("Escape")
    label_in_three_ways(page, truth)


def left_to_label(page, count):
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(str(count))
    wait_idle(page)


def label_in_three_ways(page, truth):
    asked = al.io.read_table(download(page, "Excel", menu="Download the list"))
    first, second, *others = asked["node"]
    # The grid is a canvas, so it is worked by keyboard from its first cell.
    grid, cell = page.locator(".st-key-labelling .dvn-scroller"), page.locator("[role=gridcell][aria-selected=true]")
    grid.hover(position={"x": 20, "y": 50})
    wait_idle(page)
    grid.click(position={"x": 20, "y": 50}, delay=100)
    expect(cell).to_have_text(first)
    page.keyboard.press("ArrowRight")
    expect(cell).to_have_attribute("aria-readonly", "false")
    page.keyboard.press("Enter")
    page.get_by_role("option", name=truth[first]).click()
    expect(cell).to_have_text(truth[first])
    expect(page.get_by_text("1 label not saved yet")).to_be_visible()
    for tab in ("Your labels", "Label next"):
        page.locator(".st-key-tab").get_by_text(tab).click()
        wait_idle(page)
    page.locator(".st-key-count input").fill("5")
    page.keyboard.press("Enter")
    wait_idle(page)
    expect(page.locator(".st-key-labelling [role=gridcell]").nth(1)).to_have_text(truth[first])
    page.get_by_role("button", name="Save these labels").click()
    left_to_label(page, 10)

    page.locator(".graph-view").scroll_into_view_if_needed()
    Picture(page).click(second)
    box = page.locator(".st-key-node-label input")
    box.fill("Guest")
    box.press("Enter")
    page.get_by_role("button", name="Save", exact=True).click()
    left_to_label(page, 9)
    page.get_by_role("button", name="Undo 1 label").click()
    left_to_label(page, 10)

    al.export.save_table(asked.assign(label=asked["node"][:5].map(truth)), "filled.xlsx")
    page.get_by_role("button", name="Upload it filled in").locator("visible=true").click()
    page.locator("input[type=file]").set_input_files(Path("filled.xlsx").resolve())
    left_to_label(page, 6)
    expect(page.locator(".st-key-labelling").get_by_text("Saved 4 labels")).to_be_visible()
    page.reload()
    left_to_label(page, 6)
    report = download(page, "Report").read_text("utf-8")
    assert page.locator(".st-key-verdict strong").inner_text() in report and others[-1] in report


def test_what_is_saved_is_what_is_shown_during_a_run_and_after_it(page, server):
    visit(page, server.url("predict", dataset="karate", trial=True, ratio=0.5, classifier="harmonic"))
    box = page.locator(".st-key-dataset input")
    box.click()
    box.fill("digits")
    page.get_by_role("option", name="digits", exact=True).click()
    expect(page.get_by_text("1,797 nodes")).to_be_visible()
    assert_all_name(saved(page, suffixes=("csv",)), "digits")
    wait_idle(page)
    files = saved(page, suffixes=("csv", "svg", "zip"))
    assert_all_name(files, "digits", "898 of 1797 labels known", "seed 0")

    def named(start, suffix):
        (content,) = (content for name, content in files.items() if name.startswith(start) and name.endswith(suffix))
        return content.decode()

    digits, shown = al.load("digits"), page.get_by_test_id("stMetricValue").all_inner_texts()
    predictions, confusion = read_table(named("predictions", ".csv")), read_table(named("confusion", ".csv"))
    right = predictions["predicted"] == digits.label_names[digits.index(predictions["node"])]
    assert [f"{len(predictions):,}", f"{right.mean():.1%}"] == shown[:3:2]
    headline = page.locator(".st-key-verdict strong").inner_text()
    assert f"from {confusion.iloc[:, 1:].to_numpy().sum():,} labels picked" in headline and headline in named(
        "report", ""
    )
    predicting, checking = ({}, {})
    for program, names in zip(
        (text for name, text in files.items() if name.startswith("code-")), (predicting, checking), strict=True
    ):
        exec(program, names)
    assert list(predicting["result"]["predicted"]) == list(predictions["predicted"])
    assert checking["result"].expected().sentences()[0] == headline


def markup_everywhere():
    """In the ids, the classes, and the names of the columns and the files."""
    tag, image = "<img src=x onerror=alert(1)>", "![a](http://example.invalid/a) [b](http://example.invalid)"
    edges, nodes = (pd.read_csv(MARKUP / name) for name in ("edges.csv", "nodes.csv"))
    edges.loc[len(edges)] = [tag, "=1+1", 2]
    edges.assign(**{tag: 1}).to_csv(f"{tag}.csv", index=False)
    nodes.assign(**{"class": nodes["class"].map({"x": tag, "y": image})}).to_csv("nodes.csv", index=False)
    return f"{tag}.csv", "nodes.csv"


def test_markup_stays_text_on_every_page_and_in_every_export(page, server):
    edges, nodes = markup_everywhere()
    ids = list(al.load(edges, nodes=nodes).ids)
    upload(page, server, edges, nodes)
    expect(page.get_by_text("is ready")).to_be_visible()
    assert not page.locator(INJECTED).count()
    # Papers is left out: it never shows a visitor's graph.
    for title in ("Predict", "Compare", "Transfer", "Learn", "Explore"):
        turn_to(page, title)
        if title in ("Explore", "Predict"):
            page.locator(".graph-view[data-settled=true]").wait_for()
            for node in ids:
                page.get_by_role("button", name="Find a node").click()
                page.get_by_placeholder("Node name").fill(node)
                page.keyboard.press("Enter")
                expect(page.locator(".graph-view .card")).to_contain_text(node)
                assert not page.locator(INJECTED).count(), node
        assert not page.locator(INJECTED).count(), title

    with zipfile.ZipFile(download(page, "CSV", menu="Graph")) as archive:
        assert "'=1+1" in archive.read("nodes.csv").decode()
    page.goto(download(page, "HTML", menu="Graph").as_uri())
    page.wait_for_function("network.getScale() > 0")
    for number, node in enumerate(ids):
        page.locator("canvas").hover(position=page.evaluate(f"network.canvasToDOM(network.getPosition({number}))"))
        expect(page.locator(".vis-tooltip")).to_contain_text(node)
        assert not page.locator(INJECTED).count()
