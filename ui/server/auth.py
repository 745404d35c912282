"""Who may see the dashboard. Whenever the answer is in doubt, it is nobody."""

import re
from collections.abc import Mapping, Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

import assortlab as al

from . import host, internals, text

# Streamlit brings everyone back from the provider to the home page, so the tab itself remembers the link it opened.
_REMEMBER_LINK = "<script>sessionStorage.setItem('assortlab-link', location.href)</script>"
_FOLLOW_LINK = """<script>{
    const link = sessionStorage.getItem('assortlab-link');
    sessionStorage.removeItem('assortlab-link');
    if (link && link !== location.href) location.replace(link);
}</script>"""

_OPEN_TO_ALL = re.compile(r"accounts\.google\.com|9188040d-6c67-4c5b-b112-36a304b66dad")
"""The issuers of Google's accounts and of Microsoft's personal ones, which anyone can get."""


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


def is_private() -> bool:
    """Whether the server is for the machine it runs on alone, with neither sign-in nor `--public`."""
    return not host.is_public() and not {"auth", "access"} & (internals.secrets() or {}).keys()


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
    return all(map(is_loopback, names)) and is_loopback(headers.get("X-Forwarded-For", "localhost"))


def is_loopback(name: str | None) -> bool:
    try:
        return name == "localhost" or ip_address(name or "").is_loopback
    except ValueError:
        return False
