"""Projects: a graph's original files, the choices for reading them, and the labels added since."""

from .archive import SUFFIX, is_project, pack, source, unpack
from .lists import news_in
from .project import LONGEST_NAME, Answer, Chosen, Contents, LabelEdit, Marks, Project, Role, Step, StoredFile
from .reading import ProjectSource, amended, class_column, parse, source_of, uncounted_repeats
from .replacing import CONFLICT, graph_changes, lasting_options, prediction_changes, without_dependents
from .samples import StoredSample, samples, stored_sample, with_samples
from .sharing import SHARED, for_everyone, for_readers, shared_columns
from .store import FolderStore, MemoryStore, ProjectNotFound, Store, default_folder

# Internal: for the dashboard and the benchmarks.
__all__ = [
    "CONFLICT",
    "LONGEST_NAME",
    "SHARED",
    "SUFFIX",
    "Answer",
    "Chosen",
    "Contents",
    "FolderStore",
    "LabelEdit",
    "Marks",
    "MemoryStore",
    "Project",
    "ProjectNotFound",
    "ProjectSource",
    "Role",
    "Step",
    "Store",
    "StoredFile",
    "StoredSample",
    "amended",
    "class_column",
    "default_folder",
    "for_everyone",
    "for_readers",
    "graph_changes",
    "is_project",
    "lasting_options",
    "news_in",
    "pack",
    "parse",
    "prediction_changes",
    "samples",
    "shared_columns",
    "source",
    "source_of",
    "stored_sample",
    "uncounted_repeats",
    "unpack",
    "with_samples",
    "without_dependents",
]
