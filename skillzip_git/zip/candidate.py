"""One way to shorten a skill, and the text that a set of them gives."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.alignment.repointing import Repointing
from skillzip_git.contract.alignment.rescoping import only_introduces
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.references import References
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.memory import Absorbed
from skillzip_git.document.blocks import BlockKind, Span
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import without_spans
from skillzip_git.document.scopes import Scope
from skillzip_git.zip.result import Operation, Step
from skillzip_git.zip.tokens import count_tokens

_LIKE_A_SECRET = re.compile(r"(?<![^\s`\"'])(?:[!#-&(-_a-~]{20,}+|(?=\S{0,20}\d)(?=\S{0,20}[A-Za-z])[!#-&(-_a-~]{6,}+)")


@dataclass(frozen=True, eq=False)
class Candidate:
    operation: Operation
    reuse: str
    # The units whose wording goes: cut out, unless one of `edits` replaces it.
    removed: tuple[Unit, ...]
    cover: Unit | None = None
    # New text, with "\n" for a line end.
    edits: tuple[Edit, ...] = ()
    overhead: int = 0
    records: tuple[Absorbed, ...] = ()

    @cached_property
    def spans(self) -> list[Span]:
        whole = (unit.block if unit.block.kind is BlockKind.CODE else unit for unit in self.removed)
        return list(dict.fromkeys((each.start, each.end) for each in whole))

    @cached_property
    def cuts(self) -> list[Span]:
        replaced = {edit.start for edit in self.edits if edit.end > edit.start}
        return [span for span in self.spans if span[0] not in replaced]

    @cached_property
    def saved(self) -> int:
        # A list item's marker and line end go with it.
        markers = sum(unit.position == 0 and unit.block.item is not None for unit in self.removed) - (
            len(self.spans) - len(self.cuts)
        )
        texts = {unit.block.text if unit.block.kind is BlockKind.CODE else None for unit in self.removed} - {None}
        gone = sum(map(count_tokens, filter(None, texts) if texts else (unit.text for unit in self.removed)))
        return gone + markers - sum(count_tokens(edit.text) for edit in self.edits)

    def step(self, contract: Contract, refusal: str = "") -> Step:
        by_span = ([unit for unit in self.removed if start <= unit.start < end] for start, end in self.spans)
        removed = tuple(
            map(contract.excerpt, by_span if len(self.spans) < len(self.removed) else ([unit] for unit in self.removed))
        )
        written = "\n".join(dict.fromkeys(edit.text.strip() for edit in self.edits))
        cover = contract.excerpt([self.cover]) if self.cover else None
        return Step(self.operation, self.reuse, removed, cover, self.saved, self.overhead, written, refusal)


def absorbed(unit: Unit, cover_key: str, narrower: bool) -> Absorbed:
    text = " ".join(unit.text.split())
    # An equivalent's cover has the same values, and may be edited with no write to the sidecar to scrub one.
    return Absorbed(text if narrower else _LIKE_A_SECRET.sub("…", text), unit.titles, cover_key, narrower)


def render(contract: Contract, candidates: Sequence[Candidate]) -> str:
    """Writes the new text first and cuts afterwards, so that the tidying sees the layout as it will be."""
    document = contract.document
    edits = sorted(
        edit._replace(text=edit.text.replace("\n", document.newline)) for each in candidates for edit in each.edits
    )
    ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
    cuts = []
    for start, end in (cut for candidate in candidates for cut in candidate.cuts):
        shift = shifts[bisect_right(ends, start)]
        cuts.append((start + shift, end + shift))
    written = contract_of(apply_edits(document.text, edits))
    references = References(written)
    pointed_at = {target for reference in references.all for target in references.targets(reference)}

    def may_go(scope: Scope) -> bool:
        opener = scope.opener
        return (
            opener is not None
            and opener not in pointed_at
            and "<!--" not in opener.text
            and not _says_more(written, scope)
        )

    text = without_spans(written.document, cuts, may_go)
    if not any(reference.kind == "step" for reference in references.all):
        return text
    alignment = alignment_of(document.text, text)
    return apply_edits(text, Repointing(contract, alignment.new, alignment.places).edits())


def _says_more(contract: Contract, scope: Scope) -> bool:
    """Whether an emptied heading or lead-in has content of its own, such as a rule, code or a link."""
    assert scope.opener
    if scope.opener.kind is BlockKind.HEADING:
        return bool(contract.units_of(scope.opener)) or any(mark in scope.title for mark in ("`", "](", "$"))
    return not all(
        unit.editable and only_introduces(contract, unit) and "`" not in unit.text
        for unit in contract.units_of(scope.opener)
    )
