"""Splits, metrics, evaluation, prediction, cross-validation and verdicts."""

from .._utils.lazy import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
