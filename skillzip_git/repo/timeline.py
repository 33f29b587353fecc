"""One skill's whole history along the first parents of HEAD, under every name that it has had."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from skillzip_git.contract.biography import Requirement, biography
from skillzip_git.contract.changes import Verdict
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.memory import Version
from skillzip_git.errors import InputError
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import WORKTREE
from skillzip_git.repo.judging import judge_pair
from skillzip_git.repo.linking import beside, with_linked, working_copy
from skillzip_git.repo.pairs import Pair, Span, compare
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.tokens import count_tokens


class Stamp(NamedTuple):
    # WORKTREE for what is not committed yet.
    commit: str
    parents: tuple[str, ...] = ()
    date: str = ""
    author: str = ""
    subject: str = "Not committed yet"


@dataclass(frozen=True)
class Revision:
    stamp: Stamp
    path: str
    tokens: int
    linked_tokens: int
    requirements: int


@dataclass(frozen=True)
class Log:
    path: str
    # Oldest first. An event's version is an index into these.
    revisions: tuple[Revision, ...]
    requirements: tuple[Requirement, ...]
    # Whether the clone is too shallow to show where the skill began.
    cut_short: bool


def read_log(workspace: Workspace, path: str) -> Log:
    working = working_copy(workspace, workspace.on_disk(path))
    contract_of(working.text())  # A working copy that cannot be read is an error; an old version is only skipped.
    found = [*reversed([*_committed(workspace, working)]), (Stamp(WORKTREE), working)]
    found = [(stamp, stored) for stamp, stored in found if _is_readable(stored)]
    found = _versions(found)
    told = biography(_judged(workspace, found))
    revisions = tuple(
        Revision(stamp, workspace.shown(stored.path), count_tokens(stored.text()), _linked_tokens(stored), count)
        for (stamp, stored), count in zip(found, told.counts, strict=True)
    )
    is_shallow = workspace.git.run("rev-parse", "--is-shallow-repository").startswith(b"true")
    first = found[0][0]
    cut_short = is_shallow and first.commit != WORKTREE and not first.parents
    return Log(workspace.shown(path), revisions, told.requirements, cut_short)


def _committed(workspace: Workspace, working: Stored) -> Iterator[tuple[Stamp, Stored]]:
    """Newest first, with one batch of reads for each name."""
    head, latest = workspace.git.head, working
    if head and not workspace.stored(head, latest.path).exists:
        latest = _renamed_from(workspace, head, WORKTREE, latest) or latest
    while head:
        stamps = _stamps(workspace, head, latest)
        loaded = with_linked(workspace, workspace.load([(stamp.commit, latest.path) for stamp in stamps]))
        versions = [loaded[stamp.commit, latest.path] for stamp in stamps]
        head = None
        for stamp, stored, earlier in zip(stamps, versions, [*versions[1:], Stored("")], strict=False):
            yield stamp, stored
            arrives = stored.exists and not earlier.exists and stamp.parents
            if arrives and (source := _renamed_from(workspace, stamp.parents[0], stamp.commit, stored)):
                head, latest = stamp.parents[0], source
                break


def _stamps(workspace: Workspace, head: str, skill: Stored) -> list[Stamp]:
    paths = [
        skill.path,
        sidecar_of(skill.path),
        *(beside(skill.path, name) for name, _ in skill.linked if is_own(name)),
    ]
    # Unlike `git log`, this is not affected by the user's settings.
    words = ["rev-list", "--first-parent", "--encoding=UTF-8", "--format=%P%x00%as%x00%an%x00%s", head]
    output = workspace.git.run(*words, "--", *(f":(literal){path}" for path in paths))
    lines = output.decode(errors="replace").split("\n")
    stamps = []
    for header, fields in zip(lines[::2], lines[1::2], strict=False):
        parents, date, author, subject = fields.split("\0", 3)
        stamps.append(Stamp(header.split()[1], tuple(parents.split()), date, author, subject))
    return stamps


def _renamed_from(workspace: Workspace, earlier: str, later: str, skill: Stored) -> Stored | None:
    """By the same rule as the gate: git's own misses a small skill that was edited too, and follows copies."""
    # A file that is a skill only because it was named needs the name that it had.
    gone = [path for path, touch in workspace.git.touched(earlier, later).items() if not touch.after]
    pairs = compare(workspace, earlier, later, [skill.path, *gone]) if gone else []
    return next((pair.old for pair in pairs if pair.path == skill.path != pair.old.path), None)


def _judged(workspace: Workspace, found: list[tuple[Stamp, Stored]]) -> Iterator[tuple[Version, Verdict]]:
    yield found[0][1].baseline(), Verdict()
    for (_, old), (stamp, new) in pairwise(found):
        # The approvals for what a merge brings in were given commit by commit.
        span = Span(stamp.parents[0], stamp.commit) if len(stamp.parents) > 1 else None
        version = new.baseline()
        yield version, judge_pair(workspace, Pair(old, new, span=span), version)


def _versions(found: list[tuple[Stamp, Stored]]) -> list[tuple[Stamp, Stored]]:
    """A commit that changed only the sidecar is no version, but what it approves belongs to the one before."""
    versions = found[:1]
    for stamp, stored in found[1:]:
        if _differ(versions[-1][1], stored):
            versions.append((stamp, stored))
        elif stored.sidecar:
            versions[-1] = versions[-1][0], replace(versions[-1][1], sidecar=stored.sidecar)
    return versions


def _differ(old: Stored, new: Stored) -> bool:
    texts = (Stored(each.path, each.skill, linked=each.linked) for each in (old, new))
    return old.path != new.path or not Stored.is_like(*texts)


def _is_readable(stored: Stored) -> bool:
    try:
        stored.text()
    except InputError:
        return False
    return True


def _linked_tokens(stored: Stored) -> int:
    return sum(count_tokens(text) for name, text in stored.linked_texts() if text and is_own(name))
