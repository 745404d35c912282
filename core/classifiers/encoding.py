"""From a graph's node features to matrices that models can take. No label is involved."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Array, Floats
from .._utils.stopping import checkpoint
from ..errors import InputError
from ..graph import Graph
from ..node_features import NodeFeatures
from .linalg import one_blas_thread

PLAIN_COLUMNS = 100
"""Trees take up to this many encoded columns as they are, and the others by their leading components."""
_COMPONENTS = 10
_HEAVY_KURTOSIS = 6
_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]+"
"""Chinese and Japanese put no spaces between words, so each of their characters counts as one."""


class _Block(NamedTuple):
    values: Any
    """Nodes × columns, dense or sparse."""
    names: list[str]
    """For each column, the user's column that it came from."""
    words: bool = False
    """Whether the values are TF-IDF weights, with rows of unit length."""

    def select(self, keep: Array) -> "_Block":
        places = np.flatnonzero(keep)
        return self if keep.all() else _Block(self.values[:, places], [self.names[i] for i in places], self.words)


class Encoded(NamedTuple):
    matrix: Any
    """Nodes × encoded columns on comparable scales, in float32: sparse if there are words or many categories."""
    names: list[str]
    """For each column of `matrix`, the user's column that it came from."""
    compact: Floats
    """A narrow, dense form of `matrix`, for trees."""
    loadings: sparse.csr_array
    """Compact columns × encoded columns: the share that each of the second has in each of the first."""

    @property
    def compact_names(self) -> list[str]:
        return [self.names[column] for column in self.loadings.argmax(axis=1).ravel()]


def encode(graph: Graph) -> Encoded:
    """The features on scales that suit our own models, whatever their units."""
    features = _features_of(graph)
    return graph.derived("encoded", lambda: _encoded(features))


def unscaled(graph: Graph) -> Any:
    """The features for a user's own estimator: numbers as they are, with the mean in each gap, and the rest encoded."""
    from sklearn.impute import SimpleImputer

    features = _features_of(graph)
    imputer = SimpleImputer(add_indicator=True, keep_empty_features=True)
    numbers = [block.values for block in _numbers(features)]
    filled = [values if sparse.issparse(values) else imputer.fit_transform(values) for values in numbers]
    return _side_by_side([*filled, *(block.values for block in _categories_and_texts(features))])


def encoded_width(graph: Graph) -> int:
    """A guess at the number of encoded columns, for estimates of cost."""
    if graph.features is None:
        return 0
    kinds = list(graph.features.kinds.values())
    return graph.features.width + 10 * kinds.count("category") + 2000 * kinds.count("text")


def dense(values: Any) -> Floats:
    return values.toarray() if sparse.issparse(values) else values


def _features_of(graph: Graph) -> NodeFeatures:
    if graph.features is None:
        raise InputError(
            "This method needs node features, and the graph has none. Choose node columns to use: on the Data page, "
            'with features="all" or with --features all.'
        )
    return graph.features


def _side_by_side(parts: list[Any]) -> Any:
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    return parts[0] if len(parts) == 1 else np.hstack(parts)


def _numbers(features: NodeFeatures) -> Iterator[_Block]:
    """Numbers, dates and yes/no, with NaN for gaps."""
    if names := [name for name, kind in features.kinds.items() if kind not in ("category", "text")]:
        yield _Block(np.array([features.columns[name] for name in names]).T, names)
    if features.matrix is not None:
        yield _Block(features.matrix, [f"feature {column}" for column in range(features.matrix.shape[1])])


def _categories_and_texts(features: NodeFeatures) -> Iterator[_Block]:
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.preprocessing import OneHotEncoder

    # Hashing needs no vocabulary, so that a long column can be read in parts and stopped between them.
    counter = HashingVectorizer(token_pattern=_WORD, alternate_sign=False, norm=None, dtype=np.float32)
    for name, kind in features.kinds.items():
        checkpoint()
        values = features.columns[name]
        if kind == "category":
            counts = OneHotEncoder(dtype=np.float32).fit_transform(values[:, None])
        elif kind == "text":
            texts = ([text or "" for text in values[part]] for part in parallel.slices(len(values), 5000))
            counts = sparse.vstack(parallel.run(counter.transform, texts))
        else:
            continue
        # What occurs at one node only cannot carry over to another.
        counts = sparse.csr_array(counts)[:, np.bincount(counts.indices, minlength=counts.shape[1]) > 1]
        names = [name] * counts.shape[1]
        yield _Block(_tf_idf(counts), names, words=True) if kind == "text" and names else _Block(counts, names)


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    from sklearn.feature_extraction.text import TfidfTransformer

    return sparse.csr_array(TfidfTransformer().fit_transform(counts), dtype=np.float32)


def _standardised(column: Floats) -> Floats:
    """Mean 0, which gaps get too, and variance 1. Heavy tails, as of counts and money, are first ranked away."""
    from scipy.special import ndtri

    checkpoint()
    present, answer = np.isfinite(column), np.zeros(len(column), np.float32)
    values = column[present].astype(float)
    if not len(values) or (low := values.min()) == (high := values.max()):
        return answer
    if np.all((values == low) | (values == high)):
        # Not by its deviation, which would let a rare "yes" outweigh every other column.
        values = 2.0 * (values == high)
        answer[present] = values - values.mean()
        return answer
    values /= max(-low, high)
    values -= values.mean()
    if np.mean(np.square(squares := np.square(values))) > _HEAVY_KURTOSIS * squares.mean() ** 2:
        values = ndtri((pd.Series(column[present]).rank().to_numpy() - 0.5) / len(values))
    answer[present] = (values - values.mean()) / values.std()
    return answer


def _damped(counts: sparse.csr_array) -> sparse.csr_array:
    """log₂(1 + x), with x in units of its column's geometric mean: a word's tenth use says less than its first."""
    logs, column = np.log2(np.abs(counts.data), dtype=float), counts.indices
    logs -= (np.bincount(column, logs) / np.maximum(np.bincount(column), 1))[column]
    return sparse.csr_array((np.copysign(np.logaddexp2(0, logs), counts.data), column, counts.indptr), counts.shape)


def _scaled_numbers(block: _Block) -> Iterator[_Block]:
    """Many columns that are mostly 0 or 1 are taken for word counts, however they were stored."""
    filled, ones = (block.values != 0).sum(axis=0), (block.values == 1).sum(axis=0)
    is_word = filled - ones < block.values.shape[0] / 2
    is_word &= is_word.sum() > PLAIN_COLUMNS
    if is_word.any():
        words = block.select(is_word)
        counts = sparse.csr_array(words.values, copy=True)
        np.nan_to_num(counts.data, copy=False, posinf=0, neginf=0)
        counts.eliminate_zeros()
        yield _Block(_tf_idf(_damped(counts)), words.names, words=True)
    if not is_word.all():
        others = block.select(~is_word)
        values = dense(others.values)
        yield _Block(np.column_stack([_standardised(column) for column in values.T]), others.names)
        gaps = np.isnan(values)
        gapped = _Block(gaps, others.names).select(gaps.sum(axis=0) > 0)
        yield gapped._replace(values=gapped.values * np.float32(2))


def total_variance(values: Any) -> float:
    """The sum of the columns' variances."""
    checkpoint()
    if not sparse.issparse(values):
        return float(sum(part.var(axis=0, dtype=float).sum() for part in np.array_split(values, 8, axis=1)))
    means = values.mean(axis=0, dtype=float)
    return max(float(np.square(values.data, dtype=float).sum() / values.shape[0] - means @ means), 0)


def _encoded(features: NodeFeatures) -> Encoded:
    blocks = [scaled for block in _numbers(features) for scaled in _scaled_numbers(block)]
    blocks += [block._replace(values=block.values * np.float32(2**0.5)) for block in _categories_and_texts(features)]
    blocks.sort(key=lambda block: (block.words, len(block.names)))
    # Words share their variance among thousands of columns, so a few plain columns must not crowd them out.
    plain_variance = sum(total_variance(block.values) for block in blocks if not block.words)
    word_scale = np.float32(np.sqrt(max(2 * plain_variance, 1)))
    plain, wide, names = [], [], []
    for block in blocks:
        names += block.names
        if block.words or len(names) > PLAIN_COLUMNS:
            wide.append(block.values * word_scale if block.words else block.values)
        else:
            plain.append(dense(block.values))
    if not names:  # Each category and word occurred once.
        plain, names = [np.zeros((blocks[0].values.shape[0], 1), np.float32)], list(features.kinds)[:1]
    matrix, width = _side_by_side(plain + wide), sum(part.shape[1] for part in plain)
    loadings = sparse.eye_array(width, len(names), format="csr")
    if width == len(names):
        return Encoded(dense(matrix), names, dense(matrix), loadings)
    summary, shares = _summary(_side_by_side(wide))
    shares = sparse.csr_array(np.pad(shares, ((0, 0), (width, 0))))
    return Encoded(matrix, names, np.hstack([*plain, summary]), sparse.vstack([loadings, shares], format="csr"))


def _summary(wide: Any) -> tuple[Floats, Floats]:
    """The leading components of many columns and how many of them each node fills; and the columns' shares in those."""
    from sklearn.utils.extmath import randomized_svd

    with one_blas_thread():
        left, _, right = parallel.abandonable(lambda: randomized_svd(wide, _COMPONENTS, n_iter=3, random_state=0))
    filled = wide != 0
    summary = np.column_stack([_standardised(column) for column in (*left.T, np.log1p(filled.sum(axis=1)))])
    return summary, np.vstack([right**2, filled.sum(axis=0) / max(filled.sum(), 1)])
