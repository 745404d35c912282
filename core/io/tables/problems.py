"""Kinds of bad input that a caller can offer to mend."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..._utils.arrays import Integers
from ...errors import InputError


class Question(InputError):
    """Two readings are plausible. Setting `option` to one of `choices` settles it."""

    def __init__(self, doubt: str, option: str = "", choices: Sequence[str] = ()) -> None:
        flag = option.replace("_", "-")
        super().__init__(f"{doubt} Choose with the option {option} (--{flag})." if option else doubt)
        self.doubt, self.option, self.choices = doubt, option, tuple(choices)


class RowError(InputError):
    """Some rows cannot be read. The option `drop_bad_rows` leaves them out."""

    def __init__(self, cause: str, count: int = 0) -> None:
        rows = "it" if count == 1 else f"all {count:,} such rows"
        super().__init__(f"{cause} Or drop {rows} with the option drop_bad_rows (--drop-bad-rows)." if count else cause)
        self.cause, self.count = cause, count


class Fault(NamedTuple):
    """Rows that share a defect, described by the first of them."""

    rows: Integers
    cause: str
    remedy: str

    def refuse(self) -> RowError:
        return RowError(f"{self.cause}. {self.remedy}", len(self.rows))


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Format libraries raise all sorts of exceptions on a damaged file; each is bad input."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise InputError(f"{name} cannot be read as {kind}: {detail}. Save or export it again.") from error
