"""The view's settings. They live in the URL, so that a copied link shows the same picture."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import assortlab as al

from ..server import settings

CHOICES = {
    "view": {"original": "Original", "reweighted": "Reweighted", "both": "Both"},
    "colour": {
        "predicted": "Predicted class",
        "true": "True class",
        "right": "Right or wrong",
        "confidence": "Confidence",
        "change": "Fixed or broken",
    },
    "edges": {"weight": "Edge weight", "class": "Same class or not", "deleted": "Added or deleted"},
}
_MOST_ZOOM = 400


@dataclass(frozen=True, kw_only=True)
class ViewState:
    view: str = "reweighted"
    colour: str = "predicted"
    edges: str = "weight"
    apart: bool = False
    """Whether the reweighted graph has a layout of its own."""
    node: str | None = None
    edge: list[str] = field(default_factory=list)
    only: bool = False
    """Whether all but the selection and its neighbours are hidden."""
    hide: list[str] = field(default_factory=list)
    step: int | None = None
    camera: str | None = None
    """The point in the middle and the magnification, as x_y_k."""
    pins: list[str] = field(default_factory=list)
    """Dragged nodes, each as number_x_y."""
    flip: list[str] = field(default_factory=list)
    """In the lesson, the nodes whose labels a click has revealed or hidden."""
    wide: bool = False
    table: bool = False

    @property
    def selection(self) -> list[str]:
        return self.edge if self.node is None else [self.node]


@dataclass(frozen=True)
class Store:
    """Where a view keeps its state: in settings whose names start with `prefix`, where it differs from `defaults`."""

    defaults: ViewState = field(default_factory=ViewState)
    prefix: str = ""

    def read(self, graph: al.Graph) -> ViewState:
        single: dict[str, Callable[[str], Any]] = {
            **{name: partial(settings.one_of, options) for name, options in CHOICES.items()},
            **dict.fromkeys(("apart", "only", "wide", "table"), settings.on_or_off),
            "node": lambda given: _nodes(graph, [given])[0],
            "step": _step,
            "camera": _camera,
        }
        repeated: dict[str, Callable[[list[str]], Any]] = {
            "edge": partial(_edge, graph),
            "hide": lambda given: [settings.one_of(graph.classes, name) for name in given],
            "pins": lambda given: [_pin(graph, pin) for pin in given],
            "flip": partial(_nodes, graph),
        }

        def parse(name: str, given: list[str]) -> Any:
            # An empty value switches off something that is on by default.
            if given == [""]:
                return getattr(ViewState(), name)
            return repeated[name](given) if name in repeated else single[name](given[-1])

        defaults = asdict(self.defaults).items()
        return ViewState(
            **{name: settings.read_list(self.prefix + name, value, partial(parse, name)) for name, value in defaults}
        )

    def write(self, changes: Mapping[str, Any]) -> None:
        for name, default in asdict(self.defaults).items():
            if name in changes:
                value = "" if changes[name] is None else changes[name]
                settings.write(self.prefix + name, None if changes[name] == default else value)


def _nodes(graph: al.Graph, ids: list[str]) -> list[str]:
    graph.index(ids)
    return ids


def _edge(graph: al.Graph, ends: list[str]) -> list[str]:
    if len(ends) != 2:
        raise ValueError("It must name the two ends of an edge.")
    return _nodes(graph, ends)


def _step(given: str) -> int:
    if not given.isdecimal() or len(given) > 6:
        raise ValueError("It must be a whole number from 0.")
    return int(given)


def _three_numbers(given: str) -> list[float]:
    try:
        numbers = [float(part) for part in given.split("_")]
    except ValueError:
        numbers = []
    if len(numbers) != 3 or not all(math.fabs(number) < 1e7 for number in numbers):
        raise ValueError("It must be three numbers joined by _.")
    return numbers


def _camera(given: str) -> str:
    if not 1 <= _three_numbers(given)[2] <= _MOST_ZOOM:
        raise ValueError(f"The magnification must be from 1 to {_MOST_ZOOM}.")
    return given


def _pin(graph: al.Graph, given: str) -> str:
    node = _three_numbers(given)[0]
    if not (node.is_integer() and 0 <= node < graph.node_count):
        raise ValueError("The graph has no such node.")
    return given
