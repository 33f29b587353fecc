"""A skill as the passages that a model may cite: paragraphs, list items and the entries of a playbook."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypeVar

from skillzip_git.contract.extraction.classify import is_step
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.judging.guard import LONGEST
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.memory import Version
from skillzip_git.document.blocks import ENTRY_PREFIX, Block, BlockKind
from skillzip_git.document.scopes import ScopeKind
from skillzip_git.zip.advice.protocols import Shown
from skillzip_git.zip.tokens import count_tokens

Item = TypeVar("Item")

_ENTRY = re.compile(rf"(?<=\n)(?={ENTRY_PREFIX.pattern})")
# Comments, commands that run on loading, display math, link definitions, struck text, and code without a fence.
_HANDS_OFF = re.compile(
    r"<!--|!`|\$\$|~~|\A\[[^\]]+\]:|\A# |^\s*(?:\||[\w.\[\]]+ [+-]?= |(?:def|for|if|while|try|import|from)\b.*:\s*$)",
    re.M,
)
_BREAK = re.compile(r"<br ?/?>")
_LEANING = lexicon.LEANING_WORDS - lexicon.words("first there one")
_CONTEXT_CHARACTERS = 160
_TOKENS_PER_ITEM = 16


@dataclass(frozen=True, eq=False)
class Passage:
    id: str
    block: Block
    start: int
    end: int
    text: str
    units: tuple[Unit, ...]
    scope: tuple[str, ...]
    # A step, a lead-in, or what its neighbour leans on: it may be reworded, but not taken from its place.
    pinned: bool
    # Locked, or the result of a judged edit. Rewording a rewording would let the sense wander.
    frozen: bool

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset().union(*(unit.content for unit in self.units))

    @property
    def shown(self) -> Shown:
        notes = (
            "numbered" * bool(self.block.item and self.block.item.number is not None),
            "fixed wording" * self.frozen,
            "stays in place" * (self.pinned or self.frozen),
        )
        return Shown(self.id, " > ".join(self.scope), one_line(self.text), ", ".join(filter(None, notes)))


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def passages_of(version: Version) -> list[Passage]:
    contract = contract_of(version.text)
    memory = version.memory
    frozen = {lock.unit for lock in memory.locks} | {key for record in memory.judged for key in record.keys}
    found: list[Passage] = []
    blocks = contract.document.blocks
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        for units in _entries(contract, block):
            start, end = units[0].start, units[-1].end
            text = version.text[start:end].replace("\r\n", "\n")
            is_plain = len(text) < LONGEST and not _HANDS_OFF.search(text)
            if is_plain:
                pinned = _is_pinned(contract, units, following)
                is_frozen = any(unit.key in frozen for unit in units)
                scope = contract.excerpt(units).scope
                found.append(Passage(f"p{len(found) + 1}", block, start, end, text, units, scope, pinned, is_frozen))
    return found


def is_prose(block: Block) -> bool:
    """A stray `<br>` line makes the text after it an HTML block."""
    return block.kind is BlockKind.PARAGRAPH or (block.kind is BlockKind.HTML and "<" not in _BREAK.sub("", block.text))


def _entries(contract: Contract, block: Block) -> Iterator[tuple[Unit, ...]]:
    """The units of a paragraph, or of each entry where one paragraph holds many."""
    if not is_prose(block) or block.quoted:
        return
    units = contract.units_of(block)
    if not units or any(frame.role is Role.EXAMPLE for frame in units[0].frames):
        return
    edges = [block.start, *(block.start + entry.start() for entry in _ENTRY.finditer(block.text)), block.end]
    text = contract.document.text
    remaining = iter(units)
    unit = next(remaining, None)
    for start, end in pairwise(edges):
        inside = []
        while unit and unit.start < end:
            inside.append(unit)
            unit = next(remaining, None)
        if inside and inside[-1].end <= end and not _BREAK.sub("", text[inside[-1].end : end]).strip():
            before = text[start : inside[0].start]
            if not _BREAK.sub("", before).strip() or ENTRY_PREFIX.fullmatch(before):
                yield tuple(inside)


def _is_pinned(contract: Contract, units: Sequence[Unit], following: Block | None) -> bool:
    block = units[0].block
    opened = contract.frame_opened_by(block)
    introduces = following is not None and following.kind in (BlockKind.CODE, BlockKind.TABLE_HEAD)
    is_last = units[-1] is contract.units_of(block)[-1]
    neighbours = [units[0], *(contract.units_of(following)[:1] if following and is_last else ())]
    leaned_on = any(token.word in _LEANING for unit in neighbours for token in unit.tokens[:2])
    is_ticked = bool(re.match(r"\[[ xX]\]", block.text))
    has_step = is_step(block, units[0].frames)
    return bool(opened) or has_step or is_ticked or leaned_on or (introduces and is_last)


def with_context(version: Version, passages: Sequence[Passage]) -> list[Shown]:
    """The passages in order, with a glimpse of the code, tables and quotations between them."""
    document = contract_of(version.text).document
    cited = {passage.block.start for passage in passages}
    entries = [(passage.start, passage.shown) for passage in passages]
    others = (block for block in document.blocks if block.kind not in (BlockKind.HEADING, BlockKind.ROW))
    for block in others:
        if block.start not in cited and block.kind not in (BlockKind.BREAK, BlockKind.FRONT_MATTER):
            under = " > ".join(" ".join(title.split()) for title in document.scope_of(block).trail)
            entries.append((block.start, Shown("", under, block.text[:_CONTEXT_CHARACTERS].replace("\r", ""))))
    return [shown for _, shown in sorted(entries, key=lambda entry: entry[0])]


def by_scope(shown: Sequence[Shown], room: int) -> list[tuple[Shown, ...]]:
    """Parts that fit `room`. A scope is split only if it does not fit alone."""
    scopes = [list(group) for _, group in groupby(shown, lambda each: each.under)]
    pieces = [piece for scope in scopes for piece in batches(scope, size_of, room)]
    parts = batches(pieces, lambda piece: sum(map(size_of, piece)), room)
    joined = (tuple(each for piece in part for each in piece) for part in parts)
    return [part for part in joined if any(each.id for each in part)]


def size_of(shown: Shown) -> int:
    return count_tokens(f"{shown.under} {shown.text}") + _TOKENS_PER_ITEM


def batches(items: Iterable[Item], size: Callable[[Item], int], room: int) -> list[tuple[Item, ...]]:
    """Consecutive items that fit `room` together. One that does not fit alone is left out."""
    found: list[list[Item]] = []
    used = room
    for item in items:
        if (needed := size(item)) > room:
            continue
        if used + needed > room:
            found.append([])
            used = 0
        found[-1].append(item)
        used += needed
    return [tuple(batch) for batch in found]


def is_under_lead_in(passage: Passage, home: Passage) -> bool:
    """Whether taking the passage to `home` would take it from a lead-in or a parent item."""
    theirs = {frame.scope for frame in home.units[0].frames}
    scopes = (frame.scope for frame in passage.units[0].frames)
    return any(
        scope.kind in (ScopeKind.LEAD_IN, ScopeKind.ITEM, ScopeKind.TAG) for scope in scopes if scope not in theirs
    )
