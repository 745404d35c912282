"""Settings that live in the URL and survive a change of page.

Streamlit's own `bind="query-params"` falls back to the default in silence when a link holds a bad value, and forgets
a page's settings on leaving it. Here the session keeps every setting as text, and the URL mirrors it.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from . import text

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)
Widget = Callable[..., Any]
Options = Sequence[str] | Mapping[str, str]
"""The values to choose from, or a title for each."""


@dataclass
class _Settings:
    values: dict[str, list[str]] = field(default_factory=dict)
    unconfirmed: set[str] = field(default_factory=set)
    """Changed here, while the browser may still send its old URL."""
    page: str = ""
    entered_bare: set[str] = field(default_factory=set)
    """The navigation leaves these pages in the browser's history without their settings."""
    notices: list[str] = field(default_factory=list)
    notice_area: DeltaGenerator | None = None


def _settings() -> _Settings:
    return st.session_state.setdefault("_settings", _Settings())


def restore(page: str) -> None:
    """Start a run: take in what the URL says, and put back in it what a change of page removed."""
    settings, context = _settings(), get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    in_url = _in_url()
    if went_back and (in_url or page not in settings.entered_bare):
        settings.values.clear()
    elif page != settings.page and settings.values and not in_url:
        settings.entered_bare.add(page)
    if went_back or page != settings.page:
        settings.page, settings.unconfirmed, settings.notices = page, set(), []
    settings.unconfirmed = {name for name in settings.unconfirmed if in_url.get(name) != settings.values.get(name)}
    settings.values |= {name: values for name, values in in_url.items() if name not in settings.unconfirmed}
    publish()
    settings.notice_area = st.container()
    for notice in settings.notices:
        settings.notice_area.warning(notice, icon=":material/link_off:")


def _in_url() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def publish() -> None:
    """Make the URL say what the settings are."""
    if _in_url() != _settings().values:
        st.query_params.from_dict(_settings().values)


def as_text(value: object) -> list[str]:
    """A value as the URL holds it. A list repeats its parameter."""
    if isinstance(value, list | tuple):
        return [part for item in value for part in as_text(item)] or [""]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def current(**changes: object) -> dict[str, list[str]]:
    """Every setting as URL parameters, with these changed; None leaves one out."""
    kept = {name: values for name, values in _settings().values.items() if name not in changes}
    return kept | {name: as_text(value) for name, value in changes.items() if value is not None}


def write(name: str, value: object) -> None:
    """Change a setting, from a callback or before its widget is drawn. None returns it to its default."""
    settings = _settings()
    settings.values = current(**{name: value})
    settings.unconfirmed.add(name)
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


def _listed(options: Options) -> dict[str, Any]:
    return {"options": list(options)} | ({"format_func": options.get} if isinstance(options, Mapping) else {})


def choice(
    name: str, label: str, options: Options, *, default: str | None = None, widget: Widget | None = None, **details: Any
) -> str:
    """One of `options`, by default the first, in a select box or another widget that takes `options`."""
    value = read(name, next(iter(options)) if default is None else default, lambda given: one_of(options, given))
    if widget in (st.pills, st.segmented_control):
        details = {"required": True} | details
    return _setting(widget or st.selectbox, label, name, value, **_listed(options) | details)


def choices(
    name: str, label: str, options: Options, *, default: Sequence[str], widget: Widget | None = None, **details: Any
) -> list[str]:
    """Any number of `options`."""
    values = read_list(name, list(default), lambda given: [one_of(options, one) for one in given if one])
    if widget in (st.pills, st.segmented_control):
        details = {"selection_mode": "multi"} | details
    return _setting(widget or st.multiselect, label, name, list(dict.fromkeys(values)), **_listed(options) | details)


def number(
    name: str, label: str, *, low: Number, high: Number, default: Number, widget: Widget | None = None, **details: Any
) -> Number:
    """A number from `low` to `high`: a whole one if `default` is."""
    kind = type(default)

    def parse(given: str) -> Number:
        with suppress(ValueError):
            if low <= kind(given) <= high:
                return kind(given)
        raise ValueError(f"It must be a {'whole ' if kind is int else ''}number from {low:,} to {high:,}.")

    bounds = {"min_value": kind(low), "max_value": kind(high)}
    return _setting(widget or st.number_input, label, name, read(name, default, parse), **bounds | details)


def switch(name: str, label: str, *, default: bool = False, widget: Widget | None = None, **details: Any) -> bool:
    """On or off."""
    return _setting(widget or st.toggle, label, name, read(name, default, on_or_off), **details)
