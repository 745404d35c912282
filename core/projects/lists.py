"""What a filled-in list adds to a project."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..evaluation.labelling import marked_nodes
from ..graph import Graph
from ..labels.provenance import ACCEPTED, SUGGESTED, is_sample_mark
from .project import Chosen
from .samples import StoredSample, stored_sample

_CHOSEN: dict[str | None, Chosen] = {SUGGESTED: "suggested", ACCEPTED: "accepted"}


class News(NamedTuple):
    labels: dict[str, str]
    chosen: dict[str, Chosen]
    samples: list[StoredSample]
    """Those that were drawn elsewhere, as by the command."""


def news_in(graph: Graph, table: pd.DataFrame) -> News:
    """From a list as `read_labels` gives it. A person's label is news where the node had only an accepted one."""
    (places, marks), provenance = marked_nodes(graph, table), graph.provenance
    samples = provenance.with_marks(places, marks, graph.to_predict).samples[len(provenance.samples) :]
    had = np.where(marks == ACCEPTED, graph.label_names[places], graph.without_accepted().label_names[places])
    is_new = (table["label"].notna() & (table["label"] != had)).to_numpy()
    nodes = table["node"][is_new].tolist()
    chosen: list[Chosen] = ["sample" if is_sample_mark(mark) else _CHOSEN.get(mark, "hand") for mark in marks[is_new]]
    return News(
        dict(zip(nodes, table["label"][is_new], strict=True)),
        dict(zip(nodes, chosen, strict=True)),
        [stored_sample(graph, sample) for sample in samples],
    )
