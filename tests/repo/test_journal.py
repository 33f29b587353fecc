import errno
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from skillzip_git.errors import InputError
from skillzip_git.repo.journal import Write, recover, write_together

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
OLD = {"sidecar": b"old memory", "skill": b"old text"}
STEPS = range(17)
NEW = {"sidecar": b"new memory", "skill": b"new text"}


class Killed(BaseException):
    pass


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree").mkdir()
    for name, content in OLD.items():
        (tmp_path / "tree" / name).write_bytes(content)
    return tmp_path / "tree"


def write(tree):
    write_together(tree.parent / "state", [Write(tree / name, OLD[name], NEW[name]) for name in OLD])


def contents(tree):
    return {path.name: path.read_bytes() for path in tree.iterdir()}


def fail_at(monkeypatch, step, error, lasting=False):
    """Raise before the step-th call that changes the disk, and with `lasting` before every later one."""
    calls = count()

    def guarded(real):
        def call(*arguments, **options):
            at = next(calls)
            if at == step or (lasting and at > step):
                raise error
            return real(*arguments, **options)

        return call

    for owner, name in (Path, "replace"), (Path, "unlink"), (os, "fsync"):
        monkeypatch.setattr(owner, name, guarded(getattr(owner, name)))


def cut_short(tree, monkeypatch, step):
    """A write after whose step-th call nothing more reaches the disk."""
    with monkeypatch.context() as patch, suppress(Killed):
        fail_at(patch, step, Killed(), lasting=True)
        write(tree)


def half_written(tree, monkeypatch):
    for step in STEPS:
        recover(tree.parent / "state")
        cut_short(tree, monkeypatch, step)
        if (tree / "sidecar").read_bytes() == NEW["sidecar"]:
            break
    assert (tree / "skill").read_bytes() == OLD["skill"]


@pytest.mark.parametrize("step", STEPS)
def test_a_kill_at_any_step_leaves_both_old_or_both_new(tree, monkeypatch, step):
    cut_short(tree, monkeypatch, step)
    committed = (tree / "skill").read_bytes() == NEW["skill"]
    recover(tree.parent / "state")
    assert contents(tree) == (NEW if committed else OLD)


@pytest.mark.parametrize("step", range(8))
def test_recovery_can_be_killed_too(tree, monkeypatch, step):
    half_written(tree, monkeypatch)
    with monkeypatch.context() as patch, suppress(Killed):
        fail_at(patch, step, Killed(), lasting=True)
        recover(tree.parent / "state")
    recover(tree.parent / "state")
    assert contents(tree) == OLD


@pytest.mark.parametrize("lasting", [False, True])
@pytest.mark.parametrize("step", STEPS)
def test_a_full_disk_gives_a_true_message(tree, monkeypatch, step, lasting):
    message = ""
    with monkeypatch.context() as patch:
        fail_at(patch, step, OSError(errno.ENOSPC, "No space left on device"), lasting)
        try:
            write(tree)
        except InputError as error:
            message = str(error)
    if "cut short" in message:
        recover(tree.parent / "state")
        assert contents(tree) in (OLD, NEW)
    else:
        assert contents(tree) == (OLD if "nothing changed" in message else NEW)


@pytest.mark.parametrize("edited", OLD)
def test_recovery_keeps_an_edit_made_since(tree, monkeypatch, edited):
    half_written(tree, monkeypatch)
    (tree / edited).write_bytes(b"mine")
    recover(tree.parent / "state")
    assert contents(tree) == OLD | {edited: b"mine"}


def test_a_copied_repository_recovers_its_own_files(tree, monkeypatch, tmp_path_factory):
    half_written(tree, monkeypatch)
    original = contents(tree)
    copy = shutil.copytree(tree.parent, tmp_path_factory.mktemp("elsewhere") / "copy")
    recover(copy / "state")
    assert (contents(copy / "tree"), contents(tree)) == (OLD, original)


def test_a_damaged_journal_is_named(tree, monkeypatch):
    half_written(tree, monkeypatch)
    (tree.parent / "state/journal.json").write_text("[[")
    with pytest.raises(InputError, match=r"journal\.json is damaged"):
        recover(tree.parent / "state")


def test_an_edit_saved_during_the_write_is_kept(tree, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (tree / "skill").write_bytes(b"mine"))
    with pytest.raises(InputError, match="skill changed"):
        write(tree)
    assert contents(tree) == OLD | {"skill": b"mine"}


@posix_only
def test_real_processes_lose_nothing():
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.faults", "--runs", "12"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "12 runs, 0 faults" in done.stdout


def test_a_file_that_changed_since_it_was_read_is_refused(tree):
    (tree / "skill").write_bytes(b"mine")
    with pytest.raises(InputError, match="skill changed"):
        write(tree)
    assert contents(tree) == OLD | {"skill": b"mine"}


@posix_only
def test_modes_and_links_survive(tree):
    (tree / "sidecar").chmod(0o640)
    (tree / "skill").rename(tree.parent / "real")
    (tree / "skill").symlink_to("../real")
    write(tree)
    assert contents(tree) == NEW
    assert (tree / "skill").is_symlink()
    assert (tree / "sidecar").stat().st_mode & 0o777 == 0o640
