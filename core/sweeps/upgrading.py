"""Bring a sweep's table of format 1 up to format 2.

The two differ in the intervals of the gains alone. Format 1 has none, or has them widened by Nadeau and Bengio's (2003)
correction, whose factor is known and can be taken out again.
"""

import numpy as np
import pandas as pd

from ..evaluation.pairing import interval
from .grid import TABLE_FORMAT


def upgraded(table: pd.DataFrame) -> pd.DataFrame:
    """`table` has every column, with NaN in those that its file lacked."""
    old = table[table["format"] == 1]
    ends = {"gain": interval(old["gain"].to_numpy(float), old["gain_sd"].to_numpy(float), old["runs"].to_numpy())}
    for name in ("auc_gain", "macro_f1_gain"):
        gain, low, high = (old[column].astype(float) for column in (name, f"{name}_low", f"{name}_high"))
        # An end that was cut off at 100 points does not tell the margin.
        margin = (gain - low).where(low > -1, (high - gain).where(high < 1))
        margin /= np.sqrt(1 + old["runs"] * old["tested"] / old["known"])
        ends[name] = (gain - margin).to_numpy(), (gain + margin).to_numpy()
    table = table.astype({f"{name}_{end}": float for name in ends for end in ("low", "high")})
    for name, (lows, highs) in ends.items():
        table.loc[old.index, f"{name}_low"], table.loc[old.index, f"{name}_high"] = lows, highs
    return table.assign(format=TABLE_FORMAT)
