"""What Compare, Transfer and Papers hand out, in mid-run and after it, is what they show."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import running, turn_to, until, visit, wait_idle
from tests.support.downloads import assert_all_name, saved
from tests.support.pages import opened

# Holds work on a graph of over 100 nodes, and the paper's run after its first graph, while the file `shut` exists.
PLUGIN = """
import time
from pathlib import Path
import assortlab as al

def wait():
    while Path(__file__).with_name("shut").exists():
        Path(__file__).with_name("waiting").touch()
        al.checkpoint()
        time.sleep(0.02)

@al.register_score("gated", title="Gated")
def gated(edges):
    if edges.graph.node_count > 100:
        wait()
    return edges.common + 0.5

def held(run, compute=al.paper1.Run.compute, **options):
    for name in compute(run, **options):
        yield name
        wait()

al.paper1.Run.compute = held
"""
FORMATS = ("csv", "svg", "md")


def table(files, name):
    return pd.read_csv(io.BytesIO(next(content for file, content in files.items() if re.match(rf"{name}.*csv", file))))


def result_of(files, word):
    names = {}
    exec(next(content for name, content in files.items() if name.endswith(".py") and word.encode() in content), names)
    return names


class Gate:
    def __init__(self, folder):
        self._shut, self._waiting = folder / "shut", folder / "waiting"

    def hold(self, action):
        self._waiting.unlink(missing_ok=True)
        self._shut.touch()
        action()
        until(self._waiting.exists)

    def release(self, page):
        self._shut.unlink()
        wait_idle(page)


def pick(page, key, option):
    box = page.locator(f".st-key-{key} input")
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(al.paper1.Run, "compute", al.paper1.Run.compute)
    (tmp_path / "plugin.py").write_text(PLUGIN)
    yield tmp_path / "plugin.py"
    al.plugins.unload("plugin.py")


def test_every_download_is_the_screens_result_or_is_not_offered(page, plugin, netkit_folder):
    gate = Gate(plugin.parent)
    with running(env={"ASSORTLAB_PLUGINS": plugin}) as server:
        on_compare(page, server, gate)
        on_transfer(page, server, gate)
        sentence = on_papers(page, server, gate)
    # Another process finds the run on disk.
    assert opened("Papers").subheader[0].value == sentence


def on_compare(page, server, gate):
    methods = {"methods": "chosen", "scores": "gated", "classifiers": ["vote1", "vote2"]}
    visit(page, server.url("compare", dataset="karate", ratio=0.5, ratios=0.2, runs=6, seed=4, **methods))
    gate.hold(lambda: pick(page, "dataset", "fly-left"))
    expect(page.get_by_role("heading", name="so far")).to_be_visible()
    assert 1 <= page.locator(".heat a").count() <= 2 and not saved(page)
    gate.release(page)

    expect(page.locator(".heat a")).to_have_count(4)
    files = saved(page, suffixes=FORMATS)
    assert_all_name(files, "fly-left", "50% labelled", "6 runs", "seed 4")
    assert len(files) == 15
    heat_map = next(content for name, content in files.items() if name.startswith("heat-map")).decode()
    assert all(f">{cell}<" in heat_map for cell in [*page.locator(".heat a").all_inner_texts(), "Vote of friends"])
    board, cells = table(files, "leaderboard"), table(files, "cells")
    assert list(board)[:4] == ["Rank", "Classifier", "Score", "Accuracy (%)"] and board.shape == (4, 13)
    assert sorted(board["Accuracy (%)"]) == pytest.approx(sorted(100 * cells["accuracy"]))
    assert result_of(files, "ratios=[0.5]")["result"]["accuracy"].tolist() == pytest.approx(list(cells["accuracy"]))
    curves = table(files, "curves")["accuracy"]
    assert result_of(files, "ratios=[0.2, 0.5]")["result"]["accuracy"].tolist() == pytest.approx(list(curves))


def on_transfer(page, server, gate):
    visit(page, server.url("transfer", transfer_classifier="refex1", transfer_view="predictions", seed=2))
    gate.hold(lambda: pick(page, "score", "Gated"))
    expect(page.get_by_test_id("stDownloadButton").filter(visible=True)).to_have_count(0)
    assert not saved(page)
    gate.release(page)

    files = saved(page, suffixes=FORMATS)
    assert_all_name(files, "fly-left to fly-right", "Gated", "seed 2")
    result = result_of(files, "al.transfer")["result"]
    assert table(files, "predictions")["predicted"].equals(result.predictions["predicted"])
    expect(page.get_by_role("heading", name=f"labels {result.accuracy:.1%} of fly-right")).to_be_visible()


def on_papers(page, server, gate):
    visit(page, server.url("papers", part="table4"))
    gate.hold(page.get_by_role("button", name="Quick run").click)
    expect(page.get_by_text("Only 1 of 13 graphs are done")).to_have_count(2)
    files = saved(page, suffixes=FORMATS)
    assert_all_name(files, "published values only")
    assert table(files, "paper1-table4")["edge"].isna().all()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Quick run (8 runs, 67% done)")).to_be_visible()
    wait_idle(page)
    expect(page.get_by_text("No verdict yet")).to_have_count(3)
    files = saved(page, suffixes=FORMATS)
    assert_all_name({name: content for name, content in files.items() if "paper1" in name}, "unfinished")
    assert not any(b"paper1.run" in content for content in files.values())

    gate.hold(page.get_by_role("button", name="Quick run").click)
    page.get_by_role("tab", name="Without self-loops").click()
    expect(page.get_by_role("rowheader", name=re.compile(r"industry-pr, \d+ loop"))).to_be_visible()
    gate.release(page)
    expect(page.get_by_role("button", name="Quick run (8 runs, done)")).to_be_disabled()
    page.go_back()
    expect(page.get_by_role("region", name="Table 4, part 1")).to_be_visible()
    wait_idle(page)
    files = saved(page, suffixes=FORMATS)
    assert_all_name(files, "cornell-cocite", "industry-pr", "8 runs", "seed 0")
    expected = al.paper1.spearman_table(result_of(files, "paper1.run")["cells"])
    pd.testing.assert_frame_equal(table(files, "paper1-table4"), expected)
    expect(page.get_by_role("region", name="Table 4, part 1")).to_contain_text(f"{abs(expected['edge'][0]):.4f}")

    page.get_by_role("tab", name="Table 2").click()
    link = page.locator('a[href*="industry-pr"][href*="score=jaccard"]').first
    shown = re.search(r"\d\.\d{5}", link.inner_text())[0]
    wait_idle(page)
    assert any(shown.encode() in content for content in saved(page, suffixes=["tex"]).values())
    sentence = page.get_by_role("heading", name="of 24 assortativity cells").inner_text()
    link.click()
    page.wait_for_function("document.title.startsWith('Explore')")
    wait_idle(page)
    assert all(setting in page.url for setting in ("dataset=industry-pr", "score=jaccard", "loops=true"))
    turn_to(page, "Papers")
    page.get_by_role("tab", name="Altenburger").click()
    expect(page.get_by_role("heading", name="A method that shines")).to_be_visible()
    assert "paper=2" in page.url and "part=" not in page.url
    return sentence
