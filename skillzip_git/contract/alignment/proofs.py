"""Every way in which the new version can provably require what an old unit did, in other words or another place."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence

from skillzip_git.contract.alignment.cases import Cases, named_frames
from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.changes import ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.classify import is_step
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.proving.coverage import Relation, is_field, leans, relate_wording
from skillzip_git.contract.proving.covers import Covers
from skillzip_git.contract.proving.examples import is_whole_example, shown_elsewhere
from skillzip_git.contract.proving.templates import called_procedure, procedure_steps, readings
from skillzip_git.document.blocks import Block, Span

_ABSORBED = Drift(ChangeKind.ABSORBED)
_SENTENCES_READ = 12


def step_form(unit: Unit) -> Hashable:
    """Equal for steps that require the same."""
    statement = unit.statement
    return statement.strength, statement.negated, statement.action + statement.guard, statement.plurals


class Proofs:
    def __init__(
        self, old: Contract, new: Contract, units: Sequence[Unit], fresh: Collection[Unit], gap: Callable[[int], Span]
    ) -> None:
        """`units` are the old units to prove. `fresh` are the new ones that the old version lacked in their scope.

        `gap` tells where an old offset falls in the new text.
        """
        self.matches: dict[Unit, Match] = {}
        # Where the unit now stands, if it has a place of its own.
        self.places: dict[Unit, int] = {}
        self._old, self._new, self._gap = old, new, gap
        in_order = sorted(fresh, key=lambda unit: unit.start)
        self._readings = {reading.unit: reading for unit in in_order for reading in readings(new, unit)}
        # A fresh rule cannot stand in for narrower ones until the old version is shown to have required it.
        self._unestablished = {*fresh, *self._readings}
        self._covers = Covers(new, units, list(self._readings))
        self._by_calls(units, in_order)
        for stage in (
            self._in_place,
            self._by_lifting,
            self._by_wider_rule,
            self._by_chain,
            self._by_repeated_block,
            self._by_example,
        ):
            stage([unit for unit in units if unit not in self.matches])

    def _prove(self, unit: Unit, cover: Unit, drift: Drift) -> None:
        sources = self._readings[cover].sources if cover in self._readings else (cover,)
        self.matches[unit] = Match(unit, sources, drift, proved=True)

    def _by_calls(self, units: Sequence[Unit], fresh: Sequence[Unit]) -> None:
        waiting: dict[Hashable, deque[tuple[Unit, Unit, int]]] = defaultdict(deque)
        for call in fresh:
            procedure = called_procedure(self._new, call)
            for at, step in enumerate(procedure_steps(self._new, procedure) if procedure else ()):
                # Offsets inside the call stand for its steps, so the audit of their order still applies.
                waiting[step_form(step), call.path].append((call, step, min(call.start + at, call.end - 1)))
        for unit in units if waiting else ():
            if unit.block.item and (found := waiting.get((step_form(unit), unit.path))):
                call, step, self.places[unit] = found.popleft()
                self.matches[unit] = Match(
                    unit, (call, step), Drift(ChangeKind.ABSORBED, "into a shared procedure"), proved=True
                )

    def _in_place(self, units: Sequence[Unit]) -> None:
        """A fresh rule in the same scope says the same, or more under the same guard."""
        established = []
        for unit in units:
            for cover, relation in self._covers.of(unit):
                same = relation is Relation.EQUIVALENT
                fits = cover.path == unit.path and (same or cover.statement.guard == unit.statement.guard)
                if cover not in self._unestablished or not fits or self._excepted(cover):
                    continue
                if cover in self._readings:
                    self._prove(unit, cover, Drift(ChangeKind.ABSORBED, "with what it shares stated once"))
                else:
                    self._prove(
                        unit,
                        cover,
                        Drift(ChangeKind.REWORDED, "with the same meaning") if same else Drift(ChangeKind.REFINED),
                    )
                    self.places[unit] = cover.start
                established += [cover] if same else []
                break
        self._unestablished.difference_update(established)

    def _by_lifting(self, units: Sequence[Unit]) -> None:
        copies: dict[Unit, list[Unit]] = defaultdict(list)
        for unit in units:
            for cover, _ in self._covers.of(unit):
                is_copy = relate_wording(cover.statement, unit.statement) is Relation.EQUIVALENT
                if cover in self._unestablished and is_copy and 0 < len(cover.path) < len(unit.path):
                    copies[cover].append(unit)
        cases = Cases(self._old) if copies else None
        for cover, group in copies.items():
            depth, excepted = len(cover.path), self._excepted(cover)
            group = [unit for unit in group if unit.path[depth] not in excepted]
            holders = {named_frames(unit)[-1] for unit in group}
            if (
                group
                and cases
                and cases.all_require(named_frames(group[0])[depth - 1], cover.statement, holders, excepted)
            ):
                for unit in group:
                    self._prove(unit, cover, Drift(ChangeKind.ABSORBED, "lifted out of every case"))
                if not excepted:
                    self._unestablished.discard(cover)

    def _by_wider_rule(self, units: Sequence[Unit]) -> None:
        for unit in units:
            for cover, _ in self._covers.of(unit):
                if cover in self._unestablished:
                    continue
                shared = _following(self._old, unit) & _following(self._new, cover)
                if not self._covers.exception_between(cover, unit, shared, self._gap(unit.start)):
                    self._prove(unit, cover, _ABSORBED)
                    break

    def _by_chain(self, units: Sequence[Unit]) -> None:
        """What covers an old rule also covers what that rule covered."""
        covers = Covers(self._old, units if self.matches else ())
        for unit in units:
            for middle, _ in covers.of(unit):
                if middle in self.matches and not covers.exception_between(middle, unit):
                    self.matches[unit] = Match(unit, self.matches[middle].new, _ABSORBED, proved=True)
                    break

    def _by_repeated_block(self, units: Sequence[Unit]) -> None:
        """Sentences that lean on each other are covered together, by a block that has them in the same order."""
        twins = self._twin_blocks({unit.block for unit in units})
        wanted = set(units)
        for block in dict.fromkeys(unit.block for unit in units):
            siblings = self._old.units_of(block)
            opening = self.matches.get(siblings[0])
            twin = opening.new[0].block if opening and opening.new[0].position == 0 else twins.get(block)
            for unit, other in zip(siblings, self._new.units_of(twin) if twin else (), strict=False):
                if unit.spelling != other.spelling and not (unit is siblings[0] and opening):
                    break
                if unit in wanted:
                    self._prove(unit, other, _ABSORBED)

    def _twin_blocks(self, blocks: Collection[Block]) -> dict[Block, Block]:
        """For each block that stood more than once in its scope, a copy that remains."""
        texts = {block.text.replace("\r", "") for block in blocks}
        old, new = (_by_place(contract, texts) for contract in (self._old, self._new))
        repeated = {place: copies for place, copies in old.items() if len(copies) > 1 and place in new}
        return {
            block: new[place][0]
            for place, copies in repeated.items()
            for block in copies
            if self._is_spare(block, copies)
        }

    def _is_spare(self, block: Block, copies: Sequence[Block]) -> bool:
        """A step, or text that depends on what precedes it, is needed each time, unless it follows its own copy."""
        first = self._old.units_of(block)[0]
        if is_step(block, first.frames):
            return False
        if first.form is not Form.SENTENCE or not (leans(first) or is_field(first)):
            return True
        document = self._old.document
        index = document.index_at(block.start)
        return sum(other in copies for other in document.blocks[max(index - 1, 0) : index + 2]) > 1

    def _by_example(self, units: Sequence[Unit]) -> None:
        for block in dict.fromkeys(unit.block for unit in units if unit.type is UnitType.EVIDENCE):
            if is_whole_example(self._old, block) and (cover := shown_elsewhere(self._old, block, self._new)):
                for unit in self._old.units_of(block):
                    self._prove(unit, cover, _ABSORBED)

    def _excepted(self, cover: Unit) -> frozenset[str]:
        return self._readings[cover].excepted if cover in self._readings else frozenset()


def _following(contract: Contract, unit: Unit) -> set[str]:
    return {other.spelling for other in contract.units_of(unit.block)[unit.position + 1 :][:_SENTENCES_READ]}


def _by_place(contract: Contract, texts: Collection[str]) -> dict[tuple[str, tuple[str, ...]], list[Block]]:
    places = defaultdict(list)
    for block in contract.document.blocks if texts else ():
        if (text := block.text.replace("\r", "")) in texts and (units := contract.units_of(block)):
            places[text, units[0].path].append(block)
    return places
