"""Node tables that we wrote say how their labels came about."""

from dataclasses import replace

import numpy as np

from ...graph import Graph
from ...labels.provenance import is_prediction_table, marks_of, our_column


def with_provenance(graph: Graph) -> Graph:
    """Move our column `picked` into the graph's provenance, and mark labels that are our predictions as accepted."""
    columns = graph.node_attributes
    if (title := our_column(columns)) is None and not is_prediction_table(columns, whole=True):
        return graph
    marks = marks_of(columns, graph.label_names, whole=True)
    provenance = graph.provenance.with_marks(np.arange(graph.node_count), marks, graph.to_predict)
    others = {name: values for name, values in columns.items() if name != title}
    return replace(graph, node_attributes=others, provenance=provenance)
