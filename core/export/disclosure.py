"""What a file for other people says of the nodes: their ids and classes, and exactly the columns that were chosen."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import pandas as pd
from markupsafe import escape

from ..errors import InputError, listed, quoted
from ..graph import Graph

_RENAMED = " (input)"
"""What a table of results adds to the title of a user's column that is called like one of its own."""


def chosen_columns(graph: Graph, columns: Iterable[str]) -> list[str]:
    """These node columns in the graph's order, if it has them all."""
    wanted = [columns] if isinstance(columns, str) else list(columns)
    if unknown := [name for name in wanted if name not in graph.node_attributes]:
        others = listed(list(graph.node_attributes), most=30) or "none"
        raise InputError(f"{graph.name} has no node column called {quoted(unknown[0])}. It has {others}.")
    return [name for name in graph.node_attributes if name in wanted]


def report_contents(graph: Graph, columns: Iterable[str] = ()) -> str:
    """What a report tells its reader about each node, for its sender."""
    chosen = "".join(f", “{name}”" for name in chosen_columns(graph, columns))
    return f"It holds each node's id{chosen} and known or predicted class, and no other column."


def with_columns(graph: Graph, columns: Collection[str]) -> Graph:
    """The graph with only these of its node and edge columns."""
    chosen_columns(graph, [name for name in columns if name not in graph.edge_attributes])
    return replace(
        graph,
        node_attributes={name: values for name, values in graph.node_attributes.items() if name in columns},
        edge_attributes={name: values for name, values in graph.edge_attributes.items() if name in columns},
    )


def disclosed(table: pd.DataFrame, graph: Graph, columns: Collection[str]) -> pd.DataFrame:
    """A table from `with_node_columns`, without the node columns that are not among these."""
    withheld = [_title_in(table, graph, name) for name in graph.node_attributes if name not in columns]
    return table.drop(columns=withheld, errors="ignore")


def _title_in(table: pd.DataFrame, graph: Graph, name: str) -> str:
    title = name + _RENAMED
    while title in graph.node_attributes:
        title += _RENAMED
    return title if title in table.columns else name


def without_titles(page: str, graph: Graph, columns: Collection[str]) -> str:
    """The HTML page with the titles of the other node columns blanked.

    Every sentence and line of code that names a column quotes it, so none of them need know who will read it.
    """
    titles = graph.node_attributes.keys() - {*columns, *graph.classes}
    forms = {str(escape(form)) for title in titles for form in (repr(title), quoted(title), f'"{title}"', f"“{title}”")}
    if not forms:
        return page
    return re.sub("|".join(map(re.escape, forms)), str(escape('"(withheld)"')), page)
