"""CommonMark text to blocks with source spans."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import pyromark

from skillzip_git.document.blocks import Block, BlockKind, Item, Span
from skillzip_git.errors import InputError

MAX_CHARACTERS = 4_000_000
MAX_DEPTH = 64

FRONT_MATTER = re.compile(
    r"\A\ufeff?\s*+---[ \t]*\r?\n(?=\s*+[^\s:]+:|\s*+#[^\n]*\n[\w-]+:|---)(.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M
)
_TAG_LINE = re.compile(
    rb"\n[ \t]*+(<(/?)([A-Za-z][\w:.-]*+)(?:[ \t][^<>\n]*+)?/?>"
    rb"(?:[ \t]*+<summary>[^\n]{0,200}</summary>)?)[ \t\r]*+(?=\n|\Z)"
)
# Playbooks list one entry per line with no blank line between, each opening with an id or a bold label.
_ENTRY = re.compile(r"\n[ \t>]*+(?=\[[A-Za-z]+-\d+\] |\*\*[^*\n]{1,60}(?::\*\*|\*\*:))")
# The parser is asked for block structure alone, so inline markup that cannot shape a block is hidden from it.
_NO_INLINE = bytes.maketrans(b"?[]&", b"xxxx")
_CODE_TICK = re.compile(rb"`(?<!``)(?!`)")
_BOLD = re.compile(rb"\*\*(?<!\*\*\*)(?!\*)")
_MERGE_MARKER = re.compile(rb"^(?:[<>|]{7} [^\r\n]*|={7}(?=\r?$))", re.M)
_LEAVES = {"Paragraph": BlockKind.PARAGRAPH, "HtmlBlock": BlockKind.HTML}
_ROWS = {"TableHead": BlockKind.TABLE_HEAD, "TableRow": BlockKind.ROW}


def scan(text: str) -> list[Block]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters. Split it, or list it under `exclude`.")
    front = FRONT_MATTER.match(text)
    body_start = front.end() if front else int(text.startswith("\ufeff"))
    # One byte for each character, so that the parser's byte offsets are offsets into `text`.
    body = text[body_start:].replace("\xa0", " ").encode("ascii", "replace").translate(_NO_INLINE)
    body = _BOLD.sub(b"xx", _CODE_TICK.sub(b"x", re.sub(rb"\r(?!\n)", b"\n", body)))
    if b"<<<<<<<" in body:
        # A merge's markers would turn their neighbours into headings and quotations.
        body = _MERGE_MARKER.sub(lambda marker: b" " * len(marker[0]), body)
    source = bytearray(b"\n" * (body_start + 1) + body)
    # CommonMark would swallow the Markdown inside <rules>...</rules> as raw HTML.
    tags = []
    for match in _TAG_LINE.finditer(bytes(source)):
        start, end = match.span(1)
        # A thematic break in its place ends any list or table. Indented further, it would read as code.
        source[start:end] = (b"***" if start - match.start() <= 4 else b"").ljust(end - start)
        kind = BlockKind.CLOSE_TAG if match[2] else BlockKind.OPEN_TAG
        tags.append(Block(kind, start - 1, end - 1, text[start - 1 : end - 1], info=match[3].decode().lower()))
    blocks = _Scanner(text).read(source[1:].decode())
    if front:
        blocks.insert(0, Block(BlockKind.FRONT_MATTER, 0, front.end(), front[0], parts=(front.span(1),)))
    return _with_tags(blocks, tags) if tags else blocks


def _with_tags(blocks: list[Block], tags: list[Block]) -> list[Block]:
    stand_ins = {tag.start for tag in tags}
    blocks = [
        block
        for block in blocks
        if block.kind is not BlockKind.BREAK or block.end - len(block.text.lstrip()) not in stand_ins
    ]
    starts = [block.start for block in blocks]
    outside = [tag for tag in tags if (at := bisect_right(starts, tag.start)) == 0 or blocks[at - 1].end <= tag.start]
    return sorted(blocks + outside, key=lambda block: block.start)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.item: Item | None = None
        self.lists: list[tuple[int, int | None]] = []
        self.quotes = 0

    def read(self, source: str) -> list[Block]:
        events: Iterator[Any] = pyromark.events_with_range(source, options=pyromark.Options.ENABLE_TABLES)
        # The text of a tight list item comes with no paragraph around it.
        loose: Span | None = None
        for event, span in events:
            edge, tag = next(iter(event.items())) if type(event) is dict else (event, "")
            name, details = next(iter(tag.items())) if type(tag) is dict else (tag, None)
            if edge != "Rule" and (edge not in ("Start", "End") or name in ("Emphasis", "Strong", "Link")):
                loose = (loose[0] if loose else span["start"], span["end"])
                continue
            if loose:
                # An escaped first character is reported without its backslash.
                self._paragraph(loose[0] - (source[loose[0] - 1] == "\\"), loose[1])
                loose = None
            if edge == "Start":
                self._open(name, details, span["start"], span["end"], events)
            elif edge == "End":
                self._close(name)
            else:
                self._add(BlockKind.BREAK, span["start"], span["end"])
        return self.blocks

    def _open(self, name: str, details: Any, start: int, end: int, events: Iterator[Any]) -> None:
        if name == "Item":
            list_start, number = self.lists[-1]
            self.item = Item(start, end, list_start, number, self.item)
            self.lists[-1] = (list_start, None if number is None else number + 1)
        elif name in _LEAVES:
            _skip(events, {"End": name})
            if name == "Paragraph":
                self._paragraph(start, end)
            else:
                self._add(_LEAVES[name], start, end)
        elif name in _ROWS:
            cells = [inner for event, inner in _until(events, {"End": name}) if event == {"Start": "TableCell"}]
            self._add(_ROWS[name], start, end, parts=tuple((cell["start"], cell["end"]) for cell in cells))
        elif name == "Heading":
            inner = [span for _, span in _until(events, {"End": {name: details["level"]}})]
            title = (inner[0]["start"], inner[-1]["end"]) if inner else (start, start)
            self._add(BlockKind.HEADING, start, end, level=int(details["level"][1]), parts=(title,))
        elif name == "CodeBlock":
            lines = tuple((span["start"], span["end"]) for _, span in _until(events, {"End": name}))
            language = details["Fenced"].lower().split()[:1] if type(details) is dict else []
            self._add(BlockKind.CODE, start, end, info="".join(language), parts=lines)
        elif name == "List":
            self.lists.append((start, details))
        elif name == "BlockQuote":
            self.quotes += 1
        if len(self.lists) + self.quotes > MAX_DEPTH:
            line = self.text.count("\n", 0, start) + 1
            raise InputError(f"line {line} is nested more than {MAX_DEPTH} levels deep. Flatten the list or quotation.")

    def _close(self, name: str) -> None:
        if name == "Item" and self.item:
            self.item = self.item.parent
        elif name == "List":
            self.lists.pop()
        elif name == "BlockQuote":
            self.quotes -= 1

    def _paragraph(self, start: int, end: int) -> None:
        for entry in _ENTRY.finditer(self.text, start, end):
            self._add(BlockKind.PARAGRAPH, start, entry.start())
            start = entry.end()
        self._add(BlockKind.PARAGRAPH, start, end)

    def _add(
        self, kind: BlockKind, start: int, end: int, level: int = 0, info: str = "", parts: tuple[Span, ...] = ()
    ) -> None:
        text = self.text[start:end].rstrip()
        self.blocks.append(Block(kind, start, start + len(text), text, self.item, self.quotes > 0, level, info, parts))


def _until(events: Iterator[Any], closing: object) -> Iterator[Any]:
    for pair in events:
        if pair[0] == closing:
            return
        yield pair


def _skip(events: Iterator[Any], closing: object) -> None:
    for event, _ in events:
        if event == closing:
            return
