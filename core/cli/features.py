"""Describe each node by the shape of its neighbourhood: its ReFeX features, in bins."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from . import common

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    common.add_score(parser, "none")
    parser.add_argument("--rounds", type=int, help="1 gives the base features (default: until nothing new appears)")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    from ..across.transfer import features

    return features(common.load_graph_to_reweight(args), rounds=args.rounds, score=args.score)
