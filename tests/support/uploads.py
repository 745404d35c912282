"""Uploading to the Data page under AppTest, and what becomes of it."""

import assortlab as al
from tests.support.dashboard import app_test


def uploaded(edges=None, nodes=None, app=None):
    """Each of `edges` and `nodes` is one file's content, or several by name."""
    app = app or app_test("Data")
    for box, name, files in zip(app.file_uploader, ("edges.csv", "nodes.csv"), (edges, nodes), strict=True):
        if files:
            files = files if isinstance(files, dict) else {name: files}
            encoded = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
            box.set_value([(name, data, "text/plain") for name, data in encoded.items()])
    assert not app.run().exception
    return app


def press(app, label):
    assert not next(button for button in app.button if button.label == label).click().run().exception
    return app


def stored(app):
    """The open project and its files' contents, as they are on disk."""
    assert not app.exception
    store = al.projects.FolderStore(al.projects.default_folder(), quota=0, capacity=0)
    project = store.open(app.session_state["_visitor"].owner, app.query_params["dataset"].partition(":")[2])
    return project, store.contents(project, project.all_files)


def graph(app):
    """The open project's graph, as a download of it gives it."""
    return al.projects.source(al.io.Upload("project.assortlab", al.projects.pack(*stored(app)))).graph()
