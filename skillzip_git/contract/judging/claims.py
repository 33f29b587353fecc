"""What new judged records claim about an old version, and how much of it holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillzip_git.contract.alignment.align import Alignment, Match
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.words import Kind, Token, tokenize
from skillzip_git.contract.memory import Judged, Source
from skillzip_git.contract.proving.covers import Covers
from skillzip_git.document.document import digest
from skillzip_git.document.edits import Edit, apply_edits

# What became of a unit, and on which model's word.
Ruling = tuple[Match, str]


class Claim(NamedTuple):
    record: Judged
    # For each source, those of its units that the old version has.
    found: list[list[Unit]]
    fault: str

    @property
    def units(self) -> list[Unit]:
        return [unit for units in self.found for unit in units]


def id_of(record: Judged) -> str:
    return digest(
        *(text for source in record.sources for text in (*source.scope, *source.keys)), *record.keys, length=7
    )


def detail_of(record: Judged) -> str:
    return f"judged edit {id_of(record)}"


@lru_cache(maxsize=4)
def claims_of(alignment: Alignment, records: frozenset[Judged]) -> list[Claim]:
    changed = {match.old for match in alignment.matches}
    by_key: dict[str, list[Unit]] = defaultdict(list)
    for unit in alignment.old.units if records else ():
        if unit.form is Form.SENTENCE and not unit.field:
            by_key[unit.key].append(unit)

    def take(source: Source, stays: bool) -> Iterator[Unit]:
        """One occurrence for each key, so that a record excuses no other copy of the sentence."""
        wording = word_run(tokenize(source.text))
        for key in source.keys:
            units = [unit for unit in by_key[key] if word_run(unit.tokens) in wording]
            if units:
                unit = max(
                    units, key=lambda unit: (alignment.old.excerpt([unit]).scope == source.scope, unit in changed)
                )
                if not stays:
                    by_key[key].remove(unit)
                yield unit

    claims = []
    for record in sorted(records, key=id_of):
        found = [list(take(source, not at and source.text == record.text)) for at, source in enumerate(record.sources)]
        claims.append(Claim(record, found, _fault(record, found)))
    return claims


def word_run(tokens: Sequence[Token]) -> str:
    """The words, such that one run holds another if its text does, whatever the markup and punctuation."""
    return "".join(f" {token.word} " for token in tokens if token.kind is not Kind.PAUSE)


def _fault(record: Judged, found: list[list[Unit]]) -> str:
    from skillzip_git.contract.judging.guard import objection, scope_objection

    faults = [objection(tuple(source.text for source in record.sources), record.text)]
    present = [(source, units[0].frames) for source, units in zip(record.sources, found, strict=True) if units]
    faults += [scope_objection(source.text, frames, present[0][1], record.text) for source, frames in present]
    return next(filter(None, faults), "")


@lru_cache(maxsize=4)
def rulings(alignment: Alignment, records: frozenset[Judged]) -> dict[Unit, Ruling]:
    """Makes the judged edits to the old text, and judges the new text against that like any other edit."""
    claims = [claim for claim in claims_of(alignment, records) if claim.units and not claim.fault]
    if not claims:
        return {}
    edits = {unit: Edit(unit.start, unit.end) for claim in claims for unit in claim.units}
    for claim in claims:
        edits[claim.units[0]] = edits[claim.units[0]]._replace(text=claim.record.text)
    starts, shift = {}, 0
    for unit, edit in sorted(edits.items(), key=lambda pair: pair[1]):
        starts[unit] = edit.start + shift
        shift += len(edit.text) - (edit.end - edit.start)
    later = Alignment(contract_of(apply_edits(alignment.old.document.text, edits.values())), alignment.new)
    since = {match.old: match for match in later.matches}
    verdicts = {}
    for claim in claims:
        start = starts[claim.units[0]]
        span = range(start, start + len(claim.record.text))
        blocks = later.old.document.blocks[
            later.old.document.index_at(start) : later.old.document.index_at(span[-1]) + 1
        ]
        written = [
            unit
            for block in blocks
            for unit in later.old.units_of(block)
            if unit.start < span.stop and unit.end > start
        ]
        heirs = tuple(dict.fromkeys(heir for unit in written for heir in _heirs(unit, later, since)))
        losses = [since[unit].drift for unit in written if unit in since and since[unit].drift.kind in LOSS_KINDS]
        if not heirs or edits[claim.units[0]].text != claim.record.text:
            continue
        drift = losses[0] if losses else Drift(ChangeKind.REWORDED, detail_of(claim.record))
        for unit in claim.units:
            heir = max(heirs, key=lambda heir: len(heir.content & unit.content))
            verdicts[unit] = Match(unit, (heir,), drift), claim.record.model
    return verdicts | dict(_through_covers(alignment, verdicts))


def _through_covers(alignment: Alignment, verdicts: dict[Unit, Ruling]) -> Iterator[tuple[Unit, Ruling]]:
    """A repeat that proved compression took away shares the fate of its cover, which was then reworded."""
    lost = [match.old for match in alignment.matches if match.drift.kind in LOSS_KINDS and match.old not in verdicts]
    covers = Covers(alignment.old, lost)
    for unit in lost:
        for cover, _ in covers.of(unit):
            if cover in verdicts and not covers.exception_between(cover, unit):
                match, model = verdicts[cover]
                yield unit, (match._replace(old=unit), model)


def _heirs(unit: Unit, later: Alignment, since: dict[Unit, Match]) -> Sequence[Unit]:
    if unit in since:
        return since[unit].new
    place = later.places.get(unit.start, later.places.get(unit.block.start))
    if place is None:
        return ()
    units = later.new.units_of(later.new.document.block_at(place))
    return [other for other in units if other.key == unit.key][:1] or units[:1]
