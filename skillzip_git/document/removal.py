"""Cutting text out of a document the way its author would: no empty bullets, headings or gaps stay behind."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from skillzip_git.document.blocks import ENTRY_PREFIX, Block, BlockKind, Item, Span
from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.scopes import Scope, ScopeKind

_NUMBER = re.compile(r"\s*(\d+)[.)]")
_LEADING_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)+")


def without_spans(document: Document, spans: Iterable[Span], may_go: Callable[[Scope], bool] = lambda _: True) -> str:
    return apply_edits(document.text, removal_edits(document, spans, may_go))


def removal_edits(document: Document, spans: Iterable[Span], may_go: Callable[[Scope], bool]) -> list[Edit]:
    """Each span lies within one block. A heading or lead-in left with nothing under it goes too, if it `may_go`."""
    by_block: dict[int, list[Span]] = defaultdict(list)
    for span in sorted(spans):
        by_block[document.index_at(span[0])].append(span)
    edits = []
    gone = set()
    for index, cuts in by_block.items():
        block = document.blocks[index]
        inside = list(_sentence_edits(document.text, block, cuts))
        rest = apply_edits(block.text, (Edit(edit.start - block.start, edit.end - block.start) for edit in inside))
        if not rest.strip() or ENTRY_PREFIX.fullmatch(f"{rest.strip()} "):
            gone.add(index)
        else:
            edits += inside
    gone |= _emptied_openers(document, gone, may_go)
    shortened = {item.list_start for index in gone if (item := document.blocks[index].item)}
    return [*edits, *_line_edits(document, sorted(gone)), *renumbering(document, shortened, gone)]


def _sentence_edits(text: str, block: Block, cuts: list[Span]) -> Iterator[Edit]:
    merged: list[Span] = []
    for start, end in cuts:
        if merged and not text[merged[-1][1] : start].strip():
            start = merged.pop()[0]
        merged.append((start, end))
    for start, end in merged:
        before, after = text[block.start : start], text[end : block.end]
        space_before, space_after = len(before) - len(before.rstrip()), len(after) - len(after.lstrip())
        # Of the two gaps around the cut, a line break is the one to keep.
        keeps_break = "\n" in text[start - space_before : start] and "\n" not in text[end : end + space_after]
        if after and (not before or keeps_break):
            yield Edit(start, end + space_after)
        else:
            yield Edit(start - space_before, end)


def _emptied_openers(document: Document, gone: set[int], may_go: Callable[[Scope], bool]) -> set[int]:
    openers: set[int] = set()
    touched = {document.scopes[index] for index in gone}
    occupied: set[Scope] = set()
    in_region = {document.scopes[max(document.index_at(start), 0)] for start, _ in document.regions}
    opened = {scope.opener.start: scope for inner in touched for scope in inner.lineage() if scope.opener}
    before_region = {document.index_at(start) for start, _ in document.regions}
    for index in reversed(range(len(document.blocks))):
        block, scope = document.blocks[index], opened.get(document.blocks[index].start)
        removable = (
            scope
            and scope not in occupied
            and scope not in in_region
            and scope.kind is not ScopeKind.TAG
            and index not in before_region
        )
        if scope and removable and may_go(scope):
            openers.add(index)
        elif index not in gone and block.kind is not BlockKind.BREAK:
            occupied.add(document.scopes[index])
    return openers - gone


def _line_edits(document: Document, gone: list[int]) -> Iterator[Edit]:
    text = document.text
    ranges: list[Span] = []
    for index in gone:
        block = document.blocks[index]
        start, end = document.line_start(block.start), document.next_line_start(max(block.end - 1, block.start))
        if ranges and not text[ranges[-1][1] : start].strip():
            start = ranges.pop()[0]
        ranges.append((start, end))
    for start, end in ranges:
        previous = document.line_start(start - 1) if start > 1 else start
        blank_before = not text[previous:start].strip()
        blank_after = _LEADING_BLANK_LINES.match(text, end)
        if end == len(text) or (blank_after and blank_after.end() == len(text)):
            # At the end of the file, the text that stays ends as the file did.
            yield (
                Edit(len(text[:start].rstrip()), len(text.rstrip()))
                if text[:start].strip("\ufeff \r\n")
                else Edit(start, end)
            )
        else:
            yield Edit(start, blank_after.end() if blank_before and blank_after else end)


def renumbering(document: Document, list_starts: Collection[int], gone: Collection[int] = ()) -> Iterator[Edit]:
    """Numbers the items of some lists in sequence, skipping the blocks whose indices are `gone`."""
    lists: dict[int, dict[Item, bool]] = defaultdict(dict)
    for index, block in enumerate(document.blocks if list_starts else ()):
        if block.item and block.item.number is not None and block.item.list_start in list_starts:
            lists[block.item.list_start].setdefault(block.item, index not in gone)
    for items in lists.values():
        written = [
            (match, stays) for item, stays in items.items() if (match := _NUMBER.match(document.text, item.start))
        ]
        # A list written as "1. 1. 1." needs no new numbers.
        if len({match[1] for match, _ in written}) > 1:
            for number, match in enumerate((match for match, stays in written if stays), int(written[0][0][1])):
                yield Edit(*match.span(1), str(number))
