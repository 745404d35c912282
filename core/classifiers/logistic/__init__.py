"""Logistic regression: its solver, the plain model and LogForest."""
