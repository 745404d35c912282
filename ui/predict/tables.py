"""How the Predict page draws its tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

_ROW = 28
_MOST_CELLS_AT_ONCE = 100_000
"""A larger table is sent to the browser as it is scrolled."""


def share_column(label: str, about: str) -> Any:
    return st.column_config.ProgressColumn(label, format="%.2f", min_value=0, max_value=1, width=110, help=about)


def look(table: pd.DataFrame, columns: Mapping[str, Any], rows: int = 10) -> dict[str, Any]:
    """Options for `st.dataframe` and `st.data_editor`. A column that `columns` maps to None is hidden."""
    height = _ROW * min(len(table), rows) + 38
    return {"hide_index": True, "height": height, "row_height": _ROW, "column_config": columns, "placeholder": "–"}


def is_large(table: pd.DataFrame) -> bool:
    return table.size > _MOST_CELLS_AT_ONCE


def show(table: pd.DataFrame, columns: Mapping[str, Any], *, rows: int = 10, **details: Any) -> None:
    st.dataframe(table, lazy=is_large(table), **look(table, columns, rows), **details)
