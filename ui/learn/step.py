"""What a step is, and what the steps share."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState, classified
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


def explore(dataset: str, **changes: object) -> None:
    shell.link("Explore", "Open this in Explore", dataset=dataset, **changes)


def labelled(graph: al.Graph, score: str = "none") -> Scene:
    """For the steps that come before any label is hidden."""
    return Scene(graph, score, "vote1", graph.labels >= 0)


def split_scene(graph: al.Graph, score: str, classifier: str, ratio: float, split: int = 0) -> Scene:
    return Scene.knowing(graph, al.known_ids(graph, ratio, split=split), score=score, classifier=classifier)


@cache.cached
def accuracies(graph: al.Graph, scores: list[str], classifiers: list[str], ratio: float) -> pd.DataFrame:
    """A row for each of the splits that Explore uses by default, and a column for each (score, classifier)."""
    with jobs.job("Testing the classifier") as progress:
        table = al.evaluate(
            graph, scores=scores, classifiers=classifiers, ratios=ratio, runs=RUNS, per_split=True, progress=progress
        )
    return table.pivot(index="split", columns=["score", "classifier"], values="accuracy")


def typical_split(by_split: pd.DataFrame) -> int:
    """The split nearest to the mean under every method, so that its picture tells the same story as the means."""
    return int((by_split - by_split.mean()).abs().max(axis=1).argmin())


def crosses(scene: Scene) -> int:
    return int(al.explain.outcome(classified(scene)).wrong.sum())


def largest_class(graph: al.Graph) -> tuple[str, float]:
    """Its name and its share of the nodes."""
    return graph.classes[graph.class_sizes.argmax()], graph.class_sizes.max() / graph.labelled_count


def signed(value: float | None) -> str:
    return f"{value:z.2f}".replace("-", "−")
