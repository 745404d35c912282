"""What a step is, and what the steps share."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState
from ..server import cache, jobs, settings, shell

VOTE = "prior-wvrn-relaxation"
RUNS = 100


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    """Its value of the setting `lesson`, and the start of its own settings' names."""
    tab: str
    title: str
    tell: Callable[[Store], Scene]
    """Writes the text and the control, and says what to draw."""
    view: ViewState
    controls: tuple[str, ...] = ()

    @property
    def store(self) -> Store:
        return Store(self.view, f"{self.name}_")


def pick_score(store: Store, default: str) -> str:
    titles = {name: al.get_score(name).title for name in al.PAPER_SCORES if name != "none"}
    return settings.choice(f"{store.prefix}score", "Score", titles, default=default)


def finding(words: str) -> None:
    """What the numbers say at the control's present setting."""
    st.container(border=True, key="finding").markdown(words)


def suggest(words: str) -> None:
    st.markdown(f"**Try it.** {words}")


def explore(**changes: object) -> None:
    shell.link("Explore", "Open this in Explore", **changes)


def labelled(graph: al.Graph, score: str = "none") -> Scene:
    """For the steps that come before any label is hidden."""
    return Scene(graph, score, "vote1", graph.labels >= 0)


def first_split(graph: al.Graph, score: str, classifier: str, ratio: float) -> Scene:
    return Scene.knowing(graph, al.known_ids(graph, ratio), score=score, classifier=classifier)


@cache.cached
def accuracy(graph: al.Graph, score: str, classifier: str, ratio: float) -> float:
    """The mean over the splits that Explore uses by default."""
    with jobs.job("Testing the classifier") as progress:
        table = al.evaluate(
            graph, scores=[score], classifiers=[classifier], ratios=[ratio], runs=RUNS, progress=progress
        )
    return float(table["accuracy"].iloc[-1])


def largest_class(graph: al.Graph) -> tuple[str, float]:
    """Its name and its share of the nodes."""
    return graph.classes[graph.class_sizes.argmax()], graph.class_sizes.max() / graph.labelled_count


def signed(value: float | None) -> str:
    return f"{value:z.2f}".replace("-", "−")
