"""GraphML and GEXF, written a column at a time. NetworkX's writers build a tree of objects first, which takes
gigabytes for the larger datasets, and they let through characters that make the file unreadable."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from pandas.api import types

from ..errors import InputError
from .pieces import batched, encoded, factorized, row_pieces, values_of

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _escaped(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if _FORBIDDEN.search(text):
        raise InputError(f"XML cannot hold the control character in {text[:60]!r}. Export as CSV, or rename it.")
    return escape(text, _ENTITIES)


def _cells(values: pd.Series, before: str = "", after: str = "") -> Iterator[str]:
    """Each value between two pieces of markup; nothing at all for a missing one."""
    if types.is_float_dtype(values):
        return ("" if pd.isna(value) else f"{before}{value!r}{after}" for value in values_of(values))
    codes, distinct = factorized(values)
    texts = np.array([*(f"{before}{_escaped(value)}{after}" for value in values_of(distinct)), ""], dtype=object)
    return chain.from_iterable(texts[codes[rows]].tolist() for rows in row_pieces(len(codes)))


def _type(values: pd.Series) -> str:
    return {"b": "boolean", "i": "long", "u": "long", "f": "double"}.get(values.dtype.kind, "string")


def _rows(*columns: Iterable[str]) -> Iterable[str]:
    return map("".join, zip(*columns, strict=False))


def _document(*parts: Iterable[str]) -> bytes:
    return encoded(batched(f"{line}\n" for line in chain([_DECLARATION], *parts)))


def graphml(nodes: pd.DataFrame, edges: pd.DataFrame, directed: bool) -> bytes:
    keys: list[str] = []

    def data(kind: str, table: pd.DataFrame) -> list[Iterable[str]]:
        columns = []
        for name, values in table.items():
            key = "weight" if (kind, name) == ("edge", "weight") else f"d{len(keys)}"
            keys.append(f'<key id="{key}" for="{kind}" attr.name="{_escaped(name)}" attr.type="{_type(values)}"/>')
            columns.append(_cells(values, f'<data key="{key}">', "</data>"))
        return [*columns, repeat(f"</{kind}>")]

    ends = _cells(edges["source"], '<edge source="', '"'), _cells(edges["target"], ' target="', '">')
    node_rows = _rows(_cells(nodes["id"], '<node id="', '">'), *data("node", nodes.iloc[:, 1:]))
    edge_rows = _rows(*ends, *data("edge", edges.iloc[:, 2:]))
    root = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    graph = f'<graph edgedefault="{"directed" if directed else "undirected"}">'
    return _document([root, *keys, graph], node_rows, edge_rows, ["</graph>", "</graphml>"])


def gexf(nodes: pd.DataFrame, edges: pd.DataFrame, directed: bool) -> bytes:
    declared: list[str] = []

    def data(kind: str, table: pd.DataFrame) -> list[Iterable[str]]:
        if table.columns.empty:
            return [repeat("/>")]
        columns: list[Iterable[str]] = [repeat("><attvalues>")]
        declared.append(f'<attributes class="{kind}">')
        for name, values in table.items():
            key = f"a{len(declared)}"
            declared.append(f'<attribute id="{key}" title="{_escaped(name)}" type="{_type(values)}"/>')
            columns.append(_cells(values, f'<attvalue for="{key}" value="', '"/>'))
        declared.append("</attributes>")
        return [*columns, repeat(f"</attvalues></{kind}>")]

    # GEXF has a place of its own for the name that Gephi shows.
    shown = _cells(nodes["label" if "label" in nodes else "id"], ' label="', '"')
    attributes = nodes.drop(columns=["id", "label"], errors="ignore")
    node_rows = _rows(_cells(nodes["id"], '<node id="', '"'), shown, *data("node", attributes))
    numbers = (f'<edge id="{number}"' for number in range(len(edges)))
    own = [_cells(edges[name], f' {name}="', '"') for name in ("source", "target", "weight")]
    edge_rows = _rows(numbers, *own, *data("edge", edges.iloc[:, 3:]))
    root = '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    graph = f'<graph mode="static" defaultedgetype="{"directed" if directed else "undirected"}">'
    opening, closing = [root, graph, *declared, "<nodes>"], ["</edges>", "</graph>", "</gexf>"]
    return _document(opening, node_rows, ["</nodes>", "<edges>"], edge_rows, closing)
