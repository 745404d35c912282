"""A project's life in Chromium: made, corrected, labelled in two tabs, through a crash, shared and taken back."""

import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, free_port, guarded_page, running, visit, wait_idle
from tests.support.files import contents

# The reader takes the first two columns for the ends, but the second says where the two met.
EDGES = "source,host,friend\nann,ann,bo\nann,ann,cy\nbo,ann,cy\ncy,bo,di\ndi,bo,eve\ndi,bo,fay\neve,bo,fay\n"
NODES = "id,team\nann,sales\nbo,sales\ncy,\ndi,design\neve,design\nfay,\n"
QUICK = {"classifier": "vote1"}


def drop(page, box, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode() if isinstance(text, str) else text}
    page.locator("input[type=file]").nth(box).set_input_files(file)


def label(page, value):
    page.bring_to_front()
    # A list closes when the page scrolls, so the scrolling must be over before it opens.
    page.locator(".st-key-node-label").evaluate("box => box.scrollIntoView({block: 'center'})")
    wait_idle(page)
    choose(page, "node-label", value)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("button", name="Remove", exact=True)).to_be_visible()


def downloaded(page, folder):
    if (menu := page.locator(".st-key-downloading button:visible")).count():
        menu.first.click()
    with page.expect_download() as arrival:
        page.locator(".st-key-download-project button:visible").click()
    arrival.value.save_as(path := folder / arrival.value.suggested_filename)
    page.keyboard.press("Escape")
    return al.load(path)


@pytest.fixture
def start(tmp_path):
    """Leaving the server's block kills it without warning."""
    port = free_port()
    return lambda: running(env={"ASSORTLAB_PROJECTS": tmp_path / "projects"}, port=port)


def test_a_tab_that_stays_open_keeps_its_projects_through_restarts(page, start):
    with start() as server:
        visit(page, server.url("data"))
        drop(page, 0, "staff.csv", EDGES)
        expect(page.get_by_test_id("stSidebar").get_by_role("button", name="staff")).to_be_visible()
        visit(page, page.url)
    with start():
        # The first click only starts a new session.
        for _ in range(2):
            wait_idle(page)
            page.get_by_role("button", name="Make a copy").click()
        expect(page.get_by_test_id("stSidebar").get_by_role("button", name="staff 2")).to_be_visible()
        page.goto("about:blank")


def test_everything_outlives_a_crash_and_others_see_it_only_while_it_is_shared(page, chromium, start, tmp_path):
    with start() as server:
        visit(page, server.url("data"))
        expect(page.get_by_text("only this browser can open them")).to_be_visible()
        drop(page, 0, "staff.csv", EDGES)
        drop(page, 1, "people.csv", NODES)
        expect(page.get_by_text("people.csv: 6 rows")).to_be_visible()
        wait_idle(page)
        address = page.url
        choose(page, "import_target", "friend")
        expect(page.get_by_text("6 nodes and 7 edges")).to_be_visible()
        assert page.url == address
        key = page.evaluate("new URLSearchParams(location.search).get('dataset')")

        # Both are open before either saves.
        second = page.context.new_page()
        for tab, node in ((page, "cy"), (second, "fay")):
            visit(tab, server.url("predict", dataset=key, node=node, **QUICK))
        label(page, "sales")
        label(second, "design")
        second.close()
        page.goto("about:blank")

    with start() as server, guarded_page(chromium) as other:
        visit(page, server.url("data"))
        page.get_by_test_id("stSidebar").get_by_role("button", name="staff").click()
        expect(page.locator(".st-key-import_target input")).to_have_value("friend")
        wait_idle(page)
        assert page.url == address
        graph = downloaded(page, tmp_path)
        assert (graph.edge_count, list(graph.label_names)) == (7, ["sales"] * 3 + ["design"] * 3)

        refusal = other.get_by_text("belongs to another browser and is not shared")
        visit(other, address)
        expect(refusal).to_be_visible()
        assert "staff" not in other.locator("body").inner_text()

        # By keyboard, which must reach into the popover.
        page.locator(".st-key-sharing button:visible").press("Enter")
        expect(page.get_by_role("button", name="Share a read-only link")).to_be_visible()
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Share a read-only link")).to_be_focused()
        page.keyboard.press("Enter")
        other.goto(page.get_by_test_id("stPopoverBody").locator("code").inner_text().replace("/?", "/data?"))
        expect(other.get_by_text("shared with you to read")).to_be_visible()
        wait_idle(other)
        assert contents(downloaded(other, tmp_path)) == contents(graph)

        page.get_by_role("button", name="Take the link back").click()
        expect(page.get_by_role("button", name="Share a read-only link")).to_be_visible()
        other.get_by_role("button", name="Make a copy").first.click()
        expect(refusal.first).to_be_visible()
        wait_idle(other)
        assert "staff" not in other.locator("body").inner_text()
