"""Equivalence and implication: a rule goes when another one that stays provably requires the same."""

import re
from collections.abc import Collection, Iterator

from skillzip_git.contract.alignment.cases import named_frames
from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role, Topic
from skillzip_git.contract.language.words import Kind, is_english
from skillzip_git.contract.proving.coverage import Relation, is_field, leans, stands_alone
from skillzip_git.contract.proving.covers import Covers
from skillzip_git.document.blocks import ENTRY_PREFIX
from skillzip_git.zip.candidate import Candidate, absorbed
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Operation
from skillzip_git.zip.reuse.occasions import answer_different_cases, is_done_again, is_under_rules

# A block that opens with one of these carries on from the one before it.
_CONTINUATIONS = lexicon.words("otherwise then this it that instead if in also but these they else and")
_ORDER_OPENERS = lexicon.VERBS | lexicon.CONDITIONS | lexicon.words("never always do you make please only for in on")
_RUNS_ON = re.compile(r"\b(?:or|and)\W*\Z", re.I)
# How many sentences back a condition may still be setting the case.
_CONTEXT = 12
_FULL_STOPS = (".", "!", "。", "！")


def absorptions(contract: Contract, focus: Collection[Unit], costs: Costs) -> Iterator[Candidate]:
    """Of equivalent rules, one outside the focus stays, or else the first: the start of a skill is read best."""
    wanted = [unit for unit in focus if _is_removable(unit)]
    covers, may_go = Covers(contract, wanted), set(wanted)
    # Union-find: a cover that goes hands what it covered on to its own cover.
    heirs: dict[Unit, tuple[Unit, Relation]] = {}
    followers: dict[Unit, tuple[Unit, ...]] = {}
    gone: set[Unit] = set()
    for unit in wanted:
        for cover, relation in covers.of(unit) if unit not in gone else ():
            gives_way = (
                relation is Relation.EQUIVALENT
                and cover in may_go
                and cover.start > unit.start
                and (can_go(contract, cover) or bool(_repeated_rest(contract, unit, cover)))
            )
            if gives_way or _find(heirs, cover)[0] is unit or (cover in gone and cover not in heirs):
                continue
            rest = _repeated_rest(contract, cover, unit)
            fits = _can_cover(contract, cover, unit) and can_go(contract, rest[-1] if rest else unit, bool(rest))
            if fits and not covers.exception_between(cover, unit, {each.spelling for each in rest}):
                heirs[unit], followers[unit] = (cover, relation), rest
                gone.update((unit, *rest))
                break
    for unit, rest in followers.items():
        cover, relation = _find(heirs, unit)
        same = relation is Relation.EQUIVALENT
        record = absorbed(unit, cover.key, narrower=not same)
        yield Candidate(
            Operation.ABSORB, "equivalence" if same else "implication", (unit, *rest), cover, records=(record,)
        )


def _find(heirs: dict[Unit, tuple[Unit, Relation]], unit: Unit) -> tuple[Unit, Relation]:
    relation = Relation.EQUIVALENT
    while unit in heirs:
        unit, step = heirs[unit]
        relation = relation if step is Relation.EQUIVALENT else step
    return unit, relation


def _repeated_rest(contract: Contract, cover: Unit, unit: Unit) -> tuple[Unit, ...]:
    """The sentences after the unit, if it opens its block and the cover's block goes on in the same words."""
    if unit.position or cover.position:
        return ()
    rest, others = contract.units_of(unit.block)[1:], contract.units_of(cover.block)[1:]
    if not all(each.editable for each in rest):
        return ()
    return rest if [each.spelling for each in rest] == [each.spelling for each in others[: len(rest)]] else ()


def _is_removable(unit: Unit) -> bool:
    if not unit.editable or not stands_alone(unit) or any(frame.role is Role.EXAMPLE for frame in unit.frames):
        return False
    # What a step says holds at that point of the workflow.
    if any(opener.item and opener.item.number for frame in unit.frames if (opener := frame.scope.opener)):
        return False
    # A short fragment that stands twice is a label or a value, not a restatement.
    is_item, has_stop = unit.block.item is not None, unit.text.rstrip("*_").endswith(_FULL_STOPS)
    # Some languages fit a whole order into two words.
    fewest = 2 if is_item and has_stop and not is_english(unit.tokens) and unit.tokens[-1].kind is Kind.WORD else 4
    is_order = bool(unit.statement.strength) or (has_stop and unit.tokens[0].word in ("avoid", "prefer"))
    return is_order or ((is_item or has_stop) and len(unit.content) >= fewest)


def can_go(contract: Contract, unit: Unit, with_its_block: bool = False) -> bool:
    """Whether the text around the unit still reads the same without it."""
    siblings = contract.units_of(unit.block)
    if not (with_its_block or _is_removable(unit)) or siblings[0].type is UnitType.STEP:
        return False
    if unit is not siblings[-1]:
        following = siblings[unit.position + 1]
        sets_the_case = unit.tokens[0].word in (*lexicon.CONDITIONS, "for", "in") or ":" in unit.text
        # A remark such as "No exceptions." would attach itself to the sentence before.
        is_order = bool(following.statement.strength) and following.tokens[0].word in _ORDER_OPENERS
        is_foreign = not all(token.text.isascii() for token in following.tokens if token.kind is not Kind.PAUSE)
        is_remark = following.text.startswith(("For example", "For instance"))
        return not (leans(following) or sets_the_case or is_remark) and (is_order or is_foreign)
    document = contract.document
    index = document.index_at(unit.start) + 1
    if any(_RUNS_ON.search(block.text[-8:]) for block in document.blocks[max(index - 2, 0) : index]):
        return False
    if index == len(document.blocks) or document.blocks[index].level:
        return True
    after = contract.units_of(document.blocks[index])
    if after and is_field(after[0]) and not unit.block.item and not ENTRY_PREFIX.match(after[0].block.text):
        return False
    qualifies = after and any(token.word in ("exception", "exceptions", "except") for token in after[0].tokens[:4])
    if qualifies or document.scopes[index].opener is unit.block:
        return False
    is_entry = unit.block.item is not None or ENTRY_PREFIX.match(unit.block.text)
    if is_entry or document.scopes[index] is not document.scopes[index - 1]:
        return not (after and after[0].block.item and _carries_on(after[0]))
    # A paragraph may introduce the code, table or list under it without a colon.
    return not after or (stands_alone(after[0]) and not after[0].block.item)


def _carries_on(unit: Unit) -> bool:
    opening = unit.tokens[0].word
    return opening == "or" or (opening in _CONTINUATIONS and leans(unit))


def _can_cover(contract: Contract, cover: Unit, unit: Unit) -> bool:
    # Two sections with one title, such as "Fix:" after each of two problems, are different places.
    places = named_frames(cover)
    if named_frames(unit)[: len(places)] != places:
        return False
    if is_done_again(contract, cover, unit) or answer_different_cases(contract, cover, unit):
        return False
    absolute = cover.statement.absolute
    siblings = contract.units_of(cover.block)
    if cover.block is unit.block:
        first, last = sorted((cover.position, unit.position))
        return absolute or not any(
            other.statement.guard or leans(other) for other in siblings[max(first + 1, last - _CONTEXT) : last]
        )
    # In a workflow, saying something again may mean doing it again.
    if not absolute and any(frame.topic is Topic.STEPS for frame in unit.frames):
        return False
    # The sentences before each of them may set the case that it speaks of.
    before_cover, before_unit = siblings[: cover.position], contract.units_of(unit.block)[: unit.position]
    if before_cover:
        return [other.spelling for other in before_cover] == [other.spelling for other in before_unit]
    are_rules = all(
        other.type is UnitType.RULE and not other.statement.guard and not leans(other)
        for other in before_unit[-_CONTEXT:]
    )
    return absolute or not before_unit or (is_under_rules(contract, unit) and are_rules)
