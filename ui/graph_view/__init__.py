"""The interactive picture of a graph. Python works out what to show, and the modules in web/ draw it on a canvas."""

from .panel import PREDICTION_CONTROLS, draw, select, show, show_groups
from .scene import Scene, classified
from .state import Store, ViewState

__all__ = [
    "PREDICTION_CONTROLS",
    "Scene",
    "Store",
    "ViewState",
    "classified",
    "draw",
    "select",
    "show",
    "show_groups",
]
