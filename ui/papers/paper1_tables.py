"""The first paper's tables, with our value first in each cell and the published one after it in grey."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import html_tables
from ..charts.html_tables import headings, row_name

_MARKS = {"equal": "✓", "explained": "≈", "different": "≠", "absent": ""}
_MEANINGS = {
    "equal": "Equal to five decimals.",
    "explained": "Differs, but is equal if a repeated pair keeps one row's weight instead of their sum.",
    "different": "Differs, and we do not know why.",
    "absent": "The graph is not on this machine.",
}
_INDUSTRY = (
    "No public copy of the Industry graphs is known. They are computed too once `netkit/industry-pr.arff`, "
    "`netkit/industry-yh.arff` and their `.csv` and `.rn` files are in the folder that `ASSORTLAB_DATA` names."
)
_number = al.export.number_text


def _pair(ours: Any, other: Any, layout: str, mark: str = "") -> str:
    return f'{_number(ours, layout)}<span class="mark">{mark}</span><small>{_number(other, layout)}</small>'


def sizes(table: pd.DataFrame) -> None:
    rows = []
    for row in table.to_dict("records"):
        cells = row_name(row["dataset"])
        for column in ("classes", "nodes", "edges"):
            ours, paper = row[column], row[f"paper_{column}"]
            status = al.paper1.size_status(row, column)
            cells += f'<td class="{status}">{_pair(ours, paper, ",", _MARKS[status])}</td>'
        rows.append(cells + "".join(f"<td>{_number(row[column], ',')}</td>" for column in ("pairs", "self_loops")))
    header = headings("Graph", "Classes", "Nodes", "Edges, as ordered pairs", "Undirected edges", "Self-loops")
    st.caption(
        "Ours, then the paper's in grey. ✓ equal, ≈ different for a known reason, ≠ different. "
        "Other pages count the undirected edges."
    )
    html_tables.show("beside", "Table 1", header, rows)
    st.caption(f"**6 classes against 7.** {al.paper1.WEBKB_CLASSES}")


def assortativity(cells: pd.DataFrame) -> None:
    """Table 2 or 3."""
    rows = []
    for dataset, own in cells.groupby("dataset", sort=False):
        shown = own["ours"].fillna(own["paper"])
        raised = shown > shown[own["score"] == "none"].iloc[0]
        rows.append(row_name(str(dataset)) + "".join(map(_assortativity_cell, own.to_dict("records"), raised)))
    st.caption(
        "Ours, then the paper's in grey; bold where reweighting raises it. ✓ equal to five decimals, "
        "≈ different for a known reason, ≠ different. Click one of ours to open it in Explore."
    )
    header = headings("Graph", *map(al.export.score_title, al.paper1.SCORES))
    html_tables.show("beside five", "Assortativity by graph and score", header, rows)
    if len(explained := cells[cells["status"] == "explained"]):
        st.caption(
            f"≈ The file of {', '.join(explained['dataset'].unique())} lists some pairs of nodes several times. "
            "AssortLab adds up those rows, as NetKit does. With one row for each pair instead, these cells equal the "
            "paper's, so its reweighted graphs evidently lost the other rows."
        )
    if not all(map(al.datasets.available, al.datasets.INDUSTRY)):
        st.caption(_INDUSTRY)


def _assortativity_cell(row: Mapping[Any, Any], raised: bool) -> str:
    status = row["status"]
    about = _MEANINGS[status]
    if status in ("explained", "different"):
        about += f" Ours minus the paper's: {row['ours'] - row['paper']:+.5f}."
    explore = None if status == "absent" else {"dataset": row["dataset"], "loops": True, "score": row["score"]}
    content = html_tables.cell(_pair(row["ours"], row["paper"], ".5f", _MARKS[status]), about, explore)
    return f'<td class="{status}{" raised" if raised else ""}">{content}</td>'


def spearman(table: pd.DataFrame, source: str) -> None:
    """Table 4, in two halves. `source` says which run our values come from, if any."""
    st.caption(
        "Spearman's coefficient between error reduction and assortativity, over every graph under every score, at 35% "
        "labelled. Ours, then the paper's in grey, then the difference. They cannot be equal: the paper has other "
        f"splits, 14 graphs, and NetKit's classifiers. {source or 'Ours come from a run.'}"
    )
    by_name = table.set_index("classifier", drop=False).loc[al.paper_classifiers()].to_dict("records")
    header, half = headings("Classifier", "Node assortativity", "Edge assortativity"), len(by_name) // 2
    rows = [
        row_name(al.export.classifier_title(row["classifier"]), row["classifier"])
        + "".join(_spearman_cell(row, measure) for measure in ("node", "edge"))
        for row in by_name
    ]
    for number, place in enumerate(st.columns(2, gap="large")):
        with place:
            html_tables.show("beside", f"Table 4, part {number + 1}", header, rows[number * half :][:half])


def _spearman_cell(row: Mapping[Any, Any], measure: str) -> str:
    ours, paper = row[measure], row[f"paper_{measure}"]
    difference = "" if pd.isna(ours) else f"<small>({_number(ours - paper, '+z.2f')})</small>"
    return f'<td class="{"different" if ours <= 0 else ""}">{_pair(ours, paper, ".4f")}{difference}</td>'


def self_loops(
    graphs: pd.DataFrame, mixing: Mapping[bool, pd.DataFrame], cells: Mapping[bool, pd.DataFrame]
) -> pd.DataFrame | None:
    """`graphs` is Table 1. The other two hold a table with self-loops, and one without. Returns what it shows."""
    looped = graphs[graphs["self_loops"].fillna(0) > 0]
    if looped.empty:
        st.info("None of the graphs on this machine has self-loops.")
        return None
    st.caption(
        "A loop always agrees with itself, so it raises assortativity while telling a classifier nothing. It also "
        "makes a node its own neighbour, which changes the scores. Other pages leave loops out. "
        "Each cell has the value without them, then with them in grey. The other graphs have none."
    )
    values = {
        loops: table.set_index(["measure", "dataset", "score"])["ours"].to_dict() for loops, table in mixing.items()
    }
    for loops, table in cells.items():
        if len(table):
            means = table.groupby(["dataset", "score"])["accuracy"].mean()
            values[loops] |= pd.concat({"accuracy": means}).to_dict()
    measures = {"edge": "Edge assortativity", "node": "Node assortativity", "accuracy": "Mean accuracy"}
    rows, shown = [], []
    for dataset, count in zip(looped["dataset"], looped["self_loops"], strict=True):
        for measure, title in measures.items():
            layout = ".1%" if measure == "accuracy" else ".3f"
            keys = [(measure, dataset, score) for score in al.paper1.SCORES]
            shown += [(*key, values[False].get(key), values[True].get(key)) for key in keys]
            pairs = "".join(f"<td>{_pair(values[False].get(key), values[True].get(key), layout)}</td>" for key in keys)
            name = f"{dataset}, {count} loop{'s' * int(count > 1)}" if measure == "edge" else ""
            rows.append(row_name(name) + row_name(title) + pairs)
    header = headings("Graph", "Measure", *map(al.export.score_title, al.paper1.SCORES))
    html_tables.show("beside", "Without and with self-loops", header, rows)
    return pd.DataFrame(shown, columns=["measure", "dataset", "score", "without_loops", "with_loops"])
