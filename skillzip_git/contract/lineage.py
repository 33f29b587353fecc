"""Judging a range of commits. Small honest edits add up, so a loss across the range is traced through each commit."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, Verdict
from skillzip_git.contract.gate import judge, judge_merge
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.memory import Approval, Version


@dataclass(frozen=True)
class Commit:
    parents: tuple[Version, ...]
    merge_base: Version | None
    version: Version


@dataclass
class _Trace:
    """What the commits did to one of the base's units."""

    keys: set[str]
    approval: Approval | None = None
    blocked: bool = False
    kinds: set[ChangeKind] = field(default_factory=set)


def judge_range(
    base: Version, head: Version, commits: Iterable[Commit], kinds: Collection[str] = LOSS_KINDS
) -> Verdict:
    verdict = judge(base, head)
    suspects = verdict.blocking(kinds)
    if not suspects:
        return verdict
    traces = {change.id: _Trace(set(change.old.keys if change.old else ())) for change in suspects}
    passed = []
    for commit in commits:
        step = _judge_commit(commit)
        # The reason must still be on record, or reverting the sidecar would hide it.
        step_blocked = {
            change.id for change in step.changes if change.kind in kinds and change.approval not in verdict.claims
        }
        passed.append(not step_blocked)
        by_key: dict[str, list[Change]] = {}
        for change in step.changes:
            for key in change.old.keys if change.old else ():
                by_key.setdefault(key, []).append(change)
        for trace in traces.values():
            for change in [change for key in trace.keys for change in by_key.get(key, ())]:
                # What moved in one piece stays many units, each with a fate of its own.
                if change.old and change.new:
                    trace.keys |= set(change.new.keys) - set(change.old.keys)
                trace.approval = change.approval or trace.approval
                trace.blocked |= change.id in step_blocked
                trace.kinds.add(change.kind)
    reaches_head = bool(passed) and _texts(commit.version) == _texts(head)
    all_passed = reaches_head and all(passed)
    return replace(
        verdict, changes=tuple(_resolved(change, traces.get(change.id), all_passed) for change in verdict.changes)
    )


def _texts(version: Version) -> dict[str, str]:
    files = (("", version.text), *version.linked)
    return {file: text.replace("\r", "") for file, text in files if text and is_own(file)}


def _judge_commit(commit: Commit) -> Verdict:
    if len(commit.parents) > 1:
        return judge_merge(commit.merge_base or Version(""), commit.parents[0], commit.parents[1], commit.version)
    return judge(commit.parents[0] if commit.parents else Version(""), commit.version)


def _resolved(change: Change, trace: _Trace | None, all_passed: bool) -> Change:
    if trace is None or trace.blocked:
        return change
    if trace.approval:
        return replace(change, approval=trace.approval)
    if not all_passed:
        return change
    kind = next(
        (kind for kind in (ChangeKind.TRIMMED, ChangeKind.ABSORBED) if kind in trace.kinds), ChangeKind.REWORDED
    )
    return replace(change, kind=kind, detail="over several commits, each of which passed")
