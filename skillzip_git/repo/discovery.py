"""From the paths that a user names to the skills that they mean."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from skillzip_git.contract.linking.mentions import SKILL_NAMES
from skillzip_git.repo.files import is_markdown, is_outside, skill_of
from skillzip_git.repo.workspace import Workspace

_NOT_SEARCHED = {".git", ".venv", "node_modules"}


@dataclass(frozen=True)
class Selection:
    # Named files count as skills whatever they are called.
    files: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset({"."})
    # Why each of the other names cannot be used.
    refused: dict[str, str] = field(default_factory=dict)

    def covers(self, path: str) -> bool:
        return path in self.files or any(str(parent) in self.folders for parent in PurePosixPath(path).parents)


def select(workspace: Workspace, names: Sequence[str]) -> Selection:
    if not names:
        return Selection(folders=frozenset({"." if workspace.repository else workspace.path_of(workspace.here)}))
    files, folders, refused = set(), set(), {}
    for name in names:
        file = Path(name)
        path = skill_of(workspace.path_of(file))
        if not os.path.exists(name):  # noqa: PTH110 (Path.exists raises for a folder that cannot be entered)
            refused[name] = "it does not exist or cannot be reached. Check the path."
        elif workspace.repository and is_outside(path):
            refused[name] = f"it is outside the repository at {workspace.root}. Name it in a command of its own."
        elif file.is_dir():
            folders |= {path, *linked_folders(workspace, path)}
        elif (workspace.root / path).is_file() and is_markdown(path):
            files.add(path)
        else:
            refused[name] = "it is not a Markdown file. Name a skill or a folder of skills."
    return Selection(frozenset(files), frozenset(folders), refused)


def linked_folders(workspace: Workspace, folder: str) -> Iterable[str]:
    """Agents' folders such as .claude/skills often hold only links to skills elsewhere in the workspace."""
    if folder == ".":
        return
    for parent, folders, files in os.walk(workspace.root / folder):
        # What a skill itself links is no part of the selection.
        is_skill = any(name in files for name in SKILL_NAMES)
        folders[:] = [] if is_skill else [name for name in folders if name not in _NOT_SEARCHED]
        for link in (Path(parent, name) for name in folders if os.path.islink(Path(parent, name))):  # noqa: PTH114
            real = workspace.path_of(link)
            if not is_outside(real) and not link.is_relative_to(workspace.root / real):
                yield real


def find_skills(workspace: Workspace, selection: Selection) -> list[str]:
    """The selected skills in the working tree: those gated by name or by `include`, and those with a sidecar."""
    git = workspace.repository
    known = _skills_among(workspace, git.files("--cached", "--others")) if git and selection.folders else set()
    found = {*selection.files, *filter(selection.covers, known)}
    # Git lists nothing in a folder that it ignores, but the user may still name one.
    listed = {str(parent) for path in known for parent in PurePosixPath(path).parents} | ({"."} if git else set())
    for folder in selection.folders - listed:
        found |= _skills_among(workspace, _walk(workspace, folder), within=folder)
    return sorted(path for path in found if not workspace.settings.excludes(path))


def _skills_among(workspace: Workspace, paths: Iterable[str], within: str = ".") -> set[str]:
    skills = set()
    for path in paths:
        skill = skill_of(path)
        file = workspace.root / skill if workspace.is_gated(skill) or (skill != path and is_markdown(skill)) else None
        if file and file.is_file():
            real = workspace.path_of(file) if file.is_symlink() else skill
            # A link is no licence to write outside what the user named.
            if is_markdown(real) and (not is_outside(real) or real.startswith(f"{within}/")):
                skills.add(real)
    return skills


def _walk(workspace: Workspace, folder: str) -> Iterable[str]:
    for parent, folders, files in os.walk(workspace.root / folder):
        folders[:] = [name for name in folders if name not in _NOT_SEARCHED]
        prefix = PurePosixPath(workspace.path_of(Path(parent)))
        yield from (str(prefix / name) for name in files)
