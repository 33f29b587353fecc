"""Which way a number limits: "at most 3" and "never more than 3" are one bound, and "at least 3" is the other."""

from collections.abc import Iterator, Sequence

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.sides import Drift, Side
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause
from skillzip_git.contract.language.words import Kind

_IS_UPPER = dict.fromkeys(lexicon.UPPER_BOUNDS, True) | dict.fromkeys((*lexicon.LOWER_BOUNDS, "exceeds"), False)
_CAPS = lexicon.words("cap limit")


def turned_bounds(before: Side, after: Side) -> Iterator[Drift]:
    # With another verb or subject, "reject files over 9" may well be "accept files under 9".
    if len(before.content ^ after.content) > 3 or before.words[:1] != after.words[:1]:
        return
    old, new = _bounds(before.clauses), _bounds(after.clauses)
    for number in sorted(old.keys() & new.keys()):
        if old[number].isdisjoint(new[number]):
            yield Drift(ChangeKind.REVERSED, f"the limit of {number} now points the other way")


def is_bound_denied(before: Side, after: Side) -> bool:
    """Whether the sides differ in polarity only because one names the limit and the other forbids passing it."""
    if not (before.main and after.main) or before.main.negated is after.main.negated:
        return False
    return bool(bounds := _bounds([before.main])) and bounds == _bounds([after.main])


def _bounds(clauses: Sequence[Clause]) -> dict[str, set[bool]]:
    """For each number with a bound, whether that is an upper one."""
    found: dict[str, set[bool]] = {}
    for clause in clauses:
        words = [token.word for token in clause.tokens if token.kind is not Kind.SYMBOL]
        numbers = {token.word for token in clause.tokens if token.word.lstrip("$")[:1].isdigit()}
        for at, word in enumerate(words):
            if word in numbers and (is_upper := _is_upper(words[max(at - 12, 0) : at])) is not None:
                found.setdefault(word, set()).add(is_upper)
    return found


def _is_upper(words: list[str]) -> bool | None:
    phrases = (" ".join(words[-length:]) for length in (2, 1))
    stated = next((_IS_UPPER[phrase] for phrase in phrases if phrase in _IS_UPPER), None)
    if stated is None:
        return True if _CAPS.intersection(words[:1]) else None
    # The "no" of "files with no tests" is not the bound's.
    denials = sum(word in lexicon.NEGATORS for word in words if word != "no") + (
        words[-3:-2] == ["no"] or words[0] == "no"
    )
    return stated != bool(denials % 2)
