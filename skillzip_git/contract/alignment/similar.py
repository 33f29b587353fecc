"""Finding the new text that an edited unit became."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.mood import opens_with_verb
from skillzip_git.contract.language.words import first_content
from skillzip_git.document.scopes import ScopeKind


class Candidate(NamedTuple):
    score: float
    # The best single match first, then the neighbours that the unit was split into.
    passage: tuple[Unit, ...]


_WORDS_SEARCHED = 8
_POSTINGS_READ = 24
_SPLIT_REACH = 12
# A stretch with more new units than this is a rewrite, where position says little about what became what.
_SMALL_GAP = 8


class Similar:
    """An index of the new units that have no exact twin in the old version."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._units = units
        self._starts = [unit.start for unit in units]
        self._postings: dict[str, list[int]] = defaultdict(list)
        for at, unit in enumerate(units):
            for word in unit.content:
                self._postings[word].append(at)

    def candidates(self, old: Unit, wording: frozenset[str], gap: tuple[int, int]) -> list[Candidate]:
        """Likely successors, best first. `gap` is where the unit would stand had it not moved."""
        first, last = bisect_left(self._starts, gap[0]), bisect_left(self._starts, gap[1])
        in_place = range(first, last) if last - first <= _SMALL_GAP else range(0)
        votes: Counter[int] = Counter()
        known = sorted(
            (word for word in wording if word in self._postings), key=lambda word: (len(self._postings[word]), word)
        )
        for word in known[:_WORDS_SEARCHED]:
            postings = self._postings[word]
            nearest = max(bisect_left(postings, first) - _POSTINGS_READ // 2, 0)
            votes.update(postings[nearest : nearest + _POSTINGS_READ])
        found = (
            self._candidate(old, wording, at, at in in_place, first <= at < last)
            for at in sorted({*in_place, *(at for at, _ in votes.most_common(6))})
        )
        return sorted((candidate for candidate in found if candidate), key=lambda candidate: -candidate.score)

    def _candidate(self, old: Unit, wording: frozenset[str], at: int, in_place: bool, in_gap: bool) -> Candidate | None:
        new = self._units[at]
        if old.form is Form.KEY or new.form is Form.KEY or old.field or new.field:
            if old.field != new.field:
                return None
            if old.form is Form.KEY:
                return Candidate(2, (new,))
        shared = len(wording & new.content)
        commented_out = (
            new.form is Form.CODE_LINE and new.type is UnitType.EVIDENCE and old.type is not UnitType.EVIDENCE
        )
        if not shared or commented_out:
            return None
        passage = self._passage(wording, at)
        carried = frozenset().union(*(unit.content for unit in passage))
        carried |= frozenset().union(
            *(
                frame.content
                for frame in new.frames
                if frame.role is Role.GUARD or any(frame.scope.opener is unit.block for unit in passage)
            )
        )
        kept = len(wording & carried)
        recall, precision = kept / len(wording), shared / len(new.content)
        same_label = bool(old.label) and old.label == new.label and old.position == new.position == 0 and in_place
        same_entry = same_label or (
            old.form is Form.ROW and new.form is Form.ROW and _first_cell(old) == _first_cell(new)
        )
        if (old.form is Form.CODE_LINE) != (new.form is Form.CODE_LINE):
            enough = recall >= 0.9 and kept > 1 and (in_gap or old.path == new.path)
        elif (same_entry and old.path == new.path) or (in_gap and _is_reshaped(old, new, recall)):
            enough = True
        elif in_place:
            enough = (
                recall >= 0.3
                and (kept > 1 or (len(wording) <= 3 and precision >= 0.25 and _plays_one_part(old, new)))
                and (recall >= 0.5 or precision >= 0.25)
            )
        elif in_gap or old.path == new.path:
            enough = recall >= 0.5 and (kept > 2 or precision >= 0.5)
        else:
            enough = recall >= 0.7 and precision >= (0.25 if kept > 3 else 0.6)
        score = (
            (shared / len(wording) + recall + precision) / 3
            + 0.15 * in_gap
            + 0.1 * (old.path == new.path)
            + 0.3 * same_entry
        )
        return Candidate(score, passage) if enough else None

    def _passage(self, wording: frozenset[str], at: int) -> tuple[Unit, ...]:
        best = self._units[at]
        passage = [best]
        missing = wording - best.content
        for step in (1, -1):
            strangers = 0
            for index in range(at + step, at + step * _SPLIT_REACH, step):
                if not missing or strangers > 1 or not 0 <= index < len(self._units):
                    break
                unit = self._units[index]
                gain = len(missing & unit.content)
                is_kin = (unit.field == best.field and unit.path[:1] == best.path[:1]) or not unit.path or not best.path
                if gain and is_kin and (gain > 2 or len(unit.content & wording) * 2 >= len(unit.content)):
                    passage.append(unit)
                    missing -= unit.content
                else:
                    strangers += 1
        return tuple(passage)


def _is_reshaped(old: Unit, new: Unit, recall: float) -> bool:
    """Whether a short sentence gained a reason or lost an example, or a list and its lead-in became one sentence."""
    if old.spelling.startswith(f"{new.spelling} ( ") or new.spelling.startswith(f"{old.spelling} "):
        return old.path == new.path
    if old.text.endswith(":"):
        return recall >= 0.6
    lead = old.frames[-1] if old.block.item and old.frames and recall == 1 else None
    if lead is None or lead.scope.kind not in (ScopeKind.LEAD_IN, ScopeKind.ITEM):
        return False
    return bool(lead.content & new.content)


def _plays_one_part(old: Unit, new: Unit) -> bool:
    """Whether the one word that two sentences share is the verb of both, or of neither."""
    if len(old.content) < 2 or not (opens_with_verb(old.tokens) and opens_with_verb(new.tokens)):
        return True
    verbs = (first_content(unit.tokens) for unit in (old, new))
    return len({verb <= old.content & new.content for verb in verbs}) == 1


def _first_cell(row: Unit) -> list[str]:
    words = [token.word for token in row.tokens]
    return words[: words.index("|")]
