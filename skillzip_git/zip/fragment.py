"""Where the parts of a Markdown fragment go in a skill, so that each means there what it meant in the fragment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.language.frames import Role, frame_of
from skillzip_git.document.blocks import Block, BlockKind, Item
from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.scopes import Scope, ScopeKind, leads_into_a_list
from skillzip_git.errors import InputError

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_NEXT_STEP = re.compile(r"\s*(?!1[.)])\d+[.)]\s")
_BULLET = re.compile(r"([ \t]*)([-*+])([ \t]+)")
# Text under a heading of these roles still gives its own orders.
_HARMLESS = (Role.NEUTRAL, Role.BRANCH, Role.BACKGROUND)
_PLAIN = -9


class _Part(NamedTuple):
    at: int
    # Of parts for one place, plain text comes first, and then new sections from the deepest up.
    rank: int
    text: str


class _Section:
    def __init__(self, heading: Block | None, start: int, end: int) -> None:
        self.heading, self.level = heading, heading.level if heading else 0
        # Its own text lies between its heading and its first subsection.
        self.start, self.own_end, self.end = start, end, end
        self.inner: list[_Section] = []


def fragment_edits(contract: Contract, fragment: str) -> list[Edit]:
    """Each section joins the skill's section with that heading, and the rest goes to the end."""
    try:
        patch = Document(fragment)
    except InputError as error:
        raise InputError(f"in the patch, {error}") from error
    if patch.blocks and patch.blocks[0].kind is BlockKind.FRONT_MATTER:
        raise InputError("the patch has front matter. Give only the text to add, or a unified diff.")
    document = contract.document
    ours, theirs = _outline(document), _outline(patch)
    parts = [*_loose(contract, ours, fragment[: theirs.own_end]), *_joined(contract, ours, patch, theirs)]
    texts: dict[int, str] = defaultdict(str)
    for at, _, text in sorted(parts, key=lambda part: part[:2]):
        if section := text.rstrip().lstrip("\n"):
            texts[at] += f"\n\n{section}" if texts[at] else _first_at(document, at, section)
    if not document.text.endswith(("\n", "\r")):
        texts[_end_of_text(document, len(document.text))] += "\n"
    return [Edit(at, at, text + "\n" * _runs_on(document, at)) for at, text in texts.items() if text]


def _runs_on(document: Document, at: int) -> bool:
    """Whether a paragraph starts on the next line, and would become part of the last bullet that is added."""
    following = document.next_line_start(at)
    line = document.text[following : document.next_line_start(following)].strip()
    return at > document.line_start(0) and bool(line) and not line.startswith("#")


def _outline(document: Document) -> _Section:
    open_ones = [_Section(None, 0, len(document.text))]
    for block in document.blocks:
        if block.kind is BlockKind.HEADING and not block.item:
            line = document.line_start(block.start)
            open_ones[-1].own_end = line
            while open_ones[-1].level >= block.level:
                open_ones.pop().end = line
            open_ones[-1].inner.append(_Section(block, document.next_line_start(block.end - 1), len(document.text)))
            open_ones.append(open_ones[-1].inner[-1])
    return open_ones[0]


def _within(section: _Section) -> Iterator[_Section]:
    for each in section.inner:
        yield each
        yield from _within(each)


def _joined(contract: Contract, home: _Section, patch: Document, section: _Section) -> Iterator[_Part]:
    titled = defaultdict(list)
    for each in _within(home) if section.inner else ():
        titled[_title(each)].append(each)
    own_end = cache(partial(_own_end, contract))
    for each in section.inner:
        assert each.heading
        if len(same := titled[_title(each)]) == 1:
            yield from _plain(contract, same[0], own_end(same[0]), patch.text[each.start : each.own_end])
            yield from _joined(contract, same[0], patch, each)
        else:
            text = patch.text[patch.line_start(each.heading.start) : each.end]
            yield _Part(_end_of_text(contract.document, home.end), -each.level, text)


def _loose(contract: Contract, skill: _Section, text: str) -> Iterator[_Part]:
    """Text with no heading goes to the end, unless that is under "Don't", a condition or the like."""
    if not text.strip():
        return
    sections = [skill, *_within(skill)]
    if _NEXT_STEP.match(text) or all(role in _HARMLESS for role in _roles(contract, sections[-1])):
        yield from _plain(contract, sections[-1], _own_end(contract, sections[-1]), text)
        return
    general = [each for each in sections[1:] if set(_roles(contract, each)) == {Role.NEUTRAL}]
    if general and general[-1].heading is not contract.title:
        yield from _plain(contract, general[-1], _own_end(contract, general[-1]), text)
    else:
        level = min(each.level for each in sections[1:] if _roles(contract, each)[-1] is not Role.NEUTRAL)
        yield _Part(_end_of_text(contract.document, skill.end), -level, f"{'#' * level} Rules\n\n{text.lstrip()}")


def _plain(contract: Contract, section: _Section, own_end: int, text: str) -> Iterator[_Part]:
    """Text with no heading. Its own lead-ins and labels come after what they could otherwise govern."""
    end, added = _end_of_text(contract.document, section.own_end), Document(text)
    starts = {scope.kind: added.line_start(scope.opener.start) for scope in added.all_scopes[::-1] if scope.opener}
    label = 0 if _NEXT_STEP.match(text) else starts.get(ScopeKind.LABEL, len(text))
    lead_in = min(starts.get(ScopeKind.LEAD_IN, label), label)
    yield _Part(own_end, _PLAIN, text[:lead_in])
    yield _Part(own_end, _PLAIN + 1, text[lead_in:label])
    yield _Part(end, _PLAIN + 2, text[label:])


def _roles(contract: Contract, section: _Section) -> list[Role]:
    if section.heading is None:
        return []
    document = contract.document
    over = contract.frames(document.scope_of(section.heading))
    own = Scope(ScopeKind.HEADING, document.text[slice(*section.heading.parts[0])], section.heading, None, ())
    return [frame.role for frame in (*over, frame_of(own, section.heading is contract.title))]


def _own_end(contract: Contract, section: _Section) -> int:
    """The end of the section's own text, but before any last label or lead-in that would govern what is added."""
    document = contract.document
    end = _end_of_text(document, section.own_end)
    while document.blocks and end > section.start:
        last = document.block_at(end - 1)
        # A lead-in reaches no further than its list.
        kinds = (ScopeKind.LABEL, ScopeKind.LEAD_IN) if last.item else (ScopeKind.LABEL,)
        over = (frame for frame in contract.frames(document.scope_of(last)) if frame.scope.kind in kinds)
        opener = next((frame.scope.opener for frame in over if frame.role not in _HARMLESS), None)
        # A last "If ..." paragraph would take a new list for its own. One that ends in a colon is waiting for it.
        is_paragraph = last.kind is BlockKind.PARAGRAPH and not (last.item or last.quoted or last.text.endswith(":"))
        opener = opener or (last if is_paragraph and leads_into_a_list(last) else None)
        if opener is None:
            break
        end = _end_of_text(document, document.line_start(opener.start))
    return end


def _first_at(document: Document, at: int, section: str) -> str:
    """The section with the breaks that set it off from what stands before it."""
    last = document.block_at(at) if document.blocks else None
    if at == document.line_start(0):
        return section + "\n\n" * bool(last)
    if last and last.item and not document.text[last.end : at].strip() and _LIST_ITEM.match(section):
        return "\n" + _in_style_of(document, last.item, section)
    return "\n\n" * bool(last) + section


def _title(section: _Section) -> tuple[int, str]:
    """The same for `## Rules`, `## Rules ##` and an underlined one."""
    text = section.heading.text.strip() if section.heading else ""
    title = text.strip("#") if text.startswith("#") else text.rstrip("=-")
    return section.level, " ".join(title.lower().split())


def _end_of_text(document: Document, before: int) -> int:
    """The end of the last line with text, after any spaces on it."""
    text, at = document.text, before
    while at and text[at - 1].isspace():
        at -= 1
    while at and text[at : at + 1] in (" ", "\t"):
        at += 1
    return at


def _in_style_of(document: Document, item: Item, section: str) -> str:
    """The section's first list with the bullets of the list that it joins: another bullet would start a new one."""
    while item.parent:
        item = item.parent
    style = _BULLET.match(document.text, document.line_start(item.start + 1))
    added = Document(section)
    items = [*dict.fromkeys(block.item for block in added.blocks if block.item and not block.item.parent)]
    if style is None or not items:
        return section
    items = [each for each in items if each.list_start == items[0].list_start]
    # Further lines are indented to fit their own bullet.
    is_flat = not any("\n" in section[each.start : each.end].strip() for each in items)
    bullets = filter(None, (_BULLET.match(section, added.line_start(each.start + 1)) for each in items))
    part = 0 if is_flat else 2
    return apply_edits(section, (Edit(*bullet.span(part), style[part]) for bullet in bullets))
