"""The lesson in Chromium, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import guarded_page, turn_to, until
from tests.support.picture import Picture, in_url
from ui.learn import STEPS


def test_a_student_goes_through_it_and_opens_a_step_in_explore(opened):
    earlier = {"weight": "none", "seed": 5, "hide": "Officer", "runs": 2, "ratios": ""}
    opened("learn")
    picture = opened(dataset="karate", **earlier)
    page = picture.page
    turn_to(page, "Learn")
    images, finding = [], page.locator(".st-key-finding")
    for name, step in STEPS.items():
        expect(page.get_by_role("heading", name=step.title)).to_be_visible()
        picture.settle()
        images.append(tuple(picture.image()))
        if name == "voting":
            picture.click("24")
            expect(finding).to_contain_text("With 3 of 34 labels known")
            assert tuple(picture.image()) != images[-1]
            picture.click("24")
            expect(finding).to_contain_text("With 2 of 34 labels known")
            assert tuple(picture.image()) == images[-1]
            for node in ("24", "0", "33", "24"):
                picture.click(node)
            expect(picture.root.get_by_role("status")).to_contain_text("One label must stay")
            assert in_url(page)["voting_flip"] == ["24", "0", "33"]
        if name != "across":
            page.get_by_role("button", name="Next:").click()
    assert len(set(images)) == len(STEPS)

    page.get_by_text("When it hurts").click()
    expect(finding).to_contain_text("falls from 0.96 to 0.5")
    picture.settle()
    captions = picture.root.locator(".caption").all_inner_texts()
    page.get_by_role("link", name="Open this in Explore").click()
    expect(page.locator(".st-key-verdict")).to_contain_text("falls from 0.96 to 0.5")
    picture.settle()
    assert picture.root.locator(".caption").all_inner_texts() == captions
    assert not in_url(page).keys() & earlier.keys()
    expect(page.get_by_text("cannot be used here")).to_have_count(0)


def test_a_phone(chromium, server):
    with guarded_page(chromium, width=390, height=800, has_touch=True, device_scale_factor=3) as page:
        picture = Picture(page, server.url("learn", lesson="inference"))
        picture.root.scroll_into_view_if_needed()
        page.get_by_role("button", name="Next:").tap()
        expect(page.get_by_role("heading", name="When reweighting hurts")).to_be_in_viewport(ratio=1)
        picture.settle()

        picture.root.scroll_into_view_if_needed()
        box = picture.canvases.last.bounding_box()
        assert box["width"] > 300
        assert picture.canvases.last.evaluate("canvas => canvas.width") == pytest.approx(3 * box["width"], abs=3)
        fingers = page.context.new_cdp_session(page)

        def swipe(*paths):
            for at, points in enumerate(zip(*paths, strict=True)):
                touches = [{"x": x, "y": y} for x, y in points]
                kind = "touchMove" if at else "touchStart"
                fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
            fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        x, y = picture.places()["2"]
        swipe([(x - gap, y) for gap in range(20, 70, 10)], [(x + gap, y) for gap in range(20, 70, 10)])
        page.wait_for_url(lambda url: "harm_camera" in url)
        picture.press("Show the whole graph, and put dragged nodes back")
        swipe([(x, y + down) for down in range(0, 100, 10)])
        until(lambda: picture.canvases.last.bounding_box()["y"] > box["y"] + 40)
        picture.settle()
        assert in_url(page).keys() == {"lesson"}

        picture.root.scroll_into_view_if_needed()
        page.touchscreen.tap(*picture.places()["16"])
        expect(picture.card.locator("h4")).to_have_text("Node 16")
        expect(picture.card.locator("h4")).to_be_in_viewport()
        assert picture.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_card_leaves_room_for_both_pictures(opened):
    picture = opened("learn", lesson="harm", harm_node="31")
    expect(picture.card).to_be_visible()
    assert [canvas.bounding_box()["width"] > 400 for canvas in picture.canvases.all()] == [True, True]
