"""From a dataset's name to its Graph. The files go through the ordinary readers, so every option of `load` applies."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from .. import io
from ..io.loading import read_files
from .entries import MODEL_OPTIONS, catalogue, get
from .storage import available, download

if TYPE_CHECKING:
    from ..graph import Graph

_DEFAULTS: dict[str, dict[str, Any]] = {
    "facebook": {"label": "gender", "drop_unlabelled": True, "largest_component": True},
    "newman": {"label": "value"},
}


def load(name: str, **options: Any) -> Graph:
    """The dataset as a Graph. Options are `assortlab.load`'s, and for `sbm` those of `block_model` too."""
    return source(name, **options).graph()


def source(name: str, **options: Any) -> io.Source:
    """The dataset as read, with these default options. It is downloaded first if it is not on disk."""
    entry, files = get(name), download(name)
    if entry.format == "generated":
        from .generators import block_model

        read = io.Source.of(block_model(**{key: options.pop(key) for key in MODEL_OPTIONS if key in options}))
    elif entry.format == "reality":
        from .reality import read_weeks

        read = io.Source.of(read_weeks(files[0], entry.name.removeprefix("reality-mining").lstrip("-")))
    elif entry.format == "bitcoin":
        from .bitcoin import read_ratings

        ratings, accounts = read_ratings(files[0])
        read = read_files(ratings, nodes=accounts, signed=True)
    elif entry.format in ("sample", "airports"):
        read = read_files(files[0], nodes=files[1])
    else:
        read = read_files(files[0])
    defaults = _DEFAULTS.get(entry.format, {}) | {"features": "all" if entry.features else "none"}
    read = read.using(name=entry.name, population=entry.population, directions=entry.directions, **defaults)
    # Whoever names a dataset knows its nodes from graph.ids, and not from its files.
    return replace(read, metric=entry.metric, order_in_doubt=False).using(**options)


def table() -> pd.DataFrame:
    """List the datasets that load by name.

    Returns
    -------
    DataFrame
        A row for each: its `name`; its `nodes`, `edges` and `classes`; whether it is `available` without the network;
        `download_size` in bytes; `title`, `group`, what it `shows` and its `credit`; its usual `metric`; whether it has
        `features` and `directions`; and its number of published `splits`.

    Examples
    --------
    >>> import assortlab as al
    >>> al.datasets.table().set_index("name").loc[["cora", "cora-cite"], "nodes"].tolist()
    [2708, 4240]
    """
    stated = ["name", "nodes", "edges", "classes", "download_size", "title", "group", "shows", "credit"]
    stated += ["metric", "features", "directions", "splits"]
    frame = pd.DataFrame([[getattr(entry, column) for column in stated] for entry in catalogue().values()])
    frame.columns = pd.Index(stated)
    frame.insert(4, "available", [available(name) for name in catalogue()])
    return frame
