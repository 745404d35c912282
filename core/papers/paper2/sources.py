"""The published values, and where each comes from. The paper itself prints charts and no numbers."""

from pathlib import Path
from typing import Literal

import pandas as pd

CITATION = (
    "K. M. Altenburger and J. Ugander (2018). Node Attribute Prediction: An Evaluation of Within- versus "
    "Across-Network Tasks. 32nd Conference on Neural Information Processing Systems, Montréal."
)
_REVISION = "kaltenburger/NetworkPredictionICWSM2021"
_MONOPHILY = "kaltenburger/homophily_monophily_NHB"
SOURCES = {
    "Figure of the 2020 revision": (
        f"Read off figs/WithinNW_final_1_x_3.pdf in the authors' repository {_REVISION} on GitHub. That revision "
        "fitted one logistic regression in place of LogForest, so its ReFeX values are context and need not be met."
    ),
    "Block-model figure of 2019": (
        f"Read off SBM_instance_within_AUC_final.pdf in the December 2019 version of {_REVISION}, only for LINK and "
        "for ReFeX with one round and with all, at 10%, 50% and 90% labelled."
    ),
    "Notebook of the 2020 revision": (
        f"Printed in the notebooks of {_REVISION} on GitHub. That revision fitted one logistic regression in place of "
        "LogForest, so these values are context and need not be met."
    ),
    "Figure of the monophily paper": (
        f"Read off figures/Amherst_College_Inference.pdf in {_MONOPHILY} on GitHub, the repository of the same "
        "authors' paper on monophily."
    ),
    "Table of the monophily paper": (
        f"From data/output/facebook_homophily_monophily_output_Williams_BetaBinom_Nov2017.csv in {_MONOPHILY} on "
        "GitHub, the repository of the same authors' paper on monophily."
    ),
    "None: not read off the figure": "Our table of published values has none for this method at this labelled share.",
    "None: drawn without numbers": (
        "The paper draws the months without numbers, and its revision runs over twelve months where the catalogue "
        "has eleven, so no published values are shown."
    ),
}
"""For each value of the column `source`, the whole story."""
_FIGURE, _BLOCK_MODEL, _NOTEBOOK, _VOTES, _TABLE, _NOT_READ, _MONTHS = SOURCES


def published(table: Literal["within_auc", "across_auc", "monophily"]) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(f"{table}.csv"))


def beside_published(curves: pd.DataFrame, dataset: str) -> pd.DataFrame:
    """Curves from `within` on one of the paper's graphs, with the `published` value and its `source`."""
    theirs = published("within_auc").rename(columns={"auc": "published"})
    table = curves.assign(dataset=dataset).merge(theirs, how="left", on=["dataset", "classifier", "ratio"])
    is_vote = table["classifier"].isin(["vote1", "vote2", "harmonic"])
    source = is_vote.map({True: _VOTES, False: _BLOCK_MODEL if dataset == "sbm" else _FIGURE})
    return table.assign(source=source.where(table["published"].notna(), _NOT_READ))


def beside_published_across(results: pd.DataFrame) -> pd.DataFrame:
    theirs = published("across_auc").rename(columns={"auc": "published"})
    table = results.merge(theirs, how="left", on=["train", "test", "classifier"])
    return table.assign(source=table["published"].notna().map({True: _NOTEBOOK, False: _MONTHS}))


def beside_published_mixing(ours: pd.DataFrame) -> pd.DataFrame:
    theirs = published("monophily").drop(columns="nodes")
    return ours.merge(theirs, how="left", on=["dataset", "class"], suffixes=("", "_published")).assign(source=_TABLE)


def only_published(table: Literal["across_auc", "monophily"]) -> pd.DataFrame:
    """The table that `across` or `mixing` would give, for when the graphs are absent: our own columns are empty."""
    theirs = published(table)
    blank = theirs.assign(**dict.fromkeys(theirs.select_dtypes(float).columns, float("nan")))
    return beside_published_across(blank) if table == "across_auc" else beside_published_mixing(blank)
