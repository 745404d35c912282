"""The Transfer page's sidebar: what to train on, what to label, and how."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings, text, visitor
from ..server.cache import cached
from ..widgets import controls, graph_picker

_EXAMPLES = {
    "Fly brain": ("fly-left", "fly-right"),
    "Airports": ("airports-usa", "airports-europe"),
    "Schools": ("amherst41", "mit8"),
    "Months": ("reality-mining-2004-10", "reality-mining-2004-11"),
}
_ABOUT_AUTO = (
    "Auto: learns from the node columns that the graphs share, their means nearby, each node's place in the graph, "
    "and directions."
)

_transfer = cached(al.transfer)


@dataclass(frozen=True)
class Request:
    picked: list[graph_picker.Picked]
    """The training graphs, and then the test graph."""
    classifier: str
    options: dict[str, Any]
    """`score`, `seed` and `same_nodes`."""
    splits: int

    @property
    def graphs(self) -> list[al.Graph]:
        return [picked.graph for picked in self.picked]

    @property
    def shares_nodes(self) -> bool:
        return self.options["same_nodes"] or al.across.same_population(self.graphs)

    @property
    def within_graphs(self) -> list[al.Graph]:
        """The graphs with labels enough to hide some, the test graph first."""
        *train, test = self.graphs
        return [graph for graph in (test, *train) if (graph.class_sizes > 1).sum() > 1] or train[:1]

    @property
    def split_options(self) -> dict[str, Any]:
        return {"score": self.options["score"], "seed": self.seed, "runs": self.splits}

    @property
    def seed(self) -> int:
        return self.options["seed"]

    @property
    def score_title(self) -> str | None:
        return None if self.options["score"] == "none" else al.export.score_title(self.options["score"])

    @property
    def trained_on(self) -> str:
        return self.graphs[0].name if len(self.graphs) == 2 else f"{len(self.graphs) - 1} graphs"

    @property
    def question(self) -> str:
        return f"Does what is learned on {self.trained_on} hold on {self.graphs[-1].name}?"

    @property
    def about(self) -> str:
        return al.export.caption(
            f"{self.trained_on} to {self.graphs[-1].name}", method=self.score_title, seed=self.seed
        )

    def transfer(self, classifier: str, progress: al.Progress) -> al.across.Transfer:
        """The collection is `al.transfer`'s default one, but from the cache."""
        *train, test = self.graphs
        collection = [graph_picker.open_graph(name) for name in al.across.companions(self.graphs)]
        try:
            return _transfer(train, test, classifier, collection=collection, progress=progress, **self.options)
        except al.across.OtherNodes as error:
            remedy = "If equal ids here really are the same nodes, turn on “Same nodes” in the sidebar."
            raise al.InputError(f"{error.cause} {remedy}") from error


def _use_example(title: str | None) -> None:
    if title:
        train, test = _EXAMPLES[title]
        settings.write("train", [train])
        graph_picker.select(test, picker="test")
        for name in ("same_nodes", "transfer_classifier"):
            settings.write(name, None)


def _pick_graphs() -> list[graph_picker.Picked]:
    train, test = _EXAMPLES["Fly brain"]
    chosen = (*settings.read_list("train", [train], list), settings.read("test", test, str))
    example = next((title for title, pair in _EXAMPLES.items() if pair == chosen), None)
    about = "Or choose any graphs below. Your own, added on the Data page, head the lists."
    settings.show(st.pills, "Examples", "example", example, on_change=_use_example, options=list(_EXAMPLES), help=about)
    picked = graph_picker.pick_many("train", "Training graphs", default=[train])
    return [*picked, graph_picker.pick("test", "Test graph", default=test)]


def pick() -> Request:
    try:
        with st.sidebar:
            picked = _pick_graphs()
    except visitor.Waiting:
        st.info("A graph is not on this machine yet. Download it in the sidebar, or pick another.")
        raise
    with st.sidebar:
        entries = {entry.name: entry for entry in al.across.admissible(same_nodes=True)}
        others = [f"{entries[name].title}: {entries[name].explanation}" for name in ("refex", "link")]
        about = "\n\n".join(map(text.markdown, [_ABOUT_AUTO, *others]))
        titles = {name: entry.title for name, entry in entries.items()}
        classifier = settings.choice("transfer_classifier", "Classifier", titles, default="auto", help=about)
        score = controls.pick_score(picked[-1].graph, default="none", may_learn=False)
        options: dict[str, Any] = {"score": score, "same_nodes": False}
        if not al.across.same_population([one.graph for one in picked]):
            about = (
                "Turn this on only if an id means the same node in every graph, as in two months of one group. "
                "LINK can then be used. The second paper calls this easier task across-layer."
            )
            options["same_nodes"] = settings.switch("same_nodes", "Same nodes", help=about)
        left, right = st.columns(2)
        with left:
            about = "How many random splits are averaged within a graph."
            splits = settings.number("splits", "Splits", low=1, high=200, default=5, help=about)
        with right:
            options["seed"] = controls.pick_seed()
    if len(picked) < 2:
        raise al.InputError("Choose at least one training graph.")
    return Request(picked, classifier, options, splits)
