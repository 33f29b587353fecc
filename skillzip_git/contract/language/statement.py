"""A sentence in normal form. Two sentences with one normal form require the same thing.

Every rewrite here must keep the meaning of any sentence that it matches. What matches nothing stays as written.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.conjuncts import both_halves, first_half, listed, may_be_verb
from skillzip_git.contract.language.frames import NEUTRAL_WORDS
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.terms import CLAUSE_GUARDS, Terms, action_terms, guard_terms, singular
from skillzip_git.contract.language.words import Kind, Token, is_english, spelling


class Statement(NamedTuple):
    strength: Strength
    negated: bool
    action: Terms
    guard: Terms = ()
    # Whether the guard only picks out a case, so that the same rule without it says more.
    guard_is_case: bool = False
    # Spelled with "always" or a negation, so it holds in every case.
    absolute: bool = False
    # The actions that together make up a compound one.
    parts: tuple[Terms, ...] = ()
    # Actions that it requires among others, including its parts.
    includes: tuple[Terms, ...] = ()
    plurals: frozenset[str] = frozenset()
    # Says "a" or "every", so that singular and plural mean the same.
    generic: bool = False
    # For a ban that ends on a place, the action without it.
    wider: Terms = ()


_LABELS = (NEUTRAL_WORDS | lexicon.words("warning caution nb attention")) - lexicon.words(
    "other others update updates new follow"
)
_FIRM_LEADS = lexicon.phrases("""
    please, make sure to, make sure you, make sure that you, be sure to, remember to, ensure you, ensure that you,
    do not forget to, never forget to, you must, must, you need to, you have to, you are required to,
    it is important to, it is essential to, take care to
""")
_LEADS = {
    **dict.fromkeys(_FIRM_LEADS, Strength.MUST),
    **dict.fromkeys(["you should", "should"], Strength.SHOULD),
    **dict.fromkeys(["you may", "feel free to", "optionally"], Strength.MAY),
}
_LEAD_STARTS = frozenset(lead.split()[0] for lead in _LEADS)
_PHRASE_ENDS = frozenset(phrase[-1] for phrase in lexicon.SAME_PHRASES)
_BRITISH = re.compile(r"(?<=\w{3})our(?=s?$)|(?<=\w\w[almnrt][ilmnrt])is(?=(?:e[sd]?|ing|ation)$)")
_NEGATIONS = ("do not ever", "do not", "never", "not")
_MODALS = {"must": Strength.MUST, "should": Strength.SHOULD}
# A sentence with one of these states something, whatever its first word is.
_STATING = lexicon.COPULAS | lexicon.OBLIGATIONS | lexicon.ADVICE | lexicon.PERMISSIONS | lexicon.words("can : = → —")
_PLACE_GUARDS = lexicon.words("for in during on")
_QUALIFIERS = CLAUSE_GUARDS | lexicon.NEGATORS | lexicon.words("and or but only except without instead than even")
_WARNING_SIGNS = ("⚠", "❗", "🚨")
_EVERYDAY_WORDS = lexicon.FUNCTION_WORDS | lexicon.VERBS
# "Never leave it in raw mode" is no case of "never leave it".
_NEED_A_PLACE = lexicon.words("leave keep put turn set hold take get let make mistake blame trade swap substitute")
_SHOUTED = lexicon.OBLIGATIONS | lexicon.words("do not should only all every before after you")
_ASKING_VERBS = lexicon.words(
    "check ask see verify determine test tell report note say explain record log decide confirm state show document"
)


def read_statement(tokens: Sequence[Token], label: Sequence[Token] = ()) -> Statement:
    statement = _read(tokens)
    if not label or is_emphasis(label[:-1]):
        return statement
    return statement._replace(guard=(*statement.guard, spelling(label)), guard_is_case=False)


def is_emphasis(label: Sequence[Token]) -> bool:
    """True of "Important" or "Note", which add nothing to what follows."""
    return all(token.word in _LABELS or token.text in _WARNING_SIGNS for token in label)


def _read(tokens: Sequence[Token]) -> Statement:
    if not is_english(tokens) or not {'"', "?"}.isdisjoint([token.text for token in tokens]):
        return _verbatim(tokens)
    words = _words(tokens)
    guard: list[str] = []
    if words and words[0] in CLAUSE_GUARDS | _PLACE_GUARDS and "," in words:
        guard, words = words[: words.index(",")], words[words.index(",") + 1 :]
    order = _order(words)
    if order is None:
        return _verbatim(tokens)
    strength, negated, always, action = order
    leading = bool(guard)
    if not leading and (at := _trailing_guard(action)):
        action, guard = action[:at], action[at:]
    if leading and ({";", ":", "—"} | CLAUSE_GUARDS) & set(action):
        # With two conditions in play, where each one stands decides what it governs.
        guard = [*guard, ","]
    if guard[:1] == ["if"] and guard[1:2] and guard[1].endswith("ing") and not guard[1].endswith("thing"):
        # "When exporting" names an activity, as "while exporting" does, and no condition to wait for.
        guard[0] = "while"
    parts = (both_halves(action, negated) or listed(action, negated)) if leading or not guard else []
    included = parts or (first_half(action, negated) if leading or not guard else [])
    everything = [*action, *guard]
    # "Never log a token" is about all tokens, where "run a test" is about one.
    is_habit = negated or always or bool(guard) or action[0] in ("use", "prefer") or "for" in action
    return Statement(
        strength,
        negated,
        action_terms(_only_first(action), negated),
        guard_terms(guard),
        _is_case(guard, negated),
        always or negated,
        tuple(action_terms(part, negated) for part in parts),
        tuple(action_terms(part, negated) for part in included),
        frozenset(singular(word) for word in everything[1:] if singular(word) != word),
        not {"every", "any"}.isdisjoint(everything) or (is_habit and not {"a", "an"}.isdisjoint(everything)),
        action_terms(action[:place], negated) if negated and (place := _trailing_place(action)) else (),
    )


def _verbatim(tokens: Sequence[Token]) -> Statement:
    return Statement(Strength.NONE, False, (spelling(tokens),))


def _words(tokens: Sequence[Token]) -> list[str]:
    """Lower-case words. Literals are marked, and so are capitals that do not just open a sentence or shout."""
    colon = next((at for at, token in enumerate(tokens[:4]) if token.text == ":"), 0)
    if colon and is_emphasis(tokens[:colon]):
        tokens = tokens[colon + 1 :]
    words: list[str] = []
    for token in dropwhile(lambda token: token.text in _WARNING_SIGNS, tokens):
        words.append(_usual_spelling(token, not words))
        for length in (3, 2, 1) if words[-1] in _PHRASE_ENDS else ():
            if same := lexicon.SAME_PHRASES.get(tuple(words[-length:])):
                words[-length:] = same
    return words


@lru_cache(maxsize=1 << 16)
def _usual_spelling(token: Token, is_first: bool) -> str:
    if token.kind is Kind.LITERAL:
        return f"`{token.text}`"
    is_acronym = token.text.isupper() and 1 < len(token.text) < 5 and token.word not in _EVERYDAY_WORDS
    if token.kind is not Kind.WORD or not (
        (is_first and not is_acronym) or token.text == token.text.lower() or token.word in _SHOUTED
    ):
        return token.text
    word = lexicon.SAME_WORDS.get(token.word) or lexicon.NUMBER_WORDS.get(token.word, token.word)
    return _BRITISH.sub(lambda match: "or" if match[0] == "our" else "iz", word)


def _order(words: list[str]) -> tuple[Strength, bool, bool, list[str]] | None:
    """Strength, negation, "always" and the action from its verb on, if the words give an order."""
    strength, negated, always = Strength.MUST, False, False
    while True:
        opening = " ".join(words[:5]) + " "
        if opening.startswith("always ") and not negated:
            words, always = words[1:], True
        elif (
            not negated
            and words[:1]
            and words[0] in _LEAD_STARTS
            and (lead := next((lead for lead in _LEADS if opening.startswith(lead + " ")), None))
        ):
            words, strength = words[len(lead.split()) :], min(strength, _LEADS[lead])
        elif not negated and (negation := next((word for word in _NEGATIONS if opening.startswith(word + " ")), None)):
            words, negated = words[len(negation.split()) :], True
        else:
            break
    if not words or (negated and strength is Strength.MAY):
        return None
    if words[:2] == ["make", "sure"]:
        words = ["ensure", *words[2:]]
    if words[0] == "ensure" and words[1:2] != ["that"] and not lexicon.COPULAS.isdisjoint(words):
        words = ["ensure", "that", *words[1:]]
    if (
        words[0] == "avoid"
        and len(words) > 1
        and words[1].endswith("ing")
        and not negated
        and not {"and", "or", ",", ";", "by"} & set(words)
    ):
        return min(strength, Strength.SHOULD), True, always, words[1:]
    if not negated and strength is Strength.MUST and (passive := _passive(words)):
        return passive
    if words[0] == "only" and len(words) > 2 and not negated:
        words = [*words[1:], "only"] if lexicon.PREPOSITIONS.isdisjoint(words) and "if" not in words else words
    verb = words[0].lower().replace("-", "")
    is_order = (
        verb in lexicon.VERBS
        or negated
        or always
        or (may_be_verb(verb) and len(words) > 1 and (words[1] in ("the", "every") or _STATING.isdisjoint(words)))
    )
    return (strength, negated, always, [verb if verb in lexicon.VERBS else words[0], *words[1:]]) if is_order else None


def _passive(words: list[str]) -> tuple[Strength, bool, bool, list[str]] | None:
    """Turns "X must be sorted by date" and "X must include Y" into orders."""
    at = next((at for at, word in enumerate(words[:9]) if word in _MODALS), 0)
    subject, rest = words[:at], words[at + 1 :]
    plain = all(word.isalnum() or word[0] == "`" for word in subject) and not (
        lexicon.NEGATORS | CLAUSE_GUARDS | {"only", "that", "you"}
    ) & set(subject)
    # "Check files must be..." opens with a verb that might be an order, and "and" might start a second predicate.
    if not subject or not plain or len(rest) < 2 or {"and", "or", ","} & set(rest):
        return None
    negated, always = rest[0] in ("not", "never"), rest[0] == "always"
    rest = rest[negated or always :]
    if negated and "every" in subject:
        return None
    if (
        len(rest) > 1
        and rest[0] == "be"
        and (rest[1].endswith("ed") or rest[1] in lexicon.PARTICIPLES or rest[1] in lexicon.VERBS)
    ):
        return _MODALS[words[at]], negated, always, [rest[1], *subject, *rest[2:]]
    if len(rest) > 1 and rest[0] == "include" and (lexicon.PREPOSITIONS | CLAUSE_GUARDS).isdisjoint(rest):
        return _MODALS[words[at]], negated, always, [*rest, "in", *subject]
    return None


def _trailing_guard(action: list[str]) -> int:
    markers = [at for at, word in enumerate(action) if word in CLAUSE_GUARDS]
    if (
        len(markers) != 1
        or markers[0] < 1
        or action[markers[0] - 1] in ("only", "even", "as", "except", "and", "or", "not")
    ):
        return 0
    # "Check if it exists" asks a question; it does not set a condition.
    asks = action[0] in _ASKING_VERBS
    return (
        0
        if (asks and action[markers[0]] == "if" and "and" not in action) or {",", ";", ":", "—", "("} & set(action)
        else markers[0]
    )


def _trailing_place(action: list[str]) -> int:
    """A ban "in debug mode" is a narrower copy of the ban. An order "in JSON" asks for more than the order."""
    at = next((at for at, word in enumerate(action) if word in lexicon.PREPOSITIONS), 0)
    is_plain = all(word.isalnum() or word[0] == "`" for word in action) and _QUALIFIERS.isdisjoint(action)
    is_place = 1 < at < len(action) - 1 and action[at] in _PLACE_GUARDS and action[0] not in _NEED_A_PLACE
    return at if is_place and is_plain else 0


def _only_first(action: list[str]) -> list[str]:
    if action[-1] == "only" and len(action) > 2 and (lexicon.PREPOSITIONS | {"and", "or", ","}).isdisjoint(action):
        return [action[0], "only", *action[1:-1]]
    return action


def _is_case(guard: list[str], negated: bool) -> bool:
    is_activity = guard[:1] == ["while"] and guard[1:2] != [] and guard[1].endswith("ing")
    if not guard or not (is_activity or guard[0] in _PLACE_GUARDS | {"if"}) or guard[-1] == ",":
        return False
    if any(word.startswith(lexicon.PRECONDITION_STEMS) for word in guard) and not negated:
        return False
    # "In batch queries" is a case; "in the log" and "for 5 seconds" are part of the action.
    return (
        guard[0] in ("if", "while")
        or negated
        or (all(word.isalpha() for word in guard) and not {"the", "every"} & set(guard) and guard[-1].endswith("s"))
    )
