"""List the projects that the dashboard has stored on this machine, or save one as a file.

It reads ASSORTLAB_PROJECTS directly, so it finds everyone's. The file is a backup, with the project's history.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import common

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", nargs=2, metavar=("ID", "FILE"), help="write this project as FILE.assortlab")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame | None:
    import pandas as pd

    from .. import projects
    from .._utils import files

    store = projects.FolderStore(projects.default_folder(), quota=0, capacity=0)
    rows = [(project_id, name, owner) for owner in store.owners() for project_id, name in store.names(owner).items()]
    if not args.save:
        table = pd.DataFrame(rows, columns=["id", "name", "owner"])
        return table.assign(bytes=[store.size(owner, project_id) for project_id, _, owner in rows])
    wanted, path = args.save[0].removeprefix("project:"), Path(args.save[1])
    if not (owners := [owner for project_id, _, owner in rows if project_id == wanted]):
        raise InputError(f"There is no project {wanted!r} in {store.folder}. `assortlab projects` lists them.")
    files.check_writable(path, [projects.SUFFIX])
    project = store.open(owners[0], wanted)
    files.write(path, projects.pack(project, store.contents(project, project.all_files)))
    return None
