"""The pickers that pages share. Each holds one setting of the URL."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, settings, text
from ..server.cache import cached
from . import backtest

RATIOS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65)
_MOST_RUNS = 10_000
ABOUT_METRICS = (
    "Accuracy: the share of hidden labels found. AUC: how well a class's members are ranked above other nodes; "
    "0.5 is chance. Macro F1: precision and recall, with all classes counting alike. Average precision: how well the "
    "rarer of two classes is brought to the top, or the mean over more classes. Error reduction: the share "
    "of errors avoided, against always naming the largest class."
)
_OFFERED_RATIOS = (0.01, 0.02, *RATIOS, 0.8, 0.9)
_SCORE_OPTIONS: dict[str, tuple[str, Sequence[float], str]] = {
    "strength": (
        "Strength",
        [step / 20 for step in range(21)],
        "At 0 the graph is the original. At 1 all the weight follows the score.",
    ),
    "k": ("Neighbours", (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50), "Each node is linked to this many others."),
    "hops": ("Smoothing", range(4), "Features are first averaged with those of nodes up to this many edges away."),
    "power": (
        "Power",
        [step / 4 for step in range(17)],
        "The score is raised to this power. Above 1, strong edges count for more.",
    ),
    "floor": (
        "Floor",
        (0.0, 0.001, 0.01, 0.05, 0.1, 0.5, 1.0),
        "No edge scores less than this. Above 0, no edge is deleted.",
    ),
}
_MOST_RATIOS = 20
_THREE_PARTS = "three parts"
_PARTS = {
    "local": ("Starting guess", "The local classifier: a node's first estimate, before its neighbours are counted."),
    "relational": (
        "How neighbours count",
        "The relational classifier: how the neighbours' classes decide a node's own.",
    ),
    "inference": ("How labels spread", "Collective inference: how labels get beyond the known nodes' neighbours."),
}
_COLUMN = "column:"
_MOST_PER_CLASS = 10_000


def _about(method: Any, opening: str = "") -> str:
    lines = (opening, f"{method.title}: {method.explanation}", method.formula, method.citation)
    return "\n\n".join(text.markdown(line) for line in lines if line)


def pick_score(graph: al.Graph, *, default: str = "jaccard", may_learn: bool = True) -> str:
    """A score with its options, as text that the library accepts. Unless it `may_learn`, one that uses no labels."""

    def parse(given: str) -> str:
        setting = al.ScoreSetting.parse(given, graph)
        if setting.score(graph).needs_features and graph.features is None:
            raise ValueError("It reads the nodes' columns, and this graph has none in use.")
        if setting.score(graph).uses_labels and not may_learn:
            raise ValueError("It learns from a graph's labels, which this page keeps hidden.")
        return str(setting)

    def change_name(name: str) -> None:
        new = al.ScoreSetting.parse(name, graph)
        shared = {option: value for option, value in chosen.options.items() if option in new.options}
        settings.write("score", name if name == "none" else str(new.with_options(**shared)))

    chosen = al.ScoreSetting.parse(settings.read("score", default, parse), graph)
    titles = _score_titles(graph, may_learn)
    titles.setdefault(chosen.name, al.export.score_title(chosen.name))
    about = _about(
        chosen.score(graph), "A score changes the weights of the edges, or adds edges. It sees no hidden label."
    )
    about += "\n\nd is a node's number of neighbours, and k the number that the two ends share or that a node links to."
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        listed = {"options": list(titles), "format_func": titles.get, "help": about}
        settings.show(st.selectbox, "Score", "score", chosen.name, on_change=change_name, **listed)
        look: dict[str, Any] = {"type": "primary" if str(chosen) != chosen.name else "secondary"}
        with st.popover(":material/tune:", help="Strength and other options", disabled=chosen.name == "none", **look):
            for option in sorted(chosen.options, key=lambda option: option != "strength"):
                _pick_option(chosen, option)
    return str(chosen)


def _score_titles(graph: al.Graph, may_learn: bool) -> dict[str, str]:
    taken = {score.name for score in al.list_scores()}
    columns = [name for name, values in graph.edge_attributes.items() if values.dtype.kind in "iuf"]
    titles = {score.name: score.title for score in al.list_scores(graph) if may_learn or not score.uses_labels}
    return titles | {name: f"Column {name}" for name in columns if name not in taken}


def _pick_option(chosen: al.ScoreSetting, option: str) -> None:
    value = chosen.options[option]

    def change(new: float) -> None:
        settings.write("score", str(chosen.with_options(**{option: new})))

    if option not in _SCORE_OPTIONS:
        # A plugin's own.
        settings.show(
            st.number_input, text.markdown(option), f"score-{option}", value, on_change=change, min_value=0 * value
        )
        return
    label, values, about = _SCORE_OPTIONS[option]
    offered = {"options": sorted({*values, value}), "format_func": "{:g}".format, "help": about}
    settings.show(st.select_slider, label, option, value, on_change=change, **offered)


def pick_classifier(graph: al.Graph, *, default: str = "prior-wvrn-relaxation") -> str:
    """A method and, for the first paper's kind, its three parts. Only those that run on the graph are offered."""
    featureless = graph.features is None

    def parse(given: str) -> str:
        if (entry := al.get_classifier(given)).needs_features and featureless:
            raise ValueError("It reads the nodes' columns, and this graph has none in use.")
        return entry.name

    entry = al.get_classifier(settings.read("classifier", default, parse))
    entries = [other for other in al.list_classifiers() if not (other.needs_features and featureless)]
    in_parts = entry.group == entries[0].group
    others = sorted((other for other in entries if other.group != entries[0].group), key=_group_order)
    titles = {_THREE_PARTS: "By neighbours, in three parts"} | {other.name: _listed_title(other) for other in others}
    settings.show(
        st.selectbox,
        "Classifier",
        "classifier",
        _THREE_PARTS if in_parts else entry.name,
        on_change=lambda new: settings.write("classifier", "prior-wvrn-relaxation" if new == _THREE_PARTS else new),
        options=list(titles),
        format_func=titles.get,
        help=_about(entry, "What turns the known labels and the edges into a class for every node."),
    )
    if in_parts:
        _pick_parts(dict(zip(_PARTS, (part.name for part in entry.parts), strict=True)))
    return entry.name


def _group_order(entry: al.Classifier) -> tuple[bool, bool, bool, str]:
    return not entry.weighs_evidence, entry.group == "Your own", entry.group == "Other methods", entry.group


def _listed_title(entry: al.Classifier) -> str:
    return entry.title if entry.weighs_evidence else f"{entry.title} · {entry.group.lower()}"


def _pick_parts(chosen: dict[str, str]) -> None:
    def change(kind: str, name: str) -> None:
        settings.write("classifier", al.classifier_name(**chosen | {kind: name}))

    with st.container(gap="xsmall"):
        for kind, parts in al.classifier_parts().items():
            titles = {
                name: f"{part.title} ({name})" if name not in part.title.lower() else part.title
                for name, part in parts.items()
            }
            settings.show(
                st.selectbox,
                _PARTS[kind][0],
                kind,
                chosen[kind],
                on_change=partial(change, kind),
                options=list(titles),
                format_func=titles.get,
                help=_about(parts[chosen[kind]], _PARTS[kind][1]),
            )


def _ratio(given: str) -> float:
    try:
        if 0 < (ratio := round(float(given), 6)) < 1:
            return ratio
    except ValueError:
        pass
    raise ValueError("It must be a share between 0 and 1, such as 0.35.")


def _ratio_widget(
    widget: settings.Widget, label: str, name: str, value: Any, shown: Iterable[float], **details: Any
) -> Any:
    details |= {"options": sorted({*_OFFERED_RATIOS, *shown}), "format_func": al.percent}
    return settings.show(widget, label, name, value, on_change=partial(settings.write, name), **details)


def pick_ratio(*, default: float = 0.1) -> float:
    ratio = settings.read("ratio", default, _ratio)
    about = "Of the nodes that have a label, the share whose label the classifier is shown. It is tested on the rest."
    return _ratio_widget(st.select_slider, "Labelled share", "ratio", ratio, [ratio], help=about)


def _pick_ratios(default: Iterable[float]) -> list[float]:
    """The labelled shares along a curve; there may be none."""

    def parse(given: list[str]) -> list[float]:
        if len(given) > _MOST_RATIOS:
            raise ValueError(f"Give {_MOST_RATIOS} at most.")
        return sorted({_ratio(one) for one in given if one})

    ratios = settings.read_list("ratios", list(default), parse)
    details = {"selection_mode": "multi", "help": "The labelled shares at which the curves are measured."}
    return _ratio_widget(st.pills, "Shares on the curves", "ratios", ratios, ratios, **details)


def _pick_runs(default: int) -> int:
    about = "How many random splits into known and hidden labels are averaged. Every setting gets the same ones."
    return settings.number("runs", "Runs", low=1, high=_MOST_RUNS, default=default, help=about)


def pick_seed() -> int:
    about = "Decides the splits and breaks ties. The same seed gives the same result."
    return settings.number("seed", "Seed", low=0, high=2**32 - 1, default=0, help=about)


@dataclass(frozen=True)
class SplitChoice:
    """Which labels the classifier is shown: a share, so many a class, or splits that come with the graph."""

    splits: str | None
    per_class: int | None
    ratio: float | None
    ratios: tuple[float, ...]
    """Those on the curves, `ratio` among them."""
    runs: int
    seed: int

    @property
    def options(self) -> dict[str, Any]:
        """Keywords for `al.evaluate` and `al.sweeps.Grid`."""
        ways = {"ratios": list(self.ratios), "per_class": self.per_class, "splits": self.splits}
        return {name: value for name, value in ways.items() if value} | {"runs": self.runs, "seed": self.seed}

    @property
    def settings(self) -> dict[str, Any]:
        """For a link to another page with the same splits."""
        if self.splits and al.Backtest.parse(self.splits):
            return self.options | {"splits": "backtest", "backtest": self.splits, "ratio": None}
        way = _as_setting(self.splits) if self.splits else "per_class" if self.per_class else None
        return self.options | {"splits": way, "ratio": self.ratio}

    @property
    def words(self) -> str | None:
        """For splits that are not drawn by share."""
        if self.splits and (dates := al.Backtest.parse(self.splits)):
            return dates.title
        if self.splits:
            return f"{self.splits} splits" if _is_published(self.splits) else f"the split in {self.splits}"
        return f"{self.per_class} known a class" if self.per_class else None

    def caption(self, graph: str, *, split: int | None = None) -> str:
        """Names a result from all the splits, or from the one of this number."""
        if split is None:
            return al.export.caption(
                graph, ratio=self.ratios or None, splits=self.words, runs=self.runs, seed=self.seed
            )
        return f"{al.export.caption(graph, ratio=self.ratio, splits=self.words, seed=self.seed)}, split {split}"


def _is_published(splits: str) -> bool:
    return splits.removesuffix("+validation") == "published"


def _as_setting(splits: str) -> str:
    return splits if _is_published(splits) else _COLUMN + splits


@cached
def _given_splits(graph: al.Graph) -> dict[str, int]:
    """The splits that come with the graph, each with their number."""
    counts = {}
    for name in al.split_choices(graph):
        with suppress(al.InputError):
            counts[name] = al.sweeps.Grid(splits=name).splits_of(graph)[0].count or 1
    return counts


def pick_splits(graph: al.Graph, *, runs: int = 100, ratios: Iterable[float] = RATIOS) -> SplitChoice:
    """How the known labels are chosen, with the controls that this way needs. The arguments are their defaults."""
    given = _given_splits(graph)
    ways = {"share": "A random share", "per_class": "A number per class"}
    for name in given:
        title = name.removesuffix("+validation")
        title = "The published splits" if _is_published(name) else f"Column {title}"
        ways[_as_setting(name)] = title + (", with validation" if name.endswith("+validation") else "")
    if backtest.usual(graph):
        ways["backtest"] = "Before a date (a backtest)"
    about = (
        "Which labels the classifier is shown; it is tested on others. Published splits come with a benchmark. "
        "For your own, give the node table a column that says train or test."
    )
    way = settings.choice("splits", "Known labels", ways, help=about)
    if way == "backtest":
        return SplitChoice(backtest.pick(graph), None, None, (), 1, pick_seed())
    if way not in ("share", "per_class"):
        name = way.removeprefix(_COLUMN)
        return SplitChoice(name, None, None, (), given[name], pick_seed())

    share = per_class = None
    if way == "share":
        # Where most nodes have no label, a tenth of the labels is far less than their owner has to predict from.
        share = pick_ratio(default=max(RATIOS)) if 2 * graph.labelled_count < graph.node_count else pick_ratio()
    else:
        usual = int(np.clip(graph.class_sizes[graph.class_sizes > 0].min(initial=40) // 2, 1, 20))
        about = "This many nodes of each class are known, and all others are tested."
        per_class = settings.number(
            "per_class", "Known nodes per class", low=1, high=_MOST_PER_CLASS, default=usual, help=about
        )
    left, right = st.columns(2)
    with left:
        runs = _pick_runs(runs)
    with right:
        seed = pick_seed()
    curve = () if share is None else tuple(sorted({share, *_pick_ratios(ratios)}))
    return SplitChoice(None, per_class, share, curve, runs, seed)


def wanted(setting: str, label: str, seconds: float, *, limit: float = jobs.QUICK) -> bool:
    """Whether to do some optional work. If it would take more than `limit` seconds, a switch asks the visitor."""
    return seconds <= limit or settings.switch(setting, text.markdown(f"{label} ({jobs.duration(seconds)})"))


def pick_metric(**details: Any) -> str:
    return settings.choice(
        "metric", "Metric", charts.METRICS, widget=st.segmented_control, help=ABOUT_METRICS, **details
    )
