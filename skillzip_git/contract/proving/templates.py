"""The fixed wordings that compression writes, and how each reads back as the units that it stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.words import Kind, Token
from skillzip_git.document.scopes import ScopeKind

CASES_LEAD = "In each case below, "
_CALL = re.compile(r"Follow the ([\w -]+ procedure)\.")
_COMMA, _AND = Token(Kind.PAUSE, ",", ","), Token(Kind.WORD, "and", "and")


def procedure_title(name: str) -> str:
    return f"{name.capitalize()} procedure"


def call(title: str) -> str:
    return f"Follow the {title.lower()}."


def case_value(guard: str, variable: str, value: str) -> str:
    return f"{guard}, {variable} is {value}."


def case_addition(guard: str, joint: str, action: str) -> str:
    return f"{guard}, {'also' if joint == 'and' else 'then'} {action}."


def with_exceptions(titles: Sequence[str], rule: str) -> str:
    return f"Except for {' and '.join(titles)}, {lower_first(rule)}"


def lower_first(text: str) -> str:
    return re.sub(r"\A([*_]*)([A-Z])(?=[a-z])", lambda match: match[1] + match[2].lower(), text)


def upper_first(text: str) -> str:
    return re.sub(r"\A([*_]*)([a-z])", lambda match: match[1] + match[2].upper(), text)


class Reading(NamedTuple):
    """A rule as it would stand written out, and the template's units that say it."""

    unit: Unit
    sources: tuple[Unit, ...]
    # The names of the cases that it does not bind.
    excepted: frozenset[str] = frozenset()


def readings(contract: Contract, unit: Unit) -> Iterator[Reading]:
    if unit.form is not Form.SENTENCE:
        return
    words = [token.word for token in unit.tokens]
    if words[:2] == ["except", "for"] and "," in words:
        comma = words.index(",")
        names = frozenset(" ".join(words[2:comma]).split(" and "))
        yield Reading(replace(unit, tokens=unit.tokens[comma + 1 :], given_type=UnitType.RULE), (unit,), names)
    over = unit.frames[-1] if unit.frames else None
    if not over or not over.scope.opener or over.scope.kind not in (ScopeKind.ITEM, ScopeKind.LEAD_IN):
        return
    leads = contract.units_of(over.scope.opener)
    if len(leads) != 1 or len(contract.units_of(unit.block)) != 1 or unit.type is UnitType.STEP:
        return
    for tokens in _written_out(leads[0], over, unit.tokens):
        yield Reading(replace(unit, tokens=tokens, frames=unit.frames[:-1], given_type=UnitType.RULE), (leads[0], unit))


def _written_out(lead: Unit, frame: Frame, entry: tuple[Token, ...]) -> Iterator[tuple[Token, ...]]:
    if not " ".join(lead.text.split()).startswith(CASES_LEAD):
        if frame.role is Role.GUARD and _COMMA not in lead.tokens:
            first = entry[0]._replace(text=lower_first(entry[0].text)) if entry[0].kind is Kind.WORD else entry[0]
            yield (*lead.tokens, _COMMA, first, *entry[1:])
        return
    core = lead.tokens[lead.tokens.index(_COMMA) + 1 :]
    if _COMMA not in entry:
        yield (*entry, _COMMA, *core)
        return
    comma = entry.index(_COMMA)
    guard, rest = entry[: comma + 1], entry[comma + 1 :]
    if len(rest) > 2 and rest[1].word == "is" and core.count(rest[0]) == 1:
        slot = core.index(rest[0])
        yield (*guard, *core[:slot], *rest[2:], *core[slot + 1 :])
    elif rest and rest[0].word in ("also", "then"):
        addition = rest[1:] if rest[0].word == "also" else rest
        joints = [(_AND,), (_COMMA, _AND), *([(_COMMA,)] if rest[0].word == "then" else [])]
        yield from ((*guard, *core, *joint, *addition) for joint in joints)


def called_procedure(contract: Contract, unit: Unit) -> Frame | None:
    match = _CALL.fullmatch(" ".join(unit.text.split())) if unit.text.startswith("Follow") else None
    found = contract.frames_named(match[1].lower().replace("-", "")) if match else []
    return found[0] if len(found) == 1 else None


def procedure_steps(contract: Contract, procedure: Frame) -> list[Unit]:
    """The units of its steps, or nothing if the section holds anything but one plain list."""
    document = contract.document
    start, end = document.extent(procedure.scope)
    blocks = document.blocks[document.index_at(start) + 1 : document.index_at(end - 1) + 1]
    is_plain = all(block.item and block.item.number and document.scope_of(block) is procedure.scope for block in blocks)
    return [unit for block in blocks for unit in contract.units_of(block)] if is_plain else []
