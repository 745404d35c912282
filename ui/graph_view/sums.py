"""The sums in a node's card: each term for each class, and the totals that lead from them to the probabilities."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import assortlab as al

Row = dict[str, Any]
_NEGLIGIBLE = 0.0005
LOG_ODDS_RULE = "Each 0.7 more in the sum makes a class twice as likely."


@dataclass(frozen=True)
class ClassColumns:
    """The few classes that have a column. In a row of shares, one more column adds up the others."""

    classes: tuple[str, ...]
    shown: list[int]
    with_others: bool = True

    @property
    def for_log_odds(self) -> "ClassColumns":
        """Without the column of the others, since the log odds of several classes cannot be added up."""
        return replace(self, with_others=False)

    @property
    def titles(self) -> list[str]:
        titles = [self.classes[code] for code in self.shown]
        return [*titles, "Others"] if self._has_others else titles

    @property
    def _has_others(self) -> bool:
        return self.with_others and len(self.shown) < len(self.classes)

    def shares(self, values: NDArray[np.floating]) -> list[str]:
        others = [np.delete(values, self.shown).sum()] if self._has_others else []
        return [f"{value:z.1%}" for value in (*values[self.shown], *others)]

    def log_odds(self, values: NDArray[np.floating]) -> list[str]:
        """Centred on 0, which changes no probability."""
        return list(map(_signed, (values - values.mean())[self.shown]))

    def sum_of_log_odds(self, terms: NDArray[np.floating]) -> Row:
        return _row("Sum of the log odds", self.log_odds(terms.sum(axis=0)))


def _signed(value: float) -> str:
    return (f"{value:+z.2f}" if abs(value) < 100 else f"{value:+.3g}").replace("-", "−")


def _row(name: str, cells: list[str], about: str = "") -> Row:
    return {"name": name, "cells": cells, "about": about}


def votes(terms: al.explain.Terms, columns: ClassColumns, listed: int) -> tuple[list[list[str]], list[Row]]:
    """The cells of the first `listed` neighbours, and the rows under them."""
    if not terms.step_size:
        start = columns.shares(terms.earlier)
        silent = [columns.shares(0 * terms.earlier)] * min(listed, len(terms.neighbours))
        return silent, [_row("The starting guess", start), _row("Probability", start)]
    cells = columns.log_odds if terms.in_log_odds else columns.shares
    totals = []
    if len(rest := terms.contributions[listed:]):
        totals.append(_row(f"{len(rest):,} more neighbours", cells(rest.sum(axis=0))))
    if terms.in_log_odds:
        if np.ptp(terms.bias) > _NEGLIGIBLE:
            totals.append(_row("How common each class is", cells(terms.bias)))
        totals.append(columns.sum_of_log_odds(np.vstack([terms.contributions, terms.bias])))
    elif terms.bias.any():
        totals.append(_row("The starting guess, as no neighbour votes", cells(terms.bias)))
    if terms.step_size < 1:
        about = "A step moves a node only part of the way from what it believed to what its neighbours say."
        totals += [
            _row(f"These votes, counting {terms.step_size:.1%}", columns.shares(terms.reading), about),
            _row(f"Its own earlier estimate, counting {1 - terms.step_size:.1%}", columns.shares(terms.earlier), about),
        ]
    totals.append(_row("Probability", columns.shares(terms.probabilities)))
    return [cells(vote) for vote in terms.contributions[:listed]], totals


def evidence(
    terms: pd.DataFrame, meanings: dict[str, str], probabilities: NDArray[np.floating], columns: ClassColumns
) -> Row:
    """The table of what each kind of evidence told `auto`, in log odds, the strongest first."""
    columns, spread = columns.for_log_odds, terms.max(axis=1) - terms.min(axis=1)
    informative = terms.loc[spread[spread > _NEGLIGIBLE].sort_values(ascending=False).index]
    return {
        "columns": ["Evidence", *columns.titles],
        "rule": LOG_ODDS_RULE,
        "rows": [
            _row(name, columns.log_odds(values), meanings.get(name, ""))
            for name, values in zip(informative.index, informative.to_numpy(), strict=True)
        ],
        "totals": [
            columns.sum_of_log_odds(terms.to_numpy()),
            _row("Probability", columns.shares(probabilities)),
        ],
    }
