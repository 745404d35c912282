"""The words and numbers that explain a selected node or edge."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..charts import colours
from .scene import Scene, classified, scores

MOST_ROWS = 150
MOST_CLASSES = 4
Card = tuple[dict[str, Any], NDArray[np.integer]]
"""What web/card.js shows, and the nodes that it lists."""


def node_card(scene: Scene, node_id: str, step: int | None) -> Card:
    graph, palette = scene.graph, colours.class_colours(scene.graph.classes)
    before, after = (classified(replace(side, step=step)) for side in (scene.original, scene))
    place = graph.index([node_id])[0]
    explained = al.explain.node(before, after, node_id)
    odds, neighbours = explained.probabilities, explained.neighbours
    # The true class and each side's choice are always among those shown.
    named = [graph.label_names[place], *(graph.classes[side.predicted[place]] for side in (before, after))]
    likely = (odds.index < MOST_CLASSES - 1) & (odds[["before", "after"]].max(axis=1) >= 0.0005)
    odds = odds[(likely | odds["class"].isin(named)) & ~after.known[place]]
    deleted = int((neighbours["new_weight"] == 0).sum())
    notes = [_unlisted(len(neighbours))]
    if len(neighbours) and not after.known[place]:
        notes.append("Vote is a neighbour's share of the new weight. A ring marks a known class.")
        if "-wvrn-" not in scene.classifier and scene.classifier != "harmonic":
            notes.append("This classifier does more than add up these votes.")
    card = {
        "title": f"Node {node_id}" if step is None else f"Node {node_id}, at step {step}",
        "summary": _node_summary(before, after, place),
        "working": [],
        "odds": [
            {"name": name, "colour": palette[name], "shares": [(share, f"{share:.1%}") for share in shares]}
            for name, *shares in odds.to_numpy().tolist()
        ],
        "heading": _counted(len(neighbours), "neighbour") + (f", {deleted:,} cut off" if deleted else ""),
        "columns": ["Node", "Class", "Weight", "Score", "New", "Vote"],
        "rows": [
            {
                "id": row["node"],
                "name": row["class"],
                "colour": palette[row["class"]],
                "known": row["known"],
                "cells": [*(number(row[name]) for name in ("weight", "score", "new_weight")), f"{row['vote']:.1%}"],
                "edge": [node_id, row["node"]],
                "deleted": row["new_weight"] == 0,
            }
            for row in neighbours.head(MOST_ROWS).to_dict("records")
        ],
        "note": " ".join(filter(None, notes)),
    }
    return card, graph.index(neighbours["node"])


def _node_summary(before: al.Classification, after: al.Classification, place: int) -> str:
    graph = before.graph
    truth, (was, now) = graph.label_names[place], (graph.classes[side.predicted[place]] for side in (before, after))
    if after.known[place]:
        return f"Known to be {truth}: the classifier was given this label."
    verdict = "." if truth is None else ", which is right." if now == truth else f", but it is {truth}."
    sentences = [f"Predicted {now}{verdict}"]
    if not after.reached[place] and al.explain.outcome(after).guessed[place]:
        cause = "The reweighting cut every path" if before.reached[place] else "It has no path"
        sentences.append(f"{cause} to a known node, so this is a guess.")
    if was != now:
        effect = {now: "fixed", was: "broke"}.get(truth, "changed")
        sentences.append(f"The original graph gave {was}: reweighting {effect} it.")
    return " ".join(sentences)


def edge_card(scene: Scene, ends: list[str]) -> Card:
    graph, palette = scene.graph, colours.class_colours(scene.graph.classes)
    edge = al.explain.edge(graph, *ends, score=scene.score, scores=scores(graph, scene.score))
    common, after = graph.index(edge.common), classified(scene)
    one, other = sorted(ends)
    classes = graph.label_names[graph.index([one, other])]
    if None in classes:
        summary = "An end of this edge has no label."
    elif classes[0] == classes[1]:
        summary = f"Both ends are {classes[0]}."
    else:
        summary = f"It joins different classes: {classes[0]} and {classes[1]}."
    result = number(edge.score)
    working = [
        (scene.score_title, edge.formula),
        ("Here", f"k = {len(common):,} shared; d(i) = {edge.degrees[0]:,}, d(j) = {edge.degrees[1]:,}"),
        ("Score", result if edge.worked in ("", result) else f"{edge.worked} = {result}"),
        ("New weight", f"{result} × {number(edge.weight)} = {number(edge.new_weight)}"),
    ]
    card = {
        "title": f"Edge {one} – {other}",
        "summary": summary + (" It scores 0, so the reweighting deletes it." if edge.score == 0 else ""),
        "working": [line for line in working if line[1]],
        "odds": [],
        "heading": _counted(len(common), "common neighbour"),
        "columns": ["Node", "Class", "Degree"],
        "rows": [
            {
                "id": graph.ids[node],
                "name": (name := graph.classes[after.predicted[node]]),
                "colour": palette[name],
                "known": bool(after.known[node]),
                "cells": [f"{graph.degree[node]:,}"],
            }
            for node in common[:MOST_ROWS]
        ],
        "note": _unlisted(len(common)),
    }
    return card, common


def number(value: float) -> str:
    """Three significant digits, and whole numbers in full while they fit in a column."""
    return f"{value:.0f}" if 100 <= value < 1e6 else f"{value:.3g}" if value >= 0.01 else f"{value:.2g}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _unlisted(count: int) -> str:
    return f"The first {MOST_ROWS} are listed; the table has all {count:,}." if count > MOST_ROWS else ""
