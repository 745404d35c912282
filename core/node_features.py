"""Node features: the user's own data about each node, and which columns of it are safe to learn from.

ReFeX's structural features, which are computed from the edges, are in `classifiers.refex`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import limits
from ._utils.arrays import Array, Integers, frozen
from ._utils.digests import digest
from ._utils.odd_cells import are_slips
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Kind: TypeAlias = Literal["number", "yes/no", "date", "category", "text"]

_YES_NO = {"yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0, "true": 1.0, "false": 0.0}
_BLANKS = ("", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "nat")
_DATE = r"\d{4}[-/]\d\d?[-/]\d\d?([ t].*)?|\d\d?[-/.]\d\d?[-/.]\d{4}( .*)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WORDED_DATE = rf"\d\d?[ -]{_MONTH}[ -]\d{{4}}|{_MONTH} \d\d?,? \d{{4}}"
_NAME_TITLES = ("name", "fullname", "displayname", "screenname", "username", "nodename", "nodenames", "label", "title")
_ID_TITLE = re.compile(r"(.*[\W_])?(id|uuid|guid|key|index|idx|row)|unnamed.*|", re.IGNORECASE)
_PREDICTION_TITLE = re.compile(r"(predicted|confidence|reached|unfamiliar|known|p_.*?)_*")
_SPLIT_VALUES = {"train", "training", "val", "valid", "validation", "dev", "test"}
_MOSTLY = 0.9


@dataclass(frozen=True, eq=False, kw_only=True)
class NodeFeatures:
    """The features of a graph's nodes, a row for each node. Make them with `Graph.with_features`."""

    columns: Mapping[str, Array] = field(default_factory=dict)
    """Numbers, yes/no and dates (days since 1970) as floats with NaN; categories and text as objects with None."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    matrix: Any = None
    """Features without names, such as word counts: a float32 array or CSR array."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The reason for each column that was asked for and refused."""

    @property
    def width(self) -> int:
        return len(self.columns) + (0 if self.matrix is None else self.matrix.shape[1])

    @cached_property
    def digest(self) -> str:
        matrix = self.matrix
        is_dense = isinstance(matrix, np.ndarray)
        parts = [] if matrix is None else [matrix] if is_dense else [matrix.indptr, matrix.indices, matrix.data]
        return digest([self.kinds, self.width], *self.columns.values(), *parts)

    def take(self, nodes: Integers) -> NodeFeatures:
        columns = {name: frozen(values[nodes]) for name, values in self.columns.items()}
        matrix = None if self.matrix is None else _read_only(self.matrix[nodes])
        return NodeFeatures(columns=columns, kinds=self.kinds, matrix=matrix, left_out=self.left_out)


class Screening(NamedTuple):
    """Whether a node column can be a feature. `reason` and `warning` continue a sentence that starts with its name."""

    kind: Kind
    reason: str | None
    """Why it is left out; None if it is usable."""
    warning: str | None


def select(
    attributes: Mapping[str, Array], labels: Integers, wanted: list[str] | None, matrix: Any
) -> NodeFeatures | None:
    """The usable ones of the wanted columns, or of all. Naming a column overrules the guess of an id or a leak."""
    if absent := [name for name in wanted or () if name not in attributes]:
        choices = ", ".join(map(repr, list(attributes)[:20]))
        advice = f"Choose from {choices}." if attributes else "The graph has no node columns besides its class."
        raise InputError(f"There is no node column {absent[0]!r} to use as a feature. {advice}")
    names = list(attributes) if wanted is None else wanted
    limits.check_features(len(names), len(names) * len(labels))
    columns, kinds, left_out = {}, {}, {}
    for name in names:
        kind, values = typed(attributes[name])
        reason = _objection(name, kind, values, attributes, labels, guess=wanted is None)
        if reason:
            left_out[name] = reason
        else:
            columns[name], kinds[name] = frozen(values), kind
    matrix = None if matrix is None else _checked_matrix(matrix, len(labels))
    features = NodeFeatures(columns=columns, kinds=kinds, matrix=matrix, left_out=left_out)
    return features if features.width else None


def screen(attributes: Mapping[str, Array], labels: Integers) -> dict[str, Screening]:
    from .labels import leaks

    found = {}
    for name, column in attributes.items():
        kind, values = typed(column)
        reason = _objection(name, kind, values, attributes, labels, guess=True)
        suspect = not reason and leaks.names_a_class(values, labels)
        warning = "all but names the class: leave it out unless it is known before the class is" if suspect else None
        found[name] = Screening(kind, reason, warning)
    return found


def name_column(attributes: Mapping[str, Array]) -> str | None:
    """The column of text that is called like a name, and mostly differs from node to node."""
    titles = {_title(name): name for name, values in attributes.items() if values.dtype == object}
    candidates = [*(title for title in _NAME_TITLES if title in titles), *(t for t in titles if t.endswith("name"))]
    return next((titles[title] for title in candidates if _distinct_share(attributes[titles[title]]) > 0.5), None)


def as_attribute(column: pd.Series) -> Array:
    """A copy of a DataFrame's column: numbers as floats, and all else as text, with None for no value."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(np.float64, copy=True, na_value=np.nan)
    return np.where(column.isna(), None, column.astype(str).to_numpy(object))  # type: ignore[call-overload]


def typed(column: Array) -> tuple[Kind, Array]:
    """A column's kind, and a copy of its values in that kind's form. Each distinct text is read once."""
    import pandas as pd

    if column.dtype.kind in "biuf":
        numbers = np.where(np.isfinite(column), column, np.nan).astype(np.float64)
        return "yes/no" if np.all((numbers == 0) | (numbers == 1) | np.isnan(numbers)) else "number", numbers
    codes, distinct = pd.factorize(column)
    spellings = pd.Series(distinct, dtype=object).map(str).astype(object).str.strip().str.casefold()
    texts = spellings[~spellings.isin(_BLANKS)]
    counts = np.bincount(codes[codes >= 0], minlength=len(distinct))[texts.index]
    kind, values = _read(texts, counts)
    # The last place is for the code -1, which marks a gap.
    lookup = np.full(len(distinct) + 1, None if values.dtype == object else np.nan, values.dtype)
    lookup[texts.index] = values
    return kind, lookup[codes]


def odd_cells(column: Array, values: Array) -> list[str]:
    """The texts in a column that `typed` made gaps of, although they are no usual mark for one."""
    import pandas as pd

    texts: Any = pd.unique(column[pd.isna(values) & ~pd.isna(column)]) if column.dtype == object else []
    return [text for text in map(str, texts) if text.strip().casefold() not in _BLANKS]


def _read(texts: pd.Series, counts: Integers) -> tuple[Kind, Array]:
    """The first kind that all of the distinct `texts` fit, but for some odd cells. Those become gaps."""
    readers: dict[Kind, Callable[[pd.Series], Array]] = {"yes/no": _yes_or_no, "date": _days, "number": _numbers}
    for kind, read in readers.items():
        fits = ~np.isnan(values := read(texts))
        cells = {"odd": int(counts[~fits].sum()), "fitting": int(counts[fits].sum())}
        is_varied = len(np.unique(values[fits])) > 1
        if fits.all() or (
            is_varied and are_slips(**cells, odd_values=int(np.sum(~fits)), fitting_values=int(fits.sum()))
        ):
            return kind, values
    # Words may also come as a list of their numbers.
    gaps = _spread(texts).str.count(" ").mean(), _spread(texts).str.count(r"(?<=\d)[,;|](?=\d)").mean() / 2
    is_prose = max(gaps) >= 1 and len(texts) > max(20, counts.sum() / 2)
    return "text" if is_prose else "category", texts.to_numpy(object)


def _spread(texts: pd.Series) -> pd.Series:
    """A sample from all over."""
    return texts[:: len(texts) // 1000 + 1]


def _yes_or_no(texts: pd.Series) -> Array:
    return texts.map(_YES_NO).to_numpy(float)


def _days(texts: pd.Series) -> Array:
    """Since 1970. All NaN unless one order of day and month fits more of the texts than any other."""
    import pandas as pd

    if _spread(texts).str.fullmatch(_WORDED_DATE).mean() >= 0.5:
        worded = texts.where(texts.str.fullmatch(_WORDED_DATE), "")
        return _since_1970(pd.to_datetime(worded, format="mixed", errors="coerce", utc=True))
    if not _spread(texts).str.fullmatch(_DATE).mean() >= 0.5:
        return np.full(len(texts), np.nan)
    iso = texts.where(texts.str.fullmatch(_DATE), "").str.upper().str.replace("/", "-")
    readings = [pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)]
    days_only = iso.str.replace(".", "-").str.replace(r" .*", "", regex=True)
    readings += [pd.to_datetime(days_only, format=form, errors="coerce", utc=True) for form in ("%d-%m-%Y", "%m-%d-%Y")]
    best, second, _ = sorted(readings, key=lambda reading: -reading.count())
    return np.full(len(texts), np.nan) if best.count() == second.count() else _since_1970(best)


def _since_1970(moments: pd.Series) -> Array:
    return (moments.dt.tz_localize(None).to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D")


def _numbers(texts: pd.Series) -> Array:
    """pandas keeps numbers as text because of one odd cell. Without one they are codes, as with leading zeros."""
    import pandas as pd

    nothing = np.full(len(texts), np.nan)
    if pd.to_numeric(_spread(texts), errors="coerce").isna().all() or texts.str.match(r"0\d|\d{16}").sum() > 1:
        return nothing
    values = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    return nothing if np.isfinite(values).all() else np.where(np.isfinite(values), values, np.nan)


def _title(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _distinct_share(values: Array) -> float:
    import pandas as pd

    codes, distinct = pd.factorize(values)
    return len(distinct) / max(int(np.sum(codes >= 0)), 1)


def _objection(
    name: str, kind: Kind, values: Array, attributes: Mapping[str, Array], labels: Integers, *, guess: bool
) -> str | None:
    import pandas as pd

    from .labels import leaks

    codes, distinct = pd.factorize(values)
    filled = codes >= 0
    if "predicted" in attributes and _PREDICTION_TITLE.fullmatch(name):
        return "comes from an earlier prediction"
    if len(distinct) + (not filled.all()) < 2:
        return "is the same for every node" if filled.any() else "is empty"
    if kind == "category" and len(distinct) <= len(_SPLIT_VALUES) and set(distinct) <= _SPLIT_VALUES:
        return "names a split"
    if not guess:
        return None
    if len(distinct) > _MOSTLY * filled.sum() and _holds_ids(name, kind, distinct):
        return "identifies the nodes"
    return leaks.only_where_labelled(values, labels)


def _holds_ids(name: str, kind: Kind, distinct: Array) -> bool:
    """For a column whose values hardly repeat. Ids are often handed out class by class, and so leak it."""
    if kind == "text":
        return _title(name) != "title" and (_title(name) in _NAME_TITLES or _title(name).endswith("name"))
    if kind == "number" and not np.any(distinct % 1):
        is_called_so = _ID_TITLE.fullmatch(name) or re.search("[a-z](Id|ID)$", name)
        return bool(is_called_so or np.ptp(distinct) < 1.1 * len(distinct))
    return kind == "category"


def _checked_matrix(matrix: Any, nodes: int) -> Any:
    from scipy import sparse

    is_sparse = sparse.issparse(matrix)
    matrix = matrix if is_sparse else np.asarray(matrix)
    matrix = matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or matrix.shape[0] != nodes or matrix.dtype.kind not in "biuf":
        shape = " × ".join(f"{side:,}" for side in matrix.shape)
        raise InputError(
            f"The features are {shape} of {matrix.dtype}. Give a row of numbers for each of the {nodes:,} nodes, "
            "or a DataFrame for columns of other kinds."
        )
    limits.check_features(matrix.shape[1], matrix.nnz if is_sparse else matrix.size)
    with np.errstate(over="ignore"):
        matrix = sparse.csr_array(matrix.astype(np.float32)) if is_sparse else matrix.astype(np.float32)
    values = matrix.data if is_sparse else matrix
    if np.isinf(values).any() or (is_sparse and np.isnan(values).any()):
        raise InputError("The features hold a value that is not finite. Mark a gap with NaN in a dense array.")
    return _read_only(matrix)


def _read_only(matrix: Any) -> Any:
    if isinstance(matrix, np.ndarray):
        return frozen(matrix)
    matrix.sum_duplicates()
    matrix.data.flags.writeable = False
    return matrix
