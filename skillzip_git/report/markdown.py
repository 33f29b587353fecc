"""The report as a pull request comment."""

from collections.abc import Sequence

from skillzip_git.contract.changes import Change, ChangeKind
from skillzip_git.report import summary
from skillzip_git.report.markup import code, fenced, html_code, prose, word_changes
from skillzip_git.report.page import Entry, Rank, Section, lay_out
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.report.safe import clip
from skillzip_git.report.summary import Triage, counted

# A section with more entries than this is folded. Losses and approvals never are.
_FOLD_ABOVE = 10
_PATHS_PER_COMMAND = 20
_SCOPE_WIDTH = 60


def render_markdown(report: Report, limit: int | None = None) -> str:
    """The report in at most `limit` characters. The least important entries are left out first."""
    groups = summary.worth_showing(report)
    changed = [group for group in groups if group.skill.status is not Status.UNCHANGED or summary.tally(group)]
    if not groups and not report.errors:
        return lay_out("### ✅ No skill changed", [], limit)
    errors = [Entry(f"- {code(error.path)}: {prose(error.message)}", Rank.LOSS) for error in report.errors]
    blocking = [entry for group in groups for entry in _to_review(group, group.blocking, Rank.LOSS)]
    accepted = [entry for group in groups for entry in _to_review(group, group.accepted, Rank.APPROVAL)]
    allowed = [entry for group in groups for entry in _to_review(group, group.allowed, Rank.APPROVAL)]
    unproved = [entry for group in groups for entry in _to_review(group, group.unproved, Rank.UNPROVED)]
    fold_diffs = bool(blocking) or sum(len(group.other) for group in groups) > _FOLD_ABOVE
    sections = [
        *_table(changed),
        Section("#### Not checked\n", errors),
        Section("#### To restore or accept\n", blocking),
        _way_on(report),
        Section("#### Accepted\n", accepted),
        Section("#### New approvals that match no loss\n", [e for group in groups for e in _unused_approvals(group)]),
        Section("#### Lost, but allowed by the settings\n", allowed),
        _folded_if_long("Reworded or narrowed: check the meaning", unproved),
        *(_contract_diff(group, fold_diffs) for group in groups),
        _findings(groups),
    ]
    sign = "❌" if blocking or errors else "⚠️" if accepted or allowed or _any_deleted(groups) else "✅"
    return lay_out(f"### {sign} {summary.verdict_sentence(report)}", sections, limit)


def _any_deleted(groups: Sequence[Triage]) -> bool:
    return any(group.skill.status is Status.DELETED for group in groups)


def _table(groups: Sequence[Triage]) -> list[Section]:
    header = "| Skill | Tokens before | After | Change | Contract |\n| :-- | --: | --: | --: | :-- |"
    rows = [
        _row(_skill_cell(group.skill), group.skill.tokens_before, group.skill.tokens_after, summary.tally(group))
        for group in groups
    ]
    shown = [Entry(row, Rank.OVERVIEW) for row in rows[:_FOLD_ABOVE]]
    if len(groups) > 1 and any(group.skill.tokens_before or group.skill.tokens_after for group in groups):
        before = sum(group.skill.tokens_before or 0 for group in groups)
        after = sum(group.skill.tokens_after or 0 for group in groups)
        shown.append(Entry(_row(f"**All {len(groups):,} skills**", before, after, ""), Rank.OVERVIEW))
    rest = [Entry(row, Rank.REST_OF_OVERVIEW) for row in rows[_FOLD_ABOVE:]]
    return [Section(header, shown), _folded(counted(len(rest), "more skill"), rest, header)]


def _row(name: str, before: int | None, after: int | None, contract: str) -> str:
    counts = ["–" if count is None else f"{count:,}" for count in (before, after)]
    change = "–" if before is None and after is None else summary.token_change(before or 0, after or 0)
    return f"| {' | '.join([name, *counts, change, contract])} |"


def _skill_cell(skill: SkillReport) -> str:
    if skill.status is Status.RENAMED and skill.old_path:
        return f"{code(skill.path)}<br>renamed from {code(skill.old_path)}"
    return code(skill.path) + {Status.ADDED: " (new)", Status.DELETED: " (**deleted**)"}.get(skill.status, "")


def _to_review(group: Triage, changes: Sequence[Change], rank: Rank) -> list[Entry]:
    entries = []
    for change in changes:
        title = f"**{change.kind.capitalize()} {summary.UNIT_NOUNS[change.type]}**"
        text = _change(change, title, f" · id {code(change.id)}" if change.id and rank is not Rank.UNPROVED else "")
        if change.approval:
            text += f"\n\n  Reason: {prose(change.approval.reason)}"
        entries.append(Entry(text, rank, code(group.skill.path)))
    return entries


def _change(change: Change, title: str, suffix: str = "") -> str:
    old, new = change.old, change.new
    for line in summary.lines_of(change):
        title += f", line {line}" if new and new.line else f", was line {line}"
    if (excerpt := new or old) and excerpt.scope:
        title += f", under “{prose(clip(excerpt.scope[-1], _SCOPE_WIDTH))}”"
    if change.detail:
        title += f": {prose(change.detail)}"
    if old and new and change.kind is ChangeKind.ABSORBED:
        quote = f"<del>{prose(old.text)}</del><br>covered by: {prose(new.text)}"
    elif old and new:
        quote = word_changes(old.text, new.text)
    elif old:
        # Striking out a whole sentence would make it hard to read, and the title already says that it is gone.
        quote = prose(old.text)
    else:
        quote = prose(new.text) if new else ""
    return f"- {title}{suffix}" + (f"\n  > {quote}" if quote else "")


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
        Entry(_change(change, f"**{change.kind.capitalize()}**"), _rank(change, whole_skill), f"##### {title}")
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
