"""Words such as "before" and "from", whose two sides may not change places."""

from collections.abc import Iterator

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.sides import Drift, Side, content_of, words_of
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import Kind, content, sense

_ORDERS = ("before", "after", "then")
_DIRECTIONS = (*_ORDERS, "to", "from", "into", "over", "than", "if", "with")
_PIVOTS = (*zip(_DIRECTIONS, _DIRECTIONS, strict=True), ("before", "then"), ("then", "before"))


def exchanged_sides(before: Side, after: Side) -> Iterator[Drift]:
    for old, new in _PIVOTS:
        is_replaced = old == new or (old not in after.vocabulary and new not in before.vocabulary)
        if is_replaced and changed_sides(before, after, old, new):
            kind = ChangeKind.REORDERED if old in _ORDERS else ChangeKind.REVERSED
            yield Drift(kind, f"the two sides of “{old}” changed places")


def is_order_denied(before: Side, after: Side) -> bool:
    """Whether one side says "do X before Y", and the other "never Y until X"."""
    return _waits(before, after) or _waits(after, before)


def _waits(order: Side, ban: Side) -> bool:
    later = next((clause for clause in order.guards if clause.guard == "before"), None)
    wait = next((clause for clause in ban.clauses if clause.tokens[0].word in ("until", "without")), None)
    if not (later and wait and ban.main and ban.main.negated) or any(clause.negated for clause in order.clauses):
        return False
    is_plain = lexicon.NEGATORS.isdisjoint(words_of([wait])) and sense("fail") not in wait.content - order.content
    earlier = content_of(clause for clause in order.clauses if clause is not later)
    return is_plain and bool(later.content & ban.main.content) and bool(wait.content & (earlier - later.content))


def changed_sides(before: Side, after: Side, pivot: str, new_pivot: str) -> bool:
    """Whether what stood left of a directional word now stands right of it, and the other way round."""
    is_close = len(before.content ^ after.content) * 3 <= len(before.content)
    if not is_close or before.words.count(pivot) != 1 or after.words.count(new_pivot) != 1:
        return False
    (left, right), (new_left, new_right) = _sides(before, pivot), _sides(after, new_pivot)
    return bool((left - right) & (new_right - new_left)) and bool((right - left) & (new_left - new_right))


def _sides(wording: Side, pivot: str) -> tuple[frozenset[str], frozenset[str]]:
    home = next(clause for clause in wording.clauses if pivot in words_of([clause]))
    if home.guard == pivot or (home is wording.clauses[0] and home.tokens[0].word == pivot):
        # A clause that opens with the word may stand before or after the one it qualifies.
        others = (token for clause in wording.clauses if clause is not home for token in clause.tokens)
        return content(others), home.content
    tokens = wording.tokens if pivot == "then" else home.tokens
    at = next((at for at, token in enumerate(tokens) if token.word == pivot and token.kind is not Kind.QUOTED), 0)
    return content(tokens[:at]), content(tokens[at:])
