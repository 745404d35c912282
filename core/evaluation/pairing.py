"""Pair each method with its baseline on the same splits, and summarise the differences."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from .._utils.arrays import Array, Floats
from .._utils.parallel import slices
from ..errors import InputError

Measured: TypeAlias = Mapping[str, Floats]
"""For each metric its value in each split."""

NO_SCORE = "none"
GAINS = {"accuracy": "gain"} | {name: f"{name}_gain" for name in ("auc", "macro_f1", "average_precision")}
"""The metrics that are paired, and the columns that hold their differences from the baseline."""
METRIC_NAMES = {"accuracy": "accuracy", "auc": "AUC", "macro_f1": "macro-F1", "average_precision": "average precision"}
"""As sentences name them."""
COUNTS = ("known", "tested", "nodes", "classes")
_PER_SPLIT = (
    *("accuracy", "gain", "auc", "auc_gain", "macro_f1", "error_reduction", "unreached", "majority", "top_share"),
    *("macro_f1_gain", *COUNTS, "average_precision", "average_precision_gain"),
)
SUMMARY = (
    *("runs", "accuracy", "accuracy_sd", "gain", "won", "auc", "macro_f1", "error_reduction", "unreached", "auc_gain"),
    *("majority", "top_share", "lost", "gain_sd", "auc_sd", "macro_f1_sd", "error_reduction_sd"),
    *("gain_low", "gain_high", "auc_gain_low", "auc_gain_high", "auc_won", "auc_lost"),
    *("macro_f1_gain", "macro_f1_gain_low", "macro_f1_gain_high", "macro_f1_won", "macro_f1_lost", *COUNTS),
    *(f"average_precision{end}" for end in ("", "_sd", "_gain", "_gain_low", "_gain_high", "_won", "_lost")),
)
_SPLITS_AT_ONCE = 50_000
ASSUMPTIONS = {
    "interval": (
        "A 95% interval for the mean gain on this graph, over all the ways to split its labels. More splits make it "
        "narrower. It says nothing about other graphs: that takes the test across datasets."
    ),
    "ranks": (
        "Each method is compared with the baseline by Wilcoxon's signed-rank test over the datasets, and Holm's "
        "correction allows for the number of methods. It assumes that the datasets are independent, and that a point "
        "gained is worth the same on each. With fewer than six datasets no difference can reach 5%."
    ),
}


class Baseline(NamedTuple):
    """What gains are measured from. A part that is None is that of the method being compared."""

    score: str | None = NO_SCORE
    classifier: str | None = None

    @staticmethod
    def parse(text: str, classifiers: Collection[str]) -> "Baseline":
        """From a classifier's name, `CLASSIFIER+SCORE`, or else a score."""
        if text in classifiers and text != NO_SCORE:
            return Baseline(None, text)
        classifier, _, score = text.partition("+")
        return Baseline(score, classifier) if score and classifier in classifiers else Baseline(text)

    def __str__(self) -> str:
        return "+".join(part for part in (self.classifier, self.score) if part)

    def of(self, score: str, classifier: str) -> tuple[str, str]:
        """The score and classifier that this method is paired with."""
        return self.score or score, self.classifier or classifier


def is_baseline(table: pd.DataFrame) -> pd.Series:
    """For each row of a summary, whether it is its own baseline, so that its gains are 0 by definition."""
    classifiers, rows = set(table["classifier"]), table[["baseline", "score", "classifier"]].to_numpy()
    flags = [Baseline.parse(baseline, classifiers).of(*method) == tuple(method) for baseline, *method in rows]
    return pd.Series(flags, table.index, bool)


def checked_metric(metric: object) -> str:
    if not isinstance(metric, str) or metric not in GAINS:
        raise InputError(f"The metric is one of {', '.join(GAINS)}, not {metric!r}.")
    return metric


def metric_of(cells: pd.DataFrame) -> str:
    """What one dataset's rows go by: the metric that the table names, or else accuracy."""
    return next((metric for metric in cells.get("metric", ()) if metric in GAINS), "accuracy")


def against_baseline(row: Any, metric: str) -> dict[str, float]:
    """A row's `gain`, `gain_low`, `gain_high`, `won` and `lost` in this metric, or a table's columns of them."""
    return {name: row[GAINS[metric].replace("gain", name)] for name in ("gain", "gain_low", "gain_high", "won", "lost")}


def guessing(row: Any, metric: str) -> float:
    """What always naming the largest class scores."""
    if metric == "macro_f1":
        return 2 * row["majority"] / (1 + row["majority"]) / row["classes"]
    if metric == "average_precision":
        return np.where(row["classes"] == 2, 1 - row["majority"], 1 / row["classes"])[()]
    return 0.5 if metric == "auc" else row["majority"]


def paired(measured: Measured, baseline: Measured) -> dict[str, Floats]:
    """The metrics of each split, with their differences from the baseline's in the same split."""
    values = {**measured, **{gain: measured[metric] - baseline[metric] for metric, gain in GAINS.items()}}
    return {name: values[name] for name in _PER_SPLIT}


def summary(settings: Sequence[Measured]) -> dict[str, Array]:
    """The columns of `evaluate`, with a value for each of these results of `paired`."""
    runs = np.array([len(splits["gain"]) for splits in settings], int)
    table = np.empty((len(SUMMARY), len(runs)))
    for count in set(runs.tolist()):
        alike = np.flatnonzero(runs == count).tolist()
        for rows in (alike[part] for part in slices(len(alike), _SPLITS_AT_ONCE // count + 1)):
            found = _statistics(np.array([[settings[row][name] for row in rows] for name in _PER_SPLIT], np.float64))
            table[1:, rows] = [found[name] for name in SUMMARY[1:]]
    columns = dict(zip(SUMMARY, table, strict=True))
    return columns | {"runs": runs} | {name: np.rint(columns[name]).astype(int) for name in COUNTS}


def _statistics(values: Floats) -> dict[str, Floats]:
    """From metrics × settings × splits, over the splits in which each value is defined."""
    defined, gains = ~np.isnan(values), [_PER_SPLIT.index(gain) for gain in GAINS.values()]
    counts = defined.sum(axis=2)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = values.sum(axis=2, where=defined) / counts
        squares = np.sum((values - means[..., None]) ** 2, axis=2, where=defined)
        deviations = np.sqrt(squares / np.maximum(counts - 1, 0))
        found = dict(zip(_PER_SPLIT, means, strict=True))
        won, lost = (flags.sum(axis=2) / counts[gains] for flags in (values[gains] > 0, values[gains] < 0))
    found |= {f"{name}_sd": deviation for name, deviation in zip(_PER_SPLIT, deviations, strict=True)}
    for place, gain in enumerate(GAINS.values()):
        found[f"{gain}_low"], found[f"{gain}_high"] = interval(found[gain], found[f"{gain}_sd"], counts[gains[place]])
        found |= {gain.replace("gain", "won"): won[place], gain.replace("gain", "lost"): lost[place]}
    return found


def interval(mean: Floats, deviation: Floats, splits: Array) -> tuple[Floats, Floats]:
    """The paired t interval at 95%, for gains, which lie between -1 and 1. One split has none."""
    margin = np.array([critical_t(int(count) - 1) for count in splits]) * deviation / np.sqrt(np.maximum(splits, 1))
    return np.maximum(mean - margin, -1), np.minimum(mean + margin, 1)


@cache
def critical_t(freedom: int) -> float:
    """Student's t for a 95% interval. SciPy has it too, but `scipy.special` is slow to import."""
    if freedom < 1:
        return np.nan
    # The angle whose tangent is t / √freedom has a density of cos ** (freedom - 1), which is summed at midpoints.
    angles, step = np.linspace(0, min(np.pi / 2, 8 / freedom**0.5), 2**13, retstep=True)
    mass = np.append(0, np.cumsum(np.cos(angles[1:] - step / 2) ** (freedom - 1)))
    return float(freedom**0.5 * np.tan(np.interp(0.95 * mass[-1], mass, angles)))


def summarise(per_split: pd.DataFrame, *, baseline: str | None = None) -> pd.DataFrame:
    """The table that `evaluate` gives, from the one that ``evaluate(per_split=True)`` gives, or several joined.

    Parameters
    ----------
    per_split : DataFrame
        Rows are pooled by score, classifier, ratio and kind of split, and by `dataset` if there is such a column.
    baseline : str, optional
        As for `evaluate`; by default the one that the table was made with. A row is paired only with the baseline's
        result on the very same split. Where there is none, its gains are undefined.

    Returns
    -------
    DataFrame
        The columns of `evaluate`.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> parts = [al.evaluate(karate, ratios=0.5, runs=5, seed=seed, per_split=True) for seed in (0, 1)]
    >>> al.summarise(pd.concat(parts), baseline="jaccard")[["score", "runs", "baseline"]]
         score  runs baseline
    0     none    10  jaccard
    1  jaccard    10  jaccard
    """
    keys = (["dataset"] if "dataset" in per_split else []) + ["score", "classifier", "ratio", "splits"]
    if "metric" in per_split:
        keys.append("metric")
    if absent := [name for name in (*keys, *_PER_SPLIT, "split_id", "baseline") if name not in per_split]:
        raise InputError(f"The table lacks the column {absent[0]}. Give one from evaluate(per_split=True).")
    paired_with = per_split["baseline"].fillna("").to_numpy()
    if baseline is None:
        if len(used := sorted(set(paired_with) - {""})) > 1:
            raise InputError(f"The table mixes the baselines {used[0]} and {used[1]}. Choose one with baseline=.")
        baseline = used[0] if used else NO_SCORE
    elif baseline not in paired_with and not _is_among(baseline, per_split):
        raise InputError(f"The table has no method {baseline!r} to serve as the baseline.")

    own = {name: per_split[name].to_numpy(float) for name in _PER_SPLIT}
    partner = _partners(per_split, Baseline.parse(baseline, set(per_split["classifier"])))
    anew = paired(own, {metric: np.append(own[metric], np.nan)[partner] for metric in GAINS})
    columns = {name: np.where(paired_with == baseline, own[name], anew[name]) for name in _PER_SPLIT}
    groups: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for row, setting in enumerate(zip(*(per_split[name].tolist() for name in keys), strict=True)):
        groups[setting].append(row)
    names = pd.DataFrame(list(groups), columns=keys)
    values = summary([{name: values[rows] for name, values in columns.items()} for rows in groups.values()])
    last = {"splits": names.pop("splits"), "baseline": baseline}
    if "metric" in names:
        last["metric"] = names.pop("metric")
    return names.assign(**values, **last)


def _is_among(baseline: str, table: pd.DataFrame) -> bool:
    methods = set(zip(table["score"], table["classifier"], strict=True))
    chosen = Baseline.parse(baseline, set(table["classifier"]))
    return any(chosen.of(*method) in methods for method in methods)


def _partners(per_split: pd.DataFrame, baseline: Baseline) -> Array:
    """For each row the baseline's row on the same split, or -1 if there is not exactly one."""
    names = ["score", "classifier", "split_id"] + (["dataset"] if "dataset" in per_split else [])
    rows = list(zip(*(per_split[name].tolist() for name in names), strict=True))
    places: dict[tuple[Any, ...], int] = {}
    for place, row in enumerate(rows):
        places[row] = -1 if row in places else place
    wanted = ((*baseline.of(*row[:2]), *row[2:]) for row in rows)
    return np.array([place if key == rows[place] else places.get(key, -1) for place, key in enumerate(wanted)], int)
