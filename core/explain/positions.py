"""Where to draw each node. Within a connected component, linked nodes attract and nodes drawn at random repel.

This is the stochastic neighbour embedding of LargeVis (Tang et al. 2016) and UMAP (McInnes et al. 2018).
"""

import numpy as np

from .._numba.jit import kernel
from .._utils.arrays import Floats, Integers, frozen
from .._utils.parallel import Progress, abandonable, report
from .._utils.stopping import checkpoint, pieces
from ..errors import InputError
from ..graph import Graph
from .packing import Components, pack

EPOCHS = (50, 150)
MOST_PULLS = 25_000_000
"""In all. A graph that would take more gets fewer epochs."""
PULLS_A_NODE = 4
LEAST_PULLS = 4_000
"""In one epoch. A small graph can afford many gentle pulls, which average out the noise."""
PUSHES_A_PULL = 4
_NANOSECONDS_A_PULL = 100


def layout(graph: Graph, *, start: Floats | None = None, progress: Progress | None = None) -> Floats:
    """Place the nodes on a page, from the edges and weights alone.

    Parameters
    ----------
    graph : Graph
    start : array of nodes × 2, optional
        The layout of another graph on the same nodes. Each node moves on from there, which shows what a
        reweighting pulls apart.
    progress : callable, optional
        Called with (done, total). It stops the work with `Stopped` by returning False.

    Returns
    -------
    array of nodes × 2
        An x and a y from -1 to 1 for each node, in the order of `graph.ids`. The picture is wider than tall.

    Examples
    --------
    >>> import assortlab as al
    >>> club = al.load("karate")
    >>> before = al.explain.layout(club)
    >>> al.explain.layout(al.reweight(club, "jaccard"), start=before).shape
    (34, 2)
    """
    if start is None:
        return graph.derived("layout", lambda: _layout(graph, None, progress))
    if np.shape(start) != (graph.node_count, 2) or not np.isfinite(start).all():
        raise InputError(f"start must hold an x and a y for each of the {graph.node_count} nodes.")
    return _layout(graph, np.asarray(start, dtype=np.float64), progress)


def _layout(graph: Graph, start: Floats | None, progress: Progress | None) -> Floats:
    components, random = Components(graph), np.random.default_rng(0)
    if start is None:
        shapes = _horizontal(
            _optimise(
                graph, components, _initial_positions(graph, components, random), learning_rate=1.0, progress=progress
            ),
            components,
        )
        bearing = np.zeros(len(components.size))
    else:
        shapes = _optimise(
            graph, components, start + random.normal(0, 1e-6, start.shape), learning_rate=0.5, progress=progress
        )
        offset = components.mean(start)
        offset -= offset[np.argmax(components.size)].copy()
        bearing = np.arctan2(offset[:, 1], offset[:, 0])
    checkpoint()
    positions = pack(shapes, components, bearing)
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    return frozen(positions / (np.abs(positions).max() or 1), np.float32)


def _horizontal(shapes: Floats, components: Components) -> Floats:
    """Turn each component so that its long axis is horizontal."""
    points = components.standardised(shapes) @ np.array([1, 1j])
    turn = np.angle(components.mean(points[:, None] ** 2)[:, 0]) / 2
    points *= np.exp(-1j * turn)[components.of_node]
    return np.column_stack([points.real, points.imag])


def _initial_positions(graph: Graph, components: Components, random: np.random.Generator) -> Floats:
    """Coordinates from the hops to far-apart nodes, so that paths and meshes start untangled."""
    hops: list[Floats] = []
    nearest = np.zeros(graph.node_count)
    for _ in range(5):
        pivots = components.largest(nearest + random.random(graph.node_count))
        hops.append(_hops_from(graph, pivots))
        nearest = np.min(hops[1:] or hops, axis=0)
    return np.column_stack([hops[1] - hops[2], hops[3] - hops[4]]) + random.normal(0, 0.3, (graph.node_count, 2))


def _hops_from(graph: Graph, pivots: Integers) -> Floats:
    """SciPy's shortest paths would do, but cannot be stopped, and hold up every other thread."""
    hops, queue = np.full(graph.node_count, -1.0), np.resize(pivots, graph.node_count)
    hops[pivots] = 0
    abandonable(lambda: _breadth_first(graph.neighbours.start, graph.neighbours.other, queue, len(pivots), hops))
    return hops


@kernel(allocates=False)
def _breadth_first(start: Integers, other: Integers, queue: Integers, queued: int, hops: Floats) -> None:
    for place in range(len(queue)):
        node = queue[place]
        for entry in range(start[node], start[node + 1]):
            if hops[other[entry]] < 0:
                hops[other[entry]], queue[queued] = hops[node] + 1, other[entry]
                queued += 1


def _optimise(
    graph: Graph, components: Components, start: Floats, *, learning_rate: float, progress: Progress | None
) -> Floats:
    """Move the nodes from `start` until the forces balance. With a lower `learning_rate` they stay nearer to it."""
    links = graph.source != graph.target
    source, target, weight = graph.source[links], graph.target[links], graph.weight[links]
    positions = components.standardised(start) * components.size[components.of_node, None] ** 0.2
    if not len(weight):
        return positions
    checkpoint()
    # An edge matters by its share of each end's weight, so that hubs and heavy edges do not crush the rest.
    weight = np.maximum(weight / weight.max(), 1e-12)
    strength = np.bincount(source, weight, graph.node_count) + np.bincount(target, weight, graph.node_count)
    share = weight / strength[source] + weight / strength[target]
    needed = PULLS_A_NODE * share.sum()
    pulls = max(needed, LEAST_PULLS)
    first, size = components.first[components.of_node], components.size[components.of_node]
    rate = learning_rate * (needed / pulls) ** 0.5
    share *= pulls / share.sum()
    epochs = int(np.clip(MOST_PULLS / pulls, *EPOCHS))
    state = 1
    for epoch in range(epochs):
        report(progress, epoch, epochs)
        # Weak repulsion at first lets clusters pass through each other to their places.
        repulsion = 0.075 if epoch < epochs // 6 else 0.5
        decayed = rate * (1 - epoch / epochs) ** 2
        for piece in pieces(len(share), _NANOSECONDS_A_PULL * (1 + pulls / len(share))):
            part = slice(piece.start, piece.stop)
            edges = source[part], target[part], share[part]
            state = _pull(positions, *edges, components.members, first, size, decayed, repulsion, state)
    return positions


@kernel(allocates=False)
def _pull(
    positions: Floats,
    source: Integers,
    target: Integers,
    pulls: Floats,
    members: Integers,
    first: Integers,
    size: Integers,
    rate: float,
    repulsion: float,
    state: int,
) -> int:
    """Pull on each edge `pulls` times on average. A node's component is the `size` of `members` from `first`.

    `state` is that of a small random generator, since numba's own is shared with other code and slow to compile.
    """
    due = state / 2**31
    for edge in range(len(pulls)):
        due += pulls[edge]
        while due >= 1:
            due -= 1
            state = (state * 1103515245 + 12345) & 0x7FFFFFFF
            node, other = (source[edge], target[edge]) if state >> 30 else (target[edge], source[edge])
            x, y = positions[node, 0], positions[node, 1]
            dx, dy = positions[other, 0] - x, positions[other, 1] - y
            pull = 0.5 * rate / (1 + 0.3 * (dx * dx + dy * dy))
            positions[other, 0] -= pull * dx
            positions[other, 1] -= pull * dy
            move_x, move_y = pull * dx, pull * dy
            for _ in range(PUSHES_A_PULL):
                state = (state * 1103515245 + 12345) & 0x7FFFFFFF
                stranger = members[first[node] + (state * size[node] >> 31)]
                dx, dy = x - positions[stranger, 0], y - positions[stranger, 1]
                squared = dx * dx + dy * dy
                push = rate * repulsion / ((0.02 + squared) * (1 + 0.5 * squared))
                move_x += push * dx
                move_y += push * dy
            positions[node, 0] = x + move_x
            positions[node, 1] = y + move_y
    return state
