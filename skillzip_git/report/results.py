"""What commands hand to the renderers."""

from dataclasses import dataclass, field
from enum import StrEnum

from skillzip_git.contract.changes import Change, Finding, Verdict


class Status(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    RENAMED = "renamed"
    DELETED = "deleted"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class SkillReport:
    path: str
    status: Status
    verdict: Verdict = field(default_factory=Verdict)
    # The unapproved changes that the settings say must stop a commit.
    blocking: tuple[Change, ...] = ()
    findings: tuple[Finding, ...] = ()
    old_path: str | None = None
    # None where the command counts no tokens.
    tokens_before: int | None = None
    tokens_after: int | None = None
    # Tokens that left for a linked file. An agent may still load them, so they are never called saved.
    tokens_moved: int = 0
    # What `compress` would still take off the new version, where the command asks.
    tokens_to_save: int = 0


@dataclass(frozen=True)
class FileError:
    path: str
    message: str


@dataclass(frozen=True)
class Report:
    skills: tuple[SkillReport, ...]
    errors: tuple[FileError, ...] = ()
    # The revision that `accept --base` and `restore --base` need, or None when the baseline is HEAD.
    base: str | None = None
