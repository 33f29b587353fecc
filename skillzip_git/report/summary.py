"""What every format says alike: which changes matter, the verdict, and the way on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from skillzip_git.contract.changes import Change, ChangeKind, UnitType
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


@dataclass(frozen=True)
class Triage:
    """One skill's changes, each in exactly one group."""

    skill: SkillReport
    blocking: tuple[Change, ...]
    accepted: tuple[Change, ...]
    # Losses of a kind that the settings let through.
    allowed: tuple[Change, ...]
    # These pass without proof that the meaning is the same, so a person should read them.
    unproved: tuple[Change, ...]
    other: tuple[Change, ...]
    unused_approvals: tuple[Approval, ...]


def triage(skill: SkillReport) -> Triage:
    blocking = set(skill.blocking)
    accepted, allowed, unproved, other = [], [], [], []
    for change in skill.verdict.changes:
        if change in blocking:
            continue
        if change.approval:
            accepted.append(change)
        elif change.is_loss and skill.status is not Status.DELETED:
            allowed.append(change)
        elif change.kind in (ChangeKind.REWORDED, ChangeKind.NARROWED):
            unproved.append(change)
        else:
            other.append(change)
    used = {change.approval for change in accepted}
    unused = tuple(claim for claim in skill.verdict.claims if claim not in used)
    return Triage(skill, skill.blocking, tuple(accepted), tuple(allowed), tuple(unproved), tuple(other), unused)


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


def verdict_sentence(report: Report) -> str:
    shown = worth_showing(report)
    blocking = [change for each in shown for change in each.blocking]
    lost = sum(change.is_loss for change in blocking)
    accepted = sum(change.is_loss for each in shown for change in each.accepted)
    allowed = sum(len(each.allowed) for each in shown)
    deleted = sum(each.skill.status is Status.DELETED for each in shown)
    findings = sum(len(each.skill.findings) for each in shown)
    clauses = [
        (deleted, f"{counted(deleted, 'skill')} deleted"),
        (lost, f"{counted(lost, 'requirement')} lost"),
        (len(blocking) - lost, f"{counted(len(blocking) - lost, 'change')} to approve"),
        (accepted, f"{counted(accepted, 'loss', 'losses')} accepted"),
        (allowed, f"{counted(allowed, 'loss', 'losses')} allowed by the settings"),
        (len(report.errors), f"{counted(len(report.errors), 'file')} not checked"),
    ]
    said = [clause for number, clause in clauses if number] or ["No requirement lost"]
    return ", ".join([*said, counted(findings, "finding")] if findings else said)


def tally(group: Triage) -> str:
    """Such as "1 lost, 2 added"."""
    counts = Counter("lost" if change.is_loss else change.kind for change in (*group.blocking, *group.allowed))
    counts.update("accepted" for _ in group.accepted)
    counts.update(change.kind for change in (*group.unproved, *group.other))
    return ", ".join(f"{counts[word]:,} {word}" for word in ("lost", "accepted", *ChangeKind) if counts[word])


def by_unit_type(changes: Sequence[Change]) -> list[tuple[str, list[Change]]]:
    groups = [(title, [change for change in changes if change.type is unit]) for unit, title in UNIT_TITLES.items()]
    return [(title, members) for title, members in groups if members]


def token_change(before: int, after: int) -> str:
    if before == after:
        return "0"
    return f"{after - before:+,}" + (f" ({(after - before) / before:+.1%})" if before and after else "")


def lines_of(change: Change) -> tuple[int, ...]:
    """The first line of the new text, or else of the old. None when only the sidecar holds it."""
    return tuple(excerpt.line for excerpt in (change.new, change.old) if excerpt and excerpt.line)[:1]


def way_on(paths: Sequence[str], base: str | None) -> tuple[str, str]:
    """The commands that restore and that accept the losses in these skills."""
    words = [*map(path_argument, paths), *(["--base", base] if base else [])]
    return command("skillzip-git", "restore", *words), command("skillzip-git", "accept", *words, "-m", "REASON")
