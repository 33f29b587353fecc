"""The skills that differ between two states of the repository, with both versions of each."""

import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from skillzip_git.contract.linking.mentions import GATED_NAMES, is_gated_name, is_own, skill_name
from skillzip_git.repo.discovery import Selection
from skillzip_git.repo.files import is_markdown, is_outside, sidecar_of, skill_of
from skillzip_git.repo.git import WORKTREE, Touch
from skillzip_git.repo.linking import beside, with_linked, working_copy
from skillzip_git.repo.renames import match_renames
from skillzip_git.repo.stored import Stored, searchable
from skillzip_git.repo.workspace import Workspace

_WORD = re.compile(r"[\w-]+")


class Merge(NamedTuple):
    base: Stored
    theirs: Stored


class Span(NamedTuple):
    """A range of commits. `head` may be WORKTREE."""

    base: str
    head: str


@dataclass(frozen=True)
class Pair:
    """For a new or deleted skill, one side does not exist."""

    old: Stored
    new: Stored
    merge: Merge | None = None
    span: Span | None = None

    @property
    def path(self) -> str:
        return self.new.path

    @property
    def size(self) -> int:
        return self.new.size

    @property
    def linked_paths(self) -> set[str]:
        sides = (self.old, self.new)
        return {beside(side.path, name) for side in sides for name, content in side.linked if content and is_own(name)}

    @property
    def is_unchanged(self) -> bool:
        return self.merge is None and self.old.path == self.new.path and self.old.is_like(self.new)


def compare(workspace: Workspace, base: str, head: str, named: Collection[str] = ()) -> list[Pair]:
    """From a commit to a commit, INDEX or WORKTREE. `named` files count as skills whatever they are called."""
    touched = workspace.git.touched(base, head)
    candidates = {
        skill for skill in map(skill_of, touched) if is_markdown(skill) and not workspace.settings.excludes(skill)
    }
    skills = {path for path in candidates if workspace.is_gated(path) or path in named or sidecar_of(path) in touched}
    adopted = workspace.git.blobs((base, sidecar_of(path)) for path in candidates - skills)
    skills |= {skill_of(sidecar) for _, sidecar in adopted}
    skills |= _possible_owners(workspace, [path for path in candidates if not is_gated_name(path)])
    loaded = workspace.load([(at, path) for path in skills for at in (base, head)])
    for path in skills:
        loaded[base, path], loaded[head, path] = _sides(loaded[base, path], loaded[head, path], touched, head)
    loaded = with_linked(workspace, loaded, (base, touched))
    pairs = [Pair(loaded[base, path], loaded[head, path]) for path in sorted(skills)]
    pairs = [pair for pair in pairs if (pair.old.exists or pair.new.exists) and not pair.is_unchanged]
    # A linked file is judged with its skill, even when it is named too, unless it has a sidecar of its own.
    owned = {path for pair in pairs if is_gated_name(pair.path) for path in pair.linked_paths}
    pairs = [pair for pair in pairs if pair.path not in owned or pair.old.sidecar or pair.new.sidecar]
    return _with_named_skills(_with_renames(pairs))


def _possible_owners(workspace: Workspace, files: Collection[str]) -> set[str]:
    """The gated files that could link these. They stand in the folders above, so no other skill is read."""
    if not files:
        return set()
    folders = {str(parent) for file in files for parent in PurePosixPath(file).parents}
    owners = {str(PurePosixPath(folder, name)) for folder in folders for name in GATED_NAMES}
    for path in workspace.git.files("--cached", *([] if workspace.settings.include else ["*.skillzip.json"])):
        skill = skill_of(path)
        if (posixpath.dirname(path) or ".") in folders and (skill != path or workspace.is_gated(skill)):
            owners.add(skill)
    # CLAUDE.md is often a symbolic link, and then the file that it leads to is the one to gate.
    owners = {workspace.path_of(workspace.root / path) for path in owners}
    return {
        path for path in owners if is_markdown(path) and not is_outside(path) and not workspace.settings.excludes(path)
    }


def _with_named_skills(pairs: list[Pair]) -> list[Pair]:
    """Shows each skill the other changed skills that it names, wherever they are kept. Text may have moved there."""
    by_name = {skill_name(pair.path): pair for pair in pairs}
    if len(pairs) < 2:
        return pairs
    shown = []
    for pair in pairs:
        words = set(_WORD.findall(searchable(pair.old.skill) + searchable(pair.new.skill)))
        others = [by_name[word] for word in words & by_name.keys() if by_name[word] is not pair]
        names = [posixpath.relpath(f"/{other.path}", posixpath.dirname(f"/{pair.path}")) for other in others]
        old = dict(pair.old.linked) | {name: other.old.skill for name, other in zip(names, others, strict=True)}
        new = dict(pair.new.linked) | {name: other.new.skill for name, other in zip(names, others, strict=True)}
        sides = (
            replace(pair.old, linked=tuple(sorted(old.items()))),
            replace(pair.new, linked=tuple(sorted(new.items()))),
        )
        shown.append(Pair(*sides))
    return shown


def _sides(old: Stored, new: Stored, touched: dict[str, Touch], head: str) -> tuple[Stored, Stored]:
    # The blob of a symbolic link is no skill, and that of `git add -N` is no file.
    if touch := touched.get(new.path):
        old = old if touch.before else replace(old, skill=None)
        new = new if touch.after else replace(new, skill=None)
    elif head != WORKTREE:
        new = replace(new, skill=old.skill)
    elif not (old.exists and new.exists):
        # Git sees no change, so this is a symbolic link, or a file that it ignores or has not checked out.
        old, new = replace(old, skill=None), replace(new, skill=None)
    if sidecar_of(new.path) not in touched and head != WORKTREE:
        new = replace(new, sidecar=old.sidecar)
    return old, new


def _with_renames(pairs: list[Pair]) -> list[Pair]:
    deleted = [pair.old for pair in pairs if not pair.new.exists]
    added = [pair.new for pair in pairs if not pair.old.exists]
    renames = match_renames(deleted, added) if deleted and added else {}
    moved = {old.path for old in renames.values()}
    return [Pair(renames.get(pair.path, pair.old), pair.new) for pair in pairs if pair.path not in moved]


def uncommitted(workspace: Workspace, head: str, named: Collection[str] = ()) -> list[Pair]:
    """What a commit of INDEX or WORKTREE would change, during a merge too."""
    git = workspace.git
    ours = compare(workspace, git.baseline(), head, named)
    other = git.merging()
    if other is None or git.head is None:
        return ours
    fork = git.merge_base(git.head, other)
    pairs = {pair.path: pair for pair in ours}
    theirs = {pair.path: pair for pair in compare(workspace, other, head, named)}
    bases = {pair.path: pair.old for pair in compare(workspace, fork, head, named)} if fork else {}
    merged = []
    for path, pair in sorted((theirs | pairs).items()):
        # A side that `compare` does not list is the same as the result.
        base = bases.get(path, pair.new) if fork else Stored(path)
        merge = Merge(base, theirs[path].old if path in theirs else pair.new)
        if path in pairs:
            merged.append(replace(pair, merge=merge))
        elif pair.new.exists and not merge.theirs.is_like(base):
            merged.append(Pair(pair.new, pair.new, merge))
    return merged


def across(workspace: Workspace, base: str, head: str, named: Collection[str] = ()) -> list[Pair]:
    """Like `compare`, where the commits on the way can vouch for a change."""
    return [replace(pair, span=Span(base, head)) for pair in compare(workspace, base, head, named)]


def selected(pairs: Iterable[Pair], selection: Selection) -> list[Pair]:
    return [pair for pair in pairs if any(map(selection.covers, (pair.path, pair.old.path, *pair.linked_paths)))]


def working_changes(workspace: Workspace, selection: Selection, base: str | None = None) -> list[Pair]:
    """The working tree against HEAD, or against the commit where it forked from the revision `base`."""
    if base is None:
        return selected(uncommitted(workspace, WORKTREE, selection.files), selection)
    return selected(across(workspace, workspace.git.fork_point(base), WORKTREE, selection.files), selection)


def with_unchanged(workspace: Workspace, pairs: Collection[Pair], paths: Iterable[str]) -> list[Pair]:
    """The pairs, and for each other path its working copy on both sides."""
    judged = {path for pair in pairs for path in (pair.path, *pair.linked_paths)}
    others = (working_copy(workspace, workspace.on_disk(path)) for path in set(paths) - judged)
    return sorted([*pairs, *(Pair(stored, stored) for stored in others)], key=lambda pair: pair.path)
