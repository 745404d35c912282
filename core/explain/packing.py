"""Arrange a graph's connected components on the page. Lengths here are in units of the room that one node gets."""

import numpy as np
from scipy.spatial import KDTree

from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint, pieces
from ..graph import Graph

ASPECT = 1.45
"""The width of the picture over its height."""
GAP = 0.55
"""Nodes nearer than this push each other apart."""
_NANOSECONDS_A_QUERY = 10_000


class Components:
    """Arithmetic on all the connected components of a graph at once."""

    def __init__(self, graph: Graph) -> None:
        self.of_node = graph.component.astype(np.int64)
        self.size = np.bincount(self.of_node)
        self.members = np.argsort(self.of_node, kind="stable")
        self.first = np.cumsum(self.size) - self.size
        """Where each component starts in `members`."""

    def mean(self, values: Floats) -> Floats:
        """For each component, the mean of each column over its nodes."""
        return np.add.reduceat(values[self.members], self.first) / self.size[:, None]

    def largest(self, values: Floats) -> Integers:
        """For each component, its node with the largest value."""
        return np.lexsort((-values, self.of_node))[self.first]

    def standardised(self, positions: Floats) -> Floats:
        """Each component centred on 0, with a mean squared distance of 1 from there."""
        centred = positions - self.mean(positions)[self.of_node]
        spread = np.sqrt(self.mean(centred**2).sum(axis=1))
        return centred / np.maximum(spread, 1e-12)[self.of_node, None]


def pack(shapes: Floats, components: Components, bearing: Floats) -> Floats:
    """The largest component in the middle and the others on rings around it, each as near its `bearing` as can be."""
    stretch = np.array([ASPECT, 1.0])
    shapes = components.standardised(shapes)
    order = np.argsort(-components.size, kind="stable")
    main = components.of_node == order[0]
    spread = np.maximum(shapes[main].std(axis=0), 1e-9)
    shapes[main] *= np.clip(stretch / spread / np.sqrt(ASPECT * 2), 0.75, 1.3)
    shapes[main] = _outliers_pulled_in(shapes[main] / stretch) * stretch
    # Small components are drawn tighter, to leave the page to the main one.
    room = 0.22 + 0.33 * np.sqrt(components.size / components.size.max())
    shapes *= (room * np.sqrt(components.size))[components.of_node, None]
    shapes = _without_overlaps(shapes, components)
    reach = np.hypot(*np.where(main[:, None], shapes / stretch, shapes).T)
    radius = reach[components.largest(reach)] + 0.75 * GAP
    centres = _ring_centres(radius, components.size, bearing) * stretch
    return shapes + centres[components.of_node]


def _outliers_pulled_in(shapes: Floats) -> Floats:
    """Pull in the outlying nodes, which would otherwise leave most of the page empty."""
    distance = np.maximum(np.hypot(*shapes.T), 1e-9)
    bulk = np.quantile(distance, 0.93)
    slack = 0.08 * bulk
    beyond = slack * np.log1p((distance - bulk).clip(0) / slack)
    return shapes * (np.minimum(distance, bulk + beyond) / distance)[:, None]


def _without_overlaps(shapes: Floats, components: Components) -> Floats:
    """Nudge apart the nodes that would hide each other."""
    count = len(shapes)
    # A third coordinate keeps the components, which all still lie around 0, out of each other's way.
    points = np.column_stack([shapes, components.of_node * 2.0])
    for _ in range(min(30, 150_000 // count)):
        tree = KDTree(points, balanced_tree=False)
        parts = (points[piece.start : piece.stop] for piece in pieces(count, _NANOSECONDS_A_QUERY))
        found = [tree.query(part, k=[2, 3, 4, 5], distance_upper_bound=GAP) for part in parts]
        distance, near = map(np.concatenate, zip(*found, strict=True))
        overlap = (GAP - distance).clip(0) / np.maximum(distance.clip(max=GAP), 1e-9)
        points += 0.6 * np.einsum("nk,nkd->nd", overlap, points[:, None] - points[np.minimum(near, count - 1)])
    return points[:, :2]


def _ring_centres(radius: Floats, size: Integers, bearing: Floats) -> Floats:
    """Centres for discs: the one with the most nodes at 0, then ring after ring of ever smaller ones."""
    centres = np.zeros((len(radius), 2))
    main = np.argmax(size)
    scatter = np.random.default_rng(0).random(len(radius))
    waiting = np.lexsort((scatter, -radius))
    waiting = waiting[waiting != main]
    inner = radius[main]
    while len(waiting):
        checkpoint()
        ring = inner + radius[waiting[0]]
        arcs = 2 * np.arcsin(radius[waiting] / ring)
        count = int(np.searchsorted(np.cumsum(arcs), 2 * np.pi))
        by_bearing = np.argsort(bearing[waiting[:count]], kind="stable")
        placed, arcs = waiting[by_bearing], arcs[by_bearing]
        arcs *= 2 * np.pi / arcs.sum()
        angle = np.cumsum(arcs) - arcs / 2
        angle += np.angle(np.sum(size[placed] * np.exp(1j * (bearing[placed] - angle))))
        centres[placed] = ring * np.column_stack([np.cos(angle), np.sin(angle)])
        inner, waiting = ring + radius[waiting[0]], waiting[count:]
    return centres
