"""Putting lost text back in a skill and its linked files, each loss in the file that it left."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from skillzip_git.contract.changes import Change, ChangeKind
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.gate import judge
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.linking.tree import MAIN, Tree
from skillzip_git.contract.memory import Version
from skillzip_git.contract.restoring.restore import restore_text
from skillzip_git.document.document import LINE_END
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import removal_edits

_WRONG_PLACE = (ChangeKind.RESCOPED, ChangeKind.LOCKED, ChangeKind.REORDERED)


def restore(old: Version, new: Version, changes: Iterable[Change]) -> Version:
    changes = [change for change in changes if change.old and change.kind is not ChangeKind.CONFLICT]
    if any(change.kind is ChangeKind.FORGOTTEN for change in changes):
        locks, absorbed = new.memory.locks | old.memory.locks, new.memory.absorbed | old.memory.absorbed
        new = replace(new, memory=replace(new.memory, locks=locks, absorbed=absorbed))
    before, present = Tree(old, new), judge(old, new).changes
    spared = {change.id for change in present} - {change.id for change in changes}
    crossing = [change for change in changes if change.old and change.new and change.old.file != change.new.file]
    new = _mended_on_arrival(new, crossing)
    for change in changes:
        new = _beside_its_neighbours(old, new, change, present)
    files = {change.old.file for change in changes if change.old}
    for file in files - Tree(new, old).texts.keys():
        # The file comes back whole, and so do the lines that led to it.
        if dict(new.linked).get(file) is None:
            new = _with_text(new, file, before.texts[file])
        leads = [_leading_to(before, file, change) for change in present]
        changes += [change for change, is_lead in zip(present, leads, strict=True) if is_lead and change not in changes]
    picked = {change.id for change in changes}
    spared -= picked
    for file in before.own:
        mine = [
            change
            for change in judge(old, new).changes
            if _is_within(change, file) and (change.id in picked or (change.is_loss and change.id not in spared))
            if change.approval is None
        ]
        texts = Tree(new, old).texts
        if mine and file in texts:
            losses = partial(_losses, old, new, file, spared)
            new = _with_text(new, file, restore_text(before.texts[file], texts[file], mine, losses))
    return _with_covers_back(old, new, changes)


def _with_covers_back(old: Version, new: Version, picked: Sequence[Change]) -> Version:
    """A copy of an edited cover would read as that rule moving, so there the edit is what is undone."""
    wanted = {change.id for change in picked if change.kind is ChangeKind.UNCOVERED}
    present = judge(old, new).changes if wanted else ()
    uncovered = {change.old.text for change in present if change.old and change.id in wanted}
    covers = {record.cover for record in old.memory.absorbed if record.text in uncovered}
    edits = [change for change in present if change.old and change.old.line and covers.intersection(change.old.keys)]
    return restore(old, new, edits) if edits else new


def overwritten(before: Version, after: Version) -> list[str]:
    """The sentences that restoring took out. They may never have been staged, so the user must see them."""
    was, now = (Tree(version) for version in (before, after))
    gone, fresh = _units_only_in(was, now), {unit.key for unit in _units_only_in(now, was)}
    return [unit.text for unit in gone if unit.key not in fresh]


def _units_only_in(tree: Tree, other: Tree) -> list[Unit]:
    shared = {block.text for file in other.own for block in other.contract(file).document.blocks}
    blocks = ((tree.contract(file), block) for file in tree.own for block in tree.contract(file).document.blocks)
    return [unit for contract, block in blocks if block.text not in shared for unit in contract.units_of(block)]


def _beside_its_neighbours(old: Version, new: Version, loss: Change, changes: Sequence[Change]) -> Version:
    """Text that was dropped from a section as it moved out belongs in the file that the section went to."""
    lost = loss.old
    moves = [(each.old, each.new.file) for each in changes if each.old and each.new and not each.old.file]
    moves = [(source, file) for source, file in moves if file and is_own(file)]
    if lost is None or lost.file or loss.new or not moves:
        return new
    source, file = min(moves, key=lambda move: max(move[0].start - lost.start, lost.start - move[0].end))
    has_home = any(scope.trail == lost.scope for scope in contract_of(new.text).document.scopes)
    if has_home and not source.start < lost.start < source.end:
        return new
    mended = _with_text(new, file, restore_text(old.text, dict(new.linked)[file] or "", [loss], lambda _: []))
    return mended if len(judge(old, mended).blocking()) < len(judge(old, new).blocking()) else new


def _losses(old: Version, new: Version, file: str, spared: set[str], text: str) -> list[Change]:
    blocking = judge(old, _with_text(new, file, text)).blocking()
    return [change for change in blocking if change.id not in spared and _is_within(change, file)]


def _is_within(change: Change, file: str) -> bool:
    return change.old is not None and change.old.file == file and (change.new is None or change.new.file == file)


def _leading_to(tree: Tree, file: str, change: Change) -> bool:
    old = change.old
    pointers = tree.pointers(file)
    return old is not None and any(
        old.file == source and old.start <= unit.start < old.end for source, unit in pointers
    )


def _mended_on_arrival(version: Version, changes: Sequence[Change]) -> Version:
    """Text that was damaged on its way gets its wording back. Text that may not move is taken out again."""
    for file, text in Tree(version).texts.items():
        arrived = [(change, change.old, change.new) for change in changes if change.new and change.new.file == file]
        if not arrived or not is_own(file):
            continue
        document = contract_of(text).document
        mended, unwanted = [], []
        for change, old, new in arrived:
            assert old
            block = document.block_at(new.start)
            if change.kind not in _WRONG_PLACE and old.keys != new.keys:
                mended.append(Edit(new.start, new.end, LINE_END.sub(document.newline, old.text)))
            else:
                is_all = len(new.keys) == len(contract_of(text).units_of(block))
                unwanted.append((block.start, block.end) if is_all else (new.start, new.end))
        text = apply_edits(text, [*mended, *removal_edits(document, unwanted, lambda _: True)])
        version = _with_text(version, file, text)
    return version


def _with_text(version: Version, file: str, text: str) -> Version:
    if file == MAIN:
        return replace(version, text=text)
    return replace(version, linked=tuple(sorted((dict(version.linked) | {file: text}).items())))
