"""What the hook remembers, in the git directory, about a rewrite that is not committed yet."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from skillzip_git.repo.files import read, with_lf
from skillzip_git.repo.journal import Write
from skillzip_git.repo.records import from_data, to_data
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace


@dataclass(frozen=True)
class Note:
    path: str
    # The note lapses when the committed skill or sidecar is no longer this one.
    baseline: str
    before: str
    after: str
    # The memory records that the rewrite added and dropped.
    added: frozenset[Any]
    dropped: frozenset[Any]
    had_sidecar: bool
    # The author chose to keep the repetition.
    declined: bool = False


def fingerprint(stored: Stored) -> str:
    return sha256(repr(stored.content).encode()).hexdigest()


def holds(stored: Stored, text: str) -> bool:
    return with_lf(stored.skill) == with_lf(text.encode())


def current_notes(workspace: Workspace) -> dict[str, Note]:
    """The notes that still apply. The others are deleted."""
    notes = {}
    for file in (workspace.state / "rewrites").glob("*.json"):
        # A note only smooths the way, so one that cannot be read is as good as none.
        with suppress(OSError, ValueError, TypeError, KeyError):
            data = json.loads(file.read_bytes())
            note = Note(**data | {key: frozenset(map(from_data, data[key])) for key in ("added", "dropped")})
            notes[note.path] = note
    committed = workspace.load([("HEAD", path) for path in notes])
    for path, note in list(notes.items()):
        if fingerprint(committed["HEAD", path]) != note.baseline:
            discard(workspace, notes.pop(path))
    return notes


def note_write(workspace: Workspace, note: Note) -> Write:
    file = _file(workspace, note)
    data = asdict(note) | {"added": [*map(to_data, note.added)], "dropped": [*map(to_data, note.dropped)]}
    return Write(file, read(file), json.dumps(data).encode())


def discard(workspace: Workspace, note: Note) -> None:
    _file(workspace, note).unlink(missing_ok=True)


def _file(workspace: Workspace, note: Note) -> Path:
    return workspace.state / "rewrites" / f"{sha256(ascii(note.path).encode()).hexdigest()[:16]}.json"
