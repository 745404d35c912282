"""What is public has a docstring that teaches, and its examples run, each in an empty folder."""

import doctest
import importlib
import inspect
import re
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.classifiers.registry import CLASSIFIERS
from assortlab.scores.registry import SCORES
from tests.support.dashboard import ROOT

WITH_EXAMPLES = [
    ".".join(("assortlab", *path.relative_to(ROOT / "core").with_suffix("").parts)).removesuffix(".__init__")
    for path in sorted((ROOT / "core").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for registry in (CLASSIFIERS, SCORES):
        # What an example registers must not reach other tests.
        monkeypatch.setattr(registry, "_entries", registry.all())
        monkeypatch.setattr(registry, "_built_in", set(registry._built_in))
    failed, attempted = doctest.testmod(
        importlib.import_module(module),
        extraglobs={"al": al, "np": np, "pd": pd},
        optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS,
    )
    assert attempted and not failed


def public(module=al, prefix=""):
    for name in module.__all__:
        yield prefix + name
        if inspect.ismodule(named := getattr(module, name)):
            yield from public(named, f"{prefix}{name}.")


def test_the_manual_names_only_what_is_public():
    text = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
    named = {name for name in re.findall(r"\bal\.(\w+(?:\.\w+)*)", text) if attrgetter(name)(al) is not None}
    assert len(named) > 50 and not {name for name in named if not name.startswith("Graph.")} - set(public())


@pytest.mark.parametrize(
    "name", [*public(), *(f"Graph.{name}" for name in dir(al.Graph) if re.match("from_|to_|with_", name))]
)
def test_what_is_public_is_documented(name):
    named = attrgetter(name)(al)
    assert inspect.getdoc(named)
    if inspect.isfunction(named):
        wanted = ["Parameters"] * bool(set(inspect.signature(named).parameters) - {"self"}) + ["Examples"]
        assert [title for title in wanted if f"{title}\n---" not in inspect.getdoc(named)] == []
