"""The view's settings in a link, good and bad."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.dashboard import ROOT, app_test

HANDOUTS = re.findall(r"`(/\S*\?\S+)`", (ROOT / "docs" / "guide" / "teaching.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("link", HANDOUTS)
def test_each_link_in_the_manual_opens(link):
    parts = urlsplit(link)
    app = app_test(parts.path[1:].title() or "Explore", runs=2, **parse_qs(parts.query))
    assert not app.exception
    assert not [warning for warning in app.warning if "cannot be used" in warning.value]
    assert [one.proto.component_name for one in app.get("bidi_component")].count("graph_view") == 1


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("node", "99", "no node '99'"),
        ("edge", ["0", "34"], "no node"),
        ("edge", "0", "two ends of an edge"),
        ("colour", "pink", "Choose from predicted"),
        ("hide", "Coach", "Choose from Mr"),
        ("step", "-1", "whole number"),
        ("camera", "0_0_nan", "three numbers"),
        ("camera", "0_0_0", "magnification"),
        ("pins", "34_0_0", "no such node"),
    ],
)
def test_a_bad_setting_is_named_and_the_picture_is_still_drawn(name, value, cause):
    app = app_test("Learn", lesson="voting", **{f"voting_{name}": value})
    assert not app.exception
    assert [cause in warning.value for warning in app.warning] == [True]
    assert [one.proto.component_name for one in app.get("bidi_component")].count("graph_view") == 1


@pytest.mark.parametrize(("settings", "rows"), [({}, 34), ({"hide": "Officer"}, 17), ({"only": True}, 2 + 5)])
def test_the_table_lists_the_nodes_on_show(settings, rows):
    link = {f"scoring_{name}": value for name, value in (settings | {"table": True}).items()}
    assert len(app_test("Learn", lesson="scoring", **link).dataframe[0].value) == rows
