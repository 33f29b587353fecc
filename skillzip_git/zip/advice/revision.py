"""A model's edit, and what the host demands of it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.judging.guard import objection, scope_objection
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import Document
from skillzip_git.zip.advice.passages import Passage, is_under_lead_in, one_line
from skillzip_git.zip.advice.protocols import Verify
from skillzip_git.zip.result import Operation, Step
from skillzip_git.zip.tokens import count_tokens

_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
_CODE_SPAN = re.compile(r"(`+).+?\1|\]\([^)]*\)")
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
        return one_line(self.body) != one_line(self.home.text)

    @cached_property
    def text(self) -> str:
        """The new passage, wrapped as the old one was."""
        if not self.rewords:
            return self.home.text
        lines = self.home.text.split("\n")
        width = max(map(len, lines))
        is_wrapped = len(lines) > 1 and width <= _WIDEST_WRAP and min(map(len, lines[:-1])) * 2 > width
        indent = lines[1][: len(lines[1]) - len(lines[1].lstrip())] if is_wrapped else ""
        text = one_line(self.body)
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
    if _ends_in_colon(revision.body) != _ends_in_colon(home.text):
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
