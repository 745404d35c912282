"""What the manual names has a docstring that teaches, and its examples run, each in an empty folder."""

import doctest
import importlib
import inspect
import re
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import ROOT

WITH_EXAMPLES = [
    ".".join(("assortlab", *path.relative_to(ROOT / "core").with_suffix("").parts)).removesuffix(".__init__")
    for path in sorted((ROOT / "core").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(
        importlib.import_module(module),
        extraglobs={"al": al, "np": np, "pd": pd},
        optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS,
    )
    assert attempted and not failed


def in_the_manual():
    text = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    return sorted(set(re.findall(r"\bal\.(\w+(?:\.\w+)*)", text)))


@pytest.mark.parametrize("name", in_the_manual())
def test_what_the_manual_names_is_documented(name):
    named = attrgetter(name)(al)
    if inspect.isfunction(named):
        wanted = ["Parameters"] * bool(inspect.signature(named).parameters) + ["Examples"]
        assert [title for title in wanted if f"{title}\n---" not in inspect.getdoc(named)] == []
    else:
        assert inspect.getdoc(named)
