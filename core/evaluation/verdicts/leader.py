"""Which of many methods is best, and whether reweighting pays."""

from typing import Any

import pandas as pd

from ...classifiers.registry import CLASSIFIERS
from ...errors import counted
from ...scores.setting import ScoreSetting
from ..pairing import METRIC_NAMES, NO_SCORE, guessing, metric_of
from .changes import (
    ABOVE_GUESSING,
    FEWEST_SPLITS,
    LEAST_AUC_CHANGE,
    LEAST_MACRO_F1_GAIN,
    MACRO_F1,
    VERBS,
    Change,
    Tone,
    Verdict,
    beats_guessing,
)
from .rows import completed, evidence_of, is_against_no_score, judged_row


def _method(row: Any) -> str:
    entry = CLASSIFIERS.all().get(row.classifier)
    score = "without reweighting" if row.score == NO_SCORE else f"with {ScoreSetting.parse(row.score).title}"
    return f"{entry.title if entry else row.classifier} {score}"


def best_verdict(cells: pd.DataFrame) -> Verdict:
    """Which of the cells of one dataset and ratio is best in its usual metric, and whether reweighting pays."""
    if cells.empty:
        return Verdict("unclear", "There are no results yet.")
    # Of equals, the one without reweighting is the best.
    metric, ordered = metric_of(cells), completed(cells).assign(is_plain=cells["score"] == NO_SCORE)
    ordered = ordered.sort_values([metric, "is_plain"], ascending=False, kind="stable")
    rows: list[Any] = [row for _, row in ordered.iterrows()]
    best, is_whole = rows[0], not (ordered["finished"] == 0).any()
    plain, reweighted = [row for row in rows if row.is_plain], [row for row in rows if not row.is_plain]
    guess = guessing(best, metric)
    leader = f"{_method(best)}, at {_value(best[metric], metric)}"
    if not is_whole:
        return Verdict("unclear", f"Best so far: {leader}.", ("Some results are missing, so there is no verdict yet.",))
    if not any(_beats_guessing(row, metric) for row in rows):
        result = f"{guess:.1%} right" if metric == "accuracy" else _value(guess, metric)
        return Verdict("unclear", f"Nothing here clearly beats always naming the largest class, which gets {result}.")
    if not (plain and reweighted):
        absent = "No score was tried" if plain else "Nothing was tried without a score"
        return Verdict("unclear", f"Best: {leader}.", (f"{absent}, so this says nothing about reweighting.",))
    if best.runs < FEWEST_SPLITS:
        return Verdict(
            "unclear", f"Best in only {counted(int(best.runs), 'split')}: {leader}.", (evidence_of(best, metric),)
        )
    if not best.is_plain:
        lead = f"{100 * (best[metric] - plain[0][metric]):.1f} points above the best without reweighting"
        tone, notes = _on_lead(best, plain[0], metric)
        return Verdict(tone, f"Best: {leader}, {lead}.", notes)
    fairest = max(reweighted, key=lambda row: row.macro_f1)
    by_class = Change(max(row.macro_f1 for row in plain), fairest.macro_f1)
    if metric == "accuracy" and by_class.direction(LEAST_MACRO_F1_GAIN) > 0:
        note = f"Small classes fare better under {_method(fairest)}: the best {MACRO_F1} {by_class}."
        return Verdict("unclear", f"Most accurate: {leader}.", (note,))
    return Verdict("unclear", f"Reweighting does not pay: the best is {leader}.")


def _value(value: float, metric: str) -> str:
    return f"{value:.1%}" if metric == "accuracy" else f"{value:.1%} {METRIC_NAMES[metric]}"


def _beats_guessing(row: Any, metric: str) -> bool:
    if metric == "accuracy":
        return beats_guessing(row.accuracy, row.macro_f1, majority=row.majority, classes=row.classes)
    return bool(row[metric] >= guessing(row, metric) + LEAST_AUC_CHANGE)


def _on_lead(best: Any, runner_up: Any, metric: str) -> tuple[Tone, tuple[str, ...]]:
    """A reweighted cell is judged as `verdict` judges it, so that two pages never disagree."""
    if not is_against_no_score(best):
        return "unclear", ("Its gain is measured from another baseline, so this does not judge the score.",)
    tone, clause, _ = judged_row(best, metric)
    if tone != "helps":
        return tone, (f"The score {VERBS[tone]} with that classifier: {clause}.",)
    margin = Change(runner_up[metric], best[metric]).direction(ABOVE_GUESSING * (1 - guessing(best, metric)))
    if margin or runner_up.classifier == best.classifier:
        return tone, ()
    return tone, (f"The score helps that classifier, but {_method(runner_up)} does about as well.",)
