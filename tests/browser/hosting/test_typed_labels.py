"""The list of nodes to label, in Chromium: what is typed stays, and a refusal is seen."""

from playwright.sync_api import expect

from tests.browser.hosting.test_projects import drop
from tests.support.dashboard import ROOT, visit, wait_idle


def test_a_typed_label_outlasts_other_rows_and_tabs_and_a_refused_list_says_so_in_view(page, server):
    visit(page, server.url("data"))
    drop(page, 0, "edges.csv", (ROOT / "sample_data/fly-left-edges.csv").read_text())
    drop(page, 1, "nodes.csv", (ROOT / "examples/fly-some-types.csv").read_text())
    expect(page.get_by_text("is ready")).to_be_visible()
    key = page.evaluate("new URLSearchParams(location.search).get('dataset')")
    visit(page, server.url("predict", dataset=key, tab="next"))

    part = page.locator(".st-key-labelling")
    part.evaluate("part => part.scrollIntoView({block: 'center'})")
    wait_idle(page)
    part.locator(".dvn-scroller").first.click(position={"x": 30, "y": 50})
    for step in ("ArrowRight", "Enter"):
        page.keyboard.press(step, delay=200)
    page.get_by_role("option", name="Kenyon cell").click()
    unsaved = part.get_by_text("1 label not saved yet")
    expect(unsaved).to_be_visible()
    part.locator(".st-key-count input").fill("5")
    page.keyboard.press("Enter")
    wait_idle(page)
    for tab in ("Your labels", "Label next"):
        part.get_by_text(tab, exact=True).click()
        wait_idle(page)
    expect(unsaved).to_be_visible()
    part.get_by_role("button", name="Save these labels").click()
    expect(part.get_by_role("button", name="Undo 1 label")).to_be_visible()
    wait_idle(page)

    part.get_by_role("button", name="Upload it filled in").click()
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"node,label\nnobody,x\n"}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(part.get_by_test_id("stAlert").filter(has_text="nobody")).to_be_visible()
    expect(page.get_by_text("nobody").last).to_be_in_viewport()
