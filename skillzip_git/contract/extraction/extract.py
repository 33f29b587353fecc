"""A skill's contract. Blocks are read on demand, so a small patch to a large skill stays cheap."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from skillzip_git.contract.changes import Excerpt, UnitType
from skillzip_git.contract.extraction.classify import CODE_LAYOUT, code_type, row_type
from skillzip_git.contract.extraction.front_matter import front_matter_units
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Frame, Role, frame_of
from skillzip_git.contract.language.sentences import sentence_spans
from skillzip_git.contract.language.words import Kind, Token, tokenize, tokens_of
from skillzip_git.document.blocks import ENTRY_PREFIX, Block, BlockKind
from skillzip_git.document.document import Document
from skillzip_git.document.inline import COMMENT, read_inline
from skillzip_git.document.scopes import Scope, ScopeKind

_CODE_TOKEN = re.compile(r"(?:(?<![\w-])--?)?\w++(?:[.\-/]\w++)*+|[<>=!|&+*%~-]++|[^\s,;'\"`(){}\[\]\\]")
_TRAILING_COMMENT = re.compile(r"(?<=\s)(?:#|//) [^\"']*+\Z")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_RULE_OPENING = re.compile(r"\W*(?:\d+\W+)?(?:never|always|do not|don't)\s+\S+\s+\S|.*\bmust\b", re.I)
# A lead-in such as "Never:" says nothing but what it gives to the entries under it.
_BARE_ROLES = (Role.NEUTRAL, Role.NEGATIVE, Role.OPTIONAL, Role.EXAMPLE)
_BOLD_LABEL = re.compile(r"\*\*[^*]{1,80}(?::\*\*|\*\*:)")
_COLON = Token(Kind.PAUSE, ":", ":")
_BAR = Token(Kind.PAUSE, "|", "|")


class Contract:
    def __init__(self, text: str) -> None:
        self.document = Document(text)
        self._units: dict[int, tuple[Unit, ...]] = {}
        self._frames: dict[Scope, tuple[Frame, ...]] = {}

    @cached_property
    def units(self) -> list[Unit]:
        return [unit for block in self.document.blocks for unit in self.units_of(block)]

    @cached_property
    def all_frames(self) -> list[Frame]:
        return [self.frames(scope)[-1] for scope in self.document.all_scopes]

    def frames_named(self, name: str) -> list[Frame]:
        return self._frames_by_name.get(name, [])

    def frame_opened_by(self, block: Block) -> Frame | None:
        index = self.document.index_at(block.start)
        scopes = self.document.scopes[index + 1 : index + 2]
        return self.frames(scopes[0])[-1] if scopes and scopes[0].opener is block else None

    @cached_property
    def _frames_by_name(self) -> dict[str, list[Frame]]:
        named = defaultdict(list)
        for frame in self.all_frames:
            named[frame.name].append(frame)
        return named

    def units_of(self, block: Block) -> tuple[Unit, ...]:
        if block.start not in self._units:
            self._units[block.start] = tuple(self._read(block))
        return self._units[block.start]

    def unit_at(self, offset: int) -> Unit | None:
        units = self.units_of(self.document.block_at(offset)) if self.document.blocks else ()
        at = bisect_right(units, offset, key=lambda unit: unit.start)
        return units[at - 1] if at and offset < units[at - 1].end else None

    def frames(self, scope: Scope) -> tuple[Frame, ...]:
        if scope.parent is None:
            return ()
        if scope not in self._frames:
            self._frames[scope] = (*self.frames(scope.parent), frame_of(scope, scope.opener is self.title))
        return self._frames[scope]

    def excerpt(self, units: Sequence[Unit]) -> Excerpt:
        """The source from the first of the units to the last."""
        start, end = min(unit.start for unit in units), max(unit.end for unit in units)
        scope = self.document.scope_of(units[0].block)
        return self.excerpt_at(start, end, scope, tuple(unit.key for unit in units))

    def excerpt_at(self, start: int, end: int, scope: Scope, keys: tuple[str, ...] = ()) -> Excerpt:
        document = self.document
        titles = tuple(" ".join(title.split()) for title in scope.trail)
        text = document.text[start:end].replace("\r\n", "\n")
        return Excerpt(text, document.line_at(start), document.line_at(max(start, end - 1)), start, end, titles, keys)

    @cached_property
    def title(self) -> Block | None:
        """A lone first-level heading at the top names the skill; it is not a branch."""
        headings = [block for block in self.document.blocks if block.kind is BlockKind.HEADING]
        first_level = [block for block in headings if block.level == 1]
        return headings[0] if len(first_level) == 1 and first_level[0] is headings[0] else None

    def _read(self, block: Block) -> Iterator[Unit]:
        text = self.document.text
        frames = self.frames(self.document.scope_of(block))
        if block.kind is BlockKind.FRONT_MATTER:
            yield from front_matter_units(block, text)
        elif block.kind is BlockKind.CODE:
            yield from _code_lines(block, text, frames)
        elif block.kind in (BlockKind.ROW, BlockKind.TABLE_HEAD):
            tokens = tuple(
                token
                for start, end in block.parts
                for token in (*tokenize(text[start:end].strip().replace("\\|", "|")), _BAR)
            )
            kind = row_type(tokens, frames) if block.kind is BlockKind.ROW else UnitType.EVIDENCE
            yield Unit(kind, Form.ROW, block, block.start, block.end, block.text, tokens, frames)
        elif block.kind is BlockKind.HEADING:
            # A heading is a scope. One that reads as an order is a rule as well.
            start, end = block.parts[0]
            if _RULE_OPENING.match(text, start, end):
                yield Unit(
                    UnitType.RULE, Form.SENTENCE, block, start, end, text[start:end], tokenize(text[start:end]), frames
                )
        elif block.kind in (BlockKind.PARAGRAPH, BlockKind.HTML):
            opened = self.frame_opened_by(block) if len(block.text) < 90 else None
            is_label = opened is not None and (
                opened.scope.kind is ScopeKind.LABEL
                or (opened.role in _BARE_ROLES and block.text.rstrip("*_").endswith(":"))
            )
            if (
                not is_label
                or (opened and opened.role not in _BARE_ROLES and _RULE_OPENING.match(block.text))
                or len(block.text.split()) > 5
            ):
                yield from _sentences(block, frames)


def _sentences(block: Block, frames: tuple[Frame, ...]) -> Iterator[Unit]:
    inline = read_inline(block.text)
    prefix = ENTRY_PREFIX.match(block.text)
    plain_block = block.kind is BlockKind.PARAGRAPH and not block.quoted
    opens, closes = sorted(start for start, _ in inline.wraps), sorted(end for _, end in inline.wraps)
    bold = _BOLD_LABEL.match(block.text, prefix.end() if prefix else 0)
    label = (*tokens_of(inline, *bold.span()), _COLON) if bold else ()
    position = 0
    for start, end in sentence_spans(inline):
        start = max(start, prefix.end()) if prefix else start
        tokens = tokens_of(inline, start, end)
        if all(token.kind in (Kind.PAUSE, Kind.SYMBOL) for token in tokens):
            continue
        if len(tokens) > 2 and tokens[0].kind is Kind.NUMBER and tokens[1].text in ".)":
            tokens = tokens[2:]
        source = block.text[start:end]
        # More spans have opened than closed at one of its ends.
        is_wrapped = (
            any(bisect_left(opens, edge) > bisect_right(closes, edge) for edge in (start, end)) if opens else False
        )
        detachable = plain_block and not (is_wrapped or COMMENT in inline.shadow[start:end])
        yield Unit(
            None,
            Form.SENTENCE,
            block,
            block.start + start,
            block.start + end,
            source,
            tokens,
            frames,
            position,
            detachable,
            label=label,
        )
        position += 1


def _code_lines(block: Block, text: str, frames: tuple[Frame, ...]) -> Iterator[Unit]:
    lines = (line for start, end in block.parts for line in _LINE.finditer(text, start, end))
    for position, line in enumerate(lines):
        # Brackets, quotes and commas are left out: formatters move them between lines.
        parts = _CODE_TOKEN.findall(_TRAILING_COMMENT.sub("", line[0]))
        if any(part[-1].isalnum() and part not in CODE_LAYOUT for part in parts):
            tokens = tuple(
                Token(Kind.LITERAL if part[-1].isalnum() or part[-1] == "_" else Kind.SYMBOL, part, part)
                for part in parts
            )
            yield Unit(
                code_type(line[0], block, frames),
                Form.CODE_LINE,
                block,
                *line.span(),
                line[0],
                tokens,
                frames,
                position,
            )


@lru_cache(maxsize=8)
def contract_of(text: str) -> Contract:
    return Contract(text)
