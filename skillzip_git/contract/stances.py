"""An order as answers to questions. Two orders can only conflict if they answer one question differently.

A question is the order's terms with a hole in them, so that rivals are found by lookup.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import product
from typing import NamedTuple

from skillzip_git.contract import lexicon
from skillzip_git.contract.mood import Strength
from skillzip_git.contract.orders import Order
from skillzip_git.contract.quantities import Quantity, denied, disagree, quantities
from skillzip_git.contract.statement import Terms
from skillzip_git.contract.words import are_opposite, stem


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


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# Not "open" and "close", or "upload" and "download": one does those in turn.
_RIVAL_VERBS = frozenset(
    frozenset(pair)
    for one, other in [
        ("include add keep", "exclude omit"),
        ("include", "skip ignore delete drop strip"),
        ("keep", "delete discard drop strip overwrite"),
        ("enable activate", "disable deactivate"),
        ("allow accept approve permit", "deny forbid block reject refuse disallow prohibit"),
        ("show reveal expose", "hide mask redact suppress"),
        ("increase raise maximize", "decrease lower reduce minimize"),
        ("run check validate verify", "skip"),
        ("follow respect honor use report log", "ignore"),
        ("report log", "hide suppress"),
        ("continue proceed", "stop abort"),
        ("trust", "distrust"),
        ("prepend", "append"),
        ("expand", "collapse"),
        ("uppercase", "lowercase"),
    ]
    for pair in product(_stems(one), _stems(other))
)
_VERBS_WITH_RIVALS = frozenset().union(*_RIVAL_VERBS)
# These pick one way of doing a thing. "Validate the input" and "Validate the output" only pick two things.
_CHOOSING_VERBS = _stems("use prefer choose favor")
_SETTING_VERBS = _stems("set limit cap round default truncate restrict pin pad wrap")
_ARRANGING_VERBS = _SETTING_VERBS | _stems(
    "sort order rank list put place align indent keep make mark treat turn leave"
)
_MANNERS = lexicon.words("""
ascending descending increasing decreasing uppercase lowercase parallel sequentially serially sequence manually
automatically synchronously asynchronously
""")
_MORE_OPPOSITES = frozenset(
    frozenset(map(stem, pair.split("/")))
    for pair in lexicon.words("""
    increasing/decreasing parallel/serially parallel/sequence single/double singular/plural active/passive light/dark
    enabled/disabled start/end beginning/end verbose/concise brief/detailed horizontal/vertical portrait/landscape
    """)
)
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
        return frozenset((one, other)) in _RIVAL_VERBS
    return are_opposite(one, other) or frozenset((stem(one), stem(other))) in _MORE_OPPOSITES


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
    if terms[1] == "no":
        return (terms[0], *terms[2:]), negated
    if "without" in terms and not negated:
        return tuple("with" if term == "without" else term for term in terms), False
    # "Never merge without review" forbids merging that way; it neither asks for nor forbids a merge with one.
    return terms, not negated


def _amounts(terms: Terms, negated: bool) -> Iterator[tuple[Terms, Quantity]]:
    for before, quantity, after in quantities(terms):
        is_limit = quantity.bound != "exactly"
        if not before or not _CONDITIONS.isdisjoint(before[:-1]) or (negated and not is_limit):
            continue
        # "Port 80" and "step 3" name things, and "files over 5 MB" picks some out.
        counts = bool(after) and after[0].isalpha() and after[0] not in lexicon.FUNCTION_WORDS
        is_set = before[-1] in ("is", "be", "of") or before[0] in _SETTING_VERBS | _CHOOSING_VERBS
        if is_limit or is_set or quantity.dimension or (counts and not _is_name(before)):
            yield (*before, HOLE, *after), denied(quantity) if negated else quantity


def _is_name(before: Terms) -> bool:
    return before[-1].lower() in ("step", "phase", "section", "line", "column", "row", "page", "version", "port")


def _choices(terms: Terms) -> Iterator[tuple[Terms, str]]:
    """Answers of which any two rule each other out."""
    if terms[0] == "set" and len(terms) > 3 and terms[-2] == "to" and not any(quantities(terms[-1:])):
        yield (*terms[:-1], HOLE), terms[-1].strip("`").lower()
    for joint in ("instead", "of"), ("over",):
        at = terms.index(joint[0]) if joint[0] in terms and terms[0] in _CHOOSING_VERBS else 0
        rest = terms[at + len(joint) :]
        end = next((index for index, term in enumerate(rest) if term in _CASE_OPENERS), len(rest))
        if at > 1 and end:
            chosen, rejected = terms[1:at], rest[:end]
            yield (HOLE, *min(chosen, rejected), HOLE, *max(chosen, rejected), *rest[end:]), " ".join(chosen)


def _settings(terms: Terms) -> Iterator[tuple[Terms, str]]:
    """The words that say how to do it, rather than what to do it to."""
    verb = terms[0]
    if verb in _VERBS_WITH_RIVALS:
        yield (HOLE, *("in" if term in _PLACES else term for term in terms[1:])), verb
    in_object = True
    for at, term in enumerate(terms[1:], 1):
        if term in _CONDITIONS or term == "for":
            return
        is_last = at + 1 == len(terms) or terms[at + 1] in lexicon.PREPOSITIONS | _CONDITIONS
        is_setting = (
            term in _MANNERS
            or (in_object and verb in _CHOOSING_VERBS and at < 3)
            or (is_last and verb in _ARRANGING_VERBS and at > 1 and terms[at - 1] not in ("in", "of", "from", "on"))
            or terms[at + 1 : at + 2] in (("order",), ("case",))
            or terms[-1] in ("first", "last")
            or terms[at - 1] in ("as", "be", "using")
            or (term in ("true", "false", "on", "off") and verb in _ARRANGING_VERBS)
        )
        if is_setting and term.isalpha():
            # "In parallel" answers the same question as "sequentially".
            start = at - (term in _MANNERS and terms[at - 1] == "in")
            yield (*terms[:start], HOLE, *terms[at + 1 :]), term
        in_object = in_object and term not in lexicon.PREPOSITIONS
