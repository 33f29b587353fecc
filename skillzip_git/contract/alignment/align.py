"""Which unit of the old version became which of the new, and what happened to it on the way."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from skillzip_git.contract.alignment.exchange import exchanges
from skillzip_git.contract.alignment.lines import KeptLines
from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.alignment.pairing import in_order, pair_up
from skillzip_git.contract.alignment.proofs import Proofs
from skillzip_git.contract.alignment.recaps import Recaps
from skillzip_git.contract.alignment.reformatting import only_reformatted, rewrapped
from skillzip_git.contract.alignment.repointing import Repointing
from skillzip_git.contract.alignment.rescoping import Rescoping, only_introduces
from skillzip_git.contract.alignment.successors import successors
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift, drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.words import Token
from skillzip_git.contract.proving.coverage import Relation, relate_wording
from skillzip_git.document.blocks import Block

__all__ = ["Alignment", "Match"]


class Alignment:
    def __init__(self, old: Contract, new: Contract) -> None:
        self.old, self.new = old, new
        # The offset in the new text of each old block or unit that is still there, by its old offset.
        self.places: dict[int, int] = {}
        self._rescoping = Rescoping(old, new)
        self._twins: dict[Unit, Unit] = {}
        self.changed_blocks, new_blocks = self._pair_blocks()
        old_units = [unit for block in self.changed_blocks for unit in old.units_of(block)]
        new_units = [unit for block in new_blocks for unit in new.units_of(block)]
        changed, fresh = self._pair_units(old_units, new_units, lambda unit: (unit.spelling, unit.path))
        # What became of each old unit that is not where and as it was.
        self.matches = self._explain(changed, fresh) if changed else []
        used = {unit for match in self.matches for unit in match.new}
        self.added = [unit for unit in fresh if unit not in used]

    def _pair_blocks(self) -> tuple[list[Block], list[Block]]:
        """Sets aside the blocks that did not change, and returns the others."""
        old, new = self.old.document, self.new.document
        old_keys, new_keys = (
            [
                (block.text.replace("\r", ""), scope.trail)
                for block, scope in zip(document.blocks, document.scopes, strict=True)
            ]
            for document in (old, new)
        )
        pairs = pair_up(old_keys, new_keys)
        self.places.update((old.blocks[at].start, new.blocks[to].start) for at, to in pairs.items())
        taken = set(pairs.values())
        left, right = (
            [block for at, block in enumerate(old.blocks) if at not in pairs],
            [block for at, block in enumerate(new.blocks) if at not in taken],
        )
        if not left or not right:
            return left, right
        same = list(rewrapped(self.old, left, self.new, right))
        self.places.update((before.start, after.start) for before, after in same)
        taken = {after.start for _, after in same}
        return [block for block in left if block.start not in self.places], [
            block for block in right if block.start not in taken
        ]

    def _pair_units(
        self, old: list[Unit], new: list[Unit], key: Callable[[Unit], Hashable]
    ) -> tuple[list[Unit], list[Unit]]:
        pairs = pair_up([key(unit) for unit in old], [key(unit) for unit in new])
        for at, to in pairs.items():
            self._twins[old[at]] = new[to]
            self._place(old[at], new[to].start)
        taken = set(pairs.values())
        return [unit for at, unit in enumerate(old) if at not in pairs], [
            unit for at, unit in enumerate(new) if at not in taken
        ]

    def _place(self, old: Unit, offset: int | None) -> None:
        for start in (old.start, old.block.start) if old.position == 0 else (old.start,):
            if offset is None:
                self.places.pop(start, None)
            else:
                self.places[start] = offset

    @cached_property
    def _anchors(self) -> tuple[list[int], list[int]]:
        """Old and new offsets of the unchanged text that kept its order."""
        starts = sorted(self.places)
        kept = sorted(in_order([self.places[start] for start in starts]))
        return [starts[at] for at in kept], [self.places[starts[at]] for at in kept]

    def gap(self, start: int) -> tuple[int, int]:
        """The stretch of the new text between the unchanged neighbours of an old offset."""
        old, new = self._anchors
        at = bisect_left(old, start)
        after = at + (at < len(old) and old[at] == start)
        return new[at - 1] if at else 0, new[after] if after < len(new) else len(self.new.document.text)

    def _explain(self, changed: list[Unit], fresh: list[Unit]) -> list[Match]:
        """From the surest evidence to the least: the same words, a proof, then a likeness."""
        _, unclaimed = self._pair_units(changed, fresh, lambda unit: unit.spelling)
        matches = {unit: self._judge(unit, (self._twins[unit],), {}) for unit in changed if unit in self._twins}
        doubtful = [unit for unit in changed if unit not in matches or not matches[unit].proved]
        if doubtful:
            proofs = Proofs(self.old, self.new, doubtful, fresh, self.gap)
            matches |= proofs.matches
            for unit in proofs.matches:
                self._place(unit, proofs.places.get(unit))
        edited = [unit for unit in changed if unit not in matches]
        taken = {match.new[0]: unit for unit, match in matches.items()}
        passages, swaps = successors(edited, unclaimed, taken, self.gap)
        recaps = Recaps(self.new)
        for unit in edited:
            matches[unit] = self._judge_edit(unit, passages.get(unit), swaps, recaps)
        matches |= exchanges([matches[unit] for unit in edited])
        repointing = Repointing(self.old, self.new, self.places)
        return [self._settled(matches[unit], repointing) for unit in changed]

    def _judge_edit(
        self, unit: Unit, passage: tuple[Unit, ...] | None, swaps: Mapping[str, Token], recaps: Recaps
    ) -> Match:
        match = self._judge(unit, passage, swaps) if passage else None
        # A loss with only a faint likeness to some new text is a removal, and that text an addition.
        if match and (match.drift.kind not in LOSS_KINDS or _is_alike(unit, match.new)):
            self._place(unit, match.new[0].start)
        else:
            match = None
        if unit.type is UnitType.EVIDENCE or only_introduces(self.old, unit):
            # An emptied lead-in required nothing, so nothing is needed to cover it.
            return match or Match(
                unit, (), Drift(ChangeKind.TRIMMED), proved=unit.text.endswith(":") and only_introduces(self.old, unit)
            )
        if not match and (title := self._rescoping.as_title(unit)):
            self._place(unit, title.start)
            return Match(unit, (), Drift(ChangeKind.MOVED, "it became a heading"))
        match = match or Match(unit, (), Drift(ChangeKind.REMOVED))
        return recaps.instead_of(match) or match

    def _settled(self, match: Match, repointing: Repointing) -> Match:
        is_prose = match.old.form in (Form.SENTENCE, Form.ROW) and not match.old.field
        twin = self._twins.get(match.old)
        if (
            match.drift.kind in LOSS_KINDS
            and (is_prose or (twin and self._stayed(match.old, twin)))
            and self.reformatted
        ):
            return match._replace(drift=Drift(ChangeKind.MOVED, "reformatted"))
        if match.drift.kind in LOSS_KINDS and (kept := self.lines.excuse(match)):
            self.places[match.old.start] = kept.place
            return kept.match
        if (
            not match.proved
            and len(match.new) == 1
            and match.old.path == match.new[0].path
            and repointing.explains(match.old, match.new[0])
        ):
            return match._replace(drift=Drift(ChangeKind.EDITED, "it follows the renumbered steps"), proved=True)
        return match

    @cached_property
    def reformatted(self) -> bool:
        return only_reformatted(self.old.document, self.new.document)

    def _stayed(self, old: Unit, new: Unit) -> bool:
        first, last = self.gap(old.start)
        return first <= new.start <= last

    @cached_property
    def lines(self) -> KeptLines:
        return KeptLines(self.old, self.new)

    def _judge(self, unit: Unit, passage: tuple[Unit, ...], swaps: Mapping[str, Token]) -> Match:
        new = passage[0]
        verbatim = unit.spelling == new.spelling
        moved = self._rescoping.judge(unit, new, lambda: self._stayed(unit, new))
        reach = 8 if new.form is Form.CODE_LINE else 2
        beside = self.new.units_of(new.block)[max(new.position - reach, 0) : new.position + reach + 1]
        nearby = frozenset().union(
            *(other.content for other in beside if other not in self._paired and other is not new)
        )
        wording = drift(unit, sorted(passage, key=lambda each: each.start), swaps, nearby)
        if verbatim and self._captured(unit, new):
            wording = Drift(ChangeKind.REWORDED)
        proved = (
            verbatim or relate_wording(new.statement, unit.statement) is Relation.EQUIVALENT or _is_split(unit, passage)
        )
        if proved and not verbatim and _signs(unit) == _signs(new):
            wording = Drift(ChangeKind.REWORDED, "with the same meaning")
        if wording.kind in LOSS_KINDS or not moved:
            result = wording
        else:
            result = moved if verbatim or moved.kind is not ChangeKind.MOVED else wording
        if unit.type is UnitType.EVIDENCE and result.kind in (*LOSS_KINDS, ChangeKind.NARROWED):
            return Match(unit, passage, Drift(ChangeKind.MOVED if verbatim else ChangeKind.REWORDED), proved)
        return Match(unit, passage, result, proved and result.kind not in (*LOSS_KINDS, ChangeKind.NARROWED))

    def _captured(self, old: Unit, new: Unit) -> bool:
        """Whether a new section, with text of its own, was inserted above the unit and so runs on over it."""
        names = {frame.name for frame in old.frames}
        opener = next(
            (
                frame.scope.opener
                for frame in new.frames
                if frame.name not in names and frame.role in (Role.NEGATIVE, Role.OPTIONAL)
            ),
            None,
        )
        if opener is None:
            return False
        document = self.new.document
        first = document.blocks[document.index_at(opener.start) + 1]
        return self.gap(old.start)[0] <= new.start and not any(
            unit in self._paired for unit in self.new.units_of(first)
        )

    @cached_property
    def _paired(self) -> set[Unit]:
        return set(self._twins.values())


def _is_alike(unit: Unit, passage: Sequence[Unit]) -> bool:
    words = frozenset().union(*(new.content for new in passage))
    return len(unit.content & words) * 5 >= len(words) * 2 or unit.content <= words or unit.form is Form.KEY


def _signs(unit: Unit) -> list[Role]:
    return [frame.role for frame in unit.frames if frame.role in (Role.NEGATIVE, Role.OPTIONAL)]


def _is_split(unit: Unit, passage: Iterable[Unit]) -> bool:
    statement = unit.statement
    halves = (statement._replace(action=part, parts=(), includes=()) for part in statement.parts)
    return bool(statement.parts) and all(
        any(relate_wording(new.statement, half) is Relation.EQUIVALENT for new in passage) for half in halves
    )
