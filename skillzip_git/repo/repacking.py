"""The global pass over skills in the working tree, for `compress`, `repack` and the Action."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from skillzip_git.document.document import digest
from skillzip_git.errors import InputError
from skillzip_git.repo.accrual import accrued, keep_tallies, thresholds_of
from skillzip_git.repo.batch import Progress, run_each
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.records import memory_of, records_of
from skillzip_git.repo.saving import save
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.repack import Compressor, repack_if_due
from skillzip_git.zip.result import Step
from skillzip_git.zip.tokens import count_tokens
from skillzip_git.zip.triggers import Accrual, size_of


@dataclass(frozen=True)
class Repacked:
    """One skill's result. Paths are the workspace's."""

    path: str
    before: str
    after: str
    steps: tuple[Step, ...] = ()
    # A phrase for each trigger that fired. Empty where none did, or none was asked.
    due: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    # What to count from next time, where git cannot tell.
    tally: Accrual | None = None
    # Edits that a model offered and that were dropped, and its remarks.
    rejected: tuple[Step, ...] = ()

    @cached_property
    def tokens_before(self) -> int:
        return count_tokens(self.before)

    @cached_property
    def tokens_after(self) -> int:
        return count_tokens(self.after)


@dataclass(frozen=True)
class Pass:
    """How to repack."""

    if_due: bool = False
    # The default uses no model.
    compressor: Compressor | None = None
    # Write nothing.
    preview: bool = False
    # Write the one skill's result to this path.
    target: str | None = None
    # Only the first of so many parts. A skill's part depends on its path alone, so separate jobs agree.
    shard: tuple[int, int] = (1, 1)


def repack_skills(
    workspace: Workspace,
    paths: Sequence[str],
    if_due: bool,
    compressor: Compressor | None = None,
    progress: Progress | None = None,
    shard: tuple[int, int] = (1, 1),
) -> tuple[list[Repacked], dict[str, str]]:
    """A result for every skill under `paths` that is not generated, and a message for each path that failed.

    With `if_due`, a skill and its sidecar are written only when the skill gets shorter.
    """
    selection = select(workspace, paths)
    skills = [path for path in find_skills(workspace, selection) if not workspace.settings.is_generated(path)]
    results, errors = run_pass(workspace, skills, Pass(if_due, compressor, shard=shard), progress)
    return results, {workspace.path_of(Path(name)): cause for name, cause in selection.refused.items()} | errors


def run_pass(
    workspace: Workspace, skills: Sequence[str], how: Pass, progress: Progress | None = None
) -> tuple[list[Repacked], dict[str, str]]:
    part, parts = how.shard
    stored = [workspace.on_disk(path) for path in skills if int(digest(path), 16) % parts == part - 1]
    # A caller's compressor may hold connections, which cannot be sent to another process.
    results, errors = run_each(partial(_repack, workspace, how), stored, how.compressor is None, progress)
    keep_tallies(workspace, {result.path: result.tally for result in results if result.tally})
    return results, errors


def _repack(workspace: Workspace, how: Pass, stored: Stored) -> Repacked:
    old, settings = stored.version(validate=True), workspace.settings
    due: tuple[str, ...] = ()
    if how.if_due:
        accrual = accrued(workspace, stored.path, size_of(old.text))
        due, rewrite = repack_if_due(old, accrual, thresholds_of(settings), settings.costs, how.compressor)
        if not due:
            return Repacked(stored.path, old.text, old.text, tally=None if workspace.repository else accrual)
    else:
        rewrite = how.compressor(old) if how.compressor else compress(old, settings.costs)
    new = rewrite.version
    result = Repacked(
        stored.path, old.text, new.text, rewrite.steps, due, rejected=rewrite.rejected if how.compressor else ()
    )
    if how.preview:
        return result
    if how.target and how.target != stored.path:
        stored = workspace.on_disk(how.target)
        if any(lock.origin == "user" for lock in stored.memory().locks - old.memory.locks):
            raise InputError(f"{workspace.shown(how.target)} has locked text of its own. Give --output another file.")
        new = replace(new, memory=memory_of(records_of(new.memory) | records_of(stored.memory())))
    else:
        result = replace(result, tally=Accrual(size_of(new.text)))
    # A sidecar that only catches up is not worth a scheduled job's pull request.
    if how.if_due and new.text == old.text:
        return result
    return replace(result, written=tuple(save(workspace, stored, new, refresh=True)))
