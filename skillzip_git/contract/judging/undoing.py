"""Taking back one judged edit, from its record alone."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import takewhile

from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.memory import Judged, Lock, Source, Version
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import LINE_END, Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import renumbering
from skillzip_git.errors import InputError


def undone(version: Version, record: Judged, name: str, renamed: Mapping[str, str]) -> Version:
    """`renamed` gives, for the last unit of each judged edit, the unit that stands there once it is undone."""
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
        edit = _reinsertion(contract, source, {source.follows, renamed.get(source.follows, "")})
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


def _reinsertion(contract: Contract, source: Source, follows: Collection[str]) -> Edit:
    """After the unit that it followed, or else at the start of its section. Headings that left with it come back."""
    document = contract.document
    followed = [unit for unit in contract.units if unit.key in follows]
    for unit in followed:
        if contract.excerpt([unit]).scope[: len(source.scope)] == source.scope:
            shares_paragraph = "\n\n" not in source.lead and not source.lead.strip()
            return _after(document, unit.end if shares_paragraph else unit.block.end, source.lead + source.text)
    titles = {block.text.strip(): block for block in reversed(document.blocks)}
    headings = [heading for heading in source.headings if heading]
    gone = list(takewhile(lambda heading: heading not in titles, reversed(headings)))[::-1]
    if headings and not gone:
        end = len(document.text[: titles[headings[-1]].end].rstrip())
        has_gap = not document.text[end : document.next_line_start(document.next_line_start(end))].strip()
        return _after(document, end, source.lead + source.text + "\n" * (not has_gap))
    # It goes before the next heading, so that a new section takes nothing from under another.
    at = document.index_at(followed[0].start) if followed else len(document.blocks) - 1
    while at + 1 < len(document.blocks) and document.blocks[at + 1].kind is not BlockKind.HEADING:
        at += 1
    opening = "".join(f"\n\n{heading}" for heading in gone)
    lead = source.lead if gone else "\n\n" + source.lead.lstrip("\n")
    return _after(document, document.blocks[at].end, opening + lead + source.text)


def _after(document: Document, end: int, text: str) -> Edit:
    end = len(document.text[:end].rstrip())
    return Edit(end, end, text)
