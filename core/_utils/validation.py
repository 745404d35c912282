"""The numbers that a user sets: how they are checked, and how a labelled ratio is written."""

from numbers import Integral, Real

from ..errors import InputError


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"The {name} must be a whole number from {least}, not {value!r}.")


def check_ratio(ratio: object) -> None:
    if not isinstance(ratio, Real) or not 0 < float(ratio) < 1:
        raise InputError(f"A labelled ratio must lie between 0 and 1, such as 0.35, not {ratio!r}.")


def percent(ratio: float) -> str:
    """A labelled ratio as it is written everywhere: 0.125 is 12.5%."""
    return f"{100 * ratio:.6g}%"
