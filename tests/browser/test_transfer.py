"""The Transfer page in Chromium."""

import re

import pandas as pd
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, turn_to, visit, wait_idle


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_text("Predictions").click()
    return pd.read_excel(download.value.path(), engine="calamine")


def test_fly_left_to_fly_right(page, server):
    expected = al.transfer(al.load("fly-left"), al.load("fly-right"), "auto")
    visit(page, server.url("transfer", splits=1))
    expect(page.get_by_role("heading", name=f"labels {expected.accuracy:.1%} of fly-right correctly")).to_be_visible()
    expect(page.get_by_text("across-network", exact=True)).to_be_visible()
    expect(page.get_by_text(expected.features["meaning"][0][1:]).first).to_be_visible()
    expect(page.locator(".bartext").last).to_have_text(f"{expected.auc:.3f}")
    assert downloaded(page)["predicted"].equals(expected.predictions["predicted"])

    page.get_by_role("radio", name="Predictions").click()
    number = page.locator(".heatmap-label text").filter(has_text=re.compile(r"\d")).first
    for scheme, ink in (("light", "rgb(27, 36, 48)"), ("dark", "rgb(228, 233, 240)")):
        page.emulate_media(color_scheme=scheme)
        expect(number).to_have_css("fill", ink)

    page.get_by_text("Within one network (Figure 1)").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(2 * 5 * 5)
    wait_idle(page)
    choose(page, "transfer_classifier", "LINK")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("label-dependent")


def test_an_upload_without_labels_is_labelled(page, server, tmp_path):
    right = al.load("fly-right")
    edges = {"source": right.ids[right.source], "target": right.ids[right.target], "weight": right.weight}
    pd.DataFrame(edges).to_csv(tmp_path / "mine.csv", index=False)
    visit(page, server.url("data", splits=1))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_text("No node has a class yet")).to_be_visible()
    wait_idle(page)
    turn_to(page, "Transfer")
    choose(page, "test", "mine (yours)")
    expect(page.get_by_role("heading", name="labels all 213 nodes of mine")).to_be_visible()
    expected = al.transfer(al.load("fly-left"), right.with_directions(False), "auto")
    expect(page.get_by_text("Directions were left out")).to_be_visible()
    assert downloaded(page)["predicted"].equals(expected.predictions["predicted"])
