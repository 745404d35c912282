"""A project with a marker in all that nobody chose to give, and a search through every byte of a file."""

import base64
import io
import re
import zipfile

from pyarrow import parquet

from assortlab.projects import SHARED, Project, StoredFile, StoredSample, with_samples

MARKER = "zqjx7k"
_SIZE = 30


def _files(*, with_leaver):
    people = [f"p{number:02}" for number in range(_SIZE)]
    edges = [f"source,target,calls,{MARKER}_topic,{MARKER}_cost"]
    for number, person in enumerate(people):
        for step in (1, 2):
            edges.append(f"{person},{people[(number + step) % _SIZE]},{step},{MARKER}topic{number % 2},{number}")
    edges += [f"{MARKER}island,{MARKER}shore,1,{MARKER}topic0,1", f"{MARKER}bad,p00,{MARKER}weight,{MARKER}topic0,1"]
    nodes = [f"id,team,age,desk,{MARKER}_contact_name,{MARKER}_diagnosis,{MARKER}_former_class"]
    for number, person in enumerate(people):
        team = f"{MARKER}wrong" if number < 2 else "" if number % 3 == 0 else "red" if number < _SIZE / 2 else "blue"
        private = f"{MARKER}kin{number},{MARKER}illness{number % 3},{MARKER}class{number % 2}"
        nodes.append(f"{person},{team},{20 + number * 7 % 11},desk{number % 4},{private}")
    if with_leaver:
        edges.append(f"{MARKER}leaver,p00,1,{MARKER}topic0,1")
        nodes.append(f"{MARKER}leaver,red,30,desk0,,,")
    texts = {"edges": "\n".join(edges).encode(), "nodes": "\n".join(nodes).encode()}
    return {StoredFile.of(f"{role}.csv", role, data): data for role, data in texts.items()}


def marked_project():
    """Its owner chose the class `team`, the weight `calls`, the feature `age`, and to share `desk`."""
    old, new, leaver = _files(with_leaver=True), _files(with_leaver=False), f"{MARKER}leaver"
    options = {
        "label": "team",
        "weight": "calls",
        "features": ["age"],
        "largest_component": True,
        "drop_bad_rows": True,
    }
    project = Project(name="staff", files=tuple(old), options=options)

    def label(labels, column="team"):
        return project.with_labels(labels, dict.fromkeys(labels, "hand"), column)

    project = label({"p03": f"{MARKER}corrected", "p06": f"{MARKER}withdrawn", leaver: "blue"})
    project = label({"p03": "red", "p06": None, "p00": "red", "p01": None})
    project = label({"p09": f"{MARKER}elsewhere"}, f"{MARKER}_former_class")
    project = with_samples(project, [StoredSample(["p09"], ["p09", "p12", leaver], 3)], "team", title=MARKER)
    project = project.with_marks({"checked": {leaver: "yes", "p12": MARKER}}, title=MARKER)
    project = project.with_marks({"checked": {"p12": None, "p15": "yes"}}, title=MARKER)
    project = project.with_answer("leaks", f"{MARKER}_diagnosis", True).with_answer(SHARED, "desk", True)
    project = project.with_files(new, options, title=f"replacing {MARKER}.csv")
    project = label({"p12": f"{MARKER}undone"})
    return project.undo(project.steps[-1]), old | new


def holds_marker(data):
    """Also in whatever is packed or attached in it."""
    data = data.encode() if isinstance(data, str) else bytes(data)
    if any(MARKER.encode(encoding) in data for encoding in ("utf-16-le", "utf-32-le")):
        return True
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return any(holds_marker(name) or holds_marker(archive.read(name)) for name in archive.namelist())
    if data.startswith(b"PAR1"):
        table = parquet.read_table(io.BytesIO(data))
        return holds_marker(f"{table.to_pydict()} {table.schema.metadata}")
    attached = re.compile(rb"base64,([A-Za-z0-9+/=]+)")
    parts = (base64.b64decode(text + b"==") for text in attached.findall(data))
    return MARKER.encode() in attached.sub(b"", data) or any(map(holds_marker, parts))
