"""List the scores and classifiers, a plugin's included.

A collective classifier is named by three parts, LOCAL-RELATIONAL-INFERENCE, such as prior-wvrn-relaxation. The list
gives the parts, which may be combined freely.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from . import common

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd

    from .._utils.registry import Entry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    import pandas as pd

    from ..classifiers.registry import classifier_parts, list_classifiers
    from ..scores.registry import list_scores

    methods: dict[str, Sequence[Entry]] = {
        "score": list_scores(),
        "classifier": [entry for entry in list_classifiers() if not entry.parts],
        **{kind: list(parts.values()) for kind, parts in classifier_parts().items()},
    }
    rows = [(kind, entry.name, entry.title, entry.citation) for kind, entries in methods.items() for entry in entries]
    common.note("Any three parts make a classifier too: LOCAL-RELATIONAL-INFERENCE, such as prior-wvrn-relaxation.")
    return pd.DataFrame(rows, columns=["kind", "name", "title", "citation"])
