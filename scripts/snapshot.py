"""The working tree as a git repository that pre-commit can install the hook from."""

import json
import shutil
import subprocess
from pathlib import Path

from scripts.environment import ROOT

_NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", "venv", ".*_cache", "__pycache__", "dist")


def publish_hook(folder: Path, variables: dict[str, str]) -> str:
    """Commit a copy of the working tree in `folder`, and return a pre-commit configuration that uses it."""
    shutil.copytree(ROOT, folder, ignore=_NOT_SOURCE)
    for words in ["init"], ["add", "."], ["commit", "-m", "Snapshot"], ["tag", "v0.0.0"]:
        subprocess.run(["git", *words], cwd=folder, env=variables, check=True, capture_output=True)
    return f"repos:\n- repo: {json.dumps(folder.as_uri())}\n  rev: v0.0.0\n  hooks:\n  - id: skillzip-git\n"
