"""The host's guard: what a judged edit must carry over, whatever any model says.

It finds every negation, modality, number, unit, operator and literal on both sides, each among the same
neighbours. What the other words mean is for the verifying call to judge.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from skillzip_git.contract import lexicon
from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.drift import drift
from skillzip_git.contract.extract import ENTRY_PREFIX, Contract
from skillzip_git.contract.frames import Frame, Role
from skillzip_git.contract.mood import Strength, is_directive, stated_strength
from skillzip_git.contract.polarity import polarity_faults
from skillzip_git.contract.wording import ADJACENT, RIVALRY, Word, Wording
from skillzip_git.contract.words import Kind, Token, are_opposite, content, is_english, tokenize

LONGEST = 12_000
# Links, code spans, math, comments, placeholders, file mentions and tags, which stay as they are spelled.
_VERBATIM = re.compile(
    r"!?(?P<ticks>`++).+?(?P=ticks)|!?\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])|\[\^\w+\]|<!--.*?-->"
    r"|\$\$.+?\$\$|\$[^\s$\d][^$]{0,80}?(?<!\s)\$|\$\{?\w+\}?|\{\{.*?\}\}|(?<!\S)@[\w./-]*\w"
    r"|</?(?!br\b)[A-Za-z][^<>]{0,80}>|\bultrathink\b"
)
# An entry's id and counters, as in "[tip-00012] helpful=3 harmful=0 ::", name it and require nothing.
_LABEL = re.compile(rf"\A(?:{ENTRY_PREFIX.pattern})?(?:(?:\w+=\d+ )+:: )?")
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”')
_SLASHED_WORDS = re.compile(r"[a-z-]+(?:/[a-z-]+){2,}")
_EXCEPTIONS = lexicon.words("unless except excepting until only")
_TURNS = (ChangeKind.REVERSED, ChangeKind.WEAKENED, ChangeKind.REORDERED)
_OUT_OF_ORDER = ({"before", "last"}, {"after", "first"})


@lru_cache(maxsize=1024)
def objection(before: tuple[str, ...], after: str) -> str:
    """Why `after` may not stand for the passages `before`, or nothing if the host finds no fault."""
    if max(sum(map(len, before)), len(after)) > LONGEST:
        return f"is longer than the {LONGEST} characters that one edit may span"
    before, after = tuple(map(without_label, before)), without_label(after)
    old, new = Wording(before), Wording([after])
    if not old.words or not new.words:
        return "leaves nothing in its place"
    if len(old.words) > 5 and not is_english([word.token for word in old.words]):
        return "is not in English, the only language that the guard reads"
    faults = (
        _verbatim(" ".join(" ".join(before).split()), " ".join(after.split())),
        _values(old, new, "drops"),
        _values(new, old, "adds"),
        _substitutions(old, new),
        polarity_faults(old, new),
        _hedges(old, new, "drops"),
        _hedges(new, old, "adds"),
        _drifts(before, after),
        _substance(old, new),
    )
    return next((fault for found in faults for fault in found), "")


def without_label(passage: str) -> str:
    return _LABEL.sub("", passage)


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
        if verb == "drops" and word.token.kind is Kind.WORD and "-" in word.token.text and word.token.text.islower():
            continue  # A name such as "pick-two" may go, though it may not change.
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
    spellings = {word.token.word for word in new.words if word.token.kind is not Kind.LITERAL}
    opposites = {
        word: {each for each in spellings if are_opposite(word, each) or {word, each} in _OUT_OF_ORDER}
        for word in {word.token.word for word in old.words if word.token.kind is not Kind.LITERAL}
    }
    for word in old.words:
        turned = opposites.get(word.token.word, ())
        for rival in new.words if turned or word.exact else ():
            is_opposite = rival.token.word in turned
            if not is_opposite and not (word.exact and rival.exact == word.exact and rival.name != word.name):
                continue
            likeness, kept = old.likeness(word, new, rival), old.best_likeness(word, new)
            explained = new.best_likeness(rival, old)
            in_its_place = likeness >= ADJACENT and likeness > kept and likeness >= explained
            strangers = is_opposite and max(kept, explained) < ADJACENT * RIVALRY
            is_fresh = is_opposite and not old.twins(rival)
            if in_its_place or (strangers and likeness) or (is_fresh and (likeness or not new.twins(word))):
                yield f"puts “{rival.token.text}” in the place of “{word.token.text}”"


def _hedges(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    for clause, words in one.clauses.items():
        # "Avoid X" may become "no X", and the check of polarity follows it there.
        strength = stated_strength([token for token in clause.tokens if verb == "adds" or token.word != "avoid"])
        if [token.word for token in clause.tokens] == ["more", "generally"]:
            continue
        # A hedge reaches over a list: "A may be here, B there".
        places = {word.sentence for word in other.words if word.is_content and word.name in clause.content}
        kin = [
            each
            for each, theirs in other.clauses.items()
            if each.content & clause.content
            or len(clause.content) < 2
            or (verb == "drops" and theirs[0].sentence in places and strength is Strength.MAY)
        ]
        if strength in (Strength.MAY, Strength.SHOULD) and not any(_is_hedged(each.tokens, strength) for each in kin):
            yield f"{verb} the “{strength.name.lower()}” of “{one.quote(words[0])}”"
        has_exception = any(token.word in _EXCEPTIONS for each in kin for token in each.tokens)
        if clause.guard in ("unless", "except") and not has_exception:
            yield f"{verb} the exception “{one.quote(words[0])}”"


def _drifts(before: Sequence[str], after: str) -> Iterator[str]:
    """A sentence that keeps nearly all its words answers to the gate's own tests, as an author's edit would."""
    written = Contract(after).units
    for unit in (unit for passage in before for unit in Contract(passage).units):
        close = [other for other in written if len(other.content ^ unit.content) <= 1]
        drifts = [drift(unit, [other], {}) for other in close]
        if drifts and all(each.kind in _TURNS for each in drifts):
            yield f"changes the sense: {drifts[0].detail}"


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
