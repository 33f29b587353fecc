"""The two ways past a blocked commit: approve its losses, or put the text back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from skillzip_git.contract.changes import Change
from skillzip_git.contract.gate import approve, judge
from skillzip_git.contract.judging import judged
from skillzip_git.contract.memory import Version
from skillzip_git.errors import InputError
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import Selection
from skillzip_git.repo.git import INDEX
from skillzip_git.repo.judging import judge_pair
from skillzip_git.repo.linking import linked_write, working_copy
from skillzip_git.repo.pairs import Pair, selected, uncommitted, working_changes
from skillzip_git.repo.records import memory_of, records_of
from skillzip_git.repo.saving import replace_files, save, sidecar_for
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace


@dataclass(frozen=True)
class Blocked:
    """One version of a skill, staged or not, and what would stop its commit."""

    pair: Pair
    version: Version
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Losses:
    working: Stored
    staged: Blocked | None
    unstaged: Blocked | None

    @property
    def path(self) -> str:
        return self.working.path

    @property
    def size(self) -> int:
        return self.working.size

    @property
    def sides(self) -> list[Blocked]:
        return [side for side in (self.staged, self.unstaged) if side]


def find_losses(
    workspace: Workspace, selection: Selection, base: str | None, only: Collection[str]
) -> tuple[list[Losses], dict[str, str]]:
    """The selected skills that a commit, or with `base` the branch, would be blocked for."""
    staged = selected(uncommitted(workspace, INDEX, selection.files), selection) if base is None else []
    sides: dict[str, dict[bool, Pair]] = defaultdict(dict)
    for is_staged, pairs in (True, staged), (False, working_changes(workspace, selection, base)):
        for pair in pairs:
            if pair.new.exists:
                sides[pair.path][is_staged] = pair
    found, errors = run_each(partial(_losses, workspace, sides, only), [*map(workspace.on_disk, sorted(sides))])
    ids = {change.id for losses in found for side in losses.sides for change in side.changes}
    if (unknown := set(only) - ids) and not errors:
        raise InputError(
            f"no present loss has the id {min(unknown)!r}. `skillzip-git check` shows the ids in brackets."
        )
    return [losses for losses in found if losses.sides], errors


def _losses(workspace: Workspace, sides: dict[str, dict[bool, Pair]], only: Collection[str], working: Stored) -> Losses:
    memory = working.memory(validate=True)

    def blocked(pair: Pair, version: Version) -> Blocked | None:
        changes = judge_pair(workspace, pair, version).blocking(workspace.settings.block)
        picked = tuple(change for change in changes if not only or change.id in only)
        return Blocked(pair, version, picked) if picked else None

    pair, staged = sides[working.path].get(False), sides[working.path].get(True)
    unstaged = blocked(pair, replace(working.version(), linked=pair.new.linked_texts())) if pair else None
    if staged and pair and staged.new.is_like(pair.new):
        return Losses(working, unstaged, unstaged)
    # The working sidecar is the one that `accept` stages.
    found = blocked(staged, Version(staged.new.text(), memory, staged.new.linked_texts())) if staged else None
    if found and unstaged and not only:
        # The hook showed the staged losses. Others in the working tree are work in progress.
        shown = {key for change in found.changes if change.old for key in change.old.keys}
        same = tuple(change for change in unstaged.changes if not change.old or shown.intersection(change.old.keys))
        unstaged = replace(unstaged, changes=same) if same else None
    committing = staged or pair
    if not (found or unstaged) and committing and not committing.span:
        # It may hold all that is needed already, and only be missing from the index.
        version = Version(committing.new.text(), memory, committing.new.linked_texts())
        indexed = (staged.new if staged else committing.old).baseline().memory
        if indexed != memory and blocked(committing, replace(version, memory=indexed)):
            found = Blocked(committing, version, ())
    return Losses(working, found, unstaged)


def accept(workspace: Workspace, reason: str, losses: Losses) -> tuple[str, Sequence[Change]]:
    """Write approvals to the working sidecar. Returns the skill's path and what was approved."""
    if not losses.working.exists:
        raise InputError("it is staged but missing from the working tree. Bring it back, or stage its deletion.")
    # A record is dropped only when neither the staged nor the working text needs it.
    memories = [approve(side.pair.old.baseline(), side.version, side.changes, reason) for side in losses.sides]
    memory = memory_of(record for each in memories for record in records_of(each))
    save(workspace, losses.working, Version(losses.working.text(), memory))
    return losses.path, list({change.id: change for side in losses.sides for change in side.changes}.values())


class Restored(NamedTuple):
    path: str
    back: Sequence[Change] = ()
    still_lost: Sequence[Change] = ()
    overwritten: Sequence[str] = ()


def put_back(workspace: Workspace, losses: Losses) -> Restored:
    """Restore the lost text in the working tree."""
    from skillzip_git.contract.restoring.recovery import overwritten, restore

    if losses.unstaged is None:
        return Restored(losses.path)
    pair, version = losses.unstaged.pair, losses.unstaged.version
    wanted = {change.id for change in losses.unstaged.changes}
    not_picked = {change.id for change in judge_pair(workspace, pair, version).changes} - wanted
    # In a merge the lost text can come from either parent.
    sources = [pair.old, *([pair.merge.theirs] if pair.merge else [])]
    # A file that the skill has stopped linking may still be there, and must not be overwritten.
    working = working_copy(workspace, losses.working, [name for source in sources for name, _ in source.linked])
    version = replace(version, linked=tuple(sorted((dict(version.linked) | dict(working.linked_texts())).items())))
    before, found = version, dict(version.linked)
    for source in sources:
        old = source.baseline()
        changes = [change for change in judge(old, version).changes if change.id in wanted]
        version = restore(old, version, changes) if changes else version
        wanted -= {change.id for change in changes}
    writes = [
        linked_write(workspace, losses.path, name, dict(working.linked).get(name), text)
        for name, text in version.linked
        if text is not None and text != found.get(name)
    ]
    replace_files(workspace, working, version.text.encode(), sidecar_for(working, version), writes)
    blocking = judge_pair(workspace, pair, version).blocking(workspace.settings.block)
    left = {change.id: change for change in blocking if change.id not in not_picked}
    back = [change for change in losses.unstaged.changes if change.id not in left]
    return Restored(losses.path, back, [*left.values()], overwritten(before, version))


def judged_ids(working: Stored) -> set[str]:
    return judged.ids(working.baseline()) if working.sidecar else set()


def undo_judged(workspace: Workspace, ids: Collection[str], working: Stored) -> str:
    """Put back the wording that the judged edits with these ids replaced. Returns the skill's path."""
    save(workspace, working, judged.undo(working.version(validate=True), ids))
    return working.path
