"""Verdicts on the paper's three claims, from our numbers."""

from collections.abc import Callable

import pandas as pd

from ...datasets import PAPER_GRAPHS
from ...export.titles import number_text
from ...scores.registry import get_score
from ...sweeps import correlations, spearman
from ..claims import Claim, Finding
from . import published

CHAMPION = "jaccard"
"""The score that the paper recommends, and so the one by which its claims are judged."""

RULE = (
    "A claim holds if it is true in nine of ten cases, and in part if in over half. The first and the third are judged "
    "by Jaccard, the score that the paper recommends, with each graph as a case; the second by each classifier."
)
_RAISES, _CORRELATES, _IMPROVES = (
    "Reweighting raises assortativity without labels",
    "Assortativity correlates with accuracy",
    "Reweighting improves accuracy",
)


def all_claims(mixing: pd.DataFrame, cells: pd.DataFrame) -> list[Claim]:
    """The three claims. One stays open until its table has every public graph of the paper, and all in `mixing`."""
    wanted = {*PAPER_GRAPHS, *mixing["dataset"]}
    unstarted = "Start a run below to classify the graphs." if len(mixing) else "It needs the graphs."

    def judged(statement: str, judge: Callable[[pd.DataFrame], Claim], table: pd.DataFrame) -> Claim:
        if table.empty:
            return Claim(statement, "open", unstarted)
        claim, done = judge(table), table["dataset"].nunique()
        if done == len(wanted):
            return claim
        return Claim(statement, "open", f"Only {done} of {len(wanted)} graphs are done.", f"So far: {claim.brief}")

    return [
        judged(_RAISES, assortativity_claim, mixing),
        judged(_CORRELATES, correlation_claim, cells),
        judged(_IMPROVES, gain_claim, cells),
    ]


def _finding(cases: pd.Series) -> Finding:
    return "holds" if cases.mean() >= 0.9 else "partly" if cases.mean() > 0.5 else "fails"


def assortativity_claim(mixing: pd.DataFrame) -> Claim:
    """Reweighting raises assortativity without labels. A case is one coefficient of one graph in `mixing`."""
    values = mixing.pivot_table(index=["measure", "dataset"], columns="score", values="ours", dropna=False)
    raised = values.drop(columns="none").gt(values["none"], axis=0)
    edge, node = (raised.loc[measure].sum() for measure in ("edge", "node"))
    ranked = edge.drop(CHAMPION).sort_values(ascending=False)
    others = ", ".join(f"{get_score(score).title} on {ranked[score]}" for score in ranked.index)
    return Claim(
        _RAISES,
        _finding(raised[CHAMPION]),
        f"Jaccard raises edge assortativity on {edge[CHAMPION]} of {len(raised) // 2} graphs, and node assortativity "
        f"on {node[CHAMPION]}.",
        f"Edge assortativity also rises under {others}.",
    )


def correlation_claim(cells: pd.DataFrame) -> Claim:
    """Assortativity correlates with accuracy. A case is a classifier, whose two coefficients must be positive."""
    cells = cells[cells["ratio"] == published.TABLE_RATIO]
    across = correlations(cells)[["edge", "node"]]
    positive = (across > 0).all(axis=1)
    brief = f"Spearman's coefficient is positive for {positive.sum()} of {len(across)} classifiers"
    if across.notna().any(axis=None):
        brief += f", from {across.min().min():.2f} to {across.max().max():.2f}"
    # Most of that comes from differences between graphs, while a user chooses among the scores of one.
    groups = cells.groupby(["dataset", "classifier"])
    within = pd.Series([spearman(own["edge"], own["error_reduction"]) for _, own in groups], dtype=float).dropna()
    detail = (
        f"Among the scores of a single graph its median is {within.median():.2f}, "
        f"and it is negative in {(within < 0).mean():.0%} of cases."
    )
    return Claim(_CORRELATES, _finding(positive), f"{brief}.", detail if len(within) else "")


def gain_claim(cells: pd.DataFrame) -> Claim:
    """Reweighting improves accuracy. A case is a graph, by its mean over classifiers and ratios."""
    means = cells[cells["score"] == CHAMPION].groupby("dataset")[["gain", "accuracy", "majority"]].mean()
    points = 100 * means["gain"]
    helped = points > 0
    mean = number_text(points.mean(), "+z.1f")
    brief = f"Jaccard raises accuracy on {helped.sum()} of {len(means)} graphs; the mean is {mean} points."
    worst, best = (f"{number_text(points[at], '+z.1f')} on {at}" for at in map(str, (points.idxmin(), points.idxmax())))
    detail = f"It runs from {worst} to {best}."
    # A gain that ends no higher than always naming the largest class has not made the classifier useful.
    hollow = helped & (means["accuracy"] <= means["majority"])
    if hollow.any():
        detail += f" On {hollow.sum()} of the {helped.sum()} it still does no better than naming the largest class."
    return Claim(_IMPROVES, _finding(helped), brief, detail)


def figure_summary(cells: pd.DataFrame) -> str:
    """What the paper reads from Figure 1, counted in our version of it."""
    own = cells[cells["dataset"] == published.FIGURE_DATASET]
    accuracy = own.pivot_table(index="classifier", columns="score", values="accuracy")
    best, worst = (accuracy.idxmax(axis=1) == CHAMPION).sum(), (accuracy.idxmin(axis=1) == "pa").sum()
    return (
        f"On {published.FIGURE_DATASET}, the graph of Figure 1, "
        "the paper finds Jaccard best under the weighted vote, the probabilistic vote and the class distribution, and "
        "preferential attachment always worst. Here, as a "
        f"mean over the ratios, Jaccard is best for {best} of {len(accuracy)} classifiers, and preferential "
        f"attachment worst for {worst}."
    )
