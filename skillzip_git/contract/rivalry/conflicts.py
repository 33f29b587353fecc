"""Rules that hold in the same case and cannot both be followed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.changes import Change, ChangeKind, Finding, UnitType
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.terms import Terms
from skillzip_git.contract.memory import Version
from skillzip_git.contract.rivalry.orders import branches, orders_of
from skillzip_git.contract.rivalry.rivals import possible_rivals, prose_units
from skillzip_git.contract.rivalry.stances import HOLE, Dispute, Stance, answers_clash, stances_of


class Conflict(NamedTuple):
    unit: Unit
    other: Unit
    dispute: Dispute


_STATES_EXCEPTION = re.compile(
    r"\b(?:exceptions?|except|exempt|overrid\w+|supersedes?|precedence|by default|unless|despite|regardless)\b"
    r"|\bnot apply\b|\b(?:otherwise|alternatively)\b",
    re.I,
)
_SETS_CASE = re.compile(r"\W*(?:if|when|whenever|for|in|on|during|after|before|once)\b", re.I)
_CONSENT = ("confirm", "approv", "ask", "permi", "agree", "allow", "consent", "authori", "request", "explicit", "only")
# Thousands of rules may answer one question. Each is compared with this many that differ.
_RIVALS_KEPT = 8


def conflict_findings(version: Version) -> list[Finding]:
    contract = contract_of(version.text)
    pairs = {}
    for unit, other, dispute in _conflicts(contract, _stances(prose_units(contract))):
        first, second = sorted((unit, other), key=lambda each: each.start)
        lines = (contract.document.line_at(first.start), contract.document.line_at(second.start))
        message = f"“{_flat(first)}” conflicts with “{_flat(second)}”: {dispute.value}."
        pairs[first.start, second.start] = Finding("conflict", lines, message)
    return [pairs[place] for place in sorted(pairs)]


def introduced_conflicts(alignment: Alignment) -> Iterator[Change]:
    """The conflicts of the units that a patch added, edited or moved, unless the old text had them already."""
    before = {new: match.old for match in alignment.matches for new in match.new}
    found = _conflicts_near(alignment.new, [*alignment.added, *before])
    edited = [before[conflict.unit] for conflict in found if conflict.unit in before]
    inherited = {conflict.unit for conflict in _conflicts_near(alignment.old, edited)}
    # A match may lead to a unit that the patch left alone, such as the cover of a deleted repeat.
    untouched = {match.new[0] for match in alignment.matches if match.drift.kind is ChangeKind.ABSORBED}
    reported = set()
    for unit, other, dispute in sorted(found, key=lambda conflict: -conflict.unit.start):
        pair = frozenset((unit, other))
        if before.get(unit) not in inherited and unit not in untouched and pair not in reported:
            reported.add(pair)
            excerpts = alignment.new.excerpt([other]), alignment.new.excerpt([unit])
            yield Change(ChangeKind.CONFLICT, unit.type, *excerpts, dispute.value)


def _conflicts_near(contract: Contract, units: Sequence[Unit]) -> list[Conflict]:
    stances = _stances(dict.fromkeys(units))
    if not stances:
        return []
    return list(_conflicts(contract, stances, possible_rivals(contract, stances)))


def _conflicts(contract: Contract, asked: Sequence[Stance], among: Iterable[Unit] = ()) -> Iterator[Conflict]:
    """For each unit behind the stances, one that it conflicts with: another of them, or one `among` the rest."""
    wanted = {stance.order.unit for stance in asked}
    questions = {stance.question for stance in asked}
    others = (stance for stance in _stances(unit for unit in among if unit not in wanted))
    answers = [*(stance for stance in others if stance.question in questions), *asked]
    # Nearly every question has one answer.
    first = {stance.question: stance.answer for stance in answers}
    disputed = {stance.question for stance in answers if stance.answer != first[stance.question]}
    rivals = _Rivals(stance for stance in answers if stance.question in disputed)
    settled = set()
    for stance in (stance for stance in asked if stance.question in disputed):
        unit = stance.order.unit
        for rival in rivals.of(stance):
            if unit not in settled and _conflict(contract, stance, rival):
                settled.add(unit)
                yield Conflict(unit, rival.order.unit, stance.dispute)


class _Rivals:
    """Finds the stances on one question whose cases contain, or lie within, a given stance's."""

    def __init__(self, stances: Iterable[Stance]) -> None:
        self._at: dict[object, dict[object, Stance]] = defaultdict(dict)
        self._within: dict[object, dict[object, Stance]] = defaultdict(dict)
        for stance in stances:
            order = stance.order
            variant = (stance.answer, order.absolute, order.unit.type is UnitType.STEP, bool(stance.case))
            *wider, own = _places(stance)
            for kept in [*(self._within[place] for place in wider), self._at[own] if not stance.case else {}]:
                if len(kept) < _RIVALS_KEPT:
                    kept.setdefault(variant, stance)

    def of(self, stance: Stance) -> Iterator[Stance]:
        places = _places(stance)
        for place in reversed(places):
            yield from self._at.get(place, {}).values()
        if not stance.case:
            yield from self._within.get(places[-1], {}).values()


def _places(stance: Stance) -> list[tuple[Dispute, Terms, tuple[str, ...]]]:
    """Its question in each scope from the root down to its own case."""
    path = (*stance.order.path, HOLE) if stance.case else stance.order.path
    return [(stance.dispute, stance.question, path[:depth]) for depth in range(len(path) + 1)]


def _conflict(contract: Contract, first: Stance, second: Stance) -> bool:
    wide, narrow = sorted((first, second), key=lambda stance: (len(stance.order.path), len(stance.case)))
    units = wide.order.unit, narrow.order.unit
    if units[0] is units[1] or not answers_clash(wide, narrow):
        return False
    # Steps happen in turn, so a later one may undo an earlier one.
    if all(unit.type is UnitType.STEP for unit in units) or any(_is_limited(contract, unit) for unit in units):
        return False
    if wide.order.path == narrow.order.path and not narrow.case:
        return wide.order.strength is not Strength.MAY or narrow.order.strength is Strength.MUST
    return wide.order.strength is not Strength.MAY and _reaches(contract, wide, narrow)


def _reaches(contract: Contract, wide: Stance, narrow: Stance) -> bool:
    """Whether the wide rule still claims the narrow one's case, so that the narrow one is no exception to it."""
    frames = branches(narrow.order.unit)
    between = frames[len(wide.order.path) :]
    label = narrow.order.path[len(frames) :]
    case = " ".join([*(frame.name for frame in between), *label, *narrow.case]).lower()
    if _STATES_EXCEPTION.search(case) or any(word.startswith(_CONSENT) for word in case.split()):
        return False
    document = contract.document
    for opener in (frame.scope.opener for frame in between if frame.scope.opener):
        if _STATES_EXCEPTION.search(document.blocks[document.index_at(opener.start) + 1].text):
            return False
    # A condition states when a plain rule gives way. Only "always" and "never" deny that it does.
    is_conditional = bool(narrow.case or label) or any(frame.role is not Role.BRANCH for frame in between)
    return wide.order.absolute or not (is_conditional or narrow.order.unit.type is UnitType.STEP)


def _is_limited(contract: Contract, unit: Unit) -> bool:
    """Whether a sentence next to it states an exception, or the case that it is for."""
    units = contract.units_of(unit.block)
    before = units[max(unit.position - 2, 0) : unit.position]
    beside = [*before, *units[unit.position + 1 : unit.position + 3]]
    return any(_STATES_EXCEPTION.search(other.text) for other in beside) or any(
        _SETS_CASE.match(other.text) for other in before
    )


def _stances(units: Iterable[Unit]) -> list[Stance]:
    return [stance for unit in units for order in orders_of(unit) for stance in stances_of(order)]


def _flat(unit: Unit) -> str:
    return " ".join(unit.text.split())
