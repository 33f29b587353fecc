import errno
import os
from pathlib import Path

import pytest

from skillzip_git.errors import InputError
from skillzip_git.repo.journal import Write, recover, write_together

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
OLD = {"sidecar": b"old memory", "skill": b"old text"}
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


def fail_at(monkeypatch, step, error):
    """Raise once, before the step-th call that changes the disk."""
    calls = iter(range(1000))

    def guarded(real):
        def call(*arguments, **options):
            if next(calls) == step:
                raise error
            return real(*arguments, **options)

        return call

    for owner, name in (Path, "replace"), (Path, "unlink"), (os, "fsync"):
        monkeypatch.setattr(owner, name, guarded(getattr(owner, name)))


@pytest.mark.parametrize("step", range(10))
def test_a_kill_at_any_step_leaves_both_old_or_both_new(tree, monkeypatch, step):
    fail_at(monkeypatch, step, Killed())
    with pytest.raises(Killed):
        write(tree)
    recover(tree.parent / "state")
    assert contents(tree) == (NEW if step == 9 else OLD)


@pytest.mark.parametrize("step", range(9))
def test_a_full_disk_changes_nothing(tree, monkeypatch, step):
    fail_at(monkeypatch, step, OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(InputError, match="No space"):
        write(tree)
    assert contents(tree) == OLD


@pytest.mark.parametrize("edited", OLD)
def test_recovery_keeps_an_edit_made_since(tree, monkeypatch, edited):
    fail_at(monkeypatch, 8, Killed())
    with pytest.raises(Killed):
        write(tree)
    assert (tree / "sidecar").read_bytes() == NEW["sidecar"]
    (tree / edited).write_bytes(b"mine")
    recover(tree.parent / "state")
    assert contents(tree) == OLD | {edited: b"mine"}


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
