"""The hook's rewrite of a staged skill, from the first attempt to commit until it is staged or undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from skillzip_git.contract.memory import Memory, Version
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import INDEX
from skillzip_git.repo.leftovers import lacks_first_sidecar
from skillzip_git.repo.notes import Note, current_notes, discard, fingerprint, holds, note_write
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.records import memory_of, records_of
from skillzip_git.repo.saving import replace_files, sidecar_for
from skillzip_git.repo.stash import stashed_paths
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.result import Rewrite, Step

OnWrite = Callable[[Version, Version], Rewrite]


class State(StrEnum):
    REWRITTEN = "rewritten"
    UNSTAGED = "unstaged"  # An earlier rewrite is not staged, or only in part.
    UNTRACKED = "untracked"  # Another command shortened it, and its first sidecar is not staged.
    PARTLY_STAGED = "partly-staged"  # Left alone, because the skill has unstaged edits.
    JUDGED = "judged"  # A model cleared a suspected loss, and its verdict is not staged.
    REPORTED = "reported"  # Left alone, because the settings say so.


@dataclass(frozen=True)
class Outcome:
    path: str
    state: State
    steps: tuple[Step, ...] = ()
    # What must be staged before the commit can pass.
    to_stage: tuple[str, ...] = ()


def zip_staged(
    workspace: Workspace, pairs: Sequence[Pair], on_write: OnWrite | None = None
) -> tuple[list[Outcome], dict[str, str]]:
    """Zip-on-Write for a commit that has passed the gate. Nothing is ever staged."""
    notes = current_notes(workspace)
    on_write = on_write or partial(zip_on_write, costs=workspace.settings.costs)
    # A rewrite can leave the skill just as it was committed, with only its sidecar to add.
    if not workspace.git.is_committing_named_paths:
        quiet = workspace.load([("HEAD", path) for path in notes.keys() - {pair.path for pair in pairs}])
        pairs = [*pairs, *(Pair(stored, stored) for stored in quiet.values())]
    outcomes, errors = run_each(partial(_zip, workspace, on_write, notes), [pair for pair in pairs if pair.new.exists])
    return [outcome for outcome in outcomes if outcome], errors


def _zip(workspace: Workspace, on_write: OnWrite, notes: dict[str, Note], pair: Pair) -> Outcome | None:
    path, note = pair.path, notes.get(pair.path)
    if note and holds(pair.new, note.before):
        waiting = not note.declined and (path in stashed_paths() or not holds(workspace.on_disk(path), note.before))
        return Outcome(path, State.UNSTAGED, to_stage=_files_of(workspace, note)) if waiting else None
    if note and not note.declined and _lacks_records(workspace, pair, note):
        return Outcome(path, State.UNSTAGED, to_stage=(sidecar_of(path),))
    if not note and lacks_first_sidecar(workspace, pair):
        return Outcome(path, State.UNTRACKED, to_stage=(sidecar_of(path),))
    old, new = pair.old.baseline(), pair.new.version()
    # What a merge brings in, or a repair makes readable, is not new writing.
    if pair.merge or pair.old.content[0] == pair.new.content[0] or (pair.old.size and not old.text):
        return None
    rewrite = on_write(old, new)
    if not rewrite.steps:
        return None
    if not workspace.settings.rewrite or workspace.settings.is_generated(path):
        return Outcome(path, State.REPORTED, rewrite.steps)
    working = workspace.on_disk(path)
    if not holds(working, new.text) or stashed_paths() & {path, sidecar_of(path)}:
        return Outcome(path, State.PARTLY_STAGED, rewrite.steps)
    if working.text() != new.text:
        # Git converted the line ends, and the file must keep its own.
        rewrite = on_write(old, replace(new, text=working.text()))
    had, has = records_of(new.memory), records_of(rewrite.version.memory)
    baseline = fingerprint(workspace.stored("HEAD", path))
    note = Note(path, baseline, working.text(), rewrite.version.text, has - had, had - has, working.sidecar is not None)
    _apply(workspace, working, note, note.after)
    return Outcome(path, State.REWRITTEN, rewrite.steps, _files_of(workspace, note))


def _lacks_records(workspace: Workspace, pair: Pair, note: Note) -> bool:
    """Whether the staged sidecar lacks what the rewrite remembered. If so, `git add` will now bring it."""
    edited = pair.old.content[0] != pair.new.content[0]
    rewritten = holds(pair.new, note.after)
    if note.added <= records_of(pair.new.memory()) or not (edited or rewritten):
        return False
    working = workspace.on_disk(pair.path)
    if sidecar_of(pair.path) in stashed_paths() or note.added <= records_of(working.memory()):
        return True
    if edited and rewritten and working.exists:
        # The records were thrown away, but the text that depends on them is staged.
        _apply(workspace, working, note, working.text())
        return True
    discard(workspace, note)
    return False


def _apply(workspace: Workspace, working: Stored, note: Note, text: str) -> None:
    memory = memory_of(records_of(working.memory()) - note.dropped | note.added)
    sidecar = sidecar_for(working, Version(text, memory))
    replace_files(workspace, working, text.encode(), sidecar, [note_write(workspace, note)])


def _files_of(workspace: Workspace, note: Note) -> tuple[str, ...]:
    sidecar = sidecar_of(note.path)
    return (
        (note.path, sidecar) if (note.added or note.dropped) and (workspace.root / sidecar).exists() else (note.path,)
    )


def is_pending(workspace: Workspace, note: Note) -> bool:
    """False once the author has declined the rewrite, or thrown the whole edit away."""
    if note.declined:
        return False
    remembered = records_of(workspace.on_disk(note.path).baseline().memory)
    return note.added <= remembered or holds(workspace.stored(INDEX, note.path), note.before)


def decline(workspace: Workspace, note: Note) -> bool:
    """Keep the repetition. Returns whether the rewrite was undone: text that was edited since is left alone."""
    working = workspace.on_disk(note.path)
    undo = holds(working, note.after) or holds(working, note.before)
    skill, sidecar = working.skill, working.sidecar
    if undo:
        memory = memory_of(records_of(working.memory()) - note.added | note.dropped)
        skill = note.before.encode()
        sidecar = sidecar_for(working, Version(note.before, memory)) if note.had_sidecar or memory != Memory() else None
    replace_files(workspace, working, skill, sidecar, [note_write(workspace, replace(note, declined=True))])
    return undo
