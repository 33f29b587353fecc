"""Growth and patches since a skill's last repack.

Git knows the last commit that renewed the sidecar's checkpoint, and every clone counts from there. A tally beside the
journal knows the rest: repacks that changed no file, the patches that `update` took, and skills outside git.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skillzip_git.errors import InputError
from skillzip_git.repo.files import with_lf
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.revisions import Revision, revisions
from skillzip_git.repo.settings import Settings
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.triggers import Accrual, Thresholds, why_due

# These bound what the hook asks of git. It may therefore speak late, but `repack --if-due` reads the whole history.
_HOOK_DEPTH = 64
_HOOK_SKILLS = 8


class _Tally(NamedTuple):
    # The skill's blob at HEAD when the tally was made. Empty if there was none.
    blob: str
    accrual: Accrual


def thresholds_of(settings: Settings) -> Thresholds:
    return Thresholds(settings.repack_saving, settings.repack_growth, settings.repack_patches)


def accrued(workspace: Workspace, path: str, size: int) -> Accrual:
    """`size` is where growth is counted from if nothing earlier is known."""
    history: list[Revision] = []
    if workspace.repository:
        history = revisions(workspace.repository, [path], _enough_commits(workspace))[path]
    if history:
        size = _size(workspace.stored("HEAD", path))
    return _since_repack(history, size, _read_tally(workspace, path))


def due_on_commit(workspace: Workspace, pairs: Sequence[Pair]) -> dict[str, tuple[str, ...]]:
    """Why a repack is due for the staged skills. No skill is parsed, so the saving is not estimated."""
    edited = [pair for pair in pairs if _is_patch(pair) and not workspace.settings.is_generated(pair.path)]
    edited = sorted(edited, key=lambda pair: pair.old.size - pair.new.size)[:_HOOK_SKILLS]
    try:
        most = _enough_commits(workspace) * len(edited)
        histories = revisions(workspace.git, [pair.path for pair in edited], most, _HOOK_DEPTH)
    except InputError:
        # A partial clone may lack the old versions, and a reminder must never stop a commit.
        return {}
    due = {}
    for pair in edited:
        size = _size(pair.old)
        staged = Revision(_blob_id(workspace, pair.old.skill), "staged", _size(pair.new) - size, _renews(pair))
        accrual = _since_repack([staged, *histories[pair.path]], _size(pair.new), _read_tally(workspace, pair.path))
        if reasons := why_due(thresholds_of(workspace.settings), accrual, _size(pair.new)):
            due[pair.path] = reasons
    return due


def keep_tallies(workspace: Workspace, accruals: Mapping[str, Accrual]) -> None:
    git = workspace.repository
    committed = git.blobs(("HEAD", path) for path in accruals) if git else {}
    for path, accrual in accruals.items():
        blob = _blob_id(workspace, committed.get(("HEAD", path)))
        file = _tally_file(workspace, path)
        # Losing a tally only moves the next repack.
        with suppress(OSError):
            workspace.state.mkdir(parents=True, exist_ok=True, mode=0o700)
            file.parent.mkdir(exist_ok=True)
            file.write_text(json.dumps([blob, accrual.repacked_size, accrual.patches]), encoding="ascii")


def _since_repack(history: Sequence[Revision], size: int, tally: _Tally | None) -> Accrual:
    """`size` is the skill's size after the newest revision."""
    if tally and not history:
        return tally.accrual
    patches = 0
    for revision in history:
        if tally and tally.blob == revision.after:
            return tally.accrual.patched(patches)
        starts_afresh = revision.renews_checkpoint or revision.before == ""
        if not starts_afresh:
            size -= revision.growth
            patches += revision.after is not None
        # A checkpoint that directly follows the tally was written by the run that made the tally.
        if tally and tally.blob == revision.before:
            return tally.accrual.patched(patches)
        if starts_afresh:
            break
    return Accrual(size, patches)


def _enough_commits(workspace: Workspace) -> int:
    # Some commits change the sidecar alone.
    return min(2 * workspace.settings.repack_patches + 1, 10_000)


def _is_patch(pair: Pair) -> bool:
    in_place = pair.old.exists and pair.new.exists and pair.old.path == pair.path
    return in_place and pair.merge is None and pair.old.content[0] != pair.new.content[0]


def _renews(pair: Pair) -> bool:
    if pair.old.content[1] == pair.new.content[1]:
        return False
    with suppress(InputError):
        old, new = pair.old.parsed_sidecar(), pair.new.parsed_sidecar()
        return not (old and new and old.checkpoint == new.checkpoint)
    return True


def _size(stored: Stored) -> int:
    return len(with_lf(stored.skill) or b"")


def _blob_id(workspace: Workspace, content: bytes | None) -> str:
    if content is None:
        return ""
    algorithm = "sha1" if len(workspace.git.head or "") == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _read_tally(workspace: Workspace, path: str) -> _Tally | None:
    with suppress(OSError, ValueError, TypeError):
        blob, size, patches = json.loads(_tally_file(workspace, path).read_bytes())
        return _Tally(blob, Accrual(int(size), int(patches)))
    return None


def _tally_file(workspace: Workspace, path: str) -> Path:
    # Outside git, every folder shares one state.
    name = os.fsencode(path if workspace.repository else workspace.root / path)
    return workspace.state / "repacks" / f"{hashlib.sha256(name).hexdigest()[:16]}.json"
