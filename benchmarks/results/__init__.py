"""The generated tables. Each stands in one page of this folder, between `<!-- NAME -->` and `<!-- /NAME -->`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

FOLDER = Path(__file__).parent


def add_write_option(options: argparse._ActionsContainer) -> None:
    options.add_argument("--write", action="store_true", help="also put the result in its page in benchmarks/results")


def page_of(name: str) -> Path:
    for page in sorted(FOLDER.glob("*.md")):
        if f"<!-- {name} -->" in page.read_text("utf-8"):
            return page
    raise SystemExit(
        f"No page in {FOLDER} has a place for this table. Add <!-- {name} --> and <!-- /{name} --> to one."
    )


def write_table(name: str, lines: Iterable[str]) -> None:
    page, opening, closing = page_of(name), f"<!-- {name} -->", f"<!-- /{name} -->"
    before, rest = page.read_text("utf-8").split(opening)
    page.write_text(before + "\n".join([opening, *lines, closing]) + rest.split(closing)[1], "utf-8")


def show_table(name: str, lines: Iterable[str], *, write: bool) -> None:
    """Print each line as soon as it is measured, and write the table once it is whole."""
    shown = []
    for line in lines:
        print(line, flush=True)
        shown.append(line)
    if write:
        write_table(name, shown)
