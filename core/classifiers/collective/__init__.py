"""NetKit's collective classifiers."""

from . import classifier as classifier
