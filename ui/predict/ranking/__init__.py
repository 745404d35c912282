"""Predict's other question: more nodes of one kind."""

from .page import draw, is_wanted

__all__ = ["draw", "is_wanted"]
