"""Which tables list edges, which nodes, and which have nothing to do with the graph."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import chain, combinations, compress

from ...errors import InputError, listed, quoted
from ..files import base_name
from ..tables import names
from ..tables.cells import as_text, column_of, number_like
from ..tables.network import Contents, is_called
from ..tables.numbers import is_key
from ..tables.problems import Question
from ..tables.table import Table
from .headers import without_titles

_NODE_FILE = re.compile(r"(?i)(?<![a-z])(node|vert|label|class|attr|meta|people)|nodes|labels|group-edges|\.content")
# BlogCatalog and its relatives keep the classes in group-edges.csv.
_EDGE_FILE = re.compile(r"(?i)(?<!group-)edge|(?<![a-z])link|matrix|adjacency")
_FEATURE_FILE = re.compile(r"(?i)(?<![a-z])(feat|embed)")
_ROWS = 200_000


def with_roles(contents: Contents, said: Mapping[str, str], *, ask: bool = True) -> Contents:
    """Every table in the list of its role: as `said`, as it was given, as it is titled, or as it joins the edges."""
    tables = [(table, role) for role, found in contents.tables.items() for table in found]
    every = [table.name for table, _ in tables] + [network.edges.table.name for network in contents.networks]
    if unknown := [name for name in said if not any(is_called(each, [name]) for each in every)]:
        raise InputError(f"There is no file or sheet {quoted(unknown[0])}. There are {listed(every, most=30)}.")
    told = {name: said.get(name) or next((said[key] for key in said if is_called(name, [key])), "") for name in every}
    result = Contents(networks=[each for each in contents.networks if told[each.edges.table.name] != "unused"])
    open_tables = []
    for table, box in tables:
        if role := told[table.name] or ("" if table.is_part and box == "nodes" else box):
            result.tables[role].append(table)
        else:
            open_tables.append(_Open(table, as_nodes=bool(box)))
    edges = [each for each in open_tables if each.title == "edges" and not each.as_nodes]
    if not (edges or result.networks or result.tables["edges"]):
        possible = [each for each in open_tables if not each.as_nodes and not each.title]
        if len(open_tables) == 1 and not open_tables[0].as_nodes and not open_tables[0].lists_classes:
            possible = open_tables
        edges = sorted(possible, key=_Open.fit)[-1:] if possible[1:] else possible
    if others := [each for each in open_tables if each not in edges]:
        nodes = set().union(*(each.ends() for each in [*edges, *map(_Open, result.tables["edges"])]))
        nodes |= {node for network in result.networks for node in network.edges.ids[:_ROWS].to_pylist()}
        has_nodes, has_edges = bool(contents.tables["nodes"]), any(each.title for each in edges)
        roles = {each: each.role(nodes, has_nodes=has_nodes, has_edges=has_edges, ask=ask) for each in others}
        # If nothing joins, a table that says that it lists nodes is still meant to, and the user must learn why not.
        meant = [each for each in others if each.title == "nodes"] or [each for each in others if each.as_nodes]
        if "nodes" not in roles.values() and not result.tables["nodes"] and meant:
            roles[max(meant, key=lambda each: len(each.table))] = "nodes"
    for each in open_tables:
        result.tables["edges" if each in edges else roles[each]].append(each.table)
    return result


class _Open:
    """A table whose role is open. `as_nodes` says that its file was given as nodes."""

    def __init__(self, table: Table, *, as_nodes: bool = False) -> None:
        self.table, self.as_nodes, self._body = table, as_nodes, without_titles(table)
        self._columns = self._body.first_columns(12)
        self._top = top = list(self._body.header or self._body.row(0))
        self._has_ids = bool(names.first_named(top, names.IDS)) and names.is_header(top)
        has_classes = self._has_ids and names.first_named(top, names.CLASSES[:3])
        is_survey = has_classes and len(top) > 3 and self._links(set())
        self.lists_classes = bool(has_classes and not is_survey) or (len(top) < 2 and table.header is not None)

    @cached_property
    def title(self) -> str:
        """The role that the header or the name of the file states, if any."""
        table, top = self.table, self._top
        name = table.name.rpartition(", sheet ")[2] if ", sheet " in table.name else base_name(table.name)
        is_of_nodes = _NODE_FILE.search(name)
        if table.matrix is not None and not table.columns:
            return "features"
        if names.end_pairs(top) and not (self._has_ids and is_of_nodes):
            return "edges"
        if _EDGE_FILE.search(name) and len(top) > 1 and not self.lists_classes and not (table.is_part and is_of_nodes):
            # "Group Edges" and "Top links" are summaries.
            return "" if table.is_part and " " in name else "edges"
        if _FEATURE_FILE.search(name) and number_like(column_of(top[1:])).all():
            return "features"
        return "nodes" if is_of_nodes or self._has_ids else ""

    @cached_property
    def values(self) -> list[set[str]]:
        return [set(as_text(column[:_ROWS]).unique().to_pylist()) - {""} for column in self._columns]

    def ends(self) -> set[str]:
        """What the ends of its edges hold, or all its columns if the header does not name them."""
        named = [*chain(*names.end_pairs(self._top))]
        own = [values for values, title in zip(self.values, self._top, strict=False) if title in named]
        return set().union(*(own if own[1:] else self.values))

    def fit(self) -> tuple[int, int]:
        """How much it looks like edges: a point each for two columns, shared values and no key; and then its rows."""
        return (len(self._columns) > 1) + self._links(set()) + (not is_key(self._columns[0])), len(self.table)

    def role(self, nodes: set[str], *, has_nodes: bool, has_edges: bool, ask: bool) -> str:
        """By how it joins the `nodes` of the edges. Another table may already claim to be the nodes or the edges."""
        table, keys = self.table, list(compress(self.values, map(is_key, self._columns)))
        # A few counts in a summary may be ids by chance.
        least = min(len(nodes) / 3, 10) if table.is_part else 0
        joins = any(len(values & nodes) > max(least, min(len(values), len(nodes)) / 3) for values in keys)
        links = self._links(nodes, or_each_other=", sheet " not in table.name)
        if self.title == "features":
            return "features"
        if table.is_part and (self.title == "edges" or (has_nodes and not self.as_nodes and not links)):
            return "unused"
        if self.title == "nodes" or self.as_nodes:
            return "nodes" if joins or not table.is_part or 0 <= len(table) - len(nodes) <= 1 else "unused"
        if links and not joins and ", sheet " not in table.name and not (table.is_part and has_edges):
            return "edges"
        is_matrix = 2 * len(nodes.intersection(self._top)) > len(self._top) > 3
        if is_matrix or (links and not (joins and len(self._columns) > 3)):
            if not ask:
                return "unused"
            answers = {f"It lists {role}": {"roles": {table.name: role}} for role in ("edges", "nodes")}
            doubt = f"{table.name} names nodes in more than one column. Does it list further edges, or describe nodes?"
            raise Question(doubt, "roles", answers | {"Leave it out": {"roles": {table.name: "unused"}}})
        if joins or table.is_part:
            return "nodes" if joins else "unused"
        is_list = len(self._columns) == 1 or (is_key(self._columns[0]) and not is_key(self._columns[1]))
        return "nodes" if is_list and not links and not has_nodes else "edges"

    def _links(self, nodes: set[str], *, or_each_other: bool = True) -> bool:
        """Whether two columns both name many nodes. A few classes that are numbers may be ids as well."""

        def are_nodes(values: set[str], other: set[str]) -> bool:
            among = nodes | other if or_each_other else nodes
            shared, most = len(values & among), min(len(self._body), len(among))
            return 3 * shared >= len(values) and shared > min(most / 2, 2 * most**0.5)

        return any(are_nodes(a, b) and are_nodes(b, a) for a, b in combinations(self.values, 2))
