"""Finding, in a skill's other files, the units that left one of them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.alignment.pairing import in_order, pair_up
from skillzip_git.contract.alignment.similar import Similar
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.classify import SHELLS
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.linking.placement import Site, judge_move, wording
from skillzip_git.contract.linking.tree import Tree
from skillzip_git.contract.proving.coverage import stands_alone

_WORD = re.compile(r"[^\W_]+")


class Move(NamedTuple):
    old: Site
    new: Site
    drift: Drift


class Moves:
    def __init__(self, trees: tuple[Tree, Tree], alignments: Mapping[str, Alignment]) -> None:
        self._trees, self._alignments = trees, alignments
        self.by_unit: dict[Site, Move] = {}
        self._left = {
            Site(file, match.old): match
            for file, alignment in alignments.items()
            for match in alignment.matches
            if file in trees[0].own and not match.old.field and not _stayed(match)
        }
        arrived = [Site(file, unit) for file, alignment in alignments.items() for unit in _fresh(alignment)]
        for key in _in_its_section, lambda site: wording(site.unit):
            arrived = self._verbatim(arrived, key)
        self._already_there()
        self._edited(arrived)
        self._keep_order()

    def _lost(self) -> list[Site]:
        kinds = (*LOSS_KINDS, ChangeKind.TRIMMED)
        return [site for site, match in self._left.items() if site not in self.by_unit and match.drift.kind in kinds]

    def _judged(self, old: Site, new: Site) -> Move:
        return Move(old, new, judge_move(self._trees, old, new, self._alignments[old.file].gap(old.unit.start)))

    def _verbatim(self, arrived: Sequence[Site], key: Callable[[Site], Hashable]) -> list[Site]:
        """Returns the arrivals that are still unexplained."""
        left = [site for site in self._left if site not in self.by_unit]
        taken = set()
        for at, to in pair_up([*map(key, left)], [*map(key, arrived)]).items():
            if left[at].file != arrived[to].file:
                move, match = self._judged(left[at], arrived[to]), self._left[left[at]]
                if not (match.proved and move.drift.kind in LOSS_KINDS):
                    self.by_unit[move.old] = move
                    taken.add(to)
        return [site for at, site in enumerate(arrived) if at not in taken]

    def _already_there(self) -> None:
        """One of two copies may go, if the other applies whenever it did."""
        lost = [site for site in self._lost() if self._left[site].drift.kind is ChangeKind.REMOVED]
        tree = self._trees[1]
        copies: dict[str, list[Site]] = defaultdict(list)
        # Only a block with the longest word of a lost unit can hold a copy, so most text need not be read.
        words = {max(_WORD.findall(site.unit.text.lower()), key=len, default="") for site in lost}

        def may_hold(text: str) -> bool:
            return "" in words or not words.isdisjoint(_WORD.findall(text.lower()))

        for file in (file for file, text in tree.texts.items() if lost and may_hold(text)):
            contract = tree.contract(file)
            for block in (block for block in contract.document.blocks if may_hold(block.text)):
                for unit in contract.units_of(block):
                    copies[wording(unit)].append(Site(file, unit))
        for site in lost:
            others = [copy for copy in copies.get(wording(site.unit), ())[:20] if copy.file != site.file]
            moves = (self._judged(site, copy) for copy in others if _is_same_in_context(site.unit, copy.unit))
            if move := next((move for move in moves if move.drift.kind not in LOSS_KINDS), None):
                self.by_unit[site] = move

    def _edited(self, arrived: Sequence[Site]) -> None:
        lost = self._lost()
        if not lost or not arrived:
            return
        units: dict[str, list[Unit]] = defaultdict(list)
        for site in arrived:
            units[site.file].append(site.unit)
        indexes = {file: Similar(sorted(each, key=lambda unit: unit.start)) for file, each in units.items()}
        moves = sorted(self.by_unit.values(), key=lambda move: _position(move.old))
        ranked = [
            (candidate.score, site, Site(file, candidate.passage[0]), candidate.passage[1:])
            for site in lost
            for file, index in indexes.items()
            if file != site.file
            for candidate in index.candidates(site.unit, site.unit.content, _gap(moves, site, file))
        ]
        taken = set()
        for _, site, heir, rest in sorted(ranked, key=lambda each: -each[0]):
            if site not in self.by_unit and heir not in taken:
                gap = self._alignments[site.file].gap(site.unit.start)
                drift = judge_move(self._trees, site, heir, gap, rest)
                if drift.kind not in LOSS_KINDS or not self._left[site].new:
                    self.by_unit[site] = Move(site, heir, drift)
                    taken.add(heir)

    def _keep_order(self) -> None:
        sequences: dict[Hashable, list[Move]] = defaultdict(list)
        for move in sorted(self.by_unit.values(), key=lambda move: _position(move.old)):
            unit = move.old.unit
            if unit.type is UnitType.STEP and unit.block.item:
                sequences[move.old.file, move.new.file, unit.block.item.list_start].append(move)
            elif unit.type is not UnitType.EVIDENCE and unit.block.info in SHELLS:
                sequences[move.old.file, unit.block.start, move.new.file, move.new.unit.block.start].append(move)
        for moves in sequences.values():
            kept = in_order([move.new.unit.start for move in moves])
            for at, move in enumerate(moves):
                if at not in kept and move.drift.kind not in LOSS_KINDS:
                    drift = Drift(ChangeKind.REORDERED, "its place among the steps changed")
                    self.by_unit[move.old] = move._replace(drift=drift)


def _stayed(match: Match) -> bool:
    is_verbatim = bool(match.new) and match.new[0].spelling == match.old.spelling
    return is_verbatim and match.drift.kind is ChangeKind.MOVED


def _fresh(alignment: Alignment) -> Iterator[Unit]:
    edited = (unit for match in alignment.matches if not match.proved for unit in match.new)
    yield from sorted({*alignment.added, *edited}, key=lambda unit: unit.start)


def _in_its_section(site: Site) -> Hashable:
    return wording(site.unit), tuple(frame.name for frame in site.unit.frames[-1:])


def _is_same_in_context(unit: Unit, copy: Unit) -> bool:
    return stands_alone(unit) or unit.block.text.split() == copy.block.text.split()


def _position(site: Site) -> tuple[str, int]:
    return site.file, site.unit.start


def _gap(moves: Sequence[Move], site: Site, file: str) -> tuple[int, int]:
    """The stretch of `file` between the places that the unit's neighbours moved to."""
    at = bisect_left(moves, _position(site), key=lambda move: _position(move.old))
    before, after = (
        [move.new.unit.start for move in side if (move.old.file, move.new.file) == (site.file, file)]
        for side in (moves[max(at - 1, 0) : at], moves[at : at + 1])
    )
    if not before and not after:
        return 0, 0
    return before[0] if before else 0, after[0] if after else 1 << 62
