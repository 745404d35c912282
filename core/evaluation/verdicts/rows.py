"""Judge one row of results against its baseline."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..._utils.validation import percent
from ...errors import counted
from ...times import Backtest
from ..pairing import METRIC_NAMES, NO_SCORE, SUMMARY, against_baseline, guessing
from .changes import FEWEST_SPLITS, LEAST_AUC_CHANGE, LEAST_GAIN, Change, Tone, judge


def paired_change(after: Any, metric: str) -> Change:
    """From a row's own paired columns, so that both values are of the same splits."""
    gain, low, high, _, _ = against_baseline(after, metric).values()
    return Change(after[metric] - gain, after[metric], bool(low > 0 or high < 0))


class Judgement(NamedTuple):
    tone: Tone
    clause: str
    reason: str = ""
    """What has overruled accuracy, if anything has."""


def judged_row(row: Any, metric: str = "accuracy") -> Judgement:
    subject = subject_of(row, metric)
    if row.runs < FEWEST_SPLITS:
        return Judgement(
            "unclear", f"{subject} goes {paired_change(row, metric).span} in only {counted(int(row.runs), 'split')}"
        )
    if metric != "accuracy":
        return _judged_alone(paired_change(row, metric), subject, guessing(row, metric))
    accuracy, macro_f1, auc = (paired_change(row, name) for name in ("accuracy", "macro_f1", "auc"))
    weigh = partial(judge, accuracy, majority=row.majority, classes=row.classes, subject=subject)
    tone, clause = weigh(macro_f1, auc=auc)
    if tone == weigh(macro_f1._replace(clear=False))[0]:
        return Judgement(tone, clause)
    title, decider = ("macro-F1", macro_f1) if tone == weigh(macro_f1)[0] else ("AUC", auc)
    is_opposed = accuracy.clear and accuracy.size > 0 and accuracy.verb != decider.verb
    opposed = f" while accuracy {accuracy.verb}" if is_opposed else ""
    return Judgement(tone, clause, f", because {title} {decider.verb}{opposed}")


def _judged_alone(change: Change, subject: str, guess: float) -> Judgement:
    """By a metric that already allows for rare classes."""
    direction = change.direction(LEAST_GAIN * (1 - guess))
    if not direction:
        return Judgement("unclear", f"{subject} {change.unclear}")
    if direction > 0 and change.after < guess + LEAST_AUC_CHANGE:
        return Judgement("unclear", f"{subject} only goes {change.span}, where guessing scores {guess:.2g}")
    return Judgement("helps" if direction > 0 else "hurts", f"{subject} {change}")


def _is_by_ratio(row: Any) -> bool:
    return pd.isna(row.splits) or row.splits in ("random", "stratified")


def subject_of(row: Any, metric: str) -> str:
    title = METRIC_NAMES[metric]
    if _is_by_ratio(row) or row.splits.endswith("given test nodes"):
        return f"{title} at {percent(row.ratio)} labelled"
    if Backtest.parse(row.splits):
        return f"{title} in the backtest"
    return f"{title} with {row.splits} known" if row.splits.endswith("per class") else f"{title} on the given splits"


def share_of(row: Any) -> str:
    """For a row of `evaluate`: how many labels are known in a split, and of how many. Empty if the row cannot tell."""
    if pd.isna(row.known):
        return ""
    known, nodes, labelled = int(row.known), int(row.nodes), int(row.known + row.tested)
    if not _is_by_ratio(row):
        return f"A split knows {known:,} of the {nodes:,} nodes, and is scored on {int(row.tested):,} others."
    start = f"{percent(row.ratio)} labelled is {known:,} of the"
    if labelled == nodes:
        return f"{start} {nodes:,} nodes."
    return f"{start} {labelled:,} nodes that have a label, or {100 * known / nodes:.2g}% of all {nodes:,} nodes."


def evidence_of(row: Any, metric: str) -> str:
    if row.runs < FEWEST_SPLITS:
        return f"It takes {FEWEST_SPLITS} splits at least to tell a gain from chance."
    _, low, high, won, lost = against_baseline(row, metric).values()
    wins, losses, name = round(won * row.runs), round(lost * row.runs), METRIC_NAMES[metric]
    evidence = f"Its {name} is higher in {wins:,} of {int(row.runs):,} splits and lower in {losses:,}"
    if pd.isna(low):
        return f"{evidence}."
    return f"{evidence}; the mean gain on this graph is {100 * low:+z.1f} to {100 * high:+z.1f} points (95% interval)."


def completed(results: pd.DataFrame) -> pd.DataFrame:
    """A column that the table lacks counts as NaN, and so is no evidence either way."""
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *SUMMARY, "splits", "baseline", "finished"])))


def is_against_no_score(row: Any) -> bool:
    return pd.isna(row.baseline) or row.baseline == NO_SCORE
