"""Whatever a link holds, every page answers with a result or a message."""

import re

import pytest

from tests.support.dashboard import ROOT, app_test
from ui.server.shell import PAGES

_READS_A_SETTING = re.compile(r'settings\.(?:read|read_list|choices?|number|switch)\(\s*"(\w+)"')
SOURCES = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("ui/**/*.py")]
NAMES = {name for path in SOURCES for name in _READS_A_SETTING.findall(path.read_text("utf-8"))}
NAMES |= {"score", "classifier", "ratio", "runs", "seed", "metric", "weight", "log_weights", "loops", "layers"}
QUICK = {"dataset": "karate", "runs": 2, "methods": "chosen"}
ODD = ["", "-1", "nan", "1e999", "9" * 5000, "../x", "<b>**ü**:\0", ["1", "x"]]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("value", ODD, ids=lambda value: ascii(value)[:12])
def test_every_setting_may_hold_anything(page, value):
    app = app_test(page, **dict.fromkeys(NAMES, value) | QUICK)
    assert not app.exception
    assert app.warning or app.error or app.markdown or app.caption


@pytest.mark.parametrize("name", ["score", "classifier", "ratio", "runs", "seed"])
def test_a_setting_that_cannot_be_used_is_named(name):
    app = app_test(**QUICK | {name: "nonsense"})
    assert any(f"{name}=nonsense" in message.value for message in [*app.warning, *app.error])
