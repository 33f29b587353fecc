"""The evidence rule: an example may go only when everything it shows is stated elsewhere."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.words import Kind
from skillzip_git.document.blocks import Block, BlockKind

_PLACEHOLDERS = ("...", "…", "<...>", "<value>")
_FIELD_LIMITS = re.compile(r"\b(?:not|never|optional|if|unless|may|either|or|array|list|nested|each|per)\b")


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
    shown = _shown_in(contract)
    twin = shown.get((place, example.text.replace("\r", "")))
    if twin and twin.block is not example:
        return twin
    fields = frozenset(_placeholder_fields(owner, example))
    return shown.get((place, fields)) if fields else None


@lru_cache(maxsize=2)
def _shown_in(contract: Contract) -> dict[tuple[tuple[str, ...], str | frozenset[str]], Unit]:
    """In each place, the first example with each text, and the first rule that names each set of fields."""
    shown: dict[tuple[tuple[str, ...], str | frozenset[str]], Unit] = {}
    for block in contract.document.blocks:
        if is_whole_example(contract, block):
            for unit in contract.units_of(block)[:1]:
                shown.setdefault((_place(unit.frames), block.text.replace("\r", "")), unit)
        elif block.kind is BlockKind.PARAGRAPH and "JSON" in block.text:
            for unit in filter(_lists_fields, contract.units_of(block)):
                fields = frozenset(token.text for token in unit.tokens if token.kind is Kind.LITERAL)
                shown.setdefault((_place(unit.frames), fields), unit)
    return shown


def _place(frames: Sequence[Frame]) -> tuple[str, ...]:
    return tuple(frame.name for frame in frames if frame.role not in (Role.NEUTRAL, Role.EXAMPLE))


def _placeholder_fields(contract: Contract, block: Block) -> list[str]:
    """The keys of a flat JSON object whose values show nothing."""
    try:
        value = json.loads("".join(contract.document.text[slice(*part)] for part in block.parts))
    except (ValueError, RecursionError):
        return []
    is_blank = isinstance(value, dict) and all(each in (*_PLACEHOLDERS, f"<{key}>") for key, each in value.items())
    return list(value) if is_blank and block.info == "json" else []


def _lists_fields(unit: Unit) -> bool:
    """True of an output rule that asks for one flat object, with no field optional."""
    return unit.type is UnitType.OUTPUT and not _FIELD_LIMITS.search(unit.text.lower())
