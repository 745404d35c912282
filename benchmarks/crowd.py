"""Visitors who each upload a graph of their own and then change Explore's settings at random."""

import hashlib
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import assortlab as al
from tests.support.dashboard import SERVE, Server, running

from .client import Client

_MARK = re.compile(rb"visitor(\d+)x")
_RESULTS = ("heading", "markdown", "metric", "html", "alert", "plotly_chart", "dataframe", "table")
_PICTURE = re.compile(rb'"stamps":{.*?}')
"""The graph view is sent only those parts that have changed, but always a digest of each."""
STAY = 5
"""The seconds for which the server keeps a closed tab's session, in place of two minutes."""


@contextmanager
def server(*options: object, **env: object) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as projects:
        usual = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": STAY, "ASSORTLAB_PROJECTS": projects}
        with running(SERVE, *options, env=usual | env) as started:
            yield started


@dataclass
class Visitor:
    number: int
    fixed: dict[str, Any] = field(default_factory=dict)
    """Settings of every view."""
    views: list[tuple[dict[str, Any], str]] = field(default_factory=list)
    """Each setting that was asked for, and a digest of all the results shown for it."""
    waits: list[float] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    """The visitors whose ids or classes the server has sent to this one."""

    def files(self) -> dict[str, bytes]:
        """Everyone's files have the same names. Ids and classes carry the owner's mark."""
        sizes = [150 + 25 * self.number] * (2 + self.number % 4)
        graph = al.datasets.block_model(sizes=sizes, degree=20, homophily=0.65, closure=0.3, seed=self.number)
        mark = f"visitor{self.number}x"
        edges = "".join(f"{mark}{one},{mark}{other}\n" for one, other in zip(graph.source, graph.target, strict=True))
        nodes = "".join(f"{mark}{node},{mark}{graph.classes[label]}\n" for node, label in enumerate(graph.labels))
        return {"edges.csv": f"source,target\n{edges}".encode(), "nodes.csv": f"id,class\n{nodes}".encode()}

    def browse(self, port: int, go_on: Callable[["Visitor"], bool], pause: float = 0) -> None:
        """Change one setting at a time, with a pause of about this many seconds. The order depends on `number` only."""
        choices: dict[str, list[Any]] = {
            "score": list(al.PAPER_SCORES),
            "classifier": al.paper_classifiers(),
            "ratio": [0.1, 0.2, 0.35, 0.5],
            "seed": list(range(100)),
        }
        chance, settings = random.Random(self.number), dict[str, Any]()
        with Client(port, on_frame=lambda frame: self.seen.update(map(int, _MARK.findall(frame)))) as client:
            client.visit("data")
            client.upload(self.files())
            fixed: dict[str, Any] = self.fixed | {"dataset": client.settings["dataset"]}
            while go_on(self):
                name = chance.choice(list(choices))
                settings[name] = chance.choice(choices[name])
                self.waits.append(client.visit(**fixed, **settings))
                if client.errors():
                    raise RuntimeError(f"Visitor {self.number} got {client.errors()} for {settings}.")
                self.views.append((dict(settings), _digest(client)))
                time.sleep(pause * 2 * chance.random())

    def alone(self, port: int) -> "Visitor":
        """The same visit again, once the others have left. It makes a new project, so it finds nothing cached."""
        twin = Visitor(self.number, self.fixed)
        twin.browse(port, lambda twin: len(twin.views) < len(self.views))
        return twin


def together(port: int, count: int, go_on: Callable[[Visitor], bool], pause: float = 0, **fixed: Any) -> list[Visitor]:
    visitors = [Visitor(number, fixed) for number in range(count)]
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda visitor: visitor.browse(port, go_on, pause), visitors))
    return visitors


def _digest(client: Client) -> str:
    picture = b"".join(found for one in client.find("bidi_component") for found in _PICTURE.findall(one.bytes))
    parts = (part.SerializeToString() for part in client.find(*_RESULTS))
    # One script holds the browser's own secret.
    return hashlib.sha256(picture + b"".join(part for part in parts if b"<script>" not in part)).hexdigest()
