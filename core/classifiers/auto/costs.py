"""The time and memory of `auto` and `columns`, fitted to measurements with about a third of the labels known."""

from scipy import sparse

from ..._utils.parallel import thread_count
from ..._utils.registry import Cost
from ...graph import Graph
from ..encoding import PLAIN_COLUMNS, encoded_width
from ..feature_neighbours import feature_neighbours_cost
from .cross_validation import most_folds, most_stacked
from .features import uses_neighbours
from .relations import MOST_APART
from .trees.forest import tree_count


def _sizes(graph: Graph) -> tuple[int, int, int]:
    """Nodes, classes, and the values that each node has in a fit of all folds."""
    nodes, classes = graph.node_count, max(len(graph.classes), 2)
    return nodes, classes, classes * most_folds(nodes * classes)


def _network(graph: Graph) -> Cost:
    (nodes, classes, width), edges = _sizes(graph), graph.edge_count
    stacked = classes * min(nodes / 3, most_stacked(classes))
    per_split = 0.01 + nodes * (1.5e-6 + 6e-8 * width) + 7e-9 * edges * width + 1.5e-6 * stacked
    memory = 200 * edges + nodes * (450 + thread_count() * (36 * width + 40 * classes))
    return Cost(4.5e-7 * edges + 2e-6 * nodes, per_split, memory)


def _trees(graph: Graph, inputs: int) -> Cost:
    nodes, classes, _ = _sizes(graph)
    trees = tree_count(nodes, "wide forest") + tree_count(nodes, "own forest")
    training = min(nodes / 2, most_stacked(classes))
    per_tree = 4e-5 + training * (1.5e-7 + 3e-9 * classes) + nodes * (3e-8 + 3e-10 * classes)
    memory = 6 * nodes * inputs + trees * training * (16 + 2 * classes)
    return Cost(0, trees * per_tree, thread_count() * memory)


def _similar(graph: Graph) -> Cost:
    if graph.features is None or not uses_neighbours(graph):
        return Cost()
    nodes, _, width = _sizes(graph)
    return _together(feature_neighbours_cost(graph, hops=1), Cost(per_split=nodes * (1e-6 + 2e-8 * width)))


def _features(graph: Graph, ridges: int) -> Cost:
    if graph.features is None:
        return Cost()
    (nodes, _, width), matrix = _sizes(graph), graph.features.matrix
    stored = 0 if matrix is None else matrix.nnz if sparse.issparse(matrix) else matrix.size
    stored += nodes * (len(graph.features.columns) + 20 * list(graph.features.kinds.values()).count("text"))
    smoothing = 2e-8 * graph.edge_count if ridges > 1 else 0
    per_split = ridges * width * (3e-9 * stored + 2e-8 * nodes + smoothing)
    memory = (20 + 4 * ridges) * stored + 30 * encoded_width(graph) * width * thread_count()
    return _together(Cost(1e-7 * stored, per_split, memory), _similar(graph))


def _relations(graph: Graph) -> Cost:
    (nodes, classes, width), apart = _sizes(graph), min(len(graph.relations), MOST_APART)
    ties = sum(len(relation.source) for relation in graph.relations)
    per_split = 1e-3 * len(graph.relations) + width * (ties * (3e-8 + 4e-9 * classes) + 4e-8 * nodes * apart)
    return Cost(6e-7 * ties, per_split, 100 * ties + thread_count() * (4 * ties * width + 12 * nodes * classes * apart))


def _together(*costs: Cost) -> Cost:
    """The sum of costs whose memory is held at the same time, so that it adds up too."""
    return Cost(*map(sum, zip(*costs, strict=True)))


def auto_cost(graph: Graph) -> Cost:
    network = _network(graph)
    if graph.features is None and not graph.directions:
        return _together(network, _relations(graph))
    inputs = (36 if graph.directions else 20) + 2 * min(encoded_width(graph), PLAIN_COLUMNS) + 8 * len(graph.classes)
    directions = Cost(*(part / 2 for part in network)) if graph.directions else Cost()
    return _together(network, _relations(graph), directions, _features(graph, 4), _trees(graph, inputs))


def columns_cost(graph: Graph) -> Cost:
    nodes, classes, width = _sizes(graph)
    folds = Cost(memory=28 * nodes * width * thread_count())
    return _together(folds, _features(graph, 1), _trees(graph, 2 * min(encoded_width(graph), PLAIN_COLUMNS) + classes))
