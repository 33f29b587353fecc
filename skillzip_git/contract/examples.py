"""The evidence rule: an example may go only when everything it shows is stated elsewhere."""

import json
import re
from collections.abc import Sequence

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extract import Contract
from skillzip_git.contract.frames import Frame, Role
from skillzip_git.contract.units import Unit
from skillzip_git.contract.words import Kind
from skillzip_git.document.blocks import Block, BlockKind

_PLACEHOLDERS = ("...", "…", "<...>", "<value>")
_FIELD_LIMITS = re.compile(r"\b(?:not|never|optional|if|unless|may|either|or)\b")


def is_whole_example(contract: Contract, block: Block) -> bool:
    """True of a code block that is all there is under "Example"."""
    if block.kind is not BlockKind.CODE or block.item or block.quoted:
        return False
    document = contract.document
    scope = document.scope_of(block)
    frames = contract.frames(scope)
    if not frames or frames[-1].role is not Role.EXAMPLE or scope.opener is None:
        return False
    # "Bad example" and "Example for CSV" say something of their own.
    is_bare = re.fullmatch(r"(?:(?:for|another|an) )?(?:example|sample)(?: (?:\d+|output|response))?", frames[-1].name)
    return (
        bool(is_bare)
        and document.blocks[document.index_at(block.start) - 1] is scope.opener
        and document.extent(scope)[1] == block.end
    )


def shown_elsewhere(owner: Contract, example: Block, contract: Contract) -> Unit | None:
    """A unit of `contract` that shows what the example does: its twin, or the rule that names all of its fields."""
    place = _place(owner.frames(owner.document.scope_of(example)))
    fields = _placeholder_fields(owner, example)
    for block in contract.document.blocks:
        is_twin = block.text.replace("\r", "") == example.text.replace("\r", "") and block is not example
        if is_twin and (contract is not owner or block.start < example.start):
            units = contract.units_of(block)
            if units and is_whole_example(contract, block) and _place(units[0].frames) == place:
                return units[0]
        elif fields and block.kind is BlockKind.PARAGRAPH and "JSON" in block.text:
            for unit in contract.units_of(block):
                if _place(unit.frames) == place and _names_exactly(unit, fields):
                    return unit
    return None


def _place(frames: Sequence[Frame]) -> list[str]:
    return [frame.name for frame in frames if frame.role not in (Role.NEUTRAL, Role.EXAMPLE)]


def _placeholder_fields(contract: Contract, block: Block) -> list[str]:
    """The keys of a flat JSON object whose values show nothing."""
    try:
        value = json.loads("".join(contract.document.text[slice(*part)] for part in block.parts))
    except (ValueError, RecursionError):
        return []
    is_blank = isinstance(value, dict) and all(each in (*_PLACEHOLDERS, f"<{key}>") for key, each in value.items())
    return list(value) if is_blank and block.info == "json" else []


def _names_exactly(unit: Unit, fields: list[str]) -> bool:
    named = [token.text for token in unit.tokens if token.kind is Kind.LITERAL]
    is_flat = not re.search(r"\b(?:array|list|nested|each|per)\b", unit.text)
    return (
        unit.type is UnitType.OUTPUT
        and sorted(named) == sorted(fields)
        and is_flat
        and not _FIELD_LIMITS.search(unit.text.lower())
    )
