"""A graph of three kinds of nodes, from upload to report, in Chromium."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.support.dashboard import turn_to, visit, wait_idle
from tests.support.kinds import market
from tests.support.picture import Picture

EDGES, NODES, TRUTH = market()
TO_PREDICT = set(NODES["id"][(NODES["kind"] == "buyer") & NODES["class"].isna()])


def upload(page, server):
    visit(page, server.url("data", runs=3))
    typed = EDGES.assign(
        type=EDGES["target"].str.replace(r" \d+", "", regex=True).map({"shop": "buys at", "device": "uses"})
    )
    for box, (name, table) in enumerate({"edges.csv": typed, "nodes.csv": NODES}.items()):
        file = {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
        page.locator("input[type=file]").nth(box).set_input_files(file)
        expect(page.get_by_text(f"{name}: ").first).to_be_visible()
        wait_idle(page)
    page.get_by_role("button", name="Yes, predict only buyer").click()
    expect(page.get_by_text("Only nodes of the kind 'buyer' are predicted")).to_be_visible()
    wait_idle(page)


def download(page, button):
    with page.expect_download() as arrival:
        page.get_by_role("button", name=button).locator("visible=true").first.click()
    return arrival.value.path()


def test_explore_gives_each_kind_a_shape_and_offers_equivalence(page, server):
    upload(page, server)
    turn_to(page, "Explore")
    picture = Picture(page)
    for kind, shape in {"buyer": "dot", "device": "square", "shop": "triangle"}.items():
        expect(picture.root.locator(f".legend span:has(i.{shape})", has_text=kind)).to_be_visible()
    page.get_by_role("button", name="Use structural equivalence").click()
    expect(page.get_by_test_id("stMain")).to_contain_text(re.compile(r"– → 0\.[5-9]"))
    picture.settle()
    picture.canvases.last.scroll_into_view_if_needed()
    page.goto(f"{page.url}&node=shop 0")
    expect(Picture(page).card).to_contain_text("It is of the kind shop, which has no classes")


def test_only_the_labelled_kind_is_predicted_from_upload_to_report(page, server):
    upload(page, server)
    page.get_by_role("button", name="Predict the rest").click()
    expect(page.get_by_role("button", name="Report").first).to_be_visible()
    wait_idle(page)
    predictions = pd.read_excel(download(page, "Download for Excel"), engine="calamine").set_index("node")
    assert set(predictions.index) == TO_PREDICT
    assert (predictions["predicted"] == TRUTH[predictions.index]).mean() > 0.9
    report = download(page, "Report").read_text("utf-8")
    assert re.search(r"buyer \d+<", report) and not re.search(r"(shop|device) \d+<", report)
    assert f"{len(TO_PREDICT)} " in report
