"""For commands that take exactly one skill."""

from pathlib import Path

from skillzip_git.errors import InputError
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.workspace import Workspace


def one_skill(workspace: Workspace, name: str) -> str:
    selection = select(workspace, [name])
    found = find_skills(workspace, selection)
    if len(found) != 1:
        cause = f"it holds {len(found):,} skills that the settings do not exclude. Name one skill."
        if workspace.settings.excludes(workspace.path_of(Path(name))):
            cause = "the `exclude` setting skips it."
        raise InputError(f"{name}: {selection.refused.get(name, cause)}")
    return found[0]
