"""Guarded variants: rules that differ in little but their case share one core, and a repeated guard is stated once."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role, Topic
from skillzip_git.contract.proving.coverage import stands_alone
from skillzip_git.contract.proving.templates import CASES_LEAD, case_addition, case_value, lower_first, upper_first
from skillzip_git.document.edits import Edit
from skillzip_git.zip.candidate import Candidate
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Operation

_GUARDED = re.compile(r"((?:If|When|Whenever|For|In|On|During|Before|After) [^,:;()\"*]+), ((?:[^\W\d]|`).*)\.")
_GUARD_BEHIND = re.compile(r"([A-Z][a-z]+ [^,:;()]+?) ((?:if|when|whenever) [^,:;()]+)\.")
_VALUE = re.compile(r"`[^`]+`|(?<![\w.`-])\d+(?:\.\d+)?(?![\w.`%-])")
_LAST_ACTION = re.compile(r"(.+?)(?:,? and|,) (then) ([^,]+)|(.+),? (and) ([^,]+)")


class _Guarded(NamedTuple):
    unit: Unit
    guard: str
    action: str


def variants(contract: Contract, focus: Collection[Unit], costs: Costs) -> Iterator[Candidate]:
    starts = {unit.block.item.list_start for unit in focus if unit.block.item and _guarded(contract, unit)}
    lists: dict[int, list[Unit]] = defaultdict(list)
    for block in contract.document.blocks if starts else ():
        if block.item and block.item.list_start in starts:
            lists[block.item.list_start] += contract.units_of(block)[:1]
    for units in lists.values():
        # "Otherwise" depends on which rules come before it.
        if not any(
            unit.tokens[0].word in ("otherwise", "else", "then") or "otherwise" in unit.text.lower() for unit in units
        ):
            rules = [rule for unit in units if (rule := _guarded(contract, unit))]
            for lead, entries, group in (*_shared_guards(rules), *_shared_cores(rules)):
                yield _candidate(contract, lead, entries, group, costs)


def _guarded(contract: Contract, unit: Unit) -> _Guarded | None:
    item, block = unit.block.item, unit.block
    if (
        item is None
        or item.number is not None
        or (unit.start, unit.end) != (block.start, block.end)
        or not unit.editable
    ):
        return None
    text = " ".join(unit.text.split())
    if unit.statement.guard[:1] == ("if",) and (behind := _GUARD_BEHIND.fullmatch(text)):
        text = f"{upper_first(behind[2])}, {lower_first(behind[1])}."
    match = _GUARDED.fullmatch(text)
    # "If it still fails" is a new question each time that it is asked.
    if (
        not match
        or " still " in match[1]
        or match[1].count("`") % 2
        or contract.document.text[block.end : item.end].strip()
    ):
        return None
    plain = all(
        frame.role in (Role.NEUTRAL, Role.BRANCH) and frame.topic is not Topic.CATALOGUE for frame in unit.frames
    )
    return _Guarded(unit, match[1], match[2]) if plain and unit.statement.strength and stands_alone(unit) else None


def _shared_guards(rules: Sequence[_Guarded]) -> Iterator[tuple[str, list[str], list[_Guarded]]]:
    groups: dict[str, list[_Guarded]] = defaultdict(list)
    for rule in rules:
        groups[rule.guard].append(rule)
    for guard, group in groups.items():
        if len(group) > 1:
            yield f"{guard}:", [f"{upper_first(rule.action)}." for rule in group], group


def _shared_cores(rules: Sequence[_Guarded]) -> Iterator[tuple[str, list[str], list[_Guarded]]]:
    """Each rule is filed under every core that it could have: itself, with one value open, or less its last action."""
    groups: dict[str, dict[_Guarded, str]] = defaultdict(dict)
    for rule in rules:
        # A pronoun would be left without the guard that it points at.
        if any(token.word in lexicon.PRONOUNS for token in rule.unit.tokens):
            continue
        groups[rule.action][rule] = f"{rule.guard}."
        for value in _VALUE.finditer(rule.action):
            variable = "X" if value[0].startswith("`") else "N"
            if not re.search(rf"\b{variable}\b", rule.action):
                core = rule.action[: value.start()] + variable + rule.action[value.end() :]
                groups[core][rule] = case_value(rule.guard, variable, value[0])
        if (split := _LAST_ACTION.fullmatch(rule.action)) and not rule.unit.statement.negated:
            core, joint, action = filter(None, split.groups())
            # Without its last action, "A, B, and C" would lack its "and".
            is_whole = core.count("`") % 2 == 0 and ("," not in core.rstrip(",") or " and " in core)
            if _is_order(action) and is_whole and lexicon.NEGATORS.isdisjoint(core.split()):
                groups[core.rstrip(",")][rule] = case_addition(rule.guard, joint, action)
    for core, entries in groups.items():
        if len({rule.guard for rule in entries}) == len(entries) > 1:
            yield f"{CASES_LEAD}{core}:", list(entries.values()), list(entries)


def _is_order(action: str) -> bool:
    verb, *rest = action.split()
    return (
        verb in lexicon.VERBS
        and bool(rest)
        and (rest[0] in lexicon.DETERMINERS or rest[0] == "at" or rest[0][0] == "`")
    )


def _candidate(contract: Contract, lead: str, entries: list[str], group: list[_Guarded], costs: Costs) -> Candidate:
    document, first = contract.document, group[0].unit
    assert first.block.item
    indent = re.sub(r"\S", " ", document.text[document.line_start(first.start) : first.start])
    nested = "".join(f"\n{indent}{document.marker(first.block.item)} {entry}" for entry in entries)
    is_core = lead.startswith(CASES_LEAD)
    overhead = costs.overhead(definitions=is_core, scopes=len(entries) if is_core else 1)
    removed = tuple(rule.unit for rule in group)
    return Candidate(
        Operation.REFACTOR,
        "variants" if is_core else "guard",
        removed,
        None,
        (Edit(first.start, first.end, lead + nested),),
        overhead,
    )
