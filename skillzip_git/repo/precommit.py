"""Our entry in a repository's .pre-commit-config.yaml."""

import json
import re
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from textwrap import indent
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import yaml

from skillzip_git.errors import InputError
from skillzip_git.repo.git import Git

CONFIG = ".pre-commit-config.yaml"
HOOK_ID = "skillzip-git"


def installed_from() -> tuple[str | None, str | None]:
    """The git repository and commit that this copy was installed from, as far as the installer recorded them."""
    try:
        record = json.loads(distribution("skillzip-git").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None, None
    if record.get("vcs_info", {}).get("vcs") == "git":
        return record["url"], record["vcs_info"]["commit_id"]
    if "dir_info" in record:
        folder = Path(url2pathname(urlsplit(record["url"]).path))
        if (folder / ".git").exists() and (git := Git.find(folder)):
            return folder.as_posix(), git.head
    return None, None


def clonable(repo: str) -> str:
    """OWNER/NAME means GitHub in a workflow, but a folder to pre-commit."""
    is_short = re.fullmatch(r"\w[\w-]*/[\w.-]+", repo) and not Path(repo).exists()
    return f"https://github.com/{repo}" if is_short else repo


def entry_text(repo: str, rev: str) -> str:
    return yaml.safe_dump([_entry(repo, rev)], sort_keys=False, allow_unicode=True, width=10_000)


def with_hook(text: str, repo: str, rev: str) -> str:
    """The configuration with our hook as its last entry and every other line as it was."""
    try:
        config = yaml.safe_load(text) or {}
        repos = config.get("repos") or []
        if any(hook["id"] == HOOK_ID for each in repos for hook in each.get("hooks", [])):
            return text
        edited = _inserted(text, entry_text(repo, rev))
        if yaml.safe_load(edited) == config | {"repos": [*repos, _entry(repo, rev)]}:
            return edited
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        pass
    raise InputError(
        "it is not a pre-commit configuration with a block list under `repos`, so it was left alone. "
        f"Add this entry yourself:\n{entry_text(repo, rev).rstrip()}"
    )


def _entry(repo: str, rev: str) -> dict[str, Any]:
    return {"repo": repo, "rev": rev, "hooks": [{"id": HOOK_ID}]}


def _inserted(text: str, entry: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    ended = text + newline if text.lstrip("\ufeff") and not text.endswith("\n") else text
    lines = ended.splitlines(keepends=True)
    document = yaml.compose(ended, yaml.SafeLoader)
    repos = next((value for key, value in (document.value if document else ()) if key.value == "repos"), None)
    if repos is None:
        at, entry = len(lines), f"repos:\n{entry}"
    elif not repos.value:
        at = repos.start_mark.line + 1
        lines[at - 1] = re.sub(r" *\[ *\]", "", lines[at - 1], count=1)
    else:
        first = lines[repos.start_mark.line]
        at, entry = repos.end_mark.line, indent(entry, " " * (len(first) - len(first.lstrip(" "))))
        # Comments before the next key belong to that key.
        while lines[at - 1].startswith("#") or not lines[at - 1].strip():
            at -= 1
    return "".join([*lines[:at], entry.replace("\n", newline), *lines[at:]])
