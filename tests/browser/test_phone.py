"""Pages at a phone's width, with a finger for a mouse."""

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import guarded_page, visit

_OVERLAPS = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
    const buttons = boxes('[data-testid=stMain] :is([data-testid=stPopoverButton], .stDownloadButton button)');
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const bars = boxes('[data-testid=stDataFrame] [data-testid=stElementToolbarButtonContainer]');
    return [bars.length > 0, bars.filter((bar) => buttons.some((button) => meet(bar, button))).length];
}"""


@pytest.fixture
def phone(chromium):
    with guarded_page(chromium, width=390, height=800, is_mobile=True, has_touch=True) as page:
        yield page


def test_no_tables_toolbar_covers_a_button(phone, server):
    visit(phone, server.url("compare", dataset="karate", runs=2, ratios=0.5))
    assert phone.evaluate(_OVERLAPS) == [True, 0]


def test_a_link_to_the_second_paper_shows_its_title(phone, server):
    phone.goto(server.url("papers", paper=2))
    expect(phone.get_by_role("tab", name="Altenburger", selected=True)).to_be_in_viewport(ratio=0.99)


def test_a_lessons_picture_comes_before_its_next_button(phone, server):
    visit(phone, server.url("learn"))
    picture, button = (phone.locator(f".st-key-{key}").bounding_box() for key in ("lesson-picture", "next"))
    assert picture["y"] + picture["height"] <= button["y"]


def test_the_last_of_a_row_of_choices_is_on_the_screen(phone, server):
    visit(phone, server.url("predict", dataset="karate", classifier="vote1"))
    box = phone.locator(".st-key-tab").get_by_text("Your labels").bounding_box()
    assert box["x"] + box["width"] <= 390 - 16


def test_what_happened_to_the_edges_has_one_line_a_row(phone, server):
    visit(phone, server.url(dataset="karate", runs=2, ratios=""))
    rows = phone.locator("table").filter(has_text="Different classes").locator("tbody tr")
    expect(rows.filter(has_text="Deleted")).to_contain_text("4 (6.0%)")
    heights = [row.bounding_box()["height"] for row in rows.all()]
    assert max(heights) < 45
