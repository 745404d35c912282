"""Charts and tables that several pages draw."""

import assortlab as al

from .screen import show

__all__ = ["METRICS", "show"]

METRICS = al.export.METRIC_TITLES
