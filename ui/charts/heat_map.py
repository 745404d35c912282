"""Every score against every classifier, as a heat map of the gain over no reweighting."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

import assortlab as al

from ..server import text
from . import html_tables

_HELPS, _HURTS = "#2b83d9", "#e0702a"
_MOST_COLUMNS, _MOST_NAMES = 24, 6
_SHORT = {"iterative": "iter.", "relaxation": "relax."}


class Column(NamedTuple):
    """A classifier by its parts. One that has no parts has only a `last`."""

    name: str
    relational: str
    local: str
    last: str


def columns(classifiers: Sequence[str]) -> list[Column]:
    """Grouped by the relational part, which matters most."""
    parts = al.classifier_parts()
    three_parts = [
        Column(al.classifier_name(local, relational, inference), relational, local, inference)
        for relational in parts["relational"]
        for local in parts["local"]
        for inference in parts["inference"]
    ]
    known = [column for column in three_parts if column.name in classifiers]
    names = {column.name for column in known}
    return known + [Column(name, "", "", name) for name in classifiers if name not in names]


def score_title(score: str) -> str:
    """Also for a score in somebody else's sweep, which may be unknown here."""
    try:
        return al.ScoreSetting.parse(score).title
    except al.InputError:
        return score


def show(
    cells: pd.DataFrame, scores: Sequence[str], classifiers: Sequence[str], explore: Mapping[str, object] | None
) -> None:
    """`cells` are those finished so far, of one dataset and ratio. `explore` has the settings that links add."""
    found = {(row["score"], row["classifier"]): row for row in cells.to_dict("records")}
    # One wild cell should not wash out all the others.
    scale = max(0.02, float(cells["gain"].abs().quantile(0.95))) if found else 0.02
    best = max(found.values(), key=lambda row: row["accuracy"], default=None)
    tables = []
    for block in _blocks(columns(classifiers)):
        groups = [list(group) for _, group in groupby(block, key=lambda column: column.relational)]
        rows = [
            f'<th scope="row">{"Original accuracy" if score == "none" else text.html(score_title(score))}</th>'
            + '<td class="gap"></td>'.join(
                "".join(_cell(found.get((score, column.name)), scale, best, explore) for column in group)
                for group in groups
            )
            for score in scores
        ]
        style = "full" if len(block) > 12 else "" if block[0].relational else "named"
        tables.append(html_tables.table(_header(groups), rows, style))
    html_tables.show("heat", *tables, _key(scale))


def _blocks(all_columns: list[Column]) -> list[list[Column]]:
    """Tables that fit a laptop's width, without splitting a relational part."""
    if len(all_columns) <= _MOST_NAMES:
        return [[Column(column.name, "", "", column.name) for column in all_columns]]
    blocks: list[list[Column]] = []
    for relational, members in groupby(all_columns, key=lambda column: column.relational):
        group = list(members)
        if not relational:
            blocks += [group[start : start + 10] for start in range(0, len(group), 10)]
        elif blocks and len(blocks[-1]) + len(group) <= _MOST_COLUMNS:
            blocks[-1] += group
        else:
            blocks.append(group)
    return blocks


def _header(groups: list[list[Column]]) -> list[str]:
    parts = al.classifier_parts()

    def row(field: str, part: str, style: str) -> str:
        def heading(name: str, width: int) -> str:
            about = f"{entry.title}. {entry.explanation}" if (entry := parts[part].get(name)) else name
            shown = text.html(_SHORT.get(name, name))
            return f'<th class="{style}" colspan="{width}" title="{text.html(about)}">{shown}</th>'

        def spans(group: list[Column]) -> str:
            runs = groupby(group, key=lambda column: (getattr(column, field), field == "last" and column.name))
            return "".join(heading(name, len(list(same))) for (name, _), same in runs)

        return "<th></th>" + "<th></th>".join(map(spans, groups))

    if not groups[0][0].relational:
        return [row("last", "inference", "group")]
    return [row("relational", "relational", "group"), row("local", "local", "faint"), row("last", "inference", "faint")]


def _cell(row: Mapping[Any, Any] | None, scale: float, best: object, explore: Mapping[str, object] | None) -> str:
    if row is None:
        return "<td><span>&nbsp;</span></td>"
    about = f"{score_title(row['score'])} with {row['classifier']}\nAccuracy {row['accuracy']:.1%}"
    styles = ["best"] * (row is best) + ["hollow"] * (row["accuracy"] <= row["majority"])
    if row["score"] == "none":
        shown, shade, styles = f"{row['accuracy']:.0%}", "transparent", [*styles, "base"]
    else:
        points = 100 * row["gain"]
        shown, shade = f"{points:+z.{0 if abs(points) >= 9.95 else 1}f}".replace("-", "−"), _shade(row["gain"] / scale)
        if not round(points, 1):
            shown, shade = "0", "var(--wash)"
        about += f", {points:+.1f} points\nBetter in {row['won']:.0%} of splits, worse in {row['lost']:.0%}"
    setting = {name: row[name] for name in ("score", "classifier", "ratio", "runs", "seed")}
    content = html_tables.cell(shown, about, None if explore is None else {**explore, **setting})
    return f'<td class="{" ".join(styles)}" style="background-color:{shade}">{content}</td>'


def _shade(share: float) -> str:
    return f"{_HELPS if share > 0 else _HURTS}{round(10 + 160 * min(abs(share), 1)):02x}"


def _key(scale: float) -> str:
    gradient = f"linear-gradient(90deg,{_shade(-1)},{_shade(0)},{_shade(1)})"
    return (
        f'<div class="key"><span>Hurts by {100 * scale:.0f} points <i class="scale" style="background:{gradient}"></i> '
        f'helps by {100 * scale:.0f}</span><span><i class="best"></i> Highest accuracy</span>'
        '<span><i class="hollow"></i> No better than always naming the largest class</span></div>'
    )
