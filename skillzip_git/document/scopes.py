"""The scope tree: which headings, labels, lead-ins, list items and tags stand over each block."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from skillzip_git.document.blocks import Block, BlockKind, Item


class ScopeKind(Enum):
    ROOT = auto()
    HEADING = auto()
    LABEL = auto()
    LEAD_IN = auto()
    ITEM = auto()
    TAG = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Scope:
    kind: ScopeKind
    title: str
    opener: Block | None
    parent: "Scope | None"
    # Titles from the root down; equal trails in two versions name the same place.
    trail: tuple[str, ...]

    def lineage(self) -> list["Scope"]:
        """This scope and those over it, outermost first, without the root."""
        scopes = []
        scope = self
        while scope.parent:
            scopes.append(scope)
            scope = scope.parent
        return scopes[::-1]


_BOLD_LINE = re.compile(r"(\*\*|__)((?:(?!\1)[^\n]){1,80})(?<![.!。！])\1\s*[:：]?")
_COLON_END = re.compile(r"[:：][*_]*\Z")
_POINTS_AHEAD = re.compile(r"\A\W*(?:if|when|for|in|on|unless|only)\b|\b(?:following|below|these|follows)\b", re.I)
_MAX_TAG_DEPTH = 32


def scope_tree(blocks: list[Block], text: str) -> list[Scope]:
    """The scope that each block stands in. A block that opens a scope stands in its parent."""
    sections = [Scope(ScopeKind.ROOT, "", None, None, ())]
    closers = _paired_tags(blocks)
    # Where each open list item, or None for the top level, sends the blocks and lists that follow.
    inner: dict[int | None, Scope] = {}
    lists: dict[int, Scope] = {}
    scopes = []
    for index, block in enumerate(blocks):
        if block.item is None and not block.quoted and (around := _section(block, sections, closers, text)):
            inner.pop(None, None)
            lists.clear()
            scopes.append(around)
            continue
        owner = block.item.start if block.item else None
        scope = _list_scope(block.item, lists, inner, sections[-1]) if block.item else sections[-1]
        first_in_item = owner is not None and owner not in inner
        home = scope if first_in_item else inner.get(owner, scope)
        scopes.append(home)
        following = blocks[index + 1] if index + 1 < len(blocks) else None
        if first_in_item:
            has_more = following is not None and block.item is not None and following.start < block.item.end
            inner[owner] = _child(home, ScopeKind.ITEM, block.text, block) if has_more else home
        elif owner is None:
            if block.kind is BlockKind.PARAGRAPH and following and _leads_in(block, following):
                scopes[-1] = scope
                inner[None] = _child(scope, ScopeKind.LEAD_IN, block.text, block)
            elif not (following and following.kind is BlockKind.ROW):
                inner.pop(None, None)
        if block.item and following and following.item is None:
            inner.pop(None, None)
    return scopes


def _child(parent: Scope, kind: ScopeKind, title: str, opener: Block) -> Scope:
    return Scope(kind, title, opener, parent, (*parent.trail, title))


def _list_scope(item: Item, lists: dict[int, Scope], inner: dict[int | None, Scope], section: Scope) -> Scope:
    if item.list_start not in lists:
        outer = _list_scope(item.parent, lists, inner, section) if item.parent else section
        lists[item.list_start] = inner.get(item.parent.start if item.parent else None, outer)
    return lists[item.list_start]


def _leads_in(block: Block, following: Block) -> bool:
    return leads_into_a_list(block) if following.item else bool(_COLON_END.search(block.text[-5:]))


def leads_into_a_list(paragraph: Block) -> bool:
    """Whether it would govern a list that came next."""
    return bool(_COLON_END.search(paragraph.text[-5:]) or _POINTS_AHEAD.search(paragraph.text))


def _section(block: Block, sections: list[Scope], closers: dict[int, int], text: str) -> Scope | None:
    """Open or close sections for a top-level block. Returns the block's own scope if it did either."""
    kind = block.kind
    if kind is BlockKind.HEADING:
        while (top := sections[-1]).kind is ScopeKind.LABEL or (top.opener and top.opener.level >= block.level):
            sections.pop()
        opening, title = ScopeKind.HEADING, text[slice(*block.parts[0])]
    elif kind is BlockKind.PARAGRAPH and (label := _BOLD_LINE.fullmatch(block.text)):
        if sections[-1].kind is ScopeKind.LABEL:
            sections.pop()
        opening, title = ScopeKind.LABEL, label[2]
    elif kind is BlockKind.OPEN_TAG and block.start in closers:
        opening, title = ScopeKind.TAG, re.sub(r"(?:</?summary>|[<>_=\"'\s])+", " ", block.text).strip()
    elif kind is BlockKind.CLOSE_TAG and block.start in closers:
        while (opener := sections.pop().opener) and opener.start != closers[block.start]:
            pass
        return sections[-1]
    elif kind is BlockKind.BREAK:
        if sections[-1].kind is ScopeKind.LABEL:
            sections.pop()
        return sections[-1]
    else:
        return None
    sections.append(_child(sections[-1], opening, title, block))
    return sections[-2]


def _paired_tags(blocks: list[Block]) -> dict[int, int]:
    """Maps the start of each opening tag to that of its closing tag, and back."""
    partners = {}
    opened: list[Block] = []
    for block in blocks:
        if block.kind is BlockKind.OPEN_TAG:
            opened = [*opened[-_MAX_TAG_DEPTH:], block]
        elif block.kind is BlockKind.CLOSE_TAG and any(tag.info == block.info for tag in opened):
            while (tag := opened.pop()).info != block.info:
                pass
            partners[tag.start], partners[block.start] = block.start, tag.start
    return partners
