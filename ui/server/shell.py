"""What every page shares: navigation, sign-in, settings, plugins and how errors are shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import streamlit as st

import assortlab as al

from . import auth, cache, departures, host, internals, jobs, owner, settings, text, visitor
from .internals import Page
from .launch import ROOT


class Entry(NamedTuple):
    script: str
    icon: str
    purpose: str


PAGES = {
    "Explore": Entry("app.py", "explore", "Does this reweighting help on this graph?"),
    "Data": Entry("pages/data.py", "database", "Upload a graph, generate one, or browse the catalogue."),
    "Predict": Entry("pages/predict.py", "label", "Label the unlabelled nodes, and see how far to trust the labels."),
    "Compare": Entry("pages/compare.py", "grid_view", "Every score against every classifier."),
    "Transfer": Entry("pages/transfer.py", "swap_horiz", "Train on one network and test on another."),
    "Papers": Entry("pages/papers.py", "article", "The two papers' results, computed again beside the published ones."),
    "Learn": Entry("pages/learn.py", "school", "A guided lesson of about ten minutes."),
}

_KEYBOARD_SCRIPT = (ROOT / "ui" / "server" / "keyboard.js").read_text("utf-8")
_routed: ContextVar[bool] = ContextVar("routed", default=False)


def home(draw: Callable[[], None]) -> None:
    """For app.py, which Streamlit runs for every address: run the page asked for, and `draw` if that is Explore."""
    if _routed.get():
        with page("Explore"):
            draw()
        return
    token = _routed.set(True)
    try:
        _navigation().run()
    finally:
        _routed.reset(token)


@contextmanager
def page(title: str) -> Iterator[None]:
    """The set-up around a page. Each page calls it itself, since a deep link on a fresh server bypasses app.py."""
    st.set_page_config(page_title=f"{title} · AssortLab", layout="wide")
    if not _routed.get():
        with internals.keeping_widget_ids():
            _navigation()
    internals.stay_offline()
    internals.keep_uploads_in_memory()
    internals.make_addresses_secret()
    st.logo(ROOT / "ui" / "logo.svg", icon_image=ROOT / "ui" / "icon.svg")
    st.html(ROOT / "ui" / "style.css")
    ready = False
    with messages():
        asker = visitor.this()
        departures.watch(asker)
        if auth.admit():
            if host.plugins():
                al.plugins.load(host.plugins())
            ready = True
    if not ready:
        st.stop()
    asker.picked.clear()
    asker.projects = frozenset()
    owner.identify(asker, lists_projects=title == "Data")
    settings.run_script(_KEYBOARD_SCRIPT)
    settings.restore(title)
    with st.container():
        for failure in asker.failures:
            st.error(text.markdown(failure), icon=":material/error:")
        asker.failures.clear()
    try:
        with jobs.page_run(), messages():
            yield
    finally:
        cache.measure_again(asker)
    settings.publish()
    auth.offer_sign_out()


@contextmanager
def messages() -> Iterator[None]:
    """Show bad input as a message. A fragment or a dialog needs its own, because it reruns without its page."""
    try:
        yield
    except (al.InputError, jobs.OutOfTime) as error:
        st.error(text.markdown(error), icon=":material/error:")
    except MemoryError:
        st.error("The server ran out of memory. Try a smaller graph or fewer runs.", icon=":material/error:")
    except visitor.Waiting:
        pass


def open_page(title: str, **changes: object) -> None:
    """Go to a page with the graph and exactly these settings, or without any, those that it last had."""
    st.switch_page(_page(title), query_params=settings.link_to(title, **changes))


def link(title: str, label: str, **changes: object) -> None:
    """A link to where `open_page` goes."""
    st.page_link(_page(title), label=label, query_params=settings.link_to(title, **changes))


def _page(title: str) -> Page:
    script, icon, purpose = PAGES[title]
    return st.Page(ROOT / script, title=title, icon=f":material/{icon}:", default=title == "Explore", help=purpose)


def _navigation() -> Page:
    # First, or the browser would fetch the page's own icon from Google.
    st.set_page_config(page_icon=ROOT / "ui" / "icon.svg")
    return st.navigation([_page(title) for title in PAGES], position="top")
