"""Whether two wordings have the same numbers, units, operators and literals, each in the same place."""

import re
from collections.abc import Iterator

from skillzip_git.contract.judging.exactness import unit_of
from skillzip_git.contract.judging.wording import ADJACENT, NEGATORS, RIVALRY, Word, Wording
from skillzip_git.contract.language.words import Kind, are_opposite, content

_PARTS = re.compile("[-/]")
_SLASHED_WORDS = re.compile(r"[a-z-]+(?:/[a-z-]+){2,}")
_OUT_OF_ORDER = ({"before", "last"}, {"after", "first"})


def value_faults(old: Wording, new: Wording) -> Iterator[str]:
    yield from _values(old, new, "drops")
    yield from _values(new, old, "adds")
    yield from _substitutions(old, new)


def _values(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    for word in one.words:
        if not word.exact or _is_prose(word, one, other):
            continue
        if verb == "drops" and word.token.kind is Kind.WORD and "-" in word.token.text and word.token.text.islower():
            continue  # A name such as "pick-two" may go, though it may not change.
        twins = other.named(word.name)
        if word.exact == "number":
            twins = [twin for twin in twins if _same_amount(word, one, twin, other)]
        if not twins and not _is_joined(word, other, verb):
            yield f"{verb} the {word.exact} “{_with_unit(word, one)}”"


def _is_joined(word: Word, other: Wording, verb: str) -> bool:
    """Names may be listed as "a_b/c_d", and "a_b=20" names "a_b" too."""
    if word.token.kind is not Kind.LITERAL:
        return False
    if verb == "adds":
        return all("_" in part and other.named(part) for part in word.name.split("/"))
    return "_" in word.name and any(word.name in re.split("[/=]", each.name) for each in other.words)


def _is_prose(word: Word, one: Wording, other: Wording) -> bool:
    """Whether a word that looks exact is ordinary wording here: the pronoun "one", or "read/write/delete"."""
    if word.token.word == "one":
        return not one.bound(word) and one.counted(word) not in {each.name for each in one.words if each.exact}
    text = word.token.text
    if word.token.kind is Kind.WORD and text.isupper() and "-" in text:
        # Capitals that the same passages also write in lower case are emphasis.
        return all(any(each.token.text == text.lower() for each in side.words) for side in (one, other))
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
    # In "ISO 8601" the number is part of a name, and counts nothing.
    names = {side.words[each.at - 1].name for side, each in ((one, word), (other, twin)) if each.at}
    is_name = (
        len(names) == 1 and one.words[word.at - 1].exact == "literal" and not is_unit and not (counted and twin_counted)
    )
    return one.bound(word) == other.bound(twin) and (same_thing or modified or is_name)


def _with_unit(word: Word, wording: Wording) -> str:
    if word.exact != "number":
        return word.token.text
    unit = wording.words[word.at + 1].token.text if wording.counted(word) else ""
    return " ".join(filter(None, (wording.bound(word), word.token.text, unit)))


def _substitutions(old: Wording, new: Wording) -> Iterator[str]:
    """A value or an opposite that stands where another stood, even if both are still somewhere in the passage."""
    ours, theirs = ({_spelled(word) for word in side.words} - {""} for side in (old, new))
    opposites = {word: {each for each in theirs if _are_opposite(word, each)} for word in ours}
    for word in old.words:
        turned = opposites.get(_spelled(word), ())
        for rival in new.words if turned or word.exact else ():
            is_opposite = _spelled(rival) in turned
            is_other_value = bool(word.exact) and rival.exact == word.exact and rival.name != word.name
            if is_other_value and (word.name in rival.name.split("/") and _is_joined(rival, old, "adds")):
                continue
            if (is_opposite or is_other_value) and _displaces(rival, new, word, old, is_opposite):
                yield f"puts “{rival.token.text}” in the place of “{word.token.text}”"


def _displaces(rival: Word, new: Wording, word: Word, old: Wording, is_opposite: bool) -> bool:
    likeness = old.likeness(word, new, rival)
    # How well each of the two is accounted for by a word like itself.
    kept, explained = old.best_likeness(word, new), new.best_likeness(rival, old)
    # A merge gives values new neighbours, so one shared neighbour tells only of a value that has multiplied.
    has_spread = len(new.named(rival.name)) > len(old.named(rival.name))
    enough = ADJACENT if is_opposite or has_spread else ADJACENT * 2
    if likeness >= enough and likeness > kept and likeness >= explained * (RIVALRY if is_opposite else 1):
        return True
    if likeness >= ADJACENT * 3 and likeness * RIVALRY > explained:
        return True
    if not is_opposite:
        return False
    if not old.twins(rival):
        return bool(likeness) or not new.twins(word)
    return bool(likeness) and max(kept, explained) < ADJACENT * RIVALRY


def _spelled(word: Word) -> str:
    return "" if word.token.kind is Kind.LITERAL and "-" not in word.token.text else word.token.text.lower()


def _are_opposite(first: str, second: str) -> bool:
    """Compounds too: "depth-first" and "depth-last", or "per-day" and "per-week"."""
    ours, theirs = _PARTS.split(first), _PARTS.split(second)
    if len(ours) != len(theirs):
        return are_opposite(first.replace("-", ""), second.replace("-", ""))
    differing = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    units = {unit_of(part) for part in differing[0]}
    is_other_unit = len(ours) > 1 and len(units) == 2 and all(units)
    is_denied = len(ours) > 1 and not NEGATORS.isdisjoint(differing[0])
    return is_other_unit or is_denied or are_opposite(*differing[0]) or set(differing[0]) in _OUT_OF_ORDER
