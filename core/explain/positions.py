"""Where to draw each node."""

import numpy as np

from .._utils.arrays import Floats, frozen
from .._utils.parallel import Progress
from ..errors import InputError
from ..graph import Graph
from .forces import first_guess, settle
from .packing import pack
from .parts import Parts


def layout(graph: Graph, *, start: Floats | None = None, progress: Progress | None = None) -> Floats:
    """Positions, nodes × 2, between -1 and 1 and wider than tall. They depend on the edges and weights alone.

    With `start`, the layout of another graph on the same nodes, each node moves on from there:
    `layout(reweight(graph, "jaccard"), start=layout(graph))` shows what the reweighting pulls apart.
    """
    if start is None:
        return graph.derived("layout", lambda: _layout(graph, None, progress))
    if np.shape(start) != (graph.node_count, 2) or not np.isfinite(start).all():
        raise InputError(f"start must hold an x and a y for each of the {graph.node_count} nodes.")
    return _layout(graph, np.asarray(start, dtype=np.float64), progress)


def _layout(graph: Graph, start: Floats | None, progress: Progress | None) -> Floats:
    parts, random = Parts(graph), np.random.default_rng(0)
    if start is None:
        shapes = _lying_flat(
            settle(graph, parts, first_guess(graph, parts, random), heat=1.0, progress=progress), parts
        )
        bearing = np.zeros(len(parts.size))
    else:
        shapes = settle(graph, parts, start + random.normal(0, 1e-6, start.shape), heat=0.5, progress=progress)
        offset = parts.mean(start)
        offset -= offset[np.argmax(parts.size)].copy()
        bearing = np.arctan2(offset[:, 1], offset[:, 0])
    positions = pack(shapes, parts, bearing)
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    return frozen(positions / (np.abs(positions).max() or 1), np.float32)


def _lying_flat(shapes: Floats, parts: Parts) -> Floats:
    """Turn each part so that its long axis is horizontal."""
    points = parts.standardised(shapes) @ np.array([1, 1j])
    turn = np.angle(parts.mean(points[:, None] ** 2)[:, 0]) / 2
    points *= np.exp(-1j * turn)[parts.of_node]
    return np.column_stack([points.real, points.imag])
