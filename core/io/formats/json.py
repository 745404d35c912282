"""Graphs in JSON: node-link as NetworkX, D3 and vis.js write it, Cytoscape's, Graphology's and JGF."""

import json
from typing import Any

from ...errors import InputError
from ..files import File
from ..tables.cells import cell_text, one_cell
from ..tables.network import Network
from ..tables.problems import reading_as
from .listing import Listing, listed_network

_ENDS = (("source", "from"), ("target", "to"))


def read_json(file: File) -> Network:
    with reading_as("JSON", file.name):
        graph, nodes, links = _parts(file.name, json.loads(file.utf8()))
        key = next((key for key in ("id", "key", "name") if nodes and key in nodes[0]), None)
        ids = [node.pop(key, "") if key else str(place) for place, node in enumerate(nodes)]
        ends = [[link.pop(one, link.pop(other, "")) for link in links] for one, other in _ENDS]
        # D3 and early NetworkX refer to a node by its place in the list.
        named, is_early = {*ends[0], *ends[1]}, isinstance(graph.get("graph"), list)
        if (is_early or key == "name" or not named <= set(ids)) and named <= set(map(str, range(len(ids)))):
            if not is_early and named <= set(ids) and ids != list(map(str, range(len(ids)))):
                raise ValueError("its links may refer to the nodes by name or by place, so give each node an id")
            ends = [[ids[int(end)] for end in side] for side in ends]
        node_list, edge_list = Listing(file.name, "node"), Listing(file.name, "edge")
        for node, name in zip(nodes, ids, strict=True):
            node_list.add(node, name)
        for link, source, target in zip(links, *ends, strict=True):
            edge_list.add({key: value for key, value in link.items() if key not in ("id", "key")}, source, target)
        directed = graph.get("directed") is True or graph.get("options", {}).get("type") == "directed"
    network = listed_network(node_list.finished(), edge_list.finished(), {directed}, strict=bool(nodes))
    return network if nodes else Network(network.edges)


def _parts(name: str, graph: Any) -> tuple[dict[str, Any], list[dict[str, str]], list[dict[str, str]]]:
    """The settings of the graph, its nodes and its edges."""
    graph = {"elements": graph} if isinstance(graph, list) else graph
    graph = graph["graph"] if isinstance(graph.get("graph"), dict) and "edges" in graph["graph"] else graph
    parts = graph.get("elements", graph)
    if isinstance(parts, list) and all(isinstance(each, dict) for each in parts):
        is_edge = [not set(_ENDS[0]).isdisjoint(each.get("data", each)) for each in parts]
        nodes, links = ([each for each, edge in zip(parts, is_edge, strict=True) if edge == kind] for kind in (0, 1))
        parts = {"nodes": nodes, "edges": links} if links else {}
    if not isinstance(parts, dict) or not isinstance(edges := parts.get("links", parts.get("edges")), list):
        raise InputError(f"{name} is JSON of a kind that is not read. Save it as node-link or Cytoscape JSON.")
    nodes = parts.get("nodes", [])
    nodes = [{"id": key} | node for key, node in nodes.items()] if isinstance(nodes, dict) else nodes
    edges = [dict(zip(("source", "target", "weight"), e, strict=False)) if isinstance(e, list) else e for e in edges]
    return graph, [_record(node if isinstance(node, dict) else {"id": node}) for node in nodes], [*map(_record, edges)]


def _record(element: dict[str, Any]) -> dict[str, str]:
    if "id" not in element and isinstance(element.get("data"), dict) and "source" not in element:
        element = element["data"]
    for inner in ("attributes", "metadata", "properties"):
        element = element[inner] | element if isinstance(element.get(inner), dict) else element
    # D3 replaces each end by its node.
    values = {key: value.get("id") if isinstance(value, dict) else value for key, value in element.items()}
    return {k: one_cell(v) if isinstance(v, list) else cell_text(v) for k, v in values.items() if v is not None}
