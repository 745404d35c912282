"""Tables in JSON: records in a list or under their ids, pandas' other layouts, and an object from id to value."""

from dataclasses import replace
from typing import Any

from ..files import File, stem
from ..tables import names
from ..tables.cells import cell_text
from ..tables.problems import NotRead
from ..tables.table import Table

ARE_NEIGHBOURS = 0.5
"""The share of the values under each key that must be keys themselves."""


def json_table(file: File, content: Any, *, of_nodes: bool) -> Table:
    """Its cells are read as those of a text file are."""
    content, others = _unwrapped(content)
    if isinstance(content, list) and content and all(isinstance(row, list) for row in content):
        rows = [dict(enumerate(row)) for row in content]
        grid = Table.of(
            file.name, [("", [cell_text(row.get(n)) for row in rows]) for n in range(max(map(len, rows)))], len(rows)
        )
        return replace(grid, header=None, is_typed=False).lacking(others, "part", "it is no table")
    if not (records := _records(content, stem(file.name), may_be_edges=not of_nodes and not file.is_member)):
        remedy = "Save a graph as node-link JSON, or a table as a list of records."
        raise NotRead(f"{file.name} is JSON of a kind that is not read. {remedy}")
    texts = [{key: v if isinstance(v, dict | list) else cell_text(v) for key, v in each.items()} for each in records]
    return replace(Table.of_records(file.name, texts, "record"), is_typed=False).lacking(
        others, "part", "it is no table"
    )


def _unwrapped(content: Any) -> tuple[Any, list[str]]:
    """The table inside an object that also holds its description, and the names of the other parts."""
    if not isinstance(content, dict):
        return content, []
    if content.keys() >= {"columns", "data"} and all(isinstance(row, list) for row in content["data"]):
        index = content.get("index") or range(len(content["data"]))
        titles = ["", *content["columns"]]
        return [
            dict(zip(titles, [key, *row], strict=True)) for key, row in zip(index, content["data"], strict=True)
        ], []
    lists = [name for name, value in content.items() if isinstance(value, list)]
    if len(lists) == 1 and content[lists[0]] and _all(content[lists[0]], dict):
        return content[lists[0]], [name for name in content if name not in lists]
    return content, []


def _all(values: Any, kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _records(content: Any, title: str, *, may_be_edges: bool) -> list[dict[str, Any]]:
    """Empty if the content is no table. `title` is for a column that has no name."""
    if isinstance(content, list):
        return content if _all(content, dict) else [{title: value} for value in content]
    if not isinstance(content, dict) or not content:
        return []
    if names.known_words(list(content)) > 1 and (rows := _by_columns(content)):
        return rows
    if may_be_edges and _lists_neighbours(content):
        return [edge for node, neighbours in content.items() for edge in _edges_of(node, neighbours)]
    return _by_ids(content, title, may_be_edges=may_be_edges)


def _by_ids(content: dict[str, Any], title: str, *, may_be_edges: bool) -> list[dict[str, Any]]:
    """A record or a single value under each id. Given as the graph, an object of single values holds settings."""
    values = content.values()
    if _all(values, dict):
        has_ids = any(names.first_named(list(record), ["id"]) for record in values)
        return [{"key" if has_ids else "id": key} | record for key, record in content.items()]
    if any(isinstance(value, dict) for value in values) or (may_be_edges and not _all(values, list)):
        return []
    return [{"id": key, "value" if names.is_id(title) else title: value} for key, value in content.items()]


def _by_columns(content: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas writes each column as an object from the index to the value. Others write a list."""
    if not _all(content.values(), dict | list):
        return []
    columns = {name: cells if isinstance(cells, dict) else dict(enumerate(cells)) for name, cells in content.items()}
    keys = list(next(iter(columns.values())))
    if any(list(cells) != keys for cells in columns.values()):
        return []
    return [{"": key} | {name: cells[key] for name, cells in columns.items()} for key in keys]


def _lists_neighbours(content: dict[str, Any]) -> bool:
    """Lists of numbers may as well be the words of each node, so there the nodes must name each other in return."""
    if not _all(content.values(), dict | list):
        return False
    pairs = {(node, cell_text(other)) for node, others in content.items() for other in others}
    if all(other.isdecimal() for _, other in pairs):
        return sum((other, node) in pairs for node, other in pairs) >= ARE_NEIGHBOURS * len(pairs) > 0
    return sum(other in content for _, other in pairs) >= ARE_NEIGHBOURS * len(pairs)


def _edges_of(node: str, neighbours: Any) -> list[dict[str, Any]]:
    """A list of neighbours, or an object from each to its weight or its attributes."""
    if isinstance(neighbours, list):
        return [{"source": node, "target": neighbours}]
    return [
        {"source": node, "target": other} | (about if isinstance(about, dict) else {"weight": about})
        for other, about in neighbours.items()
    ]
