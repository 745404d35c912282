"""`auto`: several base models, stacked by how well each predicts known labels under cross-validation."""

from . import classifiers as classifiers
