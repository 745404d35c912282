"""A paper's claim, and what our numbers say of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Finding: TypeAlias = Literal["holds", "partly", "fails", "open"]


@dataclass(frozen=True)
class Claim:
    statement: str
    finding: Finding
    """`open` while some of the evidence is missing."""
    brief: str
    """The main figure, in a sentence."""
    detail: str = ""

    @property
    def verdict(self) -> str:
        verdicts = {"holds": "Holds", "partly": "Holds in part", "fails": "Does not hold in general"}
        return verdicts.get(self.finding, "No verdict yet")

    @property
    def evidence(self) -> str:
        return f"{self.brief} {self.detail}".strip()
