"""Settings that live in the URL. The graph is shared by all pages, and any other setting belongs to one page.

Streamlit's own `bind="query-params"` falls back to the default in silence when a link holds a bad value, and forgets
a page's settings on leaving it. Here the session keeps every setting as text, and the URL mirrors the open page's.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from . import internals, text

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)
Widget = Callable[..., Any]
Options = Sequence[str] | Mapping[str, str]
"""The values to choose from, or a title for each."""
Parameters = dict[str, list[str]]

READING = ("weight", "log_weights", "layers", "class", "bins", "missing", "features", "directions", "edges_before")
"""The settings that say how a graph's files are read."""
SHARED = ("dataset", "loops", *READING)
"""The settings that say which graph is open."""
_SLOW_WORK = (
    *("all_scores", "all_columns", "shuffle", "strengths", "compare_predictions"),
    *("check_all", "by_source", "try_score", "every_score", "suggest"),
)
"""Switches that start optional work, which on another graph may take far longer."""
_RANKING = ("like", "sought", "set", "picking", "threshold")
_OF_ONE_GRAPH = (
    *READING,
    *_SLOW_WORK,
    "backtest",
    "split",
    "node",
    "edge",
    "only",
    "hide",
    "camera",
    "pins",
    *_RANKING,
)
"""The settings that mean nothing on another graph."""
_AFRESH = "afresh"
"""Marks a link to the open page, which could not otherwise be told from an address that lags behind the settings."""
_HISTORY_SCRIPT = Path(__file__).with_name("history.js").read_text("utf-8")


@dataclass
class _Settings:
    page: str = ""
    values: Parameters = field(default_factory=dict)
    last_seen: dict[str, Parameters] = field(default_factory=dict)
    """Each page's settings when the visitor left it."""
    unconfirmed: set[str] = field(default_factory=set)
    """Changed here, while the browser may still send its old URL."""
    notices: list[str] = field(default_factory=list)
    notice_area: internals.DeltaGenerator | None = None


def _settings() -> _Settings:
    return st.session_state.setdefault("_settings", _Settings())


def restore(page: str) -> None:
    """Start a run: take in what the URL says, or after a turn of the page what that page last had."""
    settings, in_url = _settings(), _in_url()
    is_link = in_url.pop(_AFRESH, None) is not None
    if is_link or internals.went_back() or page != settings.page:
        settings.last_seen[settings.page] = settings.values
        # Only the navigation arrives without settings. A link or a step of history says them all.
        settings.values = in_url if in_url or internals.went_back() else link_to(page)
        settings.page, settings.unconfirmed, settings.notices = page, set(), []
    settings.unconfirmed = {name for name in settings.unconfirmed if in_url.get(name) != settings.values.get(name)}
    settings.values = settings.values | _without(in_url, settings.unconfirmed)
    publish()
    run_script(_HISTORY_SCRIPT)
    settings.notice_area = st.container()
    for notice in settings.notices:
        settings.notice_area.warning(notice, icon=":material/link_off:")


def run_script(script: str) -> None:
    """Run our own JavaScript in the page, once and whenever its text changes. style.css gives it no room."""
    st.html(f'<span class="script"></span><script>{script}</script>', unsafe_allow_javascript=True)


def _in_url() -> Parameters:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _without(parameters: Parameters, names: Container[str]) -> Parameters:
    return {name: values for name, values in parameters.items() if name not in names}


def publish() -> None:
    """Make the URL say what the settings are."""
    if _in_url() != _settings().values:
        st.query_params.from_dict(_settings().values)


def as_text(value: object) -> list[str]:
    """A value as the URL holds it. A list repeats its parameter."""
    if isinstance(value, list | tuple):
        return [part for item in value for part in as_text(item)] or [""]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def _changed(parameters: Parameters, changes: Mapping[str, object]) -> Parameters:
    return _without(parameters, changes) | {name: as_text(new) for name, new in changes.items() if new is not None}


def current(**changes: object) -> Parameters:
    """This page's settings as URL parameters, with these changed; None leaves one out."""
    return _changed(_settings().values, changes)


def link_to(page: str, /, **changes: object) -> Parameters:
    """The URL parameters of a link: the graph and exactly these settings, or without any, those that the page had.

    A link that names a dataset opens it as it is usually read.
    """
    settings = _settings()
    graph = {name: values for name, values in settings.values.items() if name in SHARED}
    if changes:
        marked = changes | {_AFRESH: 1} if page == settings.page else changes
        return _changed({} if "dataset" in changes else graph, marked)
    own = settings.values if page == settings.page else settings.last_seen.get(page, {})
    same_graph = own.get("dataset") == graph.get("dataset")
    return graph | _without(own, SHARED if same_graph else SHARED + _OF_ONE_GRAPH)


def write(name: str, value: object) -> None:
    """Change a setting, from a callback or before its widget is drawn. None returns it to its default."""
    changes = {name: value}
    if name == "dataset" and current(**changes) != current():
        changes |= dict.fromkeys(_OF_ONE_GRAPH)
    elif name in ("class", "bins"):
        changes["hide"] = None
    _apply(changes)


def rename_graph(key: str) -> None:
    """The open graph goes on under another key, as a project made from it does, and so keeps its view."""
    _apply({"dataset": key} | dict.fromkeys(READING))


def _apply(changes: Mapping[str, object]) -> None:
    settings = _settings()
    settings.values = current(**changes)
    settings.unconfirmed |= changes.keys()
    settings.notices.clear()


def read(name: str, default: Value, parse: Callable[[str], Value]) -> Value:
    """The setting's value. If `parse` raises ValueError, the visitor is told why and gets the default."""
    return read_list(name, default, lambda values: parse(values[-1]))


def read_list(name: str, default: Value, parse: Callable[[list[str]], Value]) -> Value:
    """Like `read`, for a parameter that may be repeated."""
    settings = _settings()
    if name not in settings.values:
        return default
    try:
        return parse(settings.values[name])
    except ValueError as error:
        given = ", ".join(settings.values.pop(name))
        settings.unconfirmed.add(name)
        instead = ", ".join(as_text(default)) if default not in (None, "", []) else "the default"
        notice = f"The setting {name}={given[:80]} cannot be used here. {str(error)[:300]} Showing {instead} instead."
        settings.notices.append(text.markdown(notice))
        (settings.notice_area or st).warning(settings.notices[-1], icon=":material/link_off:")
        return default


def show(
    widget: Widget, label: str, key: str, value: Value, *, on_change: Callable[[Any], object], **details: Any
) -> Value:
    """Draw a widget that holds `value`, and hand what the visitor changes it to over to `on_change`."""
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: on_change(st.session_state[key]), **details)
    publish()
    return value


def _setting(widget: Widget, label: str, name: str, value: Value, **details: Any) -> Value:
    return show(widget, label, name, value, on_change=lambda new: write(name, new), **details)


def one_of(options: Options, given: str) -> str:
    """A parser for `read`. Letter case counts only where it tells two options apart."""
    for option in sorted(options, key=lambda option: option != given):
        if option.casefold() == given.strip().casefold():
            return option
    raise ValueError(f"Choose from {', '.join(options)}." if len(options) <= 12 else "It is not among the choices.")


def on_or_off(given: str) -> bool:
    return one_of(("true", "false", "1", "0"), given) in ("true", "1")


def number_from(low: Number, high: Number) -> Callable[[str], Number]:
    """A parser for `read`, of whole numbers if `low` is one."""
    kind = type(low)

    def parse(given: str) -> Number:
        with suppress(ValueError):
            if low <= kind(given) <= high:
                return kind(given)
        raise ValueError(f"It must be a {'whole ' if kind is int else ''}number from {low:,} to {high:,}.")

    return parse


def _listed(options: Options) -> dict[str, Any]:
    return {"options": list(options)} | ({"format_func": options.get} if isinstance(options, Mapping) else {})


def choice(
    name: str, label: str, options: Options, *, default: str | None = None, widget: Widget | None = None, **details: Any
) -> str:
    """One of `options`, by default the first, in a select box or another widget that takes `options`."""
    value = read(name, next(iter(options)) if default is None else default, lambda given: one_of(options, given))
    if widget in (st.pills, st.segmented_control):
        # Otherwise the last options may lie beyond the edge of a phone's screen.
        details = {"required": True, "wrap": True} | details
    return _setting(widget or st.selectbox, label, name, value, **_listed(options) | details)


def choices(name: str, label: str, options: Options, *, default: Sequence[str], **details: Any) -> list[str]:
    """Any number of `options`."""
    values = read_list(name, list(default), lambda given: [one_of(options, one) for one in given if one])
    return _setting(st.multiselect, label, name, list(dict.fromkeys(values)), **_listed(options) | details)


def number(
    name: str, label: str, *, low: Number, high: Number, default: Number, widget: Widget | None = None, **details: Any
) -> Number:
    """A number from `low` to `high`: a whole one if `default` is."""
    kind = type(default)
    value = read(name, default, number_from(kind(low), kind(high)))
    bounds = {"min_value": kind(low), "max_value": kind(high)}
    return _setting(widget or st.number_input, label, name, value, **bounds | details)


def switch(name: str, label: str, *, default: bool = False, **details: Any) -> bool:
    """On or off."""
    return _setting(st.toggle, label, name, read(name, default, on_or_off), **details)
