"""The one coverage function: does one unit provably require what another does?"""

import re
from enum import Enum, auto
from itertools import takewhile

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.statement import Statement, is_emphasis
from skillzip_git.contract.language.words import Kind, is_english
from skillzip_git.document.blocks import BlockKind


class Relation(Enum):
    EQUIVALENT = auto()
    # The cover requires all of it and more, or in more cases.
    IMPLIES = auto()
    UNPROVED = auto()


_OPTIONS = re.compile(r"\b(?:options?|alternatives?|approaches|choose|pick|(?:one|any) of|either)\b")
# Under these an entry is a permission, someone else's task, only talked about, or one of the rules that still hold.
_NO_CASE = re.compile(
    r"\b(?:can|may|allowed|permitted|permissions?|without asking|subagents?|delegat\w+|left to|up to|out of scope"
    r"|responsibilities|instructions|myths?|keywords|phrases|autonomous|unattended|noninteractive|emergency)\b"
)
_FOREIGN_PRONOUNS = lexicon.words("它 其 该 此 这 那 否 そ bunu onu bu aksi")
_FOREIGN_CONNECTIVES = ("然后", "接着", "また", "これ", "この", "次に", "그", "이를", "sonra")


def relate_wording(cover: Statement, covered: Statement) -> Relation:
    """How two statements relate when both stand in one scope."""
    if (
        cover.negated != covered.negated
        or cover.strength < covered.strength
        or (covered.strength is Strength.NONE) != (cover.strength is Strength.NONE)
    ):
        return Relation.UNPROVED
    # "For paths, use X" is "use X for paths", but "if it exists, check" is not "check if it exists".
    same_split = cover.guard == covered.guard or (cover.guard or covered.guard)[0] not in lexicon.CONDITIONS
    if same_split and cover.action + cover.guard == covered.action + covered.guard:
        relation = Relation.EQUIVALENT if cover.strength == covered.strength else Relation.IMPLIES
    elif not {covered.action, covered.wider}.isdisjoint((cover.action, *cover.includes)) and _holds_whenever(
        cover, covered
    ):
        relation = Relation.IMPLIES
    else:
        return Relation.UNPROVED
    differing = (cover.plurals ^ covered.plurals) & {*covered.action, *covered.guard} & {*cover.action, *cover.guard}
    same_number = all((covered if word in cover.plurals else cover).generic for word in differing)
    return relation if same_number else Relation.UNPROVED


def _holds_whenever(cover: Statement, covered: Statement) -> bool:
    if cover.guard:
        return cover.guard == covered.guard
    # "If the test fails, close it" says when to act. Only "always" or "never" says as much.
    return not covered.guard or (covered.guard_is_case and (cover.absolute or covered.guard[0] != "if"))


def relate(cover: Unit, covered: Unit) -> Relation:
    """How `cover` relates to `covered`, counting their types, scopes and neighbours as well as their words."""
    if not (stands_alone(cover) and stands_alone(covered)) or covered.path[: len(cover.path)] != cover.path:
        return Relation.UNPROVED
    if is_field(covered) or (cover.type is UnitType.EVIDENCE and covered.type is not UnitType.EVIDENCE):
        return Relation.UNPROVED
    relation = relate_wording(cover.statement, covered.statement)
    # Of two options, the smaller is no part of the larger.
    if relation is Relation.IMPLIES and any(_OPTIONS.search(frame.name) for frame in covered.frames[-1:]):
        return Relation.UNPROVED
    if relation is Relation.UNPROVED or cover.path == covered.path:
        return relation
    between = [frame for frame in covered.frames if frame.role is not Role.NEUTRAL][len(cover.path) :]
    # A bare statement or fragment may mean something else in a branch. Other languages are taken at their word.
    binds = bool(cover.statement.strength) or cover.type is UnitType.RULE or not cover.tokens[-1].text.isascii()
    reaches = binds and cover.type not in (UnitType.EVIDENCE, UnitType.INTERFACE)
    return (
        Relation.IMPLIES if reaches and all(is_case(frame, cover.statement) for frame in between) else Relation.UNPROVED
    )


def stands_alone(unit: Unit) -> bool:
    """Whether the unit means the same wherever in its scope it stands."""
    if unit.form is not Form.SENTENCE or unit.block.kind is not BlockKind.PARAGRAPH or unit.block.quoted:
        return False
    return unit.type is not UnitType.STEP and not unit.text.rstrip("*_").endswith((":", "：")) and not leans(unit)


def leans(unit: Unit) -> bool:
    """Whether the unit points at text outside itself."""
    words = [token.word if token.kind in (Kind.WORD, Kind.GLYPH) else "_" for token in unit.tokens]
    if words[0] in lexicon.CONNECTIVES or "".join(words).startswith(_FOREIGN_CONNECTIVES):
        return True
    nouns = 0
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "that" and previous in ("ensure", "sure", "verify", "check", "confirm", "note"):
            continue
        if word == "it" and not previous and " ".join(words[1:4]) in ("is important to", "is essential to"):
            continue
        # Turkish for "every".
        if word == "her" and not is_english(unit.tokens):
            continue
        if word in ("it", "them", "its", "their", "they", "that"):
            # "Read the file before editing it" names what it points at; "Never edit it by hand" does not.
            if nouns < 2:
                return True
        elif word in _FOREIGN_PRONOUNS or (
            word in lexicon.LEANING_WORDS and word != "one" and f"{word} {following}" not in ("instead of", "such as")
        ):
            return True
        nouns += word not in lexicon.FUNCTION_WORDS
    return False


def is_field(unit: Unit) -> bool:
    """True of "Fix: ..." or "Input: ...", which belongs to the entry before it."""
    if unit.position or not any(token.text in ":：" for token in unit.tokens[1:3]):
        return False
    return not is_emphasis(list(takewhile(lambda token: token.text not in ":：", unit.tokens)))


def is_case(frame: Frame, cover: Statement) -> bool:
    """Whether a rule stated outside the frame binds inside it, and means the same there."""
    if frame.role is Role.GUARD:
        is_precondition = any(token.word.startswith(lexicon.PRECONDITION_STEMS) for token in frame.tokens)
        plain = frame.tokens[0].word in ("if", "when", "whenever", "while", "for", "in") and frame.topic is Topic.NONE
        is_activity = frame.tokens[0].word != "if" and len(frame.tokens) > 1 and frame.tokens[1].word.endswith("ing")
        return plain and (cover.absolute or is_activity) and (cover.negated or not is_precondition)
    if _NO_CASE.search(frame.name):
        return False
    is_stage = frame.scope.title.lower().lstrip("*_ ").startswith(("step", "phase", "stage", *"0123456789"))
    return frame.role is Role.BRANCH and frame.topic in (Topic.NONE, Topic.OUTPUT) and (cover.absolute or not is_stage)
