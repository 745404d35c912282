"""Columns of dates, years or time steps, and the backtests that divide the nodes by one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._utils.arrays import Array, Flags, Floats
from .errors import InputError, listed, quoted
from .node_features import typed

_SECONDS_A_DAY = 86_400
_LEAST_UNIX_TIME = 1e8
"""In 1973. Smaller numbers are years or steps."""
_BACKTEST = re.compile(r"(.+?) before (.+?)(?: until (.+))?")
_TIME_TITLE = re.compile(r"(?i)(.*[\W_])?(year|month|week|day|date|time|timestamp|timestep|step|period)")
_USUALLY_KNOWN = 0.7


class Times:
    """A column's moments, as numbers that sort, with NaN for a gap."""

    def __init__(self, column: Array, title: str) -> None:
        """`title` names the column in messages, as in "The column 'joined'"."""
        kind, values = typed(column)
        if values.dtype == object or np.isnan(values).all():
            raise InputError(f"{title} holds neither dates nor numbers. Write its dates as 2024-01-31.")
        self.values: Floats = values
        self._title, self._are_dates = title, kind == "date"

    def moment(self, text: str) -> float:
        """A date, or for a column of numbers a number, on the scale of `values`."""
        number = pd.to_numeric(text, errors="coerce")
        if not self._are_dates and np.isfinite(number):
            return float(number)
        date = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if pd.isna(date):
            form = "a date such as 2024-01-31" if self._are_dates else "a number"
            raise InputError(f"{self._title} cannot be compared with {quoted(text)}. Give {form}.")
        days = date.timestamp() / _SECONDS_A_DAY
        return days if self._are_dates else days * self._unix_day(text)

    def _unix_day(self, text: str) -> float:
        """A day in the column's unit, which is seconds, or a thousandth, millionth or billionth of them."""
        typical = np.nanmedian(self.values)
        if typical < _LEAST_UNIX_TIME:
            raise InputError(f"{self._title} holds numbers such as {typical:.12g}, so give a number and not {text}.")
        return _SECONDS_A_DAY * 1000 ** int(np.log10(typical / _LEAST_UNIX_TIME) // 3)

    def text(self, value: float | np.floating) -> str:
        """A moment as `moment` reads it; for dates, its day."""
        return str(np.datetime64(int(value // 1), "D")) if self._are_dates else f"{value:.15g}"


class Backtest(NamedTuple):
    """The nodes from before a moment are known, and those from then on are tested, up to `until` if it is given."""

    column: str
    before: str
    until: str | None = None

    @staticmethod
    def parse(text: str) -> "Backtest | None":
        """From the form that `splits=` takes. None for any other text."""
        found = _BACKTEST.fullmatch(text.strip())
        return Backtest(*found.groups()) if found else None

    def __str__(self) -> str:
        return f"{self.column} before {self.before}" + (f" until {self.until}" if self.until else "")

    @property
    def title(self) -> str:
        """For captions."""
        until = f", tested until {self.until}" if self.until else ""
        return f"backtest by {self.column}, known before {self.before}{until}"

    def masks(self, columns: Mapping[str, Array], labelled: Flags) -> tuple[Flags, Flags]:
        """The known nodes and the tested ones. A node without a date is neither."""
        alike = (name for name in columns if name.strip().casefold() == self.column.casefold())
        if (name := self.column if self.column in columns else next(alike, None)) is None:
            raise InputError(
                f"There is no node column {quoted(self.column)}. There are {listed(list(columns)) or 'none'}."
            )
        times = Times(columns[name], f"The column {quoted(name)}")
        start, end = times.moment(self.before), times.moment(self.until) if self.until else np.inf
        known, tested = times.values < start, (times.values >= start) & (times.values < end)
        dated = times.values[labelled & ~np.isnan(times.values)]
        if len(dated) and not (known[labelled].any() and tested[labelled].any()):
            purpose = "test on" if known[labelled].any() else "learn from"
            raise InputError(
                f"The backtest {quoted(self)} leaves no labelled node to {purpose}. "
                f"Their {quoted(self.column)} runs from {times.text(dated.min())} to {times.text(dated.max())}."
            )
        return known, tested


def usual_backtests(columns: Mapping[str, Array], labelled: Flags) -> list[Backtest]:
    """One for each column of dates, or of numbers with a name such as year, that tests the latest 30% or so."""
    found = []
    for name, column in columns.items():
        is_text = column.dtype == object
        if not (typed(column[labelled][:1000])[0] == "date" if is_text else _TIME_TITLE.fullmatch(name)):
            continue
        with suppress(InputError):
            times = Times(column[labelled], name)
            start = times.text(np.nanquantile(times.values, _USUALLY_KNOWN, method="higher"))
            if np.nanmin(times.values) < times.moment(start):
                found.append(Backtest(name, start))
    return found
