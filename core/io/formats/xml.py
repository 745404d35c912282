"""GraphML and GEXF.

NetworkX's readers ignore a key's default, refuse some namespaces that Gephi writes, merge repeated edges and expand
entities, so the elements are read here.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, iterparse

from defusedxml import ElementTree as defused

from ... import limits
from ...errors import InputError
from ..files import File
from ..tables.cells import SEVERAL, cell_text, one_cell
from ..tables.network import Network
from ..tables.problems import reading_as
from .listing import Listed, Listing, listed_network, with_real_ids

_ENDS = {"node": ("id",), "edge": ("source", "target")}
_SURROGATES = re.compile(rb"&#((?i:xd[89ab]..)|5[56]\d{3});&#((?i:xd[c-f]..)|5[67]\d{3});")


class _Part:
    """The nodes or the edges of a file, with the attributes that it declares for them."""

    def __init__(self, name: str, tag: str) -> None:
        self.tag, self.listing = tag, Listing(name, tag)
        self.titles, self.defaults, self.floats = dict[str | None, str](), dict[str, str](), set[str]()
        self.skipped: set[str] = set()

    def declare(self, element: Element, title: str | None) -> None:
        self.titles[element.get("id")] = title = title or element.get("id", "")
        if element.get("attr.type", element.get("type")) in ("float", "double"):
            self.floats.add(title)
        self.defaults = self.record([(element.get("id"), element.findtext("{*}default"))])

    def add(self, element: Element) -> None:
        """A value is in GraphML's `data`, or else in GEXF's `attvalues` or the element's own `weight` and `label`."""
        label, given = element.get("label"), list[tuple[str | None, str | None]]([("weight", element.get("weight"))])
        record = {"label": label} if self.tag == "node" and label and label != element.get("id") else {}
        for child in element:
            if child.tag.endswith("attvalues"):
                given += [(value.get("for", value.get("id")), value.get("value")) for value in child]
            elif child.get("key") and not len(child):
                given.append((child.get("key"), child.text))
            # yEd keeps a node's name among its drawing attributes.
            elif child.get("key") and (drawn := child.findtext(".//{*}NodeLabel", "").strip()):
                record.setdefault("name", drawn)
            else:
                self.skipped.add(child.tag.rpartition("}")[2])
        self.listing.add(record | self.record(given), *map(element.get, _ENDS[self.tag]))

    def finished(self) -> Listed:
        table, ids = self.listing.finished()
        reason = f"they say how or when a {self.tag} is drawn"
        return table.lacking(sorted(self.skipped), "elements", reason, is_routine=True), ids

    def record(self, given: list[tuple[str | None, str | None]]) -> dict[str, str]:
        """A value that changes over time is given more than once."""
        record: dict[str, str] = {}
        for key, text in given:
            if text is not None and (title := self.titles.get(key) or str(key)) != "networkx_key":
                value = _number(text.strip()) if title in self.floats else text.strip()
                record[title] = one_cell([*record[title].split(SEVERAL), value]) if title in record else value
        return self.defaults | record


def read_xml(file: File, kind: str) -> Network:
    """`kind` is "GraphML" or "GEXF". They differ in little but the names of their elements."""
    parts, directions, default = {tag: _Part(file.name, tag) for tag in _ENDS}, set[str | None](), None
    with reading_as(kind, file.name):
        for tag, element in _elements(file, kind.lower()):
            if tag in parts:
                parts[tag].add(element)
                if tag == "edge":
                    directions.add(element.get("directed") or element.get("type"))
                element.clear()
            elif tag in ("key", "attributes"):
                _declare(parts, tag, element)
            elif tag == "graph":
                default = element.get("edgedefault") or element.get("defaultedgetype")
            elif tag == "graphml" and len(graphs := element.findall("{*}graph")) > 1:
                raise InputError(f"{file.name} holds {len(graphs)} graphs. Save each in a file of its own.")
            elif tag == "hyperedge":
                raise InputError(f"{file.name} has hyperedges. Replace each by edges between pairs of nodes.")
    nodes, edges = (part.finished() for part in parts.values())
    directed = {(each or default) in ("true", "1", "directed") for each in directions}
    display = None if kind == "GraphML" or "label" in parts["node"].titles.values() else "label"
    network = listed_network(nodes, edges, directed, display=display)
    return with_real_ids(network, ["name"], "n") if kind == "GraphML" else network


def _declare(parts: dict[str, _Part], tag: str, element: Element) -> None:
    """GraphML has a `key` for each attribute, and GEXF a list of `attributes` for the nodes and one for the edges."""
    if tag == "key" and not element.get("yfiles.type"):
        for own, part in parts.items():
            if element.get("for", "all") in ("all", own):
                part.declare(element, element.get("attr.name"))
    elif tag == "attributes" and (owner := parts.get(element.get("class", "node"))):
        for each in element.iterfind("{*}attribute"):
            owner.declare(each, "weight" if each.get("id") == "weight" else each.get("title"))


def _number(text: str) -> str:
    """igraph writes every number as a float, and the id 1.0 is the id 1. graph-tool writes hexadecimal."""
    with suppress(ValueError, OverflowError):
        return cell_text(float.fromhex(text) if "0x" in text else float(text))
    return text


def _one_character(halves: re.Match[bytes]) -> bytes:
    """Gephi writes an emoji as the two halves that UTF-16 has for it, which XML forbids."""
    high, low = (int(half[1:], 16) if half[:1] in b"xX" else int(half) for half in halves.groups())
    return b"&#%d;" % (0x10000 + (high - 0xD800 << 10) + low - 0xDC00) if 0xD800 <= high < 0xDC00 <= low else halves[0]


def _elements(file: File, root: str) -> Iterator[tuple[str, Element]]:
    """Each element once it is complete, with its name outside any namespace."""
    limits.check_nodes(file.data.count(b"<node "), file.name)
    limits.check_edges(file.data.count(b"<edge "), file.name)
    data = _SURROGATES.sub(_one_character, file.data.lstrip())
    # Entities can only be declared before the first element, so the slower, guarded parser need read no further.
    _, outermost = next(defused.iterparse(io.BytesIO(data), ["start"]))
    if (name := outermost.tag.rpartition("}")[2]) != root:
        raise ValueError(f"its outermost element is <{name}>, not <{root}>")
    for _, element in iterparse(io.BytesIO(data)):
        yield element.tag.rpartition("}")[2], element
