"""When a change in a metric counts, and how accuracy is weighed against the others."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Tone = Literal["helps", "hurts", "unclear"]
VERBS = {"helps": "helps", "hurts": "hurts", "unclear": "brings no clear gain"}

LEAST_GAIN = 0.004
ABOVE_GUESSING = 0.02
"""These two are shares of the errors that always naming the largest class makes, so they shrink for a rare class."""
LEAST_MACRO_F1_GAIN = 0.02
LEAST_AUC_CHANGE = 0.02
OUTWEIGHS = 10
"""Macro-F1 overrules accuracy if it moves this many times as far."""
FEWEST_SPLITS = 6
"""With fewer, the interval rests on too rough a guess at the spread."""
MACRO_F1 = "macro-F1, which counts every class alike,"


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    sentence: str
    notes: tuple[str, ...] = ()
    """The evidence, the likely cause, and whether other labelled shares give another answer."""

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.notes])


class Change(NamedTuple):
    """A metric without and with reweighting. `clear` is whether the evidence rules out chance."""

    before: float
    after: float
    clear: bool = True

    @property
    def size(self) -> float:
        return abs(self.after - self.before)

    def direction(self, least: float) -> int:
        if not (self.clear and self.size >= least and self.size > 0):
            return 0
        return 1 if self.after > self.before else -1

    @property
    def span(self) -> str:
        digits = 2 if self.size >= 0.02 else 3 if self.size >= 0.001 else 4
        return f"from {self.before:.{digits}f} to {self.after:.{digits}f}"

    @property
    def verb(self) -> str:
        return "rises" if self.after > self.before else "falls"

    @property
    def unclear(self) -> str:
        return f"shows no clear change ({self.before:.3f} before, {self.after:.3f} after)"

    def __str__(self) -> str:
        return f"{self.verb} {self.span}"


def collapsed(top_share: float, majority: float) -> bool:
    """Whether the predictions pile into one class.

    That class gets twice the largest class's true share, or the others get under a third of their true share.
    """
    return bool(1 - top_share < (1 - majority) / 3 or top_share >= max(2 * majority, majority + 0.2))


def beats_guessing(accuracy: float, macro_f1: float, *, majority: float, classes: float) -> bool:
    """Whether accuracy is clearly above a guess's, or macro-F1 is a quarter of the way from 1 / classes to 1."""
    return bool(accuracy >= majority + ABOVE_GUESSING * (1 - majority) or macro_f1 >= (1 + 3 / classes) / 4)


def judge(
    accuracy: Change,
    macro_f1: Change,
    *,
    majority: float,
    classes: float,
    auc: Change | None = None,
    subject: str = "accuracy",
) -> tuple[Tone, str]:
    """Weigh accuracy, which a rare class hardly moves, against macro-F1. The text is a clause about `subject`."""
    overall, by_class = accuracy.direction(LEAST_GAIN * (1 - majority)), macro_f1.direction(LEAST_MACRO_F1_GAIN)
    clause = f"{subject} {accuracy if overall else accuracy.unclear}"
    direction = overall
    if by_class and (not overall or macro_f1.size >= OUTWEIGHS * accuracy.size):
        direction, clause = by_class, f"{MACRO_F1} {macro_f1}, while {clause}"
    elif by_class == -overall != 0:
        direction, clause = 0, f"{clause}, while {MACRO_F1} {macro_f1}"
    if direction < 0:
        return "hurts", clause

    auc_falls = auc is not None and auc.direction(LEAST_AUC_CHANGE) < 0
    is_useful = beats_guessing(accuracy.after, macro_f1.after, majority=majority, classes=classes)
    if not is_useful and accuracy.after > accuracy.before and (overall or auc_falls):
        clause = f"{subject} only goes {accuracy.span}, where always naming the largest class scores {majority:.3f}"
        loss = f"AUC {auc}" if auc_falls else f"{MACRO_F1} {macro_f1}" if by_class < 0 else ""
        return ("hurts", f"{clause}, and {loss}") if loss else ("unclear", clause)
    if auc is not None and auc.before - auc.after >= LEAST_AUC_CHANGE:
        # A fall that may be chance is enough to withhold "helps", and too little for "hurts".
        if overall > 0 or by_class > 0:
            return "unclear", f"AUC {auc}, though {clause}"
        return "hurts" if auc_falls else "unclear", f"{clause}, and AUC {auc}"
    if direction > 0 and is_useful:
        return "helps", clause
    if direction > 0:
        clause += ", and neither is clearly above guessing"
    if auc is not None and auc.direction(LEAST_AUC_CHANGE) > 0:
        clause += f"; the nodes are ranked better, though: AUC {auc}"
    return "unclear", clause
