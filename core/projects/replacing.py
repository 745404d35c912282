"""Next month's files: the choices that last, and what changed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .. import io
from ..errors import InputError
from ..evaluation.prediction import Classification
from ..graph import Graph
from ..io import option_types
from ..io.tables.classes import plain
from ..io.tables.network import is_called
from .project import LabelEdit

CONFLICT = "label in conflict"
_KEYWORDS = ("none", "count", "sides")
_LISTS = ("layers", "negative", "features")
_COLUMNS = ["change", "node", "other_node", "before", "after"]


def lasting_options(
    options: Mapping[str, Any], draft: io.Draft, renamed: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The choices that still apply to these files. Each lasts as long as the column or file that it names exists.

    `renamed` gives the new name of a file that another has replaced.
    """
    lasting = _renamed(options, renamed or {})
    lasting.pop("drop_bad_rows", None)  # This choice was about the rows of the old file.
    tables = draft.previews()
    if "roles" in lasting:
        lasting["roles"] = {name: role for name, role in lasting["roles"].items() if _has_table(tables, name)}
    tables = draft.previews(**{name: lasting.get(name) for name in ("roles", "header", "node_header")})
    for name, value in list(lasting.items()):
        option = io.OPTIONS[name]
        if option.type in (option_types.COLUMN, option_types.COLUMNS):
            role = "nodes" if "nodes" in option.depends_on else "edges"
            if not _has_columns([table for table in tables if table.role == role], str(value)):
                lasting = without_dependents(lasting, name)
                lasting.pop(name, None)
    return _with_present_names(lasting, draft, tables)


def _with_present_names(options: dict[str, Any], draft: io.Draft, tables: list[io.Preview]) -> dict[str, Any]:
    """For the options that list files, and besides them relations or node columns."""
    lists = [name for name in _LISTS if options.get(name) not in (None, "all", "none")]
    relations = {"none"}
    features = {"all", "none", *(title for table in tables if table.role != "edges" for title in table.columns)}
    if lists:
        with suppress(InputError):
            source = draft.source(**{name: value for name, value in options.items() if name not in lists})
            relations |= {plain(part) for name in source.relation_choices for part in (name, name.partition(" (")[0])}
            features |= source.feature_matrices.keys()

    def is_present(option: str, name: str) -> bool:
        return (name in features if option == "features" else plain(name) in relations) or _has_table(tables, name)

    kept = {option: [name for name in _listed(options[option]) if is_present(option, name)] for option in lists}
    # With no features named, a file of features would be ticked unasked.
    return options | kept | ({"features": "none"} if kept.get("features") == [] else {})


def without_dependents(options: Mapping[str, Any], changed: str) -> dict[str, Any]:
    """Without the choices that another one makes meaningless. A column that was unticked stays so, whatever changes."""
    stale = {name for name, option in io.OPTIONS.items() if changed in option.depends_on} - {"features"}
    return {name: value for name, value in options.items() if name not in stale}


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _renamed(options: Mapping[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    def new(name: str) -> str:
        file, comma, sheet = name.partition(", ")
        return renamed.get(file, file) + comma + sheet

    changed = {name: list(map(new, options[name])) for name in _LISTS if isinstance(options.get(name), list)}
    roles = {"roles": {new(name): role for name, role in options["roles"].items()}} if options.get("roles") else {}
    return {name: value for name, value in {**options, **changed, **roles}.items() if value is not None}


def _has_table(tables: list[io.Preview], name: str) -> bool:
    return any(is_called(table.file, [name]) for table in tables)


def _has_columns(tables: list[io.Preview], value: str) -> bool:
    """An option may name several columns, as in "friend1+friend2" or "from,to"."""
    titles = {"", *_KEYWORDS, *(plain(title) for table in tables for title in table.columns)}
    titles |= {str(number) for table in tables for number in range(1, len(table.columns) + 1)}
    return plain(value) in titles or all(plain(part) in titles for part in value.replace("+", ",").split(","))


def graph_changes(before: Graph, after: Graph, labels: Mapping[str, LabelEdit]) -> pd.DataFrame:
    """A row for each difference between two graphs as their files give them, and for each of the added `labels`."""
    ids = pd.Index(before.ids).union(pd.Index(after.ids))
    old, new = (pd.Series(graph.label_names, graph.ids) for graph in (before, after))
    both = old.index.intersection(new.index)
    relabelled = both[old[both].fillna("") != new[both].fillna("")].difference(list(labels))
    parts = [
        pd.DataFrame([_fate(edit, old, new) for edit in labels.values() if edit.node in ids], columns=_COLUMNS),
        _rows("node added", node=(added := new.index.difference(old.index)), after=new[added].to_numpy()),
        _rows("node removed", node=(removed := old.index.difference(new.index)), before=old[removed].to_numpy()),
        _rows(
            "label changed in the files",
            node=relabelled,
            before=old[relabelled].to_numpy(),
            after=new[relabelled].to_numpy(),
        ),
        *_edge_changes(_weights(before, ids), _weights(after, ids), ids),
    ]
    return pd.concat([part.astype("string") for part in parts], ignore_index=True)


def prediction_changes(before: Classification, after: Classification) -> pd.DataFrame:
    """A row for each node that is predicted in both, and differently."""

    def predicted(found: Classification) -> pd.Series:
        rows = found.graph.to_predict
        return pd.Series(np.array(found.graph.classes, object)[found.predicted[rows]], found.graph.ids[rows])

    old, new = predicted(before).align(predicted(after), join="inner")
    old, new = old[old != new], new[old != new]
    return _rows("prediction changed", node=old.index, before=old.to_numpy(), after=new.to_numpy()).astype("string")


def _rows(change: str, **columns: Any) -> pd.DataFrame:
    return pd.DataFrame(columns).assign(change=change).reindex(columns=_COLUMNS)


def _weights(graph: Graph, ids: pd.Index) -> pd.Series:
    """Each edge's weight, under one number for its two ends' places among `ids`."""
    place = ids.get_indexer(pd.Index(graph.ids)).astype(np.int64)
    one, other = place[graph.source], place[graph.target]
    return pd.Series(graph.weight, np.minimum(one, other) * len(ids) + np.maximum(one, other))


def _edge_changes(old: pd.Series, new: pd.Series, ids: pd.Index) -> list[pd.DataFrame]:
    old, new = old.align(new)
    kinds = {"edge added": old.isna(), "edge removed": new.isna(), "weight changed": (old - new).abs() > 0}
    parts = []
    for change, rows in kinds.items():
        one, other = np.divmod(old.index[rows].to_numpy(), len(ids))
        parts.append(
            _rows(change, node=ids[one], other_node=ids[other], before=old[rows].to_numpy(), after=new[rows].to_numpy())
        )
    return parts


def _fate(edit: LabelEdit, old: pd.Series, new: pd.Series) -> tuple[str | None, ...]:
    """An added label conflicts with the files if they now say something else that they did not say before."""
    if edit.node not in new.index:
        return "label without its node", edit.node, None, edit.label, None
    if pd.notna(now := new[edit.node]) and now not in (edit.label, old.get(edit.node)):
        return CONFLICT, edit.node, None, edit.label, now
    return "label kept", edit.node, None, edit.label, edit.label
