"""Text that counts its neighbours, such as "the first rule" or "all four steps", is wrong once one of them goes."""

import re
from collections.abc import Callable

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.scopes import Scope, ScopeKind

_COUNTS = re.compile(
    r"(?:^|\b(?:the|these|those|all|following|are) )"
    r"(?:first|second|third|fourth|fifth|last|previous|both|two|three|four|five|six|seven|eight|nine|ten|\d\d?)"
    r" (?:\w+ )?(?:steps?|rules?|items?|points|bullets?|checks|tips|things|principles|guidelines|options?)\b",
    re.I,
)
_LOOKS_BACK = re.compile(r"\b(?:above|shown|as in the example|th(?:is|at) (?:order|format|shape|layout))\b", re.I)


def is_counted_on(contract: Contract) -> Callable[[Unit], bool]:
    """Tells whether a unit's section counts its entries, or the text after an example points at it."""
    document = contract.document
    pairs = zip(document.blocks, document.scopes, strict=True)
    counting = {
        _section(scope) for block, scope in pairs if block.kind is BlockKind.PARAGRAPH and _COUNTS.search(block.text)
    }
    counting |= {
        scope for scope in document.all_scopes if scope.kind is ScopeKind.HEADING and _COUNTS.search(scope.title)
    }

    def test(unit: Unit) -> bool:
        if unit.block.kind is BlockKind.CODE:
            at = document.index_at(unit.start)
            following = document.blocks[at + 1 : at + 2]
            return any(not block.level and _LOOKS_BACK.search(block.text) for block in following)
        return unit.block.item is not None and _section(document.scope_of(unit.block)) in counting

    return test


def _section(scope: Scope) -> Scope:
    while scope.parent and scope.kind is not ScopeKind.HEADING:
        scope = scope.parent
    return scope
