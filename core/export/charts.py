"""A chart's data and titles, prepared once. `figures` draws them for print, and the dashboard on screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from ..errors import InputError
from ..evaluation.pairing import GAINS, METRIC_NAMES, guessing, is_baseline, metric_of
from .titles import classifier_title, column_title, number_text, score_title, value_title

_GUESSING = "Always the largest class"
_SETTINGS = ("dataset", "classifier", "score")


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    title: str
    x: Sequence[Any]
    """Numbers, or names."""
    y: Floats
    spread: Floats | None = None
    """One standard deviation."""
    published: Floats | None = None
    notes: Sequence[str] = ()
    """For each point what it stands for, and for each missing bar why."""

    @property
    def labels(self) -> list[str]:
        """What is written at the end of each bar."""
        layout = "z,.0f" if np.all(np.nan_to_num(self.y) % 1 == 0) and np.nanmax(self.y, initial=0) > 1 else "z.3f"
        notes = self.notes or [""] * len(self.y)
        return [note if np.isnan(value) else format(value, layout) for value, note in zip(self.y, notes, strict=True)]


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    series: Sequence[Series]
    baseline: float | None = None
    """The level of a guess. Bars start there."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Chart:
    """Bars are horizontal: their `x` runs down the side."""

    kind: Literal["lines", "points", "bars"]
    panels: Sequence[Panel]
    x_title: str = ""
    y_title: str = ""
    by: str | None = None
    """The column whose values the series are."""
    baseline_title: str = ""
    x_in_percent: bool = False
    shared_scale: bool = True
    top: float | None = None
    """The best value there is. Bars are drawn against it, so that a small lead over a guess looks small."""

    @property
    def legend(self) -> dict[str, str]:
        """The title of each series, by its name."""
        return {series.name: series.title for panel in self.panels for series in panel.series}

    @property
    def has_published(self) -> bool:
        return any(series.published is not None for panel in self.panels for series in panel.series)


@dataclass(frozen=True, kw_only=True, eq=False)
class HeatMap:
    values: Floats
    """NaN leaves a cell unshaded."""
    texts: Sequence[Sequence[str]]
    rows: Sequence[str]
    columns: Sequence[str]
    x_title: str = ""
    y_title: str = ""
    label: str = ""
    top: float | None = None
    """The value of the darkest shade, where several heat maps share one scale."""


def _require(frame: pd.DataFrame, *columns: str | None) -> None:
    for column in columns:
        if column is not None and column not in frame:
            raise InputError(f"The table has no column {column!r}. It has: {', '.join(map(str, frame.columns))}.")
    if frame.empty:
        raise InputError("The table is empty, so there is nothing to draw.")


def _numbers(values: pd.Series | pd.DataFrame) -> Floats:
    return values.to_numpy(dtype=float, na_value=np.nan)


def _published(rows: pd.DataFrame) -> Floats | None:
    return _numbers(rows["published"]) if "published" in rows and rows["published"].notna().any() else None


def _groups(frame: pd.DataFrame, by: str | None) -> list[tuple[str, str, pd.DataFrame]]:
    """The name, title and rows of each series."""
    if by is None:
        return [("", "", frame)]
    return [(str(name), value_title(name, by), rows) for name, rows in frame.groupby(by, sort=False)]


def _baseline(rows: pd.DataFrame, metric: str) -> float | None:
    if metric == "accuracy" and "majority" in rows:
        return float(rows["majority"].mean())
    if metric == "average_precision" and {"majority", "classes"} <= set(rows):
        return float(np.mean(guessing(rows, metric)))
    return {"auc": 0.5, "error_reduction": 0.0}.get(metric)


def _baseline_title(metric: str) -> str:
    if metric in ("auc", "average_precision"):
        return "Chance"
    return _GUESSING if metric in ("accuracy", "error_reduction") else ""


def curves_chart(
    summary: pd.DataFrame, *, metric: str = "accuracy", by: str = "score", x: str = "ratio", x_title: str = ""
) -> Chart:
    """A metric of `evaluate` against `x`: a line for each value of `by`, and a panel for each other setting."""
    _require(summary, x, metric, by)
    varied = [name for name in _SETTINGS if name != by and name in summary and summary[name].nunique() > 1]
    spread = f"{metric}_sd"
    measured = [name for name in (metric, spread, "published", "majority") if name in summary]
    at_each_x = summary.astype(dict.fromkeys(measured, float)).groupby([*varied, by, x], sort=False)
    means = at_each_x[measured].mean()
    if spread not in means:
        # A table of single splits has no column of spreads, but holds what they are made of.
        means[spread] = at_each_x[metric].std()
    means = means.reset_index()

    def line(name: str, title: str, rows: pd.DataFrame) -> Series:
        rows = rows.sort_values(x)
        return Series(name, title, rows[x].tolist(), _numbers(rows[metric]), _numbers(rows[spread]), _published(rows))

    panels = [
        Panel(
            ", ".join(map(value_title, key, varied)), [line(*own) for own in _groups(rows, by)], _baseline(rows, metric)
        )
        for key, rows in (means.groupby(varied, sort=False) if varied else [((), means)])
    ]
    return Chart(
        kind="lines",
        panels=panels,
        x_title=x_title or column_title(x),
        y_title=column_title(metric),
        by=by,
        baseline_title=_baseline_title(metric),
        x_in_percent=x == "ratio",
        shared_scale="dataset" not in varied,
    )


def scatter_chart(frame: pd.DataFrame, x: str, y: str, *, by: str | None = None) -> Chart:
    """One column against another, with a series for each value of `by`."""
    _require(frame, x, y, by)
    settings = [name for name in _SETTINGS if name != by and name in frame]
    titles = {name: {value: value_title(value, name) for value in frame[name].unique()} for name in settings}

    def points(name: str, title: str, rows: pd.DataFrame) -> Series:
        notes = [", ".join(row) for row in zip(*(rows[name].map(titles[name]) for name in settings), strict=True)]
        return Series(name, title, _numbers(rows[x]).tolist(), _numbers(rows[y]), notes=notes)

    panel = Panel("", [points(*own) for own in _groups(frame, by)])
    return Chart(kind="points", panels=[panel], x_title=column_title(x), y_title=column_title(y), by=by)


def bars_chart(
    frame: pd.DataFrame,
    names: str,
    values: str | Sequence[str] | Mapping[str, str],
    *,
    by: str | None = None,
    title_of_values: str = "",
    metric: str = "",
    notes: str | None = None,
) -> Chart:
    """A bar for each row, named by the column `names`, and for each of the columns `values` or each value of `by`.

    Bars of a `metric` start at the level of a guess. The column `notes` says why a bar is missing.
    """
    columns = [values] if isinstance(values, str) else list(values)
    titles = values if isinstance(values, Mapping) else {column: column_title(column) for column in columns}
    _require(frame, names, by, notes, *columns)
    if by and not frame.duplicated([by, names]).any():
        # Every series needs a place for every name.
        places = pd.MultiIndex.from_product([frame[by].unique(), frame[names].unique()], names=[by, names])
        frame = frame.set_index([by, names]).reindex(places).reset_index()
    series = [
        Series(
            name or column,
            title or titles[column],
            [value_title(value, names) for value in rows[names]],
            _numbers(rows[column]),
            published=_published(rows),
            notes=rows[notes].fillna("").tolist() if notes else (),
        )
        for name, title, rows in _groups(frame, by)
        for column in columns
    ]
    only = titles[columns[0]] if len(columns) == 1 else column_title(metric)
    panel = Panel("", series, _baseline(frame, metric))
    return Chart(
        kind="bars",
        panels=[panel],
        y_title=title_of_values or only,
        by=by,
        baseline_title=_baseline_title(metric),
        top=1 if metric else None,
    )


def heat_map_chart(matrix: pd.DataFrame, *, label: str = "", top: float | None = None) -> HeatMap:
    """A matrix of counts, shares or other numbers. The names of its index and columns title the axes."""
    _require(matrix)
    values = _numbers(matrix)
    defined = np.nan_to_num(values)
    places = 0 if np.all(defined % 1 == 0) else 2 if np.abs(defined).max() > 0.2 else 3
    return HeatMap(
        values=values,
        texts=[["" if np.isnan(value) else f"{value:z,.{places}f}" for value in row] for row in values.tolist()],
        rows=[value_title(name, str(matrix.index.name)) for name in matrix.index],
        columns=[value_title(name, str(matrix.columns.name)) for name in matrix.columns],
        x_title=column_title(matrix.columns.name or ""),
        y_title=column_title(matrix.index.name or ""),
        label=label,
        top=top,
    )


def gains_chart(cells: pd.DataFrame, scores: Sequence[str], classifiers: Sequence[str]) -> HeatMap:
    """Classifiers × scores for one dataset and ratio: the gain in points, or for a baseline its usual metric."""
    metric, values = metric_of(cells), np.full((len(classifiers), len(scores)), np.nan)
    texts = [[""] * len(scores) for _ in classifiers]
    for row, is_base in zip(cells.to_dict("records"), is_baseline(cells), strict=True):
        down, across = classifiers.index(row["classifier"]), scores.index(row["score"])
        if is_base:
            texts[down][across] = f"{row[metric]:.1%}"
        else:
            values[down, across] = points = 100 * row[GAINS[metric]]
            texts[down][across] = number_text(points, "+.1f") if round(points, 1) else "0"
    rows, columns = list(map(classifier_title, classifiers)), list(map(score_title, scores))
    points_of = "Points" if metric == "accuracy" else f"Points of {METRIC_NAMES[metric]}"
    label = f"{points_of} gained over the baseline"
    return HeatMap(values=values, texts=texts, rows=rows, columns=columns, label=label)
