"""Putting lost text back, and leaving the author's other edits alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.changes import Change, ChangeKind, Excerpt
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.front_matter import front_matter_of
from skillzip_git.contract.extraction.references import References, step_number
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.restoring.reinsertion import at_the_end, reinsertions
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import LINE_END, Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import removal_edits, renumbering

# Text in the wrong place is taken out in one round and put back in the next, and a repair may uncover another.
_ROUNDS = 5


def restore_text(old: str, new: str, changes: Sequence[Change], losses: Callable[[str], list[Change]]) -> str:
    """One file's text with the changes undone. `losses` tells what a text would still lack."""
    result, left = _in_their_places(old, new, changes, losses)
    if left:
        # Their sections are gone, so they come back at the end, under their old headings.
        homeless = {key for change in left if change.old for key in change.old.keys}
        placed = [change for change in changes if change.old and homeless.isdisjoint(change.old.keys)]
        result, _ = _in_their_places(old, new, placed, losses)
        for _ in range(_ROUNDS):
            lost = losses(result)
            units = [unit for change in lost if change.old for unit in _units(contract_of(old), change.old)]
            appended = _edited(result, [at_the_end(alignment_of(old, result), units)])
            if len(losses(appended)) >= len(lost):
                break
            result = appended
    return result


def _in_their_places(
    old: str, new: str, changes: Sequence[Change], losses: Callable[[str], list[Change]]
) -> tuple[str, list[Change]]:
    """The result, and the losses that it still has."""
    for _ in range(_ROUNDS):
        if edits := _disjoint(_edits(alignment_of(old, new), changes)):
            new = _edited(new, edits)
            changes = losses(new)
    return new, [change for change in changes if change.kind is not ChangeKind.FORGOTTEN]


def _edited(text: str, edits: Iterable[Edit]) -> str:
    newline = contract_of(text).document.newline
    edited = apply_edits(text, (edit._replace(text=LINE_END.sub(newline, edit.text)) for edit in edits))
    return _renumbered(text, edited)


def _edits(alignment: Alignment, changes: Sequence[Change]) -> Iterator[Edit]:
    old, new = alignment.old, alignment.new
    front = front_matter_of(old.document)
    # An absorbed rule has no line in the old text, and may need none once its cover is back.
    in_text = [change for change in changes if change.old and change.old.line]
    changes = in_text or [change for change in changes if change.kind is ChangeKind.UNCOVERED]
    if front and any(change.old and change.old.start == 0 for change in in_text):
        yield _front_matter(new.document, front.text)
        return
    missing: list[Unit] = []
    misplaced: set[tuple[int, int]] = set()
    broken = []
    for change in changes:
        if change.old is None or change.kind is ChangeKind.FORGOTTEN:
            continue
        if change.kind is ChangeKind.UNCOVERED:
            yield _absorbed(new.document, change.old)
        elif change.new is None:
            missing += _units(old, change.old)
        elif change.kind is ChangeKind.BROKEN and change.old.keys == change.new.keys:
            broken.append(change)
        elif (
            change.kind is ChangeKind.REORDERED
            and old.document.block_at(change.old.start).item is None
            and step_number(change.old.text.lstrip("# "))
        ):
            yield from _sections_in_order(alignment, change.old)
        elif change.kind is ChangeKind.REORDERED and (items := _items_in_order(alignment, change.old, change.new)):
            yield from items
        elif heading := _renamed_heading(alignment, change.old, change.new):
            yield heading
        elif _is_misplaced(alignment, change, change.old, change.new):
            misplaced |= _spans(new, change.new)
        else:
            yield _in_place(alignment, change.old, change.new)
    if misplaced:
        yield from removal_edits(new.document, misplaced, lambda _: True)
    elif missing:
        yield from reinsertions(alignment, missing)
    else:
        for change in broken:
            yield from _reference(alignment, change)


def _units(contract: Contract, excerpt: Excerpt) -> list[Unit]:
    document = contract.document
    blocks = document.blocks[max(document.index_at(excerpt.start), 0) : document.index_at(excerpt.end - 1) + 1]
    return [unit for block in blocks for unit in contract.units_of(block) if excerpt.start <= unit.start < excerpt.end]


def _is_misplaced(alignment: Alignment, change: Change, old: Excerpt, new: Excerpt) -> bool:
    if change.kind is ChangeKind.REORDERED:
        return old.keys == new.keys
    first, last = alignment.gap(old.start)
    return old.scope != new.scope and (old.keys == new.keys or not first <= new.start <= last)


def _spans(contract: Contract, excerpt: Excerpt) -> set[tuple[int, int]]:
    """The excerpt's units, or their whole block if they are all of it."""
    block = contract.document.block_at(excerpt.start)
    units = [unit for unit in _units(contract, excerpt) if unit.block is block]
    return (
        {(block.start, block.end)}
        if len(units) == len(contract.units_of(block))
        else {(unit.start, unit.end) for unit in units}
    )


def _in_place(alignment: Alignment, old: Excerpt, new: Excerpt) -> Edit:
    others = (match for match in alignment.matches if not old.start <= match.old.start < old.end)
    # New text that also stands for another old unit stays, and the old wording joins it.
    shared = any(new.start <= unit.start < new.end for match in others for unit in match.new)
    document = alignment.new.document
    block = document.block_at(new.start)
    if shared or new.end > block.end or block.kind is not alignment.old.document.block_at(old.start).kind:
        return next(reinsertions(alignment, _units(alignment.old, old)))
    return Edit(new.start, new.end, old.text)


def _renamed_heading(alignment: Alignment, old: Excerpt, new: Excerpt) -> Edit | None:
    """Where a heading's new title caused the loss, the old title is what to put back."""
    before, after = alignment.old.document, alignment.new.document
    was_under, now_under = before.scope_of(before.block_at(old.start)), after.scope_of(after.block_at(new.start))
    for was, now in zip(was_under.lineage(), now_under.lineage(), strict=False):
        if was.title != now.title and was.opener and now.opener:
            gone = all(scope.trail != was.trail for scope in after.scopes)
            fresh = all(scope.trail != now.trail for scope in before.scopes)
            is_rename = gone and fresh and was.kind is now.kind and was.opener.kind is not BlockKind.OPEN_TAG
            return Edit(now.opener.start, now.opener.end, was.opener.text) if is_rename else None
    return None


def _front_matter(document: Document, source: str) -> Edit:
    if block := front_matter_of(document):
        return Edit(block.start, block.end, source)
    # What is left of it reads as the body's first lines.
    lines = {line.strip() for line in source.split("\n")}
    end = 0
    while (line := document.text[end : document.next_line_start(end)].strip()) and (
        line in lines or re.match(r"[\w-]+:", line)
    ):
        end = document.next_line_start(end)
    return Edit(0, end, source.rstrip() + ("\n" if end or document.text[:1].isspace() else "\n\n"))


def _absorbed(document: Document, rule: Excerpt) -> Edit:
    home = [
        block
        for block, scope in zip(document.blocks, document.scopes, strict=True)
        if rule.scope and scope.trail[-1:] == rule.scope[-1:]
    ]
    if home:
        return Edit(home[-1].end, home[-1].end, ("\n" if home[-1].item else "\n\n") + f"- {rule.text}")
    end = len(document.text.rstrip())
    return Edit(end, end, f"\n\n## {rule.scope[-1] if rule.scope else 'Rules'}\n\n- {rule.text}")


def _reference(alignment: Alignment, change: Change) -> Iterator[Edit]:
    """A step reference takes its step's new number; a heading or an id gets its old name back."""
    assert change.old and change.new
    old, new = alignment.old.document, alignment.new.document
    before, after = References(alignment.old), References(alignment.new)
    for was, now in zip(
        before.within(old.block_at(change.old.start)), after.within(new.block_at(change.new.start)), strict=False
    ):
        for target in before.targets(was)[:1] if f"“{now.text}”" in change.detail else ():
            inside = (block for block in old.blocks[old.index_at(target.start) :] if block.start in alignment.places)
            heir = next((new.block_at(alignment.places[block.start]) for block in inside), None)
            if heir is None:
                continue
            if was.kind == "anchor":
                renamed = [
                    scope.opener
                    for scope in new.scope_of(heir).lineage()
                    if scope.opener and scope.opener.level == target.level
                ]
                at = new.line_start(heir.start)
                yield (
                    Edit(renamed[0].start, renamed[0].end, target.text)
                    if renamed and renamed[0].start not in alignment.places.values()
                    else Edit(at, at, f"{target.text}\n\n")
                )
            elif was.kind == "id":
                yield Edit(heir.start, heir.start, f"{was.text} ")
            elif number := after.number_over(heir):
                yield Edit(now.start, now.start + len(now.text), now.text.replace(now.name, number))


def _sections_in_order(alignment: Alignment, heading: Excerpt) -> Iterator[Edit]:
    """Deals the numbered sections back into their slots, each under its old heading."""
    old, new = alignment.old.document, alignment.new.document
    parent = old.scope_of(old.block_at(heading.start))
    sections = {}
    for block, scope in zip(old.blocks, old.scopes, strict=True):
        step = next((over for over in scope.lineage() if over.parent is parent and step_number(over.title)), None)
        if step and step.opener and step.opener not in sections and block.start in alignment.places:
            lineage = new.scope_of(new.block_at(alignment.places[block.start])).lineage()
            if now := next(
                (over for over in lineage if over.kind is step.kind and step_number(over.title) and over.opener), None
            ):
                sections[step.opener] = now
    slots = sorted(new.extent(scope) for scope in sections.values())
    for (start, end), (opener, scope) in zip(slots, sections.items(), strict=True):
        assert scope.opener
        yield Edit(start, end, opener.text + new.text[scope.opener.end : new.extent(scope)[1]])


def _items_in_order(alignment: Alignment, old: Excerpt, new: Excerpt) -> list[Edit]:
    """Deals the items of a list back into their slots, each with all that is nested in it."""
    before, after = alignment.old.document, alignment.new.document
    was, now = before.block_at(old.start).item, after.block_at(new.start).item
    if not was or not now:
        return []
    placed = (
        alignment.places[block.start]
        for block in before.blocks
        if block.item and block.item.list_start == was.list_start and block.start in alignment.places
    )
    items = [
        item
        for item in dict.fromkeys(after.block_at(place).item for place in placed)
        if item and item.list_start == now.list_start
    ]
    spans = [
        (after.blocks[after.index_at(item.start) + 1].start, len(after.text[: item.end].rstrip())) for item in items
    ]
    return [
        Edit(*slot, after.text[slice(*span)]) for slot, span in zip(sorted(spans), spans, strict=True) if slot != span
    ]


def _renumbered(before: str, after: str) -> str:
    """Renumbers the lists that gained an item."""
    known = {block.text for block in contract_of(before).document.blocks}
    document = contract_of(after).document
    grown = {block.item.list_start for block in document.blocks if block.item and block.text not in known}
    return apply_edits(after, renumbering(document, grown))


def _disjoint(edits: Iterable[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept
