"""The workflows that `init --workflows` writes."""

import json
import re
from importlib.resources import files
from pathlib import Path

from skillzip_git.errors import InputError
from skillzip_git.repo.git import Git

FOLDER = ".github/workflows"

_NAMES = ("skillzip-git.yml", "skillzip-git-repack.yml")
# OWNER/NAME, alone or at the end of an address that git can clone.
_HOSTED = re.compile(r"(?:(?:git\+)?(?:https?|ssh|git)://[^/]+/|[\w.-]+@[^:/]+:)?(\w[\w-]*/[\w.-]+?)(?:\.git)?/?")
_REVISION = re.compile(r"[\w./+-]+")


def workflow_files(git: Git, repo: str | None, rev: str | None) -> dict[str, str]:
    """Each workflow's path and text. `repo` and `rev` say where the action comes from."""
    blanks = {"uses: ./\n": f"uses: {_uses(git, repo, rev)}\n", '["main"]': json.dumps([_default_branch(git)])}
    workflows = {}
    for name in _NAMES:
        text = (files("skillzip_git.github") / "templates" / name).read_text(encoding="utf-8")
        for blank, value in blanks.items():
            text = text.replace(blank, value)
        workflows[f"{FOLDER}/{name}"] = text
    return workflows


def _uses(git: Git, repo: str | None, rev: str | None) -> str:
    if repo and (Path(repo) / ".git").exists() and (source := Git.find(Path(repo).resolve())):
        if source.root == git.root:
            return "./"
        # GitHub cannot reach a folder, but it may reach what the folder was cloned from.
        repo = source.run("config", "remote.origin.url", allow=1).decode().strip()
    hosted = _HOSTED.fullmatch(repo or "")
    if not (hosted and rev and _REVISION.fullmatch(rev)):
        raise InputError(
            "a workflow takes the action from a repository on GitHub, and none is known for this copy. "
            "Give it with --repo OWNER/NAME --rev TAG."
        )
    return f"{hosted[1]}@{rev}"


def _default_branch(git: Git) -> str:
    def line(*words: str) -> str:
        return git.run(*words, allow=1).decode().strip()

    remote = line("symbolic-ref", "-q", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    usual = line("branch", "--format=%(refname:short)", "--list", "main", "master").partition("\n")[0]
    return remote or usual or line("branch", "--show-current") or "main"
