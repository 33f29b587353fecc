"""An order as answers to questions. Two orders can only conflict if they answer one question differently.

A question is the order's terms with a hole in them, so that rivals are found by lookup.
"""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.terms import Terms
from skillzip_git.contract.language.words import are_opposite, stem
from skillzip_git.contract.rivalry import stance_words
from skillzip_git.contract.rivalry.orders import Order
from skillzip_git.contract.rivalry.quantities import Quantity, denied, disagree, quantities


class Dispute(Enum):
    POLARITY = "one forbids what the other asks for"
    VALUE = "they give different values"
    ANTONYM = "they ask for opposites"


class Stance(NamedTuple):
    order: Order
    dispute: Dispute
    question: Terms
    answer: bool | str | Quantity
    # The end of the order, if the question leaves it out: the case or manner that it is limited to.
    case: Terms = ()


HOLE = "…"
_PLACES = lexicon.words("in into to from")
_CASE_OPENERS = lexicon.words("if for in on during while before after")
_CONDITIONS = lexicon.CONDITIONS | {"where", "that", "which", "whose"}
_MAX_PER_ORDER = 24


def stances_of(order: Order) -> list[Stance]:
    """What the whole order says, and what it says within each case that it ends on."""
    terms = order.terms
    cuts = [at for at in range(2, len(terms) - 1) if terms[at] in _CASE_OPENERS][-2:]
    stances = [
        Stance(order, dispute, question, answer, terms[cut:])
        for cut in (len(terms), *cuts)
        for dispute, question, answer in _answers(order, terms[:cut])
    ]
    return stances[:_MAX_PER_ORDER]


def answers_clash(first: Stance, second: Stance) -> bool:
    one, other = first.answer, second.answer
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        return disagree(one, other)
    if first.dispute is not Dispute.ANTONYM or not (isinstance(one, str) and isinstance(other, str)):
        return one != other
    if first.question[0] == HOLE:
        return frozenset((one, other)) in stance_words.RIVAL_VERBS
    return are_opposite(one, other) or frozenset((stem(one), stem(other))) in stance_words.MORE_OPPOSITES


def verbs_of_rivals(stance: Stance) -> set[str]:
    """The verbs, as stems, that an order needs in order to clash with this stance."""
    if stance.question[0] != HOLE:
        return {stance.question[0]}
    if stance.dispute is Dispute.VALUE:
        return {*stance_words.CHOOSING_VERBS}
    return {
        verb for pair in stance_words.RIVAL_VERBS if stance.answer in pair for verb in pair if verb != stance.answer
    }


def _answers(order: Order, terms: Terms) -> Iterator[tuple[Dispute, Terms, bool | str | Quantity]]:
    yield Dispute.POLARITY, *_polarity(terms, order.negated)
    # Two permissions never clash.
    if order.strength is Strength.MAY:
        return
    yield from ((Dispute.VALUE, *amount) for amount in _amounts(terms, order.negated))
    # Nor do two prohibitions.
    if not order.negated:
        yield from ((Dispute.VALUE, *choice) for choice in _choices(terms))
        yield from ((Dispute.ANTONYM, *word) for word in _settings(terms))


def _polarity(terms: Terms, negated: bool) -> tuple[Terms, bool]:
    for at, term in enumerate(terms[1:6], 1):
        if term in _CONDITIONS:
            break
        if (term == "no" and at == 1) or (term == "not" and terms[at - 1] in lexicon.COPULAS):
            return (*terms[:at], *terms[at + 1 :]), negated
    # Not "never merge without review", which neither asks for nor forbids a merge with one.
    if "without" in terms and not negated and terms[0] not in stance_words.COVERING_VERBS:
        return tuple("with" if term == "without" else term for term in terms), False
    return terms, not negated


def _amounts(terms: Terms, negated: bool) -> Iterator[tuple[Terms, Quantity]]:
    for before, quantity, after in quantities(terms):
        if not before or not _CONDITIONS.isdisjoint(before[:-1]):
            continue
        question = (*before, HOLE, *after)
        if quantity.bound != "exactly":
            # "Reject names over 40 characters" asks for at most 40.
            yield question, denied(quantity) if negated != (before[0] in stance_words.REJECTING_VERBS) else quantity
        elif not negated and _is_amount(before, quantity, after):
            yield question, quantity


def _is_amount(before: Terms, quantity: Quantity, after: Terms) -> bool:
    """False where the number names one thing of several, as in "open port 80" or "handle 404 errors"."""
    noun = after[0] if after and after[0].isalpha() and after[0] not in lexicon.FUNCTION_WORDS else ""
    is_named = before[-1] in stance_words.NUMBERED_THINGS or before[-1][0].isupper()
    if before[0] in stance_words.COVERING_VERBS or (before[-1], quantity.dimension) == ("at", "pixels"):
        return False
    if quantity.dimension:
        return True
    if noun:
        return not is_named and not (noun in stance_words.CODED_THINGS and quantity.amount >= 100)
    # "Rounds 1-3" rounds nothing.
    is_set = len(before) > 1 and before[0] in stance_words.SETTING_VERBS
    return is_set or before[0] in stance_words.CHOOSING_VERBS or before[-1] in ("is", "be", "of")


def _choices(terms: Terms) -> Iterator[tuple[Terms, str]]:
    """Answers of which any two rule each other out."""
    if terms[0] == "set" and len(terms) > 3 and terms[-2] == "to" and not any(quantities(terms[-1:])):
        yield (*terms[:-1], HOLE), terms[-1].strip("`").lower()
    if terms[0] in stance_words.CHOOSING_VERBS and terms[1][0] == "`" and len(terms) > 3 and terms[2] in ("for", "to"):
        yield (terms[0], HOLE, *terms[2:]), terms[1]
    for joint in ("instead", "of"), ("over",):
        at = terms.index(joint[0]) if joint[0] in terms and terms[0] in stance_words.CHOOSING_VERBS else 0
        rest = terms[at + len(joint) :]
        end = next((index for index, term in enumerate(rest) if term in _CASE_OPENERS), len(rest))
        if at > 1 and end:
            chosen, rejected = terms[1:at], rest[:end]
            yield (HOLE, *min(chosen, rejected), HOLE, *max(chosen, rejected), *rest[end:]), " ".join(chosen)


def _settings(terms: Terms) -> Iterator[tuple[Terms, str]]:
    if terms[0] in stance_words.VERBS_WITH_RIVALS:
        yield (HOLE, *("in" if term in _PLACES else term for term in terms[1:])), terms[0]
    for at, term in enumerate(terms[1:], 1):
        if term in _CONDITIONS or term == "for":
            return
        if term.isalpha() and term not in stance_words.COUNTERPARTS and _says_how(terms, at):
            # "In parallel" answers the same question as "sequentially".
            start = at - (term in stance_words.MANNERS and terms[at - 1] == "in")
            yield (*terms[:start], HOLE, *terms[at + 1 :]), term


def _says_how(terms: Terms, at: int) -> bool:
    """Whether the word says how to do it, rather than what to do it to."""
    verb, previous, term, following = terms[0], terms[at - 1], terms[at], terms[at + 1 : at + 2]
    if (
        term in stance_words.MANNERS
        or previous in ("as", "be", "is", "are", "using")
        or following in (("order",), ("case",))
    ):
        return True
    if at == 1 and (
        verb in stance_words.CHOOSING_VERBS or (verb in stance_words.PRODUCING_VERBS and term in stance_words.FORMS)
    ):
        return True
    is_last = at > 1 and (not following or following[0] in lexicon.PREPOSITIONS | _CONDITIONS)
    if verb not in stance_words.ARRANGING_VERBS:
        return is_last and term.endswith(("ed", "ly"))
    is_position = term in ("on", "off") or (verb in ("put", "place") and term in ("above", "below"))
    return is_position or terms[-1] in ("first", "last") or (is_last and previous not in ("in", "of", "from", "on"))
