"""The repository, or plain folder, that a command works in."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from skillzip_git.contract.linking.mentions import is_gated_name
from skillzip_git.errors import InputError
from skillzip_git.repo.files import cache_home, is_markdown, read, sidecar_of, too_large
from skillzip_git.repo.git import WORKTREE, Git, Oversized
from skillzip_git.repo.journal import recover
from skillzip_git.repo.settings import OWN_FILE, PYPROJECT, Settings, load_settings
from skillzip_git.repo.stored import Stored


@dataclass(frozen=True)
class Workspace:
    """Paths are relative to `root`, with forward slashes."""

    root: Path
    repository: Git | None
    settings: Settings
    # Where the user stands. Printed paths work from here.
    here: Path

    @staticmethod
    def open(names: Sequence[str] = ()) -> "Workspace":
        """The workspace around the first of these paths that exists, with any interrupted write undone."""
        here = Path.cwd().resolve()
        first = next((path.resolve() for path in map(Path, names) if os.path.exists(path)), here)  # noqa: PTH110
        folder = first if first.is_dir() else first.parent
        git = Git.find(folder)
        root = git.root if git else _settings_folder(folder) or (here if folder.is_relative_to(here) else folder)
        workspace = Workspace(root, git, load_settings(lambda name: read(root / name)), here)
        recover(workspace.state)
        return workspace

    @property
    def git(self) -> Git:
        if self.repository is None:
            raise InputError(
                f"{self.root} is not in a git repository, or git is not installed. "
                "Run this command inside a repository, or create one with `git init`."
            )
        return self.repository

    @property
    def state(self) -> Path:
        """Our own folder, outside the tracked tree."""
        return (self.repository.directory if self.repository else cache_home()) / "skillzip-git"

    def settings_at(self, commit: str) -> Settings:
        blobs = self.git.blobs((commit, name) for name in (OWN_FILE, PYPROJECT))
        for (_, name), content in blobs.items():
            if isinstance(content, Oversized):
                raise InputError(too_large(name))
        return load_settings(lambda name: blobs.get((commit, name)))

    def as_strict_as(self, base: str | None) -> "Workspace":
        """The Action gates a branch with its base's settings, so the ways past it must see the same losses."""
        if base is None:
            return self
        ours, theirs, fork = self.settings, Settings(), self.git.fork_point(base)
        with suppress(InputError):
            theirs = self.settings_at(fork)
        exclude = tuple(pattern for pattern in ours.exclude if pattern in theirs.exclude)
        both = replace(ours, block=ours.block | theirs.block, include=ours.include + theirs.include, exclude=exclude)
        return replace(self, settings=both)

    def path_of(self, file: Path) -> str:
        """Where the file really is: git knows nothing of a path through a symbolic link."""
        return _relative(Path(os.path.realpath(file)), self.root)

    def is_plain(self, path: str) -> bool:
        """Whether no symbolic link is on the way to the path."""
        return self.path_of(self.root / path) == path

    def is_gated(self, path: str) -> bool:
        """Whether the file is gated without being named or having a sidecar."""
        return is_gated_name(path) or (self.settings.includes(path) and is_markdown(path))

    def shown(self, path: str) -> str:
        return path if self.here == self.root else _relative(self.root / path, self.here)

    def on_disk(self, path: str) -> Stored:
        try:
            return Stored(path, read(self.root / path), read(self.root / sidecar_of(path)))
        except InputError as error:
            return Stored(path, fault=str(error))

    def load(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], Stored]:
        """Each (commit, INDEX or WORKTREE; path), with one call to git."""
        blobs = self.git.blobs((at, name) for at, path in wanted if at != WORKTREE for name in (path, sidecar_of(path)))
        return {
            (at, path): (self.on_disk(path) if self.is_plain(path) else Stored(path))
            if at == WORKTREE
            else _from_blobs(path, blobs.get((at, path)), blobs.get((at, sidecar_of(path))))
            for at, path in wanted
        }

    def stored(self, at: str, path: str) -> Stored:
        return self.load([(at, path)])[at, path]


def _from_blobs(path: str, skill: bytes | None, sidecar: bytes | None) -> Stored:
    files = {path: skill, sidecar_of(path): sidecar}
    fault = next((too_large(name) for name, content in files.items() if isinstance(content, Oversized)), "")
    return Stored(path, skill, sidecar, fault)


def _settings_folder(folder: Path) -> Path | None:
    above = (folder, *folder.parents)
    return next((each for each in above if (each / OWN_FILE).is_file() or (each / PYPROJECT).is_file()), None)


def _relative(path: Path, start: Path) -> str:
    # No relative path leads to another drive.
    return Path(os.path.relpath(path, start) if path.anchor == start.anchor else path).as_posix()
