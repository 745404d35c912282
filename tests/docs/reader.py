"""Follows one page's examples as a reader would. The steps come as JSON on stdin."""

import json
import sys
from pathlib import Path

import assortlab as al
from assortlab.cli import build_parser


def stay_offline(event, details):
    if event in ("socket.getaddrinfo", "socket.connect"):
        raise RuntimeError("An example tried to use the network.")


def can_run_here(words):
    if {"-h", "--help"} & set(words):
        return False
    given = vars(build_parser().parse_args(words))
    graphs = [given[name] for name in ("graph", "test") if name in given] + given.get("train", [])
    needed = [*graphs, *given["plugin"], *(given.get("nodes") or [])]
    return graphs and all(
        entry.shipped if (entry := al.datasets.find(name)) else Path(name).exists() for name in needed
    )


if __name__ == "__main__":
    sys.addaudithook(stay_offline)
    names = {"__name__": "__main__"}
    for kind, title, content in json.load(sys.stdin):
        if kind == "file":
            Path(title).write_text(content, "utf-8")
        elif kind == "python":
            exec(compile(content, title, "exec"), names)
        elif can_run_here(content) and al.main(content):
            sys.exit(f"This failed: assortlab {title}")
