"""What a scope means for the text inside it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import Kind, Token, content, tokenize
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.scopes import Scope, ScopeKind


class Role(Enum):
    NEUTRAL = auto()  # "Rules", "Lessons learned": adds nothing to its parent.
    BRANCH = auto()
    GUARD = auto()  # "If the build fails:"
    NEGATIVE = auto()  # "Don't", "Anti-patterns"
    OPTIONAL = auto()  # "Optional", "You may:"
    VOID = auto()  # "Deprecated", "Rules that no longer apply"
    EXAMPLE = auto()
    BACKGROUND = auto()
    INTRO = auto()  # Any other lead-in or parent item.


class Topic(Enum):
    NONE = auto()
    INTERFACE = auto()
    STEPS = auto()
    OUTPUT = auto()
    # Its entries are mentioned, not commanded: symptoms, options, questions.
    CATALOGUE = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    scope: Scope
    role: Role
    topic: Topic
    # The title without numbering, markup or case.
    name: str
    tokens: tuple[Token, ...]
    content: frozenset[str]


NEUTRAL_WORDS = lexicon.words("""
rule rules tip tips lesson lessons learned learnt learning learnings note notes general guideline guidelines guidance
additional key important core best practice practices principle principles new more other others misc miscellaneous
instruction instructions requirement requirements constraint constraints reminder reminders remember hard strategy
strategies and the from of further extra global common basic ground golden critical essential main advice conventions
insight insights heuristics takeaways round iteration iter epoch update updates addendum & our to follow policy
restrictions guardrails
""")
_COUNTED = lexicon.words("round iteration iter epoch update lesson rule tip note")
_NEUTRAL_ELSEWHERE = lexicon.words(
    "规则 規則 注意事项 注意事項 提示 经验教训 ルール ヒント 규칙 팁 kurallar ipuçları notlar"
)
_NUMBERING = re.compile(r"\A(?:(?:step|phase|part|stage) )?\d[\d.]*[a-z]? (?:[:.)—–-] )?")
_ROLE_TITLES = {
    Role.VOID: (
        r"\b(?:no longer|obsolete|superseded|retired|outdated|not apply|not follow)\b"
        r"|^(?:deprecated|ignored?|disabled|removed|archived|old|former|legacy)"
        r"(?: (?:rules?|guidelines|instructions|steps|these|the following))*$"
        r"|\b(?:rules?|guidelines|instructions|steps|workflow) (?:deprecated|to ignore)$"
    ),
    Role.NEGATIVE: (
        r"^(?:(?:you|what|things|rules) )?(?:(?:must|should|do|to) )?(?:never|not|avoid|don'ts)"
        r"(?: (?:to )?do)?(?: (?:any of )?(?:the following|these|this)(?: things)?)?$|\bantipatterns?\b|\bto avoid$"
        r"|^(?:forbidden|prohibited|banned|not allowed|bad|wrong|incorrect)(?: \w+)?$|^(?:common )?mistakes$"
        r"|^(?:when not to|do not use (?:this skill )?(?:when|for|if))\b|^(?:禁 止|不 要|反 模 式|금 지)(?: \w){0,2}$"
    ),
    Role.OPTIONAL: (
        r"^(?:optional(?:ly)?(?: \w+)?|you (?:may|can|could)(?: also)?|consider|nice to have|suggestions)$| optional$"
    ),
    Role.EXAMPLE: (
        r"^(?:\w+ ){0,2}(?:examples?|samples?)$|^(?:for example|for instance|e\.g\.|examples?)\b"
        r"|示 例|例 子|예 시|\börnek"
    ),
    Role.BACKGROUND: (
        r"^(?:background|history|changelog|change log|version history|motivation|rationale|why|about|overview"
        r"|root cause|pairs with|called by"
        r"|introduction|advantages|benefits|philosophy|credits|acknowledge?ments|see also|further reading|related"
        r"|references$|verified on|realworld impact|origin|背 景|概 述|概 要|개 요|배 경|genel bakış)\b"
    ),
}
_TOPIC_TITLES = {
    Topic.INTERFACE: (
        r"^(?:when (?:not )?to (?:use|activate|apply|invoke)"
        r"|trigger(?:s| phrases| words)?$|use (?:this skill )?when|activation$)"
    ),
    Topic.OUTPUT: (
        r"^(?:(?:expected|final|required) )?(?:outputs?|response|return value|deliverables?)"
        r"(?: (?:format|contract|schema|fields))?$"
    ),
    Topic.STEPS: r"^(?:the )?(?:\w+ )?(?:workflow|procedure|steps|process)$|\bin (?:this )?order$",
    Topic.CATALOGUE: (
        r"\b(?:not|never|avoid|no|pitfalls?|mistakes?|flags|gotchas|failed|options?|alternatives?|approaches|choose"
        r"|pick|(?:one|any) of|either|questions|symptoms|signs|smells|checklist|template|prompt|rationalizations"
        r"|excuses|exceptions?|overrides?)\b"
    ),
}
_ROLES = [(role, re.compile(pattern)) for role, pattern in _ROLE_TITLES.items()]
_TOPICS = [(topic, re.compile(pattern)) for topic, pattern in _TOPIC_TITLES.items()]
_GUARD_OPENERS = lexicon.CONDITIONS | lexicon.words("for in on only during otherwise")


def frame_of(scope: Scope, is_title: bool) -> Frame:
    tokens = tokenize(scope.title)
    spelled = " ".join(token.word.lower() for token in tokens)
    words = _NUMBERING.sub("", spelled + " ").split() or spelled.split()
    name = " ".join(word for word in words if any(map(str.isalnum, word)) or word in ("<", ">", "<=", ">=", "+", "#"))
    topic = next((topic for topic, pattern in _TOPICS if pattern.search(name)), Topic.NONE)
    return Frame(scope, _role(scope, tokens, name, topic, is_title), topic, name, tokens, content(tokens))


def _role(scope: Scope, tokens: tuple[Token, ...], name: str, topic: Topic, is_title: bool) -> Role:
    is_sentence = scope.kind in (ScopeKind.LEAD_IN, ScopeKind.ITEM)
    words = name.split()
    if says_nothing(tokens):
        return Role.NEUTRAL
    for role, pattern in _ROLES:
        # A long sentence or a skill's title may well mention history or examples without being about them.
        may_mention = (is_sentence and len(words) > 6 and role is not Role.EXAMPLE) or (
            is_title and role is not Role.NEGATIVE
        )
        if not may_mention and pattern.search(name):
            return role
    if is_title:
        return Role.NEUTRAL
    if (
        is_sentence
        and scope.opener
        and scope.opener.kind is BlockKind.PARAGRAPH
        and name.endswith(("for example", "e.g."))
    ):
        return Role.EXAMPLE
    if (
        words
        and words[0] in _GUARD_OPENERS
        and topic is not Topic.INTERFACE
        and (scope.kind is not ScopeKind.ITEM or scope.title.rstrip("*_").endswith(":"))
    ):
        return Role.GUARD
    return Role.INTRO if is_sentence else Role.BRANCH


def says_nothing(tokens: tuple[Token, ...]) -> bool:
    """True of a title or label such as "Key rules", "Round 7" or "Lessons (2026-03-01)"."""
    words = [token.word for token in tokens if token.kind not in (Kind.PAUSE, Kind.SYMBOL, Kind.NUMBER)]
    numbers = sum(token.kind is Kind.NUMBER for token in tokens[1:])
    if "".join(words) in _NEUTRAL_ELSEWHERE:
        return True
    return bool(words) and NEUTRAL_WORDS.issuperset(words) and (numbers in (0, 3) or not _COUNTED.isdisjoint(words))
