"""The pickers that pages share. Each holds one setting of the URL."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..server import settings, text

RATIOS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65)
MOST_RUNS = 10_000
ABOUT_METRICS = (
    "Accuracy: the share of hidden labels found. AUC: how well a class's members are ranked above other nodes; "
    "0.5 is chance. Macro F1: precision and recall, with all classes counting alike. Error reduction: the share "
    "of errors avoided, against always naming the largest class."
)
_OFFERED_RATIOS = (0.01, 0.02, *RATIOS, 0.8, 0.9)
_FLOORS = (0.0, 0.001, 0.01, 0.05, 0.1, 0.5, 1.0)
_MOST_RATIOS = 20
_THREE_PARTS = "three parts"
_PART_HELP = {
    "local": "What a node is taken for before any neighbour is heard.",
    "relational": "How a node reads its neighbours.",
    "inference": "How labels spread beyond the known nodes' neighbours.",
}


def _about(method: Any, opening: str = "") -> str:
    lines = (opening, f"{method.title}: {method.explanation}", method.formula, method.citation)
    return "\n\n".join(text.markdown(line) for line in lines if line)


def pick_score(graph: al.Graph, *, default: str = "jaccard") -> str:
    """A score with its power and floor, as text that the library accepts."""

    def parse(given: str) -> al.ScoreSetting:
        setting = al.ScoreSetting.parse(given, graph)
        setting.score(graph)
        return setting

    def change(option: str, value: Any) -> None:
        plain = option == "name" and value == "none"
        settings.write("score", "none" if plain else str(replace(chosen, **{option: value})))

    chosen = parse(settings.read("score", default, lambda given: str(parse(given))))
    titles = {name: f"Column {name}" for name, values in graph.edge_attributes.items() if values.dtype.kind in "iuf"}
    titles = {score.name: score.title for score in al.list_scores()} | {
        name: title for name, title in titles.items() if name not in (score.name for score in al.list_scores())
    }
    titles.setdefault(chosen.name, chosen.name)
    about = _about(chosen.score(graph), "Each edge's weight is multiplied by this score, which never sees a label.")
    about += "\n\nd is a node's number of neighbours, and k the number that the two ends share."
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        listed = {"options": list(titles), "format_func": titles.get, "help": about}
        settings.show(st.selectbox, "Score", "score", chosen.name, on_change=partial(change, "name"), **listed)
        adjusted = str(chosen) != chosen.name
        with st.popover(":material/tune:", help="Power and floor", type="primary" if adjusted else "secondary"):
            settings.show(
                st.slider,
                "Power",
                "power",
                float(chosen.power),
                on_change=partial(change, "power"),
                min_value=0.0,
                max_value=max(4.0, chosen.power),
                step=0.25,
                help="The score is raised to this power. Above 1, strong edges count for more.",
            )
            settings.show(
                st.select_slider,
                "Floor",
                "floor",
                float(chosen.floor),
                on_change=partial(change, "floor"),
                options=sorted({*_FLOORS, chosen.floor}),
                help="No edge scores less than this. Above 0, no edge is deleted.",
            )
    return str(chosen)


def pick_classifier(*, default: str = "prior-wvrn-relaxation") -> str:
    """A method and, for the first paper's kind, its three parts."""
    entry = al.get_classifier(settings.read("classifier", default, lambda given: al.get_classifier(given).name))
    entries = al.list_classifiers()
    in_parts = entry.group == entries[0].group
    others = sorted((other for other in entries if other.group != entries[0].group), key=_group_order)
    titles = {_THREE_PARTS: "Three parts (first paper)"} | {other.name: _listed_title(other) for other in others}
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
        _pick_parts(dict(zip(_PART_HELP, entry.name.split("-"), strict=True)))
    return entry.name


def _group_order(entry: al.Classifier) -> tuple[bool, bool, bool, str]:
    return entry.name != "auto", entry.group == "Your own", entry.group == "Other methods", entry.group


def _listed_title(entry: al.Classifier) -> str:
    return entry.title if entry.name == "auto" else f"{entry.title} · {entry.group.lower()}"


def _pick_parts(chosen: dict[str, str]) -> None:
    def change(kind: str, name: str) -> None:
        settings.write("classifier", al.classifier_name(**chosen | {kind: name}))

    with st.container(key="classifier-parts", gap="xsmall"):
        for kind, parts in al.classifier_parts().items():
            titles = {
                name: f"{part.title} ({name})" if name not in part.title.lower() else part.title
                for name, part in parts.items()
            }
            settings.show(
                st.selectbox,
                kind.capitalize(),
                kind,
                chosen[kind],
                on_change=partial(change, kind),
                options=list(titles),
                format_func=titles.get,
                help=_about(parts[chosen[kind]], _PART_HELP[kind]),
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
    about = "The share of the labels that the classifier is shown. It is tested on the rest."
    return _ratio_widget(st.select_slider, "Labelled share", "ratio", ratio, [ratio], help=about)


def pick_ratios(*, default: Iterable[float] = RATIOS) -> list[float]:
    """The labelled shares along a curve; there may be none."""

    def parse(given: list[str]) -> list[float]:
        if len(given) > _MOST_RATIOS:
            raise ValueError(f"Give {_MOST_RATIOS} at most.")
        return sorted({_ratio(one) for one in given if one})

    ratios = settings.read_list("ratios", list(default), parse)
    details = {"selection_mode": "multi", "help": "The labelled shares at which the curves are measured."}
    return _ratio_widget(st.pills, "Shares on the curves", "ratios", ratios, ratios, **details)


def pick_runs(*, default: int = 100) -> int:
    about = "How many random splits into known and hidden labels are averaged. Every setting gets the same ones."
    return settings.number("runs", "Runs", low=1, high=MOST_RUNS, default=default, help=about)


def pick_seed() -> int:
    about = "Decides the splits and breaks ties. The same seed gives the same result."
    return settings.number("seed", "Seed", low=0, high=2**32 - 1, default=0, help=about)


def pick_metric(**details: Any) -> str:
    return settings.choice(
        "metric", "Metric", charts.METRICS, widget=st.segmented_control, help=ABOUT_METRICS, **details
    )
