"""The contract as the sidecar stores it: the paper's eight fields, in hashes rather than words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from skillzip_git.contract.alignment.diff import with_ids
from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.mood import stated_strength
from skillzip_git.contract.language.words import Kind
from skillzip_git.contract.proving.templates import called_procedure, procedure_steps
from skillzip_git.document.document import digest
from skillzip_git.document.removal import without_spans

FIELDS = ("interface", "scopes", "workflow", "rules", "output", "evidence", "shared_procedures", "residual")
_FIELD_OF = {
    UnitType.INTERFACE: "interface",
    UnitType.STEP: "workflow",
    UnitType.TOOL: "workflow",
    UnitType.RULE: "rules",
    UnitType.OUTPUT: "output",
    UnitType.EVIDENCE: "evidence",
    UnitType.RESIDUAL: "residual",
}


@dataclass(frozen=True)
class Entry:
    id: str
    type: str
    scope: str
    block: str
    modality: str = ""
    guard: str = ""
    follows: str = ""
    arguments: tuple[str, ...] = ()
    uses: int = 0


def checkpoint(text: str) -> dict[str, tuple[Entry, ...]]:
    contract = contract_of(text)
    fields: dict[str, list[Entry]] = {name: [] for name in FIELDS}
    for frame in contract.all_frames:
        trail = frame.scope.trail
        opener = contract.document.block_id(frame.scope.opener) if frame.scope.opener else ""
        fields["scopes"].append(Entry(_scope_id(trail), frame.role.name.lower(), _scope_id(trail[:-1]), opener))
    last_steps: dict[int, str] = {}
    for block in contract.document.blocks:
        block_id, scope = contract.document.block_id(block), _scope_id(contract.document.scope_of(block).trail)
        for unit in contract.units_of(block):
            follows = ""
            if unit.type is UnitType.STEP and block.item:
                follows, last_steps[block.item.list_start] = last_steps.get(block.item.list_start, ""), unit.key
            fields[_FIELD_OF[unit.type]].append(_entry(unit, scope, block_id, follows))
    calls = Counter(filter(None, (called_procedure(contract, unit) for unit in contract.units)))
    for procedure, uses in calls.items():
        steps = tuple(unit.key for unit in procedure_steps(contract, procedure))
        entry = Entry(
            digest(procedure.name), "procedure", _scope_id(procedure.scope.trail), "", arguments=steps, uses=uses
        )
        fields["shared_procedures"].append(entry)
    return {name: tuple(entries) for name, entries in fields.items()}


def _scope_id(trail: Sequence[str]) -> str:
    return digest(*(" ".join(title.split()) for title in trail), length=8)


def _entry(unit: Unit, scope: str, block: str, follows: str) -> Entry:
    if unit.form is not Form.SENTENCE or unit.type in (UnitType.EVIDENCE, UnitType.RESIDUAL, UnitType.INTERFACE):
        return Entry(unit.key, unit.type.value, scope, block)
    statement = unit.statement
    strength = statement.strength or stated_strength(unit.tokens)
    modality = strength.name.lower() + " not" * statement.negated if strength else ""
    guard = digest(*statement.guard, length=8) if statement.guard else ""
    arguments = tuple(digest(token.text, length=8) for token in unit.tokens if token.kind is Kind.LITERAL)
    return Entry(unit.key, unit.type.value, scope, block, modality, guard, follows, arguments)


def against_checkpoint(fields: Mapping[str, Sequence[Entry]], text: str) -> tuple[str, list[Change]]:
    """The text without what the checkpoint lacks, and the requirements that only the checkpoint has."""
    contract = contract_of(text)
    entries = [
        entry for name in FIELDS if name not in ("scopes", "shared_procedures") for entry in fields.get(name, ())
    ]
    unseen = Counter(entry.id for entry in entries)
    fresh = []
    for unit in contract.units:
        unseen[unit.key] -= 1
        if unseen[unit.key] < 0 and unit.editable:
            fresh.append(unit)
    trails = {_scope_id(scope.trail): scope.trail for scope in contract.document.scopes}
    losses = []
    for entry in entries:
        if unseen[entry.id] > 0 and entry.type != UnitType.EVIDENCE:
            unseen[entry.id] -= 1
            old = Excerpt(f"({entry.type} {entry.id})", 0, 0, 0, 0, trails.get(entry.scope, ()), (entry.id,))
            losses.append(
                Change(
                    ChangeKind.REMOVED,
                    UnitType(entry.type),
                    old,
                    None,
                    "removed or edited; the sidecar keeps no wording",
                )
            )
    return without_spans(contract.document, [(unit.start, unit.end) for unit in fresh]), with_ids(losses)
