"""Loading the files that skills link or name. Nothing is read through a symbolic link or outside the workspace."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from skillzip_git.contract.linking.mentions import SKILL_NAMES, is_gated_name, is_own, mentions, named_skills
from skillzip_git.errors import InputError
from skillzip_git.repo.files import is_outside, read
from skillzip_git.repo.git import WORKTREE
from skillzip_git.repo.journal import Write
from skillzip_git.repo.stored import Stored, searchable
from skillzip_git.repo.workspace import Workspace

# A commit, INDEX or WORKTREE, and a path.
Key = tuple[str, str]

# Written for people. An instruction such as "update CHANGELOG.md" does not make it an instruction itself.
_PROJECT_FILE = re.compile(
    r"(?:readme|change(?:log|s)|contributing|history|news|todo|roadmap|licen[cs]e|security|code_of_conduct)"
    r"(?:[._-][a-z]{2}(?:-[a-z]{2})?)?\.\w+",
    re.I,
)


def with_linked(
    workspace: Workspace, skills: Mapping[Key, Stored], unchanged: tuple[str, Collection[str]] | None = None
) -> dict[Key, Stored]:
    """The skills with their linked files, for one call to git per level of links.

    `unchanged` is a commit and the paths that differ from it. Every other file is read from that commit, so that
    one which git ignores is not taken for new.
    """
    linked: dict[Key, dict[str, bytes | None]] = {key: {} for key in skills}
    unread = [(key, "", stored.skill) for key, stored in skills.items() if stored.skill]
    while wanted := {
        (key, name): (key[0], beside(key[1], name))
        for key, file, content in unread
        for name in _named_in(workspace, key[1], file, searchable(content))
        if name not in linked[key]
    }:
        contents = _read(workspace, set(wanted.values()), unchanged)
        for (key, name), place in wanted.items():
            linked[key][name] = contents[place]
        unread = [(key, name, content) for key, name in wanted if is_own(name) and (content := linked[key][name])]
    return {key: replace(stored, linked=tuple(sorted(linked[key].items()))) for key, stored in skills.items()}


def working_copy(workspace: Workspace, stored: Stored, also: Iterable[str] = ()) -> Stored:
    """A skill from the working tree with its linked files, and with the files in `also` even if it links none."""
    key = WORKTREE, stored.path
    linked = dict(with_linked(workspace, {key: stored})[key].linked)
    paths = {name: beside(stored.path, name) for name in also if name not in linked}
    contents = _from_disk(workspace, paths.values())
    linked |= {name: contents[path] for name, path in paths.items()}
    return replace(stored, linked=tuple(sorted(linked.items())))


def linked_write(workspace: Workspace, skill: str, name: str, before: bytes | None, text: str) -> Write:
    path = beside(skill, name)
    if not workspace.is_plain(path):
        raise InputError(f"{path} is, or lies behind, a symbolic link. Replace the link with a real file or folder.")
    return Write(workspace.root / path, before, text.encode(errors="surrogateescape"))


def beside(skill: str, name: str) -> str:
    """The path in the workspace of a file that is named from the skill's folder."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(skill), name))


def _named_in(workspace: Workspace, skill: str, file: str, text: str) -> Iterator[str]:
    is_skill = posixpath.basename(skill) in SKILL_NAMES
    names = [f"../{name}/SKILL.md" for name in named_skills(text)] if is_skill else []
    for mention in mentions(text, file):
        is_import = mention.form == "import"
        # The folder of AGENTS.md is a whole project, whose pages all link each other.
        if is_skill or is_import or not file:
            is_meant = is_import or (is_skill and (mention.form == "link" or "/" in mention.written))
            if is_meant or not _PROJECT_FILE.fullmatch(posixpath.basename(mention.written)):
                names += mention.paths
    for name in names:
        path = beside(skill, name)
        is_other_skill = is_gated_name(name) and workspace.repository is not None and not is_outside(path)
        if (is_own(name) or is_other_skill) and path != skill and not workspace.settings.excludes(path):
            yield name


def _read(
    workspace: Workspace, places: Collection[Key], unchanged: tuple[str, Collection[str]] | None
) -> dict[Key, bytes | None]:
    sources = {
        (at, path): (unchanged[0] if unchanged and path not in unchanged[1] else at, path) for at, path in places
    }
    stored = {source for source in sources.values() if source[0] != WORKTREE}
    blobs = workspace.git.blobs(stored) if stored else {}
    on_disk = _from_disk(
        workspace, [path for (at, path), source in sources.items() if at == WORKTREE and blobs.get(source) is None]
    )
    contents = {}
    for (at, path), source in sources.items():
        content = blobs.get(source)
        if at == WORKTREE and content is None:
            content = on_disk[path]
            # A file that git ignores is there to be linked, but text that moves into it is never committed.
            content = content if source[0] == WORKTREE else content and b""
        contents[at, path] = content
    return contents


def _from_disk(workspace: Workspace, paths: Collection[str]) -> dict[str, bytes | None]:
    """As git would store them: a symbolic link is the path that it holds, and nothing lies behind one."""
    plain = {folder for folder in set(map(posixpath.dirname, paths)) if workspace.is_plain(folder or ".")}
    return {path: _content(workspace.root / path) if posixpath.dirname(path) in plain else b"" for path in paths}


def _content(file: Path) -> bytes | None:
    if os.path.islink(file):  # noqa: PTH114 (Path.is_symlink raises for a name that is too long)
        return os.fsencode(file.readlink())
    try:
        return read(file) if os.path.isfile(file) else None  # noqa: PTH113
    except InputError:
        # An unreadable file covers nothing, and what it held counts as lost.
        return b""
