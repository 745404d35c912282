"""Imports run one way, wherever in a file they stand, and folders stay small."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.support.dashboard import ROOT

# Top to bottom. A part imports only from the lines below its own.
LAYERS = {
    "core": [
        "cli",
        "papers",
        "sweeps",
        "export",
        "loading",
        "projects",
        "across explain ranking",
        "evaluation",
        "plugins method",
        "datasets",
        "io",
        "mixing",
        "scores",
        "classifiers",
        "masks common_neighbours",
        "graph times",
        "node_features adjacency edge_lists nearest kinds",
        "labels",
        "limits",
        "_numba",
        "_utils",
        "errors",
    ],
    "ui": ["explore data predict compare transfer papers learn", "graph_view", "widgets", "charts", "server"],
}
# Graph.from_scipy and its like are public, and read as files are read. They import the readers when they are called.
THE_EXCEPTION = ("core.graph.conversions", "core.io.objects")


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = sorted(path for top in LAYERS for suffix in ("py", "pyi") for path in (ROOT / top).rglob(f"*.{suffix}"))
MODULES = set(map(module_name, FILES))


def imported(code, package):
    """Our modules that this code imports. A name from a lazy package stands for the module that defines it."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            start = package.rsplit(".", node.level - 1)[:1] if node.level else []
            base = ".".join([*start, *filter(None, [node.module])])
            named = (f"{base}.{alias.name}" for alias in node.names)
            yield from {name if name in MODULES else base for name in named} & MODULES


def imports():
    found = {module: set() for module in MODULES}
    for path in FILES:
        found[module_name(path)] |= set(imported(path.read_text("utf-8"), module_name(path.parent / "__init__")))
    return found


def may_import(importer, module):
    (top, *own), (other_top, *other) = importer.split("."), module.split(".")
    if not own or own[:1] == other[:1]:
        return top == other_top
    line = {part: number for number, parts in enumerate(LAYERS[top]) for part in parts.split()}
    return top == other_top and bool(other) and line[own[0]] < line[other[0]]


def test_every_import_but_one_points_down():
    upward = [(name, used) for name, modules in imports().items() for used in modules if not may_import(name, used)]
    assert upward == [THE_EXCEPTION]


def test_no_modules_form_a_cycle():
    found = imports()
    found[THE_EXCEPTION[0]].remove(THE_EXCEPTION[1])
    assert len(list(TopologicalSorter(found).static_order())) == len(MODULES) > 100


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("from ..graph import Graph", True),
        ("def f():\n    from ..cli import common", False),
        ("if TYPE_CHECKING:\n    from .. import evaluation", False),
        ("from .. import evaluate", False),
    ],
)
def test_the_rule_sees_deferred_imports(code, allowed):
    assert [may_import("core.scores.edges", module) for module in imported(code, "core.scores")] == [allowed]


def test_no_folder_has_more_than_18_loose_files():
    tops = ("core", "ui", "pages", "tests", "benchmarks", "docs")
    files = (path for top in tops for path in (ROOT / top).rglob("*") if path.is_file())
    counts = Counter(path.parent for path in files if "__pycache__" not in path.parts)
    assert counts and not {str(folder): count for folder, count in counts.items() if count > 18}
