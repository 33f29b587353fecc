"""Rebuilding a sidecar that two branches both changed."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.memory import Memory
from skillzip_git.errors import InputError
from skillzip_git.repo.discovery import Selection, find_skills
from skillzip_git.repo.files import decode, sidecar_of, skill_of
from skillzip_git.repo.records import memory_of, records_of
from skillzip_git.repo.saving import replace_files
from skillzip_git.repo.sidecar import Checkpoint, Sidecar, checkpoint_data, has_markers, parse, serialise
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace

_STAGES = (":1", ":2", ":3")
_MARKER = re.compile(rb"(?:\xef\xbb\xbf)?([<|=>])\1{6,}(?:\s|\Z)")
_CHECKPOINT = re.compile(rb'"interface":.*?(?="memory":)', re.S)


class Sides(NamedTuple):
    """None where a side has no such file, or the markers do not show it."""

    base: bytes | None
    ours: bytes | None
    theirs: bytes | None


@dataclass(frozen=True)
class Conflicted:
    working: Stored
    # What the index holds, or None when git no longer knows of the conflict.
    stages: Sides | None

    @property
    def path(self) -> str:
        return self.working.path

    @property
    def size(self) -> int:
        return self.working.size


@dataclass(frozen=True)
class Resolved:
    path: str
    kept: int
    # Records that one side had and the other deliberately took out.
    removed: int
    was_unmerged: bool
    skill_conflicts: bool


def find_conflicted(workspace: Workspace, selection: Selection) -> list[Conflicted]:
    unmerged: set[str] = set()
    blobs = {}
    if git := workspace.repository:
        paths = {entry.partition("\t")[2] for entry in os.fsdecode(git.run("ls-files", "-z", "-u")).split("\0")}
        unmerged = {skill for path in paths if (skill := skill_of(path)) != path and selection.covers(skill)}
        blobs = git.blobs((stage, sidecar_of(path)) for path in unmerged for stage in _STAGES)
    found = []
    for stored in map(workspace.on_disk, sorted({*unmerged, *find_skills(workspace, selection)})):
        if stored.path in unmerged:
            found.append(Conflicted(stored, Sides(*(blobs.get((stage, sidecar_of(stored.path))) for stage in _STAGES))))
        elif has_markers(stored.sidecar or b""):
            found.append(Conflicted(stored, None))
    return found


def resolve(workspace: Workspace, conflicted: Conflicted) -> Resolved:
    working, name = conflicted.working, sidecar_of(conflicted.path)
    if not working.exists:
        raise InputError("it is gone, but its sidecar is in conflict. Bring the skill back, or `git rm` the sidecar.")
    text = working.text()
    sides = conflicted.stages or _marked_sidecars(working.sidecar or b"")
    present = [parse(name, side) for side in (sides.ours, sides.theirs) if side is not None]
    # Deleting the whole file is no decision about any one record.
    base = _readable(name, sides.base) if len(present) == 2 else None
    each = [records_of(side.memory) for side in present]
    everything, inherited = frozenset().union(*each), records_of(base.memory if base else Memory())
    kept = {record for record in everything if record not in inherited or all(record in side for side in each)}
    removed = len(everything - kept)
    # Whatever was recorded since the merge stopped.
    if by_hand := _readable(name, working.sidecar):
        kept |= records_of(by_hand.memory) - everything - inherited
    merged = Sidecar(_checkpoint(base, present, text), memory_of(kept))
    content = serialise(merged, "\r\n" if b"\r\n" in (working.sidecar or b"") else "\n")
    replace_files(workspace, working, working.skill, content)
    return Resolved(working.path, len(kept), removed, bool(conflicted.stages), has_markers(working.skill or b""))


def _checkpoint(base: Sidecar | None, sides: list[Sidecar], text: str) -> Checkpoint:
    """Rebuilt only if both sides refreshed it, since a refresh can conflict with the next commit of a rebase."""
    changed = [side.checkpoint for side in sides if not base or side.checkpoint != base.checkpoint]
    first = next(iter(changed), base.checkpoint if base else {})
    if first and all(other == first for other in changed):
        return first
    content = text.encode()
    return checkpoint_data(checkpoint(decode(_unmarked(content).ours or b"") if has_markers(content) else text))


def _readable(name: str, content: bytes | None) -> Sidecar | None:
    """Git's made-up base for a criss-cross merge can have markers of its own."""
    with suppress(InputError):
        return parse(name, content) if content else None
    return None


def _marked_sidecars(content: bytes) -> Sides:
    # Each side has the other's clean hunks mixed in, which can leave the checkpoint's commas wrong.
    return Sides(*(side and _CHECKPOINT.sub(b"", side, count=1) for side in _unmarked(content)))


def _unmarked(content: bytes) -> Sides:
    """Each side of a file with conflict markers. A hunk that shows no base counts as added on both sides."""
    base, ours, theirs = bytearray(), bytearray(), bytearray()
    receivers = {b"<": [ours], b"|": [base], b"=": [theirs], b">": [base, ours, theirs]}
    state = b">"
    for line in content.splitlines(keepends=True):
        marker = _MARKER.match(line)
        # Outside a hunk, a row of equals signs underlines a heading.
        if marker and (state != b">" or marker[1] == b"<"):
            state = marker[1]
        else:
            for side in receivers[state]:
                side += line
    return Sides(bytes(base), bytes(ours), bytes(theirs))
