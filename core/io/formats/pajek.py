"""Pajek's .net and .clu. NetworkX's reader drops all but one section of edges, and merges nodes of one name."""

import io
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ... import limits
from ...errors import InputError
from ..detect.matrices import numbered
from ..files import File, stem
from ..tables.cells import as_text, column_of, quoted
from ..tables.network import EdgeList, Network, NodeList
from ..tables.table import Table
from .bundles import Companion

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
# Pajek's own mark for a node outside every cluster.
_NO_CLUSTER = ("9999998", "999999998")


def read_pajek(file: File, companion: Companion) -> list[Network]:
    count, section, matrix_row, directed = 0, "", 0, False
    titles: dict[int, str] = {}
    clusters: dict[str, list[str]] = {}
    ends, lines, weights = array("i"), array("i"), list[str]()
    line_count = file.data.count(b"\n")

    def node(word: str) -> int:
        if not (word.isdecimal() and 0 < (number := int(word[:12])) <= count):
            raise InputError(f"{file.name}, line {line}: {quoted(word)} is not a vertex from 1 to {count}. Correct it.")
        return number - 1

    def add_edge(source: str, target: str, weight: str = "") -> None:
        nonlocal directed
        ends.extend((node(source), node(target)))
        lines.append(line)
        weights.append("" if weight.isalpha() else weight)
        directed = directed or not section.startswith("*edges")

    for line, words in _lines(file):
        if words[0][:1] == "*":
            heading = words[0].lower()
            if heading == "*vertices" and section in ("*partition", "*vector"):
                continue
            section, matrix_row = heading, 0
            if section == "*partition":
                clusters[" ".join(words[1:]) or "partition"] = partition = []
            elif section == "*vertices":
                if count or len(words) < 2 or not words[1].isdecimal():
                    raise InputError(f"{file.name}, line {line}: expected a single `*Vertices` with their number.")
                limits.check_nodes(count := int(words[1][:18]), file.name)
            elif section in ("*edges", "*arcs"):
                limits.check_rows(line_count - line - count, file.name)
        elif section in ("*edges", "*arcs"):
            add_edge(*(*words, "")[:3])
        elif section == "*vertices":
            titles[node(words[0])] = "".join(words[1:2])
        elif section == "*partition":
            partition.append(words[0])
        elif section in ("*edgeslist", "*arcslist", "*matrix"):
            matrix_row += 1
            for place, cell in enumerate(words, 1):
                if section == "*matrix" and cell.strip("0."):
                    add_edge(str(matrix_row), str(place), cell)
                elif section != "*matrix" and place > 1:
                    add_edge(words[0], cell)
            limits.check_rows(len(lines), file.name)
        elif not section:
            raise InputError(f"{file.name}, line {line}: a Pajek file starts with `*Vertices`.")

    nodes = _nodes(file, [titles.get(place, "") for place in range(count)], clusters | _partitions(file, companion))
    columns = {"weight": [weight or "1" for weight in weights]} if any(weights) else {}
    source, target = np.array(ends, np.int32).reshape(-1, 2).T.copy()
    edges = EdgeList(
        table=replace(Table.of(file.name, columns, len(lines), "line"), lines=np.array(lines, np.int32)),
        ids=nodes.ids,
        source=source,
        target=target,
        attributes=tuple(columns),
        weights=tuple(columns),
        directed=directed,
    )
    return [Network(edges, nodes)]


def _partitions(file: File, companion: Companion) -> dict[str, list[str]]:
    """The .clu file of the same name, and any others that came with it."""
    files = [companion(f"{stem(file.name)}.clu"), *iter(lambda: companion("*.clu"), None)]
    return {stem(each.name): [words[0] for _, words in _lines(each) if words[0][:1] != "*"] for each in files if each}


def _nodes(file: File, titles: list[str], clusters: dict[str, list[str]]) -> NodeList:
    """The vertices go by their names if those tell them apart, and otherwise by their numbers."""
    count = len(titles)
    for name, values in clusters.items():
        if len(values) != count:
            raise InputError(
                f"The partition {quoted(name)} has {len(values):,} values, but {file.name} has {count:,} vertices."
            )
    are_ids = all(titles) and len(set(titles)) == count
    columns = {name: ["" if value in _NO_CLUSTER else value for value in values] for name, values in clusters.items()}
    columns = {"class": columns.popitem()[1]} if len(columns) == 1 else columns
    table = Table.of(file.name, columns if are_ids else columns | {"label": titles}, count, "node")
    return NodeList(table=table, ids=as_text(column_of(titles)) if are_ids else numbered(count, 1), display=("label",))


def _lines(file: File) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(file.utf8()), encoding="utf-8"), 1):
        if not (words := line.split()) or words[0][0] == "%":
            continue
        if '"' in line:
            words = [bare or re.sub(r'\\(["\\])', r"\1", text) for text, bare in _WORD.findall(line)]
        yield number, words
