"""A model's edit: what the host demands of it, and how it is made and recorded."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.contract.extract import Contract, contract_of
from skillzip_git.contract.gate import judge
from skillzip_git.contract.guard import objection, scope_objection
from skillzip_git.contract.memory import Judged, Source, Version
from skillzip_git.contract.words import tokenize
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import removal_edits
from skillzip_git.document.scopes import Scope, ScopeKind
from skillzip_git.zip.passages import Passage, is_prose, is_under_lead_in, one_line
from skillzip_git.zip.protocols import Verify
from skillzip_git.zip.result import Operation, Step
from skillzip_git.zip.tokens import count_tokens

_HARMFUL = LOSS_KINDS | {ChangeKind.NARROWED}
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
_CODE_SPAN = re.compile(r"(`+).+?\1|\]\([^)]*\)")
_LONGEST_PLAIN_TITLE = 8
_WIDEST_WRAP = 120


@dataclass(frozen=True, eq=False)
class Revision:
    """`body` takes the place of `home`, and the `merged` passages go."""

    home: Passage
    merged: tuple[Passage, ...]
    body: str

    @property
    def sources(self) -> tuple[Passage, ...]:
        return (self.home, *self.merged)

    @property
    def rewords(self) -> bool:
        return one_line(self.body) != one_line(self.home.body)

    @cached_property
    def text(self) -> str:
        """The new passage, with its label, wrapped as the old one was."""
        if not self.rewords:
            return self.home.text
        label = self.home.text.removesuffix(self.home.body)
        lines = self.home.text.split("\n")
        width = max(map(len, lines))
        is_wrapped = len(lines) > 1 and width <= _WIDEST_WRAP and min(map(len, lines[:-1])) * 2 > width
        indent = lines[1][: len(lines[1]) - len(lines[1].lstrip())] if is_wrapped else ""
        text = label + one_line(self.body)
        if not is_wrapped:
            return text
        unbreakable = _CODE_SPAN.sub(lambda span: span[0].replace(" ", "\0"), text)
        wrapped = textwrap.wrap(unbreakable, width - len(indent), break_long_words=False, break_on_hyphens=False)
        rewrapped = f"\n{indent}".join(wrapped).replace("\0", " ")
        # A line that opens with "-" or "1." would start a list.
        return rewrapped if _is_one_paragraph(rewrapped) else text

    @cached_property
    def saving(self) -> int:
        return sum(count_tokens(source.text) for source in self.sources) - count_tokens(self.text)

    @property
    def question(self) -> Verify:
        after = replace(self.home.shown, text=one_line(self.body))
        return Verify(tuple(source.shown for source in self.sources), after)

    def step(self, contract: Contract, refusal: str = "") -> Step:
        removed = tuple(contract.excerpt(each.units) for each in (self.sources if self.rewords else self.merged))
        if not self.rewords:
            cover = contract.excerpt(self.home.units)
            return Step(Operation.ABSORB, "judged paraphrase", removed, cover, self.saving, refusal=refusal)
        reuse = "judged merge" if self.merged else "judged wording"
        cover = replace(removed[0], text=self.text, line=0, end_line=0, keys=())
        return Step(Operation.REFINE, reuse, removed, cover, self.saving, written=self.text, refusal=refusal)


def fault_of(revision: Revision) -> str:
    """Why the host refuses the edit, or nothing."""
    return next(filter(None, _faults(revision)), "")


def _faults(revision: Revision) -> Iterator[str]:
    home = revision.home
    if set(_UNPRINTABLE.findall(revision.body)) - set(home.text):
        yield "adds invisible characters"
    if not _is_one_paragraph(one_line(revision.body)):
        yield "is not one plain paragraph"
    if home.frozen and revision.rewords:
        yield "rewords locked or judged text"
    if _ends_in_colon(revision.body) != _ends_in_colon(home.body):
        yield "changes what the passage introduces"
    for source in revision.merged:
        if source.pinned or source.frozen or is_under_lead_in(source, home):
            yield "removes a passage that must stay in place"
        yield scope_objection(source.text, source.units[0].frames, home.units[0].frames, revision.text)
    if revision.saving <= 0:
        yield "saves nothing"
    yield objection(tuple(source.text for source in revision.sources), revision.text)


def _is_one_paragraph(text: str) -> bool:
    blocks = Document(text).blocks
    return len(blocks) == 1 and blocks[0].kind is BlockKind.PARAGRAPH and not (blocks[0].item or blocks[0].quoted)


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("*_ \n").endswith(":")


def that_hold(
    base: Version, version: Version, revisions: Sequence[Revision], model: str, kept: Sequence[Revision] = ()
) -> list[Revision]:
    """Those of the edits that together pass the gate, along with `kept`. Halving finds the ones that do not.

    `base` is what `version` was made from, and what the commit will be judged against.
    """
    if not revisions or _holds(base, version, revised(version, [*kept, *revisions], model)):
        return list(revisions)
    if len(revisions) == 1:
        return []
    half = len(revisions) // 2
    first = that_hold(base, version, revisions[:half], model, kept)
    return [*first, *that_hold(base, version, revisions[half:], model, [*kept, *first])]


def _holds(base: Version, old: Version, new: Version) -> bool:
    def untouchable(version: Version) -> list[str]:
        blocks = contract_of(version.text).document.blocks
        return [block.text for block in blocks if block.kind is not BlockKind.HEADING and not is_prose(block)]

    # An edit that the ordinary comparison would let through must still be one that the record accounts for.
    keys = {unit.key for unit in contract_of(new.text).units}
    is_recorded = all(record.keys and keys.issuperset(record.keys) for record in new.memory.judged - old.memory.judged)
    if not is_recorded or untouchable(old) != untouchable(new) or judge(old, new).blocking(_HARMFUL):
        return False
    return base == old or len(judge(base, new).blocking()) <= len(judge(base, old).blocking())


def revised(version: Version, revisions: Sequence[Revision], model: str) -> Version:
    """The version with the edits made and recorded. No two of them may share a passage."""
    contract = contract_of(version.text)
    document = contract.document
    spans = [_with_id(source) for revision in revisions for source in revision.merged]
    edits = removal_edits(document, spans, _is_plain_title) if spans else []
    written = {
        revision: Edit(revision.home.start, revision.home.end, revision.text.replace("\n", document.newline))
        for revision in revisions
        if revision.rewords
    }
    edits = sorted([*edits, *written.values()])
    result = contract_of(apply_edits(version.text, edits))

    def now(offset: int) -> int:
        """Where an old offset stands in the result; one in removed text stands where that was."""
        earlier = edits[: bisect_left(edits, (offset,))]
        return offset + sum(len(edit.text) - (min(edit.end, offset) - edit.start) for edit in earlier)

    starts = [unit.start for unit in result.units]
    records = set()
    for revision in revisions:
        start = now(revision.home.start)
        end = start + len(written[revision].text) if revision in written else now(revision.home.end)
        keys = tuple(unit.key for unit in result.units[bisect_left(starts, start) : bisect_left(starts, end)])
        sources = [_source(contract, revision.home, "")]
        places = {end: revision.home.units[-1].key}
        for passage in revision.merged:
            at = bisect_left(starts, now(passage.start))
            place = result.units[at - 1].end if at else 0
            sources.append(_source(contract, passage, places.get(place, result.units[at - 1].key if at else "")))
            places[place] = passage.units[-1].key
        records.add(Judged(tuple(sources), revision.text, keys, model))
    memory = replace(version.memory, judged=version.memory.judged | records)
    return replace(version, text=result.document.text, memory=memory)


def _with_id(passage: Passage) -> tuple[int, int]:
    """The span to remove, which takes in the label or markup at the edges of its block."""
    block, is_first = passage.block, passage.units[0].position == 0
    is_last = not tokenize(block.text[passage.end - block.start :])
    return (block.start if is_first else passage.start), (block.end if is_last else passage.end)


def _is_plain_title(scope: Scope) -> bool:
    """A heading that only names its section goes with the last passage under it."""
    is_title = scope.kind in (ScopeKind.HEADING, ScopeKind.LABEL)
    return is_title and len(scope.title.split()) <= _LONGEST_PLAIN_TITLE and "<" not in scope.title


def _source(contract: Contract, passage: Passage, follows: str) -> Source:
    document = contract.document
    keys = tuple(unit.key for unit in passage.units)
    lead = document.text[document.line_start(passage.start) : passage.start]
    previous = document.text[max(document.line_start(passage.start) - 4, 0) : document.line_start(passage.start)]
    gap = "\n\n" if previous.replace("\r", "").endswith("\n\n") else "\n"
    openers = (scope.opener for scope in document.scope_of(passage.block).lineage())
    titles = tuple(opener.text.strip() if opener and not opener.item else "" for opener in openers)
    return Source(passage.text, keys, passage.scope, follows, gap + lead, titles)
