"""Writing a split skill together with its new files."""

import posixpath
from dataclasses import replace

from skillzip_git.errors import InputError
from skillzip_git.repo.linking import beside, linked_write, working_copy
from skillzip_git.repo.saving import replace_files, sidecar_for
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.splitting.signposts import FOLDER
from skillzip_git.zip.splitting.split import Split, split


def split_skill(workspace: Workspace, budget: int, write: bool, stored: Stored) -> tuple[Stored, Split, list[str]]:
    """Returns the skill as it was, with its linked files, what became of it, and the paths written."""
    stored = working_copy(workspace, stored)
    path = beside(stored.path, FOLDER)
    folder = workspace.root / path
    is_usable = workspace.is_plain(path) and (folder.is_dir() or not folder.exists())
    taken = [f"{FOLDER}/{file.name}" for file in folder.iterdir()] if is_usable and folder.exists() else []
    result = split(stored.version(validate=True), budget, taken, posixpath.basename(stored.path))
    if not result.moved:
        return stored, result, []
    if workspace.settings.is_generated(stored.path):
        raise InputError("it is listed under `generated`, so it is never rewritten. Split its source instead.")
    if not is_usable:
        raise InputError(f"{path} is a file or a symbolic link. Rename it, or make it a real folder.")
    if any(workspace.settings.excludes(beside(stored.path, moved.file)) for moved in result.moved):
        raise InputError(f"{path} is listed under `exclude`, so text that moved there would be lost. Take it off.")
    if not write:
        return stored, result, []
    # The journal refuses a file that has appeared since.
    writes = [linked_write(workspace, stored.path, moved.file, None, moved.text) for moved in result.moved]
    sidecar = sidecar_for(stored, replace(stored.version(), text=result.text), refresh=True)
    written = replace_files(workspace, stored, result.text.encode(), sidecar, writes)
    return stored, result, [*written, *(beside(stored.path, moved.file) for moved in result.moved)]
