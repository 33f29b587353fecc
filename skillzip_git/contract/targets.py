"""The units that a user means by a line, a range of lines, a heading, a unit id or some quoted text."""

import re
from collections.abc import Collection

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.document.blocks import BlockKind, Span
from skillzip_git.document.scopes import Scope, ScopeKind
from skillzip_git.errors import InputError

_LINES = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_ID = re.compile(r"\[?([0-9a-f]{6,12})\]?")
_SECTIONS = (ScopeKind.HEADING, ScopeKind.LABEL, ScopeKind.TAG)


def names_lines(target: str) -> bool:
    return bool(_LINES.fullmatch(target.strip()))


def units_named(contract: Contract, target: str) -> list[Unit]:
    """Empty if nothing matches. Raises if the target could mean different things."""
    target = target.strip()
    if not target:
        return []
    if lines := _LINES.fullmatch(target):
        # An id's first digits may look like a line far past the end.
        return _on_lines(contract, int(lines[1]), int(lines[2] or lines[1])) or _with_id(contract, target)
    return _with_id(contract, target) or _under_heading(contract, target) or _quoted(contract, target)


def _on_lines(contract: Contract, first: int, last: int) -> list[Unit]:
    """The line of a heading, by itself, stands for its section."""
    line_at = contract.document.line_at
    if first == last:
        for scope in _sections(contract):
            if scope.opener and line_at(scope.opener.start) == first:
                return _inside(contract, scope)
    return [unit for unit in contract.units if line_at(unit.start) <= last and line_at(unit.end - 1) >= first]


def _with_id(contract: Contract, target: str) -> list[Unit]:
    found = _ID.fullmatch(target)
    units = [unit for unit in contract.units if found and unit.key.startswith(found[1])]
    if len({unit.key for unit in units}) > 1:
        raise _ambiguous(contract, target, [unit.start for unit in units])
    return units


def _under_heading(contract: Contract, target: str) -> list[Unit]:
    scopes = [scope for scope in _sections(contract) if _title(scope.title) == _title(target)]
    if len(scopes) > 1:
        raise _ambiguous(contract, target, [scope.opener.start for scope in scopes if scope.opener])
    return _inside(contract, scopes[0]) if scopes else []


def _quoted(contract: Contract, target: str) -> list[Unit]:
    pattern = re.compile(r"\s+".join(map(re.escape, target.split())), re.I)
    if whole := [unit for unit in contract.units if pattern.fullmatch(unit.text)]:
        return whole
    places: dict[frozenset[str], list[Unit]] = {}
    for match in pattern.finditer(contract.document.text):
        if units := _overlapping(contract, match.span()):
            places.setdefault(frozenset(unit.key for unit in units), units)
    if len(places) > 1:
        raise _ambiguous(contract, target, [units[0].start for units in places.values()])
    return next(iter(places.values()), [])


def _overlapping(contract: Contract, span: Span) -> list[Unit]:
    document, (start, end) = contract.document, span
    blocks = document.blocks[max(document.index_at(start), 0) : document.index_at(end) + 1]
    return [unit for block in blocks for unit in contract.units_of(block) if unit.start < end and unit.end > start]


def _sections(contract: Contract) -> list[Scope]:
    return [scope for scope in contract.document.all_scopes if scope.kind in _SECTIONS]


def _inside(contract: Contract, scope: Scope) -> list[Unit]:
    """A heading that gives an order is part of its own section."""
    return [
        unit
        for unit in contract.units
        if any(frame.scope is scope for frame in unit.frames)
        or (unit.block is scope.opener and unit.block.kind is BlockKind.HEADING)
    ]


def _title(text: str) -> str:
    return " ".join(re.sub(r"[*_`]", "", text).strip("#:<> \t").casefold().split())


def _ambiguous(contract: Contract, target: str, offsets: Collection[int]) -> InputError:
    lines = sorted(set(map(contract.document.line_at, offsets)))
    listed = ", ".join(map(str, lines[:8])) + (" and more" if len(lines) > 8 else "")
    return InputError(f"{target[:60]!r} matches in several places (lines {listed}). Give a line, or quote more.")
