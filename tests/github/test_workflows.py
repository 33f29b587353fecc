"""The workflows that we ship, generate and document."""

import re
import shutil
import subprocess

import pytest
import yaml

from scripts.environment import ROOT
from tests.repo.sandbox import Sandbox

GATE, REPACK = ".github/workflows/skillzip-git.yml", ".github/workflows/skillzip-git-repack.yml"
INIT = ("init", "--workflows", "--rev", "v1", "--repo")


def job_in(repo, path):
    [job] = yaml.safe_load(repo.read(path))["jobs"].values()
    return job


@pytest.mark.parametrize(
    "source",
    [
        "octo/zip.it",
        "https://example.invalid/octo/zip.it.git",
        "git@example.invalid:octo/zip.it",
        "ssh://h/octo/zip.it/",
    ],
)
def test_both_workflows_get_the_source_and_least_permissions(repo, source):
    repo.git("branch", "--move", "trunk")
    assert repo.data(*INIT, source)["written"] == [GATE, REPACK]
    assert 'branches: ["trunk"]' in repo.read(GATE)
    for path, contents in (GATE, "read"), (REPACK, "write"):
        assert job_in(repo, path)["steps"][-1]["uses"] == "octo/zip.it@v1"
        assert job_in(repo, path)["permissions"] == {"contents": contents, "pull-requests": "write"}


def test_a_folder_stands_for_what_it_was_cloned_from(repo, tmp_path):
    source = Sandbox(tmp_path / "source")
    repo.git("init", "--quiet", str(source.root))
    before = repo.files()
    assert "--repo OWNER/NAME" in repo.run(*INIT, str(source.root), "--hook", status=2)
    assert repo.files() == before
    source.git("remote", "add", "origin", "https://me:secret@example.invalid/octo/zip")
    repo.run(*INIT, str(source.root))
    assert job_in(repo, GATE)["steps"][-1]["uses"] == "octo/zip@v1"


def test_an_edited_workflow_is_left_alone(repo):
    repo.run(*INIT, "octo/zip")
    repo.write("name: Mine\n", GATE)
    data = repo.data(*INIT, "octo/zip")
    assert (data["written"], data["kept"], repo.read(GATE)) == ([], [GATE], "name: Mine\n")


def test_this_repository_uses_what_it_generates(repo):
    repo.run(*INIT, ".")
    for path in GATE, REPACK:
        assert repo.read(path) == Sandbox(ROOT).read(path)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_passes(repo):
    repo.run(*INIT, "octo/zip")
    shutil.copy(ROOT / "action.yml", repo.root)
    for path in (ROOT / ".github/workflows").iterdir():
        repo.write(path.read_bytes(), f".github/workflows/shipped-{path.name}")
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    documented = [block for block in re.findall(r"```yaml\n(.*?)```", pages, re.S) if "\njobs:" in block]
    assert documented
    for number, block in enumerate(documented):
        repo.write(block, f".github/workflows/documented-{number}.yml")
        # As a local action, its inputs and outputs are checked against action.yml too.
        repo.write(re.sub(r"OWNER/skillzip-git@\S+", "./", block), f".github/workflows/local-{number}.yml")
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
