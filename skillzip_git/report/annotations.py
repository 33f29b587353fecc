"""The report as GitHub workflow commands, which mark lines in a pull request."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skillzip_git.contract.changes import Change, ChangeKind
from skillzip_git.report import summary
from skillzip_git.report.results import Report, SkillReport
from skillzip_git.report.safe import clip, one_line, plain

Level = Literal["error", "warning", "notice"]

# GitHub shows this many of each level for one step, and drops the rest without a word.
_MOST_PER_LEVEL = 10
_MESSAGE_WIDTH = 500
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    level: Level
    message: str
    title: str = "skillzip-git"
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        properties = {"file": self.file, "line": self.line, "title": self.title}
        listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value)
        return f"::{self.level} {plain(listed)}::{plain(self.message).translate(_IN_MESSAGE)}"


def render_annotations(report: Report, failing: bool = True, reserved: int = 0) -> str:
    """One command on each line. Without `failing`, what would be an error is a warning.

    `reserved` leaves room for that many other warnings from the same step.
    """
    everything = [*_annotations(report, "error" if failing else "warning")]
    shown = []
    for level in "error", "warning", "notice":
        alike = [each for each in everything if each.level == level]
        room = _MOST_PER_LEVEL - (reserved if level == "warning" else 0)
        if len(alike) > room:
            left_out = len(alike) - room + 1
            alike[-left_out:] = [Annotation(alike[0].level, f"{left_out:,} more are in the full report.")]
        shown += alike
    return "\n".join(map(str, shown))


def _annotations(report: Report, severe: Level) -> Iterator[Annotation]:
    groups = summary.worth_showing(report)
    for error in report.errors:
        yield Annotation(severe, error.message, "Not checked", error.path)
    for group in groups:
        for change in group.blocking:
            restore, accept = summary.way_on([group.skill.path], report.base)
            advice = f"To put it back: {restore}\nIf it is intended: {accept}"
            yield _of_change(severe, group.skill, change, advice)
    for group in groups:
        skill = group.skill
        for change in (*group.allowed, *group.warnings):
            yield _of_change("warning", skill, change)
        for finding in skill.findings:
            line = min(finding.lines, default=0)
            yield Annotation("warning", one_line(finding.message), finding.kind.capitalize(), skill.path, line)
        for change in (*group.accepted, *group.judged):
            yield _of_change("notice", skill, change, f"Accepted: {change.approval.reason}" if change.approval else "")


def _of_change(level: Level, skill: SkillReport, change: Change, closing: str = "") -> Annotation:
    lines = [clip(one_line(summary.message_of(skill, change)), _MESSAGE_WIDTH)]
    if change.old and change.new and change.kind is not ChangeKind.CONFLICT:
        lines.append(f"Now: {clip(one_line(change.new.text), _MESSAGE_WIDTH)}")
    title = summary.title_of(change).capitalize() + (f" [{change.id}]" if change.id else "")
    anchor = summary.anchor_of(change)
    message = "\n".join(filter(None, [*lines, closing]))
    return Annotation(level, message, title, summary.file_of(skill, anchor), anchor.line if anchor else 1)
