"""Options that a command accepts but would not use, as it is called. Each gets a note before the work starts."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_CLASSES = ("label", "missing", "keep_class", "bins")
_WEIGHTS = ("weight", "log_weights")
_ONLY_METHODS_READ_FEATURES = ("evaluate", "features", "homophily", "predict", "rank", "reweight", "transfer")
_ONLY_METHODS_READ_DIRECTIONS = (*_ONLY_METHODS_READ_FEATURES, "assortativity")
_PREDICT_NOTHING = ("assortativity", "evaluate", "features", "homophily", "reweight")
_OFFER_EVERY_METHOD = ("methods", "prepare", "serve")

Unused = tuple[tuple[str, ...], str]
"""The names of some options, and why they have no effect."""


def notes(args: argparse.Namespace) -> Iterator[str]:
    for names, reason in (*_of_the_graph(args), *_of_the_mode(args), *_of_plugins(args)):
        for name in names:
            if _is_given(args, name):
                yield f"--{name.replace('_', '-')} has no effect here: {reason}."


def _is_given(args: argparse.Namespace, name: str) -> bool:
    return name in args and getattr(args, name) != args.default_of(name)


def _of_the_graph(args: argparse.Namespace) -> Iterator[Unused]:
    """Reading options that shape a part of the graph which nothing goes on to read."""
    command = args.command
    if command in _ONLY_METHODS_READ_FEATURES and _is_given(args, "features") and not _reads(args, "features"):
        yield ("features",), "only methods such as auto, columns and knn use the node features"
    if command in _ONLY_METHODS_READ_DIRECTIONS and _is_given(args, "directions") and not _reads(args, "directions"):
        yield ("directions",), "only auto uses directions"
    # Columns are screened within the labelled kinds, so with features the kinds can count.
    if command in _PREDICT_NOTHING and not args.features:
        yield ("node_kind",), "it decides which unlabelled nodes are predicted, and this command predicts none"
    if command == "homophily":
        yield _WEIGHTS, "homophily counts neighbours, whatever their edges weigh"
        yield ("drop_unlabelled",), "only labelled nodes are counted anyway"
    if command == "assortativity" and args.columns:
        yield ("features",), "--columns measures every column"
    writes_classes = command == "reweight" and (args.output or _reads(args, "labels"))
    if command in ("features", "reweight") and not (args.drop_unlabelled or writes_classes):
        yield _CLASSES, "the result does not depend on the classes"


def _of_the_mode(args: argparse.Namespace) -> Iterator[Unused]:
    """Options that go with a part of the command that was not asked for."""
    command = args.command
    if command == "assortativity" and not args.shuffles:
        yield ("seed",), "only --shuffles draws at random"
    if command == "assortativity" and args.relations:
        yield ("score", "features"), "--relations measures the ties as they were given"
    if command == "evaluate" and args.splits and not any(name.startswith("published") for name in args.splits):
        yield ("runs",) if (args.runs or 0) >= len(args.splits) else (), "each of --splits is run once"
    if command == "predict" and args.no_estimate:
        yield ("enough",), "--no-estimate holds out no labels"
    if command == "rank" and args.classifier == "rwr" and args.sought is None and args.sets:
        yield ("seed",), "a random walk's visits are worked out, not drawn"
    if command == "suggest" and args.random:
        yield ("score", "features", "directions", *_WEIGHTS), "--random draws its sample without a model"
    if command == "sweep" and not (args.table or args.ranks):
        yield ("metric",), "it goes with --table or --ranks"
    if command == "projects" and args.save:
        yield ("format", "output"), "--save prints no table"


def _of_plugins(args: argparse.Namespace) -> Iterator[Unused]:
    if not args.plugin or args.command in _OFFER_EVERY_METHOD:
        return
    from ..plugins import method_names
    from ..scores.registry import SCORES

    measures_every_score = args.command == "assortativity" and not (args.score or args.columns or args.relations)
    texts = list(SCORES.all()) if measures_every_score else _method_texts(args)
    for path in args.plugin:
        if not any(name in text for name in method_names(path) for text in texts):
            yield ("plugin",), f"none of the methods of {Path(path).name} is asked for"


def _method_texts(args: argparse.Namespace) -> list[str]:
    given: list[Any] = [getattr(args, name, None) or [] for name in ("score", "classifier", "baseline")]
    if args.command == "sweep" and Path(args.study).is_file():
        given.append(Path(args.study).read_text("utf-8", "replace"))
    return [text for value in given for text in ([value] if isinstance(value, str) else value)]


def _reads(args: argparse.Namespace, part: str) -> bool:
    """Whether a method that is asked for may read the features, the directions or the labels. A plugin's may."""
    from ..classifiers.registry import CLASSIFIERS
    from ..scores.registry import SCORES

    words = set(re.findall(r"[\w-]+", " ".join(_method_texts(args)).lower()))
    for name, classifier in CLASSIFIERS.all().items():
        reads = classifier.weighs_evidence or (part == "features" and classifier.needs_features)
        if name.lower() in words and (reads or not CLASSIFIERS.is_built_in(classifier)):
            return True
    for name, score in SCORES.all().items():
        reads = {"features": score.needs_features or bool(score.choose), "labels": score.uses_labels}.get(part, False)
        if name.lower() in words and (reads or not SCORES.is_built_in(score)):
            return True
    return False
