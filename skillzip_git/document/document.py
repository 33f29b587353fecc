"""A scanned Markdown file."""

import re
from bisect import bisect_right
from functools import cached_property
from hashlib import sha256

from skillzip_git.document.blocks import Block, Item, Span
from skillzip_git.document.regions import foreign_regions, without_regions
from skillzip_git.document.scan import scan
from skillzip_git.document.scopes import Scope, scope_tree

LINE_END = re.compile(r"\r\n?|\n")


def digest(*parts: str, length: int = 12) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        blocks = scan(text)
        self.regions = foreign_regions(blocks)
        self.blocks = without_regions(blocks, self.regions, text) if self.regions else blocks
        self.scopes = scope_tree(self.blocks, text)
        self._starts = [block.start for block in self.blocks]

    def index_at(self, offset: int) -> int:
        """The index of the last block that starts at or before `offset`, or -1."""
        return bisect_right(self._starts, offset) - 1

    def block_at(self, offset: int) -> Block:
        return self.blocks[max(self.index_at(offset), 0)]

    def extent(self, scope: Scope) -> Span:
        """From a scope's opener to the end of the last block in it."""
        first = last = self.index_at(scope.opener.start) if scope.opener else 0
        while last + 1 < len(self.blocks) and self.scopes[last + 1].trail[: len(scope.trail)] == scope.trail:
            last += 1
        return self.blocks[first].start, self.blocks[last].end

    def scope_of(self, block: Block) -> Scope:
        return self.scopes[self.index_at(block.start)]

    def marker(self, item: Item) -> str:
        """A bullet's own character."""
        return self.text[item.start : item.end].lstrip()[0]

    def block_id(self, block: Block) -> str:
        """Stays the same when the block is rewrapped or other text comes and goes."""
        return digest(*(" ".join(text.split()) for text in (*self.scope_of(block).trail, block.text)))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        # A byte order mark is no part of the first line, and must outlive it.
        return self._line_starts[self.line_at(offset) - 1] or int(self.text.startswith("\ufeff"))

    def next_line_start(self, offset: int) -> int:
        line = self.line_at(offset)
        return self._line_starts[line] if line < len(self._line_starts) else len(self.text)

    @cached_property
    def all_scopes(self) -> list[Scope]:
        """Every scope that holds a block, in document order, without the root."""
        return [scope for scope in dict.fromkeys(self.scopes) if scope.parent]

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first[0] if first else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]
