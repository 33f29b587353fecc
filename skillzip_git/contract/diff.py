"""The contract diff: everything that happened between two versions, as changes with ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from skillzip_git.contract.align import Alignment, Match
from skillzip_git.contract.changes import Change, ChangeKind, UnitType
from skillzip_git.contract.extract import contract_of
from skillzip_git.contract.structure import structural_losses
from skillzip_git.contract.units import Form, Unit
from skillzip_git.document.document import digest

_WHOLE_RUNS = (ChangeKind.REMOVED, ChangeKind.TRIMMED, ChangeKind.MOVED, ChangeKind.RESCOPED, ChangeKind.ABSORBED)


@lru_cache(maxsize=4)
def alignment_of(old: str, new: str) -> Alignment:
    return Alignment(contract_of(old), contract_of(new))


def changes_of(alignment: Alignment, matches: Sequence[Match]) -> list[Change]:
    structural = list(structural_losses(alignment))
    return [*(_change(alignment, run) for run in _runs(matches)), *structural, *_additions(alignment)]


def with_ids(changes: Sequence[Change]) -> list[Change]:
    """An id depends on the wording before and after, so approving one loss approves no other."""
    seen: Counter[str] = Counter()
    named = []
    for change in changes:
        if change.old:
            name = digest(change.kind, *change.old.keys, "", *(change.new.keys if change.new else ()))
            change = replace(change, id=digest(name, str(seen[name]), length=7))
            seen[name] += 1
        named.append(change)
    return named


def _runs(matches: Sequence[Match]) -> Iterator[list[Match]]:
    """The lines of one code block that met one fate are one change. Every other unit is its own."""

    def fate(match: Match) -> object:
        is_run = match.old.form is Form.CODE_LINE and match.drift.kind in _WHOLE_RUNS
        kind = ChangeKind.REMOVED if match.drift.kind is ChangeKind.TRIMMED else match.drift.kind
        return (match.old.block.start, kind) if is_run else match.old

    for _, members in groupby(matches, fate):
        run: list[Match] = []
        for match in members:
            between = match.old.position - run[-1].old.position - 1 if run else 0
            if between > 2:
                yield run
                run = []
            run.append(match)
        yield run


def _change(alignment: Alignment, run: Sequence[Match]) -> Change:
    first = next((match for match in run if match.old.type is not UnitType.EVIDENCE), run[0])
    successors = list(
        dict.fromkeys(unit for match in run for unit in match.new if len(run) == 1 or unit.block == first.new[0].block)
    )
    new = alignment.new.excerpt(successors) if successors else None
    return Change(
        first.drift.kind, first.old.type, alignment.old.excerpt([match.old for match in run]), new, first.drift.detail
    )


def _additions(alignment: Alignment) -> Iterator[Change]:
    def home(unit: Unit) -> object:
        return unit.block.start if unit.form is Form.CODE_LINE else unit

    for _, members in groupby(alignment.added, home):
        units = list(members)
        kind = next((unit.type for unit in units if unit.type is not UnitType.EVIDENCE), UnitType.EVIDENCE)
        yield Change(ChangeKind.ADDED, kind, None, alignment.new.excerpt(units))
