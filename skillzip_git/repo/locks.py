"""Putting locks on a skill's units, and lifting them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.changes import ChangeKind, Excerpt
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.gate import approve, judge
from skillzip_git.contract.memory import Lock, Version
from skillzip_git.contract.targets import names_lines, units_named
from skillzip_git.errors import InputError
from skillzip_git.repo.discovery import Selection
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import INDEX
from skillzip_git.repo.pairs import working_changes
from skillzip_git.repo.saving import save
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace


@dataclass(frozen=True)
class Relocked:
    # The units whose lock changed. One that the author has edited since is quoted as it was committed.
    units: Sequence[Excerpt]
    written: Sequence[str] = ()
    staged: Sequence[str] = ()


def lock(workspace: Workspace, stored: Stored, targets: Sequence[str]) -> Relocked:
    version = stored.version(validate=True)
    contract, keys = contract_of(version.text), set[str]()
    for target in targets:
        units = units_named(contract, target)
        if not units:
            raise _no_match(target)
        keys |= {unit.key for unit in units if Lock(unit.key) not in version.memory.locks}
    if not keys:
        return Relocked(())
    memory = replace(version.memory, locks=version.memory.locks | set(map(Lock, keys)))
    return Relocked(_excerpts(version, keys), save(workspace, stored, replace(version, memory=memory)))


def unlock(workspace: Workspace, stored: Stored, targets: Sequence[str] | None, reason: str) -> Relocked:
    """With no targets, every lock. Lifting a committed lock is a loss, so it is approved and the sidecar staged."""
    version = stored.version(validate=True)
    baselines = _baselines(workspace, stored)
    keys = {each.unit for each in version.memory.locks}
    if targets is not None:
        keys &= {key for target in targets for key in _keys_named(version, baselines, target)}
    if not keys:
        return Relocked(())
    lifted = {each for each in version.memory.locks if each.unit in keys}
    memory, units = replace(version.memory, locks=version.memory.locks - lifted), _excerpts(version, keys)
    for old in baselines:
        without = replace(old, memory=replace(old.memory, locks=old.memory.locks - lifted))
        forgotten = [change for change in judge(old, without).changes if change.kind is ChangeKind.FORGOTTEN]
        approvals = approve(old, replace(version, memory=memory), forgotten, reason).approvals
        memory = replace(memory, approvals=approvals)
        units += _excerpts(old, keys - {unit.keys[0] for unit in units})
    written = save(workspace, stored, replace(version, memory=memory))
    # The hook reads the index, where the lock would still hold.
    if workspace.repository and lifted & workspace.stored(INDEX, stored.path).baseline().memory.locks:
        workspace.git.stage([sidecar_of(stored.path)])
        return Relocked(units, written, [sidecar_of(stored.path)])
    return Relocked(units, written)


def _baselines(workspace: Workspace, stored: Stored) -> list[Version]:
    """What the next commit is compared with: under an earlier name, too, and both sides of a merge."""
    if workspace.repository is None:
        return []
    pairs = working_changes(workspace, Selection(frozenset({stored.path}), frozenset()))
    pair = next((pair for pair in pairs if pair.path == stored.path), None)
    if pair is None:
        return [workspace.stored("HEAD", stored.path).baseline()]
    return [pair.old.baseline(), *([pair.merge.theirs.baseline()] if pair.merge else [])]


def _keys_named(version: Version, baselines: Sequence[Version], target: str) -> set[str]:
    """An author often unlocks after the hook has stopped an edit, so the committed wording counts as well."""
    named = {unit.key for unit in units_named(contract_of(version.text), target)}
    keys = set(named)
    for old in baselines:
        matches = alignment_of(old.text, version.text).matches
        keys |= {match.old.key for match in matches if any(unit.key in named for unit in match.new)}
        if not named and not names_lines(target):
            keys |= {unit.key for unit in units_named(contract_of(old.text), target)}
    if not keys:
        raise _no_match(target)
    return keys


def _excerpts(version: Version, keys: Collection[str]) -> list[Excerpt]:
    contract = contract_of(version.text)
    return [contract.excerpt([unit]) for unit in contract.units if unit.key in keys]


def _no_match(target: str) -> InputError:
    return InputError(
        f"no requirement matches {target[:60]!r}. "
        "Give a line, a range such as 12-20, a heading, some of its text, or an id from `skillzip-git inspect`."
    )
