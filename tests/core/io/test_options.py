"""Each reading option is declared once, and every way of giving it is checked by that declaration."""

import json

import numpy as np
import pytest

import assortlab as al
from assortlab.projects import Project, StoredFile
from tests.support.dashboard import ROOT
from tests.support.files import EDGE_TEXT, NODE_TEXT, load, read

every_option = pytest.mark.parametrize("name", al.io.OPTIONS)


@every_option
def test_the_help_the_docstring_and_the_manual_name_every_option(name, capsys):
    with pytest.raises(SystemExit):
        al.main(["inspect", "--help"])
    flag, manual = al.io.OPTIONS[name].flag, (ROOT / "docs/reference/formats.md").read_text("utf-8")
    assert flag in capsys.readouterr().out and f"`{flag}" in manual and f"`{name}`" in manual
    assert name in al.load.__doc__
    assert set(al.io.OPTIONS[name].depends_on) <= {"edges", "nodes", *al.io.OPTIONS}


@every_option
@pytest.mark.parametrize("value", [{"a": 1}, [["a"]], [{"a": 1}]], ids=json.dumps)
def test_a_stored_option_of_the_wrong_type_is_bad_input(name, value):
    contents = {StoredFile.of("edges.csv", "edges", EDGE_TEXT.encode()): EDGE_TEXT.encode()}
    packed = al.projects.pack(Project(name="p", files=tuple(contents), options={name: value}), contents)
    with pytest.raises(al.InputError, match=f"option {name} takes"):
        al.load(al.io.Upload("p.assortlab", packed))


@pytest.mark.parametrize(
    "options", [{"split": 5}, {"label": 1.5}, {"weight": True}, {"bins": 1}, {"bins": "4"}, {"directions": "no"}]
)
def test_a_value_of_the_wrong_type_is_refused(options):
    with pytest.raises(al.InputError, match=f"option {next(iter(options))} takes"):
        load(EDGE_TEXT, NODE_TEXT, **options)


def test_numpy_values_are_kept_as_plain_ones():
    given = {"label": np.int64(2), "directions": np.True_, "bins": np.array([1.5, 2]), "missing": np.array([0, 9])}
    kept = read(EDGE_TEXT, NODE_TEXT, **given).defaults
    assert json.dumps([getattr(kept, name) for name in given]) == '[2, true, [1.5, 2.0], ["0", "9"]]'
