"""The structural audit: workflow order, references and front matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.alignment.nesting import unnested_lines
from skillzip_git.contract.alignment.pairing import in_order
from skillzip_git.contract.alignment.repointing import Repointing
from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType
from skillzip_git.contract.extraction.classify import SHELLS, is_step
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.front_matter import front_matter_of, yaml_fault
from skillzip_git.contract.extraction.references import Reference, References, step_number
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.document import digest

_CONFLICT = re.compile(r"^<{7} [^\r\n]*", re.M)
_IN_SEQUENCE = re.compile(r"(?:\A|[.!]\s+)(?:First|Then|Next|Finally|Afterwards?)\b")


def structural_losses(alignment: Alignment) -> Iterator[Change]:
    yield from _broken_front_matter(alignment)
    yield from _unfinished_merge(alignment)
    yield from unnested_lines(alignment)
    repointing = Repointing(alignment.old, alignment.new, alignment.places)
    reordered = [*_reordered(alignment), *_reordered_sections(alignment, repointing)] if alignment.places else []
    if reordered and not alignment.lines.only_inserts:
        yield from reordered
    yield from _broken_references(alignment, repointing)


def block_excerpt(contract: Contract, block: Block) -> Excerpt:
    keys = tuple(unit.key for unit in contract.units_of(block)) or (digest(" ".join(block.text.split())),)
    return contract.excerpt_at(block.start, block.end, contract.document.scope_of(block), keys)


def _excerpt_at(contract: Contract, offset: int) -> Excerpt:
    unit = contract.unit_at(offset)
    return contract.excerpt([unit]) if unit else block_excerpt(contract, contract.document.block_at(offset))


def _broken_front_matter(alignment: Alignment) -> Iterator[Change]:
    old, new = front_matter_of(alignment.old.document), front_matter_of(alignment.new.document)
    if old is None or (new and new.text.split() == old.text.split() and new.text.count(" ") == old.text.count(" ")):
        return
    if new is None:
        fault = "the front matter is gone, or its `---` lines are"
    elif new.text.lstrip("\ufeff")[0] != "-" and old.text.lstrip("\ufeff")[0] == "-":
        fault = "the front matter no longer starts on the first line"
    elif (cause := yaml_fault(alignment.new.document)) and not yaml_fault(alignment.old.document):
        fault = f"the front matter is no longer valid YAML ({cause}); quote the value"
    else:
        return
    yield Change(
        ChangeKind.BROKEN,
        UnitType.INTERFACE,
        block_excerpt(alignment.old, old),
        new and block_excerpt(alignment.new, new),
        fault,
    )


def _unfinished_merge(alignment: Alignment) -> Iterator[Change]:
    markers = _merge_markers(alignment.new)
    if markers and len(markers) > len(_merge_markers(alignment.old)):
        marker = markers[0]
        excerpt = alignment.new.excerpt_at(*marker.span(), alignment.new.document.scopes[0], (digest(marker[0]),))
        fault = "a merge conflict is not resolved; edit the file and take out the markers"
        yield Change(ChangeKind.BROKEN, UnitType.RESIDUAL, Excerpt("", 0, 0, 0, 0, (), excerpt.keys), excerpt, fault)


def _merge_markers(contract: Contract) -> list[re.Match[str]]:
    """Those outside code, where a skill may well show one."""
    document = contract.document
    found = _CONFLICT.finditer(document.text) if "<<<<<<<" in document.text and document.blocks else ()
    blocks = ((marker, document.block_at(marker.start())) for marker in found)
    return [
        marker
        for marker, block in blocks
        if not (block.kind is BlockKind.CODE and block.start <= marker.start() < block.end)
    ]


def _reordered(alignment: Alignment) -> Iterator[Change]:
    old, places = alignment.old, alignment.places
    sequences: dict[Hashable, list[int]] = defaultdict(list)
    items = set()
    for block in old.document.blocks:
        if block.item and block.item.start not in items:
            items.add(block.item.start)
            sequences[block.item.list_start].append(block.start)
    for block in alignment.changed_blocks:
        if (block.kind is BlockKind.CODE and block.info in SHELLS) or (
            block.kind is BlockKind.PARAGRAPH and _IN_SEQUENCE.search(block.text)
        ):
            sequences[block] = [unit.start for unit in old.units_of(block) if unit.type is not UnitType.EVIDENCE]
    for name, starts in sequences.items():
        kept = [start for start in starts if start in places]
        targets = [places[start] for start in kept]
        if targets == sorted(targets):
            continue
        # Members that left for another list or block were judged for their scope; the rest must keep their order.
        blocks = [alignment.new.document.block_at(target) for target in targets]
        homes = [block.start if isinstance(name, Block) else alignment.new.document.scope_of(block) for block in blocks]
        home = Counter(homes).most_common(1)[0][0]
        kept = [start for start, other in zip(kept, homes, strict=True) if other == home]
        targets = [places[start] for start in kept]
        first = old.document.block_at(kept[0])
        if isinstance(name, Block) or is_step(first, old.frames(old.document.scope_of(first))):
            yield from _out_of_order(alignment, kept, targets)


def _reordered_sections(alignment: Alignment, repointing: Repointing) -> Iterator[Change]:
    """Steps written as numbered headings."""
    sections: dict[Hashable, dict[int, int]] = defaultdict(dict)
    for scope in alignment.old.document.all_scopes:
        if (
            scope.opener
            and not scope.opener.item
            and step_number(scope.title)
            and (heir := repointing.heir(scope.opener))
        ):
            sections[scope.parent][scope.opener.start] = heir.start
    for members in sections.values():
        yield from _out_of_order(alignment, list(members), list(members.values()))


def _out_of_order(alignment: Alignment, starts: list[int], targets: list[int]) -> Iterator[Change]:
    stayed = in_order(targets)
    for at, (start, target) in enumerate(zip(starts, targets, strict=True)):
        if at not in stayed:
            old, new = _excerpt_at(alignment.old, start), _excerpt_at(alignment.new, target)
            yield Change(ChangeKind.REORDERED, UnitType.STEP, old, new, "its place among the steps changed")


def _broken_references(alignment: Alignment, repointing: Repointing) -> Iterator[Change]:
    old, new = repointing.before, repointing.after
    disturbed, changed = repointing.disturbed(), set(alignment.changed_blocks)
    blocks = alignment.old.document.blocks if disturbed else alignment.changed_blocks
    for reference in (reference for block in blocks for reference in old.within(block)):
        block = alignment.old.document.block_at(reference.start)
        if block not in changed and (reference.kind, reference.name) not in disturbed:
            continue
        unit = alignment.old.unit_at(reference.start)
        place = alignment.places.get(unit.start if unit else -1, alignment.places.get(block.start))
        targets = old.targets(reference)
        if place is None or not targets:
            continue
        same = _successor(reference, old.near(unit.start if unit else block.start), new, place)
        if same is None:
            continue
        now = new.targets(same)
        heir = repointing.heir(targets[0]) if len(targets) == 1 and reference.kind == "step" else None
        if reference.kind == "id" and alignment.reformatted:
            continue
        if not now:
            fault = f"“{same.text}” no longer leads anywhere"
        elif heir and heir not in now and new.number_over(heir) not in (None, same.name):
            fault = f"“{same.text}” now leads to another step"
        else:
            continue
        yield Change(
            ChangeKind.BROKEN,
            unit.type if unit else UnitType.RESIDUAL,
            _excerpt_at(alignment.old, reference.start),
            _excerpt_at(alignment.new, same.start),
            fault,
        )


def _successor(reference: Reference, beside: list[Reference], new: References, place: int) -> Reference | None:
    """What the reference became in the text at `place`."""
    siblings, successors = (
        [each for each in side if each.kind == reference.kind] for side in (beside, new.near(place))
    )
    known = {each.name for each in siblings}
    # When steps are renumbered, "step 2" may now be what its neighbour says.
    is_renumbered = reference.kind == "step" and known != {each.name for each in successors}
    if is_renumbered and len(siblings) == len(successors) > 1 and reference in siblings:
        return successors[siblings.index(reference)]
    same = (each for each in successors if each.name == reference.name)
    strays = (each for each in successors if each.name not in known and not new.targets(each))
    return next(same, None) or next(strays, None)
