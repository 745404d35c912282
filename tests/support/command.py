"""Running the command line inside a test."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pandas as pd

from assortlab.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def assortlab(*words):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(words)
    out.flush()
    return Outcome(status, out.buffer.getvalue().decode(), err.getvalue())


def read_table(text):
    """With every digit, and with ids and class names as text."""
    exact = {"float_precision": "round_trip"} if pd.__version__.startswith("2.") else {}
    names = dict.fromkeys(("node", "predicted", "source", "target", "id", "class", "label"), str)
    return pd.read_csv(io.StringIO(text), dtype=names, keep_default_na=False, na_values="", **exact)


def table(*words):
    outcome = assortlab(*words, "--format", "csv")
    assert outcome.status == 0, outcome.err
    return read_table(outcome.out)


def refusal(*words):
    """The message of a command that must fail as bad input does."""
    outcome = assortlab(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.count("assortlab: ") == 1 and "Traceback" not in outcome.err
    return outcome.err
