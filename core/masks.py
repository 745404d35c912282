"""Sets of nodes that are given and not drawn: ids, arrays, a column of the node table, or a dataset's own splits."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._utils.arrays import Flags
from .errors import InputError
from .graph import UNLABELLED, Graph
from .times import Backtest, usual_backtests

PUBLISHED = "published"
_WITH_VALIDATION = "+validation"
_TRAIN, _VALIDATION, _TEST, _YES, _NO, _UNUSED = range(6)
_WORDS = {
    _TRAIN: ("train", "training", "known"),
    _VALIDATION: ("val", "valid", "validation", "dev"),
    _TEST: ("test", "testing"),
    _YES: ("true", "yes", "1", "1.0"),
    _NO: ("false", "no", "0", "0.0"),
    _UNUSED: ("", "none", "unused"),
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words}


class Masks(NamedTuple):
    known: Flags
    test: Flags
    name: str


def as_masks(graph: Graph, given: Any, option: str) -> Flags:
    """Booleans, splits × nodes. A pandas object goes by its labels, and a text names a column that flags the nodes."""
    if isinstance(given, str):
        return np.isin(_column(graph, given), (_TEST, _YES))[None]
    if isinstance(given, pd.Series | pd.DataFrame):
        given = _by_id(graph, given, option)
    elif isinstance(given, list | tuple) and all(isinstance(row, pd.Series) for row in given):
        given = [_by_id(graph, row, option) for row in given]
    else:
        graph.check_order(f"masks in {option}=")
    wanted = f"{option}= must be true or false for each of the {graph.node_count:,} nodes, with a row for each split"
    try:
        values = np.atleast_2d(np.asarray(given))
        is_binary = values.dtype == bool or np.isin(values, (0, 1)).all()
    except (TypeError, ValueError):
        raise InputError(f"{wanted}. Its rows differ in length, or have gaps.") from None
    if values.ndim != 2 or values.shape[1] != graph.node_count or not len(values):
        advice = " Transpose it." if len(values) == graph.node_count else ""
        raise InputError(f"{wanted}, and its shape is {np.shape(given)}.{advice}")
    if not is_binary:
        raise InputError(f"{wanted}, and it holds other values.")
    return values.astype(bool)


def _by_id(graph: Graph, given: pd.Series | pd.DataFrame, option: str) -> Any:
    """As splits × nodes, whichever way round they are given."""
    if isinstance(given, pd.DataFrame) and len(given) != graph.node_count:
        given = given.T
    # Row numbers that are the ids count as ids, unless the user's own table may have its rows in another order.
    if not graph.order_in_doubt and set(given.index.map(str)) == set(graph.ids):
        given = given.rename(index=str)
    return graph.in_order(given, f"masks in {option}=").to_numpy().T


def named_masks(graph: Graph, splits: Any) -> Masks | None:
    """The masks that `published`, node columns or backtests stand for; None if `splits` is not text."""
    names = [splits] if isinstance(splits, str) else splits
    if not (isinstance(names, list | tuple) and names and all(isinstance(name, str) for name in names)):
        return None
    known, test = zip(*(_named(graph, name) for name in names), strict=True)
    return Masks(np.concatenate(known), np.concatenate(test), ", ".join(names))


def _named(graph: Graph, text: str) -> tuple[Flags, Flags]:
    if text not in graph.node_attributes and (backtest := Backtest.parse(text)):
        known, test = backtest.masks(graph.node_attributes, graph.labels != UNLABELLED)
        return known[None], test[None]
    name = text if text in graph.node_attributes else text.removesuffix(_WITH_VALIDATION)
    if name == PUBLISHED and graph.splits is not None:
        train, validation, test = graph.splits
    elif name == PUBLISHED and name not in graph.node_attributes:
        raise InputError(f"{graph.name} has no published splits. {_advice(graph)}")
    else:
        roles = _column(graph, name)[None]
        train, validation = np.isin(roles, (_TRAIN, _YES)), roles == _VALIDATION
        test = roles == _TEST if (roles == _TEST).any() else ~train & ~validation
    return train if name == text else train | validation, test


def _column(graph: Graph, name: str) -> np.ndarray:
    if name not in graph.node_attributes:
        raise InputError(f"{graph.name} has no node column called {name!r}. {_advice(graph)}")
    codes, distinct = pd.factorize(graph.node_attributes[name])
    roles = []
    for value in distinct:
        if (word := str(value).strip().lower()) not in _ROLES:
            raise InputError(
                f"The column {name!r} holds {str(value)!r}. "
                "A column of splits holds train, validation and test, or true and false. "
                f"For a backtest by its dates, write “{name} before 2024-01-31”."
            )
        roles.append(_ROLES[word])
    return np.array([*roles, _UNUSED])[codes]


def _advice(graph: Graph) -> str:
    choices = split_choices(graph)
    return (
        f"Its splits are {', '.join(choices)}." if choices else "Use random splits, or add a column of train and test."
    )


def split_choices(graph: Graph) -> list[str]:
    """The values of `splits=` to offer: the published splits, and each node column that is plainly a split."""
    choices = []
    if graph.splits is not None:
        choices += _spellings(PUBLISHED, has_validation=bool(graph.splits.validation.any()))
    for name in graph.node_attributes:
        with suppress(InputError):
            # A yes/no column may be anything, so only its name can tell.
            is_named_so = any(word in name.lower() for word in ("train", "known", "split"))
            if _TRAIN in (roles := _column(graph, name)) or (is_named_so and _YES in roles):
                choices += _spellings(name, has_validation=_VALIDATION in roles)
    return choices


def _spellings(name: str, *, has_validation: bool) -> list[str]:
    return [name, name + _WITH_VALIDATION] if has_validation else [name]


def backtest_choices(graph: Graph) -> list[Backtest]:
    """A backtest to offer for each node column of dates."""
    return usual_backtests(graph.node_attributes, graph.labels != UNLABELLED)


def known_mask(graph: Graph, known: Iterable[Any] | None) -> Flags:
    """The nodes that `known=` names: by id, as a boolean mask, or with None every labelled one."""
    labelled = graph.labels != UNLABELLED
    if known is None:
        return labelled
    given = known if isinstance(known, str) or hasattr(known, "__array__") else list(known)
    values = np.asarray(given)
    is_boolean = pd.api.types.infer_dtype(values.ravel()) == "boolean"
    # A 0 or a 1 for every node is a mask too: as ids, they would name two nodes again and again.
    is_binary = values.size == graph.node_count > 2 and values.dtype.kind in "iuf" and np.isin(values, (0, 1)).all()
    if is_boolean or is_binary:
        mask, *others = as_masks(graph, given, "known")
        if others:
            raise InputError(f"known= is one mask, and this has {len(others) + 1}. Choose one of its rows.")
    else:
        mask = np.zeros(graph.node_count, bool)
        mask[graph.index(values if hasattr(given, "__array__") else given)] = True
    if (unlabelled := mask & ~labelled).any():
        raise InputError(f"The node {graph.ids[unlabelled.argmax()]!r} has no label, so it cannot be a known node.")
    return mask
