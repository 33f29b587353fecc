"""A global pass, if one is due."""

from collections.abc import Callable
from dataclasses import dataclass

from skillzip_git.contract.memory import Version
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.result import Rewrite, Step
from skillzip_git.zip.tokens import count_tokens
from skillzip_git.zip.triggers import Accrual, Thresholds, size_of, why_due

Compressor = Callable[[Version], Rewrite]


@dataclass(frozen=True)
class Taken:
    version: Version
    steps: tuple[Step, ...]
    # Why a repack followed, if one did.
    due: tuple[str, ...]
    accrual: Accrual


def take_edit(
    old: Version,
    new: Version,
    accrual: Accrual,
    thresholds: Thresholds,
    costs: Costs,
    compressor: Compressor | None = None,
) -> Taken:
    """One round of an evolver: Zip-on-Write on an edit that has passed the gate, and then any repack that is due.

    `accrual` counts this edit already.
    """
    local = zip_on_write(old, new, costs, refine=True)
    due, repacked = repack_if_due(local.version, accrual, thresholds, costs, compressor)
    if due:
        accrual = Accrual(size_of(repacked.version.text))
    return Taken(repacked.version, local.steps + repacked.steps, due, accrual)


def repack_if_due(
    version: Version, accrual: Accrual, thresholds: Thresholds, costs: Costs, compressor: Compressor | None = None
) -> tuple[tuple[str, ...], Rewrite]:
    """Why a repack was due, and its result. With no reason, the result is the input.

    The saving is estimated by a trial with no model, so that repetition which cannot be removed never counts.
    """
    trial = compress(version, costs)
    saving = 1 - count_tokens(trial.version.text) / count_tokens(version.text) if trial.steps else 0
    reasons = why_due(thresholds, accrual, size_of(version.text), saving)
    if not reasons:
        return (), Rewrite(version)
    return reasons, compressor(version) if compressor else trial
