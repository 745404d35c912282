"""Signs that a column was filled in after the class was known (target leakage).

A column comes as `node_features.typed` gives it: floats with NaN for a gap, or text with None.
"""

import numpy as np
import pandas as pd

from .._utils.arrays import Array, Flags, Integers
from .provenance import OTHER_KIND

_MOST_ROWS, _MOST_TEXTS = 20_000, 4000
_FEW = 5
_MOSTLY = 0.9
_MOST_PAIRS = 0.85
"""The same threshold for pairs of consecutive nodes. It is lower, since one stray node spoils two pairs."""
_BINS = 8


def only_where_labelled(values: Array, labels: Integers) -> str | None:
    """Why the column can say nothing of the unlabelled nodes, if that is so. The text continues its name."""
    values, labels = values[labels != OTHER_KIND], labels[labels != OTHER_KIND]
    codes, known = pd.factorize(values)[0], labels >= 0
    blank = codes < 0
    if _is_lacking(~blank, known, times=20):
        return "is filled only where the class is, so it cannot help with the other nodes"
    default = codes == np.bincount(codes[~known & ~blank], minlength=1).argmax()
    is_idle = any(_is_lacking(~usual, known, times=10) for usual in (default, default | blank))
    if is_idle and _tells_the_class(values[known], default[known], labels[known]):
        return (
            "tells the class among the labelled nodes but has one value for nearly all others, as if it was filled in "
            "afterwards"
        )
    return None


def _is_lacking(marked: Flags, known: Flags, *, times: int) -> bool:
    """Whether the unlabelled nodes are marked so many times less often than the labelled ones."""
    due = marked[known].mean() * np.sum(~known) if known.any() else 0
    return bool(due >= 3 and np.sum(marked[~known]) <= due / times)


def _tells_the_class(values: Array, default: Flags, labels: Integers) -> bool:
    from scipy.stats import chi2_contingency

    codes, distinct = pd.factorize(values, sort=True)
    if values.dtype != object:
        codes = codes * _BINS // max(len(distinct), _BINS)
    table = pd.crosstab(np.where(default, -2, codes), labels)
    return bool(chi2_contingency(table).pvalue < 0.01)


def names_a_class(values: Array, labels: Integers) -> bool:
    """Whether the values, their gaps or their words tell some class from all others nearly without fail."""
    # Shuffled, so that equal values are not ordered by id.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))[:_MOST_ROWS]
    values, labels, is_text = values[rows], labels[rows], values.dtype == object
    codes = pd.factorize(values, sort=True)[0]
    filled = codes >= 0
    if any(_sorts_a_class(codes[part], labels[part], ordered=not is_text) for part in (slice(None), filled)):
        return True
    return is_text and _words_name_a_class(values[filled][:_MOST_TEXTS], labels[filled][:_MOST_TEXTS])


def _sorts_a_class(codes: Integers, labels: Integers, *, ordered: bool) -> bool:
    """In the order of the values: whether members of a class follow each other, and so do the other nodes."""
    order = np.argsort(codes, kind="stable")
    codes, labels = codes[order], labels[order]
    paired = (codes[1:] == codes[:-1]) | ordered
    first, second = labels[:-1][paired], labels[1:][paired]
    sizes = np.bincount(labels)
    leading, following, both = (
        np.bincount(part, minlength=len(sizes)) for part in (first, second, first[first == second])
    )
    others = len(first) - leading
    inside = (leading >= np.maximum(_FEW, sizes / 2)) & (both >= _MOST_PAIRS * leading)
    outside = (others >= _FEW) & (following - both <= (1 - _MOST_PAIRS) * others)
    return bool(np.any(inside & outside))


def _words_name_a_class(texts: Array, labels: Integers) -> bool:
    """Words that belong to one class are sought in half of the texts, and tried on the other half."""
    words = pd.Series(texts, dtype=object).str.findall(r"[^\W\d_]+").explode().dropna()
    uses = pd.DataFrame({"row": words.index, "word": words.to_numpy(), "label": labels[words.index]}).drop_duplicates()
    half = len(texts) // 2
    sought, tried = uses[uses["row"] < half], uses[uses["row"] >= half]
    counts = sought.groupby(["word", "label"]).size()
    own = counts[(counts >= _FEW) & (counts >= _MOSTLY * counts.groupby("word").transform("sum"))].reset_index()
    for label, its in own.groupby("label")["word"]:
        said = np.isin(np.arange(half, len(texts)), tried["row"][tried["word"].isin(its)])
        member = labels[half:] == label
        enough = min(member.sum(), np.sum(~member)) >= _FEW
        if (
            enough
            and min(said[member].mean(), member[said].sum() / max(said.sum(), 1), 1 - said[~member].mean()) >= _MOSTLY
        ):
            return True
    return False


def edges_name_a_class(values: Array, source: Integers, target: Integers, labels: Integers) -> bool:
    """Whether an edge column tells if its ends share a class, or the class at one of its ends."""
    edges = np.flatnonzero((labels[source] >= 0) & (labels[target] >= 0) & (source != target))
    edges = edges[:: len(edges) // _MOST_ROWS + 1]
    values, ends = values[edges], np.array([labels[source[edges]], labels[target[edges]]])
    commonest = np.argsort(-np.bincount(ends.ravel()), kind="stable")[:_BINS]
    touching = [(ends == label).any(axis=0) for label in commonest]
    if any(names_a_class(values, told.astype(np.int16)) for told in (ends[0] == ends[1], *touching)):
        return True
    # A column with the class of each edge's target says nothing of the edges that only leave that class.
    return any(_stays_with(values, touches) for touches in touching)


def _stays_with(values: Array, touches: Flags) -> bool:
    """Whether a common value occurs nearly only on these edges, although most edges are not among them."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    total, inside = np.bincount(codes), np.bincount(codes, touches)
    common = total >= max(4 * _FEW, touches.sum() / 4)
    return bool(touches.mean() < 0.7 and np.any(common & (inside >= 0.97 * total)))
