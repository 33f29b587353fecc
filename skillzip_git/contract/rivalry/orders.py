"""The plain orders in a sentence, each with its polarity and the cases that it is given for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import clauses_of
from skillzip_git.contract.language.frames import Frame, Role, Topic, says_nothing
from skillzip_git.contract.language.mood import Strength, opens_with_verb, stated_strength
from skillzip_git.contract.language.statement import Statement, read_statement
from skillzip_git.contract.language.terms import Terms
from skillzip_git.contract.language.words import Kind, Token, spelling, tokenize


class Order(NamedTuple):
    unit: Unit
    # The action from its verb on, and then its guard.
    terms: Terms
    negated: bool
    strength: Strength
    # Spelled with "always" or a negation, so it leaves no room for a special case.
    absolute: bool
    # The scopes that pick out its cases, and then its own label, if any.
    path: tuple[str, ...]


_MENTIONING_ROLES = (Role.VOID, Role.EXAMPLE, Role.BACKGROUND)
_BRANCHING_ROLES = (Role.BRANCH, Role.GUARD, Role.INTRO)
_MOOD_WORDS = lexicon.words("must should shall always never not do")
_REASONS = lexicon.words("because since so ( — – -- -")
_ALTERNATIVE = re.compile(r"\W*(?:or|otherwise|else|alternatively|then|however|but|instead|now|next|finally)\b", re.I)
_ALWAYS, _NEVER_USE, _IS = map(tokenize, ["always", "never use", "is"])
_NO_ORDER = Statement(Strength.NONE, False, ())
# A rival must repeat nearly every word, which nobody does for a longer sentence.
_LONGEST = 40


def orders_of(unit: Unit) -> Iterator[Order]:
    if unit.form is not Form.SENTENCE or unit.field or unit.block.quoted or any(map(_only_mentions, unit.frames)):
        return
    if unit.text.rstrip("*_").endswith((":", "?")) or _ALTERNATIVE.match(unit.text):
        return
    label, tokens = _without_label(unit.tokens)
    for piece in map(_spelled_out, _pieces(tokens)):
        if len(piece) > _LONGEST:
            continue
        statement = unit.statement if piece is unit.tokens else read_statement(piece)
        if statement.strength is Strength.NONE and _is_unbroken(piece) and unit.type is not UnitType.EVIDENCE:
            statement = _reread(piece)
        if statement.strength is Strength.NONE or unit.type is UnitType.EVIDENCE:
            continue
        path = (*(frame.name for frame in branches(unit)), *label)
        roles = [frame.role for frame in unit.frames]
        # Under "Don't", an entry with a mood of its own is the advice, and a bare one is the fault.
        forbidden = Role.NEGATIVE in roles and not statement.absolute and not stated_strength(piece)
        if forbidden and not (piece is unit.tokens and not unit.position and opens_with_verb(piece)):
            continue
        strength = Strength.MAY if Role.OPTIONAL in roles else statement.strength
        for action in (statement.action, *statement.includes):
            terms = tuple(term for term in action + statement.guard if term not in ("every", "any"))
            terms = (*terms[:-1], "1", "time") if terms[-1:] == ("once",) else terms
            if len(terms) > 1 and not _points_elsewhere(terms):
                yield Order(
                    unit, terms, statement.negated or forbidden, strength, statement.absolute or forbidden, path
                )


def branches(unit: Unit) -> list[Frame]:
    return [frame for frame in unit.frames if frame.role in _BRANCHING_ROLES]


def _only_mentions(frame: Frame) -> bool:
    is_list_of_things = frame.topic in (Topic.CATALOGUE, Topic.INTERFACE) and frame.role in _BRANCHING_ROLES
    return frame.role in _MENTIONING_ROLES or is_list_of_things


def _without_label(tokens: Sequence[Token]) -> tuple[tuple[str, ...], Sequence[Token]]:
    """Sets apart the "CSV" of "CSV: include the header"."""
    colon = next((at for at, token in enumerate(tokens[:7]) if token.text == ":"), 0)
    label, rest = tuple(tokens[:colon]), tokens[colon + 1 :]
    if not label or not (opens_with_verb(rest) or stated_strength(rest)):
        return (), tokens
    return () if says_nothing(label) else (spelling(label),), rest


def _pieces(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The sentence without the reason that it ends on, or its halves if a semicolon joins two orders."""
    for at, token in enumerate(tokens):
        if at > 1 and (token.word in _REASONS or token.text == ";"):
            head, rest = tokens[: at - (tokens[at - 1].text == ",")], tokens[at + 1 :]
            words = {each.word for each in rest}
            if not words.isdisjoint(lexicon.CONDITIONS | {"only", "but", "otherwise", "or"}):
                break
            if token.text == "(" and (len(rest) < 5 or rest[-1].text != ")"):
                break
            yield head
            if token.text == ";" and opens_with_verb(head):
                yield rest
            return
    yield tokens


def _is_unbroken(tokens: Sequence[Token]) -> bool:
    """Much cheaper than finding the clauses, and it rules out most prose."""
    return Kind.PAUSE not in [kind for kind, _, _ in tokens]


def _reread(tokens: Sequence[Token]) -> Statement:
    """Reads "Lines must not exceed 80 characters" or "Prefer tabs" as an order, whatever its first word is."""
    clauses = clauses_of(tokens, ())
    if not clauses or clauses[0].guard or not all(clause.guard for clause in clauses[1:]):
        return _NO_ORDER
    main = clauses[0].tokens
    bare = [token for token in main if token.kind is not Kind.WORD or token.word not in _MOOD_WORDS]
    if len(bare) < 2:
        return _NO_ORDER
    first, *rest = bare[bare[0].word in lexicon.ARTICLES :]
    statement = read_statement([*_ALWAYS, first._replace(text=first.word), *rest, *tokens[len(main) :]])
    words = {token.word for token in main}
    negated = not words.isdisjoint(("not", "never"))
    # "The title is optional" is a firm word on the title.
    stated = Strength.MUST if main[-1].word == "optional" else clauses[0].strength or Strength.MUST
    strength = min(statement.strength, stated)
    return statement._replace(strength=strength, negated=negated, absolute=negated or "always" in words)


def _spelled_out(tokens: Sequence[Token]) -> Sequence[Token]:
    """Gives a verb to "No emojis", "Avoid emojis" and "Timeout: 30 seconds"."""
    words = [token.word for token in tokens[:5]]
    if words[:2] == ["refrain", "from"]:
        return [*_NEVER_USE[:1], *tokens[2:]]
    is_bare = len(words) > 1 and not words[1].endswith("ing") and lexicon.COPULAS.isdisjoint(words)
    if is_bare and words[0] in ("no", "avoid"):
        return [*_NEVER_USE, *tokens[1:]]
    colon = words.index(":") if ":" in words else 0
    is_amount = 0 < colon < len(tokens) - 1 <= colon + 2 and tokens[colon + 1].text[0].isdigit()
    return [*tokens[:colon], *_IS, *tokens[colon + 1 :]] if is_amount else tokens


def _points_elsewhere(terms: Terms) -> bool:
    """Whether its object is something that a neighbouring sentence names."""
    return not lexicon.PRONOUNS.isdisjoint(terms[:2]) or terms[-1] in ("instead", "again", "here", "otherwise")
