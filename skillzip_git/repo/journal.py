"""Several files changed together or not at all.

The journal is written first, then every new file beside its target, and then each is renamed into place. The last
rename is the commit point: until it has happened, recovery puts the earlier files back.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from operator import and_
from pathlib import Path
from typing import NamedTuple

from skillzip_git.errors import InputError
from skillzip_git.repo.files import read

_JOURNAL = "journal.json"
_LOCK_SECONDS = 60


class Write(NamedTuple):
    """None stands for a file that does not exist."""

    path: Path
    before: bytes | None
    after: bytes | None


def write_together(state: Path, writes: Sequence[Write]) -> None:
    # Writing to the real path leaves symbolic links as they are.
    changes = [each._replace(path=Path(os.path.realpath(each.path))) for each in writes if each.before != each.after]
    if not changes:
        return
    # A new file quotes the others, so it is no more readable than they are.
    widest = reduce(and_, (each.path.stat().st_mode | 0o600 for each in writes if each.path.exists()), 0o777)
    with _locked(state):
        _roll_back(state)
        _check_unchanged(writes)
        try:
            _put(state / _JOURNAL, _journal(state, changes))
            for change in changes:
                _prepare(change.path, change.after, widest)
            # Flushing can take long enough for an editor to save.
            _check_unchanged(writes)
            for change in changes:
                _replace(change.path, change.after)
        except OSError as error:
            raise InputError(
                f"it cannot be written ({error.strerror}), so nothing changed. Check permissions and free space."
            ) from error
        finally:
            # Past the commit point this only deletes the journal.
            _roll_back(state)


def recover(state: Path) -> None:
    """Undo a write that was cut short, except in files that were edited since."""
    if (state / _JOURNAL).exists():
        with _locked(state):
            _roll_back(state)


def _check_unchanged(writes: Sequence[Write]) -> None:
    for change in writes:
        if read(change.path) != change.before:
            raise InputError(f"{change.path.name} changed while the command ran. Run the command again.")


def _roll_back(state: Path) -> None:
    if not (changes := _read_journal(state)):
        _discard_draft(state / _JOURNAL)
        return
    *earlier, last = changes
    try:
        if _draft(last.path).exists() or read(last.path) == last.before:
            for change in earlier:
                if read(change.path) == change.after:
                    _put(change.path, change.before)
        for change in changes:
            _discard_draft(change.path)
        (state / _JOURNAL).unlink()
    except OSError as error:
        raise InputError(
            f"a write to {last.path.name} was cut short and cannot be cleared up yet ({error.strerror}). "
            "Check permissions and free space; the next command finishes the job."
        ) from error


def _journal(state: Path, changes: Sequence[Write]) -> bytes:
    """Paths are relative, so that a repository which is moved or copied recovers its own files."""
    home = state.resolve()
    entries = [
        [os.path.relpath(path, home) if path.anchor == home.anchor else str(path), _text(before), _text(after)]
        for path, before, after in changes
    ]
    return json.dumps(entries).encode()


def _read_journal(state: Path) -> list[Write]:
    try:
        entries = json.loads((state / _JOURNAL).read_bytes())
        return [Write((state / path).resolve(), _bytes(before), _bytes(after)) for path, before, after in entries]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{state / _JOURNAL} is damaged. Check your skills with `git diff`, and delete it.") from error


@contextmanager
def _locked(state: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    state.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        with FileLock(state / "lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout as error:
        raise InputError(f"another skillzip-git holds {error.lock_file}. Wait for it to finish.") from error


def _put(path: Path, content: bytes | None) -> None:
    _prepare(path, content)
    _replace(path, content)


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.skillzip-draft")


def _discard_draft(path: Path) -> None:
    with suppress(OSError):
        _draft(path).unlink()


def _prepare(path: Path, content: bytes | None, widest: int = 0o777) -> None:
    if content is None:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(path)
    # Created afresh, so that a link left under this name is never followed.
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, widest & 0o666)) as file:
        if path.exists():
            draft.chmod(path.stat().st_mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _replace(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        _draft(path).replace(path)
    # Keeps the renames in order through a power cut. Not every system can flush a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _text(content: bytes | None) -> str | None:
    return None if content is None else content.decode("latin-1")


def _bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode("latin-1")
