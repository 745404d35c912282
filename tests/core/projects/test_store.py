"""Stores keep projects apart, whole and within their bounds, in a folder and in memory."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import assortlab as al
from assortlab.projects import FolderStore, MemoryStore, Project, ProjectNotFound, StoredFile
from tests.support.dashboard import ROOT

BOUNDS = {"quota": 100_000, "capacity": 150_000}


@pytest.fixture(params=["folder", "memory"])
def store(request, tmp_path):
    return FolderStore(tmp_path, **BOUNDS) if request.param == "folder" else MemoryStore(**BOUNDS)


def edges(data):
    return {StoredFile.of("edges.csv", "edges", data): data}


def create(store, owner="ada", data=b"a,b\n", name="staff"):
    return store.create(owner, Project(name=name, files=tuple(edges(data))), edges(data))


def swap(store, project, data):
    return store.update(
        project.owner, project.id, lambda now: now.with_files(edges(data), {}, title="edges"), edges(data)
    )


def label(store, project, node):
    return store.update(project.owner, project.id, lambda now: now.with_labels({node: "x"}, {node: "hand"}, "team"))


def content(store, project):
    now = store.open(project.owner, project.id)
    return store.contents(now)[now.files[0]]


def test_nobody_else_lists_opens_or_changes_a_project_and_a_link_only_reads(store):
    project = create(store)

    def refusal(project_id):
        with pytest.raises(ProjectNotFound) as error:
            store.open("bob", project_id)
        return str(error.value)

    assert len({refusal(each) for each in (project.id, "0" * 32, "*", f"../ada/{project.id}", "")}) == 1
    store.share("ada", project.id, True)
    assert store.open("bob", project.id) == replace(project, shared=True)
    for change in (lambda: store.update("bob", project.id, replace), lambda: store.share("bob", project.id, False)):
        with pytest.raises(al.InputError, match="Only its owner"):
            change()
    store.delete("bob", project.id)
    assert (store.names("ada"), store.names("bob")) == ({project.id: "staff"}, {})
    assert label(store, project, "a").shared
    store.share("ada", project.id, False)
    assert refusal(project.id)


def test_names_stay_distinct_and_the_address_stays(store):
    first, second = create(store), create(store)
    assert (first.name, second.name, create(store, "bob").name) == ("staff", "staff 2", "staff")
    renamed = store.update("ada", second.id, lambda now: replace(now, name="  ../my\nteam "))
    assert (renamed.id, store.open("ada", second.id).name) == (second.id, "../my team")


def test_the_last_replacements_can_be_undone_and_older_files_and_deleted_projects_are_gone(store):
    project = swap(store, create(store, data=b"old"), b"new")
    assert content(store, project) == b"new"
    assert content(store, store.update("ada", project.id, lambda now: now.undo(now.steps[-1]))) == b"old"
    assert content(store, store.update("ada", project.id, lambda now: now.redo(now.undone[-1]))) == b"new"
    for data in (b"2", b"3", b"4"):
        swap(store, project, data)
    assert b"old" not in map(store._read, store._sizes(""))
    store.delete("ada", project.id)
    assert (store.names("ada"), sum(store._sizes("").values())) == ({}, 0)


def test_the_quota_and_the_capacity_refuse_growth_but_never_shrinking(store):
    project = create(store, data=bytes(90_000))
    with pytest.raises(al.InputError, match="allows each visitor"):
        create(store, data=bytes(20_000))
    with pytest.raises(al.InputError, match="no room"):
        create(store, "bob", bytes(90_000))
    project = swap(store, project, bytes(5_000))
    store.quota = 10
    with pytest.raises(al.InputError, match="allows each visitor"):
        label(store, project, "a")
    assert content(store, store.update("ada", project.id, lambda now: replace(now, steps=()))) == bytes(5_000)
    assert (len(store.names("ada")), store.names("bob")) == (1, {})


def test_edits_from_a_stale_view_and_at_once_are_all_kept(store, tmp_path):
    project = create(store)
    # A second server on the same folder shares no lock in memory.
    stores = [store, FolderStore(tmp_path, **BOUNDS) if isinstance(store, FolderStore) else store]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: label(stores[number % 2], project, str(number)), range(12)))
    project = store.open("ada", project.id)
    assert (sorted(map(int, project.labels("team"))), len(project.steps)) == (list(range(12)), 12)


def test_projects_in_memory_expire_unless_they_are_open():
    store = MemoryStore(**BOUNDS)
    left, in_use = create(store), create(store)
    assert store.expire(60, in_use=()) == []
    assert store.expire(0, in_use={in_use.id}) == [left.id]
    assert list(store.names("ada")) == [in_use.id]


def test_a_full_disk_gives_a_message_and_harms_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    store = FolderStore(tmp_path, **BOUNDS)
    project = create(store)
    store.share("ada", project.id, True)
    before = store._sizes("")
    monkeypatch.setattr(os, "fsync", full)
    for change in (lambda: create(store), lambda: swap(store, project, b"c,d"), lambda: label(store, project, "a")):
        with pytest.raises(al.InputError, match=r"Nothing was saved.*no space left") as error:
            change()
        assert str(tmp_path) not in str(error.value)
    assert (store._sizes(""), content(store, project)) == (before, b"a,b\n")
    store.share("ada", project.id, False)
    assert not store.open("ada", project.id).shared


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b'{"format": 1}', b"\xff\xfe\x00"])
def test_a_damaged_project_is_named_can_be_deleted_and_harms_no_other(tmp_path, damage):
    store = FolderStore(tmp_path, **BOUNDS)
    damaged, other = create(store), create(store)
    (tmp_path / "ada" / damaged.id / damaged.files[0].path).write_bytes(damage)
    with pytest.raises(al.InputError, match=r"damaged: edges\.csv"):
        content(store, damaged)
    assert content(store, swap(store, damaged, b"a,b\n")) == b"a,b\n"
    (tmp_path / "ada" / damaged.id / "project.json").write_bytes(damage)
    with pytest.raises(al.InputError, match="damaged"):
        store.open("ada", damaged.id)
    assert content(store, label(store, other, "a")) == b"a,b\n"
    assert "Unreadable" in store.names("ada")[damaged.id]
    store.delete("ada", damaged.id)
    assert list(store.names("ada")) == [other.id]


CRASHES = """
import os, sys
from pathlib import Path
from assortlab.projects import FolderStore, StoredFile

new = {StoredFile.of("edges.csv", "edges", b"new"): b"new"}
store = FolderStore(Path(sys.argv[1]), quota=10**6, capacity=10**6)
for last, project_id in enumerate(sys.argv[2:]):
    if os.fork() == 0:
        steps = iter(range(99))
        def crash(event, _):
            if event in ("open", "os.rename", "os.remove") and next(steps) == last:
                os._exit(0)
        sys.addaudithook(crash)
        store.update(f"owner{last}", project_id, lambda now: now.with_files(new, {}, title="edges"), new)
        print(last, flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_crash_at_any_file_operation_leaves_the_old_project_or_the_new(tmp_path):
    store, owners = FolderStore(tmp_path, **BOUNDS), (f"owner{number}" for number in count())
    projects = [create(store, next(owners), b"old") for _ in range(20)]
    command = [sys.executable, "-c", CRASHES, tmp_path, *(project.id for project in projects)]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout.split()
    assert finished[-1] == b"19", "Every operation must have had its crash."
    found = [content(store, project) for project in projects]
    assert found == sorted(found, reverse=True)
    assert set(found) == {b"old", b"new"}
    for project in projects:
        label(store, project, "a")
        assert len(store._sizes(f"{project.owner}/{project.id}")) == (2 if content(store, project) == b"old" else 3)


def test_a_file_that_windows_holds_for_a_moment_is_read_and_replaced_all_the_same(tmp_path, monkeypatch):
    def busy_at_first(action):
        tries = count()

        def act(*arguments):
            if next(tries) % 3 < 2:
                raise PermissionError(errno.EACCES, "Access is denied")
            return action(*arguments)

        return act

    store = FolderStore(tmp_path, **BOUNDS)
    project = create(store)
    for name in ("replace", "read_bytes"):
        monkeypatch.setattr(Path, name, busy_at_first(getattr(Path, name)))
    label(store, project, "a")
    assert list(store.open("ada", project.id).labels("team")) == ["a"]


def test_a_folder_without_a_description_is_removed_only_once_it_is_old(tmp_path):
    """To another server on a network disk, a project that was just made can look like this."""
    new, old = (tmp_path / "ada" / (digit * 32) for digit in "01")
    for folder in (new, old):
        (folder / "files").mkdir(parents=True)
    os.utime(old, (0, 0))
    create(FolderStore(tmp_path, **BOUNDS))
    assert (new.exists(), old.exists()) == (True, False)
