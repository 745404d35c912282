"""The layers: `core` stands alone under any name, and all else uses only the names that it exports."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from types import ModuleType

import pytest

import assortlab as al
from tests.support.dashboard import ROOT


def sources(*places):
    return [path for place in places for path in sorted(ROOT.glob(place))]


CORE = sources("core/**/*.py", "core/**/*.pyi")
DASHBOARD = sources("app.py", "pages/*.py", "ui/**/*.py")
BENCHMARKS = sources("benchmarks/**/*.py")


def imported(code):
    """The dotted name of everything imported absolutely, wherever in the file."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


PACKAGES = re.findall(r"import (\w+) as", (ROOT / "core" / "__init__.pyi").read_text())


def is_exported(dotted):
    """Whether `assortlab.a.b` is a name that the package or one of the modules that it exports offers."""
    owner = al
    for name in dotted.split(".")[1:]:
        if not isinstance(owner, ModuleType):
            break
        owner = getattr(owner, name, None)
        if name.startswith("_") or owner is None or (isinstance(owner, ModuleType) and name not in PACKAGES):
            return False
    return True


def trespasses(code):
    names = list(imported(code))
    used = [ast.unparse(node) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Attribute)]
    names += [re.sub(r"^al\.", "assortlab.", name) for name in used if re.fullmatch(r"(al|assortlab)(\.\w+)+", name)]
    roots = {name: name.partition(".")[0] for name in names}
    return sorted(
        name for name, root in roots.items() if root == "core" or (root == "assortlab" and not is_exported(name))
    )


def found(paths, search):
    return {str(path.relative_to(ROOT)): hits for path in paths if (hits := search(path.read_text("utf-8")))}


def test_core_imports_itself_relatively_and_nothing_above_it():
    banned = {"streamlit", "plotly", "ui", "pages", "app", "benchmarks", "tests", "core", "assortlab"}
    assert len(CORE) > 20
    assert not found(CORE, lambda code: [name for name in imported(code) if name.partition(".")[0] in banned])


def test_all_else_uses_only_exported_names():
    assert not found(DASHBOARD + BENCHMARKS, trespasses)


@pytest.mark.parametrize(
    "code",
    [
        "import core",
        "def f():\n    from core.graph import Graph",
        "from assortlab.graph import UNLABELLED",
        "import assortlab._numba.jit",
        "al.scores.registry.SCORES.get(f, [])",
        "al.datasets.storage.TIMEOUT",
    ],
)
def test_the_rule_notices_a_private_name(code):
    assert trespasses(code)


def test_the_product_imports_only_what_it_declares():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    def spelled(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    declared = {spelled(line) for line in project["dependencies"] + project["optional-dependencies"]["cluster"]}
    providers = packages_distributions()
    # Only `to_igraph` imports igraph, for a caller who has it.
    own = {*sys.stdlib_module_names, "assortlab", "ui", "igraph"}

    def undeclared(code):
        roots = {name.partition(".")[0] for name in imported(code)} - own
        return sorted(root for root in roots if not declared & set(map(spelled, providers.get(root, []))))

    assert not found(CORE + DASHBOARD, undeclared)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import contextlib\nwith contextlib.suppress(SystemExit): al.main(['--help'])", {"numpy", "numba", "pandas"}),
        (
            "[getattr(al, name) for name in al.__all__]; al.list_scores(); al.list_classifiers()",
            {"streamlit", "plotly"},
        ),
    ],
    ids=["help", "library"],
)
def test_nothing_loads_that_is_not_needed(code, unwanted):
    program = f"import sys, assortlab as al\n{code}\nprint(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not unwanted & set(loaded.stdout.splitlines()[-1].split())
