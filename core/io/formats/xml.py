"""GraphML and GEXF.

NetworkX's readers ignore a key's default, refuse some namespaces that Gephi writes, merge repeated edges and expand
entities, so the elements are read here.
"""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, iterparse

from defusedxml import ElementTree as defused

from ... import limits
from ...errors import InputError
from ..files import File
from ..tables.cells import SEVERAL, cell_text, one_cell
from ..tables.network import Network
from ..tables.problems import reading_as
from .listing import Listing, listed_network, with_real_ids

_FLOATS = ("float", "double")
_SURROGATES = re.compile(rb"&#((?i:xd[89ab]..)|5[56]\d{3});&#((?i:xd[c-f]..)|5[67]\d{3});")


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
        """A value that changes over time is given more than once."""
        record: dict[str, str] = {}
        for key, text in given:
            if text is not None:
                title = self.titles.get(key) or str(key)
                value = _whole(text.strip()) if title in self.floats else text.strip()
                record[title] = one_cell([*record[title].split(SEVERAL), value]) if title in record else value
        return self.defaults | record if self.defaults else record


def _whole(text: str) -> str:
    """igraph writes every number as a float, and the class 1.0 is the class 1. graph-tool writes hexadecimal."""
    try:
        value = float.fromhex(text) if "0x" in text else float(text)
        return cell_text(value) if value.is_integer() or "0x" in text else text
    except (ValueError, OverflowError):
        return text


def read_graphml(file: File) -> Network:
    keys, directed, default = {"node": _Keys(), "edge": _Keys()}, set[str | None](), None
    nodes, edges = Listing(file.name, "node"), Listing(file.name, "edge")
    with reading_as("GraphML", file.name):
        for tag, element in _elements(file, "graphml"):
            if tag in keys:
                data = [(part.get("key"), part.text) for part in element if part.get("key") and not len(part)]
                if tag == "node":
                    # yEd keeps a node's name among its drawing attributes.
                    drawn = len(data) < len(element) and element.findtext("{*}data//{*}NodeLabel", "").strip()
                    nodes.add(({"name": drawn} if drawn else {}) | keys[tag].record(data), element.get("id"))
                else:
                    edges.add(keys[tag].record(data), element.get("source"), element.get("target"))
                    directed.add(element.get("directed"))
                element.clear()
            elif tag == "key" and not element.get("yfiles.type"):
                for kind in keys.keys() if element.get("for", "all") == "all" else keys.keys() & {element.get("for")}:
                    title = element.get("attr.name") or element.get("id", "")
                    keys[kind].declare(element, title, element.get("attr.type"))
            elif tag == "graph":
                default = element.get("edgedefault")
            elif tag == "graphml" and len(graphs := element.findall("{*}graph")) > 1:
                raise InputError(f"{file.name} holds {len(graphs)} graphs. Save each in a file of its own.")
            elif tag == "hyperedge":
                raise InputError(f"{file.name} has hyperedges. Replace each by edges between pairs of nodes.")
    kinds = {(kind or default) in ("true", "1", "directed") for kind in directed}
    return with_real_ids(listed_network(nodes.finished(), edges.finished(), directed=kinds), ["name"], "n")


def read_gexf(file: File) -> Network:
    keys, directed, default = {"node": _Keys(), "edge": _Keys()}, set[str | None](), None
    nodes, edges = Listing(file.name, "node"), Listing(file.name, "edge")
    with reading_as("GEXF", file.name):
        for tag, element in _elements(file, "gexf"):
            if tag in keys:
                values = [value for part in element if _name(part.tag) == "attvalues" for value in part]
                given = [(part.get("for", part.get("id")), part.get("value")) for part in values]
                record = keys[tag].record([("weight", element.get("weight")), *given])
                record.pop("networkx_key", None)
                if tag == "node":
                    label = element.get("label")
                    shown = {} if label is None or label == element.get("id") else {"label": label}
                    nodes.add(shown | record, element.get("id"))
                else:
                    edges.add(record, element.get("source"), element.get("target"))
                    directed.add(element.get("type"))
                element.clear()
            elif tag == "attributes" and (declared := keys.get(element.get("class", "node"))):
                for part in element.iterfind("{*}attribute"):
                    title = part.get("id", "") if part.get("id") == "weight" else part.get("title")
                    declared.declare(part, title or part.get("id", ""), part.get("type"))
            elif tag == "graph":
                default = element.get("defaultedgetype")
    display = () if "label" in keys["node"].titles.values() else ("label",)
    kinds = {(kind or default) == "directed" for kind in directed}
    return listed_network(nodes.finished(), edges.finished(), directed=kinds, display=display)


def _one_character(halves: re.Match[bytes]) -> bytes:
    """Gephi writes an emoji as the two halves that UTF-16 has for it, which XML forbids."""
    high, low = (int(half[1:], 16) if half[:1] in b"xX" else int(half) for half in halves.groups())
    return b"&#%d;" % (0x10000 + (high - 0xD800 << 10) + low - 0xDC00) if 0xD800 <= high < 0xDC00 <= low else halves[0]


@lru_cache(maxsize=256)
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _elements(file: File, root: str) -> Iterator[tuple[str, Element]]:
    """Each element once it is complete, with its name outside any namespace."""
    limits.check_nodes(file.data.count(b"<node "), file.name)
    limits.check_edges(file.data.count(b"<edge "), file.name)
    data = _SURROGATES.sub(_one_character, file.data.lstrip())
    # Entities can only be declared before the first element, so the slower, guarded parser need read no further.
    _, outermost = next(defused.iterparse(io.BytesIO(data), ["start"]))
    if _name(outermost.tag) != root:
        raise ValueError(f"its outermost element is <{_name(outermost.tag)}>, not <{root}>")
    for _, element in iterparse(io.BytesIO(data)):
        yield _name(element.tag), element
