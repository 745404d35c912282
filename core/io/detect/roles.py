"""Which tables list edges, which nodes, and which have nothing to do with the graph."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations

from ...errors import InputError, listed, quoted
from ..files import base_name
from ..tables import names
from ..tables.cells import as_text, is_number
from ..tables.network import Contents, is_called
from ..tables.numbers import is_key, sample
from ..tables.problems import Question
from ..tables.table import Table
from .rules import Finding, Guess
from .titles import without_titles

ROWS_COMPARED = 200_000
SOME = 1 / 3
"""A column names nodes if this share of its values are nodes."""
BEYOND_CHANCE = 10
"""Up to this many of a summary table's counts may equal node ids by chance."""

_NODE_FILE = re.compile(r"(?i)(?<![a-z])(node|vert|label|class|attr|meta|people)|nodes|labels|group-edges|\.content")
# BlogCatalog and its relatives keep the classes in group-edges.csv.
_EDGE_FILE = re.compile(r"(?i)(?<!group-)edge|(?<![a-z])link|matrix|adjacency")
_FEATURE_FILE = re.compile(r"(?i)(?<![a-z])(feat|embed)")


class Open:
    """A table whose role is open. `as_nodes` says that its file was given as nodes."""

    def __init__(self, table: Table, *, as_nodes: bool = False) -> None:
        self.table, self.as_nodes, self.body = table, as_nodes, without_titles(table)
        self.columns = self.body.first_columns(12)
        self.top = list(self.body.header or self.body.row(0))
        self.is_sheet = ", sheet " in table.name
        self.name = table.name.rpartition(", sheet ")[2] if self.is_sheet else base_name(table.name)
        self.has_ids = bool(names.first_named(self.top, names.IDS)) and names.is_header(self.top)

    @cached_property
    def stated(self) -> Finding[str]:
        return STATED_ROLE.decide(self)

    @cached_property
    def lists_classes(self) -> bool:
        """A survey has ids and classes too, but also columns that name other nodes."""
        if len(self.top) < 2:
            return self.table.header is not None
        has_classes = self.has_ids and names.first_named(self.top, names.SURE_CLASSES)
        return bool(has_classes) and not (len(self.top) > 3 and self.links(set()))

    @cached_property
    def values(self) -> list[set[str]]:
        return [set(as_text(sample(column, ROWS_COMPARED)).unique().to_pylist()) - {""} for column in self.columns]

    @cached_property
    def are_keys(self) -> list[bool]:
        return list(map(is_key, self.columns))

    def ends(self) -> set[str]:
        """What the ends of its edges hold, or all its columns if the header does not name them."""
        named = [*chain(*names.end_pairs(self.top))]
        own = [values for values, title in zip(self.values, self.top, strict=False) if title in named]
        return set().union(*(own if own[1:] else self.values))

    def likeness_to_edges(self) -> tuple[int, int]:
        """How many signs of an edge list it has, and then its rows."""
        signs = [len(self.columns) > 1, self.links(set()), not any(self.are_keys[:1])]
        return signs.count(True), len(self.table)

    def links(self, nodes: set[str], *, or_each_other: bool = True) -> bool:
        """Whether two columns both name many nodes. Many are needed, since a few numeric classes can equal ids."""

        def are_nodes(values: set[str], other: set[str]) -> bool:
            among = nodes | other if or_each_other else nodes
            shared, most = len(values & among), min(len(self.body), len(among))
            return shared >= SOME * len(values) and shared > min(most / 2, 2 * most**0.5)

        return any(are_nodes(a, b) and are_nodes(b, a) for a, b in combinations(self.values, 2))


def bare_array(case: Open) -> Finding[str] | None:
    is_bare = case.table.matrix is not None and not case.table.columns
    return Finding("features", "it is an array of numbers") if is_bare else None


def header_names_ends(case: Open) -> Finding[str] | None:
    if names.end_pairs(case.top) and not (case.has_ids and _NODE_FILE.search(case.name)):
        return Finding("edges", "its header names two ends")
    return None


def called_edges(case: Open) -> Finding[str] | None:
    """In a workbook or an archive, "Group Edges" and "Top links" are summaries."""
    if not _EDGE_FILE.search(case.name) or len(case.top) < 2 or case.lists_classes:
        return None
    if case.table.is_part and _NODE_FILE.search(case.name):
        return None
    return Finding("" if case.table.is_part and " " in case.name else "edges", "its name says so")


def called_features(case: Open) -> Finding[str] | None:
    if _FEATURE_FILE.search(case.name) and (all(map(is_number, case.top[1:])) or case.table.has_lists):
        return Finding("features", "its name says so")
    return None


def called_nodes(case: Open) -> Finding[str] | None:
    if case.table.is_array:
        return Finding("nodes", "its arrays have a value for each node")
    return Finding("nodes", "its name says so") if _NODE_FILE.search(case.name) else None


def header_names_ids(case: Open) -> Finding[str] | None:
    return Finding("nodes", "its header names a column of ids") if case.has_ids else None


def states_nothing(case: Open) -> Finding[str]:
    return Finding("", "it looks most like an edge list")


STATED_ROLE: Guess[Open, str] = Guess(
    [bare_array],
    [header_names_ends],
    [called_edges],
    [called_features],
    [called_nodes, header_names_ids],
    [states_nothing],
)


@dataclass
class Beside:
    """A table beside edges that name these `nodes`. Other tables may already claim to be the nodes or the edges."""

    own: Open
    nodes: set[str]
    has_nodes: bool
    has_edges: bool

    @property
    def is_part(self) -> bool:
        return self.own.table.is_part

    @cached_property
    def joins(self) -> bool:
        """Whether a column with a value for each row names the nodes."""
        least = min(SOME * len(self.nodes), BEYOND_CHANCE) if self.is_part else 0
        keys = [values for values, is_key in zip(self.own.values, self.own.are_keys, strict=True) if is_key]
        return any(len(each & self.nodes) > max(least, SOME * min(len(each), len(self.nodes))) for each in keys)

    @cached_property
    def links(self) -> bool:
        return self.own.links(self.nodes, or_each_other=not self.own.is_sheet)

    def question(self) -> Question:
        name = self.own.table.name
        answers = {f"It lists {role}": {"roles": {name: role}} for role in ("edges", "nodes")}
        doubt = f"{name} names nodes in more than one column. Does it list further edges, or describe nodes?"
        return Question(doubt, "roles", answers | {"Leave it out": {"roles": {name: "unused"}}})


def stated_features(case: Beside) -> Finding[str] | None:
    return case.own.stated if case.own.stated.answer == "features" else None


def spare_part(case: Beside) -> Finding[str] | None:
    """A sheet or an archive's member is not used if another file was given for its role."""
    is_spare = case.own.stated.answer == "edges" or (case.has_nodes and not case.own.as_nodes and not case.links)
    return Finding("unused", "another file was given for its role") if case.is_part and is_spare else None


def stated_nodes(case: Beside) -> Finding[str] | None:
    """Called or given as nodes. A sheet or a member must also name the nodes, or have a row for each."""
    own = case.own
    if own.stated.answer != "nodes" and not own.as_nodes:
        return None
    if case.joins or not case.is_part or len(own.table) - len(case.nodes) in (0, 1):
        return Finding("nodes", "it was given as nodes" if own.as_nodes else own.stated.evidence)
    return Finding("unused", "none of its columns names the nodes")


def further_edges(case: Beside) -> Finding[str] | None:
    if case.links and not case.joins and not case.own.is_sheet and not (case.is_part and case.has_edges):
        return Finding("edges", "two of its columns name nodes")
    return None


def nodes_in_several_columns(case: Beside) -> Question | None:
    """Not asked of a wide table with a row for each node, which often names a manager or a spouse in a column."""
    top = case.own.top
    is_matrix = 2 * len(case.nodes.intersection(top)) > len(top) > 3
    return case.question() if is_matrix or (case.links and not (case.joins and len(top) > 3)) else None


def names_the_nodes(case: Beside) -> Finding[str] | None:
    return Finding("nodes", "one of its columns names the nodes") if case.joins else None


def unrelated_part(case: Beside) -> Finding[str] | None:
    return Finding("unused", "none of its columns names the nodes") if case.is_part else None


def one_row_a_thing(case: Beside) -> Finding[str] | None:
    first, *others = case.own.are_keys
    if (not others or (first and not others[0])) and not case.has_nodes:
        return Finding("nodes", "it has one row for each thing")
    return None


def given_as_edges(case: Beside) -> Finding[str]:
    return Finding("edges", "it was given with the edges")


ROLE: Guess[Beside, str] = Guess(
    [stated_features],
    [spare_part],
    [stated_nodes],
    [further_edges],
    [nodes_in_several_columns],
    [names_the_nodes],
    [unrelated_part],
    [one_row_a_thing],
    [given_as_edges],
)


def edges_given_as_nodes(case: tuple[Open, Open]) -> Question | None:
    edges, nodes = case
    if edges.stated.answer == "edges" and names.end_pairs(edges.top):
        return None
    is_edge_list = bool(names.end_pairs(nodes.top)) or (len(nodes.top) < 5 and nodes.links(set()))
    if not is_edge_list or (nodes.are_keys[0] and not names.end_pairs(nodes.top)):
        return None
    if not edges.are_keys[0] or edges.links(set()):
        return None
    one, other = edges.table.name, nodes.table.name
    answers = {"Swap them": {one: "nodes", other: "edges"}, "They are right": {one: "edges", other: "nodes"}}
    doubt = f"{one} was given as the edges but lists nodes, it seems, and {other} edges. Are they swapped?"
    return Question(doubt, "roles", {title: {"roles": roles} for title, roles in answers.items()})


def each_as_it_was_given(case: tuple[Open, Open]) -> Finding[bool]:
    return Finding(False, "each looks like what it was given as")


ARE_SWAPPED: Guess[tuple[Open, Open], bool] = Guess([edges_given_as_nodes], [each_as_it_was_given])


def with_roles(contents: Contents, said: Mapping[str, str], *, ask: bool = True) -> Contents:
    """Every table in the list of its role: as `said`, as it was given, as it is titled, or as it joins the edges."""
    told = _told(contents, said)
    if ask and not said:
        _ask_if_swapped(contents)
    result, open_tables = Contents(left_out=list(contents.left_out)), []
    for network in contents.networks:
        if told[network.edges.table.name] != "unused":
            result.networks.append(network)
        else:
            result.leave_out(network.edges.table.name, "you said so")
    for box, tables in contents.tables.items():
        for table in tables:
            if told[table.name]:
                result.add(table, told[table.name], "you said so")
            elif not box or (box == "nodes" and table.is_part):
                open_tables.append(Open(table, as_nodes=bool(box)))
            else:
                result.add(table, box, "it is hidden")
    roles = _guessed_roles(open_tables, result, has_nodes=bool(contents.tables["nodes"]), ask=ask)
    for each in open_tables:
        role, evidence = roles[each]
        is_alone = len(told) == 1 or (len(open_tables) == 1 and role == "edges")
        result.add(each.table if is_alone else each.table.guessing("", f"it lists {role}", evidence), role, evidence)
    return result


def _told(contents: Contents, said: Mapping[str, str]) -> dict[str, str]:
    """For each file and sheet the role that the options give it, or ""."""
    every = [table.name for tables in contents.tables.values() for table in tables]
    every += [network.edges.table.name for network in contents.networks]
    if unknown := [name for name in said if not any(is_called(each, [name]) for each in every)]:
        raise InputError(f"There is no file or sheet {quoted(unknown[0])}. There are {listed(every, most=30)}.")
    return {name: said.get(name) or next((said[key] for key in said if is_called(name, [key])), "") for name in every}


def _ask_if_swapped(contents: Contents) -> None:
    tables = contents.tables[""], contents.tables["nodes"]
    if not contents.networks and all(len(each) == 1 and len(each[0].columns) > 1 for each in tables):
        ARE_SWAPPED.decide((Open(tables[0][0]), Open(tables[1][0])))


def _guessed_roles(tables: list[Open], settled: Contents, *, has_nodes: bool, ask: bool) -> dict[Open, Finding[str]]:
    edges = _edge_tables(tables, has_others=bool(settled.networks or settled.tables["edges"]))
    roles = {each: Finding("edges", each.stated.evidence) for each in edges}
    if not (others := [each for each in tables if each not in edges]):
        return roles
    nodes = set().union(*(each.ends() for each in [*edges, *map(Open, settled.tables["edges"])]))
    nodes |= {node for network in settled.networks for node in sample(network.edges.ids, ROWS_COMPARED).to_pylist()}
    has_edges = any(each.stated.answer for each in edges)
    for each in others:
        roles[each] = Finding("unused", "its role is in doubt")
        with suppress(*(() if ask else (Question,))):
            roles[each] = ROLE.decide(Beside(each, nodes, has_nodes, has_edges))
    if not settled.tables["nodes"] and all(role != "nodes" for role, _ in roles.values()):
        roles |= _meant_as_nodes(others)
    return roles


def _meant_as_nodes(tables: list[Open]) -> dict[Open, Finding[str]]:
    """If no table matches the nodes, the largest that claims to is taken, so that the user is told why it fails."""
    meant = [each for each in tables if each.stated.answer == "nodes"] or [each for each in tables if each.as_nodes]
    return {max(meant, key=lambda each: len(each.table)): Finding("nodes", "no other table does")} if meant else {}


def _edge_tables(tables: list[Open], *, has_others: bool) -> list[Open]:
    """Those that say that they list edges, or else the likeliest one."""
    possible = [each for each in tables if not each.as_nodes]
    if (stated := [each for each in possible if each.stated.answer == "edges"]) or has_others:
        return stated
    if len(tables) == len(possible) == 1 and not (possible[0].lists_classes or possible[0].table.is_array):
        return possible
    possible = [each for each in possible if not each.stated.answer]
    return sorted(possible, key=Open.likeness_to_edges)[-1:] if possible[1:] else possible
