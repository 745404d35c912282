"""Give each connected part of a graph its shape: linked nodes attract, and nodes drawn at random repel.

This is the stochastic neighbour embedding of LargeVis (Tang et al. 2016) and UMAP (McInnes et al. 2018).
"""

import numpy as np
from scipy.sparse import csgraph

from .._numba.jit import kernel
from .._utils.arrays import Floats, Integers
from .._utils.parallel import Progress, report
from ..graph import Graph
from .parts import Parts

EPOCHS = (50, 150)
MOST_PULLS = 25_000_000
"""In all. A graph that would take more gets fewer epochs."""
PULLS_A_NODE = 4
LEAST_PULLS = 4_000
"""In one epoch. A small graph can afford many gentle pulls, which average out the noise."""
PUSHES_A_PULL = 4


def first_guess(graph: Graph, parts: Parts, random: np.random.Generator) -> Floats:
    """Coordinates from the hops to far-apart nodes, so that paths and meshes start untangled."""
    hops: list[Floats] = []
    nearest = np.zeros(graph.node_count)
    for _ in range(5):
        pivots = parts.largest(nearest + random.random(graph.node_count))
        hops.append(csgraph.dijkstra(graph.weights, indices=pivots, unweighted=True, min_only=True))
        nearest = np.min(hops[1:] or hops, axis=0)
    return np.column_stack([hops[1] - hops[2], hops[3] - hops[4]]) + random.normal(0, 0.3, (graph.node_count, 2))


def settle(graph: Graph, parts: Parts, start: Floats, *, heat: float, progress: Progress | None) -> Floats:
    """Move the nodes from `start` until the forces balance. With less `heat` they stay nearer to it."""
    links = graph.source != graph.target
    source, target, weight = graph.source[links], graph.target[links], graph.weight[links]
    positions = parts.standardised(start) * parts.size[parts.of_node, None] ** 0.2
    if not len(weight):
        return positions
    # An edge matters by its share of each end's weight, so that hubs and heavy edges do not crush the rest.
    weight = np.maximum(weight / weight.max(), 1e-12)
    strength = np.bincount(source, weight, graph.node_count) + np.bincount(target, weight, graph.node_count)
    share = weight / strength[source] + weight / strength[target]
    needed = PULLS_A_NODE * share.sum()
    pulls = max(needed, LEAST_PULLS)
    first, size = parts.first[parts.of_node], parts.size[parts.of_node]
    rate = heat * (needed / pulls) ** 0.5
    share *= pulls / share.sum()
    epochs = int(np.clip(MOST_PULLS / pulls, *EPOCHS))
    state = 1
    for epoch in range(epochs):
        report(progress, epoch, epochs)
        # Weak repulsion at first lets clusters pass through each other to their places.
        repulsion = 0.075 if epoch < epochs // 6 else 0.5
        cooled = rate * (1 - epoch / epochs) ** 2
        state = _epoch(positions, source, target, share, parts.members, first, size, cooled, repulsion, state)
    return positions


@kernel
def _epoch(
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
    """Pull on each edge `pulls` times on average. A node's part is the `size` of `members` from `first`.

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
