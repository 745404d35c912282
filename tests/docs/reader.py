"""Follows one page's examples as a reader would. The steps come as JSON on stdin."""

import io
import json
import math
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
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


def tokens(text):
    return [float(number) if number else word for number, word in re.findall(r"(-?\d+\.?\d*)|([^\d\s])", text)]


def agree(shown, printed):
    if isinstance(shown, float) and isinstance(printed, float):
        return math.isclose(shown, printed, rel_tol=0.05, abs_tol=0.02)
    return shown == printed


def is_excerpt(shown, printed):
    """White space does not count, `...` stands for anything, and figures may differ a little between processors."""
    rest = tokens(printed)
    for part in map(tokens, shown.split("...")):
        starts = (at for at in range(len(rest) - len(part) + 1) if all(map(agree, part, rest[at : at + len(part)])))
        if (start := next(starts, None)) is None:
            return False
        rest = rest[start + len(part) :]
    return True


def run(kind, title, content, names):
    """Returns what the step printed."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        if kind == "file":
            Path(title).write_text(content, "utf-8")
        elif kind == "python":
            exec(compile(content, title, "exec"), names)
        elif can_run_here(content) and al.main(content):
            sys.exit(f"This failed: assortlab {title}\n{printed.getvalue()}")
    return printed.getvalue()


if __name__ == "__main__":
    sys.addaudithook(stay_offline)
    names, printed = {"__name__": "__main__"}, ""
    for kind, title, content in json.load(sys.stdin):
        if kind != "output":
            printed = run(kind, title, content, names)
        elif not is_excerpt(content, printed):
            sys.exit(f"{title} shows\n{content}\nbut the example printed\n{printed}")
