"""List the datasets, or download them."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ..errors import InputError
from . import common

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--download", action="append", default=[], metavar="NAME", help="a name or `all`; repeatable")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    from .. import datasets

    for name in args.download:
        if name.lower() != "all" and datasets.available(name):
            common.note(f"--download has no effect here: {name} is on this machine already.")
    download(args.download)
    table = datasets.table()
    return (
        table.drop(columns=["download_size", "group", "shows", "metric", "directions"])
        if common.is_for_reading(args)
        else table
    )


def download(names: list[str]) -> None:
    """Download the named datasets, or `all` that have a public copy. One that fails does not stop the others."""
    from .. import datasets

    wanted = [datasets.get(name) for name in names if name.lower() != "all"]
    if len(wanted) < len(names):
        wanted += [entry for entry in datasets.catalogue().values() if entry.public]
    failures: dict[str, InputError] = {}
    # Keyed on the files, since the months of one study share theirs.
    for entry in reversed({entry.files: entry for entry in reversed(wanted)}.values()):
        if not datasets.available(entry.name):
            try:
                datasets.download(entry.name)
                common.note(f"Downloaded {entry.name} ({entry.download_size / 1e6:.1f} MB). Credit: {entry.credit}.")
            except InputError as error:
                failures[entry.name] = error
    if failures:
        first, *others = failures
        rest = f"\nThese failed too; ask for one by name to see its files: {', '.join(others)}." if others else ""
        raise InputError(f"{failures[first]}{rest}")
