"""Writing a skill and its sidecar."""

from collections.abc import Sequence
from dataclasses import replace

from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.memory import Memory, Version
from skillzip_git.contract.remembered import refreshed
from skillzip_git.errors import InputError
from skillzip_git.repo.files import is_outside, sidecar_of
from skillzip_git.repo.journal import Write, write_together
from skillzip_git.repo.sidecar import Sidecar, checkpoint_data, serialise
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace


def save(
    workspace: Workspace, stored: Stored, version: Version, *, refresh: bool = False, adopt: bool = False
) -> list[str]:
    """Replace the working copy `stored` with `version`, and return the paths that changed."""
    memory = version.memory
    if (memory.absorbed or memory.judged) and _is_private(workspace, stored.path):
        version = replace(version, memory=replace(memory, absorbed=frozenset(), judged=frozenset()))
    return replace_files(workspace, stored, version.text.encode(), sidecar_for(stored, version, refresh, adopt))


def _is_private(workspace: Workspace, path: str) -> bool:
    """Whether git ignores the file but would commit its sidecar, and with it any wording that the sidecar quotes."""
    git = workspace.repository
    return git is not None and not is_outside(path) and git.ignores([path]) and not git.ignores([sidecar_of(path)])


def sidecar_for(stored: Stored, version: Version, refresh: bool = False, adopt: bool = False) -> bytes | None:
    """The sidecar that goes with `version`.

    Without `refresh` an existing checkpoint stays, since two branches that both refreshed it would conflict.
    Without `adopt` there is no first sidecar until there is something to remember.
    """
    present = stored.parsed_sidecar(validate=True)
    if refresh:
        version = replace(version, memory=refreshed(version.memory, contract_of(version.text)))
    if present is None and version.memory == Memory() and not adopt:
        return None
    entries = present.checkpoint if present and not refresh else checkpoint_data(checkpoint(version.text))
    sidecar = Sidecar(entries, version.memory)
    if sidecar == present:
        return stored.sidecar
    return serialise(sidecar, "\r\n" if b"\r\n" in (stored.sidecar or b"") else "\n")


def replace_files(
    workspace: Workspace, stored: Stored, skill: bytes | None, sidecar: bytes | None, also: Sequence[Write] = ()
) -> list[str]:
    """Write both files, and `also`, together. Returns the paths that changed."""
    beside = sidecar_of(stored.path)
    link = workspace.root / beside
    # A cloned repository could aim the link anywhere.
    if sidecar != stored.sidecar and link.is_symlink() and not link.resolve().is_relative_to(workspace.root):
        raise InputError(f"{beside} links to a file outside {workspace.root}. Replace the link with a file.")
    files = {beside: (stored.sidecar, sidecar), stored.path: (stored.skill, skill)}
    write_together(workspace.state, [*also, *(Write(workspace.root / path, *sides) for path, sides in files.items())])
    return [path for path, (before, after) in reversed(files.items()) if before != after]
