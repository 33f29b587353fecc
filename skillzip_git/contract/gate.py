"""The gate: which changes between two versions are losses, and which of those are approved."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.alignment.cases import with_recorded_lifts
from skillzip_git.contract.alignment.diff import alignment_of, changes_of, in_files, with_ids
from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, Verdict
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.judging.judged import judged_by, unseen_judgements, with_judgements
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.memory import Approval, Memory, Version
from skillzip_git.contract.remembered import pruned, remembered_losses, with_locks
from skillzip_git.contract.rivalry.conflicts import introduced_conflicts

STRICT_KINDS = LOSS_KINDS | {ChangeKind.EDITED, ChangeKind.NARROWED, ChangeKind.REWORDED, ChangeKind.TRIMMED}


def judge(old: Version, new: Version) -> Verdict:
    if old == new:
        return Verdict()
    changes = with_ids(list(_changes(old, new)))
    # An approval counts only against a base that lacks it.
    claims = tuple(
        sorted(new.memory.approvals - old.memory.approvals, key=lambda claim: (claim.loss, claim.serial, claim.reason))
    )
    by_loss = {claim.loss: claim for claim in claims}
    return Verdict(
        tuple(
            replace(change, approval=by_loss.get(change.id)) if change.id in by_loss else change for change in changes
        ),
        claims,
    )


def _changes(old: Version, new: Version) -> Iterator[Change]:
    alignment = alignment_of(old.text, new.text)
    linked: dict[str, Alignment] = {}
    between: list[Change] = []
    if _may_involve_links(old, new, alignment):
        from skillzip_git.contract.linking.linked import across_files

        linked, between = across_files(old, new, alignment)
        alignment = linked.pop("")
    memories = old.memory, new.memory
    matches = with_recorded_lifts(alignment.new, alignment.matches, new.memory.absorbed - old.memory.absorbed)
    matches = with_locks(with_judgements(alignment, matches, *memories), *memories)
    yield from changes_of(alignment, matches, judged_by(alignment, *memories))
    yield from unseen_judgements(alignment, *memories)
    yield from remembered_losses(alignment, *memories)
    yield from introduced_conflicts(alignment)
    yield from between
    for file, each in linked.items():
        for change in (*changes_of(each, each.matches), *introduced_conflicts(each)):
            yield in_files(change, file, file)


def _may_involve_links(old: Version, new: Version, alignment: Alignment) -> bool:
    """Not so for the commonest commit, which only adds to the skill itself."""
    return old.linked != new.linked or bool(old.linked and alignment.changed_blocks)


def judge_merge(base: Version, ours: Version, theirs: Version, new: Version) -> Verdict:
    """A merge answers for what its resolution lost, not for what either branch had already changed."""
    verdict = judge(ours, new)
    changes = _not_made_by(verdict.changes, judge(base, theirs))
    seen = {change.id for change in changes}
    changes += [
        change
        for change in _not_made_by(judge(theirs, new).changes, judge(base, ours))
        if change.is_loss and change.id not in seen
    ]
    return Verdict(tuple(changes), verdict.claims)


def _not_made_by(changes: Iterable[Change], branch: Verdict) -> list[Change]:
    made = {change.id for change in branch.changes}
    lost = Counter(key for change in branch.changes if change.is_loss and change.old for key in change.old.keys)
    own = []
    for change in changes:
        keys = Counter(change.old.keys if change.old else ())
        if change.approval or not change.old or not (change.id in made or (change.is_loss and keys <= lost)):
            own.append(change)
        else:
            lost -= keys
    return own


def approve(old: Version, new: Version, changes: Iterable[Change], reason: str) -> Memory:
    """The new version's memory, with the changes approved."""
    serials: dict[str, int] = {}
    for approval in old.memory.approvals | new.memory.approvals:
        serials[approval.loss] = max(serials.get(approval.loss, 0), approval.serial)
    changes = list(changes)
    approvals = {Approval(change.id, change.kind.value, reason, serials.get(change.id, 0) + 1) for change in changes}
    released = {change.old.text for change in changes if change.old and change.kind is ChangeKind.UNCOVERED}
    absorbed = frozenset(record for record in new.memory.absorbed if record.text not in released)
    memory = replace(new.memory, approvals=new.memory.approvals | approvals, absorbed=absorbed)
    # Locks stay: dropping one here would turn the loss that was just approved into another.
    return replace(pruned(memory, contract_of(new.text)), locks=memory.locks)


def audit(old: str, new: str) -> Verdict:
    """Whether `new` provably covers `old`. Whatever it does not is a change of one of the STRICT_KINDS."""
    alignment = alignment_of(old, new)
    matches = []
    for match in alignment.matches:
        kind = match.drift.kind
        if kind not in (*LOSS_KINDS, ChangeKind.ABSORBED) and _lost_a_title(match):
            match = match._replace(drift=Drift(ChangeKind.REWORDED, "its heading changed"), proved=False)
        elif match.proved and kind in STRICT_KINDS:
            match = match._replace(drift=Drift(ChangeKind.REFINED, match.drift.detail))
        elif not match.proved and kind not in STRICT_KINDS:
            match = match._replace(drift=Drift(ChangeKind.REWORDED, "cannot be proved to require the same"))
        matches.append(match)
    return Verdict(tuple(with_ids(changes_of(alignment, matches))))


def _lost_a_title(match: Match) -> bool:
    """An author may rename a branch, but nothing proves that the new title names the same cases."""
    was, now = (
        frozenset().union(*(frame.content for unit in units for frame in unit.frames if frame.role is Role.BRANCH))
        for units in ((match.old,), match.new)
    )
    return bool(match.new) and bool(was - now) and bool(now - was)
