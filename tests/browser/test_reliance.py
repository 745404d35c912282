"""What `auto` relied on, in Chromium."""

from playwright.sync_api import expect

from tests.support.dashboard import visit


def test_a_browser_shows_the_caution(page, server):
    visit(page, server.url(dataset="karate", classifier="auto", ratio=0.2, runs=2))
    expect(page.get_by_role("heading", name="What Auto relied on")).to_be_visible()
    expect(page.get_by_text("the evidence can hardly be tested")).to_be_visible()
