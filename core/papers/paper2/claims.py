"""Verdicts on the paper's three claims, from our numbers."""

import pandas as pd

from ..claims import Claim, Finding
from .studies import WITHIN

_HIGH, _LOW = 0.85, 0.62
RULE = f"Strong and easy mean an AUC above {_HIGH}, and near chance one below {_LOW}."
STATEMENTS = (
    "Within a network, LINK is strong",
    "Across schools, ReFeX is near chance",
    "Time slices make the task look easy",
)


def _finding(holds: bool) -> Finding:
    return "holds" if holds else "fails"


def within_claim(curves: pd.DataFrame) -> Claim:
    """From Figure 1. It stays open until all of that figure's graphs are in `curves`."""
    half = curves[curves["ratio"] == 0.5].pivot(index="dataset", columns="classifier", values="auc")
    pairs = (f"{row['link']:.2f} on {name} (ReFeX {row['refex']:.2f})" for name, row in half.iterrows())
    brief = f"With half the labels its AUC is {', '.join(pairs)}."
    if absent := [name for name in WITHIN if name not in half.index]:
        return Claim(STATEMENTS[0], "open", brief, f"A verdict needs {' and '.join(absent)} too, under Figure 1.")
    return Claim(STATEMENTS[0], _finding(half["link"].min() > _HIGH), brief)


def schools_claim(schools: pd.DataFrame | None) -> Claim:
    if schools is None:
        return Claim(STATEMENTS[1], "open", "This needs Facebook100. Download it under Figure 2.")
    ours, theirs = (f"{schools[name].min():.2f} to {schools[name].max():.2f}" for name in ("auc", "published"))
    brief = f"From Amherst to {schools['test'].nunique()} other schools, its AUC is {ours} at any depth."
    return Claim(STATEMENTS[1], _finding(schools["auc"].max() < _LOW), brief, f"The published values are {theirs}.")


def months_claim(months: pd.DataFrame | None) -> Claim:
    if months is None:
        return Claim(STATEMENTS[2], "open", "This needs Reality Mining. Download it under Figure 2.")
    mean = months.groupby("classifier")["auc"].mean()
    brief = (
        f"From month to month among the same people, ReFeX averages AUC {mean['refex']:.2f}, "
        f"and {mean['refex1']:.2f} with its base features alone."
    )
    return Claim(STATEMENTS[2], _finding(mean["refex"] > _HIGH), brief)
