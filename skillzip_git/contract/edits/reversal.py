"""Edits that turn a requirement around."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.bounds import is_bound_denied, turned_bounds
from skillzip_git.contract.edits.direction import changed_sides, exchanged_sides, is_order_denied
from skillzip_git.contract.edits.sides import Drift, Side, content_of, words_of
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause, foreign_text
from skillzip_git.contract.language.mood import opens_with_verb
from skillzip_git.contract.language.words import are_opposite, first_content, sense

_NEGATIVE_VERBS = lexicon.words("skip omit exclude")
_DENIALS = lexicon.NEGATORS | lexicon.words("without unless except")
_SECOND_NEGATIONS = _NEGATIVE_VERBS | lexicon.words(
    "without until unless except only before forget ignore miss fail leave exceed more longer beyond other else"
)
_REFUSALS = _NEGATIVE_VERBS | lexicon.words("ignore reject refuse")
_OTHER_REFUSALS = _REFUSALS | lexicon.words(
    "leave bypass drop discard pass decline deny block disregard filter remove turn fail stop prevent forbid withhold"
)
_PREFERENCES = lexicon.words("over than replace replaces prefer favor favour instead except only but free")
_PARTICLES = lexicon.words("up out off down back")
_YES = lexicon.words("yes ✅ ✓ ✔ allowed always true")
_NO = lexicon.words("no not never ❌ ✗ ✘ forbidden false")
_MOST_WORDS = 40


def reversals(before: Side, after: Side) -> Iterator[Drift]:
    yield from turned_bounds(before, after)
    opposites = _opposite_words(before, after)
    if _is_contraposed(before, after, opposites) or is_bound_denied(before, after) or is_order_denied(before, after):
        return
    if (before.vocabulary ^ after.vocabulary) - {"with"} == {
        "without"
    } and "with" in before.vocabulary | after.vocabulary:
        yield Drift(ChangeKind.REVERSED, "“with” and “without” changed places")
    yield from _foreign_opposites(before, after)
    yield from _turned_cells(before, after)
    # "Without a cap" and "that has no cap" put the negation in different clauses.
    is_rephrased = "without" in before.vocabulary ^ after.vocabulary and _denied(before) == _denied(after)
    for clause in () if is_rephrased and not opposites else before.required:
        yield from _turned_clause(clause, before, after, opposites)
    if not opposites:
        yield from _lifted_prohibition(before, after)
        yield from _new_prohibition(before, after)
        yield from _lifted_contrast(before, after)
        yield from _freed_half(before, after)
        yield from _other_action(before, after)
    if Counter(before.words) == Counter(after.words) and Counter(_denied(before)) != Counter(_denied(after)):
        yield Drift(ChangeKind.REVERSED, "the negation now falls on something else")
    yield from exchanged_sides(before, after)
    yield from _other_logic(before, after)


def _is_contraposed(before: Side, after: Side, opposites: list[tuple[str, str]]) -> bool:
    """ "Never X unless Y" and "X only if Y" differ in every clause's polarity, and say the same."""
    differing = before.vocabulary ^ after.vocabulary
    if {"except", "exception"} <= differing:
        return bool(before.main and after.main and before.main.negated is after.main.negated)
    denied_guards = {not lexicon.NEGATORS.isdisjoint(words_of(side.guards)) for side in (before, after)}
    waits = "until" in differing and "before" not in differing and len(denied_guards) == 1 and not opposites
    return "only" in differing and ("unless" in differing or waits)


def _denied(wording: Side) -> list[frozenset[str]]:
    """The first telling word after each negation."""
    starts = (at for at, token in enumerate(wording.tokens) if token.word in _DENIALS)
    return [first_content(wording.tokens[at + 1 : at + 4]) for at in starts]


def _turned_cells(before: Side, after: Side) -> Iterator[Drift]:
    old, new = ([token for bar, token in pairwise(side.tokens) if bar.text == "|"] for side in (before, after))
    for was, now in zip(old, new, strict=True) if len(old) == len(new) else ():
        if (was.word in _YES and now.word in _NO) or (was.word in _NO and now.word in _YES):
            yield Drift(ChangeKind.REVERSED, f"“{was.text}” became “{now.text}”")


def _foreign_opposites(before: Side, after: Side) -> Iterator[Drift]:
    old, new = foreign_text(before.tokens), foreign_text(after.tokens)
    for pair in lexicon.FOREIGN_OPPOSITES if old and new else ():
        for one, other in pair, pair[::-1]:
            gone = next((word for word in one if old.count(word) > new.count(word)), "")
            fresh = next((word for word in other if new.count(word) > old.count(word)), "")
            if gone and fresh and not any(new.count(word) > old.count(word) for word in one):
                yield Drift(ChangeKind.REVERSED, f"“{gone.strip()}” became “{fresh.strip()}”")


def _turned_clause(clause: Clause, before: Side, after: Side, opposites: list[tuple[str, str]]) -> Iterator[Drift]:
    """A negation or an opposite word turns a clause around. Both together, as "keep" and "never delete", do not."""
    counterparts = after.counterparts(clause)
    own, theirs = words_of([clause]), words_of(counterparts or after.clauses)
    # "Never X from a dirty tree" and "never X when the tree is dirty": the condition has no polarity of its own.
    if (
        after.main
        and clause is before.main
        and clause.negated
        and after.main.negated
        and clause.content & after.main.content
    ):
        counterparts = [each for each in counterparts if each.guard not in ("if", "when", "while")] or [after.main]
    opposite = next(((old, new) for old, new in opposites if old in own and new in theirs), None)
    if opposite is None:
        if _is_negated_anew(clause, counterparts, before):
            was_forbidden = clause.negated and not clause.guard
            yield Drift(ChangeKind.REVERSED, "no longer forbidden" if was_forbidden else "now says the opposite")
        return
    same_order = "before" in opposite and changed_sides(before, after, *opposite)
    same_polarity = all(other.negated is clause.negated for other in counterparts)
    if same_polarity and not same_order and (counterparts or len(clause.content) < 3):
        yield Drift(ChangeKind.REVERSED, f"“{opposite[0]}” became “{opposite[1]}”")


def _is_negated_anew(clause: Clause, counterparts: list[Clause], before: Side) -> bool:
    is_slight = len(clause.content) == 1 and len(before.required) > 2
    if clause.negated is None or not counterparts or is_slight:
        return False
    # "Even if X is the same" and "even without changes to X" differ in more than polarity.
    reworded = all(clause.content - other.content and other.content - clause.content for other in counterparts)
    if reworded and (clause.guard or not clause.strength):
        return False
    for other in counterparts:
        # The other clause may be the counterpart of a neighbour, as in "use A, never B".
        rivals = (rival for rival in before.clauses if rival is not clause and rival.negated is other.negated)
        shared = len(clause.content & other.content)
        if other.negated is not (not clause.negated) or any(
            len(rival.content & other.content) >= shared for rival in rivals
        ):
            return False
    return True


def _lifted_prohibition(before: Side, after: Side) -> Iterator[Drift]:
    forbade = before.main and before.main.negated and before.main.strength
    forbids = any(clause.negated is not False for clause in after.clauses)
    if forbade and not forbids and _NEGATIVE_VERBS.isdisjoint(after.vocabulary - before.vocabulary):
        yield Drift(ChangeKind.REVERSED, "no longer forbidden")


def _new_prohibition(before: Side, after: Side) -> Iterator[Drift]:
    """An order gave way to a ban that is no other way to say it, as "never go without X" is for "have X"."""
    ordered = before.main and before.main.strength and all(clause.negated is False for clause in before.clauses)
    only_forbids = after.main and all(clause.negated is not False for clause in after.required if not clause.guard)
    is_double = not _SECOND_NEGATIONS.isdisjoint(before.vocabulary ^ after.vocabulary)
    if ordered and only_forbids and after.main and after.main.negated and not is_double:
        yield Drift(ChangeKind.REVERSED, "now only forbids")


def _lifted_contrast(before: Side, after: Side) -> Iterator[Drift]:
    """ "A, not B" became "A and B"."""
    excuses = (_DENIALS | _OTHER_REFUSALS | _PREFERENCES) & after.vocabulary
    for clause in before.required if not excuses and all(each.negated is False for each in after.clauses) else ():
        elsewhere = content_of(other for other in before.clauses if other is not clause)
        own = clause.content - elsewhere
        if clause.negated and not clause.guard and own and own <= after.content:
            yield Drift(ChangeKind.REVERSED, "no longer forbidden")


def _freed_half(before: Side, after: Side) -> Iterator[Drift]:
    """ "Never A or B" became "Never A. B."."""
    if not (before.main and before.main.negated and "or" in words_of([before.main])):
        return
    banned = content_of(clause for clause in after.clauses if clause.negated is not False)
    ordered = content_of(clause for clause in before.clauses if clause is not before.main)
    for clause in after.required:
        is_order = clause.negated is False and not clause.guard and opens_with_verb(clause.tokens)
        if is_order and clause.content <= before.main.content and clause.content - banned - ordered:
            yield Drift(ChangeKind.REVERSED, "no longer forbidden")


def _other_action(before: Side, after: Side) -> Iterator[Drift]:
    old, new = (_main_verb(side) if before.main and before.main.strength else "" for side in (before, after))
    only_change = before.content ^ after.content == {sense(old), sense(new)}
    if not (old and new and only_change) or not _PARTICLES.isdisjoint(before.vocabulary ^ after.vocabulary):
        return
    if {old, new} <= _REFUSALS:
        return
    if {sense(old), sense(new)} <= set(map(sense, lexicon.DISTINCT_ACTIONS)):
        yield Drift(ChangeKind.REMOVED, f"“{old}” became “{new}”")
    elif _denied(before) == _denied(after) and {old, new} & _REFUSALS and not {old, new} <= _OTHER_REFUSALS:
        yield Drift(ChangeKind.REVERSED, f"“{old}” became “{new}”")


def _main_verb(wording: Side) -> str:
    tokens = wording.main.tokens if wording.main else ()
    return next((token.word for token in tokens if token.word not in lexicon.FUNCTION_WORDS), "")


def _other_logic(before: Side, after: Side) -> Iterator[Drift]:
    same_words = before.content == after.content and len(before.words) == len(after.words)
    if same_words and before.main and not before.main.negated:
        for old, new in zip(before.words, after.words, strict=True):
            if {old, new} == {"and", "or"}:
                yield Drift(ChangeKind.WEAKENED if new == "or" else ChangeKind.REVERSED, f"“{old}” became “{new}”")


def _opposite_words(before: Side, after: Side) -> list[tuple[str, str]]:
    old, new = Counter(before.words), Counter(after.words)
    gone, fresh = list(old - new)[:_MOST_WORDS], list(new - old)[:_MOST_WORDS]
    return [(first, second) for first in gone for second in fresh if are_opposite(first, second)]
