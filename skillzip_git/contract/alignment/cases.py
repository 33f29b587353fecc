"""Sibling headings under a named parent are its cases. What every one of them requires, the parent requires."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.statement import Statement
from skillzip_git.contract.memory import Absorbed
from skillzip_git.contract.proving.coverage import Relation, is_case, relate
from skillzip_git.document.scopes import ScopeKind


def named_frames(unit: Unit) -> list[Frame]:
    return [frame for frame in unit.frames if frame.role is not Role.NEUTRAL]


class Cases:
    def __init__(self, contract: Contract) -> None:
        self._children: dict[Frame, list[Frame]] = defaultdict(list)
        for frame in contract.all_frames:
            over = [each for each in contract.frames(frame.scope)[:-1] if each.role is not Role.NEUTRAL]
            if over and frame.role is not Role.NEUTRAL and frame.scope.kind is ScopeKind.HEADING:
                self._children[over[-1]].append(frame)

    def under(self, parent: Frame, rule: Statement) -> list[Frame]:
        """The parent's cases, or nothing if its subsections are stages, examples or the like."""
        children = self._children.get(parent, [])
        are_cases = all(
            frame.role is Role.BRANCH and is_case(frame, rule._replace(absolute=False)) for frame in children
        )
        return children if len(children) > 1 and are_cases and parent.role is Role.BRANCH else []

    def all_require(
        self, parent: Frame, rule: Statement, holders: Collection[Frame], excepted: Collection[str] = ()
    ) -> bool:
        cases = [case for case in self.under(parent, rule) if case.name not in excepted]
        return bool(cases) and all(case in holders or self.all_require(case, rule, holders) for case in cases)


def with_recorded_lifts(contract: Contract, matches: Sequence[Match], records: Collection[Absorbed]) -> list[Match]:
    """A patch may add a rule to the last case that lacked it, and the hook then lift it in the same commit.

    The baseline never had it in every case, so only the new `records` tell this from a move. Coverage is proved again.
    """
    covers = {(record.scope, record.text): record.cover for record in records if record.narrower}
    wanted = set(covers.values())
    units = {unit.key: unit for unit in reversed(contract.units) if unit.key in wanted} if covers and matches else {}

    def settled(match: Match) -> Match:
        cover = units.get(covers.get((match.old.titles, " ".join(match.old.text.split())), ""))
        if cover and match.drift.kind in LOSS_KINDS and relate(cover, match.old) is not Relation.UNPROVED:
            return Match(match.old, (cover,), Drift(ChangeKind.ABSORBED, "lifted out of every case"), proved=True)
        return match

    return [*map(settled, matches)] if units else [*matches]
