"""The report as a pull request comment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillzip_git.contract.changes import Change, ChangeKind
from skillzip_git.report import summary
from skillzip_git.report.entries import list_item
from skillzip_git.report.markup import code, fenced, html_code, prose
from skillzip_git.report.page import Entry, Rank, Section, lay_out
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.report.summary import Triage, counted

# A section with more entries than this is folded. Losses and approvals never are.
_FOLD_ABOVE = 10
_PATHS_PER_COMMAND = 20
_NAMED_SAVINGS = 3


@dataclass(frozen=True)
class Framing:
    """What the caller has to say around the report, in Markdown."""

    before_verdict: str = ""
    notes: Sequence[str] = ()
    footer: str = ""


def render_markdown(report: Report, limit: int | None = None, framing: Framing | None = None) -> str:
    """The report in at most `limit` bytes. The least important entries are left out first."""
    framing = framing or Framing()
    remarks = [_paragraph(note) for note in framing.notes]
    footer = [_paragraph(f"<sub>{framing.footer}</sub>")] if framing.footer else []
    groups = summary.worth_showing(report)
    changed = [group for group in groups if group.skill.status is not Status.UNCHANGED or summary.tally(group)]
    if not groups and not report.errors:
        return lay_out("### ✅ No skill changed", [*remarks, *footer], limit)
    errors = [Entry(f"- {code(error.path)}: {prose(error.message)}", Rank.LOSS) for error in report.errors]
    blocking = [entry for group in groups for entry in _to_review(group, group.blocking, Rank.LOSS)]
    accepted = [entry for group in groups for entry in _to_review(group, group.accepted, Rank.APPROVAL)]
    allowed = [entry for group in groups for entry in _to_review(group, group.allowed, Rank.APPROVAL)]
    warnings = [entry for group in groups for entry in _to_review(group, group.warnings, Rank.WARNING)]
    judged = [entry for group in groups for entry in _to_review(group, group.judged, Rank.WARNING)]
    unproved = [entry for group in groups for entry in _to_review(group, group.unproved, Rank.UNPROVED)]
    fold_diffs = bool(blocking) or sum(len(group.other) for group in groups) > _FOLD_ABOVE
    sections = [
        *remarks,
        *_table(changed),
        Section("#### Not checked\n", errors),
        Section("#### To restore or accept\n", blocking),
        _way_on(report),
        Section("#### Accepted\n", accepted),
        Section("#### New approvals that match no loss\n", [e for group in groups for e in _unused_approvals(group)]),
        Section("#### Lost, but allowed by the settings\n", allowed),
        _folded_if_long("Conflicts and budgets", warnings),
        _folded_if_long("Judged by a model: check the meaning", judged),
        _folded_if_long("Reworded or narrowed: check the meaning", unproved),
        *(_contract_diff(group, fold_diffs) for group in groups),
        _findings(groups),
        _still_to_save(report),
        *footer,
    ]
    if len(groups) == 1 and changed:
        # The table has named the only skill.
        sections = [_without_group(section, code(groups[0].skill.path)) for section in sections]
    deleted = any(group.skill.status is Status.DELETED for group in groups)
    needs_a_look = accepted or allowed or warnings or judged or deleted
    sign = "❌" if blocking or errors else "⚠️" if needs_a_look else "✅"
    return lay_out(f"### {sign} {framing.before_verdict}{summary.verdict_sentence(report)}", sections, limit)


def _paragraph(text: str) -> Section:
    return Section("", [Entry(text, Rank.ESSENTIAL)])


def _without_group(section: Section, group: str) -> Section:
    entries = [replace(entry, group="") if entry.group == group else entry for entry in section.entries]
    return replace(section, entries=entries)


def _table(groups: Sequence[Triage]) -> list[Section]:
    header = "| Skill | Tokens before | After | Change | Contract |\n| :-- | --: | --: | --: | :-- |"
    rows = [_row(_skill_cell(group.skill), group.skill, summary.tally(group)) for group in groups]
    shown = [Entry(row, Rank.OVERVIEW) for row in rows[:_FOLD_ABOVE]]
    total = summary.total([group.skill for group in groups])
    if len(groups) > 1 and (total.tokens_before or total.tokens_after):
        shown.append(Entry(_row(f"**All {len(groups):,} skills**", total, ""), Rank.OVERVIEW))
    rest = [Entry(row, Rank.REST_OF_OVERVIEW) for row in rows[_FOLD_ABOVE:]]
    return [Section(header, shown), _folded(counted(len(rest), "more skill"), rest, header)]


def _row(name: str, skill: SkillReport, contract: str) -> str:
    before, after = skill.tokens_before, skill.tokens_after
    counts = ["–" if count is None else f"{count:,}" for count in (before, after)]
    change = "–" if before is None and after is None else summary.token_summary(skill)
    return f"| {' | '.join([name, *counts, change, contract])} |"


def _skill_cell(skill: SkillReport) -> str:
    if skill.status is Status.RENAMED and skill.old_path:
        return f"{code(skill.path)}<br>renamed from {code(skill.old_path)}"
    return code(skill.path) + {Status.ADDED: " (new)", Status.DELETED: " (**deleted**)"}.get(skill.status, "")


def _to_review(group: Triage, changes: Sequence[Change], rank: Rank) -> list[Entry]:
    with_id = rank in (Rank.LOSS, Rank.APPROVAL)
    path = code(group.skill.path)
    return [Entry(list_item(change, summary.title_of(change), with_id), rank, path) for change in changes]


def _still_to_save(report: Report) -> Section:
    skills = sorted((skill for skill in report.skills if skill.tokens_to_save), key=lambda skill: -skill.tokens_to_save)
    if not skills:
        return Section("", [])
    shares = [f"{skill.tokens_to_save:,} in {code(skill.path)}" for skill in skills[:_NAMED_SAVINGS]]
    if rest := skills[_NAMED_SAVINGS:]:
        shares.append(f"{summary.total(rest).tokens_to_save:,} in {counted(len(rest), 'other skill')}")
    where = f" in {code(skills[0].path)}" if len(skills) == 1 else f": {', '.join(shares)}"
    tokens = counted(summary.total(skills).tokens_to_save, "token")
    return _paragraph(f"`skillzip-git compress` would still save {tokens}{where}.")


def _way_on(report: Report) -> Section:
    paths = [skill.path for skill in report.skills if skill.blocking]
    entries = []
    for start in range(0, len(paths), _PATHS_PER_COMMAND):
        restore, accept = summary.way_on(paths[start : start + _PATHS_PER_COMMAND], report.base)
        script = f"# Put the text back:\n{restore}\n# Or, if it is intended, say why:\n{accept}"
        entries.append(Entry(fenced(script, "sh"), Rank.REST_OF_OVERVIEW if start else Rank.ESSENTIAL))
    return Section("Run one of these in a checkout, then commit. Add `--only ID` to pick single changes.\n", entries)


def _unused_approvals(group: Triage) -> list[Entry]:
    return [
        Entry(
            f"- For a loss of kind {code(claim.kind)} with id {code(claim.loss)}. Reason: {prose(claim.reason)}",
            Rank.APPROVAL,
            code(group.skill.path),
        )
        for claim in group.unused_approvals
    ]


def _contract_diff(group: Triage, fold: bool) -> Section:
    whole_skill = group.skill.status in (Status.ADDED, Status.DELETED)
    entries = [
        Entry(list_item(change, change.kind), _rank(change, whole_skill), f"##### {title}")
        for title, changes in summary.by_unit_type(group.other)
        for change in changes
    ]
    lead = {Status.ADDED: "What it requires", Status.DELETED: "What it required"}.get(group.skill.status)
    title = lead or ("Other changes" if len(group.other) < len(group.skill.verdict.changes) else "Changes")
    if fold or whole_skill:
        return _folded(f"{html_code(group.skill.path)}: {title.lower()} ({len(entries):,})", entries)
    return Section(f"#### {title} in {code(group.skill.path)}\n", entries)


def _rank(change: Change, whole_skill: bool) -> Rank:
    return Rank.ADDITION if whole_skill or change.kind is ChangeKind.ADDED else Rank.EDIT


def _findings(groups: Sequence[Triage]) -> Section:
    entries = []
    for group in groups:
        for finding in group.skill.findings:
            lines = "".join(f", line {line}" for line in finding.lines[:_FOLD_ABOVE])
            text = f"- {code(finding.kind)}{lines}: {prose(finding.message)}"
            entries.append(Entry(text, Rank.FINDING, code(group.skill.path)))
    return _folded_if_long("Findings", entries)


def _folded_if_long(title: str, entries: Sequence[Entry]) -> Section:
    if len(entries) > _FOLD_ABOVE:
        return _folded(f"{title} ({len(entries):,})", entries)
    return Section(f"#### {title}\n", entries)


def _folded(title: str, entries: Sequence[Entry], header: str = "") -> Section:
    return Section(f"<details><summary>{title}</summary>\n\n{header}", entries, "\n</details>")
