"""Columns of text that are wide enough for every row. Streamlit measures only the first rows, and skips outliers."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

_PADDING, _LETTER_WIDTH = 16, 6
"""In pixels."""


def fitted(table: pd.DataFrame, names: Iterable[str]) -> dict[str, Any]:
    """A `column_config` for those of these columns that the table has."""
    longest = {name: max(map(len, [name, *table[name].dropna()])) for name in names if name in table}
    return {
        name: st.column_config.TextColumn(name.capitalize(), width=_PADDING + _LETTER_WIDTH * letters)
        for name, letters in longest.items()
    }
