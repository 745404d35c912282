"""Compare methods across datasets."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from ..errors import InputError
from .pairing import GAINS, NO_SCORE, Baseline, checked_metric, summarise

Tables: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]
"""A sweep's table, one from `evaluate`, or several of those by the name of their dataset."""

METHOD = ["score", "classifier"]


def by_dataset(results: Tables, metric: str | None = None) -> pd.DataFrame:
    """One table of cells, with the `metric` by which each is judged and that metric's `mean` and `sd`."""
    if isinstance(results, Mapping):
        results = pd.concat([table.assign(dataset=name) for name, table in results.items()] or [pd.DataFrame()])
    cells = (summarise(results) if "split" in results else results).reset_index(drop=True)
    if cells.empty or not {*METHOD, "ratio", "runs"} <= {*cells.columns}:
        raise InputError("There are no results here. Give the table of a sweep or of `evaluate`.")
    if "dataset" not in cells:
        cells = cells.assign(dataset="")
    if metric is not None or "metric" not in cells:
        cells = cells.assign(metric=metric or "accuracy")
    if absent := set(map(checked_metric, cells["metric"])) - set(cells.columns):
        raise InputError(f"The table has no column {absent.pop()}.")
    if cells.duplicated(["dataset", *METHOD, "ratio"]).any():
        raise InputError('The table has a method twice. Give several datasets by name, as in {"cora": table}.')
    rows = cells.to_dict("records")
    return cells.assign(
        mean=[row[row["metric"]] for row in rows], sd=[row.get(f"{row['metric']}_sd", np.nan) for row in rows]
    )


def method_means(cells: pd.DataFrame, values: str = "mean") -> pd.DataFrame:
    """Methods × datasets. A dataset's ratios are averaged, since they are no independent evidence."""
    methods = pd.MultiIndex.from_frame(cells[METHOD].drop_duplicates())
    wide = cells.pivot(index=METHOD, columns=["dataset", "ratio"], values=values).reindex(methods)
    return pd.DataFrame({name: wide[name].mean(axis=1, skipna=False) for name in cells["dataset"].unique()})


def ranks_of(means: pd.DataFrame) -> pd.Series:
    """Each method's mean rank. Rounded first, so that the last digits of equal means break no tie."""
    return means.round(12).rank(ascending=False).mean(axis=1)


def holm(p_values: Floats) -> Floats:
    """Adjusted so that the chance of any false alarm is at most the level that they are compared with."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]


def mean_ranks(results: Tables, *, baseline: str | None = None, metric: str | None = None) -> pd.DataFrame:
    """Rank the methods on each dataset, and test each against the baseline across the datasets (Demšar 2006).

    The test is Wilcoxon's signed-rank test, two-sided. It assumes that the datasets are independent and that their
    differences are on one scale; with fewer than six datasets it cannot reach 5%.

    Parameters
    ----------
    results : DataFrame or dict of DataFrame
        A sweep's table, or `evaluate`'s tables by dataset. A dataset's ratios are averaged, and one on which any
        method has no value is left out.
    baseline : str, optional
        As for `evaluate`; by default the one that the table was made with.
    metric : {"accuracy", "auc", "macro_f1", "average_precision"}, optional
        By default each dataset's usual one.

    Returns
    -------
    DataFrame
        A row for each method, best first: ``method``, ``score``, ``classifier``, ``mean_rank`` (1 is best, and ties
        share), ``datasets``, ``baseline``, the datasets ``won`` and ``lost`` against it, ``p``, and ``p_holm``, which
        allows for the number of methods tested. The baseline itself has no p.

    Examples
    --------
    >>> import assortlab as al
    >>> tables = {name: al.evaluate(al.load(name), ratios=0.5, runs=20) for name in ("karate", "fly-left")}
    >>> al.sweeps.mean_ranks(tables, baseline="jaccard")[["datasets", "baseline"]]
       datasets baseline
    0         2  jaccard
    1         2  jaccard
    """
    cells = by_dataset(results, metric)
    means = method_means(cells).dropna(axis=1)
    if means.columns.empty:
        raise InputError("Ranks need a dataset on which every method has a result.")
    own = cells["baseline"].iloc[0] if "baseline" in cells else NO_SCORE
    base = Baseline.parse(baseline or own, set(cells["classifier"]))
    partners = [base.of(*method) for method in means.index]
    if all(partner in means.index for partner in partners):
        gains = means.to_numpy() - means.loc[partners].to_numpy()
    elif baseline in (None, own):
        # The baseline has no rows, but each row knows its distance from it.
        cells["paired"] = [row[GAINS[row["metric"]]] for row in cells.to_dict("records")]
        gains = method_means(cells, "paired")[means.columns].to_numpy()
    else:
        raise InputError(f"The table has no method {baseline!r} to serve as the baseline.")
    gains = gains.round(12)
    tested = np.array([partner != method for partner, method in zip(partners, means.index, strict=True)])
    p_values = np.full((2, len(means)), np.nan)
    p_values[0, tested] = [_wilcoxon(differences) for differences in gains[tested]]
    p_values[1, tested] = holm(p_values[0, tested])
    table = means.index.to_frame(index=False).assign(
        mean_rank=ranks_of(means).to_numpy(),
        datasets=means.shape[1],
        baseline=str(base),
        won=(gains > 0).sum(axis=1),
        lost=(gains < 0).sum(axis=1),
        p=p_values[0],
        p_holm=p_values[1],
    )
    names = [str(Baseline(None if score == NO_SCORE else score, classifier)) for score, classifier in means.index]
    table.insert(0, "method", names)
    return table.sort_values("mean_rank", kind="stable", ignore_index=True)


def _wilcoxon(differences: Floats) -> float:
    from scipy.stats import wilcoxon

    changed = differences[differences != 0]
    return float(wilcoxon(changed).pvalue) if len(changed) > 1 else 1.0
