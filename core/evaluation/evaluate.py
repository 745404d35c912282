"""Hide labels, recover them, and compare settings on the same splits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._numba.simd import WIDTH
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.validation import check_ratio, check_whole
from ..classifiers.registry import get_classifier
from ..classifiers.runner import Prepared
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import NO_REWEIGHTING, ScoreLike, reweight, score_settings
from .metrics import measure
from .splits import Splits

SETTING = ["score", "classifier", "ratio"]
MAX_RUNS = 1_000_000
_MEMORY = 1 << 30
_BYTES_PER_PROBABILITY = 24
"""A model's working copies, its output, the answer and the keys for AUC."""


def _batches(prepared: Prepared, runs: int) -> tuple[list[range], int]:
    """Batches of about equal size for every thread, and how many of them fit in memory together."""
    graph, threads = prepared.graph, parallel.thread_count()
    fits = max(_MEMORY // (graph.node_count * len(graph.classes) * _BYTES_PER_PROBABILITY), 1)
    most = max(min(prepared.classifier.batch_size(graph), fits), 1)
    unit = WIDTH if most >= WIDTH else 1
    units = -(-runs // unit)
    count = min(-(-units // (most // unit * threads)) * threads, units)
    cuts = [min(units * batch // count * unit, runs) for batch in range(count + 1)]
    return list(map(range, cuts[:-1], cuts[1:])), min(max(fits // most, 1), count)


def measure_splits(
    prepared: Prepared,
    labels: Integers,
    *,
    ratio: float,
    seed: int,
    runs: int,
    first_run: int = 0,
    stratified: bool = False,
    progress: parallel.Progress | None = None,
) -> dict[str, Floats]:
    """For each metric its value in each split. Only here do true labels meet a classifier's answers."""
    splits, labelled = Splits(labels, ratio, seed, stratified), labels != UNLABELLED

    def work(batch: range) -> dict[str, Floats]:
        known, seeds = splits.draw(first_run + batch.start, len(batch))
        return measure(labels, labelled & (known == UNLABELLED), prepared(known, seeds))

    batches, at_once = _batches(prepared, runs)
    parts = []
    for batch, part in zip(batches, parallel.stream(work, batches, at_once=at_once), strict=True):
        parts.append(part)
        parallel.report(progress, batch.stop, runs)
    measured = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    majority = np.bincount(labels[labelled]).max() / np.count_nonzero(labelled)
    reduction = (measured["accuracy"] - majority) / (1 - majority or np.nan)
    return measured | {"error_reduction": reduction, "majority": np.full(runs, majority)}


def _paired(measured: Mapping[str, Floats], baseline: Mapping[str, Floats]) -> dict[str, Floats]:
    accuracy, auc = measured["accuracy"], measured["auc"]
    gains = {"gain": accuracy - baseline["accuracy"], "auc": auc, "auc_gain": auc - baseline["auc"]}
    rest = ("macro_f1", "error_reduction", "unreached", "majority", "top_share")
    return {"accuracy": accuracy, **gains, **{name: measured[name] for name in rest}}


def _summary(splits: Mapping[str, Any]) -> dict[str, Any]:
    names = ["accuracy", "gain", "auc", "macro_f1", "error_reduction", "unreached", "auc_gain", "majority", "top_share"]
    values = np.array([splits[name] for name in names], float)
    defined = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        means = values.sum(axis=1, where=defined) / defined.sum(axis=1)
        squares = np.sum((values - means[:, None]) ** 2, axis=1, where=defined)
        spread = np.sqrt(squares / np.maximum(defined.sum(axis=1) - 1, 0))
    mean, sd, gain = dict(zip(names, means.tolist(), strict=True)), spread.tolist(), values[1]
    return {
        "runs": len(gain),
        "accuracy": mean["accuracy"],
        "accuracy_sd": sd[0],
        "gain": mean["gain"],
        "won": int(np.count_nonzero(gain > 0)) / len(gain),
        **mean,
        "lost": int(np.count_nonzero(gain < 0)) / len(gain),
        "gain_sd": sd[1],
        "auc_sd": sd[2],
        "macro_f1_sd": sd[3],
        "error_reduction_sd": sd[4],
    }


def summarise_splits(measured: Mapping[str, Floats], baseline: Mapping[str, Floats]) -> dict[str, Any]:
    """One row of `evaluate`, from the splits of a setting and those of the same setting without reweighting."""
    return _summary(_paired(measured, baseline))


def summarise(per_split: pd.DataFrame) -> pd.DataFrame:
    """From the table that `evaluate(per_split=True)` gives, or several of them joined, the one that `evaluate` gives.

    Where the table holds the same splits under `none`, gains are measured against those.
    """
    columns = {str(name): values.to_numpy() for name, values in per_split.items()}
    places: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for place, setting in enumerate(zip(*(columns[name].tolist() for name in SETTING), strict=True)):
        places[setting].append(place)
    groups = {setting: {name: values[rows] for name, values in columns.items()} for setting, rows in places.items()}
    for setting, own in groups.items():
        baseline = groups.get(("none", *setting[1:]))
        if baseline is not None and np.array_equal(baseline["split"], own["split"]):
            own |= _paired(own, baseline)
    return _table(groups)


def _table(paired: Mapping[Any, Mapping[str, Floats]]) -> pd.DataFrame:
    rows = [dict(zip(SETTING, setting, strict=True)) | _summary(splits) for setting, splits in paired.items()]
    return pd.DataFrame({name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else SETTING)})


def _listed(kind: str, values: object) -> list[Any]:
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not items:
        raise InputError(f"Give at least one {kind}.")
    return items


def evaluate(
    graph: Graph,
    *,
    scores: ScoreLike | Iterable[ScoreLike] = ("none", "jaccard"),
    classifiers: str | Iterable[str] = ("prior-wvrn-relaxation",),
    ratios: float | Iterable[float] = (0.2, 0.35, 0.5, 0.65),
    runs: int = 100,
    seed: int = 0,
    stratified: bool = False,
    per_split: bool = False,
    first_run: int = 0,
    progress: parallel.Progress | None = None,
) -> pd.DataFrame:
    """A row of metrics for each score, classifier and labelled ratio, all measured on the same random splits.

    `gain` and `won` compare with no reweighting, split by split. An undefined value, such as the AUC of one class, is
    NaN. `first_run` numbers the first split, so that more runs can be added later. `progress(done, total)` stops the
    work with `Stopped` by returning False.
    """
    settings = score_settings(_listed("score", scores), graph)
    entries = {entry.name: entry for entry in map(get_classifier, _listed("classifier", classifiers))}
    shares = _listed("ratio", ratios)
    for ratio in shares:
        check_ratio(ratio)
    shares = list(dict.fromkeys(map(float, shares)))
    check_whole("number of runs", runs, 1)
    check_whole("first run", first_run, 0)
    if runs > MAX_RUNS:
        raise InputError(f"The number of runs can be {MAX_RUNS:,} at most, not {runs:,}.")
    Splits(graph.labels, shares[0], seed)

    needed = {"none": NO_REWEIGHTING, **settings}
    measured: dict[tuple[str, str, float], dict[str, Floats]] = {}

    def report(done: int, _: int) -> None:
        parallel.report(progress, len(measured) * runs + done, len(needed) * len(entries) * len(shares) * runs)

    options: dict[str, Any] = {"seed": seed, "runs": runs, "first_run": first_run, "stratified": stratified}
    for score, setting in needed.items():
        report(0, runs)
        after = reweight(graph, setting)
        for name, entry in entries.items():
            prepared = Prepared(after, entry)
            for ratio in shares:
                splits = measure_splits(prepared, graph.labels, ratio=ratio, progress=report, **options)
                measured[score, name, ratio] = splits

    rows = [(score, name, ratio) for score in settings for name in entries for ratio in shares]
    paired = {row: _paired(measured[row], measured["none", *row[1:]]) for row in rows}
    if not per_split:
        return _table(paired)
    names = {name: np.repeat(values, runs) for name, values in zip(SETTING, zip(*rows, strict=True), strict=True)}
    numbers = {"split": np.tile(np.arange(first_run, first_run + runs), len(rows))}
    metrics = {name: np.concatenate([splits[name] for splits in paired.values()]) for name in paired[rows[0]]}
    return pd.DataFrame(names | numbers | metrics)
