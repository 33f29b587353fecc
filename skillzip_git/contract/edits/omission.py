"""Edits that leave part of a requirement out: a guard, a value, an argument or a listed item."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.sides import Drift, Side, code_of, quote, words_of
from skillzip_git.contract.extraction.classify import CODE_LAYOUT
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause, is_negated
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.words import Kind, Token, content, sense, tokenize

_JOINTS = (",", "and", "or", "/", "|", "、", "，", ";", "+")
_ARGUMENT = re.compile(r"[^\s(),]+")
_APPROVALS = lexicon.words("approval consent permission signoff")
_PERIODS = lexicon.words("second minute hour day week month year hourly daily weekly monthly twice half")
_APPROVING = lexicon.words("approves confirms agrees consents")
_ASKING = lexicon.words("ask get obtain seek request wait need needs require requires with without")
_OPEN_LISTS = lexicon.words("e.g. eg like such example see etc ... … 例 如 等")
_WORDY_CODE = lexicon.words("dot graphviz mermaid plantuml markdown md")
_CONSENT = re.compile(r"confirm|approv|agree|consent|permi|allow|authori|says?$|asks?$|ok(?:ays?)?$|signs?$")
# "Before continuing" only says that steps come in order.
_EMPTY_GUARD = re.compile(r"before (?:you )?(?:proceed|continu|mov)\w*(?: on)?")
# "(max 3)" sets a limit, where "(see `notes.md`)" and "(e.g. `a.txt`)" explain.
_LIMIT_OPENERS = lexicon.words("max min at default up limit timeout")
_NUMBER_LIST = re.compile(r"\b[0-9]{1,4}(?:(?: ,| and| or){1,2} [0-9]{1,4}\b)+")
_RANGE = re.compile(r"\b([0-9]{1,4}) ?(?:[-–]|to|through) ?([0-9]{1,4})\b")


def lost_guards(before: Side, after: Side, around: frozenset[str]) -> Iterator[Drift]:
    """`around` is what the headings and lead-ins over the new wording say."""
    replaced = any(guard.content - before.content for guard in after.guards)
    for clause in before.required:
        is_hedge = clause.strength in (Strength.MAY, Strength.SHOULD)
        if not clause.guard or is_hedge or _EMPTY_GUARD.fullmatch(" ".join(token.word for token in clause.tokens)):
            continue
        rest = content(token for other in before.clauses if other is not clause for token in other.tokens)
        own = clause.content - rest or clause.content
        kept = own & (after.content | around)
        mostly_kept = len(kept) * 2 > len(own) or len(kept) * 2 == len(own) > 2
        if mostly_kept or any(_is_same_guard(clause, guard) for guard in after.guards):
            continue
        if replaced:
            yield Drift(ChangeKind.RESCOPED, f"no longer applies {quote(clause.tokens)}")
        elif not (kept and after.content - before.content):
            yield Drift(ChangeKind.DROPPED, f"drops the condition {quote(clause.tokens)}")


def lost_consent(before: Side, after: Side, around: frozenset[str]) -> Iterator[Drift]:
    words = words_of(before.required)
    awaited = words_of(before.guards) & _APPROVING
    asked = min(awaited | (words & _APPROVALS if words & _ASKING else set()), default="")
    if asked and sense(asked) not in after.content | around and not any(map(_CONSENT.match, after.words)):
        yield Drift(ChangeKind.DROPPED, f"drops “{asked}”")


def _is_same_guard(old: Clause, new: Clause) -> bool:
    overlaps = bool(old.content & new.content)
    asks_consent = all(any(map(_CONSENT.match, words_of([clause]))) for clause in (old, new))
    is_reworded = old.guard == new.guard and len(old.content) > 3
    return _shape(old) == _shape(new) or (overlaps and (asks_consent or is_reworded))


def _shape(clause: Clause) -> list[str]:
    """The words with their values blanked, so that "after 14 days" and "after 3 weeks" are one condition."""
    shape: list[str] = []
    for at, token in enumerate(clause.tokens):
        is_unit = at > 0 and clause.tokens[at - 1].kind is Kind.NUMBER
        shape.append("" if is_unit or _is_value(token) else token.word)
    return shape


def _is_value(token: Token) -> bool:
    return token.kind in (Kind.LITERAL, Kind.NUMBER) or token.word in lexicon.NUMBER_WORDS


def lost_values(before: Side, after: Side, missing: frozenset[str]) -> Iterator[Drift]:
    """A value may give way to another. It may not just go, nor may a command lose an argument."""
    binding = (clause for clause in before.clauses if not clause.aside or clause.tokens[0].word in _LIMIT_OPENERS)
    values = dict.fromkeys(
        token for clause in binding for token in clause.tokens if token.kind in (Kind.LITERAL, Kind.NUMBER)
    )
    gone = [token for token in values if token.word not in after.vocabulary and content([token]) & missing]
    fresh = {token.text for token in after.tokens if _is_value(token) and token.word not in before.vocabulary}
    # "Every 30 minutes" may become "every hour".
    if not fresh and any(word.removesuffix("s") in _PERIODS for word in before.vocabulary):
        fresh = {*(after.vocabulary - before.vocabulary) & _PERIODS}
    yield from lost_arguments([token for token in values if token.word not in after.vocabulary], sorted(fresh))
    unreplaced = [token for token in gone if not _is_renamed(token, before, after)]
    if len(unreplaced) > len(fresh):
        yield Drift(ChangeKind.DROPPED, _drops([token.text for token in unreplaced]))


def lost_arguments(commands: Sequence[Token], successors: Sequence[str]) -> Iterator[Drift]:
    """Looks at the successor most like each command, so that a second, shorter command is not taken for it."""
    for parts in (_ARGUMENT.findall(token.text) for token in commands if token.kind is Kind.LITERAL):
        kin = [other for other in map(_ARGUMENT.findall, successors) if other[:1] == parts[:1]]
        kept = max(kin, key=lambda other: len(set(other) & set(parts)), default=parts)
        cut, put = [part for part in parts if part not in kept], [part for part in kept if part not in parts]
        if cut and (not put or len(_flags(cut)) > len(_flags(put))):
            yield Drift(ChangeKind.DROPPED, f"drops `{' '.join(cut)}`")


def _is_renamed(value: Token, before: Side, after: Side) -> bool:
    """A name such as Python3 that gave way to words, or a path that is now called by its last part."""
    is_name = value.text.isalnum() and value.text[0].isupper()
    is_path = "/" in value.text and not re.search(r"\s|://", value.text)
    last = {token.word for token in tokenize(value.text.rpartition("/")[2])} if is_path else None
    return (is_name and not after.content <= before.content) or bool(last and last <= after.vocabulary)


def corrected(before: Side, after: Side, missing: frozenset[str]) -> frozenset[str]:
    """Misspellings of small words, such as "teh". Once corrected, they no longer look like content."""
    fresh = (Counter(after.words) - Counter(before.words)).keys() & lexicon.FUNCTION_WORDS if missing else ()
    if not fresh:
        return frozenset()
    from rapidfuzz.distance import OSA

    unknown = (token for token in before.tokens if token.kind is Kind.WORD and token.word not in lexicon.VERBS)
    return content(token for token in unknown if any(OSA.distance(token.word, word) == 1 for word in fresh))


def folded_into_ranges(before: Side, after: Side) -> frozenset[str]:
    """The numbers of a list that a range now spans, as when "2, 3 and 4" became "2-4"."""
    ranges = {*_RANGE.findall(" ".join(after.words))} - {*_RANGE.findall(" ".join(before.words))}
    lists = _NUMBER_LIST.findall(" ".join(before.words)) if ranges else ()
    numbers = {word for listed in lists for word in listed.split() if word.isdigit()}
    return content(
        token
        for token in before.tokens
        if token.word in numbers and any(int(low) < int(token.word) < int(high) for low, high in ranges)
    )


def lost_items(before: Side, after: Side, missing: frozenset[str]) -> Iterator[Drift]:
    required = [token for clause in before.required for token in clause.tokens if token.word not in lexicon.FILLERS]
    if required and required[0].word in lexicon.CONNECTIVES:
        del required[0]
    added = after.content - before.content
    lost = missing & content(token for token in required if not _is_renamed(token, before, after))
    lost -= content(token for guard in before.guards for token in guard.tokens)
    items = _items(before.required)
    vanished = [item for item in items if len(content(item) & lost) * 4 >= len(content(item)) * 3]
    new_items = [item for item in _items(after.clauses) if len(content(item) & added) * 2 >= len(content(item))]
    # A cell has few words, so each counts. A glyph is only part of one.
    thinner_cell = "|" in before.vocabulary and bool(vanished or len(lost) > 1 or not _is_glyph(min(lost, default="")))
    shorter_list = len(items) > 1 and (_joints(after) < _joints(before) or thinner_cell)
    if len(items) > 1 and len(vanished) > len(new_items) and len(lost) > len(added) and (shorter_list or len(lost) > 1):
        yield Drift(ChangeKind.DROPPED, f"drops {quote(sorted(vanished, key=len)[-1])}")
    # With nothing new in its place, more than a word is no mere trimming. Glyphs are parts of words.
    elif lost and not added and (len(lost) > (3 if _is_glyph(min(lost)) else 1) or shorter_list):
        yield Drift(ChangeKind.DROPPED, f"drops {quote(token for token in before.tokens if content([token]) & lost)}")


def _is_glyph(word: str) -> bool:
    return len(word) == 1 and not word.isascii()


def lost_from_brackets(before: Side, after: Side, missing: frozenset[str]) -> Iterator[Drift]:
    """ "(names, emails and phones)" spells out what it follows, where "(e.g. names or emails)" only illustrates."""
    if not missing or not after.content <= before.content or _joints(after) >= _joints(before):
        return
    for inside in _bracketed(before.tokens) if any(_bracketed(after.tokens)) else ():
        items = _split(inside)
        gone = [item for item in items if content(item) <= missing]
        is_open = any(token.word in _OPEN_LISTS for token in inside)
        if gone and len(gone) < len(items) and not is_open and all(len(item) < 5 for item in items):
            yield Drift(ChangeKind.DROPPED, f"drops {quote(gone[0])}")


def _bracketed(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = None
    for at, token in enumerate(tokens):
        if token.text in ("(", "（"):
            start = at + 1
        elif token.text in (")", "）") and start:
            yield tokens[start:at]
            start = None


def lost_from_guard_lists(before: Side, after: Side, missing: frozenset[str]) -> Iterator[Drift]:
    """ "If A and B" that became "if A"."""
    for guard in before.guards:
        items = _items([guard])
        gone = [item for item in items if content(item) <= missing]
        if gone and len(items) > 1 and _joints(after) < _joints(before) and after.content <= before.content:
            yield Drift(ChangeKind.DROPPED, f"drops the condition {quote(gone[0])}")


def _items(clauses: Sequence[Clause]) -> list[list[Token]]:
    return [item for clause in clauses for item in _split(clause.tokens)]


def _split(tokens: Sequence[Token]) -> list[list[Token]]:
    items = (list(item) for is_joint, item in groupby(tokens, lambda token: token.word in _JOINTS) if not is_joint)
    return [item for item in items if content(item)]


def _joints(wording: Side) -> int:
    return sum(word in _JOINTS for word in wording.words)


def token_drift(old: Unit, passage: Sequence[Unit], swaps: Mapping[str, Token], nearby: frozenset[str]) -> Drift:
    """For code and front matter, where only the parts count and not the grammar."""
    line = code_of(old)
    if quoting := [unit for unit in passage if any(token.text == line for token in unit.tokens)]:
        is_banned = all(is_negated(unit.tokens) for unit in quoting)
        return Drift(ChangeKind.REVERSED, "now says the opposite") if is_banned else Drift(ChangeKind.REWORDED)
    before = dict.fromkeys(swaps.get(token.word, token).text for token in old.tokens if token.kind is not Kind.SYMBOL)
    after = dict.fromkeys(token.text for unit in passage for token in unit.tokens if token.kind is not Kind.SYMBOL)
    missing = [text for text in before if text not in after and text not in CODE_LAYOUT]
    missing = [text for text in missing if not text.isalpha() or sense(text.lower()) not in nearby]
    added = [text for text in after if text not in before]
    joint = "||" if old.text.startswith("if !") else "&&"
    if missing == ["if"] and sum(unit.text.count(joint) for unit in passage) > old.text.count(joint):
        # `if ! test; then` and `test || {` are one condition.
        missing = []
    # In a diagram or a text template, a word less is a shorter label.
    is_label = old.block.info in _WORDY_CODE and len(missing) == 1 and missing[0].isalpha() and len(before) > 4
    unreplaced = len(missing) > len(added) if old.form is Form.KEY else bool(missing) and not added and not is_label
    if unreplaced or len(_flags(missing)) > len(_flags(added)):
        return Drift(ChangeKind.DROPPED, _drops(_flags(missing) or missing))
    return Drift(ChangeKind.EDITED if missing else ChangeKind.REFINED if added else ChangeKind.REWORDED)


def _flags(parts: Sequence[str]) -> list[str]:
    return [part for part in parts if part.startswith("-")]


def _drops(parts: Sequence[str]) -> str:
    return "drops " + ", ".join(f"`{part}`" for part in parts[:4])
