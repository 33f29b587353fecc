"""Telling a formatter's work from an edit. Formatters break lines anywhere, and do not know that tags make scopes."""

import re
from collections.abc import Hashable, Iterator, Sequence

from skillzip_git.contract.alignment.pairing import pair_up
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.document import Document

_LINE_PREFIX = re.compile(r"^(?:[ \t>]|\d+\\?[.)](?=\s))+", re.M)
_MEANINGFUL = re.compile(r"[^\W_]+|<!--|-->|~~|[✅❌≥≤]|[<>]=?|--(?=[a-z])")


def rewrapped(
    old: Contract, left: Sequence[Block], new: Contract, right: Sequence[Block]
) -> Iterator[tuple[Block, Block]]:
    """Pairs of blocks with the same words in the same scope, however their lines and sentences divide."""
    pairs = pair_up([_stream(old, block) for block in left], [_stream(new, block) for block in right])
    return ((left[at], right[to]) for at, to in pairs.items())


def _stream(contract: Contract, block: Block) -> Hashable:
    units = contract.units_of(block)
    if not units or block.kind is BlockKind.FRONT_MATTER:
        return block.kind, " ".join(block.text.split()), contract.document.scope_of(block).trail
    return block.kind, units[0].path, tuple(token.text for unit in units for token in unit.tokens)


def only_reformatted(old: Document, new: Document) -> bool:
    """Whether the prose has the same words in the same order, under the same headings and at the same list depths.

    Filling lines can join entries and pull a tag into a sentence or a table, which changes the units but not the text.
    """
    return _outline(old) == _outline(new) and _prose(old) == _prose(new)


def _outline(document: Document) -> list[int]:
    items = dict.fromkeys(block.item for block in document.blocks if block.item)
    depths: dict[object, int] = {None: 0}
    for item in items:
        depths[item] = depths.get(item.parent, 0) + 1
    return [*(block.level for block in document.blocks if block.level), *depths.values()]


def _prose(document: Document) -> list[str]:
    texts = (block.text for block in document.blocks if block.kind not in (BlockKind.CODE, BlockKind.FRONT_MATTER))
    return _MEANINGFUL.findall(_LINE_PREFIX.sub("", "\n".join(texts)))
