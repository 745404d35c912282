"""What things are called on screen and in print."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import pandas as pd

from .._utils.validation import percent
from ..classifiers.registry import get_classifier
from ..errors import InputError
from ..evaluation.pairing import NO_SCORE, Baseline
from ..scores.setting import ScoreSetting
from ..times import Backtest

METRIC_TITLES = {
    "accuracy": "Accuracy",
    "auc": "AUC",
    "macro_f1": "Macro F1",
    "average_precision": "Average precision",
    "error_reduction": "Error reduction",
}
_COLUMN_TITLES = METRIC_TITLES | {
    "gain": "Gain in accuracy",
    "assortativity_gain": "Gain in assortativity",
    "metric_gain": "Gain in accuracy, or the dataset's metric",
    "ratio": "Labelled share",
    "edge": "Edge assortativity",
    "node": "Node assortativity",
}
_MOST_NAMES = 3


def score_title(name: str) -> str:
    """A score's title. One that is unknown here, as in somebody else's sweep, keeps its name."""
    try:
        return "Original" if name == NO_SCORE else ScoreSetting.parse(name).title
    except InputError:
        return name


def classifier_title(name: str) -> str:
    """A classifier's title, or its name if it is unknown here."""
    try:
        return get_classifier(name).title
    except InputError:
        return name


def baseline_title(baseline: str, classifiers: Collection[str]) -> str:
    """A value of `baseline=`, as it reads after "gained over"."""
    score, classifier = Baseline.parse(baseline, classifiers)
    graph = "the original graph" if score == NO_SCORE else score_title(score or "")
    if classifier is None:
        return graph
    return f"{classifier_title(classifier)} with {graph if score else 'the same score'}"


def value_title(value: object, column: str | None) -> str:
    """The title of a cell in a table's column."""
    return {"score": score_title, "classifier": classifier_title}.get(column or "", str)(str(value))


def number_text(value: Any, layout: str) -> str:
    """With a true minus sign, and a dash for an undefined value."""
    return "–" if pd.isna(value) else format(value, layout).replace("-", "−")


def column_title(column: object) -> str:
    words = str(column).replace("_", " ")
    return _COLUMN_TITLES.get(str(column), words[:1].upper() + words[1:])


def caption(
    graph: str | Sequence[str],
    *,
    ratio: float | Sequence[float] | None = None,
    splits: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    method: str | None = None,
) -> str:
    """Name a result by what it was computed from, for its page, its files and its code.

    Parameters
    ----------
    graph : str or list of str
        The name of the graph, or of each.
    ratio : float or list of float, optional
        The labelled share, or those along a curve.
    splits : str, optional
        Words for splits that are not drawn by share, which take the place of `ratio`.
    runs, seed : int, optional
    method : str, optional

    Returns
    -------
    str

    Examples
    --------
    >>> import assortlab as al
    >>> al.export.caption("karate", ratio=[0.2, 0.35, 0.5], runs=16, seed=0)
    'karate, 20% to 50% labelled, 16 runs, seed 0'
    """
    names = [graph] if isinstance(graph, str) else list(graph)
    ratios = sorted({ratio} if isinstance(ratio, float) else set(() if ratio is None else ratio))
    shares = " to ".join(dict.fromkeys(map(percent, ratios[:1] + ratios[-1:])))
    parts = (
        ", ".join(names) if len(names) <= _MOST_NAMES else f"{len(names)} graphs",
        method,
        splits or (shares and f"{shares} labelled"),
        runs and f"{runs} {'run' if runs == 1 else 'runs'}",
        seed is not None and f"seed {seed}",
    )
    return ", ".join(str(part) for part in parts if part)


def splits_title(kinds: Iterable[str]) -> str:
    """Words for the splits that are not drawn by share, as `caption` takes them."""
    return " and ".join(map(_kind_title, kinds))


def _kind_title(kind: str) -> str:
    if backtest := Backtest.parse(kind):
        return backtest.title
    return kind if kind.endswith("per class") else f"{kind} splits"


def caption_of(cells: pd.DataFrame) -> str:
    """The `caption` of rows of a sweep's table, from what they really hold."""

    def only(column: str) -> int | None:
        return int(cells[column].iloc[0]) if cells[column].nunique() == 1 else None

    kinds = [kind for kind in cells["splits"].unique() if kind not in ("random", "stratified")]
    splits = splits_title(kinds)
    names, counts = cells["dataset"].unique().tolist(), cells.groupby("ratio")["dataset"].nunique()
    ratios = counts.index[counts == counts.max()].tolist()
    if not splits and len(ratios) < len(counts):
        splits = f"mostly {caption([], ratio=ratios)}"
    about = caption(names, ratio=ratios, splits=splits, runs=only("runs"), seed=only("seed"))
    if (baseline := cells["baseline"].iloc[0]) != NO_SCORE:
        about += f", against {baseline_title(baseline, set(cells['classifier']))}"
    return about if cells["finished"].all() else f"{about}, unfinished"
