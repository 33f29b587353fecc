"""The stretches of a skill that could move into a linked file, and what keeps the others where they are."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.references import References
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.linking.mentions import mentions
from skillzip_git.contract.linking.placement import is_global_demand
from skillzip_git.contract.linking.tree import anchors_of
from skillzip_git.contract.memory import Version
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.zip.splitting.outline import Need, Section, outline
from skillzip_git.zip.splitting.relinking import definitions

# What the agent's loader acts on. In any other file it is plain text.
_LOADER = r"(?<!\\)\$(?:ARGUMENTS|\{CLAUDE_|\d(?![\dkKM]|[.,]\d))|(?<!\S)!`|```!|\bultrathink\b"
_IMPORT = re.compile(r"(?<![^\s(])@(?:[.~]{0,2}/)?(?:[\w.-]+/)*[\w-]+\.[a-z]{1,5}\b(?![.(\w])")
_ARGUMENTS = re.compile(r"^arguments:(.*(?:\n[ \t]*-.*)*)", re.M)
_LONG_EXAMPLE = 400


class Piece(NamedTuple):
    """A section's body, or one long example. Its opener stays, and is repeated at the top of the file."""

    frame: Frame
    opener: Block
    start: int
    end: int
    subtitles: tuple[str, ...] = ()


class Pieces:
    def __init__(self, version: Version, name: str) -> None:
        self.contract = contract_of(version.text)
        self.document = self.contract.document
        self.sections = outline(self.contract)
        # Offsets of text that cannot leave, in order.
        self._pins = sorted(self._pinned(version, name))
        self._referred = sorted(self._references())
        self.refused: set[int] = set()

    def movable(self) -> list[Piece]:
        """The largest pieces that can move, in document order."""
        pieces = [piece for section in self.sections for piece in self._within(section)]
        starts = [piece.start for piece in pieces]
        examples = (
            example
            for example in self._examples()
            if not (at := bisect_left(starts, example.start + 1)) or pieces[at - 1].end <= example.start
        )
        return sorted([*pieces, *examples], key=lambda piece: piece.start)

    def need(self, section: Section) -> Need | None:
        return section.need or self._obstacle(self._body(section))

    def _within(self, section: Section) -> Iterator[Piece]:
        if self.need(section) is None:
            yield self._body(section)
        else:
            yield from (piece for child in section.children for piece in self._within(child))

    def _body(self, section: Section) -> Piece:
        document = self.document
        first, last = document.index_at(section.opener.start) + 1, document.index_at(section.end - 1)
        # A rule at the end divides this section from the next.
        last -= document.blocks[last].kind is BlockKind.BREAK and last > first
        start = document.next_line_start(section.opener.end - 1)
        end = document.next_line_start(document.blocks[last].end - 1)
        if document.blocks[last].kind is BlockKind.TABLE_HEAD:
            end = document.next_line_start(end)
        return Piece(
            section.frame, section.opener, start, end, tuple(each.frame.scope.title for each in section.children)
        )

    def _examples(self) -> Iterator[Piece]:
        document = self.document
        sections = (section for root in self.sections for section in root.walk())
        formats = [(each.start, each.end) for each in sections if each.need is Need.OUTPUT]
        for block, scope in zip(document.blocks, document.scopes, strict=True):
            if block.kind is BlockKind.CODE and len(block.text) > _LONG_EXAMPLE and not (block.item or block.quoted):
                frames = self.contract.frames(scope)
                shows_output = any(frame.topic is Topic.OUTPUT or "output" in frame.name for frame in frames)
                shows_output |= any(start <= block.start < end for start, end in formats)
                if scope.opener and frames[-1].role is Role.EXAMPLE and not shows_output:
                    span = document.line_start(block.start), document.next_line_start(block.end - 1)
                    if not self._obstacle(piece := Piece(frames[-1], scope.opener, *span)):
                        yield piece

    def _obstacle(self, piece: Piece) -> Need | None:
        if piece.start in self.refused:
            return Need.UNPROVED
        if pins := self._pins[bisect_left(self._pins, (piece.start,)) : bisect_left(self._pins, (piece.end,))]:
            return pins[0][1]
        inside = self._referred[bisect_left(self._referred, (piece.start,)) : bisect_left(self._referred, (piece.end,))]
        if any(last < piece.end and not piece.start <= source < piece.end for _, last, source in inside):
            return Need.REFERRED_TO
        body = self.document.text[piece.start : piece.end].strip()
        return Need.DIRECTORY if "\n" not in body and mentions(body) else None

    def _pinned(self, version: Version, name: str) -> Iterator[tuple[int, Need]]:
        document, text = self.document, self.document.text
        declared = _ARGUMENTS.search(document.blocks[0].text) if document.blocks else None
        names = "".join(rf"|(?<!\\)\${word}\b" for word in re.findall(r"\w[\w-]*", declared[1] if declared else ""))
        yield from ((found.start(), Need.LOADER) for found in re.finditer(_LOADER + names, text))
        for found in _IMPORT.finditer(text):
            if document.block_at(found.start()).kind is not BlockKind.CODE:
                yield found.start(), Need.LOADER
        yield from ((edge, Need.LOADER) for start, end in document.regions for edge in (start, end - 1))
        memory = version.memory
        kept = {lock.unit for lock in memory.locks if lock.origin == "user"} | {
            record.cover for record in memory.absorbed if record.narrower
        }
        for unit in self.contract.units:
            if unit.key in kept:
                yield unit.start, Need.LOCKED
            elif is_global_demand(unit) or _opens_with_a_demand(unit):
                yield unit.start, Need.RULES
        # Other files are not ours to edit, so what they link to keeps its place.
        anchors = anchors_of(document)
        for file, content in version.linked:
            for mention in mentions(content or "", file):
                if name in mention.paths and mention.anchor in anchors:
                    yield anchors[mention.anchor], Need.REFERRED_TO

    def _references(self) -> Iterator[tuple[int, int, int]]:
        """For "step 3", an id or a link's label: the first and last place that it can mean, and where it is used."""
        references = References(self.contract)
        for reference in references.all:
            if reference.kind != "anchor" and (targets := references.targets(reference)):
                yield targets[0].start, targets[-1].start, reference.start
        for label, (start, _) in definitions(self.document).items():
            for use in re.finditer(rf"{re.escape(label)}(?![:(])", self.document.text, re.I):
                yield start, start, use.start()


def _opens_with_a_demand(unit: Unit) -> bool:
    """An overview is no case of its own, so a "must" in it holds for every task."""
    is_introduction = unit.path in (("overview",), ("introduction",), ("about",), ("background",))
    is_prose = unit.form is Form.SENTENCE and not unit.block.quoted
    return is_introduction and is_prose and any(token.word in ("must", "never", "always") for token in unit.tokens)
