"""For programs that evolve skills: text in, text out, with the commands' own audit. No file is read or written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from skillzip_git.contract import gate
from skillzip_git.contract.changes import Change
from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.memory import Memory, Version
from skillzip_git.errors import InputError
from skillzip_git.repo.accrual import thresholds_of
from skillzip_git.repo.settings import Settings
from skillzip_git.repo.sidecar import Sidecar, checkpoint_data, parse, serialise
from skillzip_git.zip import oneshot
from skillzip_git.zip.patch import apply_patch
from skillzip_git.zip.repack import take_edit
from skillzip_git.zip.result import Step
from skillzip_git.zip.tokens import count_tokens
from skillzip_git.zip.triggers import Accrual, size_of

__all__ = ["Audit", "InputError", "LossError", "Result", "Settings", "audit", "compress", "update"]


@dataclass(frozen=True)
class Result:
    """A skill after a call. Give it to the next call in place of the text, and its memory goes with it."""

    text: str
    steps: tuple[Step, ...]
    # Why `update` ran a repack, if it did.
    due: tuple[str, ...]
    memory: Memory = field(repr=False)
    accrual: Accrual = field(repr=False)

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @cached_property
    def sidecar(self) -> str:
        """The content of `skillzip.json`, as the commands would write it."""
        return serialise(Sidecar(checkpoint_data(checkpoint(self.text)), self.memory)).decode()


@dataclass(frozen=True)
class Audit:
    """True when nothing is lost."""

    losses: tuple[Change, ...]

    @property
    def ok(self) -> bool:
        return not self.losses

    def __bool__(self) -> bool:
        return self.ok


class LossError(Exception):
    """The edit would lose a requirement, so it was not taken."""

    def __init__(self, losses: Sequence[Change]) -> None:
        super().__init__(losses)
        self.losses = tuple(losses)

    def __str__(self) -> str:
        return "; ".join(
            f"{loss.kind} {loss.type}: {loss.old.text if loss.old else loss.detail}" for loss in self.losses
        )


def compress(skill: str | Result, *, sidecar: str | bytes | None = None, settings: Settings | None = None) -> Result:
    """Remove what the skill provably says twice."""
    rewrite = oneshot.compress(_version(skill, sidecar), (settings or Settings()).costs)
    text = rewrite.version.text
    return Result(text, rewrite.steps, (), rewrite.version.memory, Accrual(size_of(text)))


def update(
    skill: str | Result,
    patch: str | None = None,
    *,
    edited: str | None = None,
    sidecar: str | bytes | None = None,
    settings: Settings | None = None,
) -> Result:
    """Take an edit into the skill, absorb what it restates, and repack if that is due.

    The edit is either `patch`, a Markdown fragment or unified diff, or `edited`, the whole new text.
    Raises LossError if it loses a requirement, and InputError if the patch does not fit.
    """
    if (patch is None) == (edited is None):
        raise TypeError("update() takes either `patch` or `edited`")
    settings = settings or Settings()
    old = _version(skill, sidecar)
    new = replace(old, text=apply_patch(old.text, patch or "") if edited is None else edited)
    if losses := gate.judge(old, new).blocking(settings.block):
        raise LossError(losses)
    accrual = skill.accrual if isinstance(skill, Result) else Accrual(size_of(old.text or new.text))
    if new.text != old.text:
        accrual = accrual.patched()
    taken = take_edit(old, new, accrual, thresholds_of(settings), settings.costs)
    return Result(taken.version.text, taken.steps, taken.due, taken.version.memory, taken.accrual)


def audit(old: str | Result, new: str | Result) -> Audit:
    """Whether `new` provably requires all that `old` does. Strict: an edited value fails too."""
    verdict = gate.audit(_version(old).text, _version(new).text)
    return Audit(tuple(verdict.blocking(gate.STRICT_KINDS)))


def _version(skill: str | Result, sidecar: str | bytes | None = None) -> Version:
    if not isinstance(skill, str | Result):
        raise TypeError(f"a skill is its text or an earlier Result, not {type(skill).__name__}. Read the file first")
    version = Version(skill.text, skill.memory) if isinstance(skill, Result) else Version(skill)
    if sidecar is None:
        return version
    content = sidecar.encode() if isinstance(sidecar, str) else sidecar
    return replace(version, memory=parse("the sidecar", content, validate=True).memory)
