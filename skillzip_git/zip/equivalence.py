"""Equivalence and implication: a rule goes when another one that stays provably requires the same."""

from collections.abc import Collection, Iterator, Sequence

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.coverage import Covers, Relation, leans, stands_alone
from skillzip_git.contract.extract import Contract
from skillzip_git.contract.frames import Role, Topic
from skillzip_git.contract.mood import Strength
from skillzip_git.contract.units import Unit
from skillzip_git.contract.words import is_english


def absorptions(
    contract: Contract, units: Sequence[Unit], fixed: Collection[Unit] = ()
) -> Iterator[tuple[Unit, Unit, Relation]]:
    """Each of `units` that can go, with its cover. Of equivalent rules one in `fixed` stays, or else the first."""
    removable = [unit for unit in units if unit not in fixed and _can_go(contract, unit)]
    covers = Covers(contract, removable)
    candidates = set(removable)
    # Union-find: a cover that goes hands what it covered on to its own cover.
    heirs: dict[Unit, tuple[Unit, Relation]] = {}
    for unit in removable:
        for cover, relation in covers.of(unit):
            gives_way = relation is Relation.EQUIVALENT and cover in candidates and cover.start > unit.start
            if gives_way or _find(heirs, cover)[0] is unit or not _can_cover(contract, cover, unit):
                continue
            if not covers.exception_between(cover, unit):
                heirs[unit] = (cover, relation)
                break
    for unit in heirs:
        yield unit, *_find(heirs, unit)


def _find(heirs: dict[Unit, tuple[Unit, Relation]], unit: Unit) -> tuple[Unit, Relation]:
    relation = Relation.EQUIVALENT
    while unit in heirs:
        unit, step = heirs[unit]
        relation = relation if step is Relation.EQUIVALENT else step
    return unit, relation


def _can_go(contract: Contract, unit: Unit) -> bool:
    if not unit.editable or not stands_alone(unit) or any(frame.role is Role.EXAMPLE for frame in unit.frames):
        return False
    # A short fragment that stands twice is a label or a value, not a restatement.
    if (
        unit.statement.strength is Strength.NONE
        and (len(unit.content) < 4 or not unit.text.rstrip("*_").endswith((".", "!", "。", "！")))
        and not (unit.block.item and len(unit.content) > 3)
    ):
        return False
    document = contract.document
    siblings = contract.units_of(unit.block)
    if siblings[0].type is UnitType.STEP or any(
        frame.scope.opener and frame.scope.opener.item and frame.scope.opener.item.number for frame in unit.frames
    ):
        # What a step says holds at that point of the workflow.
        return False
    if unit.position + 1 < len(siblings):
        following = siblings[unit.position + 1]
        introduces = unit.position == 0 and (
            unit.statement.guard or ":" in unit.text or not following.statement.strength
        )
        return (
            not leans(following)
            and not introduces
            and bool(following.statement.strength or not is_english(following.tokens) or unit.position)
        )
    index = document.index_at(unit.start) + 1
    if index == len(document.blocks):
        return True
    after = document.blocks[index]
    if document.scopes[index].opener is unit.block:
        return False
    if unit.block.item or after.level or document.scopes[index] is not document.scopes[index - 1]:
        following_units = contract.units_of(after)
        return not (
            after.item
            and following_units
            and leans(following_units[0])
            and following_units[0].tokens[0].word in _CONTINUATIONS
        )
    # A paragraph may introduce the code, table or list under it without a colon.
    following_units = contract.units_of(after)
    return not following_units or (stands_alone(following_units[0]) and not after.item)


_CONTINUATIONS = frozenset(
    {"otherwise", "then", "this", "it", "that", "instead", "if", "in", "also", "but", "these", "they", "else"}
)


def _can_cover(contract: Contract, cover: Unit, unit: Unit) -> bool:
    places = [[frame.scope for frame in each.frames if frame.role is not Role.NEUTRAL] for each in (cover, unit)]
    # Two sections with one title, such as "Fix:" after each of two problems, are different places.
    if places[1][: len(places[0])] != places[0]:
        return False
    if any(frame.topic is Topic.STEPS for frame in unit.frames[len(cover.frames) :]) and not cover.statement.absolute:
        return False
    if cover.block == unit.block:
        first, last = sorted((cover.position, unit.position))
        return (
            not any(other.statement.guard or leans(other) for other in contract.units_of(cover.block)[first + 1 : last])
            or cover.statement.absolute
        )
    # The sentences before it in its paragraph may set the case that it speaks of.
    before_cover, before_unit = (
        contract.units_of(cover.block)[: cover.position],
        contract.units_of(unit.block)[: unit.position],
    )
    if before_cover and [other.spelling for other in before_cover] != [other.spelling for other in before_unit]:
        return False
    in_prose = (
        not unit.block.item
        and not cover.statement.absolute
        and any(frame.topic is Topic.STEPS for frame in unit.frames)
    )
    return not in_prose and (not before_unit or bool(before_cover) or cover.statement.absolute)
