"""Edits that put units of the old version back where they stood."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.alignment.pairing import in_order
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit
from skillzip_git.document.scopes import ScopeKind


def reinsertions(alignment: Alignment, units: Iterable[Unit]) -> Iterator[Edit]:
    by_block: dict[Block, list[Unit]] = defaultdict(list)
    for unit in sorted(set(units), key=lambda unit: unit.start):
        by_block[unit.block].append(unit)
    whole: dict[Block, str] = {}
    for block, lost in by_block.items():
        siblings = alignment.old.units_of(block)
        wanted = set(lost)
        if kept := [unit for unit in siblings if unit.start in alignment.places and unit not in wanted]:
            yield from (_beside_sibling(alignment, unit, siblings, kept) for unit in lost)
        else:
            complete = len(lost) == len(siblings) or block.kind is not BlockKind.PARAGRAPH
            whole[block] = block.text if complete else " ".join(unit.text for unit in lost)
    yield from _blocks(alignment, whole)


def at_the_end(alignment: Alignment, units: Iterable[Unit]) -> Edit:
    """Appends the units' blocks to the file, with every heading, lead-in and table head that stood over them."""
    old = alignment.old.document
    blocks = list({unit.block for unit in units if not unit.field})
    context = (block for block in _lost_context(old, blocks, None, None) if block is not alignment.old.title)
    lines = _lines(old, sorted({*blocks, *context}, key=lambda block: block.start), {}).strip("\n")
    end = len(alignment.new.document.text.rstrip())
    return Edit(end, end, f"\n\n{lines}" if lines else "")


def _beside_sibling(alignment: Alignment, unit: Unit, siblings: Sequence[Unit], kept: Sequence[Unit]) -> Edit:
    old, new = alignment.old.document, alignment.new.document
    earlier = bisect_left(kept, unit.start, key=lambda other: other.start)
    neighbour = alignment.new.unit_at(alignment.places[kept[max(earlier - 1, 0)].start])
    if neighbour is None:
        return at_the_end(alignment, [unit])
    if unit.form is Form.SENTENCE and not (unit.field and unit.field != neighbour.field):
        return (
            Edit(neighbour.end, neighbour.end, f" {unit.text}")
            if earlier
            else Edit(neighbour.start, neighbour.start, f"{unit.text} ")
        )
    lines = old.text[old.line_start(unit.start) : old.next_line_start(unit.end - 1)]
    if unit.field and unit.form is Form.SENTENCE:
        # A prose value comes back whole, under its key, with the first of its sentences.
        value = [other for other in siblings if other.field == unit.field]
        start = old.text.rfind(unit.field, 0, value[0].start)
        lines = old.text[old.line_start(start) : old.next_line_start(value[-1].end - 1)] if unit is value[0] else ""
    if unit.field and not earlier:
        return Edit(neighbour.block.parts[0][0], neighbour.block.parts[0][0], lines)
    at = new.next_line_start(neighbour.end - 1) if earlier else new.line_start(neighbour.start)
    return Edit(at, at, lines)


def _blocks(alignment: Alignment, whole: dict[Block, str]) -> Iterator[Edit]:
    old, new = alignment.old.document, alignment.new.document
    starts = [start for start in sorted(alignment.places) if old.block_at(start) not in whole]
    anchors = [starts[at] for at in sorted(in_order([alignment.places[start] for start in starts]))]
    gaps: dict[int, list[Block]] = defaultdict(list)
    for block in whole:
        gaps[bisect_left(anchors, block.start)].append(block)
    for gap, blocks in gaps.items():
        before = old.block_at(anchors[gap - 1]) if gap else None
        after = old.block_at(anchors[gap]) if gap < len(anchors) else None
        # Under a renamed heading, only the text that follows shows where the section is now.
        home = old.scope_of(blocks[0])
        opener_gone = home.opener is not None and (before is None or home.opener.start > before.start)
        if after and opener_gone and all(old.scope_of(block) is old.scope_of(after) for block in blocks):
            at = new.line_start(new.block_at(alignment.places[anchors[gap]]).start)
            yield Edit(at, at, _lines(old, blocks, whole).lstrip("\n") + "\n" * _blank_before(old, after))
            continue
        blocks = sorted({*blocks, *_lost_context(old, blocks, before, after)}, key=lambda block: block.start)
        at = new.next_line_start(new.block_at(alignment.places[anchors[gap - 1]]).end - 1) if gap else new.line_start(0)
        text = _lines(old, blocks, whole)
        if before and before.kind is BlockKind.TABLE_HEAD:
            at = new.next_line_start(at)
        elif (
            text.startswith("\n")
            and after
            and not _blank_before(old, after)
            and not new.text[at : new.next_line_start(at)].strip()
        ):
            # The first entry of a tight list goes below the blank line that is already there.
            at, text = new.next_line_start(at), text[1:]
        runs_on = new.text[at : new.next_line_start(at)].strip() and (
            not blocks[-1].item or (after and _blank_before(old, after))
        )
        needs_blank = runs_on and blocks[-1].kind is not BlockKind.ROW
        unended = gap and new.text[at - 1] != "\n"
        yield Edit(at, at, "\n" * bool(unended) + (text if gap else text.lstrip("\n")) + "\n" * bool(needs_blank))


def _lost_context(old: Document, blocks: Sequence[Block], before: Block | None, after: Block | None) -> Iterator[Block]:
    """The headings, lead-ins, tags and table heads that left together with the blocks."""
    first, last = (
        old.index_at(before.start) + 1 if before else 0,
        old.index_at(after.start) if after else len(old.blocks),
    )
    scopes = {scope for block in blocks for scope in old.scope_of(block).lineage()}
    openers = {scope.opener for scope in scopes}
    closers = {old.index_at(old.extent(scope)[1]) + 1 for scope in scopes if scope.kind is ScopeKind.TAG}
    table_scopes = {old.scope_of(block) for block in blocks if block.kind is BlockKind.ROW}
    for index, block in enumerate(old.blocks[first:last], first):
        if (
            block in openers
            or index in closers
            or (block.kind is BlockKind.TABLE_HEAD and old.scope_of(block) in table_scopes)
        ):
            yield block


def _lines(old: Document, blocks: Sequence[Block], wording: dict[Block, str]) -> str:
    lines = []
    for block in blocks:
        source = old.text[old.line_start(block.start) : block.start] + wording.get(block, block.text)
        if block.kind is BlockKind.TABLE_HEAD:
            source = old.text[
                old.line_start(block.start) : old.next_line_start(old.next_line_start(block.start))
            ].rstrip()
        lines.append("\n" * _blank_before(old, block) + source + "\n")
    return "".join(lines)


def _blank_before(document: Document, block: Block) -> bool:
    start = document.line_start(block.start)
    return start > 1 and not document.text[document.line_start(start - 1) : start].strip()
