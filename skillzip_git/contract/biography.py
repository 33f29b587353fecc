"""Each requirement's life across a skill's versions: its arrival, its changes and its end."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType, Verdict
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.memory import Version


class Event(NamedTuple):
    # Counts versions from 0, oldest first.
    version: int
    kind: ChangeKind
    # The wording that the event left, or that now covers the requirement. Empty if there is none.
    text: str
    detail: str = ""
    # The reason in the approval, if there is one.
    approval: str = ""


class Requirement(NamedTuple):
    """As it last stood."""

    text: str
    type: UnitType
    scope: tuple[str, ...]
    file: str
    present: bool
    events: tuple[Event, ...]


class Biography(NamedTuple):
    # How many requirements each version has.
    counts: tuple[int, ...]
    requirements: tuple[Requirement, ...]


class _Placed(NamedTuple):
    file: str
    unit: Unit


@dataclass
class _Life:
    text: str = ""
    type: UnitType = UnitType.EVIDENCE
    scope: tuple[str, ...] = ()
    file: str = ""
    last_seen: int = 0
    events: list[Event] = field(default_factory=list)

    def see(self, placed: _Placed, version: int) -> None:
        self.text, self.file, self.last_seen = _text(placed), placed.file, version
        self.scope = placed.unit.frames[-1].scope.trail if placed.unit.frames else ()
        # A rule that was turned into an example stays on record as a rule.
        self.type = self.type if placed.unit.type is UnitType.EVIDENCE else placed.unit.type


def biography(versions: Iterable[tuple[Version, Verdict]]) -> Biography:
    """Takes each version with the gate's verdict on the step that led to it. Evidence is no requirement."""
    lives: list[_Life] = []
    living: dict[_Placed, _Life] = {}
    counts = []
    for at, (version, verdict) in enumerate(versions):
        units = _units(version)
        heirs = _heirs(living, units, verdict, at)
        living = {placed: heirs.get(placed) or _Life() for placed in units}
        for placed, life in living.items():
            if not life.events:
                life.events.append(Event(at, ChangeKind.ADDED, _text(placed)))
                lives.append(life)
            life.see(placed, at)
        counts.append(sum(placed.unit.type is not UnitType.EVIDENCE for placed in units))
    requirements = (
        Requirement(life.text, life.type, life.scope, life.file, life.last_seen == len(counts) - 1, tuple(life.events))
        for life in lives
        if life.type is not UnitType.EVIDENCE
    )
    return Biography(tuple(counts), tuple(requirements))


def _heirs(living: dict[_Placed, _Life], units: list[_Placed], verdict: Verdict, at: int) -> dict[_Placed, _Life]:
    """Records what the step did to each life, and returns the unit in which each one goes on."""
    before, after = list(living), units
    heirs: dict[_Placed, _Life] = {}
    changed: dict[_Placed, tuple[Change, _Placed | None]] = {}
    for change in verdict.changes:
        if change.kind not in (ChangeKind.CONFLICT, ChangeKind.BUDGET):
            successors = _within(after, change.new)
            twins = {placed.unit.key: placed for placed in successors}
            for old in _within(before, change.old):
                changed.setdefault(old, (change, twins.get(old.unit.key) or next(iter(successors), None)))
    # Unchanged text is placed first, so that a rule which is absorbed does not take over its cover's life.
    moved_to = {new for change, new in changed.values() if new and new.unit.key in _keys(change.old)}
    waiting: dict[tuple[str, str], deque[_Placed]] = defaultdict(deque)
    for placed in sorted(after, key=lambda placed: placed in moved_to):
        waiting[placed.file, placed.unit.key].append(placed)
    for old in sorted(before, key=lambda placed: placed in changed):
        life, twins_left = living[old], waiting[old.file, old.unit.key]
        if old in changed:
            change, new = changed[old]
            reason = change.approval.reason if change.approval else ""
            life.events.append(Event(at, change.kind, _text(new) if new else "", change.detail, reason))
            # A change of order or a broken link leaves the text standing, and may name no successor.
            stays = new is None and change.kind not in (ChangeKind.REMOVED, ChangeKind.TRIMMED, ChangeKind.ABSORBED)
            new = twins_left.popleft() if stays and twins_left else new
            if new:
                heirs.setdefault(new, life)
        elif twins_left:
            heirs[twins_left.popleft()] = life
        else:
            life.events.append(Event(at, ChangeKind.MOVED, "", "no longer read as a unit of its own"))
    return heirs


def _units(version: Version) -> list[_Placed]:
    """In order of file and offset."""
    files = [("", version.text), *sorted((name, text) for name, text in version.linked if text and is_own(name))]
    return [_Placed(name, unit) for name, text in files for unit in contract_of(text).units]


def _within(units: list[_Placed], excerpt: Excerpt | None) -> list[_Placed]:
    if excerpt is None:
        return []
    first, last = (
        bisect_left(units, (excerpt.file, offset), key=lambda placed: (placed.file, placed.unit.start))
        for offset in (excerpt.start, excerpt.end)
    )
    keys = set(excerpt.keys)
    return [placed for placed in units[first:last] if placed.unit.key in keys]


def _keys(excerpt: Excerpt | None) -> tuple[str, ...]:
    return excerpt.keys if excerpt else ()


def _text(placed: _Placed) -> str:
    return " ".join(placed.unit.text.split())
