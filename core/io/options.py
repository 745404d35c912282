"""The choices that turn files into a graph.

Each is declared once, as a field of `Options`. The library's checks, the command line's flags and help, study files,
projects, the commands that repeat a result and the dashboard's tooltips all follow from that declaration.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from ..errors import InputError, listed
from . import option_types as types

MATCHES = {
    "exact": "as written",
    "alike": "ignoring zeros, prefixes and punctuation",
    "plus-one": "after adding 1 to the ids of the edges",
    "minus-one": "after taking 1 from the ids of the edges",
    "row-from-0": "by row number from 0",
    "row-from-1": "by row number from 1",
    "name": "by the nodes' other names",
    "source": "as those of the edges' first ends",
    "target": "as those of the edges' second ends",
}
NEIGHBOURS = 10


class Option(NamedTuple):
    name: str
    type: types.OptionType
    help: str
    """For the command line."""
    flag: str
    tooltip: str = ""
    """For the dashboard."""
    is_layout: bool = False
    """Whether it must be settled before a Source exists."""
    depends_on: tuple[str, ...] = ()
    """The dashboard forgets its value when one of these options changes; "nodes" marks a node column."""

    def checked(self, value: Any) -> Any:
        """The value in the form in which it is kept."""
        try:
            return self.type.checked(value)
        except (ValueError, TypeError):
            raise InputError(f"The option {self.name} takes {self.type.takes}, not {value!r:.100}.") from None

    def words(self, value: Any) -> list[str]:
        """As it is typed on the command line."""
        return self.type.words(self.flag, value)


def _option(type: types.OptionType, help: str, *, default: Any = None, **details: Any) -> Any:
    return field(default=default, metadata={"type": type, "help": help, **details})


_EDGES = ("edges", "roles")
_NODES = ("nodes", "roles")
_ENDS = (*_EDGES, "header", "adjacency_list")
_CLASS = (*_NODES, "node_header", "label")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Those of `load`. A column is given by its name, or its number from 1; None means "guess"."""

    label: str | int | None = _option(
        types.COLUMN,
        "the node column or attribute that holds the class",
        tooltip="The node column to predict. Any other can take its place.",
        depends_on=(*_NODES, "node_header"),
    )
    id: str | int | None = _option(
        types.COLUMN,
        "the node table's column of ids",
        is_layout=True,
        depends_on=("edges", *_NODES, "node_header"),
    )
    source: str | int | None = _option(
        types.COLUMN,
        "the column of an edge's first end",
        is_layout=True,
        depends_on=_ENDS,
    )
    target: str | int | None = _option(
        types.COLUMNS,
        "the column of an edge's second end, or several as in friend1+friend2",
        is_layout=True,
        depends_on=_ENDS,
    )
    features: tuple[str, ...] = _option(
        types.FEATURES,
        "`all`, `none`, a node column, or a file with a row for each node; repeatable",
        default=(),
        tooltip="What is known about a node besides its class. The method auto weighs it along with the network.",
        depends_on=("edges", *_NODES, "node_header", "id"),
    )
    directions: bool | None = _option(
        types.ON_OR_OFF,
        "whether edges run from source to target (default: as the format says)",
        tooltip="Tick this only if an edge runs from one end to the other, as a citation or a message does. In an "
        "undirected list, the order of the two ends can give the class away.",
        depends_on=_EDGES,
    )
    weight: str | int | None = _option(
        types.COLUMN,
        "the column of weights, `count` for the number of rows, or `none`",
        tooltip="What an edge weighs before any reweighting. This choice can even flip the sign of assortativity.",
        depends_on=_ENDS,
    )
    log_weights: bool = _option(
        types.SWITCH,
        "use ln(1 + weight)",
        default=False,
        tooltip="ln(1 + weight), so that a few heavy edges do not outvote all others.",
    )
    missing: tuple[str, ...] = _option(
        types.VALUES,
        "a class that means unlabelled; repeatable",
        default=(),
        tooltip="Values such as Unknown, which are no class. Empty cells, ? and NA are unlabelled anyway.",
        depends_on=_CLASS,
    )
    keep_class: tuple[str, ...] = _option(
        types.VALUES,
        "a class to keep just as it is written, such as NA; repeatable",
        default=(),
        tooltip="For a class that is really called NA or -1, or that differs from another only in letter case.",
        depends_on=_CLASS,
    )
    bins: int | Sequence[float] | None = _option(
        types.BINS,
        "cut a numeric class into so many bins, or at points such as 18,65",
        tooltip="Cuts a class column of numbers, such as ages, into bins with about as many nodes each.",
        depends_on=_CLASS,
    )
    keep_self_loops: bool = _option(
        types.SWITCH,
        "count self-loops, which are otherwise left out",
        default=False,
        tooltip="A loop always agrees with itself, so it raises assortativity. The first paper counted them.",
    )
    drop_unlabelled: bool = _option(
        types.SWITCH,
        "leave out the nodes without a class",
        default=False,
        tooltip="Leave this off if you want labels predicted for them.",
        depends_on=_NODES,
    )
    largest_component: bool = _option(
        types.SWITCH,
        "keep only the largest connected part",
        default=False,
        tooltip="Keep the largest set of nodes that paths of edges connect.",
    )
    drop_bad_rows: bool = _option(
        types.SWITCH,
        "leave out the rows that would be errors",
        default=False,
        tooltip="Leave out every row that would be an error. The report lists them.",
        depends_on=("edges", *_NODES, "source", "target", "adjacency_list", "weight", "label"),
    )
    header: bool | None = _option(
        types.YES_OR_NO,
        "whether the edge file's first row names its columns",
        is_layout=True,
        depends_on=("edges",),
    )
    node_header: bool | None = _option(
        types.YES_OR_NO,
        "whether the node file's first row names its columns",
        is_layout=True,
        depends_on=_NODES,
    )
    roles: Mapping[str, str] | None = _option(
        types.ROLE_BY_NAME,
        "say that a file or sheet is edges, nodes, features or unused; repeatable",
        flag="--role",
        tooltip="What this file or sheet lists. Features describe the nodes, and never give their class.",
        is_layout=True,
        depends_on=("edges", "nodes"),
    )
    match: str | None = _option(
        types.one_of(list(MATCHES), "HOW"),
        f"how ids join: {', '.join(MATCHES)}",
        tooltip="How the ids in this table are matched with those in the edges.",
        is_layout=True,
        depends_on=("edges", *_NODES, "node_header", "id", "source", "target", "two_mode"),
    )
    adjacency_list: bool | None = _option(
        types.YES_UNLESS_NO,
        "each row is a node and its neighbours",
        is_layout=True,
        depends_on=_EDGES,
    )
    split: str | None = _option(
        types.MARK,
        "the mark between several targets in one cell, or `none`",
        is_layout=True,
        depends_on=_EDGES,
    )
    neighbours: int | None = _option(
        types.COUNT,
        f"in a table without edges, link each row to so many of the most similar ones (default: {NEIGHBOURS})",
        tooltip="The table has no edges, so each row is linked to this many rows whose features are most like its own.",
        depends_on=_EDGES,
    )
    two_mode: bool | None = _option(
        types.YES_UNLESS_NO,
        "the two ends are two kinds of things, each numbered on its own",
        tooltip="Two kinds of things, such as papers and writers, may both have a number 1, which is then two nodes.",
        is_layout=True,
        depends_on=(*_ENDS, "source", "target"),
    )
    decimal: Literal[".", ","] | None = _option(
        types.one_of((".", ","), "MARK"),
        "the decimal mark, a point or a comma",
        depends_on=(*_EDGES, "weight"),
    )
    layers: tuple[str, ...] = _option(
        types.VALUES,
        "use only this file, sheet or relation of edges; repeatable",
        default=(),
        flag="--layer",
        tooltip="Which files, types or signs of edges to use. Auto weighs each apart. Other methods use the sum of "
        "those that are not negative.",
        depends_on=(*_EDGES, "edge_type", "signed"),
    )
    edge_type: str | int | None = _option(
        types.COLUMN,
        "the column that says which relation an edge belongs to, or `none`",
        tooltip="A column such as friend, colleague or rival. Auto takes each type as evidence of its own.",
        depends_on=_ENDS,
    )
    signed: bool | None = _option(
        types.YES_UNLESS_NO,
        "whether a negative weight is a bad tie, and not a mistake",
        depends_on=(*_ENDS, "weight"),
    )
    negative: tuple[str, ...] = _option(
        types.VALUES,
        "a type or file of bad ties, or `none` (default: those with names such as distrust); repeatable",
        default=(),
        tooltip="Bad ties, such as distrust. Auto learns from them, and they are never added to the good ones.",
        depends_on=(*_ENDS, "edge_type"),
    )
    node_kind: str | int | None = _option(
        types.COLUMN,
        "the node column that says what kind of thing a node is, `sides` for sources and targets, or `none`",
        tooltip="A column such as buyer or shop. Only a kind that has labels is predicted; the others give evidence.",
        depends_on=("edges", *_NODES, "node_header"),
    )
    edges_before: str | None = _option(
        types.MOMENT,
        "leave out the edges from this date on",
        tooltip="For a backtest: leaves out the edges from this date on, such as 2024-01-31.",
        depends_on=_EDGES,
    )
    edge_date: str | int | None = _option(
        types.COLUMN,
        "the column of dates for --edges-before",
        depends_on=_ENDS,
    )

    def changed(self, changes: Mapping[str, Any], *, with_layout: bool = False) -> "Options":
        """With these changes, each checked. None changes nothing, and the layout is settled unless `with_layout`."""
        known = [name for name in OPTIONS if with_layout or name not in LAYOUT]
        given = {name: value for name, value in changes.items() if value is not None}
        if unknown := [name for name in given if name not in known]:
            raise InputError(f"The option {unknown[0]!r} does not apply here. These do: {listed(known, most=30)}.")
        return replace(self, **{name: OPTIONS[name].checked(value) for name, value in given.items()})

    def each(self, count: int) -> list["Options"]:
        """For several tables of edges, `source` and `target` may give a column for each, as in "2,1" or ",to"."""
        ends = (self.source, self.target)
        sides = [[part or None for part in str(end).split(",")] for end in ends]
        each = (side if len(side) == count > 1 else [end] * count for side, end in zip(sides, ends, strict=True))
        return [replace(self, source=source, target=target) for source, target in zip(*each, strict=True)]


OPTIONS = {
    part.name: Option(**{"name": part.name, "flag": f"--{part.name.replace('_', '-')}", **part.metadata})
    for part in fields(Options)
}
LAYOUT = tuple(name for name, option in OPTIONS.items() if option.is_layout)
