"""Say in plain words what a reweighting does, from the paired differences."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import pandas as pd

from .._utils.validation import percent
from ..classifiers.registry import CLASSIFIERS
from ..errors import InputError
from ..scores.reweighting import ScoreSetting
from .pairing import METRIC_NAMES, NO_SCORE, SUMMARY, against_baseline, guessing, metric_of

Tone = Literal["helps", "hurts", "unclear"]
VERBS = {"helps": "helps", "hurts": "hurts", "unclear": "brings no clear gain"}

LEAST_GAIN = 0.004
ABOVE_GUESSING = 0.02
"""These two are shares of the errors that always naming the largest class makes, so they shrink for a rare class."""
LEAST_MACRO_F1_GAIN = 0.02
LEAST_AUC_CHANGE = 0.02
OUTWEIGHS = 10
"""Macro-F1 overrules accuracy if it moves this many times as far."""
FEWEST_SPLITS = 6
"""With fewer, the interval rests on too rough a guess at the spread."""
_MACRO_F1 = "macro-F1, which counts every class alike,"


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    sentence: str
    notes: tuple[str, ...] = ()
    """The evidence, the likely cause, and whether other labelled shares give another answer."""

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.notes])


class Change(NamedTuple):
    """A metric without and with reweighting. `clear` is whether the evidence rules out chance."""

    before: float
    after: float
    clear: bool = True

    @property
    def size(self) -> float:
        return abs(self.after - self.before)

    def direction(self, least: float) -> int:
        if not (self.clear and self.size >= least and self.size > 0):
            return 0
        return 1 if self.after > self.before else -1

    @property
    def span(self) -> str:
        digits = 2 if self.size >= 0.02 else 3 if self.size >= 0.001 else 4
        return f"from {self.before:.{digits}f} to {self.after:.{digits}f}"

    @property
    def verb(self) -> str:
        return "rises" if self.after > self.before else "falls"

    @property
    def unclear(self) -> str:
        return f"shows no clear change ({self.before:.3f} before, {self.after:.3f} after)"

    def __str__(self) -> str:
        return f"{self.verb} {self.span}"


def collapsed(top_share: float, majority: float) -> bool:
    """Whether one class gets twice the nodes that the largest has, or leaves the others a third of theirs."""
    return bool(1 - top_share < (1 - majority) / 3 or top_share >= max(2 * majority, majority + 0.2))


def beats_guessing(accuracy: float, macro_f1: float, *, majority: float, classes: float) -> bool:
    """In accuracy, or else by a quarter of the way from a guess's macro-F1, which is 1 / classes, to 1."""
    return bool(accuracy >= majority + ABOVE_GUESSING * (1 - majority) or macro_f1 >= (1 + 3 / classes) / 4)


def judge(
    accuracy: Change,
    macro_f1: Change,
    *,
    majority: float,
    classes: float,
    auc: Change | None = None,
    subject: str = "accuracy",
) -> tuple[Tone, str]:
    """Weigh accuracy, which a rare class hardly moves, against macro-F1. The text is a clause about `subject`."""
    overall, by_class = accuracy.direction(LEAST_GAIN * (1 - majority)), macro_f1.direction(LEAST_MACRO_F1_GAIN)
    clause = f"{subject} {accuracy if overall else accuracy.unclear}"
    direction = overall
    if by_class and (not overall or macro_f1.size >= OUTWEIGHS * accuracy.size):
        direction, clause = by_class, f"{_MACRO_F1} {macro_f1}, while {clause}"
    elif by_class == -overall != 0:
        direction, clause = 0, f"{clause}, while {_MACRO_F1} {macro_f1}"
    if direction < 0:
        return "hurts", clause

    auc_falls = auc is not None and auc.direction(LEAST_AUC_CHANGE) < 0
    is_useful = beats_guessing(accuracy.after, macro_f1.after, majority=majority, classes=classes)
    if not is_useful and accuracy.after > accuracy.before and (overall or auc_falls):
        clause = f"{subject} only goes {accuracy.span}, where always naming the largest class scores {majority:.3f}"
        loss = f"AUC {auc}" if auc_falls else f"{_MACRO_F1} {macro_f1}" if by_class < 0 else ""
        return ("hurts", f"{clause}, and {loss}") if loss else ("unclear", clause)
    if auc is not None and auc.before - auc.after >= LEAST_AUC_CHANGE:
        # A fall that may be chance is enough to withhold "helps", and too little for "hurts".
        if overall > 0 or by_class > 0:
            return "unclear", f"AUC {auc}, though {clause}"
        return "hurts" if auc_falls else "unclear", f"{clause}, and AUC {auc}"
    if direction > 0 and is_useful:
        return "helps", clause
    clause += ", and neither is clearly above guessing" * (direction > 0)
    if auc is not None and auc.direction(LEAST_AUC_CHANGE) > 0:
        clause += f"; the nodes are ranked better, though: AUC {auc}"
    return "unclear", clause


def _change(after: Any, metric: str) -> Change:
    """From a row's own paired columns, so that both values are of the same splits."""
    gain, low, high, _, _ = against_baseline(after, metric).values()
    return Change(after[metric] - gain, after[metric], bool(low > 0 or high < 0))


class _Judgement(NamedTuple):
    tone: Tone
    clause: str
    reason: str = ""
    """What has overruled accuracy, if anything has."""


def _judged(row: Any, metric: str = "accuracy") -> _Judgement:
    subject = _subject(row, metric)
    if row.runs < FEWEST_SPLITS:
        return _Judgement("unclear", f"{subject} goes {_change(row, metric).span} in only {_count(row.runs, 'split')}")
    if metric != "accuracy":
        return _judged_alone(_change(row, metric), subject, guessing(row, metric))
    accuracy, macro_f1, auc = (_change(row, name) for name in ("accuracy", "macro_f1", "auc"))
    weigh = partial(judge, accuracy, majority=row.majority, classes=row.classes, subject=subject)
    tone, clause = weigh(macro_f1, auc=auc)
    if tone == weigh(macro_f1._replace(clear=False))[0]:
        return _Judgement(tone, clause)
    title, decider = ("macro-F1", macro_f1) if tone == weigh(macro_f1)[0] else ("AUC", auc)
    is_opposed = accuracy.clear and accuracy.size > 0 and accuracy.verb != decider.verb
    opposed = f" while accuracy {accuracy.verb}" if is_opposed else ""
    return _Judgement(tone, clause, f", because {title} {decider.verb}{opposed}")


def _judged_alone(change: Change, subject: str, guess: float) -> _Judgement:
    """By a metric that already allows for rare classes."""
    direction = change.direction(LEAST_GAIN * (1 - guess))
    if not direction:
        return _Judgement("unclear", f"{subject} {change.unclear}")
    if direction > 0 and change.after < guess + LEAST_AUC_CHANGE:
        return _Judgement("unclear", f"{subject} only goes {change.span}, where guessing scores {guess:.2g}")
    return _Judgement("helps" if direction > 0 else "hurts", f"{subject} {change}")


def _is_by_ratio(row: Any) -> bool:
    return pd.isna(row.splits) or row.splits in ("random", "stratified")


def _subject(row: Any, metric: str) -> str:
    title = METRIC_NAMES[metric]
    if _is_by_ratio(row) or row.splits.endswith("given test nodes"):
        return f"{title} at {percent(row.ratio)} labelled"
    return f"{title} with {row.splits} known" if row.splits.endswith("per class") else f"{title} on the given splits"


def _count(number: float, noun: str) -> str:
    return f"{int(number):,} {noun}{'s' * int(number != 1)}"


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


def _on_collapse(before: Any, after: Any) -> list[str]:
    rows = {"without reweighting": before} | ({} if after is before else {"with reweighting": after})
    if not (shares := {when: row.top_share for when, row in rows.items() if collapsed(row.top_share, row.majority)}):
        return []
    digits = int(after.majority > 0.95)
    parts = " and ".join(f"{share:.{digits}%} {when}" for when, share in shares.items())
    parts = parts.replace("%", "% of the hidden nodes", 1)
    note = f"The classifier has collapsed: one class gets {parts}, where the largest has {after.majority:.{digits}%}."
    entry = CLASSIFIERS.all().get(after.get("classifier"))
    advice = " Try more known labels" + ("." if entry and entry.weighs_evidence else ", or the classifier Auto.")
    return [note + advice * collapsed(after.top_share, after.majority)]


def _on_assortativity(before: float, after: float) -> str:
    if pd.isna(before) or pd.isna(after):
        return "leaves assortativity undefined"
    if abs(after - before) < 0.005:
        return f"leaves assortativity at {after:.2f}"
    return f"{'raises' if after > before else 'lowers'} assortativity {Change(before, after).span}"


def in_words(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def _across_ratios(judged: dict[float, _Judgement]) -> list[str]:
    if len({one.tone for one in judged.values()}) < 2:
        return []
    shares: dict[tuple[Tone, str], list[str]] = {}
    for ratio, one in sorted(judged.items()):
        shares.setdefault((one.tone, one.reason), []).append(percent(ratio))
    parts = [f"{VERBS[tone]} at {in_words(alike)}{reason}" for (tone, reason), alike in shares.items()]
    return [f"The answer changes with the labelled share: it {'; it '.join(parts)}."]


def _on_edges(before: Any, after: Any) -> list[str]:
    deleted, cut_off = int(before.edges_kept - after.edges_kept), after.nodes_cut_off
    added = getattr(after, "edges_added", 0)
    acts = [f"deletes {deleted:,} of {int(before.edges_kept):,} edges"] if deleted else []
    if added > 0:
        acts.append(f"adds {int(added):,}" if deleted else f"adds {_count(added, 'edge')}")
    loss = f", which leaves {_count(cut_off, 'node')} without a neighbour" if cut_off else ""
    return [f"It {' and '.join(acts)}{loss}."] if acts else []


def _on_splits(row: Any, metric: str) -> str:
    if row.runs < FEWEST_SPLITS:
        return f"It takes {FEWEST_SPLITS} splits at least to tell a gain from chance."
    _, low, high, won, lost = against_baseline(row, metric).values()
    wins, losses, name = round(won * row.runs), round(lost * row.runs), METRIC_NAMES[metric]
    evidence = f"Its {name} is higher in {wins:,} of {int(row.runs):,} splits and lower in {losses:,}"
    if pd.isna(low):
        return f"{evidence}."
    return f"{evidence}; the mean gain on this graph is {100 * low:+z.1f} to {100 * high:+z.1f} points (95% interval)."


def _complete(results: pd.DataFrame) -> pd.DataFrame:
    """What a table does not say is undefined, and so no evidence."""
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *SUMMARY, "splits", "baseline", "finished"])))


def verdict(
    results: pd.DataFrame, mixing: pd.DataFrame | None = None, *, score: str, ratio: float | None = None
) -> Verdict:
    """Judge whether a score helps one classifier.

    Parameters
    ----------
    results : DataFrame
        `evaluate`'s table for one classifier, with `none` among the scores and as the baseline. If its column
        ``metric`` names another than accuracy, that metric alone decides.
    mixing : DataFrame, optional
        `assortativity_table` for the same scores. A sweep's table holds it already.
    score : str
    ratio : float, optional
        By default the table's first.

    Returns
    -------
    Verdict
        With ``tone`` ("helps", "hurts" or "unclear"), ``sentence`` and ``notes``.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> al.verdict(al.evaluate(karate, ratios=0.5), al.assortativity_table(karate), score="jaccard").tone
    'hurts'
    """
    rows: dict[Any, Any] = {(row.score, row.ratio): row for _, row in _complete(results).iterrows()}
    edges: dict[Any, Any] = {row.score: row for row in (results if mixing is None else mixing).itertuples()}
    ratio = next(iter(rows))[1] if ratio is None and rows else ratio
    if len(rows) < len(results) or not {(NO_SCORE, ratio), (score, ratio)} <= {*rows}:
        raise InputError(f"A verdict needs one classifier's results for 'none' and {score!r} at the ratio {ratio}.")
    if not all(hasattr(edges.get(name), "edge") for name in (NO_SCORE, score)):
        raise InputError(f"A verdict needs the assortativity table for 'none' and {score!r}.")
    before, after = rows[NO_SCORE, ratio], rows[score, ratio]
    if not _is_against_no_score(after):
        raise InputError(f"A verdict needs gains over the baseline 'none', and these are over {after.baseline!r}.")
    # Where every node has a label, the share needs no explaining.
    share = [share_of(after)] if after.known + after.tested < after.nodes else []
    metric = metric_of(results) if pd.notna(after[metric_of(results)]) else "accuracy"
    if score == NO_SCORE:
        guess = f"always naming the largest class scores {guessing(before, metric):.2f}"
        sentence = f"Without reweighting, {_subject(before, metric)} is {before[metric]:.2f}; {guess}."
        return Verdict("unclear", sentence, (*_on_collapse(before, before), *share))

    tone, outcome, _ = _judged(after, metric)
    opening = VERBS[tone] if after.runs >= FEWEST_SPLITS else "cannot be judged"
    assortativity = edges[NO_SCORE].edge, edges[score].edge
    raised = assortativity[1] - assortativity[0] >= 0.005
    sentence = (
        f"{ScoreSetting.parse(score).title} {opening}: it {_on_assortativity(*assortativity)}, "
        f"{'and' if raised == (tone == 'helps') else 'but'} {outcome}."
    )
    judged = {
        key[1]: _judged(row, metric) for key, row in rows.items() if key[0] == score and row.runs >= FEWEST_SPLITS
    }
    causes = [*_on_collapse(before, after), *share, *_on_edges(edges[NO_SCORE], edges[score])]
    return Verdict(tone, sentence, (_on_splits(after, metric), *causes, *_across_ratios(judged)))


def _is_against_no_score(row: Any) -> bool:
    return pd.isna(row.baseline) or row.baseline == NO_SCORE


def _method(row: Any) -> str:
    entry = CLASSIFIERS.all().get(row.classifier)
    score = "without reweighting" if row.score == NO_SCORE else f"with {ScoreSetting.parse(row.score).title}"
    return f"{entry.title if entry else row.classifier} {score}"


def best_verdict(cells: pd.DataFrame) -> Verdict:
    """Which of the cells of one dataset and ratio is best in its usual metric, and whether reweighting pays."""
    if cells.empty:
        return Verdict("unclear", "There are no results yet.")
    # Of equals, the one without reweighting is the best.
    metric, ordered = metric_of(cells), _complete(cells).assign(is_plain=cells["score"] == NO_SCORE)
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
        return Verdict("unclear", f"Best in only {_count(best.runs, 'split')}: {leader}.", (_on_splits(best, metric),))
    if not best.is_plain:
        lead = f"{100 * (best[metric] - plain[0][metric]):.1f} points above the best without reweighting"
        tone, notes = _on_lead(best, plain[0], metric)
        return Verdict(tone, f"Best: {leader}, {lead}.", notes)
    fairest = max(reweighted, key=lambda row: row.macro_f1)
    by_class = Change(max(row.macro_f1 for row in plain), fairest.macro_f1)
    if metric == "accuracy" and by_class.direction(LEAST_MACRO_F1_GAIN) > 0:
        note = f"Small classes fare better under {_method(fairest)}: the best {_MACRO_F1} {by_class}."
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
    if not _is_against_no_score(best):
        return "unclear", ("Its gain is measured from another baseline, so this does not judge the score.",)
    tone, clause, _ = _judged(best, metric)
    if tone != "helps":
        return tone, (f"The score {VERBS[tone]} with that classifier: {clause}.",)
    margin = Change(runner_up[metric], best[metric]).direction(ABOVE_GUESSING * (1 - guessing(best, metric)))
    if margin or runner_up.classifier == best.classifier:
        return tone, ()
    return tone, (f"The score helps that classifier, but {_method(runner_up)} does about as well.",)
