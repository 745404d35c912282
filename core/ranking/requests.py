"""`rank` and `find`: from a class, a list of examples or many sets to rankings."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Array, Flags
from .._utils.validation import check_whole
from ..errors import InputError, counted, listed, quoted
from ..evaluation.prediction import Known, keeping
from ..graph import Graph
from ..scores.reweighting import reweight
from ..scores.setting import ScoreLike, ScoreSetting
from .examples import Examples, Nodes, of_class, of_members, of_positives, unmatched_note
from .matching import NodeFinder
from .reading import File
from .results import Ranking, check_cut
from .scoring import RANKERS, Ranker
from .sets import read_sets

GivenSets: TypeAlias = Mapping[Any, Any] | pd.DataFrame | File

MOST_ROWS = 20_000_000
"""Of one table for many sets."""
_FEW_EXAMPLES = 5


def rank(
    graph: Graph,
    sought: Any = None,
    *,
    positives: Nodes | None = None,
    sets: GivenSets | None = None,
    top: int | None = None,
    threshold: float | None = None,
    confirmed: Nodes = (),
    rejected: Nodes = (),
    known: Known = None,
    classifier: str = "auto",
    score: ScoreLike = "none",
    seed: int = 0,
    progress: parallel.Progress | None = None,
) -> pd.DataFrame:
    """List the nodes that are most like some examples, best first.

    The examples are a class of the graph, `positives`, or each of many `sets`. A warning lists any ids that name no
    node, and the table's ``attrs["unmatched"]`` holds them all.

    Parameters
    ----------
    graph : Graph
    sought : str, optional
        A class. Its nodes are set against the other labelled ones, and the unlabelled nodes are ranked. With `sets`,
        the only set to rank for.
    positives : ids, boolean mask or path, optional
        Examples alone. Every other node is ranked, and the graph needs no labels.
    sets : dict, DataFrame, path or dataset name, optional
        Each set's ids by its name, or whatever `ranking.read_sets` takes. Sets may overlap.
    top : int, optional
        Keep this many rows, for each set. By default all.
    threshold : float, optional
        Keep the rows whose score is at least this.
    confirmed, rejected : ids or path, optional
        Candidates that you have checked. They leave the list, and teach it.
    known : ids or boolean mask, optional
        For a class, the nodes whose labels may be used; by default all that have one.
    classifier : {"auto", "rwr"}, default "auto"
        "rwr" is a random walk with restart.
    score : str or callable, default "none"
        Reweights the edges first; see `reweight`.
    seed : int, default 0
        Fixes every random choice.
    progress : callable, optional
        Called with the sets done and the sets in all.

    Returns
    -------
    DataFrame
        With `sets`, first the `set`. Then `node` and, if the graph has them, its name; `rank`, from 1; `score`;
        `reasons`; and the graph's own node columns. For a class the score is its probability. For examples alone it
        is the log odds that such a node is among the examples, which can be compared between sets.

    See Also
    --------
    assortlab.ranking.find : The same ranking as an object, which `ranking.assess` can judge.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> al.rank(karate, positives=["4", "5", "6"], top=3)["node"].sort_values().tolist()
    ['0', '10', '16']
    >>> al.rank(karate, sets={"one": ["4", "5"], "other": ["23", "25"]}, top=2)["set"].tolist()
    ['one', 'one', 'other', 'other']
    """
    check_cut(top, threshold)
    options: dict[str, Any] = {"classifier": classifier, "score": score, "seed": seed}
    if sets is not None and sought is None:
        checks = [isinstance(given, tuple | list) and not given for given in (confirmed, rejected)]
        if positives is not None or known is not None or not all(checks):
            raise InputError("Many sets take no positives, known, confirmed or rejected nodes. Name one set to check.")
        table, notes = _rank_sets(graph, sets, (top, threshold), progress, **options)
    else:
        options |= {"positives": positives, "sets": sets, "confirmed": confirmed, "rejected": rejected, "known": known}
        found = find(graph, sought, **options)
        table, notes = found.table(top, threshold), found.notes()
        if sets is not None:
            table = _with_set(table, found.examples.name)
        table.attrs["unmatched"] = list(found.unmatched)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return table


def find(
    graph: Graph,
    sought: Any = None,
    *,
    positives: Nodes | None = None,
    sets: GivenSets | None = None,
    confirmed: Nodes = (),
    rejected: Nodes = (),
    known: Known = None,
    classifier: str = "auto",
    score: ScoreLike = "none",
    seed: int = 0,
) -> Ranking:
    """As `rank` for one kind of node, but as an object from which lists of any length are cut.

    Parameters
    ----------
    graph, sought, positives, sets, confirmed, rejected, known, classifier, score, seed
        As for `rank`. With `sets`, `sought` must name one of them.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> import assortlab as al
    >>> found = al.ranking.find(al.load("karate"), positives=["4", "5", "6", "ninety"], rejected=["0"])
    >>> len(found.order), found.unmatched
    (30, ('ninety',))
    """
    ranker, setting = _method(graph, classifier, score, seed)
    if (sought is None) == (positives is None) or (positives is not None and sets is not None):
        choice = f", such as {quoted(graph.classes[0])}," if graph.classes else ""
        raise InputError(f"Say what to find more of: give either a class{choice} or positives, or sets.")
    if known is not None and (positives is not None or sets is not None):
        raise InputError("The option known hides some of a class's labels, so it goes with a class.")
    graph = keeping(graph, known)
    if positives is not None:
        examples = of_positives(graph, positives)
    else:
        examples = of_class(graph, sought) if sets is None else _of_set(graph, sets, str(sought))
    examples = examples.with_checks(graph, confirmed, rejected)
    return _ranked(graph, reweight(graph, setting), examples, ranker, setting, seed)


def _method(graph: Graph, classifier: str, score: ScoreLike, seed: int) -> tuple[Ranker, ScoreSetting]:
    check_whole("seed", seed, 0)
    if not isinstance(classifier, str) or classifier not in RANKERS:
        raise InputError(f"A ranking is made by {listed(list(RANKERS), 'or')}, not by {quoted(classifier)}.")
    setting = ScoreSetting.parse(score, graph).resolved(graph)
    if setting.score(graph).uses_labels or graph.labels_seen is not None:
        raise InputError("A score that learns from the labels cannot be used for ranking. Choose one that does not.")
    return RANKERS[classifier], setting


def _of_set(graph: Graph, sets: GivenSets, name: str) -> Examples:
    members, notes = read_sets(graph, sets)
    if name not in members:
        alike = [other for other in members if name.casefold() in other.casefold()] or list(members)
        raise InputError(f"There is no set {quoted(name)}. There are {listed(alike)}.")
    return replace(of_positives(graph, members[name]), name=name, notes=tuple(notes))


def _ranked(graph: Graph, after: Graph, examples: Examples, ranker: Ranker, score: ScoreSetting, seed: int) -> Ranking:
    if not ranker.uses_features:
        graph = graph.with_features(None)
    elif graph.features is not None and examples.positives_only:
        features = graph.features
        marks = [name for name, values in features.columns.items() if _marks_the_examples(values, examples.members)]
        if marks:
            kept = [name for name in features.columns if name not in marks]
            graph = graph.reordered(graph.ids).with_features(kept, matrix=features.matrix)
            # A score that goes by the features would otherwise have joined the examples by their mark.
            after = reweight(graph, score)
            note = f"Left out {listed(marks)}, whose values mark the examples and hardly any other node."
            examples = replace(examples, notes=(*examples.notes, note))
    return Ranking(graph, examples, ranker, score, seed, after, ranker.score(after, examples, seed))


def _marks_the_examples(values: Array, members: Flags) -> bool:
    """Whether the column singles out the examples, as one filled in afterwards would. It could find nothing new."""
    own, blank = values[members], pd.isna(values)
    if values.dtype == object:
        alike = pd.Series(values).isin(own).to_numpy() & (2 * len(set(own)) <= len(own))
    else:
        filled = own[~blank[members]]
        alike = (values >= filled.min(initial=np.inf)) & (values <= filled.max(initial=-np.inf))
        alike |= blank & blank[members].any()
    return bool(len(own) >= _FEW_EXAMPLES and alike[members].all() and 10 * np.sum(alike & ~members) <= len(own))


def _with_set(table: pd.DataFrame, name: str) -> pd.DataFrame:
    table = table.rename(columns={"set": "set (input)"})
    table.insert(0, "set", pd.Series(name, table.index, dtype="str"))
    return table


def _rank_sets(
    graph: Graph,
    sets: GivenSets,
    cut: tuple[int | None, float | None],
    progress: parallel.Progress | None,
    *,
    classifier: str,
    score: ScoreLike,
    seed: int,
) -> tuple[pd.DataFrame, list[str]]:
    ranker, setting = _method(graph, classifier, score, seed)
    (members, notes), finder = read_sets(graph, sets), NodeFinder(graph)
    matched = {name: finder.match(ids) for name, ids in members.items()}
    unmatched = tuple(dict.fromkeys(node for found in matched.values() for node in found.unmatched))
    names = [name for name, found in matched.items() if len(found.nodes)]
    if not names:
        raise InputError(f"No set holds a node of the graph, whose ids are like {listed(graph.ids[:3])}.")
    if cut[1] is None and len(names) * min(cut[0] or graph.node_count, graph.node_count) > MOST_ROWS:
        size = f"{len(names):,} sets on {graph.node_count:,} nodes"
        raise InputError(f"{size} would give over {MOST_ROWS:,} rows. Keep the best of each with top (--top).")
    after = reweight(graph, setting)

    def work(name: str) -> tuple[pd.DataFrame, tuple[str, ...]]:
        found = _ranked(graph, after, of_members(graph, name, matched[name]), ranker, setting, seed)
        return _with_set(found.table(*cut), name), tuple(f"{name}: {note}" for note in found.examples.notes)

    # The first set does the work that no example changes, which the others then share.
    parts = [work(names[0])]
    for part in parallel.stream(work, names[1:]):
        parts.append(part)
        parallel.report(progress, len(parts), len(names))
    table = pd.concat([table for table, _ in parts], ignore_index=True)
    table.attrs["unmatched"] = list(unmatched)
    notes = [*notes, *(note for _, of_set in parts for note in of_set)]
    if empty := [name for name in matched if not len(matched[name].nodes)]:
        notes.append(f"Left out {counted(len(empty), 'set')} without a node of the graph: {listed(empty)}.")
    return table, [*notes, *([unmatched_note(unmatched)] if unmatched else [])]
