"""ReFeX features, and the classifiers built on them."""

from . import classifier as classifier
