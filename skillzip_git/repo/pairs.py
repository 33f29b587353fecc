"""The skills that differ between two states of the repository, with both versions of each."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from skillzip_git.repo.discovery import Selection
from skillzip_git.repo.files import is_markdown, is_skill_name, sidecar_of, skill_of
from skillzip_git.repo.git import WORKTREE, Touch
from skillzip_git.repo.renames import match_renames
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace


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
    def is_unchanged(self) -> bool:
        return self.merge is None and self.old.path == self.new.path and self.old.content == self.new.content


def compare(workspace: Workspace, base: str, head: str, named: Collection[str] = ()) -> list[Pair]:
    """From a commit to a commit, INDEX or WORKTREE. `named` files count as skills whatever they are called."""
    touched = workspace.git.touched(base, head)
    candidates = {
        skill for skill in map(skill_of, touched) if is_markdown(skill) and not workspace.settings.excludes(skill)
    }
    skills = {path for path in candidates if is_skill_name(path) or path in named or sidecar_of(path) in touched}
    adopted = workspace.git.blobs((base, sidecar_of(path)) for path in candidates - skills)
    skills |= {skill_of(sidecar) for _, sidecar in adopted}
    loaded = workspace.load([(at, path) for path in skills for at in (base, head)])
    pairs = [_pair(loaded[base, path], loaded[head, path], touched, head) for path in sorted(skills)]
    pairs = [pair for pair in pairs if (pair.old.exists or pair.new.exists) and not pair.is_unchanged]
    return _with_renames(pairs)


def _pair(old: Stored, new: Stored, touched: dict[str, Touch], head: str) -> Pair:
    # The blob of a symbolic link is no skill, and that of `git add -N` is no file.
    if touch := touched.get(new.path):
        old = old if touch.before else replace(old, skill=None)
        new = new if touch.after else replace(new, skill=None)
    elif head != WORKTREE:
        new = replace(new, skill=old.skill)
    if sidecar_of(new.path) not in touched and head != WORKTREE:
        new = replace(new, sidecar=old.sidecar)
    return Pair(old, new)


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
        elif pair.new.exists and merge.theirs.content != base.content:
            merged.append(Pair(pair.new, pair.new, merge))
    return merged


def across(workspace: Workspace, base: str, head: str, named: Collection[str] = ()) -> list[Pair]:
    """Like `compare`, where the commits on the way can vouch for a change."""
    return [replace(pair, span=Span(base, head)) for pair in compare(workspace, base, head, named)]


def selected(pairs: Iterable[Pair], selection: Selection) -> list[Pair]:
    return [pair for pair in pairs if selection.covers(pair.path) or selection.covers(pair.old.path)]


def working_changes(workspace: Workspace, selection: Selection, base: str | None = None) -> list[Pair]:
    """The working tree against HEAD, or against the commit where it forked from the revision `base`."""
    if base is None:
        return selected(uncommitted(workspace, WORKTREE, selection.files), selection)
    return selected(across(workspace, workspace.git.fork_point(base), WORKTREE, selection.files), selection)


def with_unchanged(workspace: Workspace, pairs: Collection[Pair], paths: Iterable[str]) -> list[Pair]:
    """The pairs, and for each other path its working copy on both sides."""
    others = map(workspace.on_disk, set(paths) - {pair.path for pair in pairs})
    return sorted([*pairs, *(Pair(stored, stored) for stored in others)], key=lambda pair: pair.path)
