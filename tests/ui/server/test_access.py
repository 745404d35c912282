"""The rules of who gets in, and what `assortlab serve` refuses to start."""

import re
import socket

import pytest

from assortlab.cli import build_parser, serve
from assortlab.errors import InputError
from tests.support.dashboard import ROOT, app_test
from tests.support.provider import secrets_text
from ui.server import auth, host

WHOLE = secrets_text("http://127.0.0.1:1", "http://127.0.0.1:2/", ["ada@example.org"])


@pytest.mark.parametrize(
    ("address", "admitted"),
    [
        ("ada@example.org", True),
        ("ADA@Example.org", True),
        ("anyone@kit.test", True),
        ("bob@example.org", False),
        ("ada@example.org.other.test", False),
        ("x@notkit.test", False),
        ("x@sub.kit.test", False),
        ("x@kit.test@other.test", False),
        ("x@\N{KELVIN SIGN}it.test", False),
        ("", False),
    ],
)
def test_the_list_names_addresses_and_whole_domains(address, admitted):
    user = {"email": address, "email_verified": True}
    assert (auth.refusal(user, [" Ada@example.org", "@kit.test"]) is None) == admitted


@pytest.mark.parametrize("claim", [{}, {"email_verified": False}, {"email_verified": "false"}])
def test_an_address_counts_only_if_the_provider_has_verified_it(claim):
    assert "does not vouch" in auth.refusal({"email": "ada@example.org"} | claim, ["ada@example.org"])


ENTRA = "https://login.microsoftonline.com/{}/v2.0"
OURS, PERSONAL = (
    ENTRA.format("aaaabbbb-0000-cccc-1111-dddd2222eeee"),
    ENTRA.format("9188040d-6c67-4c5b-b112-36a304b66dad"),
)
OKTA, GOOGLE = "https://lab.okta.com", "https://accounts.google.com"


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"iss": OURS}, True),
        ({"iss": OKTA, "email": "bob@other.test"}, True),
        ({"iss": OKTA + ".other.test", "email": "ada@example.org"}, False),
        ({"iss": ENTRA.format("other"), "email": "ada@example.org", "preferred_username": "ada@example.org"}, False),
        ({"iss": ENTRA.format("other"), "email": "ada@example.org", "xms_edov": False}, False),
        ({"iss": ENTRA.format("other"), "email": "ada@example.org", "xms_edov": True}, True),
        ({"iss": ENTRA.format("other"), "email": "bob@example.org", "xms_edov": True}, False),
        ({"iss": PERSONAL}, False),
        ({"iss": GOOGLE, "email": "bob@other.test", "email_verified": True}, False),
        ({}, False),
    ],
)
def test_entra_and_okta_get_in_by_their_issuer_or_by_an_address_that_entra_vouches_for(claims, admitted):
    assert (auth.refusal(claims, ["ada@example.org"], [OURS, OKTA + "/", GOOGLE, PERSONAL, ""]) is None) == admitted


@pytest.mark.parametrize(
    "secrets",
    [
        {"auth": {"client_id": "x"}},
        {"auth": {"client_id": "x"}, "access": {"allowed": []}},
        {"auth": {"client_id": "x"}, "access": {"allowed": "ada@example.org"}},
        {"auth": {"client_id": "x"}, "access": {"issuers": "https://lab.okta.com"}},
        {"access": {"allowed": ["ada@example.org"]}},
    ],
)
def test_half_a_set_up_lets_nobody_in_even_on_a_public_server(secrets, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_PUBLIC", "1")
    app = app_test(run=False)
    app.secrets.update(secrets)
    app.user = {"is_logged_in": True, "email": "ada@example.org", "email_verified": True}
    app.run()
    assert "half set up" in app.error[0].value
    assert not app.selectbox


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Works out the server's command without starting it or opening any port but loopback's."""
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    listen = socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda address, **_: listen(("127.0.0.1", address[1])))
    return lambda *words: serve.prepare(build_parser().parse_args(["serve", *map(str, words)]))


def test_loopback_is_the_default(prepare):
    command, environment = prepare()
    assert "--server.address=127.0.0.1" in command
    assert "ASSORTLAB_PUBLIC" not in environment


def test_the_host_says_whether_projects_are_stored_and_may_list_issuers_alone(prepare, tmp_path):
    (tmp_path / "s.toml").write_text(WHOLE.replace("allowed =", "issuers ="))
    assert prepare("--secrets", "s.toml", "--no-store-projects")[1]["ASSORTLAB_STORE_PROJECTS"] == "0"
    assert prepare("--public", "--store-projects")[1]["ASSORTLAB_STORE_PROJECTS"] == "1"


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "lab.example.org"])
def test_beyond_loopback_takes_sign_in_or_public(prepare, tmp_path, address):
    with pytest.raises(InputError, match="--public"):
        prepare("--host", address)
    assert prepare("--host", address, "--public")[1]["ASSORTLAB_PUBLIC"] == "1"
    (tmp_path / "s.toml").write_text(WHOLE)
    assert f"--secrets.files={tmp_path.resolve() / 's.toml'}" in prepare("--host", address, "--secrets", "s.toml")[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WHOLE.partition("[access]")[0], "allowed ="),
        (WHOLE.replace("client_secret", "secret"), "client_secret"),
        (WHOLE.replace("[auth]", "[auth"), "cannot be read"),
        ("", "redirect_uri"),
    ],
    ids=["no list", "no secret", "broken", "empty"],
)
def test_a_faulty_secrets_file_stops_the_start(prepare, tmp_path, content, message):
    (tmp_path / "s.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        prepare("--secrets", "s.toml")


def test_a_port_in_use_and_a_missing_folder_get_a_message(prepare):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen"):
        prepare("--port", taken.getsockname()[1])
    with pytest.raises(InputError, match="not a folder"):
        prepare("--folder", "absent")
    with pytest.raises(InputError, match="65535"):
        prepare("--port", 70000)


def test_the_manuals_container_has_more_memory_than_the_server_may_use(monkeypatch):
    limits = re.findall(r"--memory (\d+)g(.*)", (ROOT / "docs/guide/hosting.md").read_text("utf-8"))
    assert limits
    for gigabytes, rest in limits:
        for variable, value in re.findall(r"-e (\w+)=(\d+)", rest):
            monkeypatch.setenv(variable, value)
        assert host.job_bytes() + host.cache_bytes() + host.visitor_bytes() + 1e9 < int(gigabytes) * 2**30
