"""A skill's contract joined with its memory, in the order of the paper's template."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum

from skillzip_git.contract.changes import Excerpt, Finding, UnitType
from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.memory import Absorbed, Approval, Judged, Version
from skillzip_git.contract.proving.templates import called_procedure, procedure_steps
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.result import Rewrite
from skillzip_git.zip.suggestions import suggestions
from skillzip_git.zip.tokens import count_tokens


class Part(StrEnum):
    INTERFACE = "interface"
    GLOBAL_RULES = "global_rules"
    WORKFLOW = "workflow"
    BRANCHES = "branches"
    TOOLS = "tools"
    OUTPUT = "output"
    EVIDENCE = "evidence"
    RESIDUAL = "residual"


_PART_OF = {
    UnitType.INTERFACE: Part.INTERFACE,
    UnitType.STEP: Part.WORKFLOW,
    UnitType.TOOL: Part.TOOLS,
    UnitType.OUTPUT: Part.OUTPUT,
    UnitType.EVIDENCE: Part.EVIDENCE,
    UnitType.RESIDUAL: Part.RESIDUAL,
}


@dataclass(frozen=True)
class Listed:
    id: str
    part: Part
    excerpt: Excerpt
    # The titles over it, without those that say nothing.
    scope: tuple[str, ...]
    modality: str
    # The number of the list item that it opens.
    number: int | None
    locked_by: tuple[str, ...]
    # How many units have this wording.
    stated: int
    absorbed: tuple[Absorbed, ...]


@dataclass(frozen=True)
class Procedure:
    title: str
    line: int
    # The ids of its units.
    steps: tuple[str, ...]
    # The lines that call it.
    calls: tuple[int, ...]


@dataclass(frozen=True)
class Inspection:
    tokens: int
    units: tuple[Listed, ...]
    procedures: tuple[Procedure, ...]
    # Absorbed wording whose cover has been edited or removed since the sidecar was written.
    adrift: tuple[Absorbed, ...]
    judged: tuple[Judged, ...]
    approvals: tuple[Approval, ...]
    suggestions: tuple[Finding, ...]
    # What `compress` would do, if that was asked.
    savings: Rewrite | None


def inspect(version: Version, costs: Costs, savings: bool) -> Inspection:
    contract, fields = contract_of(version.text), checkpoint(version.text)
    stated = Counter(unit.key for unit in contract.units)
    modalities = {entry.id: entry.modality for group in fields.values() for entry in group if entry.modality}
    origins: dict[str, list[str]] = defaultdict(list)
    for lock in version.memory.locks:
        origins[lock.unit].append(lock.origin)
    covered: dict[str, list[Absorbed]] = defaultdict(list)
    for record in sorted(version.memory.absorbed, key=lambda record: (record.scope, record.text)):
        covered[record.cover].append(record)
    units = tuple(
        Listed(
            id=unit.key,
            part=_PART_OF.get(unit.type) or (Part.BRANCHES if unit.path else Part.GLOBAL_RULES),
            excerpt=contract.excerpt([unit]),
            scope=tuple(frame.scope.title for frame in unit.frames if frame.role is not Role.NEUTRAL),
            modality=modalities.get(unit.key, ""),
            number=_number(contract, unit),
            locked_by=tuple(sorted(origins.get(unit.key, ()))),
            stated=stated[unit.key],
            absorbed=tuple(covered.pop(unit.key, ())),
        )
        for unit in contract.units
    )
    return Inspection(
        tokens=count_tokens(version.text),
        units=units,
        procedures=_procedures(contract),
        adrift=tuple(record for records in covered.values() for record in records),
        judged=tuple(sorted(version.memory.judged, key=repr)),
        approvals=tuple(sorted(version.memory.approvals, key=lambda each: (each.loss, each.serial, each.reason))),
        suggestions=tuple(suggestions(version)),
        savings=compress(version, costs) if savings else None,
    )


def _number(contract: Contract, unit: Unit) -> int | None:
    document, item = contract.document, unit.block.item
    if item is None or unit.position or document.line_at(item.start) != document.line_at(unit.start):
        return None
    return item.number


def _procedures(contract: Contract) -> tuple[Procedure, ...]:
    calls: dict[Frame, list[int]] = defaultdict(list)
    for unit in contract.units:
        if frame := called_procedure(contract, unit):
            calls[frame].append(contract.document.line_at(unit.start))
    return tuple(
        Procedure(
            frame.scope.title,
            contract.document.line_at(contract.document.extent(frame.scope)[0]),
            tuple(unit.key for unit in procedure_steps(contract, frame)),
            tuple(lines),
        )
        for frame, lines in calls.items()
    )
