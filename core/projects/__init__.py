"""Projects: a graph's original files, the choices for reading them, and the labels added since."""

from .archive import SUFFIX, is_project, pack, unpack
from .project import LONGEST_NAME, Chosen, LabelEdit, Project, Role, StoredFile
from .reading import ProjectSource, amended, class_column, parse, source, uncounted_repeats
from .store import FolderStore, MemoryStore, ProjectNotFound, Store, default_folder

# Internal: for the dashboard and the benchmarks.
__all__ = [
    "LONGEST_NAME",
    "SUFFIX",
    "Chosen",
    "FolderStore",
    "LabelEdit",
    "MemoryStore",
    "Project",
    "ProjectNotFound",
    "ProjectSource",
    "Role",
    "Store",
    "StoredFile",
    "amended",
    "class_column",
    "default_folder",
    "is_project",
    "pack",
    "parse",
    "source",
    "uncounted_repeats",
    "unpack",
]
