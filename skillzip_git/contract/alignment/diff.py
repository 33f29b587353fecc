"""The contract diff: everything that happened between two versions, as changes with ids."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.alignment.structure import structural_losses
from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, UnitType
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.document.document import digest

_GONE = {ChangeKind.REMOVED, ChangeKind.TRIMMED}
_WHOLE_RUNS = {ChangeKind.MOVED, ChangeKind.RESCOPED, ChangeKind.ABSORBED}


@lru_cache(maxsize=4)
def alignment_of(old: str, new: str) -> Alignment:
    return Alignment(contract_of(old), contract_of(new))


def changes_of(alignment: Alignment, matches: Sequence[Match], models: Mapping[Unit, str] = {}) -> list[Change]:
    """`models` names, for an old unit, the model on whose word it passes."""
    structural = list(structural_losses(alignment))
    edits = [_change(alignment, run, models) for run in _runs(matches)]
    return [*edits, *structural, *_additions(alignment)]


def with_ids(changes: Sequence[Change]) -> list[Change]:
    """An id depends on the wording before and after, so approving one loss approves no other."""
    seen: Counter[str] = Counter()
    named = []
    for change in changes:
        if change.old:
            name = digest(change.kind, *change.old.keys, "", *(change.new.keys if change.new else ()))
            name = digest(name, change.old.file) if change.old.file else name
            change = replace(change, id=digest(name, str(seen[name]), length=7))
            seen[name] += 1
        named.append(change)
    return named


def in_files(change: Change, old: str, new: str) -> Change:
    """The change, with the linked files that its two sides stand in."""
    if not old and not new:
        return change
    return replace(
        change, old=change.old and replace(change.old, file=old), new=change.new and replace(change.new, file=new)
    )


def _runs(matches: Sequence[Match]) -> Iterator[list[Match]]:
    """What left in one piece is one change: lines of code, sentences of a paragraph, a lead-in and its entry."""
    run: list[Match] = []
    for match in matches:
        if run and not _continues(run[-1], match):
            yield run
            run = []
        run.append(match)
    if run:
        yield run


def _continues(previous: Match, match: Match) -> bool:
    kinds = {previous.drift.kind, match.drift.kind}
    before, unit = previous.old, match.old
    if unit.form is Form.CODE_LINE and before.block is unit.block:
        return unit.position - before.position <= 3 and (kinds <= _GONE or (len(kinds) == 1 and kinds <= _WHOLE_RUNS))
    if not kinds <= _GONE or unit.field:
        return False
    if before.block is unit.block:
        return unit.position == before.position + 1
    return (
        bool(unit.frames)
        and unit.frames[-1].scope.opener is before.block
        and unit.position == 0
        and unit.start - before.end < 24
    )


def _change(alignment: Alignment, run: Sequence[Match], models: Mapping[Unit, str]) -> Change:
    first = next((match for match in run if match.old.type is not UnitType.EVIDENCE), run[0])
    successors = list(
        dict.fromkeys(
            unit
            for match in run
            for unit in match.new
            if len(run) == 1 or (first.new and unit.block == first.new[0].block)
        )
    )
    new = alignment.new.excerpt(successors) if successors else None
    old = alignment.old.excerpt([match.old for match in run])
    model = "" if first.proved or first.drift.kind in LOSS_KINDS else models.get(first.old, "")
    return Change(first.drift.kind, first.old.type, old, new, first.drift.detail, judged_by=model)


def _additions(alignment: Alignment) -> Iterator[Change]:
    def home(unit: Unit) -> object:
        return unit.block.start if unit.form is Form.CODE_LINE else unit

    for _, members in groupby(alignment.added, home):
        units = list(members)
        kind = next((unit.type for unit in units if unit.type is not UnitType.EVIDENCE), UnitType.EVIDENCE)
        yield Change(ChangeKind.ADDED, kind, None, alignment.new.excerpt(units))
