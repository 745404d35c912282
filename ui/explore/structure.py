"""Below the first screen: what the reweighting does to the graph itself."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, settings, shell, text
from ..server.cache import cached
from ..widgets import controls, downloads, graph_picker
from ..widgets.reweighting import Known, Reweighting, for_code
from .answer import ABOUT_EDGE, ABOUT_KEPT, ABOUT_NODE
from .picture import Shown

SECONDS_UNASKED = 0.5
"""Longer work below the first screen waits for a switch."""
_SECONDS_A_SCORE_UNASKED = 0.15
_SECONDS_TO_MEASURE_AN_EDGE = 1e-7
_SECONDS_TO_SHUFFLE_AN_EDGE = 1.5e-9
_SHUFFLES = 1000
_WEIGHINGS = {"edge": "By edge", "node": "By node"}
_ABOUT_INFORMATIVENESS = (
    "Label informativeness: how much a neighbour's class tells of a node's own, from 0 to 1, whether or not the two "
    "are alike (Platonov et al. 2023). Without weights, edge assortativity is their adjusted homophily."
)


def _side(reweighting: Reweighting) -> str:
    return "Original" if reweighting.score == "none" else f"After {reweighting.setting.title}"


@cached
def _chance(reweighting: Reweighting, seed: int) -> tuple[al.NullAssortativity, al.export.Chart]:
    null = al.null_assortativity(reweighting.after, shuffles=_SHUFFLES, seed=seed)
    assert null is not None, "Its assortativity is defined."
    return null, _histogram(null, reweighting.score)


@cached
def _score_row(reweighting: Reweighting) -> pd.DataFrame:
    chosen = reweighting.chosen
    return al.assortativity_table(chosen.graph, [chosen.score], known=chosen.known).assign(score=reweighting.score)


@cached
def _assortativity(reweighting: Reweighting) -> al.Assortativity:
    return al.assortativity(reweighting.after)


@cached
def _fates(reweighting: Reweighting) -> pd.DataFrame:
    return reweighting.changes.fates()


def show_mixing(sides: list[Reweighting]) -> None:
    about = "The share of all weight that joins each two classes. On the diagonal, like links to like."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Who links to whom", anchor=False, help=about)
        kind = settings.choice(
            "mixing", "Mixing matrix", _WEIGHINGS, widget=st.segmented_control, label_visibility="collapsed"
        )
    matrices = [getattr(_assortativity(side), f"{kind}_mixing") for side in sides]
    top = max(float(matrix.to_numpy().max()) for matrix in matrices)
    for column, side, matrix in zip(st.columns(2, gap="medium"), sides, matrices, strict=False):
        key = f"mixing-{'before' if side.score == 'none' else 'after'}"
        about = f"{graph_picker.picked().subject}, {_side(side)}"
        with column:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(text.markdown(_side(side)))
                named = matrix.rename_axis("class").reset_index(allow_duplicates=True)
                downloads.table(named, f"{kind}-mixing", f"download-{key}", about=about)
            if matrix.to_numpy().any():
                charts.show(al.export.heat_map_chart(matrix, top=top), key, height=min(120 + 22 * len(matrix), 400))
            else:
                st.markdown("No edge joins two labelled nodes.")


def show_chance(sides: list[Reweighting], seed: int) -> None:
    about = (
        f"The labels are shuffled among the labelled nodes {_SHUFFLES:,} times, and the edges stay. The curve "
        "shows the edge assortativities that this gives, and the vertical line is the real one."
    )
    st.subheader("Is the assortativity more than chance?", anchor=False, help=about)
    edges = max(side.after.edge_count for side in sides)
    seconds = _SECONDS_TO_SHUFFLE_AN_EDGE * _SHUFFLES * edges
    shuffled = controls.wanted("shuffle", "Shuffle the labels", seconds, limit=SECONDS_UNASKED)
    for column, side in zip(st.columns(2, gap="medium"), sides, strict=False):
        with column:
            mixing = _assortativity(side)
            st.caption(text.markdown(_side(side)))
            if mixing.reason:
                st.markdown(mixing.reason)
                continue
            if shuffled:
                with jobs.job("Shuffling the labels"):
                    null, histogram = _chance(side, seed)
                st.markdown(text.markdown(null.sentence))
                key = f"chance-{'before' if side.score == 'none' else 'after'}"
                charts.show(histogram, key, mark=null.observed, height=170)
            st.markdown(f"Label informativeness is {mixing.informativeness:z.3f}.", help=_ABOUT_INFORMATIVENESS)


def _histogram(null: al.NullAssortativity, score: str) -> al.export.Chart:
    counts, edges = np.histogram(null.values, bins=15)
    # Empty bins at the ends keep the real value inside the chart.
    low, high = min(edges[0], null.observed), max(edges[-1], null.observed)
    places = [low - (high - low) / 30, edges[0], *(edges[:-1] + edges[1:]) / 2, edges[-1], high + (high - low) / 30]
    bins = pd.DataFrame({"score": score, "assortativity": places, "shuffles": np.pad(counts, 2)})
    x_title = f"Shuffled assortativity; the real one is {null.observed:z.3f}"
    return al.export.curves_chart(bins, metric="shuffles", x="assortativity", x_title=x_title)


def _scores_to_measure(graph: al.Graph, chosen: str) -> list[str]:
    """A score's time depends on the graph's shape: `cc` can take minutes on a small graph that is nearly complete."""
    measuring = _SECONDS_TO_MEASURE_AN_EDGE * graph.edge_count
    label_free = (entry for entry in al.list_scores(graph) if not entry.uses_labels)
    unasked = {entry.name: entry for entry in label_free if entry.name not in ("none", chosen)}
    seconds = {name: entry.cost(graph).seconds() + measuring for name, entry in unasked.items()}
    slow = [name for name in unasked if seconds[name] > _SECONDS_A_SCORE_UNASKED]
    label = f"Add {', '.join(unasked[name].title for name in slow)}"
    left_out = [] if controls.wanted("all_scores", label, sum(seconds[name] for name in slow), limit=0) else slow
    return list(dict.fromkeys(["none", *(name for name in unasked if name not in left_out), chosen]))


@cached
def _side_by_side(reweightings: list[Reweighting]) -> tuple[pd.DataFrame, al.export.Chart]:
    table = pd.concat(map(_score_row, reweightings))
    table = table.sort_values(["edge", "score"], ascending=False, ignore_index=True)
    return table, al.export.bars_chart(table, "score", "edge")


def show_scores(graph: al.Graph, score: str, known: Known) -> None:
    st.subheader("Every score side by side", anchor=False)
    with st.container():
        names, measured = _scores_to_measure(graph, score), []
        with jobs.job("Scoring the edges") as progress:
            for done, name in enumerate(names):
                progress(done, len(names))
                # A user's own score may fail on this graph, and must not take the others with it.
                with shell.messages():
                    _score_row(Reweighting.of(graph, name, known))
                    measured.append(name)
    table, chart = _side_by_side([Reweighting.of(graph, name, known) for name in sorted(measured)])
    number = partial(st.column_config.NumberColumn, format="%.3f")
    columns = {
        "score": st.column_config.TextColumn("Score"),
        "edge": number("Edge", help=f"Edge assortativity. {ABOUT_EDGE}"),
        "node": number("Node", help=f"Node assortativity. {ABOUT_NODE}"),
        "informativeness": number("Informativeness", help=_ABOUT_INFORMATIVENESS),
        "edges_kept": number("Edges kept", format="localized", help=ABOUT_KEPT),
        "edges_added": number("Added", format="localized", help="Edges that the original graph does not have."),
        "nodes_cut_off": number("Cut off", format="localized", help=ABOUT_KEPT),
    }
    titles = [("▶ " if name == score else "") + al.export.score_title(name) for name in table["score"]]
    left, right = st.columns([3, 4], gap="medium")
    with left:
        charts.show(chart, "every-score")
    with right:
        shown = table.assign(score=titles)[list(columns)]
        st.dataframe(shown, hide_index=True, height="content", column_config=columns, placeholder="–")
        with st.container(horizontal=True, vertical_alignment="center"):
            about = graph_picker.picked().subject
            downloads.table(table, "assortativity", about=about)
            downloads.reproduce("assortativity", scores=for_code(graph, table["score"], known), about=about)
            shell.link("Compare", "Higher is not always better: compare their accuracy")


def show_edges(reweighting: Reweighting, shown: Shown) -> None:
    about = "A useful score takes weight from the edges between classes, without deleting too many of the others."
    st.subheader("What happened to the edges", anchor=False, help=about)
    columns = [["Ends", ":--", "Edges", "Deleted", "Added", "Weight before", "Weight after"]]
    for row in _fates(reweighting).to_dict("records"):
        count, deleted = row["edges_before"], row["edges_deleted"]
        cells = [f"{count:,}", f"{deleted:,} ({deleted / (count or 1):.1%})", f"{row['edges_added']:,}"]
        cells += [f"{row['weight_before']:.1%}", f"{row['weight_after']:.1%}"]
        columns.append([row["ends"].capitalize(), "--:", *cells])
    st.markdown("\n".join(f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)))
    if reweighting.graph.labelled_count < reweighting.graph.node_count:
        st.caption("Only the edges between two labelled nodes are counted.")
    downloads.graph(reweighting.graph, reweighting.score, shown.classification, about=shown.about)
