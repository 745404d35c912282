"""Random samples, and the user's word that labels are one: what makes an estimate a measurement."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings
from ..widgets import label_edits
from ..widgets.graph_picker import Picked
from . import labelling
from .request import Request

_SCROLL = "document.querySelector('.st-key-labelling')?.scrollIntoView({behavior: 'smooth', block: 'center'})"


def _stored(picked: Picked) -> list[al.projects.StoredSample]:
    return al.projects.samples(picked.project, picked.label_scope) if picked.project else []


def _keep(picked: Picked, sample: Any, title: str) -> None:
    label_edits.set_samples(picked, [*_stored(picked), al.projects.stored_sample(picked.graph, sample)], title=title)


def _declare(picked: Picked) -> None:
    _keep(picked, al.evaluation.declaration(picked.graph), "“picked at random”")


def _draw(request: Request, count: int) -> None:
    _keep(request.picked, al.evaluation.draw_sample(request.graph, count, request.seed), "the random sample")
    settings.write("tab", "check")


def is_waiting(graph: al.Graph) -> bool:
    """Whether a sample has nodes without a label."""
    return any(graph.evidence_labels[sample.nodes].min() < 0 for sample in al.evaluation.standing_samples(graph))


def offer(request: Request, result: al.trust.Assessment, expected: al.trust.Estimate) -> None:
    """Under the headline: the ways to a measured accuracy. How the labels were picked is asked only once."""
    graph, picked = request.graph, request.picked
    if request.ratio or result.predictions.empty or not result.held_out:
        return
    if expected.basis == "measured" and result.held_out.basis.is_whole:
        return

    def go(count: int) -> None:
        if count:
            _draw(request, count)
        settings.write("tab", "check")
        st.session_state["_show_sample"] = True

    if expected.basis == "cross-validated" and not graph.provenance.samples:
        about = "Say so only if chance alone decided which nodes got a label. It covers the labels that you have now."
        st.button("They were picked at random", key="declare-random", help=about, on_click=partial(_declare, picked))
    if is_waiting(graph):
        st.button("Label the sample", key="offer-sample", on_click=go, args=(0,))
    elif count := al.evaluation.next_draw(graph)[1]:
        label = "Top up the sample" if len(graph.provenance.drawn) else "Draw a sample"
        about = f"{count:,} unlabelled nodes, drawn at random for you to label."
        st.button(label, key="offer-sample", help=about, on_click=go, args=(count,))


def check_estimate(request: Request, about: str) -> None:
    picked, graph = request.picked, request.graph
    listed = al.evaluation.sample_list(graph, *al.evaluation.standing_samples(graph)).sort_values(
        "label", key=lambda labels: labels.notna(), kind="stable"
    )
    done, (pool, count) = int(listed["label"].notna().sum()), al.evaluation.next_draw(graph)
    progress = f" {done:,} of {len(listed):,} are labelled." if len(listed) else ""
    st.caption(
        "Nodes drawn at random measure the accuracy, however the other labels were chosen. Label them all, the hard "
        f"ones too, and without looking at their predictions.{progress}"
    )
    if len(listed):
        labelling.fill_in(picked, listed, "random-sample", about)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if count and done == len(listed):
            most = min(int(pool.sum()), labelling.MOST_ROWS)
            key = f"sample-size-{count}"
            st.number_input("Nodes to draw", 1, most, min(count, most), key=key, width=130)
            label = "Draw more" if done else "Draw a random sample"
            st.button(label, key="draw-sample", on_click=lambda: _draw(request, st.session_state[key]))
        _offer_to_discard(picked)
    if st.session_state.pop("_show_sample", False):
        settings.run_script(_SCROLL)


def _offer_to_discard(picked: Picked) -> None:
    """A sample that has labels cannot be discarded, or one could draw again until the estimate looks good."""
    stored, labelled = _stored(picked), set(picked.graph.ids[picked.graph.evidence_labels >= 0])
    for name, label, kept in (
        ("discard-sample", "Discard the sample", [each for each in stored if labelled.intersection(each.nodes)]),
        ("undeclare", "My labels were not picked at random", [each for each in stored if not each.declared]),
    ):
        if len(kept) < len(stored):
            discard: Callable[[], Any] = partial(label_edits.set_samples, picked, kept, title="discarding the sample")
            st.button(label, key=name, on_click=discard)
