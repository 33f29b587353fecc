"""Reports for a terminal. None ends in a newline."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Prefix

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt
from skillzip_git.report import summary
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.report.safe import clip, name, one_line
from skillzip_git.report.summary import Triage, counted
from skillzip_git.zip.result import Step

_QUOTE_WIDTH = 240
_BRIEF_WIDTH = 80
_BRIEF_COUNT = 5


def render_text(report: Report, advice: str | None = None) -> str:
    """The whole report. Errors are only counted: commands print them on standard error.

    `advice` replaces the `restore` and `accept` commands where those would not work.
    """
    skills = [_skill(group) for group in summary.worth_showing(report)]
    verdict = f"{summary.verdict_sentence(report)} ({counted(len(report.skills), 'skill')} checked)."
    return _paragraphs([*skills, verdict, _way_on(report, advice)])


def render_losses(report: Report) -> str:
    """What stops a commit and the way on, with deleted skills, new conflicts and overrun budgets. Else empty."""
    paragraphs = []
    for group in summary.worth_showing(report):
        skill = group.skill
        if skill.status is Status.DELETED:
            paragraphs.append(f"{_place(skill.path)}: the whole skill is deleted")
        if group.blocking:
            paragraphs += ["\n".join(_change(skill, change)) for change in group.blocking]
            paragraphs.append(_unproved(group))
        paragraphs += ["\n".join(_change(skill, change, with_id=False)) for change in group.warnings]
    if any(skill.blocking for skill in report.skills):
        paragraphs += [f"{summary.verdict_sentence(report)}.", _way_on(report)]
    return _paragraphs(paragraphs)


def render_steps(path: str, steps: Sequence[Step]) -> str:
    lines = []
    for step in steps:
        place = _place(path, [excerpt.line for excerpt in step.removed[:1] if excerpt.line])
        lines.append(f"{place}: {step.operation} ({one_line(step.reuse)}), saves {counted(step.saved, 'token')}")
        lines += [f"  - {_quote(excerpt.text)}" for excerpt in step.removed]
        lines += [f"  + {_quote(step.written)}"] if step.written else []
        if step.cover and step.cover.text != step.written:
            where = f" line {step.cover.line}" if step.cover.line else ""
            lines.append(f"  covered by{where}: {_quote(step.cover.text)}")
    return "\n".join(lines)


def _skill(group: Triage) -> str:
    skill = group.skill
    lines = [_skill_title(group)]
    for change in (*group.blocking, *group.accepted, *group.allowed):
        lines += _indent(_change(skill, change))
    for change in (*group.warnings, *group.judged, *group.unproved):
        lines += _indent(_change(skill, change, with_id=False))
    for claim in group.unused_approvals:
        lines.append(f"  new approval that matches no loss [{one_line(claim.loss)}]: {_quote(claim.reason)}")
    # Quoting all of a new or deleted skill would only repeat the file.
    if skill.status not in (Status.ADDED, Status.DELETED):
        for title, changes in summary.by_unit_type(group.other):
            lines.append(f"  {title}")
            lines += _indent(_indent(line for change in changes for line in _change(skill, change, with_id=False)))
    for finding in sorted(skill.findings, key=lambda finding: finding.lines[:1]):
        lines.append(f"  {_place(skill.path, finding.lines)}: {finding.kind}: {one_line(finding.message)}")
    return "\n".join(lines)


def _skill_title(group: Triage) -> str:
    skill = group.skill
    facts = []
    if skill.status is Status.RENAMED and skill.old_path:
        facts.append(f"renamed from {_place(skill.old_path)}")
    elif skill.status is not Status.UNCHANGED:
        facts.append({Status.ADDED: "new skill", Status.DELETED: "skill deleted"}.get(skill.status, skill.status))
    if skill.tokens_before is not None or skill.tokens_after is not None:
        before, after = skill.tokens_before or 0, skill.tokens_after or 0
        facts.append(f"{before:,} -> {after:,} tokens, {summary.token_summary(skill)}")
    if skill.tokens_to_save:
        facts.append(f"compress would save {skill.tokens_to_save:,} more")
    facts.append(summary.tally(group))
    return f"{_place(skill.path)}: {'; '.join(filter(None, facts))}".removesuffix(": ")


def _change(skill: SkillReport, change: Change, with_id: bool = True) -> list[str]:
    title = f"{_place_of(skill, summary.anchor_of(change))}: {summary.title_of(change)}"
    if change.id and with_id:
        title += f" [{change.id}]"
    if change.judged_by:
        title += f" (judged by {_quote(change.judged_by)})"
    if change.old and change.new and change.old.file != change.new.file and change.kind is not ChangeKind.CONFLICT:
        title += f", from {name(summary.file_of(skill, change.old))}"
    lines = [f"{title}: {_quote(change.detail)}" if change.detail else title]
    old, new = (" ".join(excerpt.text.split()) if excerpt else "" for excerpt in (change.old, change.new))
    if change.kind is ChangeKind.CONFLICT and old and new:
        lines += [f"    {_quote(new)}", f"  contradicts {_place_of(skill, change.old)}:", f"    {_quote(old)}"]
    elif old == new:
        lines += [f"    {_quote(old)}"] if old else []
    else:
        # Clipping must not hide the difference, so a long shared opening goes first.
        shared = Prefix.similarity(old, new)
        skip = shared - _BRIEF_WIDTH if shared > _BRIEF_WIDTH and max(len(old), len(new)) > _QUOTE_WIDTH else 0
        dots = "…" if skip else ""
        lines += [f"  {sign} {_quote(dots + text[skip:])}" for sign, text in (("-", old), ("+", new)) if text]
    if change.approval:
        lines.append(f"  accepted: {_quote(change.approval.reason)}")
    return lines


def _unproved(group: Triage) -> str:
    changes, lines = (*group.judged, *group.unproved), []
    for change in changes[:_BRIEF_COUNT]:
        kind = f"{change.kind} (judged by {_quote(change.judged_by)})" if change.judged_by else change.kind
        quote = _quote(change.new.text if change.new else change.detail, _BRIEF_WIDTH)
        lines.append(f"  {_place_of(group.skill, summary.anchor_of(change))}: {kind}: {quote}")
    if len(changes) > _BRIEF_COUNT:
        lines.append(f"  and {len(changes) - _BRIEF_COUNT:,} more")
    return "\n".join(["Not blocked, but worth a look:", *lines]) if lines else ""


def _way_on(report: Report, advice: str | None = None) -> str:
    paths = [skill.path for skill in report.skills if skill.blocking]
    if not paths:
        return ""
    if advice is not None:
        return advice
    restore, accept = summary.way_on(paths, report.base)
    commands = f"To put the text back:\n  {restore}\nIf it is intended, say why:\n  {accept}"
    if summary.count_losses(report) == 1:
        return commands
    return f"{commands}\nAdd --only ID to either command to pick single changes by the id in brackets."


def _place(path: str, lines: Sequence[int] = ()) -> str:
    return f"{name(path)}:{lines[0]}" if lines else name(path)


def _place_of(skill: SkillReport, excerpt: Excerpt | None) -> str:
    return _place(summary.file_of(skill, excerpt), [excerpt.line] if excerpt and excerpt.line else [])


def _quote(text: str, width: int = _QUOTE_WIDTH) -> str:
    return clip(one_line(text), width)


def _indent(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))
