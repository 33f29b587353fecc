"""Edits to one small spot of a sentence. With everything else in place, the changed words alone decide."""

from collections.abc import Iterator, Sequence

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.omission import lost_arguments
from skillzip_git.contract.edits.sides import Drift, Side, quote
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import is_negated
from skillzip_git.contract.language.mood import Strength, is_directive, stated_strength
from skillzip_git.contract.language.words import Kind, Token, content, stem

_HEDGE_WORDS = lexicon.words("try aim attempt strive feel free possible best better feasible practical convenient")
_CASES_BY_REFERENCE = lexicon.phrases("otherwise, else, in that case, in this case, failing that, only then")
_PLAIN_BANS = (["do", "not"], ["never"])
_ENVIRONMENTS = lexicon.words("production staging development ci")
_LONGEST = 4


def tweaks(before: Side, after: Side, fresh_scopes: frozenset[str]) -> Iterator[Drift]:
    """`fresh_scopes` is what the headings and lead-ins that are new over the sentence say."""
    start, old, new = _difference(before.tokens, after.tokens)
    if len(old) == len(new) == 1:
        yield from lost_arguments(old, [new[0].text])
    if old and not new:
        yield from _cut_guard(before, start, old, fresh_scopes)
        yield from _cut_ending(before, start, old, fresh_scopes)
    if not (_is_grammar(old) and _is_grammar(new)) or before.sign != after.sign:
        return
    # The next word tells "no more than" from "no".
    following = before.tokens[start + len(old) :][:1]
    was_negated, now_negated = (_denies(side, following) for side in (old, new))
    # Under "Don't", an entry may say its own "do not" or leave that to the heading.
    repeats_heading = before.sign[0] and not start and [token.word for token in (*old, *new)] in _PLAIN_BANS
    if was_negated != now_negated and not repeats_heading:
        yield Drift(ChangeKind.REVERSED, "no longer forbidden" if was_negated else "now says the opposite")
    if {token.word for token in (*old, *new)} == {"before", "after"}:
        yield Drift(ChangeKind.REVERSED, f"“{old[0].word}” became “{new[0].word}”")
    gave_order = is_directive(before.tokens[:6]) or [token.word for token in new] == ["consider"]
    was = stated_strength(old) or (
        Strength.MUST if start == 0 and gave_order and not stated_strength(before.tokens[:4]) else Strength.NONE
    )
    now = Strength.MAY if was and [token.word for token in new] == ["can"] else stated_strength(new)
    if Strength.NONE < now < was:
        yield Drift(ChangeKind.WEAKENED, f"{was.name.lower()} became {now.name.lower()}")


def _difference(old: Sequence[Token], new: Sequence[Token]) -> tuple[int, Sequence[Token], Sequence[Token]]:
    """Where the two first differ, and what each has between their common start and end."""

    def is_same(first: Token, second: Token) -> bool:
        return first.word == second.word or (
            first.kind is second.kind is Kind.WORD and stem(first.word) == stem(second.word)
        )

    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if not is_same(old[at], new[at])), shortest)
    tail = next((at for at in range(shortest - head) if not is_same(old[-1 - at], new[-1 - at])), shortest - head)
    return head, old[head : len(old) - tail], new[head : len(new) - tail]


def _is_grammar(tokens: Sequence[Token]) -> bool:
    """Whether the tokens are only negations, modals and the like. "And" or "or" may carry a neighbour's negation."""
    words = {token.word for token in tokens}
    is_small = len(tokens) <= _LONGEST and all(token.kind is Kind.WORD for token in tokens)
    return (
        is_small
        and words - _HEDGE_WORDS <= lexicon.FUNCTION_WORDS
        and words.isdisjoint({"and", "or", "nor", "but", "only"})
        and not ({"not", "optional"} <= words)
    )


def _denies(tokens: Sequence[Token], following: Sequence[Token]) -> bool:
    context = [token for token in following if token.word not in lexicon.NEGATORS]
    return bool(tokens) and is_negated([*tokens, *context]) != any(
        token.word in ("unless", "except") for token in tokens
    )


def _cut_guard(before: Side, start: int, cut: Sequence[Token], fresh_scopes: frozenset[str]) -> Iterator[Drift]:
    condition = cut[:-1] if cut[-1].text in (",", ":") else cut
    points_back = " ".join(token.word for token in condition) in _CASES_BY_REFERENCE
    opens_sentence = start == 0 and (points_back or (cut[0].word in lexicon.CONDITIONS and condition is not cut))
    is_hedge = stated_strength(cut) in (Strength.MAY, Strength.SHOULD) and len(cut) < 6
    if opens_sentence and not is_hedge and not content(cut) & fresh_scopes:
        yield Drift(ChangeKind.DROPPED, f"drops the condition {quote(condition)}")


def _cut_ending(before: Side, start: int, cut: Sequence[Token], fresh_scopes: frozenset[str]) -> Iterator[Drift]:
    """One word may go as filler, unless it names a case or comes with a "must" of its own."""
    if start + len(cut) < len(before.tokens) or not content(cut) - content(before.tokens[:start]) - fresh_scopes:
        return
    opening = cut[0].word
    names_a_case = any(token.text.istitle() or token.word in _ENVIRONMENTS for token in cut)
    if opening in ("during", "outside") or (opening in ("in", "on", "for") and names_a_case):
        yield Drift(ChangeKind.DROPPED, f"drops the condition {quote(cut)}")
    elif any(token.word in ("and", "but") for token in cut[:2]) and any(token.word == "must" for token in cut):
        yield Drift(ChangeKind.DROPPED, f"drops {quote(cut[cut[0].kind is Kind.PAUSE :])}")
