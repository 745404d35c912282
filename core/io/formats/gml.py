"""GML. NetworkX's reader refuses repeated edges and labels, which published files such as polblogs have."""

import html
import re
from collections.abc import Iterator

from ... import limits
from ...errors import InputError, quoted
from ..files import File
from ..tables.cells import SEVERAL
from ..tables.network import Network
from ..tables.table import NESTED
from .listing import Listing, listed_network, with_real_ids

_ENTRY = re.compile(r'\s*+(?:#[^\r\n]*+|(\])|([^\s"\[\]]++)\s*+(?:(\[)|"([^"]*+)"|([^\s"\[\]]++))|(\S))')
_ENTITY = re.compile(r"&#?\w+;")


def read_gml(file: File) -> Network:
    limits.check_nodes(sum(1 for _ in re.finditer(rb"node\s*\[", file.data)), file.name)
    nodes, edges, graphs = Listing(file.name, "node"), Listing(file.name, "edge"), []
    nested = set()
    for path, record in _lists(file.name, file.text()):
        if path == "/graph/edge":
            edges.add(record, record.pop("source", None), record.pop("target", None))
        elif path == "/graph/node":
            nodes.add(record, record.pop("id", None))
        elif path == "/graph":
            graphs.append(record)
        else:
            nested.add(path.removeprefix("/graph/").replace("/", " "))
    if len(graphs) != 1:
        raise InputError(f"{file.name} holds {len(graphs)} graphs. A GML file needs exactly one `graph [ ... ]`.")
    directed = {graphs[0].get("directed") == "1"}
    table, ends = edges.finished()
    table = table.lacking(sorted(nested), "list", NESTED, is_routine=True)
    network = listed_network(nodes.finished(), (table, ends), directed, strict=True, display="label", label="value")
    return with_real_ids(network, ("name", "label"))


def _lists(name: str, text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each list in brackets as it closes: the keys that lead to it, and those of its entries that are no lists."""
    outer: list[tuple[str, dict[str, str]]] = []
    path, record = "", dict[str, str]()
    for match in _ENTRY.finditer(text.rstrip()):
        closing, key, opening, string, word, stray = match.groups()
        if word or string is not None:
            value = word or _ENTITY.sub(lambda entity: html.unescape(entity[0]), string)
            record[key] = record[key] + SEVERAL + value if key in record else value
        elif opening and len(outer) < 50:
            outer.append((path, record))
            path, record = f"{path}/{key}", {}
        elif closing and outer:
            yield path, record
            path, record = outer.pop()
        elif stray or opening or closing:
            line = text.count("\n", 0, match.end()) + 1
            raise InputError(f"{name}, line {line}: {quoted(match[0].strip())} is out of place. Export it again.")
    if outer:
        raise InputError(f"{name} ends before its last `]`, so it is cut short. Export it again.")
