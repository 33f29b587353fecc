"""The host's guard: what a judged edit must carry over, whatever any model says.

It finds every negation, modality, number, unit, operator and literal on both sides, each among the same
neighbours. What the other words mean is for the verifying call to judge.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.drift import drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.judging.polarity import polarity_faults
from skillzip_git.contract.judging.values import value_faults
from skillzip_git.contract.judging.wording import Wording
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.mood import Strength, is_directive, stated_strength
from skillzip_git.contract.language.words import Kind, Token, content, is_english, tokenize

LONGEST = 12_000
# Links, code spans, math, comments, placeholders, file mentions and tags, which stay as they are spelled.
_VERBATIM = re.compile(
    r"!?(?P<ticks>`++).+?(?P=ticks)|!?\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])|\[\^\w+\]|<!--.*?-->"
    r"|\$\$.+?\$\$|\$[^\s$\d][^$]{0,80}?(?<!\s)\$|\$\{?\w+\}?|\{\{.*?\}\}|(?<!\S)@[\w./-]*\w"
    r"|</?(?!br\b)[A-Za-z][^<>]{0,80}>|\bultrathink\b"
)
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”')
_SINGLE_QUOTATION = re.compile(r"(?<![\w`])'([^'`\s][^'`]{0,80})'(?![\w`])")
_EXCEPTIONS = lexicon.words("unless except excepting until only")
_TURNS = (ChangeKind.REVERSED, ChangeKind.WEAKENED, ChangeKind.REORDERED)


@lru_cache(maxsize=1024)
def objection(before: tuple[str, ...], after: str) -> str:
    """Why `after` may not stand for the passages `before`, or nothing if the host finds no fault."""
    if max(sum(map(len, before)), len(after)) > LONGEST:
        return f"is longer than the {LONGEST} characters that one edit may span"
    old, new = Wording(before), Wording([after])
    if not old.words or not new.words:
        return "leaves nothing in its place"
    if len(old.words) > 5 and not is_english([word.token for word in old.words]):
        return "is not in English, the only language that the guard reads"
    faults = (
        _verbatim(" ".join(" ".join(before).split()), " ".join(after.split())),
        value_faults(old, new),
        polarity_faults(old, new),
        _hedges(old, new, "drops"),
        _hedges(new, old, "adds"),
        _drifts(before, after),
        _substance(old, new),
    )
    return next((fault for found in faults for fault in found), "")


def scope_objection(source: str, frames: Sequence[Frame], home: Sequence[Frame], after: str) -> str:
    """Why a passage under `frames` may not be merged into one under `home`. Plain headings are the verifier's."""
    ours, theirs = ({frame.name for frame in each} for each in (frames, home))
    plain = (Role.NEUTRAL, Role.BRANCH)
    for frame in home:
        if frame.name not in ours and frame.role not in plain:
            return f"moves a statement under “{frame.name}”"
    for frame in frames:
        if frame.name in theirs or frame.role in (*plain, Role.BACKGROUND):
            continue
        says_it_itself = frame.role is Role.NEGATIVE and Wording([source]).negations
        carried = frame.role in (Role.GUARD, Role.INTRO) and frame.content <= content(tokenize(after))
        if not says_it_itself and not carried:
            return f"takes a statement out from under “{frame.name}”"
    return ""


def _verbatim(before: str, after: str) -> Iterator[str]:
    for one, other, verb in ((before, after, "drops"), (after, before, "adds")):
        for match in _VERBATIM.finditer(one):
            if match[0] not in other:
                yield f"{verb} {match[0]}"
        for match in _QUOTATION.finditer(_VERBATIM.sub(lambda code: code[0].replace('"', "'"), one)):
            quoted = (match[1] or match[2]).rstrip(".,;")
            if quoted not in other.replace('"', "'"):
                yield f"{verb} the quotation “{quoted}”"
        for match in _SINGLE_QUOTATION.finditer(one):
            if match[1].rstrip(".,;") not in other:
                yield f"{verb} the quotation “{match[1]}”"


def _hedges(one: Wording, other: Wording, verb: str) -> Iterator[str]:
    for clause, words in one.clauses.items():
        # "Avoid X" may become "no X", and the check of polarity follows it there. "To avoid X" gives a reason.
        avoid_hedges = verb == "adds" and ("to", "avoid") not in pairwise(token.word for token in clause.tokens)
        strength = stated_strength([token for token in clause.tokens if avoid_hedges or token.word != "avoid"])
        if [token.word for token in clause.tokens] == ["more", "generally"]:
            continue
        # A hedge reaches over a list: "A may be here, B there".
        places = {word.sentence for word in other.words if word.is_content and word.name in clause.content}
        kin = [
            each
            for each, theirs in other.clauses.items()
            if _topic(each) & _topic(clause)
            or len(clause.content) < 2
            or (verb == "drops" and theirs[0].sentence in places and strength is Strength.MAY)
        ]
        if strength in (Strength.MAY, Strength.SHOULD) and not any(_is_hedged(each.tokens, strength) for each in kin):
            yield f"{verb} the “{strength.name.lower()}” of “{one.quote(words[0])}”"
        has_exception = any(token.word in _EXCEPTIONS for each in kin for token in each.tokens)
        if clause.guard in ("unless", "except") and not has_exception:
            yield f"{verb} the exception “{one.quote(words[0])}”"


@lru_cache(maxsize=1024)
def _topic(clause: Clause) -> frozenset[str]:
    """With the parts of compounds, so that "fixed-size pages" and "fixed sizes" are about one thing."""
    compounds = (token.text for token in clause.tokens if token.kind is Kind.WORD and "-" in token.text)
    return clause.content | content(tokenize(" ".join(compounds).replace("-", " ")))


def _drifts(before: Sequence[str], after: str) -> Iterator[str]:
    """A sentence that keeps nearly all its words answers to the gate's own tests, as an author's edit would."""
    written = Contract(after).units
    for unit in (unit for passage in before for unit in Contract(passage).units):
        close = [other for other in written if len(other.content ^ unit.content) <= 1]
        drifts = [drift(unit, [other], {}) for other in close]
        if drifts and all(each.kind in _TURNS for each in drifts):
            yield f"changes the sense: {drifts[0].detail}"


def _is_hedged(tokens: Sequence[Token], strength: Strength) -> bool:
    other_forms = ("can",) if strength is Strength.MAY else ("avoids", "avoiding")
    return any(token.word in other_forms for token in tokens) or stated_strength(tokens) is strength


def _substance(old: Wording, new: Wording) -> Iterator[str]:
    for tokens in old.sentences:
        words = content(tokens)
        if is_directive(tokens) and len(words & new.content) * 4 < len(words):
            yield f"keeps next to nothing of “{' '.join(token.text for token in tokens[:8])}”"
    for tokens in new.sentences:
        words = content(tokens)
        if len(words & old.content) * 3 < len(words):
            yield f"adds “{' '.join(token.text for token in tokens[:8])}”"
