"""The host's guard: what a judged edit must carry over, whatever any model says.

It finds every negation, modality, number, unit, operator and literal on both sides, each among the same
neighbours. What the other words mean is for the verifying call to judge.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from skillzip_git.contract import lexicon
from skillzip_git.contract.frames import Frame, Role
from skillzip_git.contract.mood import Strength, is_directive, stated_strength
from skillzip_git.contract.wording import Word, Wording, is_refusal
from skillzip_git.contract.words import Kind, Token, are_opposite, content, is_english, tokenize

LONGEST = 12_000
# Links, code spans, math, comments, placeholders, file mentions and tags, which stay as they are spelled.
_VERBATIM = re.compile(
    r"!?(?P<ticks>`++).+?(?P=ticks)|!?\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])|\[\^\w+\]|<!--.*?-->"
    r"|\$\$.+?\$\$|\$[^\s$\d][^$]{0,80}?(?<!\s)\$|\$\{?\w+\}?|\{\{.*?\}\}|(?<!\S)@[\w./-]*\w"
    r"|</?(?!br\b)[A-Za-z][^<>]{0,80}>|\bultrathink\b"
)
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”')
_SLASHED_WORDS = re.compile(r"[a-z-]+(?:/[a-z-]+){2,}")
_EXCEPTIONS = lexicon.words("unless except excepting until only")
# The likeness of two words whose next neighbour is the same.
_ADJACENT = 1.0


@lru_cache(maxsize=1024)
def objection(before: tuple[str, ...], after: str) -> str:
    """Why `after` may not stand for the passages `before`, or nothing if the host finds no fault."""
    if max(sum(map(len, before)), len(after)) > LONGEST:
        return f"is longer than the {LONGEST} characters that one edit may span"
    old, new = Wording(before), Wording([after])
    if not old.words or not new.words:
        return "leaves nothing in its place"
    if not is_english([word.token for word in old.words]):
        return "is not in English, the only language that the guard reads"
    faults = (
        _verbatim(" ".join(" ".join(before).split()), " ".join(after.split())),
        _values(old, new, "drops"),
        _values(new, old, "adds"),
        _substitutions(old, new),
        _negations(old, new, "drops"),
        _negations(new, old, "adds"),
        _hedges(old, new, "drops"),
        _hedges(new, old, "adds"),
        _substance(old, new),
    )
    return next((fault for found in faults for fault in found), "")


def scope_objection(source: str, frames: Sequence[Frame], home: Sequence[Frame], after: str) -> str:
    """Why a passage under `frames` may not be merged into one under `home`. Plain headings are the verifier's."""
    ours, theirs = ({frame.name for frame in each} for each in (frames, home))
    plain = (Role.NEUTRAL, Role.BRANCH)
    for frame in home:
        if frame.name not in ours and frame.role not in plain:
            return f"moves a statement under “{frame.name}”"
    for frame in frames:
        if frame.name in theirs or frame.role in (*plain, Role.BACKGROUND):
            continue
        says_it_itself = frame.role is Role.NEGATIVE and Wording([source]).negations
        carried = frame.role in (Role.GUARD, Role.INTRO) and frame.content <= content(tokenize(after))
        if not says_it_itself and not carried:
            return f"takes a statement out from under “{frame.name}”"
    return ""


def _verbatim(before: str, after: str) -> Iterator[str]:
    for one, other, verb in ((before, after, "drops"), (after, before, "adds")):
        for match in _VERBATIM.finditer(one):
            if match[0] not in other:
                yield f"{verb} {match[0]}"
        for match in _QUOTATION.finditer(_VERBATIM.sub(lambda code: code[0].replace('"', "'"), one)):
            quoted = (match[1] or match[2]).rstrip(".,;")
            if quoted not in other.replace('"', "'"):
                yield f"{verb} the quotation “{quoted}”"


def _values(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    for word in one.words:
        if not word.exact or _is_prose(word, one, other):
            continue
        twins = other.named(word.name)
        if word.exact == "number":
            twins = [twin for twin in twins if _same_amount(word, one, twin, other)]
        if not twins:
            yield f"{verb} the {word.exact} “{_with_unit(word, one)}”"


def _is_prose(word: Word, one: Wording, other: Wording) -> bool:
    """Whether a word that looks exact is ordinary wording here: the pronoun "one", or "read/write/delete"."""
    if word.token.word == "one":
        return not one.bound(word) and one.counted(word) not in {each.name for each in one.words if each.exact}
    text = word.token.text
    return (
        bool(_SLASHED_WORDS.fullmatch(text)) and content([word.token]) <= other.content and not _has_path(other, text)
    )


def _has_path(wording: Wording, text: str) -> bool:
    """Whether the same words stand there with slashes, in another order."""
    return any(sorted(word.token.text.split("/")) == sorted(text.split("/")) for word in wording.words)


def _same_amount(word: Word, one: Wording, twin: Word, other: Wording) -> bool:
    counted, twin_counted = one.counted(word), other.counted(twin)
    same_thing = not counted or counted == twin_counted or (counted in other.near(twin) and not twin_counted)
    is_unit = counted and one.words[word.at + 1].exact == "unit"
    modified = not is_unit and counted in other.near(twin) and twin_counted in one.near(word)
    return one.bound(word) == other.bound(twin) and (same_thing or modified)


def _with_unit(word: Word, wording: Wording) -> str:
    if word.exact != "number":
        return word.token.text
    unit = wording.words[word.at + 1].token.text if wording.counted(word) else ""
    return " ".join(filter(None, (wording.bound(word), word.token.text, unit)))


def _substitutions(old: Wording, new: Wording) -> Iterator[str]:
    """A value or an opposite that stands where another stood, even if both are still somewhere in the passage."""
    spellings = {word.token.word for word in new.words}
    for word in old.words:
        opposites = {each for each in spellings if are_opposite(word.token.word, each)}
        rivals = [
            rival
            for rival in new.words
            if rival.token.word in opposites or (word.exact and rival.exact == word.exact and rival.name != word.name)
        ]
        kept = _best_likeness(word, old, new) if rivals else 0
        for rival in rivals:
            likeness = old.likeness(word, new, rival)
            is_new = rival.token.word in opposites and not _same_words(rival, old) and not _same_words(word, new)
            if is_new or (likeness >= _ADJACENT and likeness > max(kept, _best_likeness(rival, new, old))):
                yield f"puts “{rival.token.text}” in the place of “{word.token.text}”"


def _same_words(word: Word, other: Wording) -> list[Word]:
    return [twin for twin in other.named(word.name) if not are_opposite(word.token.word, twin.token.word)]


def _best_likeness(word: Word, one: Wording, other: Wording) -> float:
    return max((one.likeness(word, other, twin) for twin in _same_words(word, other)), default=0)


def _counterparts(word: Word, one: Wording, other: Wording) -> list[Word]:
    """The occurrences of the word on the other side that have most of its neighbours, if any has some."""
    best = _best_likeness(word, one, other)
    return [twin for twin in _same_words(word, other) if best and one.likeness(word, other, twin) == best]


def _negations(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    for negator, governed in one.negations:
        votes = []
        for word in governed[:4]:
            if twins := _counterparts(word, one, other):
                kept = any(twin.denials == word.denials or _is_refused(twin, other, one) for twin in twins)
                votes.append(one.likeness(word, other, twins[0]) * (1 if kept else -1))
        if not (sum(votes) > 0 if votes else _has_loose_negation(other, one)):
            quoted = " ".join(word.token.text for word in one.words[negator.at : negator.at + 4])
            yield f"{verb} the negation in “{quoted}”"


def _is_refused(word: Word, wording: Wording, other: Wording) -> bool:
    """Whether a verb such as "omit", which the other side lacks there, stands for the negation."""
    earlier = (each for each in wording.words[max(word.at - 4, 0) : word.at] if each.clause is word.clause)
    return not word.denials and any(is_refusal(each) and not _counterparts(each, wording, other) for each in earlier)


def _has_loose_negation(wording: Wording, other: Wording) -> bool:
    """Whether one of its negations governs only words that the other side puts differently."""
    return any(
        not any(_counterparts(word, wording, other) for word in governed[:4]) for _, governed in wording.negations
    )


def _hedges(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    theirs = list(dict.fromkeys(word.clause for word in other.words))
    for clause in dict.fromkeys(word.clause for word in one.words):
        strength = stated_strength(clause.tokens)
        words = {token.word for token in clause.tokens if token.kind is Kind.WORD}
        kin = [each for each in theirs if each.content & clause.content or len(clause.content) < 2]
        if strength in (Strength.MAY, Strength.SHOULD) and not any(_is_hedged(each.tokens, strength) for each in kin):
            yield f"{verb} the “{strength.name.lower()}” of “{' '.join(token.text for token in clause.tokens[:6])}”"
        has_exception = any(token.word in _EXCEPTIONS for each in kin for token in each.tokens)
        if (exception := words & {"unless", "except"}) and not has_exception:
            yield f"{verb} an “{min(exception)}”"


def _is_hedged(tokens: Sequence[Token], strength: Strength) -> bool:
    can = strength is Strength.MAY and any(token.word == "can" for token in tokens)
    return can or stated_strength(tokens) is strength


def _substance(old: Wording, new: Wording) -> Iterator[str]:
    for tokens in old.sentences:
        words = content(tokens)
        if is_directive(tokens) and len(words & new.content) * 4 < len(words):
            yield f"keeps next to nothing of “{' '.join(token.text for token in tokens[:8])}”"
    for tokens in new.sentences:
        words = content(tokens)
        if len(words & old.content) * 3 < len(words):
            yield f"adds “{' '.join(token.text for token in tokens[:8])}”"
