"""Graphs in JSON: node-link as NetworkX, D3 and vis.js write it, Cytoscape's, CX, Graphology's, Kumu's and JGF."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from ..files import File
from ..tables.cells import cell_text
from ..tables.network import Network
from ..tables.problems import reading_as
from ..tables.table import NESTED, Table
from .json_tables import json_table
from .listing import Listed, Listing, listed_network

Record: TypeAlias = dict[str, Any]

_ENDS = (("source", "from"), ("target", "to"))
_KEYS = ("id", "_id", "key", "name", "label")
_OWN_IDS = ("id", "_id", "key")
_NODES = ("nodes", "vertices", "elements")
_EDGES = ("links", "edges", "connections")


class _Graph(NamedTuple):
    settings: Record
    nodes: list[Any]
    links: list[Any]


def read_json(file: File, *, of_nodes: bool) -> Sequence[Network | Table]:
    """A graph, or else a table."""
    with reading_as("JSON", file.name):
        content = _parsed(file.utf8())
        graph = _as_cx(content) or _as_elements(content) or _as_node_link(content)
        return [_network(file.name, graph) if graph else json_table(file, content, of_nodes=of_nodes)]


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    # JSON Lines has a record on each line.
    return [json.loads(line) for line in text.splitlines() if line.strip()]


def _are_records(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(each, dict) for each in content)


def _as_cx(content: Any) -> _Graph | None:
    """A list of aspects, each of which may come in several pieces."""
    if not _are_records(content) or not any(isinstance(each.get("edges"), list) for each in content):
        return None
    aspects: dict[str, list[Record]] = defaultdict(list)
    for name, piece in (item for each in content for item in each.items() if isinstance(item[1], list)):
        aspects[name] += piece
    if not aspects["nodes"] or not all("s" in edge for edge in aspects["edges"]):
        return None
    nodes, edges = (
        _cx_elements(aspects, "node", {"n": "name", "r": "represents"}),
        _cx_elements(aspects, "edge", {"i": "interaction"}),
    )
    names = {number: node.get("name") for number, node in nodes.items()}
    are_ids = len(set(names.values()) - {None, ""}) == len(names)
    for number, node in nodes.items():
        node["id"] = node.pop("name") if are_ids else number
    for edge in edges.values():
        edge["source"], edge["target"] = (nodes[edge.pop(end)]["id"] for end in "st")
    return _Graph(
        {name: piece for name, piece in aspects.items() if not name.startswith(("node", "edge"))},
        [*nodes.values()],
        [*edges.values()],
    )


def _cx_elements(aspects: dict[str, list[Record]], kind: str, titles: dict[str, str]) -> dict[Any, Record]:
    """CX lists the attributes apart. CX2 has them under "v", by aliases and with defaults that it declares."""
    declared = {
        name: about for each in aspects["attributeDeclarations"] for name, about in each.get(f"{kind}s", {}).items()
    }
    titles = titles | {about["a"]: name for name, about in declared.items() if "a" in about}
    defaults = {name: about["v"] for name, about in declared.items() if "v" in about}
    found = {}
    for element in aspects[f"{kind}s"]:
        own = {titles.get(key, key): value for key, value in (element | element.get("v", {})).items()}
        ends = {end: element[end] for end in "st" if kind == "edge"}
        values = {key: value for key, value in own.items() if key not in ("@id", "id", "v", "x", "y", "z")}
        found[element.get("@id", element.get("id"))] = defaults | values | ends
    for attribute in aspects[f"{kind}Attributes"]:
        for owner in attribute["po"] if isinstance(attribute["po"], list) else [attribute["po"]]:
            found[owner][attribute["n"]] = attribute.get("v")
    return found


def _as_elements(content: Any) -> _Graph | None:
    """Cytoscape.js lists nodes and edges together. A plain list of edges alone is a table."""
    is_wrapped = isinstance(content, dict) and content.keys().isdisjoint(_EDGES)
    elements = content.get("elements") if is_wrapped else content
    if not _are_records(elements):
        return None
    records = [each["data"] if isinstance(each.get("data"), dict) else each for each in elements]
    is_edge = [all(not each.keys().isdisjoint(end) for end in _ENDS) for each in records]
    if not any(is_edge) or (all(is_edge) and records == elements):
        return None
    nodes, links = (
        [each for each, edge in zip(elements, is_edge, strict=True) if edge == kind] for kind in (False, True)
    )
    return _Graph({}, nodes, links)


def _as_node_link(content: Any) -> _Graph | None:
    if not isinstance(content, dict):
        return None
    graph = content["graph"] if isinstance(content.get("graph"), dict) and "edges" in content["graph"] else content
    parts = graph["elements"] if isinstance(graph.get("elements"), dict) else graph
    if (edges := next((name for name in _EDGES if isinstance(parts.get(name), list)), None)) is None:
        return None
    key = next((name for name in _NODES if name in parts), "")
    nodes = parts.get(key, [])
    nodes = [{"id": name} | node for name, node in nodes.items()] if isinstance(nodes, dict) else nodes
    links = [
        dict(zip(("source", "target", "weight"), e, strict=False)) if isinstance(e, list) else e for e in parts[edges]
    ]
    settings = {name: value for name, value in graph.items() if name not in (edges, key, "elements")}
    return _Graph(settings, [node if isinstance(node, dict) else {"id": node} for node in nodes], links)


def _network(name: str, graph: _Graph) -> Network:
    nested: dict[str, None] = {}
    nodes, links = ([_record(each, nested) for each in part] for part in (graph.nodes, graph.links))
    key = next((key for key in _KEYS if nodes and key in nodes[0]), None)
    ids = [node.pop(key, "") if key else str(place) for place, node in enumerate(nodes)]
    ends = [[link.pop(one, link.pop(other, "")) for link in links] for one, other in _ENDS]
    if _refers_by_place(graph, key, ids, {*ends[0], *ends[1]}):
        ends = [[ids[int(end)] for end in side] for side in ends]
    table, columns = _listed(name, "edge", links, *ends)
    others = [part for part, value in graph.settings.items() if isinstance(value, list | dict) and value]
    table = table.lacking(list(nested), "attribute", NESTED, is_routine=True)
    table = table.lacking(others, "part", "it lists neither nodes nor edges", is_routine=True)
    directed = {_is_directed(graph.settings, link) for link in links}
    edges, node_list, _ = listed_network(
        _listed(name, "node", nodes, ids), (table, columns), directed, strict=bool(nodes)
    )
    edges = replace(edges, attributes=tuple(title for title in edges.attributes if title not in _OWN_IDS))
    return Network(edges, node_list if nodes else None)


def _refers_by_place(graph: _Graph, key: str | None, ids: list[str], named: set[str]) -> bool:
    """D3 and early NetworkX refer to a node by its place in the list."""
    places = list(map(str, range(len(ids))))
    if not named <= set(places):
        return False
    if isinstance(graph.settings.get("graph"), list) or not named <= set(ids):
        return True
    if key == "name" and ids != places:
        raise ValueError("its links may refer to the nodes by name or by place, so give each node an id")
    return False


def _is_directed(settings: Record, link: Record) -> bool:
    by_graphology = settings.get("options", {}).get("type") == "directed"
    return settings.get("directed") is True or by_graphology or link.get("direction") == "directed"


def _listed(name: str, unit: str, records: list[Record], *ids: list[str]) -> Listed:
    listing = Listing(name, unit)
    for record, *own in zip(records, *ids, strict=True):
        listing.add(record, *own)
    return listing.finished()


def _record(element: Record, nested: dict[str, None]) -> dict[str, str]:
    """The attributes as text. The names of those that hold objects are added to `nested`."""
    if "id" not in element and isinstance(element.get("data"), dict) and "source" not in element:
        nested |= dict.fromkeys(key for key in element if key != "data")
        element = element["data"]
    element = dict(element)
    for inner in ("attributes", "metadata", "properties"):
        if isinstance(element.get(inner), dict):
            element = element.pop(inner) | element
    # D3 replaces each end by its node.
    values = {key: value.get("id") if isinstance(value, dict) else value for key, value in element.items()}
    nested |= dict.fromkeys(key for key, value in values.items() if value is None and element[key])
    return {key: cell_text(value) for key, value in values.items() if value is not None}
