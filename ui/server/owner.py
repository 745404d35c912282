"""Whose projects a tab lists: an account's, a browser's, or all of them for whoever started the server."""

import hashlib
import json
import re
import time
from pathlib import Path
from secrets import compare_digest, token_hex

import streamlit as st

from . import auth, host, internals, workspace
from .visitor import Visitor

_SCRIPT = Path(__file__).with_name("owner.js").read_text("utf-8")
_KEY = "owner-secret"
_OLD_COOKIE = "assortlab_owner"
_TIMEOUT = 5
"""Seconds to wait for the browser's secret."""


def identify(asker: Visitor, *, lists_projects: bool) -> None:
    user = st.user.to_dict()
    asker.signed_in = bool(user.get("is_logged_in"))
    if asker.signed_in:
        # An address can change, and can pass to someone else. The provider's own id of the account cannot.
        identity = [user.get("iss"), user.get("sub") or user.get("email")]
    else:
        identity = [secret := _browser_secret(asker, lists_projects)]
        asker.is_host = auth.is_private() and compare_digest(secret, workspace.host_secret() or "")
    asker.owner = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def _browser_secret(asker: Visitor, lists_projects: bool) -> str:
    """A session starts with a new secret. A browser that has one already says so, which starts the page again."""
    state = st.session_state
    names_project = any(
        workspace.PROJECT in value for name in st.query_params for value in st.query_params.get_all(name)
    )
    runs_scripts = st.context.headers.get("User-Agent", "").startswith("Mozilla")
    awaited = "_secret" not in state and runs_scripts and (lists_projects or names_project)
    if _has_proof(asker):
        state["_secret"], state["_overrules"], awaited = workspace.host_secret(create=True), True, False
    elif not state.get("_overrules"):
        said = (state.get(_KEY) or {}).get("secret")
        known = (said, state.get("_secret"), st.context.cookies.get(_OLD_COOKIE), token_hex(32))
        state["_secret"] = next(each for each in known if re.fullmatch("[0-9a-f]{64}", str(each)))
    data = {"secret": state["_secret"], "overrules": state.get("_overrules", False), "awaited": awaited}
    st.components.v2.component("owner_secret", js=_SCRIPT)(key=_KEY, data=data, on_secret_change=lambda: None)
    deadline = time.monotonic() + _TIMEOUT
    while awaited and time.monotonic() < deadline:
        time.sleep(0.01)
        internals.stop_if_moved_on()
    return state["_secret"]


def _has_proof(asker: Visitor) -> bool:
    """Whether the address is the one that the terminal printed. Its token never stays in the address."""
    given = st.query_params.pop("token", None)
    if not auth.is_private():
        return False
    if not host.token():
        # `streamlit run app.py` runs nothing of ours before its first page.
        host.make_token()
        internals.print_link(host.token())
    if given is not None and not compare_digest(given.encode(), host.token().encode()):
        asker.failures.append(
            "This link is from an earlier start of the server. Open the one that its terminal shows now."
        )
        return False
    return given is not None
