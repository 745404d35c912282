"""From a pasted list to a confirmed candidate and a report, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import visit, wait_idle
from tests.support.picture import Picture

FLY = al.load("fly-left")
EXAMPLES = ["L125", "L130", "L135", "L140", "L148", "L150"]

_NAMES_BESIDE = """root => {
    const [pane, sheet, names] = [root.view.panes[0], document.createElement("canvas"), []];
    const context = sheet.getContext("2d");
    context.strokeText = (name, left, row) => names.push([name, left, left + context.measureText(name).width, row]);
    pane.draw(sheet, 1);
    return [names, [...pane.frame.x].map((x, node) => [x, pane.frame.y[node]]), pane.frame.radius];
}"""


def rows(page):
    """The first cells of the list, from the table that the grid keeps for screen readers."""
    return page.locator(".st-key-candidates table tbody tr")


def reject_first_row(page):
    """The grid is a canvas. This is where its button lies in a window of the usual width."""
    box = page.locator(".st-key-candidates canvas").first.bounding_box()
    page.mouse.move(box["x"] + 440, box["y"] + 48)
    page.mouse.click(box["x"] + 442, box["y"] + 48, delay=50)


def test_paste_examples_confirm_a_candidate_and_send_the_report(page, server, tmp_path):
    visit(page, server.url("predict", dataset="fly-left"))
    page.get_by_text("More of one kind").click()
    page.get_by_text("My own examples").click()
    page.get_by_role("textbox", name="Paste their ids").fill(", ".join([*EXAMPLES, "<img src=x onerror=alert(1)>"]))
    page.get_by_role("button", name="Save the examples").click()
    expect(page.get_by_text("1 id named no node: '<img src=x onerror=alert(1)>'")).to_be_visible()
    expect(page.get_by_text("If the cases still to be found are like your examples")).to_be_visible()
    wait_idle(page)
    best = al.rank(FLY, positives=EXAMPLES)["node"][0]
    expect(rows(page).first.locator("td").nth(1)).to_have_text(best)

    picture = Picture(page)
    picture.root.scroll_into_view_if_needed()
    picture.click(best)
    expect(picture.card).to_contain_text("Candidate 1. Linked")
    page.get_by_role("button", name=f"Confirm {best}").click()
    expect(page.get_by_text("You have confirmed 1 and rejected 0")).to_be_visible()

    page.reload()
    expect(page.get_by_text("You have confirmed 1 and rejected 0")).to_be_visible()
    wait_idle(page)
    second = al.rank(FLY, positives=EXAMPLES, confirmed=[best])["node"][0]
    reject_first_row(page)
    expect(page.get_by_text("You have confirmed 1 and rejected 1")).to_be_visible()
    wait_idle(page)
    expected = al.rank(FLY, positives=EXAMPLES, confirmed=[best], rejected=[second])["node"]
    expect(rows(page).first.locator("td").nth(1)).to_have_text(expected[0])
    with page.expect_download() as arrival:
        page.get_by_role("button", name="Report").locator("visible=true").click()
    arrival.value.save_as(report := Path(tmp_path, "report.html"))
    page.goto(report.as_uri())
    expect(page.locator("tbody tr").first.locator("td").nth(1)).to_have_text(expected[0])
    expect(page.get_by_text(f"1 confirmed: {best}.")).to_be_visible()


def test_no_name_is_written_over_another_node(page, server):
    page.set_viewport_size({"width": 390, "height": 768})
    picture = Picture(page, server.url("predict", dataset="fly-left", goal="more"))
    names, places, radius = picture.root.evaluate(_NAMES_BESIDE)
    covering = {
        name for name, left, right, row in names for x, y in places if left < x < right and abs(y - row) < radius
    }
    assert len(names) > len(places) / 2 and not covering
