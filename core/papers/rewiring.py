"""Whether a gain in assortativity comes with a gain in accuracy, on the catalogue's graphs.

Pérez-Solà and Herrera-Joancomartí (2013) find that it does for reweighting. Zhou et al. (2023) find that it does not
for learned structures under neural networks.
"""

from dataclasses import replace

import pandas as pd

from .. import datasets, sweeps
from ..graph import Graph
from ..scores.registry import list_scores
from ..sweeps.ranking import ADDS, SCALES
from .claims import Claim

CLASSIFIERS = ("prior-wvrn-relaxation", "spreading", "vote2", "link", "auto")
RATIO, RUNS = 0.35, 4
MOST_EDGES = 50_000
FEWEST_GRAPHS = 10
TOGETHER = 0.5
"""From this Spearman coefficient on, the two gains count as going closely together."""
RULE = (
    "A claim holds if it does for every classifier, and in part if for some. Gains go closely together where "
    f"Spearman's coefficient is {TOGETHER} or more."
)


def graph_names() -> list[str]:
    """The small labelled graphs that are on disk. Of those that share their nodes, only the first is taken."""
    names: dict[str, str] = {}
    for entry in datasets.catalogue().values():
        if entry.classes and entry.edges <= MOST_EDGES and datasets.available(entry.name):
            names.setdefault(entry.population or entry.name, entry.name)
    return list(names.values())


def study(graph: Graph, results: sweeps.Results | None = None) -> sweeps.Sweep:
    """Every score that needs no labels, under one classifier of each kind."""
    scores = [score.name for score in list_scores(graph) if not score.uses_labels]
    grid = sweeps.Grid(scores=scores, classifiers=CLASSIFIERS, ratios=[RATIO], runs=RUNS)
    return sweeps.Sweep({graph.name: graph}, grid, results)


def claims(cells: pd.DataFrame) -> list[Claim]:
    """The first paper's claim about scaled edges, and then that of Zhou et al. about added ones."""
    table = sweeps.gain_correlations(sweeps.gains_over_original(cells)).dropna()
    scaled, added = (table[table["change"] == change] for change in (SCALES, ADDS))
    found = [
        _claim(
            "Where edges are reweighted, the two gains go closely together.", scaled, scaled["spearman"] >= TOGETHER
        ),
        _claim("Where edges are added, they do not.", added, added["spearman"] < TOGETHER),
    ]
    if cells["dataset"].nunique() >= FEWEST_GRAPHS:
        return found
    why = f"A verdict takes {FEWEST_GRAPHS} graphs."
    return [replace(claim, finding="open", detail=f"{claim.detail} {why}".strip()) for claim in found]


def _claim(statement: str, rows: pd.DataFrame, agrees: pd.Series) -> Claim:
    if rows.empty:
        return Claim(statement, "open", "There are too few results.")
    low, high = rows["spearman"].min(), rows["spearman"].max()
    brief = f"That is so for {agrees.sum()} of {len(rows)} classifiers."
    detail = f"Spearman's coefficient runs from {low:z.2f} to {high:z.2f}.".replace("-", "−")
    return Claim(statement, "holds" if agrees.all() else "partly" if agrees.any() else "fails", brief, detail)
