"""Taking back one judged edit, from its record alone."""

from dataclasses import replace

from skillzip_git.contract.extract import Contract, contract_of
from skillzip_git.contract.memory import Judged, Lock, Source, Version
from skillzip_git.contract.units import Unit
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import LINE_END
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import renumbering
from skillzip_git.errors import InputError


def undone(version: Version, record: Judged, name: str) -> Version:
    contract = contract_of(version.text)
    result = _result(contract, record)
    if not result or not record.sources:
        raise InputError(
            f"The text of judged edit {name} has been edited since. Take the old wording from the sidecar."
        )
    first, *others = record.sources
    text = _edited(contract, Edit(result[0].start, result[-1].end, first.text))
    for source in others:
        contract = contract_of(text)
        edit = _reinsertion(contract, source, first)
        text = _edited(contract, edit)
        document = contract_of(text).document
        if item := document.block_at(edit.start + len(edit.text) - 1).item:
            text = apply_edits(text, renumbering(document, {item.list_start}))
    locks = {Lock(key, "audit") for source in record.sources for key in source.keys}
    memory = replace(version.memory, judged=version.memory.judged - {record}, locks=version.memory.locks | locks)
    return replace(version, text=text, memory=memory)


def _edited(contract: Contract, edit: Edit) -> str:
    document = contract.document
    return apply_edits(document.text, [edit._replace(text=LINE_END.sub(document.newline, edit.text))])


def _result(contract: Contract, record: Judged) -> list[Unit]:
    units, length = contract.units, len(record.keys)
    runs = [units[at : at + length] for at, unit in enumerate(units) if (unit.key,) == record.keys[:1]]
    runs = [run for run in runs if tuple(unit.key for unit in run) == record.keys]
    scopes = [source.scope for source in record.sources[:1]]
    return max(runs, key=lambda run: contract.excerpt(run).scope in scopes, default=[])


def _reinsertion(contract: Contract, source: Source, first: Source) -> Edit:
    """After the unit that it followed; failing that, at the end of its scope or after the first source."""
    document = contract.document
    in_scope = [unit for unit in contract.units if contract.excerpt([unit]).scope == source.scope]
    followed = [unit for unit in [*in_scope, *contract.units] if unit.key == source.follows]
    beside_first = [unit for unit in contract.units if (unit.key,) == first.keys[-1:]]
    anchor = (followed[:1] or in_scope[-1:] or beside_first or contract.units[-1:])[0]
    if "\n" not in source.lead or (not source.lead.strip() and source.lead.count("\n") == 1):
        # It shared a paragraph with what it followed.
        return Edit(anchor.end, anchor.end, (source.lead or " ") + source.text)
    at = document.index_at(anchor.start)
    # Headings that stood between the two, and are still there, go before it.
    while at + 1 < len(document.blocks) and _stands_before(contract, at + 1, source):
        at += 1
    end = len(document.text[: document.blocks[at].end].rstrip())
    return Edit(end, end, source.lead + source.text)


def _stands_before(contract: Contract, index: int, source: Source) -> bool:
    document = contract.document
    for block, scope in zip(document.blocks[index:], document.scopes[index:], strict=True):
        if contract.units_of(block):
            break
        title = document.text[slice(*block.parts[0])] if block.kind is BlockKind.HEADING else block.text.strip("*_:")
        if (*(" ".join(each.split()) for each in (*scope.trail, title)),) == source.scope[: len(scope.trail) + 1]:
            return True
    return False
