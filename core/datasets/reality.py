"""Reality Mining: weekly proximity matrices, pooled over a month or over the whole study."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from .._utils.arrays import Array
from .._utils.files import protect
from ..errors import InputError
from ..graph import Graph
from ..io.objects import from_scipy

FIRST_WEEK = date(2004, 8, 8)
SLOAN = 2
"""The file does not name its classes; this one has the size of the business school's group."""


def read_weeks(path: Path, month: str) -> Graph:
    """The graph of the weeks that start in `month` ("2004-10"), or of all weeks if it is empty."""
    protect(path)
    try:
        study = loadmat(path)
        # The file's ids look like device addresses, so people are known only by their place in the list.
        place = {person: number for number, person in enumerate(_texts(study["ids_all"]), 1)}
        met = np.zeros((len(place) + 1,) * 2, dtype=bool)
        for week, (ids, matrix) in enumerate(zip(study["ids"].ravel(), study["W"].ravel(), strict=True)):
            if (FIRST_WEEK + timedelta(weeks=week)).isoformat().startswith(month):
                people = np.array([place[person] for person in _texts(ids)], dtype=int)
                rows, columns = matrix.nonzero()
                met[people[rows], people[columns]] = True
        labels = study["labels_all"].ravel()
    except Exception:
        # The cause is left out, since it could quote an id.
        raise InputError(f"{path} is damaged or is not the Reality Mining file. Replace or delete it.") from None
    met = np.triu(met | met.T, 1)
    active = np.union1d(*met.nonzero())
    groups = np.where(labels[active - 1] == SLOAN, "Sloan", "not Sloan")
    return from_scipy(met[np.ix_(active, active)], ids=active, labels=groups)


def _texts(cells: Array) -> list[str]:
    return [str(cell.item()) for cell in cells.ravel()]
