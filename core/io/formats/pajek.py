"""Pajek's .net and .clu. NetworkX's reader drops all but one section of edges, and merges nodes of one name."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError, quoted
from ..files import File, stem
from ..tables.cells import Column, chained, numbered
from ..tables.network import EdgeList, Network, NodeList
from ..tables.table import Table
from .bundles import Companion

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
_LISTS = "partition|vector|permutation|cluster|hierarchy"
# The `*Vertices` of a partition or a vector starts no section.
_SECTION = re.compile(rf"(?im)^[^\S\n]*(?:\*(?:{_LISTS}).*\s+(?:%.*\s+)*+\*vertices|\*).*(?:\n(?![^\S\n]*\*).*)*+")
Lines = Iterator[tuple[int, list[str]]]


class _Network:
    """What follows one `*Vertices`. A second number there says how many of them form the first of two modes."""

    def __init__(self, file: str, title: str, line: int, sizes: list[str]) -> None:
        numbers = [int(word[:18]) for word in takewhile(str.isdecimal, sizes)]
        if not numbers or sum(numbers[1:2]) > numbers[0]:
            raise InputError(f"{file}, line {line}: `*Vertices` needs their number, and may add that of one mode.")
        limits.check_nodes(numbers[0], file)
        self.file, self.title, self.first_mode = file, title, sum(numbers[1:2])
        self.names, self.titles = [""] * numbers[0], dict[str, str]()
        # For each relation its ends, its lines, its weights, and whether they are directed.
        self.relations: dict[str, Any] = defaultdict(lambda: (array("i"), array("i"), [], set()))

    def place(self, line: int, word: str) -> int:
        if not (word.isdecimal() and 0 < (number := int(word[:12])) <= len(self.names)):
            raise InputError(f"{self.file}, line {line}: {quoted(word)} must be a vertex from 1 to {len(self.names)}.")
        return number - 1

    def read_links(self, heading: list[str], rows: Lines) -> None:
        """`*Arcs :2 "likes"` starts a relation, and a single line joins one with `2:` before it."""
        kind, relation = heading[0].lower(), ""
        if named := re.fullmatch(r":\s*(\d+)\s*(.*)", " ".join(heading[1:])):
            relation = named[1]
            self.titles[relation] = named[2] or self.titles.get(relation, f"relation {relation}")
        directed = kind.startswith("*arcs") or (kind == "*matrix" and not self.first_mode)
        is_list, place = kind.endswith("list"), self.place
        for line, words in self._entries(rows) if kind == "*matrix" else rows:
            ends, lines, weights, directions = self.relations[words.pop(0)[:-1] if words[0][-1:] == ":" else relation]
            source, target, weight = (*words, "", "", "")[:3]
            # A drawing parameter or a period in brackets may stand where the weight would.
            weight = "" if is_list or weight[:1].isalpha() or weight[:1] == "[" else weight
            for other in words[1:] if is_list else (target,):
                ends.extend((place(line, source), place(line, other)))
                lines.append(line)
                weights.append(weight)
            directions.add(directed)
            if is_list or kind == "*matrix":
                limits.check_rows(len(lines), self.file)

    def _entries(self, rows: Lines) -> Lines:
        """A two-mode matrix has the first mode as its rows and the second as its columns."""
        height, width = self.first_mode or len(self.names), len(self.names) - self.first_mode
        place = -1
        for place, (line, cell) in enumerate((line, cell) for line, words in rows for cell in words):
            if cell.strip("0.") and place < height * width:
                yield line, [str(place // width + 1), str(self.first_mode + place % width + 1), cell]
        if place + 1 != height * width:
            raise InputError(f"{self.file}: a matrix of {height} by {width} has {place + 1} entries. Correct it.")

    def layers(self, name: str, ids: Column) -> Iterator[EdgeList]:
        for relation in list(self.relations) or [""]:
            ends, lines, weights, directions = self.relations[relation]
            title = f"{name}, {self.titles.get(relation, f'relation {relation or 0}')}"
            columns = {"weight": [weight or "1" for weight in weights]} if any(weights) else {}
            table = Table.of(title if len(self.relations) > 1 else name, columns, len(lines), "line")
            pairs = np.array(ends, np.int32).reshape(-1, 2)
            if self.first_mode and True not in directions:
                # So that the sources are the first mode, and the targets the second.
                pairs.sort()
            yield EdgeList.of(replace(table, lines=np.array(lines, np.int32)), ids, pairs.T, directions)


class _Project:
    """The sections of a file, read one by one."""

    def __init__(self, file: str) -> None:
        self.file, self.networks, self.skipped, self._title = file, list[_Network](), list[str](), ""
        self.partitions: list[tuple[str, list[str], list[str]]] = []
        """Each with its name, its values, and the vertices of the network that it follows."""

    def read(self, section: str, line: int) -> None:
        _, heading = next(rows := _lines(section, line))
        title = " ".join(heading[1:])
        match heading[0].lower():
            case "*network":
                self._title = title
            case "*vertices":
                network = _Network(self.file, self._title or f"network {len(self.networks) + 1}", line, heading[1:])
                for number, words in rows:
                    network.names[network.place(number, words[0])] = "".join(words[1:2])
                self.networks.append(network)
                self._title = ""
            case "*edges" | "*arcs" | "*edgeslist" | "*arcslist" | "*matrix" if self.networks:
                limits.check_rows(section.count("\n") - 1, self.file)
                self.networks[-1].read_links(heading, rows)
            case "*partition":
                follows = self.networks[-1].names if self.networks else []
                self.partitions.append((title or "partition", _clusters(rows), follows))
            case word if re.fullmatch(f"{_LISTS}|description", word[1:]):
                self.skipped.append(" ".join(heading))
            case _:
                raise InputError(f"{self.file}, line {line}: Pajek's {quoted(heading[0])} is not read here. Remove it.")

    def layers(self, network: _Network) -> list[Network]:
        are_several, size = len(self.networks) > 1, len(network.names)
        name = f"{self.file}, {network.title}" if are_several else self.file
        own = {title: values for title, values, of in self.partitions if len(of) != size or of == network.names}
        nodes = _nodes(name, network.names, {title: values for title, values in own.items() if len(values) == size})
        nodes = replace(nodes, table=nodes.table.lacking(self.skipped, "section", "only partitions are read"))
        return [Network(edges, nodes, are_several) for edges in network.layers(name, nodes.ids)]


def read_pajek(file: File, companion: Companion) -> list[Network]:
    """A layer for each relation of each network."""
    project, text, line, start = _Project(file.name), file.text(), 1, 0
    for section in _SECTION.finditer(text):
        line, start = line + text.count("\n", start, section.start()), section.start()
        project.read(section[0], line)
    if not (counts := [len(network.names) for network in project.networks]):
        raise InputError(f"{file.name} has no `*Vertices`, which a Pajek file starts with.")
    for each in filter(None, [companion(f"{stem(file.name)}.clu"), *iter(lambda: companion("*.clu"), None)]):
        project.partitions.append((stem(each.name), _clusters(_lines(each.text())), []))
    for name, values, _ in project.partitions:
        if len(values) not in counts:
            raise InputError(f"The partition {quoted(name)} has {len(values):,} values for {counts[0]:,} vertices.")
    return [layer for network in project.networks for layer in project.layers(network)]


def _nodes(name: str, titles: list[str], clusters: dict[str, list[str]]) -> NodeList:
    """The vertices go by their names if those tell them apart, and otherwise by their numbers."""
    are_ids, numbers = all(titles) and len(set(titles)) == len(titles), numbered(len(titles), 1)
    columns = {"class": clusters.popitem()[1]} if len(clusters) == 1 else clusters
    table = Table.of(name, columns if are_ids else columns | {"label": titles}, len(titles), "node")
    return NodeList(table=table, ids=chained([titles]) if are_ids else numbers, file_ids=numbers, display="label")


def _clusters(rows: Lines) -> list[str]:
    """Pajek has its own mark for a node outside every cluster."""
    return ["" if value in ("9999998", "999999998") else value for _, (value, *_) in rows if value[:1] != "*"]


def _lines(text: str, first: int = 1) -> Lines:
    for number, line in enumerate(io.StringIO(text), first):
        if not number % 4096:
            checkpoint()
        if (words := line.split()) and words[0][0] != "%":
            if '"' in line:
                words = [bare or re.sub(r'\\(["\\])', r"\1", text) for text, bare in _WORD.findall(line)]
            yield number, words
