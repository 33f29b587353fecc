"""Which unit of the old version became which of the new, and what happened to it on the way."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.contract.classify import is_step
from skillzip_git.contract.coverage import Covers, Relation, relate_wording
from skillzip_git.contract.drift import Drift, drift
from skillzip_git.contract.extract import Contract
from skillzip_git.contract.frames import Role
from skillzip_git.contract.lines import KeptLines
from skillzip_git.contract.mood import is_directive
from skillzip_git.contract.pairing import in_order, pair_up
from skillzip_git.contract.recaps import Recaps
from skillzip_git.contract.rescoping import Rescoping
from skillzip_git.contract.similar import Candidate, Similar
from skillzip_git.contract.units import Form, Unit
from skillzip_git.contract.words import Token, are_opposite, content, is_english
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.scopes import ScopeKind


class Match(NamedTuple):
    old: Unit
    new: tuple[Unit, ...]
    drift: Drift
    # Whether the new units provably require all that the old one did.
    proved: bool = False


class Alignment:
    def __init__(self, old: Contract, new: Contract) -> None:
        self.old, self.new = old, new
        self.matches: list[Match] = []
        # The offset in the new text of each old block or unit that is still there, by its old offset.
        self.places: dict[int, int] = {}
        self._rescoping = Rescoping(old, new)
        self._recaps = Recaps(new)
        old_blocks, new_blocks = self._pair_blocks()
        self.changed_blocks = old_blocks
        old_units = [unit for block in old_blocks for unit in old.units_of(block)]
        new_units = [unit for block in new_blocks for unit in new.units_of(block)]
        self._twins: dict[Unit, Unit] = {}
        old_units, new_units = self._pair_units(old_units, new_units, lambda unit: (unit.spelling, unit.path))
        in_scope = dict(self._twins)
        self._fresh = set(new_units)
        old_units, new_units = self._pair_units(old_units, new_units, lambda unit: unit.spelling)
        for unit, twin in self._twins.items():
            if unit not in in_scope:
                self.matches.append(self._judge(unit, (twin,), {}))
        self._explain(old_units, new_units)
        self.matches = sorted(map(self._excused, self.matches), key=lambda match: match.old.start)
        used = {unit for match in self.matches for unit in match.new}
        self.added = [unit for unit in new_units if unit not in used]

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
        # A formatter may break lines anywhere, which changes where the units of a block divide.
        pairs = pair_up([_stream(self.old, block) for block in left], [_stream(self.new, block) for block in right])
        self.places.update((left[at].start, right[to].start) for at, to in pairs.items())
        taken = set(pairs.values())
        return [block for at, block in enumerate(left) if at not in pairs], [
            block for at, block in enumerate(right) if at not in taken
        ]

    def _pair_units(
        self, old: list[Unit], new: list[Unit], key: Callable[[Unit], Hashable]
    ) -> tuple[list[Unit], list[Unit]]:
        pairs = pair_up([key(unit) for unit in old], [key(unit) for unit in new])
        for at, to in pairs.items():
            self._twins[old[at]] = new[to]
            self._place(old[at], new[to])
        taken = set(pairs.values())
        return [unit for at, unit in enumerate(old) if at not in pairs], [
            unit for at, unit in enumerate(new) if at not in taken
        ]

    def _place(self, old: Unit, new: Unit) -> None:
        self.places[old.start] = new.start
        if old.position == 0:
            self.places.setdefault(old.block.start, new.start)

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

    def _explain(self, old_units: list[Unit], new_units: list[Unit]) -> None:
        if not old_units:
            return
        covers = Covers(self.new, old_units)
        unproved = []
        for unit in old_units:
            if match := self._covered(unit, covers):
                self.matches.append(match)
            else:
                unproved.append(unit)
        similar = Similar(new_units)
        found = self._successors(unproved, similar, {})
        if swaps := _swapped_terms(found, new_units):
            found = self._successors(unproved, similar, swaps)
        for unit in unproved:
            passage = found.get(unit)
            match = self._judge(unit, passage, swaps) if passage else None
            if match is None or match.drift.kind in LOSS_KINDS:
                # A loss with only a faint likeness to some new text is a removal; that text is an addition.
                match = self._repeated(unit) or (match if match and _is_alike(unit, match.new) else None)
            if passage and match and match.new == passage:
                self._place(unit, passage[0])
            gone = (
                ChangeKind.TRIMMED
                if unit.type is UnitType.EVIDENCE or self._only_introduces(unit)
                else ChangeKind.REMOVED
            )
            self.matches.append(match or Match(unit, (), Drift(gone)))

    def _only_introduces(self, unit: Unit) -> bool:
        """A lead-in that orders nothing is a scope, and what stood under it answers for its going."""
        opened = self.old.frame_opened_by(unit.block)
        is_lead_in = opened is not None and (
            opened.scope.kind is ScopeKind.LABEL or unit.text.rstrip("*_").endswith(":")
        )
        return (
            is_lead_in and unit.type is not UnitType.STEP and is_english(unit.tokens) and not is_directive(unit.tokens)
        )

    def _covered(self, unit: Unit, covers: Covers) -> Match | None:
        for cover, relation in covers.of(unit):
            if cover not in self._fresh:
                if not covers.exception_between(cover, unit):
                    return Match(unit, (cover,), Drift(ChangeKind.ABSORBED), proved=True)
            # A new, wider rule in place of a guarded one is a dropped guard.
            elif cover.path == unit.path and (
                relation is Relation.EQUIVALENT or cover.statement.guard == unit.statement.guard
            ):
                self._place(unit, cover)
                kind = ChangeKind.REWORDED if relation is Relation.EQUIVALENT else ChangeKind.REFINED
                return Match(
                    unit,
                    (cover,),
                    Drift(kind, "with the same meaning" if relation is Relation.EQUIVALENT else ""),
                    proved=True,
                )
        return None

    def _repeated(self, unit: Unit) -> Match | None:
        """What still says the same: the rule that a recap repeated, or a second copy of the unit's whole block."""
        if source := self._recaps.source_of(unit):
            return Match(unit, (source,), Drift(ChangeKind.REWORDED, "a recap of text that stays"))
        twin = self._blocks_left.get((unit.block.text.replace("\r", ""), unit.path))
        if twin is None or is_step(unit.block, unit.frames) or self.places.get(unit.block.start) == twin.start:
            return None
        same = [other for other in self.new.units_of(twin) if other.position == unit.position]
        return Match(unit, (same[0],), Drift(ChangeKind.ABSORBED), proved=True) if same else None

    @cached_property
    def _blocks_left(self) -> dict[tuple[str, tuple[str, ...]], Block]:
        texts = {block.text.replace("\r", "") for block in self.changed_blocks}
        blocks = (block for block in self.new.document.blocks if block.text.replace("\r", "") in texts)
        return {
            (block.text.replace("\r", ""), units[0].path): block
            for block in blocks
            if (units := self.new.units_of(block))
        }

    def _successors(
        self, units: Sequence[Unit], similar: Similar, swaps: Mapping[str, Token]
    ) -> dict[Unit, tuple[Unit, ...]]:
        """Gives each new unit to the old one most like it. Others share it only if it holds their words too."""
        wordings = {unit: content(swaps.get(token.word, token) for token in unit.tokens) for unit in units}
        ranked: list[tuple[Unit, Candidate]] = [
            (unit, candidate)
            for unit in units
            for candidate in similar.candidates(unit, wordings[unit], self.gap(unit.start))
        ]
        owners: dict[Unit, frozenset[str]] = {match.new[0]: match.old.content for match in self.matches if match.new}
        found: dict[Unit, tuple[Unit, ...]] = {}
        for unit, (_, passage) in sorted(ranked, key=lambda pair: -pair[1].score):
            if unit in found:
                continue
            if (owned := owners.get(passage[0])) is not None:
                own = wordings[unit] - owned
                if not own or len(own & frozenset().union(*(new.content for new in passage))) * 5 < len(own) * 3:
                    continue
            found[unit] = passage
            owners[passage[0]] = wordings[unit] | (owned or frozenset())
        return found

    def _judge(self, unit: Unit, passage: tuple[Unit, ...], swaps: Mapping[str, Token]) -> Match:
        new = passage[0]
        gap = self.gap(unit.start)
        verbatim = unit.spelling == new.spelling
        moved = self._rescoping.judge(unit, new, lambda: gap[0] <= new.start <= gap[1])
        wording = drift(unit, sorted(passage, key=lambda each: each.start), swaps)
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

    def _excused(self, match: Match) -> Match:
        """A unit whose lines are all still in place is not lost, unless something was put around it to silence it."""
        unit, kind = match.old, match.drift.kind
        if kind not in LOSS_KINDS or unit.field or (place := self.lines.place(unit.start, unit.end)) is None:
            return match
        document = self.new.document
        # The line may now open with a list marker, which is no part of its block.
        last = min(place + len(unit.text.split("\n")[0].rstrip()), document.next_line_start(place)) - 1
        block, successor = document.block_at(last), self.new.unit_at(last)
        is_prose = block.kind in (BlockKind.PARAGRAPH, BlockKind.HTML)
        if not block.start <= last < block.end or (is_prose and successor is None and "<!--" in block.text):
            return match
        refenced = BlockKind.CODE in (block.kind, unit.block.kind) and block.kind is not unit.block.kind
        refenced = refenced or self._opener_refenced(unit, place)
        turned = (
            successor and successor.spelling == unit.spelling and kind in (ChangeKind.REVERSED, ChangeKind.WEAKENED)
        )
        if not refenced and (turned or not self.lines.only_inserts):
            return match
        self.places[unit.start] = place
        return Match(unit, (successor,) if successor else (), Drift(ChangeKind.MOVED, "the text around it changed"))

    def _opener_refenced(self, unit: Unit, place: int) -> bool:
        """Whether a line that read as a heading over the unit now reads as code, or the other way round."""
        old, new = self.old.document, self.new.document
        for opener in (frame.scope.opener for frame in unit.frames if frame.scope.opener):
            at = self.lines.place(opener.start, opener.end)
            if at is not None and new.block_at(at).kind is BlockKind.CODE:
                return True
        for opener in (scope.opener for scope in new.scope_of(new.block_at(place)).lineage() if scope.opener):
            at = self.lines.origin(opener.start)
            if at is not None and old.block_at(at).kind is BlockKind.CODE:
                return True
        return False

    @cached_property
    def lines(self) -> KeptLines:
        return KeptLines(self.old.document.text, self.new.document.text)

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
    halves = (statement._replace(action=part, parts=()) for part in statement.parts)
    return bool(statement.parts) and all(
        any(relate_wording(new.statement, half) is Relation.EQUIVALENT for new in passage) for half in halves
    )


def _stream(contract: Contract, block: Block) -> Hashable:
    units = contract.units_of(block)
    if not units or block.kind is BlockKind.FRONT_MATTER:
        return block.kind, " ".join(block.text.split()), contract.document.scope_of(block).trail
    return block.kind, units[0].path, tuple(token.text for unit in units for token in unit.tokens)


def _swapped_terms(found: Mapping[Unit, Sequence[Unit]], new_units: Sequence[Unit]) -> dict[str, Token]:
    """Words that gave way to one other word in several places, and that the new text no longer uses."""
    votes: dict[str, Counter[Token]] = defaultdict(Counter)
    for old, (new, *_) in found.items():
        if len(old.tokens) == len(new.tokens):
            for before, after in {
                (before.word, after)
                for before, after in zip(old.tokens, new.tokens, strict=True)
                if before.word != after.word and content([before]) and content([after])
            }:
                votes[before][after._replace(text=after.word)] += 1
    still_used = {token.word for unit in new_units for token in unit.tokens} if votes else set()
    winners = {word: counts.most_common(1)[0] for word, counts in votes.items() if word not in still_used}
    return {word: token for word, (token, count) in winners.items() if count > 1 and not are_opposite(word, token.word)}
