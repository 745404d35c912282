"""Files that are parsed, but whose tables and columns are not yet given a meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

import pandas as pd

from ...errors import InputError, listed
from ..detect.edge_rows import end_columns, table_network
from ..detect.headers import with_header, without_titles
from ..detect.joins import Nodes
from ..detect.matrices import table_matrix
from ..detect.node_columns import likely_id
from ..detect.roles import with_roles
from ..options import Options
from ..tables.cells import Column, chained
from ..tables.network import Contents, Network, is_called
from ..tables.problems import Question
from ..tables.table import Table
from .features import as_features
from .source import Source

_NEGATIVE = re.compile(
    r"(?i)neg\b|(?<![a-z])(dis(like|est|trust|resp)|negat|enem|hostil|conflict|blame|hate|avoid|antag)"
)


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
        tables = _Tables(contents := with_roles(self.contents, options.roles or {}), options)
        networks = _chosen_networks([*contents.networks, *starmap(tables.network, tables.edges)], options.layers)
        layers = [network.edges for network in networks]
        own = list({id(nodes): nodes for _, nodes, _ in networks if nodes}.values())
        if not layers:
            files = listed([table.name for table in contents.tables["nodes"]])
            raise InputError(f"There are no edges{files and f': {files} only lists nodes'}. Add an edge list.")
        if not own and not any(len(edges.table) or len(edges.ids) for edges in layers):
            raise InputError(f"{layers[0].table.name} has no edges.")
        if tables.nodes:
            joined = Nodes(layers, own)
            for number, table in enumerate(tables.nodes):
                is_features = number >= len(contents.tables["nodes"])
                joined.join(table, options, is_only=len(contents.tables["nodes"]) == 1 and not is_features)
                if is_features:
                    joined.lists[-1] = as_features(joined.lists[-1], options.decimal)
            layers, own = list(map(joined.renamed, layers)), list(map(joined.renamed, joined.lists))
        notes = [f"{table.name} was not used." for table in contents.tables["unused"]]
        notes += [f"Read as edges over the same nodes: {'; '.join(e.table.name for e in layers)}."] * (len(layers) > 1)
        if self.contents.tables["features"] or (not options.features and "features" in (options.roles or {}).values()):
            options = options.changed({"features": [*options.features, *(t.name for t in contents.tables["features"])]})
        source = Source.joined(name or self.name, layers, own, tuple(notes))
        return replace(source, defaults=options, population=population or source.population)

    def previews(self, **given: Any) -> list[Preview]:
        options = Options().changed(given, with_layout=True)
        tables, shown = _Tables(contents := with_roles(self.contents, options.roles or {}, ask=False), options), {}
        for edges, nodes, _ in self.contents.networks:
            role = "edges" if any(edges is each.edges for each in contents.networks) else "unused"
            ends = {"source": edges.ids.take(edges.source[:8]), "target": edges.ids.take(edges.target[:8])}
            columns = ends | {name: edges.table.columns[name] for name in edges.attributes}
            shown[id(edges)] = _preview(replace(edges.table, columns=columns), role)
            if nodes and role == "edges":
                columns = {"id": nodes.ids} | {name: nodes.table.columns[name] for name in nodes.attributes}
                shown[id(nodes)] = _preview(replace(nodes.table, columns=columns), "nodes")
        previews = [preview._replace(is_table=False) for preview in shown.values()]
        for table, own in tables.edges:
            guess: dict[str, str] | None = {}
            with suppress(InputError):
                if own.source is None and table_matrix(table, "."):
                    guess = None
                else:
                    table = tables.with_header(table, own.header)
                    source, *targets = end_columns(table, own, tables.known)
                    guess = {"source": source, "target": "+".join(targets)}
            previews.append(_preview(table, "edges", guess))
        for number, table in enumerate(tables.nodes):
            column = table.find(options.id or "") or (likely_id(table, None) if table.columns else None)
            role = "nodes" if number < len(contents.tables["nodes"]) else "features"
            previews.append(_preview(table, role, {"id": column} if column and role == "nodes" else None))
        return previews + [_preview(table, "unused") for table in contents.tables["unused"]]


@dataclass
class _Tables:
    """Tables whose roles are settled. Each kind helps to tell the titles and the header of the other from its data."""

    contents: Contents
    options: Options

    def network(self, grid: Table, own: Options) -> Network:
        matrix = table_matrix(grid, own.decimal) if own.source is None and not own.adjacency_list else None
        return Network(matrix) if matrix else table_network(self.with_header(grid, own.header), own, self.known)

    @cached_property
    def edges(self) -> list[tuple[Table, Options]]:
        """Each table of edges with its own layout. Among tables that differ, `header` is for those in doubt."""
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
        said = dict.fromkeys(range(len(self.contents.tables["nodes"])), self.options.node_header).get
        return [with_header(without_titles(grid, cells), said(n), cells, of_nodes=True) for n, grid in enumerate(grids)]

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
        """Below the first rows, or a title or a column name that both files have would pass for a node."""
        edges = [column for grid in self.contents.tables["edges"] for column in grid.first_columns(4, 2)]
        tables = [without_titles(table, edges) for table in self.contents.tables["nodes"]]
        return [column for table in tables for column in table.first_columns(4, 1)]


def _chosen_networks(networks: list[Network], wanted: tuple[str, ...]) -> list[Network]:
    """Layers add up, but not unasked if they are separate networks, or may hold bad ties beside good ones."""
    titles = [network.edges.table.name for network in networks]
    if twice := [name for name in titles if titles.count(name) > 1]:
        raise InputError(f"Two files of edges are called {twice[0]}. Remove one, or rename it if they differ.")
    negative = [title for title in titles if _NEGATIVE.search(title.rpartition(", ")[2])]
    # Among many relations or sheets of one file there are often bad ties, under names that no list foresees.
    are_many = any(a.partition(", ")[0] == b.partition(", ")[0] for a, b in zip(titles, titles[3:], strict=False))
    if not wanted and (0 < len(negative) < len(titles) or are_many or sum(n.is_alternative for n in networks) > 1):
        answers = {title: [title] for title in titles} | {"Add them all up": titles}
        raise Question(f"These may not belong together: {listed(titles, most=20)}. Which one?", "layers", answers)
    chosen = [each for each in networks if not each.is_alternative or is_called(each.edges.table.name, wanted)]
    return chosen or networks


def _preview(table: Table, role: str, guess: dict[str, str] | None = None) -> Preview:
    return Preview(table.name, role, len(table), table.head(), list(table.columns), table.header is not None, guess)
