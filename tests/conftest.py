"""A real git repository for any test: `repo` holds one committed skill, `unborn` has no commit, `folder` no git."""

import os

import pytest

pytest.register_assert_rewrite("tests.repo.sandbox")
from tests.repo.sandbox import TEXT, Sandbox  # noqa: E402


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, cut off from the user's git settings, caches and any hook that runs these tests."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHEAD_", "PRE_COMMIT"))]:
        monkeypatch.delenv(name)
    for role in "AUTHOR", "COMMITTER":
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    root = tmp_path / "work tree"
    root.mkdir()
    monkeypatch.chdir(root)
    return Sandbox(root)


@pytest.fixture
def unborn(folder):
    folder.git("init", "--quiet", "--initial-branch=main", "--template=")
    return folder


@pytest.fixture
def repo(unborn):
    unborn.write(TEXT)
    unborn.run("init")
    unborn.commit()
    return unborn
