"""Say in plain words what a reweighting does, from the paired differences."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from .._utils.validation import percent
from ..errors import InputError
from ..scores.reweighting import ScoreSetting

Tone = Literal["helps", "hurts", "unclear"]

LEAST_GAIN = 0.002
"""A mean change in accuracy below this is no change."""
ODDS = 2
"""A change counts if this many splits agree with it for each one that does not."""
ABOVE_GUESSING = 0.01
AUC_LOSS = 0.02


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    sentence: str
    notes: tuple[str, ...] = ()
    """The evidence, the likely cause, and whether other labelled shares give another answer."""

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.notes])


def _direction(after: Any) -> int:
    if after.gain >= LEAST_GAIN and after.won > ODDS * after.lost:
        return 1
    return -1 if after.gain <= -LEAST_GAIN and after.lost > ODDS * after.won else 0


def _change(before: float, after: float) -> str:
    digits = 2 if abs(after - before) >= 0.02 else 3
    return f"from {before:.{digits}f} to {after:.{digits}f}"


def _on_accuracy(before: Any, after: Any) -> tuple[Tone, str]:
    accuracy, change = f"accuracy at {percent(after.ratio)} labelled", _change(before.accuracy, after.accuracy)
    auc_falls = after.auc_gain <= -AUC_LOSS
    auc, direction = f"AUC falls {_change(before.auc, after.auc)}", _direction(after)
    if direction < 0:
        return "hurts", f"{accuracy} falls {change}"
    if after.gain > 0 and after.accuracy < after.majority + ABOVE_GUESSING and (direction or auc_falls):
        guessing = f"{accuracy} only goes {change}, where always naming the largest class scores {after.majority:.3f}"
        return ("hurts", f"{guessing}, and {auc}") if auc_falls else ("unclear", guessing)
    if direction > 0:
        if auc_falls:
            return "unclear", f"while {accuracy} rises {change}, {auc}"
        return "helps", f"{accuracy} rises {change}"
    steady = f"{accuracy} shows no clear change ({before.accuracy:.3f} before, {after.accuracy:.3f} after)"
    return ("hurts", f"{steady} and {auc}") if auc_falls else ("unclear", steady)


def _on_assortativity(before: float, after: float) -> str:
    if pd.isna(before) or pd.isna(after):
        return "leaves assortativity undefined"
    if abs(after - before) < 0.005:
        return f"leaves assortativity at {after:.2f}"
    return f"{'raises' if after > before else 'lowers'} assortativity {_change(before, after)}"


def _in_words(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def _across_ratios(tones: dict[float, Tone]) -> list[str]:
    if len(set(tones.values())) < 2:
        return []
    verbs = {"helps": "helps", "unclear": "brings no clear gain", "hurts": "hurts"}
    ordered = dict(sorted(tones.items()))
    parts = [
        f"{verbs[tone]} at {_in_words(percent(ratio) for ratio in ordered if ordered[ratio] == tone)}"
        for tone in dict.fromkeys(ordered.values())
    ]
    return [f"The answer changes with the labelled share: it {'; it '.join(parts)}."]


def _on_edges(before: Any, after: Any) -> list[str]:
    deleted, cut_off = int(before.edges_kept - after.edges_kept), int(after.nodes_cut_off)
    if not deleted:
        return []
    loss = f", which leaves {cut_off:,} node{'s' * (cut_off != 1)} without a neighbour" if cut_off else ""
    return [f"It deletes {deleted:,} of {int(before.edges_kept):,} edges{loss}."]


def verdict(results: pd.DataFrame, mixing: pd.DataFrame, *, score: str, ratio: float) -> Verdict:
    """Judge a score at one labelled ratio.

    `results` is `evaluate`'s table for one classifier, and `mixing` is `assortativity_table`'s. Both hold `none` too.
    """
    rows = {(row.score, row.ratio): row for row in results.itertuples()}
    edges: dict[Any, Any] = {row.score: row for row in mixing.itertuples()}
    if len(rows) < len(results) or not ({("none", ratio), (score, ratio)} <= {*rows} and {"none", score} <= {*edges}):
        raise InputError(f"A verdict needs one classifier's results for 'none' and {score!r} at the ratio {ratio}.")
    before: Any = rows["none", ratio]
    after: Any = rows[score, ratio]
    if score == "none":
        guessing = f"always naming the largest class scores {before.majority:.2f}"
        accuracy = f"accuracy at {percent(ratio)} labelled is {before.accuracy:.2f}"
        return Verdict("unclear", f"Without reweighting, {accuracy}; {guessing}.")

    tone, outcome = _on_accuracy(before, after)
    opening = {"helps": "helps", "hurts": "hurts", "unclear": "brings no clear gain"}[tone]
    raised = edges[score].edge - edges["none"].edge >= 0.005
    sentence = (
        f"{ScoreSetting.parse(score).title} {opening}: it {_on_assortativity(edges['none'].edge, edges[score].edge)}, "
        f"{'and' if raised == (tone == 'helps') else 'but'} {outcome}."
    )
    wins, losses = round(after.won * after.runs), round(after.lost * after.runs)
    evidence = f"It is more accurate in {wins:,} of {after.runs:,} splits and less in {losses:,}."
    shares: list[Any] = [share for name, share in rows if name == score and ("none", share) in rows]
    tones = {share: _on_accuracy(rows["none", share], rows[score, share])[0] for share in shares}
    return Verdict(tone, sentence, (evidence, *_on_edges(edges["none"], edges[score]), *_across_ratios(tones)))
