"""Bitcoin OTC: traders' ratings of each other, of which the worst define the class."""

from pathlib import Path

import numpy as np
import pandas as pd

from .._utils.files import protect
from ..errors import InputError
from ..io.files import Upload

WORST_RATING = -10
ACCUSERS = 2
"""An account that this many others gave the worst rating counts as a scammer. The definition is ours."""


def read_ratings(path: Path) -> tuple[Upload, Upload]:
    """The signed ratings, and the accounts with the day of their first rating, as two tables.

    The worst ratings are the answer, so they are no edges. Nor is an account a node if they are all that names it,
    since being there without an edge would give its class away.
    """
    protect(path)
    try:
        ratings = pd.read_csv(path, usecols=["source", "target", "weight", "timestamp"], dtype={"weight": int})
        ratings["date"] = pd.to_datetime(ratings.pop("timestamp"), unit="s").dt.strftime("%Y-%m-%d")
    except ValueError as error:
        raise InputError(f"{path} is damaged or is not the Bitcoin OTC file. Replace or delete it.") from error
    is_worst = ratings["weight"] == WORST_RATING
    accusers = ratings.loc[is_worst, "target"].value_counts()
    ratings = ratings[~is_worst]
    ids = np.union1d(ratings["source"], ratings["target"])
    is_scam = accusers.reindex(ids, fill_value=0) >= ACCUSERS
    by_account = ratings.melt("date", ["source", "target"], value_name="id").groupby("id")
    joined = by_account["date"].min().reindex(ids).to_numpy()
    accounts = pd.DataFrame({"id": ids, "class": np.where(is_scam, "scam", "ok"), "joined": joined})
    return _as_file("ratings.csv", ratings), _as_file("accounts.csv", accounts)


def _as_file(name: str, table: pd.DataFrame) -> Upload:
    return Upload(name, table.to_csv(index=False).encode())
