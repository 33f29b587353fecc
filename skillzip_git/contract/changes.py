"""The entries of a contract diff."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from skillzip_git.contract.memory import Approval


class UnitType(StrEnum):
    INTERFACE = "interface"
    STEP = "step"
    TOOL = "tool"
    RULE = "rule"
    OUTPUT = "output"
    EVIDENCE = "evidence"
    RESIDUAL = "residual"


class ChangeKind(StrEnum):
    ADDED = "added"
    REFINED = "refined"  # Detail added, or restated with proof.
    EDITED = "edited"  # A value or term replaced in place.
    REWORDED = "reworded"
    NARROWED = "narrowed"
    MOVED = "moved"
    ABSORBED = "absorbed"  # Gone, but another unit provably requires the same.
    TRIMMED = "trimmed"  # Evidence removed.
    CONFLICT = "conflict"  # The new unit contradicts another; `old` is that other unit, in the new text.
    BUDGET = "budget"  # The skill crossed its token limit, or grew while over it.

    REMOVED = "removed"
    REVERSED = "reversed"
    WEAKENED = "weakened"
    RESCOPED = "rescoped"
    DROPPED = "dropped"  # A guard, listed item, argument, cell or field is gone.
    REORDERED = "reordered"
    LOCKED = "locked"
    BROKEN = "broken"  # A reference or the front matter.
    UNCOVERED = "uncovered"  # An absorbed rule lost its cover.
    FORGOTTEN = "forgotten"  # The sidecar lost a lock or an absorbed rule.


LOSS_KINDS = frozenset(
    {
        ChangeKind.REMOVED,
        ChangeKind.REVERSED,
        ChangeKind.WEAKENED,
        ChangeKind.RESCOPED,
        ChangeKind.DROPPED,
        ChangeKind.REORDERED,
        ChangeKind.LOCKED,
        ChangeKind.BROKEN,
        ChangeKind.UNCOVERED,
        ChangeKind.FORGOTTEN,
    }
)


@dataclass(frozen=True)
class Excerpt:
    """Source text and where it stands. Lines count from 1; line 0 means that only the sidecar holds it."""

    text: str
    line: int
    end_line: int
    start: int
    end: int
    scope: tuple[str, ...]
    keys: tuple[str, ...]
    # The linked file that it stands in, relative to the skill's folder. Empty for the skill itself.
    file: str = ""


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    type: UnitType
    old: Excerpt | None
    new: Excerpt | None
    # What differs, in a few words. It may quote the skill, so render it as untrusted text.
    detail: str = ""
    # Short, and the same wherever in the file the change happens. Empty for additions.
    id: str = ""
    approval: Approval | None = None
    # The model whose verdict, rather than a proof, lets this change pass.
    judged_by: str = ""

    @property
    def is_loss(self) -> bool:
        return self.kind in LOSS_KINDS


@dataclass(frozen=True)
class Verdict:
    changes: tuple[Change, ...] = ()
    # Approvals that the new version has and the old one lacks, used or not.
    claims: tuple[Approval, ...] = ()

    def blocking(self, kinds: Collection[str] = LOSS_KINDS) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds and change.approval is None]


@dataclass(frozen=True)
class Finding:
    """Something worth telling about one version of a skill."""

    kind: str
    lines: tuple[int, ...]
    message: str
