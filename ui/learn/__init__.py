"""The lesson. Each step has one idea, one control and one live picture, and uses only graphs that ship with us."""

from .frame import STEPS, show

__all__ = ["STEPS", "show"]
