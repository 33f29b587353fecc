"""Whether a sentence commands, and how firmly."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import pairwise

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import Kind, Token, plain_words


class Strength(IntEnum):
    NONE = 0
    MAY = 1
    SHOULD = 2
    MUST = 3


_PHRASES = {
    Strength.MAY: lexicon.phrases("""
        you can, feel free, if you like, if you want, if you wish, if desired, need not, not need to,
        not have to, no need, not required, at your discretion, fine to, ok to, okay to, if convenient,
        when convenient, time permits, time permitting
    """),
    Strength.SHOULD: lexicon.phrases("""
        try to, try not, aim to, attempt to, strive to, if possible, where possible, when possible,
        whenever possible, wherever possible, if you can, if feasible, where feasible, where practical,
        when practical, best to, better to, best not, better not, in general, best effort, good idea,
        we recommend, we suggest, rarely, discouraged, encouraged, advisable, it helps to, helpful to
    """),
    Strength.MUST: lexicon.phrases("""
        you need to, have to, has to, needs to, make sure, be sure, do not, forbidden, prohibited,
        not allowed, may not, may only, you can not
    """),
}
# Most sentences have no modality. Each marker, and the rarest word of each phrase, rules that out cheaply.
_TRIGGERS = (lexicon.PERMISSIONS | lexicon.ADVICE | lexicon.OBLIGATIONS).union(
    max(phrase.split(), key=lambda word: (word not in lexicon.PREPOSITIONS, len(word)))
    for phrases in _PHRASES.values()
    for phrase in phrases
)
_OBJECT_OPENERS = lexicon.ARTICLES | lexicon.UNIVERSALS
_DIRECTING = lexicon.words("consider optional optionally requires must")
_YOU_MAY = frozenset({("you", "may"), ("you", "can")})
_DESCRIPTIVE_NOT = re.compile(r"(?<=\w\ws) do not |(?<= they) do not |(?<= that) do not ")
_ADVERBS = lexicon.words(
    "then first next finally now also please just only always never simply again instead otherwise and but so"
)


def stated_strength(tokens: Sequence[Token]) -> Strength:
    """The weakest modality that the words spell out, since one hedge softens a whole clause."""
    words = plain_words(tokens)
    if _TRIGGERS.isdisjoint(words):
        return Strength.NONE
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
    marks = (Kind.SYMBOL, Kind.PAUSE)
    words = [token for token in tokens[:8] if token.kind not in marks]
    while len(words) > 1 and (
        words[0].word in _ADVERBS or (words[0].word.endswith("ly") and words[0].word not in lexicon.VERBS)
    ):
        words.pop(0)
    if not words or words[0].kind is not Kind.WORD:
        return False
    verb, following = words[0].word, words[1].word if len(words) > 1 else ""
    if following in lexicon.COPULAS or following == "of":
        return False
    may_be_verb = verb not in lexicon.FUNCTION_WORDS and not verb.endswith(("s", "ing", "ed"))
    return verb in lexicon.VERBS or (may_be_verb and following in _OBJECT_OPENERS)


def is_directive(tokens: Sequence[Token]) -> bool:
    """True if any clause gives an order, advice or permission."""
    if opens_with_verb(tokens) or stated_strength(tokens) >= Strength.SHOULD:
        return True
    words = [token.word for token in tokens]
    if not _DIRECTING.isdisjoint(words) or ("you" in words and not _YOU_MAY.isdisjoint(pairwise(words))):
        return True
    pause = Kind.PAUSE
    starts = [at for at, (kind, text, _) in enumerate(tokens, 1) if kind is pause and text not in "()"]
    # After a guard or a short opener, a comma starts the main clause. Elsewhere it only continues a list.
    has_opener = bool(starts) and (words[0] in lexicon.CONDITIONS or words[0] in lexicon.PREPOSITIONS or starts[0] < 4)
    return any(opens_with_verb(tokens[at : at + 8]) for at in starts if has_opener or words[at - 1] != ",")
