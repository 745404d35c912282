"""Each benchmark's table has one place in benchmarks/results, and writing it changes nothing else."""

import re

import pytest

from benchmarks import results
from benchmarks.__main__ import timings
from tests.support.dashboard import ROOT


def test_every_table_has_one_place():
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "benchmarks").rglob("*.py"))
    names = {*timings(), *re.findall(r'(?:publish|show_table)\("([\w-]+)"', scripts)}
    pages = "".join(page.read_text("utf-8") for page in results.FOLDER.glob("*.md"))
    assert {"clicks", "catalogue", "transfer"} <= names
    assert [name for name in names if re.findall(f"<!-- (/?){name} -->", pages) != ["", "/"]] == []


def test_only_the_named_table_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "FOLDER", tmp_path)
    text = "Before\n<!-- one -->\n{}\n<!-- /one -->\n<!-- one-more -->\nkept\n<!-- /one-more -->\n"
    (page := tmp_path / "page.md").write_text(text.format("old"), "utf-8")
    results.show_table("one", ["not written"], write=False)
    assert page.read_text("utf-8") == text.format("old")
    results.show_table("one", iter(["2×", r"\1"]), write=True)
    assert page.read_text("utf-8") == text.format("2×\n\\1")
    with pytest.raises(SystemExit, match="<!-- two -->"):
        results.write_table("two", [])
