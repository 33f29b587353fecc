"""What a skill's text points at inside itself: "step 3", `#anchors` and ids such as `[shr-00012]`."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.inline import ATOM, read_inline

ReferenceKind = Literal["step", "anchor", "id"]


class Reference(NamedTuple):
    kind: ReferenceKind
    name: str
    text: str
    start: int


_REFERENCES: dict[ReferenceKind, re.Pattern[str]] = {
    "step": re.compile(r"\b(?:[Ss]teps?|[Rr]ule|[Ii]tem|[Pp]hase|STEP)\s+#?(\d{1,4})\b(?!\.\d)"),
    "anchor": re.compile(r"\]\(#([^)\s]+)\)"),
    "id": re.compile(r"\[([A-Za-z]+-\d+)\\?\](?!\()"),
}
_NUMBERED_TITLE = re.compile(r"[*_]*(?:(?:step|phase|rule|stage)\s+(\d+)\b(?!\.\d)|(\d+)\\?[.)]\s)", re.I)
_NEAR = 32
_WRITTEN_NUMBER = re.compile(r"\s*(\d+)")
_HTML_ANCHOR = re.compile(r"<a\s+(?:name|id)=[\"']([^\"']+)")


def step_number(title: str) -> str | None:
    match = _NUMBERED_TITLE.match(title)
    return (match[1] or match[2]) if match else None


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    inline = read_inline(title)
    text = "".join(
        inline.atoms[at] if character == ATOM and title[at] == "`" else character
        for at, character in enumerate(inline.shadow)
    )
    return re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-")


class References:
    def __init__(self, contract: Contract) -> None:
        self._document = contract.document
        self._by_block: dict[int, list[Reference]] = {}

    @cached_property
    def all(self) -> list[Reference]:
        return [reference for block in self._document.blocks for reference in self.within(block)]

    def within(self, block: Block) -> list[Reference]:
        if block.start not in self._by_block:
            self._by_block[block.start] = sorted(self._read(block), key=lambda reference: reference.start)
        return self._by_block[block.start]

    def near(self, offset: int) -> list[Reference]:
        """Those of the block at the offset, or in a huge block the nearest."""
        references = self.within(self._document.block_at(offset))
        at = bisect_left(references, offset, key=lambda reference: reference.start)
        return references[max(at - _NEAR, 0) : at + _NEAR]

    def _read(self, block: Block) -> list[Reference]:
        if block.kind not in (BlockKind.PARAGRAPH, BlockKind.ROW):
            return []
        matches = [(kind, match) for kind, pattern in _REFERENCES.items() for match in pattern.finditer(block.text)]
        ticks = [tick.start() for tick in re.finditer("`", block.text)] if matches else []
        # At the start of a block, a number or an id names the block itself.
        return [
            Reference(kind, unquote(match[1]).lower(), match[0].lstrip("]").strip("()"), block.start + match.start())
            for kind, match in matches
            if kind == "anchor" or match.start() > 2
            if not bisect_left(ticks, match.start()) % 2
        ]

    def targets(self, reference: Reference) -> list[Block]:
        """The blocks that a reader could take the reference to mean."""
        found = self.named.get((reference.kind, reference.name), [])
        if reference.kind != "step" or len(found) < 2:
            return found
        document = self._document
        home = document.block_at(reference.start)
        lists = set()
        item = home.item
        while item:
            lists.add(item.list_start)
            item = item.parent
        section = document.scope_of(home).trail[:2]
        titled = [block for block in found if not block.item]
        own_list = [block for block in found if block.item and block.item.list_start in lists]
        return (
            titled or own_list or [block for block in found if document.scope_of(block).trail[:2] == section] or found
        )

    def number_over(self, block: Block) -> str | None:
        """The number of the step that a block is, or stands in."""
        if block.item and block.item.number is not None:
            return str(block.item.number)
        titles = [
            block.text.lstrip("# "),
            *(scope.title for scope in reversed(self._document.scope_of(block).lineage())),
        ]
        return next(filter(None, map(step_number, titles)), None)

    @cached_property
    def named(self) -> dict[tuple[ReferenceKind, str], list[Block]]:
        text = self._document.text
        named: dict[tuple[ReferenceKind, str], list[Block]] = defaultdict(list)
        slugs: Counter[str] = Counter()
        items = set()
        has_anchors = "](#" in text
        for block in self._document.blocks:
            title = text[slice(*block.parts[0])] if block.kind is BlockKind.HEADING else block.text
            if block.kind is BlockKind.HEADING and has_anchors:
                name = slug(title)
                named["anchor", f"{name}-{slugs[name]}" if slugs[name] else name].append(block)
                slugs[name] += 1
            for name in _HTML_ANCHOR.findall(block.text) if has_anchors else ():
                named["anchor", name.lower()].append(block)
            if entry := _REFERENCES["id"].match(block.text.lstrip("\\")):
                named["id", entry[1].lower()].append(block)
            numbers = {step_number(title)} if block.kind is BlockKind.HEADING or title.startswith("**") else set()
            if block.item and block.item.number is not None and block.item.start not in items:
                items.add(block.item.start)
                # An agent reads the number as written and a person as rendered, so either will do.
                written = _WRITTEN_NUMBER.match(text, block.item.start)
                numbers |= {str(block.item.number), written and written[1]}
            for number in filter(None, numbers):
                named["step", number].append(block)
        return named
