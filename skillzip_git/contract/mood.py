"""Whether a sentence commands, and how firmly."""

import itertools
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

from skillzip_git.contract import lexicon
from skillzip_git.contract.words import Kind, Token


class Strength(IntEnum):
    NONE = 0
    MAY = 1
    SHOULD = 2
    MUST = 3


_PHRASES = {
    Strength.MAY: lexicon.phrases("""
        you can, feel free, if you like, if you want, if you wish, if desired, need not, not need to,
        not have to, no need, not required, at your discretion, fine to, ok to, okay to, if convenient,
        when convenient, time permits
    """),
    Strength.SHOULD: lexicon.phrases("""
        try to, try not, aim to, attempt to, strive to, if possible, where possible, when possible,
        whenever possible, wherever possible, if you can, if feasible, where feasible, where practical,
        when practical, best to, better to, best not, better not, in general, best effort, good idea,
        we recommend, we suggest, rarely, discouraged, encouraged, advisable
    """),
    Strength.MUST: lexicon.phrases("""
        you need to, have to, has to, needs to, make sure, be sure, do not, forbidden, prohibited,
        not allowed, may not, may only, you can not
    """),
}
_DESCRIPTIVE_NOT = re.compile(r"(?<=\w\ws) do not |(?<= they) do not |(?<= that) do not ")
_ADVERBS = lexicon.words(
    "then first next finally now also please just only always never simply again instead otherwise and but so"
)


def stated_strength(tokens: Sequence[Token]) -> Strength:
    """The weakest modality that the words spell out, since one hedge softens a whole clause."""
    words = [token.word if token.kind is Kind.WORD else "_" for token in tokens]
    text = f" {' '.join(words)} "
    text = (
        text.replace(" may not ", " must not ")
        .replace(" may only ", " must only ")
        .replace(" you can not ", " must not ")
    )
    text = text.replace(" if you can ", " if possible ")
    # "Agents do not interfere" states a fact, where "you do not" and a bare "do not" give an order.
    text = _DESCRIPTIVE_NOT.sub(" not ", text)
    present = set(text.split())
    for strength, markers in (
        (Strength.MAY, lexicon.PERMISSIONS),
        (Strength.SHOULD, lexicon.ADVICE),
        (Strength.MUST, lexicon.OBLIGATIONS),
    ):
        if not markers.isdisjoint(present) or _phrase_pattern(strength).search(text):
            return strength
    return Strength.NONE


@cache
def _phrase_pattern(strength: Strength) -> re.Pattern[str]:
    return re.compile(f" (?:{'|'.join(_PHRASES[strength])}) ")


def opens_with_verb(tokens: Sequence[Token]) -> bool:
    words = [token for token in tokens[:8] if token.kind not in (Kind.SYMBOL, Kind.PAUSE)]
    while len(words) > 1 and (
        words[0].word in _ADVERBS or (words[0].word.endswith("ly") and words[0].word not in lexicon.VERBS)
    ):
        words.pop(0)
    if not words or words[0].kind is not Kind.WORD:
        return False
    verb, following = words[0].word, words[1].word if len(words) > 1 else ""
    if following in lexicon.COPULAS or following == "of":
        return False
    unknown = verb not in lexicon.FUNCTION_WORDS and not verb.endswith(("s", "ing", "ed"))
    return verb in lexicon.VERBS or (unknown and following in lexicon.ARTICLES | lexicon.UNIVERSALS)


def is_directive(tokens: Sequence[Token]) -> bool:
    """True if any clause gives an order, advice or permission."""
    if stated_strength(tokens) >= Strength.SHOULD or any(
        token.word in ("consider", "optional", "optionally", "requires") for token in tokens
    ):
        return True
    if any(first.word == "you" and second.word in ("may", "can") for first, second in itertools.pairwise(tokens)):
        return True
    starts = [0, *(at + 1 for at, token in enumerate(tokens) if token.kind is Kind.PAUSE and token.text not in "()")]
    guarded = bool(tokens) and (
        tokens[0].word in lexicon.CONDITIONS
        or tokens[0].word in lexicon.PREPOSITIONS
        or (len(starts) > 1 and starts[1] < 4)
    )
    return any(
        opens_with_verb(tokens[at : at + 8]) for at in starts if at == 0 or guarded or tokens[at - 1].text != ","
    )
