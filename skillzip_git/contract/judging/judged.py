"""Judged edits at the gate. A record is a claim that anyone can write, so the guard is run on it again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, Excerpt, UnitType, Verdict
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.judging.claims import claims_of, detail_of, id_of, rulings
from skillzip_git.contract.memory import Judged, Memory, Version
from skillzip_git.document.document import digest


def ids(version: Version) -> set[str]:
    return {id_of(record) for record in version.memory.judged}


def undo(version: Version, ids: Collection[str]) -> Version:
    """Puts back what the judged edits with these ids replaced, and keeps it from being compressed again."""
    from skillzip_git.contract.judging.undoing import undone

    records = sorted(version.memory.judged, key=id_of)
    renamed = {key: last for each in records for key in each.keys[-1:] for last in _first_keys(each)[-1:]}
    for record in records:
        if id_of(record) in ids:
            version = undone(version, record, id_of(record), renamed)
    return version


def _first_keys(record: Judged) -> tuple[str, ...]:
    return record.sources[0].keys if record.sources else ()


def text_hash(contract: Contract) -> str:
    return digest(*(contract.document.block_id(block) for block in contract.document.blocks))


def with_judgements(alignment: Alignment, matches: Sequence[Match], old: Memory, new: Memory) -> list[Match]:
    """A record counts only against a base that lacks it."""
    if not (records := new.judged - old.judged):
        return list(matches)
    verdicts = rulings(alignment, records)
    faults = {unit: claim.fault for claim in claims_of(alignment, records) for unit in claim.units if claim.fault}
    result = []
    for match in matches:
        if match.old in verdicts and not match.proved:
            match = verdicts[match.old][0]
        elif match.old in faults and match.drift.kind in LOSS_KINDS:
            detail = f"its judged record does not count: the edit {faults[match.old]}"
            match = match._replace(drift=Drift(match.drift.kind, detail))
        result.append(match)
    return result


def judged_by(alignment: Alignment, old: Memory, new: Memory) -> dict[Unit, str]:
    """The model on whose word each old unit passes."""
    if not (records := new.judged - old.judged):
        return {}
    verdicts = rulings(alignment, records)
    return {unit: model for unit, (match, model) in verdicts.items() if match.drift.kind not in LOSS_KINDS}


def unseen_judgements(alignment: Alignment, old: Memory, new: Memory) -> Iterator[Change]:
    """Judged edits to text that the base never had, such as a paraphrase that the hook absorbed."""
    for claim in claims_of(alignment, new.judged - old.judged) if new.judged else ():
        for source, units in zip(claim.record.sources, claim.found, strict=True):
            if not units and not claim.fault:
                excerpt = Excerpt(source.text, 0, 0, 0, 0, source.scope, source.keys)
                detail = detail_of(claim.record)
                yield Change(ChangeKind.ABSORBED, UnitType.RULE, excerpt, None, detail, judged_by=claim.record.model)


def without_judged(losses: Sequence[Change], verdict: Verdict) -> tuple[Change, ...]:
    """The losses, less those that pass in a later verdict on the same two texts."""
    passing = {key for change in verdict.changes if change.judged_by and change.old for key in change.old.keys}
    left = {change.old.start for change in verdict.blocking() if change.old}
    return tuple(
        loss for loss in losses if not (loss.old and passing.issuperset(loss.old.keys) and loss.old.start not in left)
    )


def without_stale(memory: Memory, contract: Contract) -> Memory:
    """Drops the judged edits whose result has changed since, along with the old wording that they hold."""
    if not memory.judged and not memory.reviewed:
        return memory
    keys = {unit.key for unit in contract.units}
    keys |= {key for record in memory.absorbed if record.cover in keys for key in _keys(record.text)}
    return replace(
        memory,
        judged=frozenset(record for record in memory.judged if record.keys and keys.issuperset(record.keys)),
        reviewed=frozenset(mark for mark in memory.reviewed if mark.text == text_hash(contract)),
    )


def _keys(text: str) -> list[str]:
    return [unit.key for unit in Contract(text).units]
