"""The verdict on one score under one classifier."""

from typing import Any

import numpy as np
import pandas as pd

from ..._utils.validation import percent
from ...classifiers.registry import CLASSIFIERS
from ...errors import InputError, counted, in_words
from ...scores.setting import ScoreSetting
from ...times import Backtest
from ..pairing import NO_SCORE, guessing, metric_of
from .changes import FEWEST_SPLITS, VERBS, Change, Tone, Verdict, collapsed
from .rows import Judgement, completed, evidence_of, is_against_no_score, judged_row, share_of, subject_of


def _on_collapse(before: Any, after: Any) -> list[str]:
    """`before` is None if the table has no row for the original graph."""
    rows = {} if before is None else {"without reweighting": before}
    rows |= {} if after is before else {"with reweighting": after}
    if not (shares := {when: row.top_share for when, row in rows.items() if collapsed(row.top_share, row.majority)}):
        return []
    digits = int(after.majority > 0.95)
    parts = " and ".join(f"{share:.{digits}%} {when}" for when, share in shares.items())
    parts = parts.replace("%", "% of the hidden nodes", 1)
    note = f"The classifier has collapsed: one class gets {parts}, where the largest has {after.majority:.{digits}%}."
    entry = CLASSIFIERS.all().get(after.get("classifier"))
    advice = " Try more known labels" + ("." if entry and entry.weighs_evidence else ", or the classifier Auto.")
    return [note + advice * (collapsed(after.top_share, after.majority) and not _on_reach(after))]


def _on_reach(original: Any) -> list[str]:
    if original is None or not original.unreached > 0.5:
        return []
    note = f"In the original graph, {original.unreached:.0%} of the tested nodes have no path to a known one."
    is_backtest = pd.notna(original.splits) and Backtest.parse(original.splits)
    return [f"{note} Were their edges left out as too late?" if is_backtest else note]


def _on_assortativity(before: float, after: float) -> str:
    if pd.isna(after):
        return "leaves assortativity undefined"
    if pd.isna(before):
        return f"takes assortativity from undefined to {after:.2f}"
    if abs(after - before) < 0.005:
        return f"leaves assortativity at {after:.2f}"
    return f"{'raises' if after > before else 'lowers'} assortativity {Change(before, after).span}"


def _across_ratios(judged: dict[float, Judgement]) -> list[str]:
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
        acts.append(f"adds {int(added):,}" if deleted else f"adds {counted(int(added), 'edge')}")
    loss = f", which leaves {counted(int(cut_off), 'node')} without a neighbour" if cut_off else ""
    return [f"It {' and '.join(acts)}{loss}."] if acts else []


def verdict(
    results: pd.DataFrame, mixing: pd.DataFrame | None = None, *, score: str, ratio: float | None = None
) -> Verdict:
    """Judge whether a score helps one classifier.

    Parameters
    ----------
    results : DataFrame
        `evaluate`'s table for one classifier, with `none` as the baseline. If its column ``metric`` names
        another than accuracy, that metric alone decides.
    mixing : DataFrame, optional
        `assortativity_table` for `none` and the score, so that the verdict also says what the score did to the graph. A
        sweep's table holds it already.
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
    rows: dict[Any, Any] = {(row.score, row.ratio): row for _, row in completed(results).iterrows()}
    edges: dict[Any, Any] = {row.score: row for row in (results if mixing is None else mixing).itertuples()}
    ratio = next(iter(rows))[1] if ratio is None and rows else ratio
    if len(rows) < len(results) or (score, ratio) not in rows:
        raise InputError(f"A verdict needs one classifier's results for {score!r} at the ratio {ratio}.")
    has_mixing = all(hasattr(edges.get(name), "edge") for name in (NO_SCORE, score))
    if mixing is not None and not has_mixing:
        raise InputError(f"The assortativity table needs rows for 'none' and {score!r}.")
    before, after = rows.get((NO_SCORE, ratio)), rows[score, ratio]
    if not is_against_no_score(after):
        raise InputError(f"A verdict needs gains over the baseline 'none', and these are over {after.baseline!r}.")
    # Where every node has a label, the share needs no explaining.
    share = [share_of(after)] if after.known + after.tested < after.nodes else []
    metric = metric_of(results) if pd.notna(after[metric_of(results)]) else "accuracy"
    if score == NO_SCORE:
        guess = f"always naming the largest class scores {guessing(after, metric):.2f}"
        sentence = f"Without reweighting, {subject_of(after, metric)} is {after[metric]:.2f}; {guess}."
        return Verdict("unclear", sentence, (*_on_reach(after), *_on_collapse(after, after), *share))

    tone, outcome, _ = judged_row(after, metric)
    opening = VERBS[tone] if after.runs >= FEWEST_SPLITS else "cannot be judged"
    causes = [*_on_reach(before), *_on_collapse(before, after), *share]
    if has_mixing:
        assortativity = edges[NO_SCORE].edge, edges[score].edge
        agrees = (assortativity[1] - np.nan_to_num(assortativity[0]) >= 0.005) == (tone == "helps")
        outcome = f"it {_on_assortativity(*assortativity)}, {'and' if agrees else 'but'} {outcome}"
        causes += _on_edges(edges[NO_SCORE], edges[score])
    sentence = f"{ScoreSetting.parse(score).title} {opening}: {outcome}."
    judged = {
        key[1]: judged_row(row, metric) for key, row in rows.items() if key[0] == score and row.runs >= FEWEST_SPLITS
    }
    return Verdict(tone, sentence, (evidence_of(after, metric), *causes, *_across_ratios(judged)))
