"""The report as SARIF 2.1.0, for code scanning."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from typing import Literal, NamedTuple
from urllib.parse import quote

from skillzip_git.contract.changes import Change, ChangeKind, Finding
from skillzip_git.document.document import digest
from skillzip_git.report import summary
from skillzip_git.report.json import Data, dump
from skillzip_git.report.results import Report, SkillReport
from skillzip_git.report.safe import one_line

Level = Literal["error", "warning", "note"]

# A rule's id is the kind of change or finding, as in the settings and the JSON report.
RULES = {
    "removed": "A requirement was removed.",
    "reversed": "A requirement was turned around.",
    "weakened": "A requirement was weakened.",
    "rescoped": "A requirement moved to another scope.",
    "dropped": "A guard, listed item, argument, cell or field was dropped.",
    "reordered": "Steps changed their order.",
    "locked": "Locked text was edited.",
    "broken": "A change broke a reference or the front matter.",
    "uncovered": "An absorbed rule lost the rule that covered it.",
    "forgotten": "The sidecar lost a lock or an absorbed rule.",
    "conflict": "Two rules cannot both be followed.",
    "budget": "The skill is over its token budget.",
    "front-matter": "The front matter is not valid YAML.",
    "reference": "A link or anchor leads nowhere.",
    "suggestion": "Two passages may say the same thing.",
}
_LINE_NUMBERS = re.compile(r"\b[Ll]ines? \d+|:\d+\b")
# In a SARIF message, brackets make a link and braces a placeholder.
_AS_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


class _Result(NamedTuple):
    rule: str
    level: Level
    message: str
    # Files and lines. The first is where the result is shown.
    places: tuple[tuple[str, int], ...]
    # Names the fault whichever line it is on.
    identity: str


def render_sarif(report: Report) -> str:
    results = [result for skill in report.skills for result in _results(skill)]
    rules = RULES | {result.rule: f"Reported as {result.rule}." for result in results if result.rule not in RULES}
    driver = {
        "name": "skillzip-git",
        "version": version("skillzip-git"),
        "rules": [{"id": rule, "shortDescription": {"text": text}} for rule, text in rules.items()],
    }
    failures = [
        {"level": "error", "message": _message(error.message), "locations": [_location(error.path, 1)]}
        for error in report.errors
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
        "results": list(_results_data(results)),
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _results(skill: SkillReport) -> Iterator[_Result]:
    group, blocking = summary.triage(skill), set(skill.blocking)
    changes = [_of_change(skill, each, each in blocking) for each in (*skill.blocking, *group.allowed, *group.warnings)]
    findings = [_of_finding(skill, finding) for finding in skill.findings]
    # A new conflict is a change and a finding. It is told once, under the name that it keeps after the commit.
    levels = {(result.rule, *sorted(result.places)): result.level for result in changes}
    found = {(result.rule, *sorted(result.places)): result for result in findings}
    yield from (result for result in changes if (result.rule, *sorted(result.places)) not in found)
    for result in findings:
        yield result._replace(level=levels.get((result.rule, *sorted(result.places)), result.level))


def _of_change(skill: SkillReport, change: Change, is_blocking: bool) -> _Result:
    excerpts = [summary.anchor_of(change), *([change.old] if change.kind is ChangeKind.CONFLICT else [])]
    places = tuple((summary.file_of(skill, excerpt), excerpt.line if excerpt else 1) for excerpt in excerpts)
    message = summary.message_of(skill, change) + (f" (id {change.id})" if change.id else "")
    identity = change.id or " ".join(change.new.keys if change.new else ())
    return _Result(change.kind, "error" if is_blocking else "warning", message, places, identity)


def _of_finding(skill: SkillReport, finding: Finding) -> _Result:
    places = tuple((skill.path, line) for line in finding.lines or (1,))
    level: Level = "note" if finding.kind == "suggestion" else "warning"
    return _Result(finding.kind, level, finding.message, places, _LINE_NUMBERS.sub("", finding.message))


def _results_data(results: list[_Result]) -> Iterator[Data]:
    seen: Counter[str] = Counter()
    for rule, level, message, (place, *related), identity in results:
        name = digest(rule, place[0], identity, length=16)
        seen[name] += 1
        yield {
            "ruleId": rule,
            "level": level,
            "message": _message(message),
            "locations": [_location(*place)],
            "relatedLocations": [{"id": at, **_location(*other)} for at, other in enumerate(related, 1)],
            "partialFingerprints": {"skillzip/v1": f"{name}:{seen[name]}"},
        }


def _message(text: str) -> Data:
    return {"text": one_line(text).translate(_AS_TEXT)}


def _location(path: str, line: int) -> Data:
    artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(line, 1)}}}
