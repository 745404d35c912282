"""Methods × datasets, as a paper prints it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.files import FileName, suffix_among, write
from .._utils.validation import percent
from ..errors import InputError
from ..evaluation.pairing import NO_SCORE
from ..evaluation.ranks import METHOD, Tables, by_dataset, method_means, ranks_of
from ..times import Backtest
from . import escaping
from .titles import METRIC_TITLES, classifier_title, score_title
from .workbook import workbook_bytes

METHODS_TABLE_SUFFIXES = (".tex", ".md", ".xlsx")
_ABSENT = "–"


@dataclass(frozen=True, eq=False)
class MethodsTable:
    """What `methods_table` makes. Printing it gives Markdown.

    Attributes
    ----------
    frame : DataFrame
        The text of each cell, with a row for each method.
    best : DataFrame
        True for the cells in bold.
    caption : str
    """

    frame: pd.DataFrame
    best: pd.DataFrame
    caption: str

    def _rows(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        rows = [["Method", *map(escape, self.frame.columns)]]
        for method, texts, flags in zip(self.frame.index, self.frame.to_numpy(), self.best.to_numpy(), strict=True):
            cells = (bold % escape(text) if flag else escape(text) for text, flag in zip(texts, flags, strict=True))
            rows.append([escape(method), *cells])
        return rows

    def latex(self) -> str:
        """A `tabular` for the package booktabs, with the caption in a comment."""

        def escape(text: str) -> str:
            return escaping.latex(text).replace("±", r"$\pm$").replace(_ABSENT, "--")

        header, *rows = (" & ".join(row) + r" \\" for row in self._rows(escape, r"\textbf{%s}"))
        comments = [r"% Needs \usepackage{booktabs}.", rf"% \caption{{{escape(self.caption)}}}"]
        start = rf"\begin{{tabular}}{{l{'c' * self.frame.shape[1]}}}"
        return "\n".join(
            [*comments, start, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", "\\end{tabular}\n"]
        )

    def markdown(self) -> str:
        header, *rows = self._rows(escaping.markdown, "**%s**")
        lines = (f"| {' | '.join(row)} |\n" for row in (header, ["---", *["--:"] * self.frame.shape[1]], *rows))
        return f"{''.join(lines)}\n{escaping.markdown(self.caption)}\n"

    __str__ = markdown

    def excel(self) -> bytes:
        """A workbook, with the caption under the table."""
        rows = [[method, *texts] for method, texts in zip(self.frame.index, self.frame.to_numpy(), strict=True)]
        blank = [None] * self.frame.shape[1]
        sheet = pd.DataFrame([*rows, [None, *blank], [self.caption, *blank]], columns=["Method", *self.frame.columns])
        bold = pd.DataFrame(np.pad(self.best.to_numpy(), ((0, 2), (1, 0))))
        return workbook_bytes(sheet, about=self.caption, bold=bold)

    def save(self, path: FileName) -> Path:
        """Write a `.tex`, `.md` or `.xlsx` file."""
        writers: dict[str, Callable[[], str | bytes]] = {".tex": self.latex, ".md": self.markdown, ".xlsx": self.excel}
        return write(path, writers[suffix_among(path, METHODS_TABLE_SUFFIXES)]())


def methods_table(results: Tables, *, metric: str | None = None, ratio: float | None = None) -> MethodsTable:
    """Lay results out as methods × datasets: mean ± standard deviation in percent, with the best in bold.

    Parameters
    ----------
    results : DataFrame or dict of DataFrame
        A sweep's table, one from `evaluate`, or several of those by the name of their dataset.
    metric : {"accuracy", "auc", "macro_f1", "average_precision"}, optional
        By default each dataset's usual one, which is accuracy outside the catalogue.
    ratio : float, optional
        Only this labelled share. By default each has a column.

    Returns
    -------
    MethodsTable
        With ``latex()``, ``markdown()``, ``excel()`` and ``save(path)``. Several datasets add a column of mean ranks.

    Examples
    --------
    >>> import assortlab as al
    >>> results = al.evaluate(al.load("karate"), classifiers="vote2", ratios=0.5, runs=20)
    >>> table = al.export.methods_table({"karate": results})
    >>> table.frame.iloc[0, 0]
    '95.3 ± 5.9'
    >>> table.save("table.tex").name
    'table.tex'
    """
    cells = by_dataset(results, metric)
    if ratio is not None:
        if ratio not in (shares := cells["ratio"].unique()):
            raise InputError(f"The results are at {', '.join(map(percent, shares))} labelled, and not at {ratio!r}.")
        cells = cells[cells["ratio"] == ratio]
    methods = pd.MultiIndex.from_frame(cells[METHOD].drop_duplicates())
    texts, best = {}, {}
    for _, own in cells.groupby(["dataset", "ratio"], sort=False):
        dataset, share = own["dataset"].iloc[0], own["ratio"].iloc[0]
        has_others = not dataset or cells.loc[cells["dataset"] == dataset, "ratio"].nunique() > 1
        title = ", ".join(filter(None, [str(dataset), f"{percent(share)} labelled" if has_others else ""]))
        if cells["metric"].nunique() > 1 and (name := own["metric"].iloc[0]) != "accuracy":
            title += f" ({METRIC_TITLES[name]})"
        values = own.set_index(METHOD).reindex(methods)
        texts[title] = list(map(_cell, values["mean"], values["sd"]))
        best[title] = _prints_as(100 * values["mean"], 100 * values["mean"].max())
    means = method_means(cells)
    if is_ranked := len(means) > 1 < means.shape[1] and bool(means.notna().all(axis=None)):
        ranks = ranks_of(means)
        texts["Mean rank"], best["Mean rank"] = [f"{rank:.1f}" for rank in ranks], _prints_as(ranks, ranks.min())
    titles = pd.Index(_method_titles(methods), name="Method")
    return MethodsTable(pd.DataFrame(texts, titles), pd.DataFrame(best, titles), _caption(cells, is_ranked))


def _cell(mean: float, sd: float) -> str:
    return _ABSENT if pd.isna(mean) else f"{100 * mean:.1f}" + ("" if pd.isna(sd) else f" ± {100 * sd:.1f}")


def _prints_as(values: pd.Series, best: float) -> list[bool]:
    """Values that a reader cannot tell apart are equally best."""
    return [pd.notna(value) and f"{value:.1f}" == f"{best:.1f}" for value in values]


def _method_titles(methods: Iterable[tuple[str, str]]) -> list[str]:
    """Names stand in for titles that are not distinct."""
    for of_classifier, of_score in ((classifier_title, score_title), (str, str)):
        titles = [
            of_classifier(name) + (f" + {of_score(score)}" if score != NO_SCORE else "") for score, name in methods
        ]
        if len(set(titles)) == len(titles):
            break
    return titles


def _splits_in_words(row: Any, *, with_share: bool) -> str:
    kind, count = getattr(row, "splits", "random").removesuffix(", given test nodes"), f"{row.runs:,}"
    splits = "split" if row.runs == 1 else "splits"
    if kind in ("random", "stratified"):
        return f"{count} {kind} {splits}" + (f" with {percent(row.ratio)} labelled" if with_share else "")
    if kind.endswith("per class"):
        return f"{count} random {splits} with {kind.replace(' ', ' known nodes ', 1)}"
    if kind.startswith("published"):
        known = "training" if kind == "published" else "training and validation"
        return f"{count} published {splits}, with the {known} labels known"
    return f"a {backtest.title}" if (backtest := Backtest.parse(kind)) else f"{count} given {splits}"


def _caption(cells: pd.DataFrame, is_ranked: bool) -> str:
    metrics = [METRIC_TITLES[name] for name in cells["metric"].unique()]
    metric = metrics[0] if len(metrics) == 1 else "Accuracy, or the metric in brackets,"
    datasets: dict[str, list[str]] = {}
    for dataset, own in cells.groupby("dataset", sort=False):
        words = _splits_in_words(next(own.itertuples()), with_share=bool(dataset) and own["ratio"].nunique() == 1)
        datasets.setdefault(words, []).append(str(dataset))
    splits = "; ".join(
        words + (f" ({', '.join(names)})" if len(datasets) > 1 else "") for words, names in datasets.items()
    )
    seed = f", seed {cells['seed'].iloc[0]}" if "seed" in cells and cells["seed"].nunique() == 1 else ""
    spread = ": mean ± standard deviation over" if cells["sd"].notna().any() else ", on"
    sentences = [
        "Unfinished results." if "finished" in cells and not cells["finished"].all() else "",
        f"{metric} in percent{spread} {splits}{seed}.",
        "The best of each column is in bold.",
        "Rank 1 is the best on a dataset." if is_ranked else "",
    ]
    return " ".join(filter(None, sentences))
