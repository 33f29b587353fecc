import os
import shutil
import sysconfig
from pathlib import Path

import pytest
from filelock import FileLock

from scripts.environment import ROOT, scratch_variables
from scripts.snapshot import publish_hook

pytest.register_assert_rewrite("tests.e2e.project")
from tests.e2e.project import NOTES, Project  # noqa: E402

UNSTAGED_WORK = "Half a thought that was never staged.\n"


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """Two repositories to copy, and the hook's environment. The first worker to get here builds them for all."""
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "hook"
    variables = scratch_variables(Path(sysconfig.get_path("scripts")), home) | {"PYTHONUTF8": "1"}
    unborn, adopted = (Project(home / name, variables) for name in ("unborn", "adopted"))
    with FileLock(home.with_suffix(".lock")):
        if not (home / "ready").exists():
            if home.exists():
                pytest.fail("Another worker failed to install the hook; see its error.")
            shutil.copytree(ROOT / "fixtures" / "skills", unborn.root / "skills")
            unborn.write(publish_hook(home / "source", variables), ".pre-commit-config.yaml")
            unborn.write("Notes\n", NOTES)
            unborn.git("init", "--initial-branch=main")
            unborn.run("pre-commit", "install", "--install-hooks", "-t", "pre-commit", "-t", "pre-merge-commit")
            shutil.copytree(unborn.root, adopted.root)
            adopted.run("skillzip-git", "init")
            adopted.git("add", ".")
            adopted.git("commit", "--no-verify", "-m", "Adopt the skills")
            (home / "ready").touch()
    return unborn, adopted


def copy(template, tmp_path):
    return template.at(shutil.copytree(template.root, tmp_path / "my project"))


@pytest.fixture
def unborn(templates, tmp_path):
    """Skills, the hook, no sidecars and no commit."""
    return copy(templates[0], tmp_path)


@pytest.fixture
def project(templates, tmp_path):
    """Adopted and committed skills, with unstaged and untracked work that must outlive the test."""
    project = copy(templates[1], tmp_path)
    project.append(UNSTAGED_WORK, NOTES)
    project.write(UNSTAGED_WORK, "untracked.txt")
    yield project
    assert project.read(NOTES) == f"Notes\n{UNSTAGED_WORK}"
    assert project.read("untracked.txt") == UNSTAGED_WORK
