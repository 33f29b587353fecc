"""A unit as clauses, each with its own polarity, modality and role."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.language.mood import Strength, is_directive, opens_with_verb, stated_strength
from skillzip_git.contract.language.words import Kind, Token, content


class Clause(NamedTuple):
    tokens: tuple[Token, ...]
    content: frozenset[str]
    # None where a neighbour's "not" may or may not reach it.
    negated: bool | None
    strength: Strength
    # The word that makes it a condition.
    guard: str
    # A reason, a label or an example: it explains and does not require.
    aside: bool


_REASONS = lexicon.words("because since so which e.g. i.e. like otherwise")
_CONTRASTS = lexicon.words("instead rather without")
_OPENERS = lexicon.CONDITIONS | _REASONS | _CONTRASTS
_JOINTS = lexicon.words("and but or then")
_PLACES = lexicon.words("for in on during")
_NO_CONDITIONS = lexicon.phrases("in order to, in short, in addition, in particular, in other words, for clarity")
_NOT_NEGATIONS = lexicon.phrases(
    "no more, no less, no fewer, no later, no matter, not more, not only, not just, not forget, never forget"
)
_FOREIGN_NEGATION = re.compile(
    "不要|不得|不能|不可|不应|不應|不准|不许|勿|禁止|严禁|嚴禁|绝不|絕不|(?<![区分特识类级个性差判告])别|避免"
    "|ない|ません|べからず|않|금지|마세요|마십시오|말것|안됩|안된"
    r"|\b(?:asla|değil|yasak)|\wm[ae](?:y[ıi]n(?:[ıi]z)?|z|m[ae]l[ıi]\w*)\b"
)
_FOREIGN_HEDGE = re.compile(
    "可以|尽量|盡量|建议|建議|最好|可选|できれば|なるべく|てもよい|推奨"
    r"|가능하면|도됩니다|권장|mümkünse|\w[ae]bilir\w*"
)


def clauses_of(tokens: Sequence[Token], frames: Sequence[Frame]) -> list[Clause]:
    inherited, floor = inherited_sign(frames)
    directive = is_directive(tokens)
    clauses: list[Clause] = []
    for piece, before, after, bracketed in _pieces(tokens):
        first = piece[0].word
        previous = clauses[-1] if clauses else None
        opens = not previous or (previous.aside and before == ":")
        is_idiom = first in _PLACES and " ".join(token.word for token in piece[:3]) in _NO_CONDITIONS
        is_place = opens and first in _PLACES and after in (",", ":") and not is_idiom
        guard = first if first in lexicon.CONDITIONS or is_place else ""
        negated: bool | None = is_negated(piece) != (guard in ("unless", "except"))
        ordered = not guard and is_directive(piece)
        continues = previous is not None and before in (",", "") and not guard and first not in _OPENERS
        if continues and previous and not negated and previous.negated is not False and not previous.guard:
            negated = None
        elif not negated and not guard and inherited is not False:
            negated = inherited if opens else None
        strength = stated_strength(piece) or _foreign_strength(piece)
        if not strength and not guard and (ordered or (directive and continues) or floor < Strength.MUST):
            strength = (
                previous.strength if continues and previous and previous.strength and not previous.guard else floor
            )
        is_label = not previous and after in (":", "—") and len(piece) < 7 and not guard and not is_negated(piece)
        is_example = [token.word for token in piece[:2]] in (["such", "as"], ["for", "example"])
        explains = is_idiom or is_example or first in _REASONS
        trailing = (
            previous is not None
            and not ordered
            and not guard
            and directive
            and (
                (
                    before in ("—", "–", "--", "-", ";")
                    or (before == ":" and any(token.word in lexicon.COPULAS for token in piece))
                )
                and any(clause.strength for clause in clauses)
            )
        )
        aside = (
            is_label
            or explains
            or trailing
            or (bracketed and not ordered and not guard)
            or bool(
                continues and previous and previous.aside and not previous.guard and not (ordered and before == ",")
            )
        )
        clauses.append(Clause(piece, content(piece), negated, strength, guard, aside))
    return clauses


def inherited_sign(frames: Sequence[Frame]) -> tuple[bool | None, Strength]:
    """The polarity and modality that headings and lead-ins give to a bare entry."""
    negated: bool | None = False
    strength = Strength.MUST
    for frame in frames:
        if frame.role is Role.NEGATIVE:
            negated = True
        elif (frame.topic is Topic.CATALOGUE and "checklist" not in frame.name) or negated:
            negated = None
        if frame.role is Role.OPTIONAL:
            strength = Strength.MAY
        elif [token.word for token in frame.tokens[:2]] == ["you", "should"]:
            strength = min(strength, Strength.SHOULD)
    return negated, strength


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[tuple[Token, ...], str, str, bool]]:
    """Each clause, the punctuation before and after it, and whether it is in brackets."""
    start = depth = 0
    before = ""
    for at, token in enumerate(tokens):
        if token.kind is Kind.PAUSE:
            if start < at:
                yield tuple(tokens[start:at]), before, token.text, depth > 0
            depth = max(depth + (token.text in "(（") - (token.text in ")）"), 0)
            start, before = at + 1, token.text
        elif at > start and token.kind is Kind.WORD and _opens_clause(tokens, at):
            yield tuple(tokens[start:at]), before, "", depth > 0
            start, before = at, ""
    if start < len(tokens):
        yield tuple(tokens[start:]), before, "", depth > 0


def _opens_clause(tokens: Sequence[Token], at: int) -> bool:
    word, rest = tokens[at].word, tokens[at + 1 : at + 5]
    if word in _JOINTS:
        return bool(rest) and (
            rest[0].word in lexicon.NEGATORS or (word != "or" and opens_with_verb(rest) and len(rest) > 1)
        )
    following = rest[0].word if rest else ""
    if word in ("instead", "such", "to"):
        return (word, following) in (("instead", "of"), ("such", "as"), ("to", "avoid"), ("to", "prevent"))
    return word in _OPENERS and bool(rest) and tokens[at - 1].word not in lexicon.CONDITIONS


def is_negated(piece: Sequence[Token]) -> bool:
    # A capital in mid-sentence starts a name, as in the "Not planned" column.
    words = [
        token.word if token.kind is Kind.WORD and not (at and token.text.istitle()) else ""
        for at, token in enumerate(piece)
    ]
    if words[0] in _CONTRASTS and words[1:2] != [] and (words[0] != "instead" or words[1] == "of"):
        return True
    if any(
        word in lexicon.NEGATORS and f"{word} {following}" not in _NOT_NEGATIONS
        for word, following in zip(words, [*words[1:], ""], strict=True)
    ):
        return True
    return bool(_FOREIGN_NEGATION.search(foreign_text(piece)))


def _foreign_strength(piece: Sequence[Token]) -> Strength:
    text = foreign_text(piece)
    return (
        Strength.NONE
        if not text
        else Strength.SHOULD
        if _FOREIGN_HEDGE.search(text.replace("不可以", ""))
        else Strength.MUST
    )


def foreign_text(piece: Sequence[Token]) -> str:
    word_kinds = Kind.WORD, Kind.GLYPH
    words = [token for token in piece if token.kind in word_kinds]
    if all(word.isascii() and word != "asla" for _, _, word in words):
        return ""
    return "".join(word if kind is Kind.GLYPH else f" {word} " for kind, _, word in words)
