"""Reports for programs."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt
from skillzip_git.report import summary
from skillzip_git.report.results import Report, SkillReport
from skillzip_git.zip.result import Step

Data = dict[str, object]


def report_data(report: Report) -> Data:
    findings = [finding for skill in report.skills for finding in _findings(skill)]
    findings += [_finding("error", error.path, (), error.message) for error in report.errors]
    return {
        "ok": not report.errors and not any(skill.blocking for skill in report.skills),
        "verdict": summary.verdict_sentence(report),
        "base": report.base,
        "findings": findings,
        "skills": [_skill(skill) for skill in report.skills],
    }


def dump(data: object) -> str:
    """JSON that is safe to print in a CI log, where `##[` would start a command."""
    return json.dumps(data, indent=2).replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")


def steps_data(steps: Sequence[Step]) -> list[Data]:
    return [
        {
            "operation": step.operation.value,
            "reuse": step.reuse,
            "removed": [_excerpt(excerpt) for excerpt in step.removed],
            "cover": _excerpt(step.cover),
            "saved": step.saved,
        }
        for step in steps
    ]


def _findings(skill: SkillReport) -> list[Data]:
    changes = [_change_finding(skill, change) for change in (*skill.blocking, *summary.triage(skill).warnings)]
    return changes + [_finding(each.kind, skill.path, each.lines, each.message) for each in skill.findings]


def _change_finding(skill: SkillReport, change: Change) -> Data:
    lines, old, new = summary.lines_of(change), change.old, change.new
    if change.kind is ChangeKind.CONFLICT and old and new and old.file == new.file:
        lines = tuple(sorted((old.line, new.line)))
    path = summary.file_of(skill, summary.anchor_of(change))
    return _finding(change.kind, path, lines, summary.message_of(skill, change)) | {"id": change.id}


def _finding(kind: str, path: str, lines: Sequence[int], message: str) -> Data:
    return {"kind": kind, "path": path, "lines": list(lines), "message": message}


def _skill(skill: SkillReport) -> Data:
    blocking = set(skill.blocking)
    return {
        "path": skill.path,
        "old_path": skill.old_path,
        "status": skill.status,
        "tokens_before": skill.tokens_before,
        "tokens_after": skill.tokens_after,
        "tokens_moved": skill.tokens_moved,
        "changes": [_change(change, change in blocking) for change in skill.verdict.changes],
        "new_approvals": [asdict(claim) for claim in skill.verdict.claims],
    }


def _change(change: Change, blocking: bool) -> Data:
    return {
        "id": change.id or None,
        "kind": change.kind,
        "type": change.type,
        "loss": change.is_loss,
        "blocking": blocking,
        "detail": change.detail,
        "judged_by": change.judged_by or None,
        "old": _excerpt(change.old),
        "new": _excerpt(change.new),
        "approval": asdict(change.approval) if change.approval else None,
    }


def _excerpt(excerpt: Excerpt | None) -> Data | None:
    if excerpt is None:
        return None
    return {
        "text": excerpt.text,
        "file": excerpt.file or None,
        "line": excerpt.line,
        "end_line": excerpt.end_line,
        "scope": list(excerpt.scope),
    }
