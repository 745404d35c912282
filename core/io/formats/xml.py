"""GraphML and GEXF.

NetworkX's readers ignore a key's default, refuse some namespaces that Gephi writes, merge repeated edges and expand
entities, so the elements are read here.
"""

import io
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, iterparse

from defusedxml import ElementTree as defused

from ... import limits
from ...errors import InputError
from ..files import File
from ..tables.cells import cell_text
from ..tables.network import Network
from ..tables.problems import reading_as
from .listing import Listing, listed_network, with_real_ids

_FLOATS = ("float", "double")


class _Keys:
    """The attributes that a file declares for its nodes, or for its edges."""

    def __init__(self) -> None:
        self.titles: dict[str | None, str] = {}
        self.floats: set[str] = set()
        self.defaults: dict[str, str] = {}

    def declare(self, element: Element, title: str, kind: str | None) -> None:
        self.titles[element.get("id")] = title
        if kind in _FLOATS:
            self.floats.add(title)
        self.defaults = self.record([(element.get("id"), element.findtext("{*}default"))])

    def record(self, given: list[tuple[str | None, str | None]]) -> dict[str, str]:
        record = self.defaults.copy()
        for key, text in given:
            if text is not None:
                title = self.titles.get(key) or str(key)
                record[title] = _whole(text.strip()) if title in self.floats else text.strip()
        return record


def _whole(text: str) -> str:
    """igraph writes every number as a float, and the class 1.0 is the class 1."""
    try:
        return cell_text(value) if (value := float(text)).is_integer() else text
    except ValueError:
        return text


def read_graphml(file: File) -> Network:
    keys, directed = {"node": _Keys(), "edge": _Keys()}, False
    nodes, edges = Listing(file.name, "node"), Listing(file.name, "edge")
    with reading_as("GraphML", file.name):
        for tag, element in _elements(file, "graphml"):
            if tag in keys:
                data = [(part.get("key"), part.text) for part in element if part.get("key") and not len(part)]
                if tag == "node":
                    nodes.add(keys[tag].record(data), element.get("id"))
                else:
                    edges.add(keys[tag].record(data), element.get("source"), element.get("target"))
                    directed |= element.get("directed") == "true"
                element.clear()
            elif tag == "key" and not element.get("yfiles.type"):
                for kind in keys.keys() if element.get("for", "all") == "all" else keys.keys() & {element.get("for")}:
                    title = element.get("attr.name") or element.get("id", "")
                    keys[kind].declare(element, title, element.get("attr.type"))
            elif tag == "graph":
                directed |= element.get("edgedefault") == "directed"
            elif tag == "hyperedge":
                raise InputError(f"{file.name} has hyperedges. Replace each by edges between pairs of nodes.")
    return with_real_ids(listed_network(nodes.finished(), edges.finished(), directed=directed), ["name"], "n")


def read_gexf(file: File) -> Network:
    keys, directed = {"node": _Keys(), "edge": _Keys()}, False
    nodes, edges = Listing(file.name, "node"), Listing(file.name, "edge")
    with reading_as("GEXF", file.name):
        for tag, element in _elements(file, "gexf"):
            if tag in keys:
                values = [value for part in element if _name(part.tag) == "attvalues" for value in part]
                record = keys[tag].record([(part.get("for", part.get("id")), part.get("value")) for part in values])
                record.pop("networkx_key", None)
                if tag == "node":
                    label = element.get("label")
                    shown = {} if label is None or label == element.get("id") else {"label": label}
                    nodes.add(shown | record, element.get("id"))
                else:
                    if (weight := element.get("weight")) is not None:
                        record["weight"] = weight
                    edges.add(record, element.get("source"), element.get("target"))
                    directed |= element.get("type") == "directed"
                element.clear()
            elif tag == "attributes" and (declared := keys.get(element.get("class", "node"))):
                for part in element.iterfind("{*}attribute"):
                    declared.declare(part, part.get("title") or part.get("id", ""), part.get("type"))
            elif tag == "graph":
                directed |= element.get("defaultedgetype") == "directed"
    display = () if "label" in keys["node"].titles.values() else ("label",)
    return listed_network(nodes.finished(), edges.finished(), directed=directed, display=display)


@lru_cache(maxsize=256)
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _elements(file: File, root: str) -> Iterator[tuple[str, Element]]:
    """Each element once it is complete, with its name outside any namespace."""
    limits.check_nodes(file.data.count(b"<node "), file.name)
    limits.check_edges(file.data.count(b"<edge "), file.name)
    data = file.data.lstrip()
    # Entities can only be declared before the first element, so the slower, guarded parser need read no further.
    _, outermost = next(defused.iterparse(io.BytesIO(data), ["start"]))
    if _name(outermost.tag) != root:
        raise ValueError(f"its outermost element is <{_name(outermost.tag)}>, not <{root}>")
    for _, element in iterparse(io.BytesIO(data)):
        yield _name(element.tag), element
