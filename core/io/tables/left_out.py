"""The parts of the files that the graph does not use, each with its reason."""

from typing import NamedTuple

from ..._utils.arrays import Integers

WHOLE = "all of it"
UNEXPLAINED = "the reader lost them, which is a fault of AssortLab"


class LeftOut(NamedTuple):
    file: str
    what: str
    """Such as "lines 1 to 3" or "the column 'x'"."""
    reason: str
    rows: int = 0
    is_routine: bool = False
    """Whether it is only listed, as a README is, and needs no note."""

    @staticmethod
    def of_rows(file: str, unit: str, lines: Integers, reason: str, *, is_routine: bool = False) -> "LeftOut":
        first, last, count = lines[0], lines[-1], len(lines)
        if count == 1:
            what = f"{unit} {first}"
        elif last - first + 1 == count:
            what = f"{unit}s {first} to {last}"
        else:
            what = f"{count:,} {unit}s from {unit} {first} on"
        return LeftOut(file, what, reason, count, is_routine)

    @property
    def sentence(self) -> str:
        if self.what == WHOLE:
            return f"{self.file} was not used: {self.reason}."
        return f"{self.file}: left out {self.what}: {self.reason}."
