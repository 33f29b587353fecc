"""What every format says alike: which changes matter, the verdict, and the way on."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType
from skillzip_git.contract.memory import Approval
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.report.safe import command, path_argument

UNIT_NOUNS = {
    UnitType.INTERFACE: "interface entry",
    UnitType.STEP: "step",
    UnitType.TOOL: "tool use",
    UnitType.RULE: "rule",
    UnitType.OUTPUT: "output field",
    UnitType.EVIDENCE: "example",
    UnitType.RESIDUAL: "text",
}
UNIT_TITLES = {
    UnitType.INTERFACE: "Interface",
    UnitType.STEP: "Workflow",
    UnitType.TOOL: "Tools",
    UnitType.RULE: "Rules",
    UnitType.OUTPUT: "Output",
    UnitType.EVIDENCE: "Evidence",
    UnitType.RESIDUAL: "Other text",
}
_ADJECTIVES = {ChangeKind.CONFLICT: "conflicting", ChangeKind.DROPPED: "partly dropped"}
_WARNINGS = (ChangeKind.CONFLICT, ChangeKind.BUDGET)


@dataclass(frozen=True)
class Triage:
    """One skill's changes, each in exactly one group."""

    skill: SkillReport
    blocking: tuple[Change, ...]
    accepted: tuple[Change, ...]
    # Losses of a kind that the settings let through.
    allowed: tuple[Change, ...]
    # Conflicts and overrun budgets that the settings let through.
    warnings: tuple[Change, ...]
    # These pass on a model's verdict.
    judged: tuple[Change, ...]
    # These pass without proof that the meaning is the same, so a person should read them.
    unproved: tuple[Change, ...]
    other: tuple[Change, ...]
    unused_approvals: tuple[Approval, ...]


def triage(skill: SkillReport) -> Triage:
    blocking = set(skill.blocking)
    accepted, allowed, warnings, judged, unproved, other = [], [], [], [], [], []
    for change in skill.verdict.changes:
        if change in blocking:
            continue
        if change.approval:
            accepted.append(change)
        elif change.is_loss and skill.status is not Status.DELETED:
            allowed.append(change)
        elif change.kind in _WARNINGS:
            warnings.append(change)
        elif change.judged_by:
            judged.append(change)
        elif change.kind in (ChangeKind.REWORDED, ChangeKind.NARROWED):
            unproved.append(change)
        else:
            other.append(change)
    used = {change.approval for change in accepted}
    unused = tuple(claim for claim in skill.verdict.claims if claim not in used)
    return Triage(
        skill,
        skill.blocking,
        tuple(accepted),
        tuple(allowed),
        tuple(warnings),
        tuple(judged),
        tuple(unproved),
        tuple(other),
        unused,
    )


def worth_showing(report: Report) -> list[Triage]:
    """Skills with something to tell: deleted ones first, then blocked ones."""
    skills = [
        skill
        for skill in report.skills
        if skill.status is not Status.UNCHANGED
        or skill.verdict.changes
        or skill.verdict.claims
        or skill.blocking
        or skill.findings
    ]
    skills.sort(key=lambda skill: (skill.status is not Status.DELETED, not skill.blocking))
    return [triage(skill) for skill in skills]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def count_losses(report: Report) -> int:
    """Those that block."""
    return sum(change.is_loss for skill in report.skills for change in skill.blocking)


def verdict_sentence(report: Report) -> str:
    shown = worth_showing(report)
    blocking = [change for each in shown for change in each.blocking]
    lost = count_losses(report)
    accepted = sum(change.is_loss for each in shown for change in each.accepted)
    allowed = sum(len(each.allowed) for each in shown)
    deleted = sum(each.skill.status is Status.DELETED for each in shown)
    clauses = [
        (deleted, f"{counted(deleted, 'skill')} deleted"),
        (lost, f"{counted(lost, 'requirement')} lost"),
        (len(blocking) - lost, f"{counted(len(blocking) - lost, 'change')} to approve"),
        (accepted, f"{counted(accepted, 'loss', 'losses')} accepted"),
        (allowed, f"{counted(allowed, 'loss', 'losses')} allowed by the settings"),
        (len(report.errors), f"{counted(len(report.errors), 'file')} not checked"),
    ]
    said = [clause for number, clause in clauses if number] or ["No requirement lost"]
    return ", ".join([*said, *_remarks(shown)])


def _remarks(shown: Sequence[Triage]) -> list[str]:
    """What a reader should know of, though it stops nothing."""
    warnings = Counter(change.kind for each in shown for change in each.warnings)
    conflicts, over_budget = warnings[ChangeKind.CONFLICT], warnings[ChangeKind.BUDGET]
    judged = sum(len(each.judged) for each in shown)
    findings = sum(len(each.skill.findings) for each in shown)
    clauses = [
        (conflicts, counted(conflicts, "new conflict")),
        (over_budget, f"{counted(over_budget, 'skill')} over budget"),
        (judged, f"{counted(judged, 'change')} judged by a model"),
        (findings, counted(findings, "finding")),
    ]
    return [clause for number, clause in clauses if number]


def tally(group: Triage) -> str:
    """Such as "1 lost, 2 added"."""
    counts = Counter("lost" if change.is_loss else change.kind for change in (*group.blocking, *group.allowed))
    counts.update("accepted" for _ in group.accepted)
    counts.update(change.kind for change in (*group.warnings, *group.judged, *group.unproved, *group.other))
    return ", ".join(_tallied(word, counts[word]) for word in ("lost", "accepted", *ChangeKind) if counts[word])


def _tallied(word: str, count: int) -> str:
    if word == ChangeKind.BUDGET:
        return "over budget"
    return counted(count, "conflict") if word == ChangeKind.CONFLICT else f"{count:,} {word}"


def title_of(change: Change) -> str:
    """Such as "removed rule"."""
    if change.kind is ChangeKind.BUDGET:
        return "over budget"
    return f"{_ADJECTIVES.get(change.kind, change.kind)} {UNIT_NOUNS[change.type]}"


def message_of(skill: SkillReport, change: Change) -> str:
    """The change in one sentence, for a place that shows nothing else. It is not yet safe to print."""
    message = title_of(change) + (f" ({change.detail})" if change.detail else "")
    if change.judged_by:
        message += f", judged by {change.judged_by}"
    if change.kind is ChangeKind.CONFLICT and change.old and change.new:
        other = f"{file_of(skill, change.old)}:{change.old.line}"
        return f"{message}: {change.new.text} It contradicts {other}: {change.old.text}"
    excerpt = change.old or change.new
    return f"{message}: {excerpt.text}" if excerpt else message


def by_unit_type(changes: Sequence[Change]) -> list[tuple[str, list[Change]]]:
    groups = [(title, [change for change in changes if change.type is unit]) for unit, title in UNIT_TITLES.items()]
    return [(title, members) for title, members in groups if members]


def token_change(before: int, after: int) -> str:
    if before == after:
        return "0"
    return f"{after - before:+,}" + (f" ({(after - before) / before:+.1%})" if before and after else "")


def total(skills: Sequence[SkillReport]) -> SkillReport:
    """The token counts of all these skills, as if they were one."""
    return SkillReport(
        "",
        Status.CHANGED,
        tokens_before=sum(skill.tokens_before or 0 for skill in skills),
        tokens_after=sum(skill.tokens_after or 0 for skill in skills),
        tokens_moved=sum(skill.tokens_moved for skill in skills),
        tokens_to_save=sum(skill.tokens_to_save for skill in skills),
    )


def token_summary(skill: SkillReport) -> str:
    """The change in tokens. Those that only moved to a linked file are named apart, so that none reads as saved."""
    before, after = skill.tokens_before or 0, skill.tokens_after or 0
    if not skill.tokens_moved:
        return token_change(before, after)
    moved = f"{skill.tokens_moved:,} moved to linked files"
    rest = after + skill.tokens_moved
    return moved if rest == before else f"{moved}, {token_change(before, rest)} otherwise"


def anchor_of(change: Change) -> Excerpt | None:
    """The text that a report points at: the new, or else the old. None when only the sidecar holds it."""
    return next((excerpt for excerpt in (change.new, change.old) if excerpt and excerpt.line), None)


def file_of(skill: SkillReport, excerpt: Excerpt | None) -> str:
    """The skill's own path, or that of the linked file in which the excerpt stands."""
    if excerpt is None or not excerpt.file:
        return skill.path
    return posixpath.normpath(posixpath.join(posixpath.dirname(skill.path), excerpt.file))


def lines_of(change: Change) -> tuple[int, ...]:
    anchor = anchor_of(change)
    return (anchor.line,) if anchor else ()


def way_on(paths: Sequence[str], base: str | None) -> tuple[str, str]:
    """The commands that restore and that accept the losses in these skills."""
    words = [*map(path_argument, paths), *(["--base", base] if base else [])]
    return command("skillzip-git", "restore", *words), command("skillzip-git", "accept", *words, "-m", "REASON")
