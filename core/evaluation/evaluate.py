"""Hide labels, recover them, and compare methods on the same splits."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.validation import check_whole
from ..classifiers.base import Classifier
from ..classifiers.registry import CLASSIFIERS, ClassifierLike, get_classifier
from ..errors import InputError
from ..graph import Graph
from ..method import Method
from ..scores.reweighting import score_settings, settled
from ..scores.setting import ScoreLike, ScoreSetting
from .metrics import joined
from .pairing import COUNTS, NO_SCORE, Baseline, Measured, checked_metric, paired, summary
from .splits import AnySplits, make_splits
from .tasks import Job, measure_tasks, tasks_of

RUNS = 100
MAX_RUNS = 1_000_000


def _listed(kind: str, values: object) -> list[Any]:
    # A scikit-learn ensemble is iterable too.
    is_many = isinstance(values, Iterable) and not isinstance(values, str) and not hasattr(values, "fit")
    items = list(values) if is_many else [values]  # type: ignore[call-overload]
    if not items:
        raise InputError(f"Give at least one {kind}.")
    return items


def _named_classifiers(given: list[Any]) -> dict[str, Classifier]:
    """Under the names that the table gives them. Different ones that share a name are numbered."""
    named: dict[str, Classifier] = {}
    for item in {item if isinstance(item, str) else id(item): item for item in given}.values():
        entry = get_classifier(item)
        name, copies = entry.name, 1
        while named.get(name, entry) is not entry:
            copies += 1
            name = f"{entry.name} {copies}"
        named[name] = entry
    return named


def checked_baseline(text: object, graph: Graph | None, own: Iterable[str] = ()) -> Baseline:
    """The baseline in its usual spelling. `own` names classifiers that are not registered."""
    if not isinstance(text, str):
        raise InputError(f"The baseline is a method's name, such as none, auto or auto+jaccard, not {text!r}.")
    score, classifier = Baseline.parse(text, {*own, *CLASSIFIERS.all()})
    if score and graph is not None:
        try:
            ScoreSetting.parse(score, graph).score(graph)
        except InputError as error:
            raise InputError(f"The baseline must be a classifier, a score, or CLASSIFIER+SCORE. {error}") from None
    return Baseline(score and str(ScoreSetting.parse(score, graph)), classifier)


def evaluate(
    graph: Graph,
    *,
    scores: ScoreLike | Iterable[ScoreLike] = ("none", "jaccard"),
    classifiers: ClassifierLike | Iterable[ClassifierLike] = ("prior-wvrn-relaxation",),
    ratios: float | Iterable[float] | None = None,
    splits: Any = None,
    test: Any = None,
    per_class: int | None = None,
    runs: int | None = None,
    seed: int = 0,
    stratified: bool = False,
    baseline: str = NO_SCORE,
    metric: str | None = None,
    per_split: bool = False,
    first_run: int = 0,
    progress: parallel.Progress | None = None,
) -> pd.DataFrame:
    """Hide labels, and measure how well each score and classifier recovers them, all on the same splits.

    Parameters
    ----------
    graph : Graph
    scores : str, callable or list of them, default ("none", "jaccard")
        Names from `list_scores`, edge columns, or functions of `Edges`.
    classifiers : str, callable, estimator or list of them, default "prior-wvrn-relaxation"
        Names from `list_classifiers`, functions as `register_classifier` takes them, or scikit-learn classifiers,
        which are fitted on the node features.
    ratios : float or list of float, default (0.2, 0.35, 0.5, 0.65)
        The shares of the labelled nodes to reveal at random. Give only one of `ratios`, `splits` and `per_class`.
    splits : str, list of str or array of bool, optional
        ``"published"`` reveals a dataset's training labels and scores its test nodes; ``"published+validation"``
        reveals the validation labels too. Other names are node columns that hold train, validation and test, each one
        split. ``"joined before 2024-01-31"`` is a backtest by the node column `joined`, and may end with
        ``" until 2024-06-30"``. An array is splits × nodes in the order of ``graph.ids``, and true for a known node.
    test : str or array of bool, optional
        The nodes to score, as a node column, one mask, or a mask for each of `splits`. By default all that are not
        known. Random splits draw their known nodes from the others.
    per_class : int, optional
        Reveal this many random nodes of each class.
    runs : int, optional
        The number of splits: by default 100, or all of `splits`.
    seed : int, default 0
        Fixes the random splits and the classifiers' own random choices.
    stratified : bool, default False
        Reveal the same share of each class.
    baseline : str, default "none"
        What gains are measured from, listed or not: a score (with the same classifier), a classifier (with the same
        score), or one method, as in ``"auto+jaccard"``.
    metric : {"accuracy", "auc", "macro_f1", "average_precision"}, optional
        What verdicts, rankings and tables of the result go by; by default `graph.metric`. All are measured anyway.
    per_split : bool, default False
        Give a row for each split, which `summarise` turns into the usual table.
    first_run : int, default 0
        The number of the first split, so that more runs can be added later.
    progress : callable, optional
        Called with (done, total). By returning False it stops the work with `Stopped`.

    Returns
    -------
    DataFrame
        A row for each score, classifier and ratio, with means over the splits. An undefined value is NaN.

        - ``score``, ``classifier``, ``ratio``, ``runs``, ``splits``, ``baseline``: what was run.
        - ``metric``: what `verdict` goes by.
        - ``accuracy``, ``auc``, ``macro_f1``, ``error_reduction``: the metrics, each with its deviation in ``*_sd``.
        - ``gain``, ``auc_gain``, ``macro_f1_gain``: the paired differences from the baseline, each with a 95% interval
          for its mean on this graph, from ``*_low`` to ``*_high``; ``gain_sd``.
        - ``won``, ``lost``, also as ``auc_*`` and ``macro_f1_*``: the shares of splits above and below the baseline.
        - ``average_precision``, with ``_sd``, ``_gain`` and the rest likewise: how well the rarer of two classes is
          brought to the top. With more classes it is the mean over all of them.
        - ``unreached``, ``top_share``: the shares of tested nodes with no path to a known one, and in the class that
          was predicted most. ``majority``: the largest class's share of the tested nodes.
        - ``known``, ``tested``, ``nodes``, ``classes``: counts.
        - ``chosen``, only if `best` is among the scores: what it chose, and in how many splits.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> al.evaluate(karate, ratios=0.5, runs=20)[["score", "accuracy", "known", "tested"]].round(2)
         score  accuracy  known  tested
    0     none      0.96     17      17
    1  jaccard      0.92     17      17
    >>> al.evaluate(karate, scores="none", classifiers="vote1", per_class=2, baseline="vote2")["splits"][0]
    '2 per class'
    """
    metric = checked_metric(graph.metric if metric is None else metric)
    settings = score_settings(_listed("score", scores), graph)
    entries = _named_classifiers(_listed("classifier", classifiers))
    shares = None if ratios is None else _listed("ratio", ratios)
    options = {"splits": splits, "test": test, "per_class": per_class, "seed": seed, "stratified": stratified}
    kinds = make_splits(graph, ratios=shares, **options)
    numbers = _run_numbers(kinds[0], runs, first_run)
    listed = list(product(settings, entries))
    base = checked_baseline(baseline, graph, entries)
    if base.score and base.score not in settings:
        settings |= score_settings(base.score, graph)
    if base.classifier and base.classifier not in entries:
        entries[base.classifier] = get_classifier(base.classifier)

    needed = {*listed, *(base.of(*method) for method in listed)}
    work = [
        (Method(settings[score], entries[name]), [Job((score, name, kind), kind, numbers) for kind in kinds])
        for score, name in product(settings, entries)
        if (score, name) in needed
    ]
    measured: dict[tuple[str, str, AnySplits], Measured] = {}

    def report(_: object, done: int) -> None:
        parallel.report(progress, len(measured) * len(numbers) + done, len(work) * len(kinds) * len(numbers))

    report(None, 0)
    for key, values in measure_tasks(tasks_of(graph, work), tick=report):
        measured[key] = values

    rows = [(*method, kind) for method in listed for kind in kinds]
    results = {row: paired(measured[row], measured[*base.of(*row[:2]), row[2]]) for row in rows}
    chosen = [_choices(graph, settings[score], kind, numbers) for score, _, kind in rows]
    if per_split:
        table = _split_table(results, numbers, seed, base).assign(metric=metric)
        each = [choice for choices in chosen for choice in choices or [""] * len(numbers)]
        return table.assign(chosen=each) if any(chosen) else table
    names = {"score": [row[0] for row in rows], "classifier": [row[1] for row in rows]}
    details = {"splits": [kinds[0].name] * len(rows), "baseline": [str(base)] * len(rows)}
    values = {"ratio": np.array([row[2].ratio for row in rows])} | summary(list(results.values()))
    table = pd.DataFrame(names | values | details | {"metric": metric}, copy=False)
    return table.assign(chosen=list(map(_tally, chosen))) if any(chosen) else table


def _choices(graph: Graph, setting: ScoreSetting, splits: AnySplits, runs: range) -> list[str]:
    """What `best` chose in each split, which it remembers. Empty for a score that does not choose."""
    if setting.score().choose is None:
        return []
    known = (graph.without_labels().with_labels(splits.draw(run, 1)[0][0]) for run in runs)
    return [str(settled(each, setting, None)[1]) for each in known]


def _tally(choices: list[str]) -> str:
    return "; ".join(f"{score} in {count}" for score, count in Counter(choices).most_common())


def _run_numbers(splits: AnySplits, runs: int | None, first: int) -> range:
    check_whole("first run", first, 0)
    if runs is None:
        return range(first, max(splits.count or first + RUNS, first + 1))
    check_whole("number of runs", runs, 1)
    if runs > MAX_RUNS:
        raise InputError(f"The number of runs can be {MAX_RUNS:,} at most, not {runs:,}.")
    return range(first, min(first + runs, max(splits.count or first + runs, first + 1)))


def _split_table(
    results: Mapping[tuple[str, str, AnySplits], Measured], numbers: range, seed: int, baseline: Baseline
) -> pd.DataFrame:
    """`split_id` is equal only for the very same split. `baseline` is empty in the baseline's own rows."""
    names, details = [], []
    for score, classifier, kind in results:
        partner = "" if baseline.of(score, classifier) == (score, classifier) else str(baseline)
        names += [(score, classifier, kind.ratio, split) for split in numbers]
        details += [(kind.name, partner, seed, f"{kind.digest}-{split}") for split in numbers]
    parts = [
        pd.DataFrame(names, columns=["score", "classifier", "ratio", "split"]),
        pd.DataFrame(joined(list(results.values()))).astype(dict.fromkeys(COUNTS, int)),
        pd.DataFrame(details, columns=["splits", "baseline", "seed", "split_id"]),
    ]
    return pd.concat(parts, axis=1)
