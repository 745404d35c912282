"""Sign-in in Chromium, against an OpenID provider on loopback."""

import re

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.dashboard import SERVE, free_port, running, visit, wait_idle
from tests.support.provider import provider, secrets_text, sign_in
from ui.server.shell import PAGES

PATHS = ["" if title == "Explore" else title.lower() for title in PAGES]
GATE = {"html", "heading", "markdown", "button", "alert", "empty"}
"""The kinds of element that the sign-in screen is made of."""


@pytest.fixture(scope="module")
def locked(chromium, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("host")
    (folder / "confidential.csv").write_text("source,target\na,b\n")
    with provider() as issuer:
        secrets = tmp_path_factory.mktemp("secrets") / "secrets.toml"
        secrets.write_text(secrets_text(issuer, f"http://127.0.0.1:{port}/", ["Ada@example.org"]))
        with running(SERVE, "--secrets", secrets, "--folder", folder, port=port) as server:
            yield server


@pytest.fixture
def frames(page):
    """Everything that the server sends this visitor, shown or not."""
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    return received


def assert_kept_out(page, server, frames, saying):
    # Backwards, so that the first request to a fresh server is a deep link, which bypasses app.py.
    for path in reversed(PATHS):
        visit(page, server.url(path, dataset="karate"))
        assert saying in page.get_by_test_id("stMain").inner_text()
        assert page.locator("[data-testid=stMain] [data-testid=stElementContainer]:visible").count() <= 4
    kinds = {ForwardMsg.FromString(frame).delta.new_element.WhichOneof("type") for frame in frames} - {None}
    assert "button" in kinds
    assert kinds <= GATE
    assert not any(b"confidential" in frame or b"Zachary" in frame for frame in frames)


def test_signed_out_sees_nothing_on_any_page(page, locked, frames):
    assert_kept_out(page, locked, frames, "Sign in to AssortLab")


def test_not_on_the_list_sees_nothing_on_any_page(page, locked, frames):
    page.goto(locked.url())
    sign_in(page, "eve@example.org")
    assert_kept_out(page, locked, frames, "is not on this server's list")


def test_a_listed_address_that_is_not_verified_is_kept_out(page, locked):
    page.goto(locked.url())
    sign_in(page, "ada@example.org", verified=False)
    wait_idle(page)
    assert "does not vouch" in page.get_by_test_id("stAlert").inner_text()
    assert not page.get_by_test_id("stSelectbox").count()


def test_allowed_sees_every_page_until_signing_out(page, locked):
    link = locked.url("predict", dataset="karate")
    visit(page, link)
    sign_in(page, "ada@example.org")
    page.wait_for_url(link)
    for path in PATHS:
        visit(page, locked.url(path, dataset="karate", runs=2, methods="chosen"))
        assert page.locator("[data-testid=stMain] [data-testid=stElementContainer]:visible").count() > 4
        assert not page.get_by_test_id("stAlertDynamicIcon").filter(has_text=re.compile("error|lock")).count()
        assert page.get_by_role("button", name="Sign out").count()
    page.get_by_role("button", name="Sign out").first.click()
    page.get_by_text("Sign in to AssortLab").wait_for()
    visit(page, locked.url("compare"))
    assert not page.get_by_test_id("stSelectbox").count()
