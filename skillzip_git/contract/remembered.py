"""Losses that only the sidecar can reveal: edits to locked units, and absorbed rules left without cover."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, Excerpt, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.judging.judged import without_stale
from skillzip_git.contract.language.words import content, spelling, tokenize
from skillzip_git.contract.memory import Absorbed, Memory
from skillzip_git.contract.proving.covers import Covers
from skillzip_git.document.document import digest

_UNCOVERING = LOSS_KINDS | {ChangeKind.NARROWED, ChangeKind.EDITED}


def with_locks(matches: Sequence[Match], old: Memory, new: Memory) -> list[Match]:
    """A lock holds while both versions have it. Lifting one is a loss of its own."""
    locked = {lock.unit for lock in old.locks & new.locks if lock.origin == "user"}
    return [
        match._replace(drift=Drift(ChangeKind.LOCKED, "it is locked"), proved=False)
        if locked and match.old.key in locked and match.drift.kind not in (ChangeKind.MOVED, *LOSS_KINDS)
        else match
        for match in matches
    ]


def remembered_losses(alignment: Alignment, old: Memory, new: Memory) -> Iterator[Change]:
    for lock in sorted(old.locks - new.locks, key=lambda lock: lock.unit):
        unit = next((unit for unit in alignment.old.units if unit.key == lock.unit), None)
        if (
            unit
            and lock.origin == "user"
            and not any(match.old is unit and match.drift.kind in LOSS_KINDS for match in alignment.matches)
        ):
            yield Change(
                ChangeKind.FORGOTTEN, unit.type, alignment.old.excerpt([unit]), None, "its lock left the sidecar"
            )
    for record in sorted(old.absorbed, key=lambda record: (record.scope, record.text)):
        if not record.narrower:
            continue
        edited = next(
            (match for match in alignment.matches if match.drift.kind in _UNCOVERING and _is_cover(match.old, record)),
            None,
        )
        if edited and not is_covered(record, alignment.new):
            yield Change(
                ChangeKind.UNCOVERED, UnitType.RULE, _excerpt(record), None, "the rule that covered it changed"
            )
        elif record not in new.absorbed and not _is_stated(record, alignment.new) and _has_cover(record, alignment.new):
            yield Change(
                ChangeKind.FORGOTTEN, UnitType.RULE, _excerpt(record), None, "this absorbed rule left the sidecar"
            )


def refreshed(memory: Memory, contract: Contract) -> Memory:
    """The memory without wording that no longer protects anything."""
    keys = {unit.key for unit in contract.units}
    absorbed = frozenset(record for record in memory.absorbed if record.narrower or record.cover in keys)
    return replace(without_stale(memory, contract), absorbed=absorbed)


def pruned(memory: Memory, contract: Contract) -> Memory:
    """The memory without records about text that is gone, so that scrubbed wording does not linger."""
    memory = without_stale(memory, contract)
    if not memory.absorbed and not memory.locks:
        return memory
    keys = {unit.key for unit in contract.units}
    absorbed = (
        record
        for record in memory.absorbed
        if record.cover in keys or (record.narrower and _has_cover(record, contract))
    )
    return replace(
        memory, absorbed=frozenset(absorbed), locks=frozenset(lock for lock in memory.locks if lock.unit in keys)
    )


def is_covered(record: Absorbed, contract: Contract) -> bool:
    unit = _as_unit(record)
    return (unit is not None and any(Covers(contract, [unit]).of(unit))) or _is_stated(record, contract)


def _as_unit(record: Absorbed) -> Unit | None:
    """The record as it would read back in its old place."""
    headings = "".join(f"{'#' * min(depth, 6)} {title}\n\n" for depth, title in enumerate(record.scope, 2))
    units = Contract(f"{headings}- {record.text}\n").units
    return units[-1] if units else None


def _is_cover(unit: Unit, record: Absorbed) -> bool:
    """The cover may have been reworded since the sidecar was written, so its words count as well as its key."""
    shared = len(unit.content & content(tokenize(record.text)))
    return unit.key == record.cover or (
        shared > 1 and shared * 4 >= len(unit.content) * 3 and len(unit.path) <= len(record.scope)
    )


def _has_cover(record: Absorbed, contract: Contract) -> bool:
    return any(_is_cover(unit, record) for unit in contract.units)


def _is_stated(record: Absorbed, contract: Contract) -> bool:
    wording = spelling(tokenize(record.text))
    return any(unit.spelling == wording and unit.key != record.cover for unit in contract.units)


def _excerpt(record: Absorbed) -> Excerpt:
    return Excerpt(record.text, 0, 0, 0, 0, record.scope, (digest(spelling(tokenize(record.text))),))
