"""What anyone but its owner gets of a project: the project as it is now.

The files are written anew from the graph. So they hold no column that was not chosen, no row or sheet that was left
out, and no label that was corrected or withdrawn.
"""

from collections.abc import Collection
from dataclasses import replace

from ..evaluation.labelling import with_added_labels
from ..graph import Graph
from ..io import Source
from .project import CHOSEN, LABEL, Contents, Project, Step
from .reading import class_column
from .rewriting import rewritten

SHARED = "shared"
"""The question whose answer says that readers get a column, although the graph does not use it."""


def _as_it_is_now(project: Project, graph: Graph, class_column: str, columns: Collection[str]) -> Project:
    """Without its history: only the marks and answers in force, on this graph's nodes and for these columns."""
    nodes, steps = dict(zip(graph.ids.tolist(), graph.label_names, strict=True)), []
    # A mark that removes a label which the files lack only records history, so it goes too.
    withdrawn = {node for node, label in project.marks(LABEL, class_column).items() if not (label or nodes.get(node))}
    for column, kinds in project.marks_in_force.items():
        marks = {}
        for kind, held in kinds.items():
            left_out = withdrawn if column == class_column and kind in (LABEL, CHOSEN) else ()
            if kept := {node: value for node, value in held.items() if node in nodes and node not in left_out}:
                marks[kind] = kept
        if marks and column in (None, class_column, *columns):
            steps.append(Step("", column, marks))
    answers = {
        question: {column: answer for column, answer in given.items() if column in (class_column, *columns)}
        for question, given in project.answers.items()
    }
    return replace(project, steps=tuple(steps), undone=(), answers=answers)


def for_everyone(project: Project, source: Source) -> Project:
    """For a project whose files are open to everyone anyway, as the catalogue's and the host's are."""
    graph = source.graph()
    return _as_it_is_now(project, graph, class_column(source), [*graph.node_attributes, *graph.edge_attributes])


def shared_columns(project: Project, graph: Graph) -> list[str]:
    """The node and edge columns that readers get: the features, and those that the owner has added."""
    features = graph.features.columns if graph.features else ()
    offered = dict.fromkeys([*graph.node_attributes, *graph.edge_attributes])
    return [name for name in offered if name in features or project.answer(SHARED, name)]


def for_readers(project: Project, source: Source) -> tuple[Project, Contents]:
    """The project that a link shows, and that is downloaded to be handed on. `source` is its files, without labels."""
    if project.dataset:
        return for_everyone(project, source), {}
    graph, column = source.graph(), class_column(source)
    columns = shared_columns(project, graph)
    overruled = set(project.labels(column)).intersection(graph.ids.tolist())
    graph = with_added_labels(graph, dict.fromkeys(overruled))
    shared = _as_it_is_now(project, graph, column, columns)
    contents, options = rewritten(source, graph, column, columns)
    return replace(shared, files=tuple(contents), options=options, generator=None), contents
