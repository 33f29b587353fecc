"""Which of the unit types a piece of a skill is."""

import itertools
import re
from collections.abc import Sequence

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.language.mood import Strength, is_directive, opens_with_verb, stated_strength
from skillzip_git.contract.language.words import Kind, Token, is_english
from skillzip_git.document.blocks import Block
from skillzip_git.document.scopes import ScopeKind

SHELLS = lexicon.words("bash sh shell zsh console powershell pwsh cmd bat fish")
CODE_LAYOUT = lexicon.words("then fi do done else esac end EOF try finally pass")
_COMMENT = re.compile(r"#(?![!\w])|//|/\*|\* |<!--|-- |\"\"\"")
_TEXTS = ("", "text", "markdown", "md")
_CAPTION = re.compile(r"[*_]*[A-Z][a-z]+(?: \w+){0,2}:[*_]*")
_FIRM = re.compile(r"\b(?:never|always|must|do not|don't)\b", re.I)
_ASIDES = re.compile(
    r"(?:for example|for instance|e\.g\.|(?:examples?|why|rationale|reason|problem|symptom|cause|root cause) :|because"
    r"|this skill (?!must|should|requires))"
)
_OUTPUT_VERBS = lexicon.words("return output respond reply emit")
_TOOL_VERBS = lexicon.words("run call invoke execute pass")
_STORY_OPENERS = lexicon.PRONOUNS | lexicon.words("i we our my that there here")
_PAST = lexicon.words("was were had did once ago began led caused happened originally previously")
_RESTRICTIONS = lexicon.words("only exactly most least maximum minimum limit default defaults")


def is_illustration(frames: Sequence[Frame]) -> bool:
    return any(frame.role in (Role.EXAMPLE, Role.BACKGROUND) for frame in frames)


def is_step(block: Block, frames: Sequence[Frame]) -> bool:
    """True of an item in a list whose order matters."""
    if block.item is None or is_illustration(frames):
        return False
    if block.item.number is None:
        return bool(frames) and frames[-1].topic is Topic.STEPS
    heading = frames[-1] if frames else None
    lists_rules = (
        heading
        and heading.role in (Role.NEUTRAL, Role.NEGATIVE)
        and re.search(r"rule|tip|lesson|principle|guideline|practice|note|mistake|antipattern|constraint", heading.name)
    )
    return not lists_rules and not (heading and heading.topic is Topic.INTERFACE)


def code_type(line: str, block: Block, frames: Sequence[Frame]) -> UnitType:
    if any(frame.role is Role.EXAMPLE for frame in frames) or (block.info in _TEXTS and _CAPTION.fullmatch(line)):
        return UnitType.EVIDENCE
    if _COMMENT.match(line) and block.info not in ("markdown", "md"):
        return UnitType.RULE if _FIRM.search(line) else UnitType.EVIDENCE
    return UnitType.OUTPUT if any(frame.topic is Topic.OUTPUT for frame in frames) else UnitType.TOOL


def row_type(tokens: Sequence[Token], frames: Sequence[Frame]) -> UnitType:
    is_placeholder = [token.word for token in tokens[:4]] == ["n", "/", "a", "|"]
    if is_placeholder or (is_illustration(frames) and stated_strength(tokens) is not Strength.MUST):
        return UnitType.EVIDENCE
    return UnitType.OUTPUT if any(frame.topic is Topic.OUTPUT for frame in frames) else UnitType.RESIDUAL


def sentence_type(tokens: Sequence[Token], block: Block, frames: Sequence[Frame], position: int) -> UnitType:
    english = is_english(tokens)
    directive = english and is_directive(tokens)
    if _is_evidence(tokens, block, frames, position, english, directive):
        return UnitType.EVIDENCE
    topics = {frame.topic for frame in frames}
    if Topic.INTERFACE in topics:
        return UnitType.INTERFACE
    if position == 0 and is_step(block, frames):
        return UnitType.STEP
    if Topic.OUTPUT in topics or tokens[0].word in _OUTPUT_VERBS:
        return UnitType.OUTPUT
    if not directive:
        return UnitType.RESIDUAL
    runs_code = any(verb.word in _TOOL_VERBS and code.kind is Kind.LITERAL for verb, code in itertools.pairwise(tokens))
    return UnitType.TOOL if runs_code else UnitType.RULE


def _is_evidence(
    tokens: Sequence[Token], block: Block, frames: Sequence[Frame], position: int, english: bool, directive: bool
) -> bool:
    """Examples, reasons and stories. When in doubt it is not, since evidence may leave without approval."""

    def is_firm() -> bool:
        return stated_strength(tokens) is Strength.MUST

    if example := next((frame for frame in frames if frame.role is Role.EXAMPLE), None):
        # Authors append rules to the last section of a file, whatever it is called.
        appended = example.scope.kind is ScopeKind.HEADING and example is frames[-1] and not block.quoted
        labelled = any(token.text == ":" for token in tokens[:4])
        return not (appended and not labelled and (is_firm() or (directive and opens_with_verb(tokens))))
    if _ASIDES.match(" ".join(token.word for token in tokens[:4]) + " ") and not is_firm():
        return True
    # Under "Background", "Review loops add cost" is likelier than an order to review loops.
    is_subject = len(tokens) > 2 and tokens[1].word.endswith("s") and tokens[1].word not in lexicon.FUNCTION_WORDS
    if directive and not (is_illustration(frames) and is_subject and not stated_strength(tokens)):
        return False
    if is_illustration(frames):
        return english or not re.search("必须|必須|禁止|不要|不得|必ず|반드시|금지|asla|zorunlu", block.text)
    if not english or (position == 0 and block.item):
        return False
    # What is left is a plain statement. It explains unless it names a value, a condition or a limit.
    words = {token.word for token in tokens}
    exact = any(token.kind in (Kind.LITERAL, Kind.NUMBER) for token in tokens)
    if exact or tokens[0].word in lexicon.CONDITIONS or tokens[0].word in lexicon.NEGATORS or words & _RESTRICTIONS:
        return False
    if any(frame.topic in (Topic.OUTPUT, Topic.INTERFACE) for frame in frames):
        return False
    # A section's own statement of fact may be all that it requires. A story or a comment on the sentence before is not.
    in_section = any(frame.scope.opener and frame.scope.opener.level != 1 for frame in frames)
    is_story = tokens[0].word in _STORY_OPENERS or not _PAST.isdisjoint(words)
    return position > 0 or is_story or (not in_section and lexicon.NEGATORS.isdisjoint(words))
