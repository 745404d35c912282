"""Sign-in in Chromium, against an OpenID provider on loopback."""

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.client import Client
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


def same_visitor(page, server, **options):
    """Loading each page in Chromium would take most of a minute, so its cookies go to a client without a browser."""
    return Client(
        server.port, cookies={cookie["name"]: cookie["value"] for cookie in page.context.cookies()}, **options
    )


def assert_kept_out(page, server, saying):
    frames = []
    # Backwards, so that the first request to a fresh server is a deep link, which bypasses app.py.
    for path in reversed(PATHS):
        with same_visitor(page, server, on_frame=frames.append) as client:
            client.visit(path, dataset="karate")
            assert saying in " ".join(client.words())
            assert len(client.find(*GATE - {"html", "empty"})) <= 4
    kinds = {ForwardMsg.FromString(frame).delta.new_element.WhichOneof("type") for frame in frames} - {None}
    assert "button" in kinds
    assert kinds <= GATE
    assert not any(b"confidential" in frame or b"Zachary" in frame for frame in frames)


def test_signed_out_or_not_on_the_list_sees_nothing_on_any_page(page, locked):
    assert_kept_out(page, locked, "Sign in to AssortLab")
    page.goto(locked.url())
    sign_in(page, "eve@example.org")
    page.get_by_text("is not on this server's list").wait_for()
    assert_kept_out(page, locked, "is not on this server's list")


def test_a_listed_address_that_is_not_verified_is_kept_out(page, locked):
    page.goto(locked.url())
    sign_in(page, "ada@example.org", verified=False)
    wait_idle(page)
    assert "does not vouch" in page.get_by_test_id("stAlert").inner_text()
    assert not page.get_by_test_id("stSelectbox").count()


def test_allowed_sees_every_page_until_signing_out(page, locked):
    link = locked.url("data", dataset="karate")
    visit(page, link)
    sign_in(page, "ada@example.org")
    page.wait_for_url(link)
    page.get_by_text("only your account can open them").wait_for()
    for path in PATHS:
        with same_visitor(page, locked) as client:
            client.visit(path, dataset="karate", runs=2, classifier="vote1")
            assert len(client.elements) > 8
            assert not client.errors()
            assert "Sign out" in [button.label for button in client.find("button")]
    page.get_by_role("button", name="Sign out").first.click()
    page.get_by_text("Sign in to AssortLab").wait_for()
    assert_kept_out(page, locked, "Sign in to AssortLab")
