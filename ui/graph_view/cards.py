"""The words and numbers that explain a selected node or edge."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..charts import colours
from ..widgets import reliance
from . import columns, sums
from .scene import Scene, classified, votes

MOST_ROWS = 150
MOST_FACTS = 8
Card = tuple[dict[str, Any], NDArray[np.integer]]
"""What web/card.js shows, and the nodes that it lists."""


def node_card(scene: Scene, node_id: str, *, original: bool = False) -> Card:
    """Why the node got its class after the scene's reweighting or, with `original`, before it."""
    graph, shown = scene.graph, scene.original if original else scene
    place = int(graph.index([node_id])[0])
    before, after, result = classified(scene.original), classified(scene), classified(shown)
    doubtful = scene.doubtful is not None and scene.doubtful[place]
    with_numbers = graph.predictable[place] and not (result.known[place] or doubtful)
    explained = al.explain.node(before, result, node_id, last_step=None if result.known[place] else votes(shown))
    # The true class and each side's choice are always among those shown.
    named = [side.predicted[place] for side in (result, before, after)] + [graph.labels[place]]
    runner_up = list(np.argsort(-result.probabilities[place], kind="stable")[:2])
    codes = [int(code) for code in dict.fromkeys(named + runner_up) if code >= 0]
    summed = sums.ClassColumns(graph.classes, codes[:3] if len(graph.classes) == 3 else codes[:2])

    name, neighbours = columns.names(graph, np.array([place]))[0], explained.neighbours
    title = f"Node {node_id}" if name == node_id else f"{name} ({node_id})"
    heading = _heading(neighbours)
    terms = explained.terms if with_numbers else None
    has_evidence = with_numbers and al.get_classifier(scene.classifier).weighs_evidence
    card = {
        "title": title if scene.step is None else f"{title}, at step {scene.step}",
        "summary": _node_summary(before, after, result, place, doubtful),
        "facts": columns.facts(graph, place, MOST_FACTS),
        "odds": bool(with_numbers) and _odds(scene, place, codes),
        "evidence": _evidence(shown, place, summed) if has_evidence else None,
        "heading": f"{heading} in the original graph" if original and scene.compares else heading,
        "neighbours": (len(neighbours) or terms) and _neighbours(shown, node_id, neighbours, terms, summed),
        "note": f"{_unlisted(len(neighbours))} {_note(shown, terms) if with_numbers else ''}".strip(),
    }
    if scene.captions is not None:
        card["summary"] = scene.captions.get(node_id, f"{graph.label_names[place].capitalize()}.")
    return card, graph.index(neighbours["node"])


def _heading(neighbours: Any) -> str:
    changed = {"added": (neighbours["weight"] == 0).sum(), "cut off": (neighbours["new_weight"] == 0).sum()}
    parts = [f"{count:,} {what}" for what, count in changed.items() if count]
    return ", ".join([al.counted(len(neighbours), "neighbour"), *parts])


def _node_summary(
    before: al.Classification, after: al.Classification, shown: al.Classification, place: int, doubtful: bool
) -> str:
    graph = before.graph
    truth = graph.label_names[place]
    was, becomes, now = (graph.classes[side.predicted[place]] for side in (before, after, shown))
    if shown.known[place]:
        return f"Known to be {truth}: the classifier was given this label."
    if graph.kinds and not graph.predictable[place]:
        return f"It is of the kind {graph.kinds.node_names[place]}, which has no classes. It carries evidence."
    verdict = "." if truth is None else ", which is right." if now == truth else f", but it is {truth}."
    sentences = [f"Predicted {now}{verdict}"]
    if doubtful:
        sentences.append("It is unlike any known node, so this may well be wrong.")
    if not shown.reached[place] and al.explain.outcome(shown).guessed[place]:
        cause = "The reweighting cut every path" if before.reached[place] else "It has no path"
        sentences.append(f"{cause} to a known node, so this is a guess.")
    if was != becomes:
        effect = {becomes: "fixed", was: "broke"}.get(truth, "changed")
        other = f"The original graph gave {was}" if now == becomes else f"The reweighted graph gave {becomes}"
        sentences.append(f"{other}: reweighting {effect} it.")
    return " ".join(sentences)


def _odds(scene: Scene, place: int, codes: list[int]) -> dict[str, Any]:
    classes, palette = scene.graph.classes, colours.class_colours(scene.graph.classes)
    sides = {"Original": scene.original, "Reweighted": scene} if scene.compares else {"": scene}
    shares = np.array([classified(side).probabilities[place] for side in sides.values()]).T.tolist()
    rows = [
        {
            "name": classes[code],
            "colour": palette[classes[code]],
            "shares": [(share, f"{share:.1%}") for share in shares[code]],
        }
        for code in codes
    ]
    return {"columns": ["Probability", *sides] if scene.compares else ["Class", "Probability"], "rows": rows}


def _evidence(scene: Scene, place: int, summed: sums.ClassColumns) -> dict[str, Any]:
    known = None if scene.known.sum() == scene.graph.labelled_count else scene.known
    relied = reliance.measured(scene.graph, score=scene.score, known=known, seed=scene.seed, result=classified(scene))
    meanings = dict(zip(relied.table["evidence"], relied.table["meaning"], strict=True))
    terms = relied.terms(scene.graph.ids[place])
    return sums.evidence(terms, meanings, classified(scene).probabilities[place], summed)


def _neighbours(
    scene: Scene, node_id: str, neighbours: Any, terms: al.explain.Terms | None, summed: sums.ClassColumns
) -> dict[str, Any]:
    graph, listed = scene.graph, neighbours.head(MOST_ROWS)
    palette, places = colours.class_colours(graph.classes), graph.index(listed["node"])
    weights = {"weight": "Weight"}
    if scene.score != "none":
        # An added edge has no weight for a score to multiply.
        weights |= {"new_weight": "New"} if scene.reweighting.changes.added else {"score": "Score"}
    in_log_odds = bool(terms and terms.in_log_odds and terms.step_size)
    summed = summed.for_log_odds if in_log_odds else summed
    vote_cells, totals = sums.votes(terms, summed, MOST_ROWS) if terms else ([[]] * len(listed), [])
    rows, predicted = [], _classes_or_kinds(classified(scene), places)
    for at, (row, name) in enumerate(zip(listed.to_dict("records"), columns.names(graph, places), strict=True)):
        if terms:
            said, colour = _said(terms.estimates[at], palette)
        else:
            said = predicted[at]
            colour = palette.get(said)
        rows.append(
            {
                "id": row["node"],
                "name": name,
                "said": said,
                "colour": colour,
                "known": row["known"],
                "cells": [*(number(row[column]) for column in weights), *vote_cells[at]],
                "edge": scene.score != "none" and [node_id, row["node"]],
                "deleted": row["new_weight"] == 0,
            }
        )
    titles = ["Said", *weights.values(), *summed.titles] if terms else ["Class", *weights.values()]
    return {"columns": ["Node", *titles], "rows": rows, "totals": totals, "rule": in_log_odds and sums.LOG_ODDS_RULE}


def _classes_or_kinds(result: al.Classification, nodes: NDArray[np.integer]) -> list[str]:
    """Each node's predicted class, or its kind if that has no classes."""
    graph = result.graph
    classes = np.array(graph.classes, object)[result.predicted[nodes]]
    return list(np.where(graph.predictable[nodes], classes, graph.kinds.node_names[nodes]) if graph.kinds else classes)


def _said(estimate: NDArray[np.floating], palette: dict[str, str]) -> tuple[str, str | None]:
    """A neighbour's estimate in words, and as a pie in CSS."""
    if not estimate.any():
        return "nothing", None
    classes, hues = list(palette), list(palette.values())
    top, ends = int(estimate.argmax()), np.cumsum(estimate)
    slices = (f"{hues[code]} 0 {ends[code]:.0%}" for code in np.flatnonzero(estimate > 0.005))
    words = classes[top] if estimate[top] > 0.995 else f"{estimate[top]:.0%} {classes[top]}"
    return words, f"conic-gradient({', '.join(slices)})"


def _note(scene: Scene, terms: al.explain.Terms | None) -> str:
    if al.get_classifier(scene.classifier).weighs_evidence:
        return "Auto weighs the evidence above, and does not simply count these neighbours."
    if terms is None:
        return "This classifier does not decide by its neighbours' votes."
    if not terms.step_size:
        return "No vote has reached it, so it keeps the starting guess."
    weight = "its weight" if scene.score == "none" else "its new weight"
    return f"A neighbour votes with what it believed when asked, and counts by {weight}. A ring marks a known class."


def edge_card(scene: Scene, ends: list[str], *, original: bool = False) -> Card:
    graph, palette = scene.graph, colours.class_colours(scene.graph.classes)
    chosen, own = scene.reweighting.chosen, len(graph.source)
    factors = chosen.changes.after[:own] / graph.weight
    edge = al.explain.edge(graph, *ends, score=chosen.score, known=chosen.known, scores=factors)
    common, shown = graph.index(edge.common), classified(scene.original if original else scene)
    places = np.sort(graph.index(ends))
    classes = graph.label_names[places]
    if None in classes:
        summary = "An end of this edge has no label."
    elif classes[0] == classes[1]:
        summary = f"Both ends are {classes[0]}."
    else:
        summary = f"It joins different classes: {classes[0]} and {classes[1]}."
    listed = common[:MOST_ROWS]
    rows = [
        {
            "id": graph.ids[node],
            "name": name,
            "said": predicted,
            "colour": palette.get(predicted),
            "known": bool(shown.known[node]),
            "cells": [f"{graph.degree[node]:,}"],
        }
        for node, name, predicted in zip(
            listed, columns.names(graph, listed), _classes_or_kinds(shown, listed), strict=True
        )
    ]
    card = {
        "title": "Edge {} – {}".format(*columns.names(graph, places)),
        "summary": f"{summary} {_fate(edge)}".strip(),
        "facts": [line for line in _calculation(edge, chosen.setting.title) if line[1]],
        "heading": al.counted(len(common), "common neighbour"),
        "neighbours": len(rows) and {"columns": ["Node", "Class", "Degree"], "rows": rows},
        "note": _unlisted(len(common)),
    }
    return card, common


def _fate(edge: al.explain.EdgeExplanation) -> str:
    if not edge.weight:
        return "The original graph lacks it: the score adds it."
    return "" if edge.new_weight else "It scores 0, so the reweighting deletes it."


def _calculation(edge: al.explain.EdgeExplanation, title: str) -> list[tuple[str, str]]:
    result = number(edge.new_weight if edge.score is None else edge.score)
    worked = result if edge.worked in ("", result) else f"{edge.worked} = {result}"
    degrees = f"d(i) = {edge.degrees[0]:,}, d(j) = {edge.degrees[1]:,}"
    if edge.score is None:
        here = f"{len(edge.common):,} shared; {degrees}"
        return [(title, edge.formula), ("Here", here), ("Old weight", number(edge.weight)), ("New weight", worked)]
    return [
        (title, edge.formula),
        ("Here", f"k = {len(edge.common):,} shared; {degrees}"),
        ("Score", worked),
        ("New weight", f"{result} × {number(edge.weight)} = {number(edge.new_weight)}"),
    ]


def number(value: float) -> str:
    """Three significant digits, and whole numbers in full while they fit in a column."""
    return f"{value:.0f}" if 100 <= value < 1e6 else f"{value:.3g}" if value >= 0.01 else f"{value:.2g}"


def _unlisted(count: int) -> str:
    return f"The first {MOST_ROWS} are listed; the table has all {count:,}." if count > MOST_ROWS else ""
