"""How every guess is made.

A rule is a function of a case. It gives None if it does not apply, and otherwise its answer with the evidence. Where it
sees that only the user can tell, it gives the question instead.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from ...errors import InputError

Case = TypeVar("Case")
Answer = TypeVar("Answer")


class Finding(NamedTuple, Generic[Answer]):
    answer: Answer
    evidence: str
    """For the report. It continues a sentence that ends in "since"."""


class Guess(Generic[Case, Answer]):
    """Ranks of rules, from the surest down. `ask` makes the question; without it there must always be an answer."""

    def __init__(
        self,
        *ranks: Sequence[Callable[[Case], Finding[Answer] | InputError | None]],
        ask: Callable[[Case], InputError] | None = None,
    ) -> None:
        self.ranks, self._ask = ranks, ask

    def decide(self, case: Case) -> Finding[Answer]:
        """The first rank in which any rule applies decides. Asks if its rules disagree, or if no rule applies."""
        findings: list[Finding[Answer]] = []
        for rank in self.ranks:
            for rule in rank:
                if isinstance(found := rule(case), InputError):
                    raise found
                if found is not None:
                    findings.append(found)
            if findings:
                break
        if findings and all(each.answer == findings[0].answer for each in findings):
            return findings[0]
        assert self._ask is not None
        raise self._ask(case)
