"""Whether two wordings deny the same things. A negation may be reworded, but not removed or put in."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from skillzip_git.contract.judging.wording import ADJACENT, RIVALRY, Negation, Word, Wording
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.words import Kind, stem

# These can stand for a negation, as "if it lacks X" does for "if it has no X".
_REFUSALS = frozenset(map(stem, lexicon.words("lack stop prevent differ empty unless otherwise out")))
_AUXILIARIES = lexicon.COPULAS | lexicon.ARTICLES | lexicon.words("can do")
_CONTRASTS = lexicon.words("without rather instead")
_ROOT_LETTERS = 7


class _Fate(Enum):
    KEPT = auto()
    TURNED = auto()
    # The other side has none of the denied words in a like place.
    UNTOLD = auto()


def polarity_faults(old: Wording, new: Wording) -> Iterator[str]:
    for negation in old.negations:
        fate = _fate(negation, old, new)
        is_lost = _binds(negation) and not _is_restated(negation, old, new)
        is_gone = (fate is _Fate.UNTOLD and is_lost) or _is_affirmed_of_subject(negation, old, new)
        if fate is _Fate.TURNED or is_gone or _is_cut_out(negation, old, new):
            yield f"drops the negation in “{old.quote(negation.word)}”"
    for negation in new.negations:
        fate = _fate(negation, new, old)
        is_invented = fate is _Fate.UNTOLD and not _has_stand_in(negation, new, old)
        if fate is _Fate.TURNED or is_invented or _is_cut_out(negation, new, old) or _silences(negation, new, old):
            yield f"adds the negation in “{new.quote(negation.word)}”"
    if known := set(_waits(old).values()):
        yield from (f"reverses “{new.quote(word)}”" for word, denied in _waits(new).items() if denied not in known)


def _fate(negation: Negation, one: Wording, other: Wording) -> _Fate:
    """The first denied word that the other side has among the same neighbours decides."""
    fate = _Fate.UNTOLD
    for rank, word in enumerate(negation.governed):
        # The further a word stands from the negation, the less sure it is that it is denied.
        if rank > 1 + _binds(negation) and other.negations:
            break
        agreeing, opposing = _twins(word, one, other)
        # Where a passage says a thing twice, one copy may be turned and the other kept.
        if not rank and opposing >= max(ADJACENT * 3, agreeing * RIVALRY):
            return _Fate.TURNED
        if opposing > agreeing * 2 and opposing >= ADJACENT * (RIVALRY, 1, 2)[min(rank, 2)]:
            return _Fate.TURNED
        if agreeing >= ADJACENT or (not rank and _is_denied_in_another_form(negation, other)):
            return _Fate.KEPT
        if agreeing >= ADJACENT / 2:
            fate = _Fate.KEPT
        elif not rank and _is_only_affirmed(word, one, other):
            return _Fate.TURNED
        # A passive puts other neighbours around the verb.
        if not rank and _is_only_denied(word, one, other):
            return _Fate.KEPT
    return fate


def _is_denied_in_another_form(negation: Negation, other: Wording) -> bool:
    """As in "avoid decorative borders" and "avoid decorations", or "no fixed-size pages" and "no fixed sizes"."""
    word = negation.governed[0]
    return any(
        kin.name != word.name
        and not (kin.exact or word.exact or ("-" in kin.token.text and "-" in word.token.text))
        and kin.denials == word.denials
        and _root(kin) == _root(word)
        for each in other.negations
        if each.word.name == negation.word.name
        for kin in each.governed[:1]
    )


def _root(word: Word) -> str:
    return word.token.text.lower().partition("-")[0][:_ROOT_LETTERS]


def _twins(word: Word, one: Wording, other: Wording) -> tuple[float, float]:
    """The likeness of the word's best twin with its polarity, and of its best twin with another."""
    agreeing = opposing = 0.0
    for twin in other.twins(word):
        likeness = one.likeness(word, other, twin)
        rivals = [each for each in one.twins(twin) if each is not word and _agree(each, one, twin, other)]
        is_taken = likeness < RIVALRY * max((other.likeness(twin, one, each) for each in rivals), default=0)
        if _agree(word, one, twin, other):
            agreeing = max(agreeing, likeness / 2 if is_taken else likeness)
        elif not is_taken:
            opposing = max(opposing, likeness)
    return agreeing, opposing


def _agree(word: Word, one: Wording, twin: Word, other: Wording) -> bool:
    return word.denials == twin.denials or _is_refused(twin, other, one) or _is_refused(word, one, other)


def _is_only_affirmed(word: Word, one: Wording, other: Wording) -> bool:
    """Whether one side always denies the word and the other never does, wherever it stands."""
    twins = other.twins(word)
    always_denied = all(each.denials for each in one.twins(word))
    is_there = any(stem(twin.token.word) == stem(word.token.word) for twin in twins)
    return is_there and always_denied and not any(_agree(word, one, twin, other) for twin in twins)


def _is_only_denied(word: Word, one: Wording, other: Wording) -> bool:
    """Whether the other side denies the word wherever it has it, in a clause about the same things."""
    twins = other.twins(word)
    is_alike = any(len(twin.clause.content & word.clause.content) > 1 for twin in twins)
    return is_alike and all(twin.denials == word.denials for twin in twins)


def _silences(negation: Negation, new: Wording, old: Wording) -> bool:
    """Whether an order was merged into its own denial, as "use X" into "never use X"."""
    for word in negation.governed[:1]:
        best = new.best_likeness(word, old)
        for twin in old.twins(word):
            is_best = twin.clause.strength and new.likeness(word, old, twin) >= max(best * RIVALRY, ADJACENT * 1.5)
            if is_best and not _agree(word, new, twin, old) and _twins(twin, old, new)[0] < ADJACENT:
                return True
    return False


def _is_cut_out(negation: Negation, one: Wording, other: Wording) -> bool:
    """Whether the words around the negation stand side by side on the other side, with no negation between them."""
    around = one.around(negation.word.at)
    gaps = [(words, denied) for words, denied in other.gaps if words[1:3] == around[1:3]]
    is_same_place = any(words[0] == around[0] or words[3] == around[3] for words, _ in gaps)
    is_reworded = any(_is_refused(twin, other, one) for word in negation.governed[:1] for twin in other.twins(word))
    return is_same_place and not is_reworded and not any(denied for _, denied in gaps)


def _binds(negation: Negation) -> bool:
    """A prohibition or a condition, as against a contrast ("X, not Y") or a description."""
    clause = negation.word.clause
    is_contrast = negation.word.token.word in _CONTRASTS or clause.tokens[0].word == "not"
    return (clause.strength is not Strength.NONE or bool(clause.guard)) and not is_contrast


def _is_affirmed_of_subject(negation: Negation, old: Wording, new: Wording) -> bool:
    """Whether the new text speaks of the same subject, and only in clauses that deny nothing."""
    earlier = [word for word in old.clauses[negation.word.clause] if word.at < negation.word.at]
    if not earlier or earlier[-1].token.word not in _AUXILIARIES:
        return False
    subject = set(pairwise(_subject_words(earlier)[-2:]))
    clauses = [words for words in new.clauses.values() if subject & set(pairwise(_subject_words(words)))]
    return bool(clauses) and not any(any(word.denials or _is_refusal(word) for word in words) for words in clauses)


def _subject_words(words: list[Word]) -> list[str]:
    return [word.name for word in words if word.token.word not in _AUXILIARIES]


def _waits(wording: Wording) -> dict[Word, bool]:
    """Each "until", and whether what goes before it is denied: "do X until Y" is the reverse of "no X until Y"."""
    waits = [word for word in wording.words if word.token.word == "until" and word.at]
    clauses = {word: wording.clauses[wording.words[word.at - 1].clause] for word in waits}
    return {word: any(each.denials or _is_refusal(each) for each in words) for word, words in clauses.items()}


def _is_restated(negation: Negation, old: Wording, new: Wording) -> bool:
    """Whether the new text denies, limits or orders the same in other words: "only X" for "avoid all but X"."""
    sentence = [word for word in old.words if word.sentence == negation.word.sentence]
    has_condition = any(word.token.word in ("without", "until", "unless") for word in sentence)
    markers = {"only", "before"} if has_condition else {"only"}
    topic = {word.name for word in sentence if word.is_content}
    if any(word.token.word in markers and topic & new.near(word) for word in new.words):
        return True
    if negation.word.clause.guard and any(_is_otherwise(word, new, old) for word in new.words):
        return True
    denied = {word.name for word in negation.governed}
    for other in new.negations:
        rest = {word.name for word in new.words[other.word.at :] if word.sentence == other.word.sentence}
        if len(denied & rest) > 1:
            return True
    return _has_stand_in(negation, old, new)


def _has_stand_in(negation: Negation, one: Wording, other: Wording) -> bool:
    """Whether a negation or refusal with no other counterpart stands in a like place on the other side."""
    loose = [each.word for each in other.negations if _fate(each, other, one) is not _Fate.KEPT]
    loose += [word for word in other.words if _is_loose_refusal(word, other, one)]
    topic = _topic(negation.word, one)
    return any(
        topic & _topic(word, other) and one.likeness(negation.word, other, word) >= ADJACENT * RIVALRY for word in loose
    )


def _topic(word: Word, wording: Wording) -> set[str]:
    near = wording.words[max(word.at - 6, 0) : word.at + 7]
    return {each.name for each in near if each.is_content and each.sentence == word.sentence}


def _is_otherwise(word: Word, wording: Wording, other: Wording) -> bool:
    return word.token.word == "otherwise" and _is_loose_refusal(word, wording, other)


def _is_loose_refusal(word: Word, wording: Wording, other: Wording) -> bool:
    return _is_refusal(word) and wording.best_likeness(word, other) < ADJACENT


def _is_refusal(word: Word) -> bool:
    return word.token.kind is Kind.WORD and stem(word.token.word) in _REFUSALS


def _is_refused(word: Word, wording: Wording, other: Wording) -> bool:
    """Whether a word such as "lacks", which the other side does not have there, stands for a negation."""
    if word.denials:
        return False
    near = [each for each in wording.words[max(word.at - 5, 0) : word.at + 4] if each.clause is word.clause]
    following = " ".join(each.token.word for each in near if each.at > word.at)
    # "Add no X" denies the adding, and "X cannot be made" denies X.
    is_denied_later = following.startswith(("no ", "nothing")) or "can not" in following
    return is_denied_later or any(_is_loose_refusal(each, wording, other) for each in near if each.at < word.at)
