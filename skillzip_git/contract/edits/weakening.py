"""Edits that soften a requirement."""

from collections.abc import Iterator

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.sides import Drift, Side
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause
from skillzip_git.contract.language.mood import Strength

_LIMITS = lexicon.words("only exactly")
_OTHER_LIMITS = _LIMITS | lexicon.NEGATORS | lexicon.words("solely exclusively just unless alone except precisely")
_ANYONE = lexicon.UNIVERSALS | lexicon.words("any anyone anybody everyone")
_NEEDS = lexicon.words("need needs require requires")
_BOUNDS = lexicon.words("most least max maximum min minimum up more fewer less within limit cap exceed < > <= >= ≤ ≥")


def weakenings(before: Side, after: Side) -> Iterator[Drift]:
    yield from _softer_modality(before, after)
    if (
        before.words[:1] == ["only"]
        and _ANYONE.intersection(after.words[:1])
        and _OTHER_LIMITS.isdisjoint(after.vocabulary)
    ):
        yield Drift(ChangeKind.WEAKENED, "drops “only”")
    if len(before.content - after.content) > 1:
        return
    gone, fresh = before.vocabulary - after.vocabulary, after.vocabulary - before.vocabulary
    was_universal = gone & lexicon.UNIVERSALS and lexicon.UNIVERSALS.isdisjoint(after.vocabulary)
    if was_universal and fresh & lexicon.PARTIALS:
        yield Drift(ChangeKind.WEAKENED, f"now only “{min(fresh & lexicon.PARTIALS)}”")
    if gone & _LIMITS and not fresh & _OTHER_LIMITS:
        yield Drift(ChangeKind.WEAKENED, f"drops “{min(gone & _LIMITS)}”")
    if "at" in gone and gone & {"most", "least"} and not fresh - {"about", "around", "roughly"} and not fresh & _BOUNDS:
        yield Drift(ChangeKind.WEAKENED, f"drops “at {min(gone & {'most', 'least'})}”")


def _softer_modality(before: Side, after: Side) -> Iterator[Drift]:
    if not any(_is_hedged(clause) for clause in after.clauses):
        return
    floor = min((clause.strength for clause in before.clauses if clause.strength), default=Strength.NONE)
    # "If possible" says nothing of its own, so it softens the clauses around it.
    bare_hedges = [
        clause.strength
        for clause in after.clauses
        if _is_hedged(clause) and clause.strength < floor and _is_bare(clause) and not clause.content & before.content
    ]
    if not floor and not _NEEDS.isdisjoint(before.vocabulary) and len(before.content - after.content) < 2:
        for clause in after.clauses[:1]:
            if _is_hedged(clause) and not clause.aside:
                yield Drift(ChangeKind.WEAKENED, f"must became {clause.strength.name.lower()}")
    for clause in before.required:
        counterparts = after.counterparts(clause) or (after.required if len(before.required) == 1 else [])
        if counterparts and not clause.guard:
            strength = min([max(other.strength for other in counterparts), *bare_hedges])
            if Strength.NONE < strength < clause.strength:
                yield Drift(ChangeKind.WEAKENED, f"{clause.strength.name.lower()} became {strength.name.lower()}")


def _is_hedged(clause: Clause) -> bool:
    return clause.strength in (Strength.MAY, Strength.SHOULD)


def _is_bare(clause: Clause) -> bool:
    return len(clause.tokens) < 5 and len(clause.content) < 3
