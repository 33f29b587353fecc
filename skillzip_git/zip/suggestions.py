"""Near misses: rules that probably say the same, where no proof allows merging them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from rapidfuzz import fuzz

from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, Finding, UnitType
from skillzip_git.contract.edits.drift import drift
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.words import Kind
from skillzip_git.contract.memory import Version
from skillzip_git.contract.proving.coverage import Relation, relate
from skillzip_git.document.blocks import BlockKind

_NO_RULES = (UnitType.EVIDENCE, UnitType.STEP)
_NOT_A_REPEAT = LOSS_KINDS - {ChangeKind.DROPPED} | {ChangeKind.EDITED}
_LEAST_WORDS = 4
_LEAST_SCORE = 72
_WORDS_SEARCHED = 4
_POSTINGS_READ = 12


def suggestions(version: Version) -> list[Finding]:
    """The likeliest first."""
    contract = contract_of(version.text)
    paragraphs = (block for block in contract.document.blocks if block.kind is BlockKind.PARAGRAPH and not block.quoted)
    units = [unit for block in paragraphs for unit in contract.units_of(block) if _is_statement(unit)]
    found = []
    for _, first, second in sorted(near_misses(units), key=lambda miss: -miss[0]):
        lines = contract.document.line_at(first.start), contract.document.line_at(second.start)
        verb = "may repeat" if relate(first, second) is Relation.UNPROVED else "repeats"
        earlier = "itself" if lines[0] == lines[1] else f"line {lines[0]}"
        message = f"Line {lines[1]} {verb} {earlier}: “{_clip(second.text)}” and “{_clip(first.text)}”"
        found.append(Finding("suggestion", lines, message))
    return found


def _is_statement(unit: Unit) -> bool:
    shown = any(frame.role is Role.EXAMPLE for frame in unit.frames)
    return unit.form is Form.SENTENCE and not shown and len(unit.content) >= _LEAST_WORDS


def near_misses(units: Sequence[Unit]) -> Iterator[tuple[float, Unit, Unit]]:
    """Each unit with the earlier one most like it. Only units that share its rarest words are compared."""
    frequency = Counter(chain.from_iterable(unit.content for unit in units))
    shared = sorted((count, word) for word, count in frequency.items() if count > 1)
    rank = {word: at for at, (_, word) in enumerate(shared)}
    postings: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        rarest = sorted(filter(rank.__contains__, unit.content), key=rank.__getitem__)
        neighbours = dict.fromkeys(
            [other for word in rarest[:_WORDS_SEARCHED] for other in postings[word][-_POSTINGS_READ:]]
        )
        words, least = unit.content, len(unit.content) * 2 / 3
        scored = [
            (score, other)
            for other in neighbours
            if len(other.content & words) >= least
            and _may_overlap(other, unit)
            and (score := fuzz.ratio(sorted(other.content), sorted(unit.content), score_cutoff=_LEAST_SCORE))
        ]
        for score, other in sorted(scored, key=lambda pair: -pair[0])[:2]:
            if _may_agree(other, unit):
                yield score, other, unit
                break
        for word in rarest:
            postings[word].append(unit)


def _may_overlap(first: Unit, second: Unit) -> bool:
    depth = min(len(first.path), len(second.path))
    return first.path[:depth] == second.path[:depth] and first.type not in _NO_RULES and second.type not in _NO_RULES


def _may_agree(first: Unit, second: Unit) -> bool:
    """Rules that differ in a value, a case or their polarity are variants or conflicts, not repeats."""
    values = [{token.word for token in unit.tokens if token.kind is Kind.NUMBER} for unit in (first, second)]
    if values[0] - values[1] and values[1] - values[0]:
        return False
    if first.spelling == second.spelling and first.frames == second.frames:
        return True
    if (there := drift(first, [second], {}).kind) in _NOT_A_REPEAT:
        return False
    back = drift(second, [first], {}).kind
    return back not in _NOT_A_REPEAT and {there, back} != {ChangeKind.DROPPED}


def _clip(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 100 else f"{line[:97]}..."
