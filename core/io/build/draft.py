"""Files that are parsed, but whose tables and columns are not yet given a meaning."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

import pandas as pd

from ...errors import InputError, listed
from ..detect.edges import end_columns, table_network
from ..detect.headers import with_header
from ..detect.lone_tables import LONE_TABLE, Lone
from ..detect.matrices import table_matrix
from ..detect.node_columns import likely_id
from ..detect.node_rows import one_node_a_row
from ..detect.roles import with_roles
from ..detect.titles import without_titles
from ..options import Options
from ..tables.cells import Column, chained
from ..tables.left_out import WHOLE, LeftOut
from ..tables.network import Contents, EdgeList, Network, NodeList, is_called
from ..tables.problems import Question
from ..tables.table import Table
from .features import as_features, with_vectors
from .matching import Matching
from .neighbours import own_nodes
from .source import Source

_MOST_UNASKED = 3
"""If one file has more relations or sheets, we ask before adding them up, since a name may not reveal a bad tie."""


class Preview(NamedTuple):
    """The first rows of a file or sheet, its role, and the columns that the layout options would choose there."""

    file: str
    role: str
    rows: int
    head: pd.DataFrame
    columns: list[str]
    has_header: bool
    guess: dict[str, str] | None
    """None if the layout is fixed, as a matrix's is."""
    is_table: bool = True
    """False for a part of a graph file, which has neither another role nor another layout."""


@dataclass(frozen=True, eq=False)
class Draft:
    """Parsed files. `source(**options)` settles their layout, and `previews` shows it even while it is in doubt."""

    name: str
    contents: Contents

    def source(self, *, name: str | None = None, population: str | None = None, **given: Any) -> Source:
        options = Options().changed(given, with_layout=True)
        tables = _Tables(contents := self._with_roles(options), options)
        with self._offering_to_link_rows():
            every = [*contents.networks, *starmap(tables.network, tables.edges)]
        networks = _chosen_networks(every, options.layers)
        layers, lists = tables.joined(networks)
        notes = [f"Read as edges over the same nodes: {'; '.join(e.table.name for e in layers)}."] if layers[1:] else []
        if self.contents.tables["features"] or (not options.features and "features" in (options.roles or {}).values()):
            options = options.changed({"features": [*options.features, *(t.name for t in contents.tables["features"])]})
        elif not networks and not options.features:
            options = options.changed({"features": "all"})
        others = [each.edges.table.name for each in every if not any(each is chosen for chosen in networks)]
        source = Source.joined(name or self.name, layers, list(map(with_vectors, lists)), tuple(notes))
        return replace(
            source,
            defaults=options,
            population=population or source.population,
            left_out=(*contents.left_out, *(LeftOut(file, WHOLE, "it was not chosen") for file in others)),
            has_no_edges=not networks,
        )

    @property
    def _lone_table(self) -> Table | None:
        """The only table, if nothing else was given."""
        tables = self.contents.tables
        is_lone = len(tables[""]) == 1 and not (self.contents.networks or tables["nodes"] or tables["edges"])
        return tables[""][0] if is_lone else None

    def _with_roles(self, options: Options, *, ask: bool = True) -> Contents:
        says_edges = options.roles or options.source or options.target or options.adjacency_list or options.weight
        if (grid := self._lone_table) and not says_edges and not grid.is_array and len(grid.columns) > 2:
            with suppress(InputError):
                table = with_header(without_titles(grid), options.node_header, [], of_nodes=True)
                role, evidence = LONE_TABLE.decide(Lone(table, options.label))
                if role == "nodes":
                    tables = self.contents.tables | {"": [], role: [grid.guessing("", "it has no edges", evidence)]}
                    return with_roles(replace(self.contents, tables=tables), {grid.name: role}, ask=ask)
        return with_roles(self.contents, options.roles or {}, ask=ask)

    @contextmanager
    def _offering_to_link_rows(self) -> Iterator[None]:
        """A lone table whose ends are in doubt may be a table of nodes, with no edges at all."""
        try:
            yield
        except Question as question:
            if question.option != "source" or (table := self._lone_table) is None:
                raise
            answers = question.answers | {"It has no edges: link similar rows": {"roles": {table.name: "nodes"}}}
            raise Question(question.doubt, question.option, answers) from None

    def previews(self, **given: Any) -> list[Preview]:
        options = Options().changed(given, with_layout=True)
        tables = _Tables(contents := self._with_roles(options, ask=False), options)
        return [
            *_network_previews(self.contents.networks, contents.networks),
            *starmap(tables.edge_preview, tables.edges),
            *tables.node_previews(),
            *(_preview(table, "unused") for table in contents.tables["unused"]),
        ]


@dataclass
class _Tables:
    """Tables whose roles are settled. Each kind helps to tell the titles and the header of the other from its data."""

    contents: Contents
    options: Options

    def network(self, grid: Table, own: Options) -> Network:
        matrix = table_matrix(grid, own.decimal) if own.source is None and not own.adjacency_list else None
        return Network(matrix) if matrix else table_network(self.with_header(grid, own.header), own, self.known)

    def edge_preview(self, table: Table, own: Options) -> Preview:
        with suppress(InputError):
            if own.source is None and table_matrix(table, "."):
                return _preview(table, "edges")
            table = self.with_header(table, own.header)
            source, *targets = end_columns(table, own, self.known).answer
            return _preview(table, "edges", {"source": source, "target": "+".join(targets)})
        return _preview(table, "edges", {})

    def node_previews(self) -> Iterator[Preview]:
        count = len(self.contents.tables["nodes"])
        for table in self.nodes[:count]:
            column = likely_id(table, table.find(self.options.id or "")) if table.columns else None
            yield _preview(table, "nodes", {"id": column} if column else None)
        yield from (_preview(table, "features") for table in self.nodes[count:])

    def joined(self, networks: list[Network]) -> tuple[list[EdgeList], list[NodeList]]:
        """The edges, and the graph files' own lists of nodes followed by the tables, all with the same ids."""
        layers = [network.edges for network in networks]
        own = list({id(nodes): nodes for _, nodes, _ in networks if nodes}.values())
        count, first = len(self.contents.tables["nodes"]), 0
        if not layers:
            if not self.nodes:
                raise InputError("There are no edges, and no table of nodes. Add an edge list.")
            edges, nodes = own_nodes(self.nodes[0], self.options)
            layers, own, first = [edges], [nodes if count else as_features(nodes, self.options.decimal)], 1
        elif not own and not any(len(edges.table) or len(edges.ids) for edges in layers):
            raise InputError(f"{layers[0].table.name} has no edges.")
        if not self.nodes[first:]:
            return layers, own
        matching = Matching(layers, own)
        for table in self.nodes[first:count]:
            matching.join(table, self.options, is_only=count == 1)
        for table in self.nodes[max(first, count) :]:
            matching.join(table, self.options, is_only=False)
            matching.lists[-1] = as_features(matching.lists[-1], self.options.decimal)
        return list(map(matching.renamed, layers)), list(map(matching.renamed, matching.lists))

    @cached_property
    def edges(self) -> list[tuple[Table, Options]]:
        """Each table of edges with its own layout. If only some clearly have a header, `header` settles the others."""
        grids = [without_titles(grid, self._node_cells) for grid in self.contents.tables["edges"]]
        layouts = self.options.each(len(grids))
        if self.options.header is not None and len(set(sure := list(map(self._has_header, grids)))) > 1:
            layouts = [own if sure[n] is None else replace(own, header=None) for n, own in enumerate(layouts)]
        return list(zip(grids, layouts, strict=True))

    @cached_property
    def nodes(self) -> list[Table]:
        """The tables of nodes, and then those of features."""
        if not (grids := self.contents.tables["nodes"] + self.contents.tables["features"]):
            return []
        cells = [network.edges.ids for network in self.contents.networks]
        for grid, own in self.edges:
            has_header = self._has_header(grid) if own.header is None else own.header
            cells += grid.first_columns(4, 0 if has_header is False or grid.header else 1)
        tables = []
        for number, grid in enumerate(without_titles(grid, cells) for grid in grids):
            is_features = number >= len(self.contents.tables["nodes"])
            header = None if is_features else self.options.node_header
            grid = grid if is_features or header else one_node_a_row(grid, cells)
            tables.append(with_header(grid, header, cells, of_nodes=True))
        return tables

    @cached_property
    def known(self) -> Column | None:
        """The ids in the node tables, as far as those alone can tell."""
        tables = [table for table in self.nodes if len(table) and len(table.columns) > 1]
        return chained(table.columns[likely_id(table, table.find(self.options.id or ""))] for table in tables) or None

    def with_header(self, grid: Table, header: bool | None) -> Table:
        return with_header(grid, header, self._node_cells, of_nodes=False)

    def _has_header(self, grid: Table) -> bool | None:
        with suppress(Question):
            return self.with_header(grid, None).header is not None
        return None

    @cached_property
    def _node_cells(self) -> list[Column]:
        """Cells of the node tables that may be ids. The first row is skipped, lest a column's name pass for a node."""
        edges = [column for grid in self.contents.tables["edges"] for column in grid.first_columns(4, 2)]
        tables = [without_titles(table, edges) for table in self.contents.tables["nodes"]]
        return [column for table in tables for column in table.first_columns(4, 1)]


def _chosen_networks(networks: list[Network], wanted: tuple[str, ...]) -> list[Network]:
    """Layers add up, but not unasked if they are separate networks, or many."""
    titles = [network.edges.table.name for network in networks]
    if twice := [name for name in titles if titles.count(name) > 1]:
        raise InputError(f"Two files of edges are called {twice[0]}. Remove one, or rename it if they differ.")
    files = Counter(title.partition(", ")[0] for title in titles)
    if not wanted and (max(files.values(), default=0) > _MOST_UNASKED or sum(n.is_alternative for n in networks) > 1):
        answers = {title: [title] for title in titles} | {"Add them all up": titles}
        raise Question(f"These may not belong together: {listed(titles, most=20)}. Which one?", "layers", answers)
    chosen = [each for each in networks if not each.is_alternative or is_called(each.edges.table.name, wanted)]
    return chosen or networks


def _network_previews(networks: list[Network], used: list[Network]) -> list[Preview]:
    """Several layers may share one list of nodes, which is shown once."""
    shown = {}
    for edges, nodes, _ in networks:
        is_used = any(edges is each.edges for each in used)
        ends = {"source": edges.ids.take(edges.source[:8]), "target": edges.ids.take(edges.target[:8])}
        columns = ends | {name: edges.table.columns[name] for name in edges.attributes}
        shown[id(edges)] = _preview(replace(edges.table, columns=columns), "edges" if is_used else "unused")
        if nodes and is_used:
            columns = {"id": nodes.ids} | {name: nodes.table.columns[name] for name in nodes.attributes}
            shown[id(nodes)] = _preview(replace(nodes.table, columns=columns), "nodes")
    return [preview._replace(is_table=False) for preview in shown.values()]


def _preview(table: Table, role: str, guess: dict[str, str] | None = None) -> Preview:
    return Preview(table.name, role, len(table), table.head(), list(table.columns), table.header is not None, guess)
