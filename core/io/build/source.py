"""A network as it was read, from which graphs are made under different options."""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ... import limits
from ...errors import InputError
from ...graph import Graph
from ..options import Options
from ..tables.cells import chained, column_of
from ..tables.network import EdgeList, NodeList
from ..tables.table import Table
from . import periods, relations, weights
from .assemble import build
from .joining import Joined
from .labels import find_label
from .report import Report


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Source(Joined):
    """Parsed files. `graph(**options)` chooses the class, the weight and the rest without reading them again."""

    defaults: Options = field(default_factory=Options)

    @staticmethod
    def of(graph: Graph) -> "Source":
        """A graph that no file describes, such as a generated one."""
        ids = column_of(graph.ids)
        weight = {"weight": graph.weight} if np.any(graph.weight != 1) else {}
        others = {key: values for key, values in graph.edge_attributes.items() if key != "count" or np.any(values != 1)}
        table = Table.of(graph.name, others | weight, len(graph.source), "edge")
        edges = EdgeList.of(table, ids, (graph.source, graph.target), {False}, weights=tuple(weight))
        nodes = Table.of(graph.name, {**graph.node_attributes, "class": graph.label_names}, graph.node_count, "node")
        source = Source.joined(graph.name, [edges], [NodeList(table=nodes, ids=ids)])
        source = replace(source, population=graph.population, metric=graph.metric)
        return source.using(keep_self_loops=graph.edge_count < len(graph.source))

    def __repr__(self) -> str:
        return f"<Source {self.name}: {len(self.ids)} nodes in {', '.join(self.layer_names)}>"

    def using(self, *, name: str | None = None, population: str | None = None, **options: Any) -> Self:
        """The same network under another name, or with other default options."""
        defaults = self.defaults.changed(options)
        return replace(self, name=name or self.name, population=population or self.population, defaults=defaults)

    def graph(self, **options: Any) -> Graph:
        """Build the graph.

        Parameters
        ----------
        **options
            Those of `load`, but for the layout of the tables, which is settled.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.io.read("karate").graph(weight="none").edge_count
        78
        """
        return self.report(**options).graph

    def report(self, **options: Any) -> Report:
        """Build the graph, and account for every row.

        Parameters
        ----------
        **options
            As for `graph`.

        Returns
        -------
        Report
            With `graph`, the sentences in `notes`, the counts in `to_frame()` (columns `of`, `what` and `count`), and
            the ids that only one side has in `unmatched()` (columns `id` and `only_in`).

        Examples
        --------
        >>> import assortlab as al
        >>> al.io.read("karate").report().totals["nodes"]
        34
        """
        return build(self, self.defaults.changed(options))

    @property
    def options(self) -> Options:
        """The default options, with the class, the weight and the type named if they are guessed without doubt."""
        given, label, used = self.defaults, None, set()
        with suppress(InputError):
            label = next((name for _, name in find_label(self.lists, given.label)), None)
        with suppress(InputError):
            used = {weights.weight_name(each, given.weight) for each in self.chosen_layers(given.layers)}
        types = (relations.type_column(edges, given.edge_type) for edges in self.layers)
        edge_type, weight = next(filter(None, types), given.edge_type), used.pop() if len(used) == 1 else None
        return replace(given, directions=self.has_directions(given), label=label, weight=weight, edge_type=edge_type)

    @cached_property
    def weight_choices(self) -> list[str]:
        """What the option `weight` can be: "none", "count", and the columns of numbers that every layer has."""
        return list(dict.fromkeys([weights.NONE, weights.COUNT, *weights.shared_weight_columns(self.layers)]))

    @cached_property
    def relation_choices(self) -> list[str]:
        """What the option `layers` can name: the relations, or while those are in doubt the files."""
        with suppress(InputError):
            return relations.relation_names(self.layers, self.defaults)
        return self.layer_names

    @cached_property
    def edge_columns(self) -> list[str]:
        """What the options `edge_type` and `edge_date` can be."""
        return list(dict.fromkeys(name for edges in self.layers for name in edges.attributes))

    @cached_property
    def edge_types(self) -> dict[str, bool]:
        """What the option `negative` can name, each with whether it counts as negative."""
        with suppress(InputError):
            return relations.edge_types(self.layers, self.defaults)
        return {}

    @cached_property
    def has_dated_edges(self) -> bool:
        return any(map(periods.date_columns, self.layers))

    @cached_property
    def label_choices(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.lists if not each.is_features for name in each.attributes))

    @property
    def feature_matrices(self) -> dict[str, int]:
        """The width of each matrix of features, by the name under which the option `features` takes it."""
        return {name: matrix.shape[1] for each in self.lists for name, matrix in each.matrices.items()}

    def label_values(self, label: str | int | None = None) -> list[str]:
        """What the column of classes holds, commonest first: the values that `missing` and `keep_class` can name."""
        found = find_label(self.lists, self.defaults.label if label is None else label)
        counts = chained(each.table.columns[name] for each, name in found).value_counts()
        spellings = counts.sort("descending", by="counts").field("values")[: 2 * limits.CLASSES].to_pylist()
        return list(dict.fromkeys(filter(None, map(str.strip, spellings))))

    @cached_property
    def digest(self) -> str:
        """Changes with any cell, name or default option: the key for caches."""
        digest, state = (
            hashlib.sha256(),
            (self.name, self.layers, self.lists, self.defaults, self.population, self.metric),
        )
        digest.update(pickle.dumps(state, protocol=5, buffer_callback=digest.update))
        return digest.hexdigest()
