"""The parts of a picture. Each is keyed on no more than it depends on, and the costly ones are made only on request."""

import hashlib
import json
from functools import cache as once
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..charts import colours
from ..server import cache, jobs
from ..widgets.reweighting import Reweighting
from . import cards, columns
from .scene import Scene, classified, moved_positions, positions
from .state import ViewState

WEB = Path(__file__).parent / "web"
MOST_EDGES = 1_500_000
MOST_DESCRIBED_NODES = 30_000
"""Beyond this, search and tooltips leave out the nodes' other columns. Cards still have them."""
_KNOWN, _WRONG, _GUESSED, _UNFAMILIAR = 1, 2, 4, 8
_SHAPES = ("dot", "square", "triangle", "diamond", "wedge", "hexagon")
"""Any further kinds of nodes share the last."""


class Part(NamedTuple):
    """A piece of the picture that is sent only when its stamp changes."""

    stamp: str
    content: bytes


def pack(**items: Any) -> bytes:
    """Values and arrays as raw bytes for the browser: the length of a JSON header, the header, then each array."""
    arrays = {name: item for name, item in items.items() if isinstance(item, np.ndarray)}
    header = {
        "values": {name: item for name, item in items.items() if name not in arrays},
        "arrays": [(name, array.dtype.name, array.nbytes) for name, array in arrays.items()],
    }
    text = json.dumps(header, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([len(text).to_bytes(4, "little"), text, *(array.tobytes() for array in arrays.values())])


def _part(**items: Any) -> Part:
    al.checkpoint()
    content = pack(**items)
    return Part(hashlib.sha256(content).hexdigest()[:16], content)


def needed(scene: Scene, state: ViewState) -> dict[str, Part]:
    graph = scene.graph
    parts = {
        "code": _code(),
        "structure": _structure(graph),
        "labels": _labels(graph),
        "names": _names(graph),
        "weights": _weights(scene.reweighting.chosen),
        "before": _outcome(scene.original),
        "after": _outcome(scene),
    }
    if state.apart:
        parts["moved"] = _moved(scene.reweighting.chosen)
    if state.step is not None:
        parts |= {"before_steps": _steps(scene.original), "after_steps": _steps(scene)}
    if state.selection:
        parts["focus"] = _focus(scene.at(state.step), state.selection, state.view == "original")
    return parts


@once
def _code() -> Part:
    files = [*WEB.glob("*.*"), WEB / "vendor" / "d3.js"]
    return _part(files={file.relative_to(WEB).as_posix(): file.read_text(encoding="utf-8") for file in sorted(files)})


def _drawn(edges: int) -> slice:
    return slice(None, None, max(1, -(-edges // MOST_EDGES)))


def _levels(weights: NDArray[np.floating]) -> NDArray[np.uint8]:
    """How boldly to draw each edge: 0 if it is gone, else up to 255, with a typical one at about 110."""
    present = weights > 0
    if not present.any():
        return np.zeros(len(weights), np.uint8)
    # After rewiring, most edges may be the faint trace of the original graph.
    typical = max(np.median(weights[present]), np.sum(weights[present] / present.sum()))
    return np.where(present, np.clip(110 * (weights**0.6 / typical**0.6), 24, 255), 0).astype(np.uint8)


@cache.cached
def _structure(graph: al.Graph) -> Part:
    drawn = _drawn(len(graph.source))
    source, target = graph.source[drawn], graph.target[drawn]
    omission = f"drawing one edge in {drawn.step}: {len(source):,} of {len(graph.source):,}" if drawn.step > 1 else ""
    return _part(
        ids=graph.ids.tolist(),
        xy=positions(graph),
        source=source,
        target=target,
        level=_levels(graph.weight[drawn]),
        title="Original",
        omission=omission,
    )


@cache.cached
def _labels(graph: al.Graph) -> Part:
    palette = list(colours.class_colours(graph.classes).values())
    return _part(classes=graph.classes, colours=palette, truth=graph.labels, **_kinds(graph))


def _kinds(graph: al.Graph) -> dict[str, Any]:
    """Each node's kind, and each kind's shape. The predicted kinds come first, so that one of them is round."""
    if graph.kinds is None:
        return {"kinds": []}
    is_predicted = graph.kinds.among(graph.predictable)
    place = np.argsort(np.argsort(~is_predicted, kind="stable")).tolist()
    kinds = [
        {"name": name, "predicted": bool(is_predicted[code]), "shape": _SHAPES[min(place[code], len(_SHAPES) - 1)]}
        for code, name in enumerate(graph.kinds.names)
    ]
    return {"kinds": kinds, "kind": graph.kinds.codes}


@cache.cached
def _names(graph: al.Graph) -> Part:
    described: dict[str, list[str]] = {}
    if graph.name_column is not None:
        described["names"] = columns.names(graph)
    if graph.node_attributes and graph.node_count <= MOST_DESCRIBED_NODES:
        facts = (columns.facts(graph, node, 3) for node in range(graph.node_count))
        described["details"] = [" · ".join(f"{column}: {value}" for column, value in some) for some in facts]
    return _part(**described)


@cache.cached
def _weights(reweighting: Reweighting) -> Part:
    """The levels of the edges in `structure` and then of the added ones, whose ends come with them."""
    changes, own = reweighting.changes, len(reweighting.graph.source)
    source, target, added = (values[own:] for values in (changes.source, changes.target, changes.after))
    drawn = _drawn(len(added))
    level = _levels(np.append(changes.after[:own][_drawn(own)], added[drawn]))
    return _part(
        level=level, source=source[drawn], target=target[drawn], title=al.export.score_title(reweighting.score)
    )


@cache.cached
def _moved(reweighting: Reweighting) -> Part:
    return _part(xy=moved_positions(reweighting))


def _arrays(outcomes: list[al.explain.Outcome]) -> dict[str, Any]:
    return {
        "predicted": np.array([one.predicted for one in outcomes], np.int16),
        "confidence": np.rint([255 * one.confidence for one in outcomes]).astype(np.uint8),
        "marks": np.array(
            [one.known * _KNOWN + one.wrong * _WRONG + one.guessed * _GUESSED for one in outcomes], np.uint8
        ),
    }


@cache.cached
def _outcome(scene: Scene) -> Part:
    outcome = al.explain.outcome(classified(scene))
    arrays = _arrays([outcome])
    if scene.doubtful is not None:
        arrays["marks"][0, scene.doubtful] |= _GUESSED | _UNFAMILIAR
        arrays["confidence"][0, scene.doubtful] = 0
    if scene.captions is not None:
        arrays["marks"][:] = 0
    return _part(**arrays, accuracy=scene.accuracy(outcome), groups=scene.captions is not None)


@cache.cached
def _steps(scene: Scene) -> Part:
    graph = classified(scene).graph
    with jobs.job("Working out the steps", seconds=jobs.estimate(graph, scene.classifier, splits=4)) as progress:
        steps = al.explain.steps(graph, scene.classifier, known=scene.known, seed=scene.seed, progress=progress)
    outcomes = list(steps.values())
    return _part(**_arrays(outcomes), steps=list(steps), accuracy=[scene.accuracy(outcome) for outcome in outcomes])


@cache.cached
def _focus(scene: Scene, selection: list[str], original: bool) -> Part:
    """The explanation of a node or an edge, with the nodes and edges that light up."""
    graph, changes = scene.graph, scene.reweighting.changes
    ends = graph.index(selection)
    if len(ends) == 1:
        card, around = cards.node_card(scene, selection[0], original=original)
        spokes = [(ends[0], around)]
    else:
        card, around = cards.edge_card(scene, selection, original=original)
        spokes = [(ends[0], ends[1:]), (ends[0], around), (ends[1], around)]
    edges = np.concatenate([changes.between(end, others) for end, others in spokes])
    return _part(
        selection=selection,
        card=card,
        lit=np.concatenate([ends, around], dtype=np.int32),
        source=changes.source[edges],
        target=changes.target[edges],
        before=_levels(changes.before[edges]),
        after=_levels(changes.after[edges]),
    )
