"""Sections such as "Quick reference" and "Red flags" repeat the body in other words. Pruning them loses nothing."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift, drift
from skillzip_git.contract.edits.sides import content_of
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.clauses import Clause, clauses_of

_RECAP = re.compile(
    r"\b(?:summary|recap|tl dr|quick reference|cheat ?sheet|key principles|takeaways|remember|red flags|checklist"
    r"|common (?:mistakes|pitfalls|rationalizations)|integration)\b"
)
_POSTINGS_READ = 50


class Recaps:
    def __init__(self, new: Contract) -> None:
        self._new = new

    def instead_of(self, loss: Match) -> Match | None:
        """An entry that is gone or has moved. One that was edited in place answers for that edit."""
        source = self.source_of(loss.old) if loss.drift.kind in (ChangeKind.REMOVED, ChangeKind.RESCOPED) else None
        return Match(loss.old, (source,), Drift(ChangeKind.REWORDED, "a recap of text that stays")) if source else None

    def source_of(self, unit: Unit) -> Unit | None:
        """The unit of the new text that says what a recap's entry said, with the same polarity and force."""
        if unit.type is UnitType.STEP or not any(_RECAP.search(frame.name) for frame in unit.frames):
            return None
        clauses = clauses_of(unit.tokens, unit.frames)
        wording = content_of(clause for clause in clauses if not clause.aside)
        votes = Counter(other for word in sorted(wording) for other in self._postings.get(word, ())[:_POSTINGS_READ])
        for other, shared in votes.most_common(5):
            holds_it = shared >= 3 and shared * 5 >= len(wording) * 4
            if (
                holds_it
                and _forbids(clauses, wording) == _forbids(clauses_of(other.tokens, other.frames), wording)
                and drift(unit, [other], {}).kind not in LOSS_KINDS
            ):
                return other
        return None

    @cached_property
    def _postings(self) -> dict[str, list[Unit]]:
        postings = defaultdict(list)
        for unit in self._new.units:
            if unit.type is not UnitType.EVIDENCE and unit.form is not Form.CODE_LINE:
                for word in unit.content:
                    postings[word].append(unit)
        return postings


def _forbids(clauses: list[Clause], wording: frozenset[str]) -> bool:
    return any(clause.negated and not clause.guard and len(clause.content & wording) > 1 for clause in clauses)
