"""The examples in docstrings run, each in an empty folder."""

import doctest
import importlib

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
