"""Who may see the dashboard, and whose projects are whose. Whenever the answer is in doubt, it is nobody."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from ipaddress import ip_address
from secrets import token_hex
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

import assortlab as al

from . import host, internals, settings, text
from .visitor import Visitor

# Streamlit brings everyone back from the provider to the home page, so the tab itself remembers the link it opened.
_REMEMBER_LINK = "<script>sessionStorage.setItem('assortlab-link', location.href)</script>"
_FOLLOW_LINK = """<script>{
    const link = sessionStorage.getItem('assortlab-link');
    sessionStorage.removeItem('assortlab-link');
    if (link && link !== location.href) location.replace(link);
}</script>"""

_OPEN_TO_ALL = re.compile(r"accounts\.google\.com|9188040d-6c67-4c5b-b112-36a304b66dad")
"""The issuers of Google's accounts and of Microsoft's personal ones, which anyone can get."""

_COOKIE = "assortlab_owner"
# The server reads cookies only when a tab connects. If another new tab has set this one meanwhile, connect again.
_KEEP_SECRET = """{{
    const given = '{secret}', kept = document.cookie.match(/(?:^|; ){cookie}=([0-9a-f]{{64}})(?:;|$)/)?.[1] ?? given;
    const secure = location.protocol === 'https:' ? '; secure' : '';
    document.cookie = `{cookie}=${{kept}}; max-age=${{400 * 86400}}; path=/; samesite=lax${{secure}}`;
    if (kept !== given && !sessionStorage.getItem('assortlab-reloaded')) {{
        sessionStorage.setItem('assortlab-reloaded', 'yes');
        location.reload();
    }}
}}"""


def admit() -> bool:
    """Whether this visitor may go on. If not, the page says why, or offers to sign in."""
    if (secrets := internals.secrets()) is None:
        raise al.InputError("The host's secrets file cannot be read, so nobody is let in.")
    if "auth" not in secrets and "access" not in secrets:
        if host.is_public() or _is_local():
            return True
        raise al.InputError(
            "This server is open only to the machine it runs on. To let others in, its host must set up sign-in, "
            "or start it with --public (or ASSORTLAB_PUBLIC=1)."
        )
    allowed, issuers = (secrets.get("access", {}).get(name, []) for name in ("allowed", "issuers"))
    if "auth" not in secrets or not (isinstance(allowed, list) and isinstance(issuers, list) and (allowed or issuers)):
        raise al.InputError(
            "Sign-in is only half set up: the host's secrets need [auth], and `allowed` or `issuers` under [access]."
        )
    user = st.user.to_dict()
    if not user.get("is_logged_in"):
        st.header("Sign in to AssortLab")
        st.write("This server is open to the people on its host's list.")
        providers = [
            name for name, part in secrets["auth"].items() if isinstance(part, Mapping) and "client_id" in part
        ]
        for provider in providers or [None]:
            label = f"Sign in with {text.markdown(provider)}" if provider else "Sign in"
            st.button(label, on_click=st.login, args=(provider,), type="primary")
        st.html(_REMEMBER_LINK, unsafe_allow_javascript=True)
        return False
    if reason := refusal(user, allowed, issuers):
        st.error(text.markdown(reason), icon=":material/lock:")
        st.button("Sign out", on_click=st.logout)
        return False
    st.sidebar.html(_FOLLOW_LINK, unsafe_allow_javascript=True)
    return True


def refusal(user: Mapping[str, Any], allowed: Sequence[str], issuers: Sequence[str] = ()) -> str | None:
    """Why a signed-in user is kept out, if they are.

    An entry `@lab.org` in `allowed` lets in that whole domain. One in `issuers` lets in everyone whom that
    organisation's provider signs in, whatever their address.
    """
    issuer = str(user.get("iss") or "").rstrip("/")
    if issuer and issuer in (str(entry).rstrip("/") for entry in issuers) and not _OPEN_TO_ALL.search(issuer):
        return None
    if not allowed:
        return f"This server does not let in accounts from {issuer or 'your provider'}. Ask its host."
    address = str(user.get("email") or "")
    # Some providers let anyone put any address on their account. Entra has its own claim for one that it vouches for.
    if "@" not in address or user.get("email_verified", user.get("xms_edov")) not in (True, "true", "1"):
        return "Your sign-in provider does not vouch for your email address, so this server cannot let you in."
    # Outside ASCII, lowering the case can turn one address into another.
    spelled = address.lower() if address.isascii() else address
    if {spelled, spelled[spelled.rindex("@") :]} & {str(entry).strip().lower() for entry in allowed}:
        return None
    return f"{address} is not on this server's list. Ask its host to add you."


def identify(asker: Visitor) -> None:
    """Find whose projects this tab lists: the account's, or else those of a secret that the browser keeps."""
    user = st.user.to_dict()
    asker.signed_in = bool(user.get("is_logged_in"))
    if asker.signed_in:
        # An address can change, and can pass to someone else. The provider's own id of the account cannot.
        identity = [user.get("iss"), user.get("sub") or user.get("email")]
    else:
        sent = str(st.context.cookies.get(_COOKIE))
        identity = [
            st.session_state.setdefault("_secret", sent if re.fullmatch("[0-9a-f]{64}", sent) else token_hex(32))
        ]
        settings.run_script(_KEEP_SECRET.format(cookie=_COOKIE, secret=identity[0]))
    asker.owner = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def offer_sign_out() -> None:
    if st.user.get("is_logged_in"):
        st.sidebar.button("Sign out", on_click=st.logout, type="tertiary", help=text.markdown(st.user.get("email")))


def _is_local() -> bool:
    """Whether the server listens on loopback only, and this request did not come through a proxy or another name."""
    headers = st.context.headers
    if not headers:  # No server at all, as under AppTest.
        return True
    addresses = (f"//{headers.get('Host', '')}", headers.get("Origin") or "//localhost")
    names = (st.get_option("server.address"), *(urlsplit(address).hostname for address in addresses))
    return all(map(_is_loopback, names)) and _is_loopback(headers.get("X-Forwarded-For", "localhost"))


def _is_loopback(name: str | None) -> bool:
    try:
        return name == "localhost" or ip_address(name or "").is_loopback
    except ValueError:
        return False
