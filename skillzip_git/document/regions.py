"""Regions between paired marker comments. Another tool replaces them, so they are not ours to read."""

import re

from skillzip_git.document.blocks import Block, BlockKind, Span

_COMMENT = re.compile(r"<!--([^<>\n]{1,120})-->")
_EDGE = re.compile(r"(?<![a-z])(?:(start|begin)|end|stop)(?![a-z])")
# These pairs only steer a formatter or linter; the author still owns what stands between them.
_FORMATTER = re.compile(r"ignore|disable|lint|prettier|mdformat")


def foreign_regions(blocks: list[Block]) -> list[Span]:
    regions: list[Span] = []
    opened: dict[str, int] = {}
    for block in blocks:
        if "<!--" not in block.text or block.kind not in (BlockKind.HTML, BlockKind.PARAGRAPH):
            continue
        for comment in _COMMENT.finditer(block.text):
            words = comment[1].lower()
            edge = _EDGE.search(words)
            if not edge or _FORMATTER.search(words) or block.text.count("`", 0, comment.start()) % 2:
                continue
            # The name stands on one side of the edge word; a remark such as "do not edit" may follow it.
            names = re.findall(r"[\w.]+", words[: edge.start()]) or re.findall(r"[\w.]+", words[edge.end() :])[:1]
            name = " ".join(names)
            if edge[1]:
                opened.setdefault(name, block.start + comment.start())
            elif name and name in opened:
                regions.append((opened.pop(name), block.start + comment.end()))
    return sorted(regions)


def without_regions(blocks: list[Block], regions: list[Span], text: str) -> list[Block]:
    """The blocks, less whatever part of each lies in a region."""
    kept = []
    first = 0
    for block in blocks:
        while first < len(regions) and regions[first][1] <= block.start:
            first += 1
        start, at = block.start, first
        pieces = []
        while at < len(regions) and regions[at][0] < block.end:
            pieces.append((start, regions[at][0]))
            start, at = max(start, regions[at][1]), at + 1
        if at == first:
            kept.append(block)
            continue
        for begin, end in [*pieces, (start, block.end)]:
            if piece := text[begin:end].strip():
                begin = text.index(piece, begin)
                kept.append(block._replace(start=begin, end=begin + len(piece), text=piece))
    return kept
