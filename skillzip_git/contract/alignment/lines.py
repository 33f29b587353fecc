"""Which source lines stand unchanged and in order. A fence added or mended far away can change how they parse."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.alignment.pairing import in_order, pair_up
from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Role
from skillzip_git.document.blocks import BlockKind

# With its indentation, which decides what a list item stands under.
_LINE = re.compile(r"(?<![ \t])[ \t]*+\S(?:[^\r\n]*\S)?")


class Kept(NamedTuple):
    place: int
    match: Match


class KeptLines:
    def __init__(self, old: Contract, new: Contract) -> None:
        self._before, self._after = old, new
        self._old, self._new = list(_LINE.finditer(old.document.text)), list(_LINE.finditer(new.document.text))
        self._starts = [line.start() for line in self._old]
        before, after = [line[0] for line in self._old], [line[0] for line in self._new]
        rest = enumerate(after)
        found = [next((at for at, other in rest if other == line), -1) for line in before]
        self.only_inserts = -1 not in found
        if self.only_inserts:
            self._pairs = dict(enumerate(found))
        else:
            pairs = sorted(pair_up(before, after).items())
            self._pairs = dict(pairs[at] for at in in_order([to for _, to in pairs]))

    def excuse(self, loss: Match) -> Kept | None:
        """A unit whose lines are all still in place is not lost, unless something was put around it to silence it."""
        unit = loss.old
        place = None if unit.field else self.place(unit.start, unit.end)
        if place is None:
            return None
        document = self._after.document
        # The line may now open with a list marker, which is no part of its block.
        last = min(place + len(unit.text.split("\n")[0].rstrip()), document.next_line_start(place)) - 1
        block, successor = document.block_at(last), self._after.unit_at(last)
        commented_out = (
            successor is None and block.kind is not BlockKind.CODE and ("<!--" in block.text or "~~" in block.text)
        )
        if commented_out or not block.start <= last < block.end:
            return None
        refenced = (block.kind is BlockKind.CODE) != (unit.block.kind is BlockKind.CODE)
        roles = {frame.role for frame in successor.frames} if successor else set()
        silenced = bool((roles - {frame.role for frame in unit.frames}) & {Role.NEGATIVE, Role.VOID, Role.OPTIONAL})
        turned = silenced and loss.drift.kind in (ChangeKind.REVERSED, ChangeKind.WEAKENED)
        if not (refenced or self._opener_refenced(unit, last) or (self.only_inserts and not turned)):
            return None
        return Kept(
            place, Match(unit, (successor,) if successor else (), Drift(ChangeKind.MOVED, "the text around it changed"))
        )

    def _opener_refenced(self, unit: Unit, place: int) -> bool:
        """Whether a line that read as a heading over the unit now reads as code, or the other way round."""
        old, new = self._before.document, self._after.document
        were_over = (frame.scope.opener for frame in unit.frames if frame.scope.opener)
        are_over = (scope.opener for scope in new.scope_of(new.block_at(place)).lineage() if scope.opener)
        offsets = [
            *((new, self.place(opener.start, opener.end)) for opener in were_over),
            *((old, self._origins.get(opener.start)) for opener in are_over),
        ]
        return any(at is not None and document.block_at(at).kind is BlockKind.CODE for document, at in offsets)

    def place(self, start: int, end: int) -> int | None:
        """Where an old span starts in the new text, if all its lines were kept."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        if any(line not in self._pairs for line in range(first, last + 1)):
            return None
        return self._new[self._pairs[first]].start() + start - self._starts[first]

    @cached_property
    def _origins(self) -> dict[int, int]:
        return {self._new[to].start(): self._starts[at] for at, to in self._pairs.items()}
