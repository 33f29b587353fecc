"""Applying an evolver's patch: a Markdown fragment or a unified diff."""

import itertools
import re
from bisect import bisect
from collections import defaultdict

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.document.blocks import Block, BlockKind, Item
from skillzip_git.document.document import LINE_END, Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.errors import InputError

# `git show` and `git format-patch` put a message before the headers.
_DIFF_START = re.compile(r"\A\n*+@@ |^--- [^\n]*\n\+\+\+ [^\n]*\n@@|^diff --git ", re.M)
_FENCE = re.compile(r"^ *(?:```|~~~)", re.M)
_MAIL_SIGNATURE = re.compile(r"^-- \n\d+\.\d+[^\n]*\n*+\Z", re.M)
_HUNK = re.compile(r"^@@ -(\d{1,9})(?:,(\d+))? \+\d+(?:,\d+)? @@[^\n]*\n", re.M)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BULLET = re.compile(r"([ \t]*)([-*+])([ \t]+)")


def apply_patch(text: str, patch: str) -> str:
    patch = LINE_END.sub("\n", patch.removeprefix("\ufeff"))
    if not patch.strip():
        return text
    newline = contract_of(text).document.newline
    is_unended = bool(text.lstrip("\ufeff")) and not text.endswith(("\n", "\r"))
    ended = text + newline * is_unended
    if diff := _diff_in(patch):
        edits = _hunks(ended, diff)
        if "\n\\" in diff:
            # The marker for "no newline" holds for the new text only when it comes last, and not after a removal.
            is_unended = re.search(r"^[+ ][^\n]*\n\\[^\n]*\n*+\Z", diff, re.M) is not None
    else:
        edits = _fragment(contract_of(ended).document, patch.strip("\n"))
    result = apply_edits(ended, (edit._replace(text=edit.text.replace("\n", newline)) for edit in edits))
    return result.removesuffix("\n").removesuffix("\r") if is_unended else result


def _diff_in(patch: str) -> str:
    """Empty for a fragment, which may show a diff in a code block."""
    start = _DIFF_START.search(patch)
    if start is None or len(_FENCE.findall(patch, 0, start.start())) % 2:
        return ""
    return _MAIL_SIGNATURE.sub("", patch[start.start() :])


def _fragment(document: Document, fragment: str) -> list[Edit]:
    """Each section goes to the end of the skill's section with that heading, or else to the end of the skill."""
    try:
        patch = Document(fragment)
    except InputError as error:
        raise InputError(f"in the patch, {error}") from error
    if patch.blocks and patch.blocks[0].kind is BlockKind.FRONT_MATTER:
        raise InputError("the patch has front matter. Give only the text to add, or a unified diff.")
    headings, own = _headings(patch), _headings(document)
    top = min((block.level for block in headings), default=0)
    openers = {patch.line_start(block.start): block for block in headings if block.level == top}
    subheadings = [block.start for block in headings if block.level > top]
    places = defaultdict(list)
    for index, block in enumerate(own):
        places[_title(block)].append(index)
    end = _end_of_text(document, len(document.text))
    edits: list[Edit] = []
    taken = set()
    for start, stop in itertools.pairwise([*sorted({0, *openers}), len(fragment)]):
        at, opener = end, openers.get(start)
        if opener and len(places[_title(opener)]) == 1:
            [index] = places[_title(opener)]
            # Text without headings of its own belongs before the section's first subsection.
            nested = bisect(subheadings, start) < bisect(subheadings, stop)
            later = map(own.__getitem__, range(index + 1, len(own)))
            following = (block.start for block in later if not nested or block.level <= own[index].level)
            start, at = patch.next_line_start(opener.end - 1), _end_of_text(document, next(following, end))
        if not (section := fragment[start:stop].rstrip().lstrip("\n")):
            continue
        last = document.block_at(at) if document.blocks else None
        ends_list = last and not document.text[last.end : at].strip() and at not in taken
        if last and last.item and ends_list and _LIST_ITEM.match(section):
            edits.append(Edit(at, at, "\n" + _in_style_of(document, last.item, section)))
        else:
            edits.append(Edit(at, at, "\n\n" * bool(last or at in taken) + section))
        taken.add(at)
    return edits if document.text.endswith(("\n", "\r")) else [*edits, Edit(end, end, "\n")]


def _headings(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.kind is BlockKind.HEADING and not block.item]


def _title(heading: Block) -> tuple[int, str]:
    """The same for `## Rules`, `## Rules ##` and an underlined one."""
    text = heading.text.strip()
    title = text.strip("#") if text.startswith("#") else text.rstrip("=-")
    return heading.level, " ".join(title.lower().split())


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


def _hunks(text: str, diff: str) -> list[Edit]:
    if len(re.findall(r"^--- [^\n]*\n\+\+\+ ", diff, re.M)) > 1:
        raise InputError("the patch changes more than one file. Give a diff of this skill alone.")
    first = int(text.startswith("\ufeff"))
    lines = _LINE.findall(text, first)
    plain = [*map(_bare, lines)]
    offsets = [*itertools.accumulate(map(len, lines), initial=first)]
    joined = _joined(plain)
    places = [*itertools.accumulate((len(line) + 1 for line in plain), initial=0)]
    headers = list(_HUNK.finditer(diff))
    if not headers:
        raise InputError("the patch has no `@@` line with line numbers. Make it again with `diff -u`.")
    edits: list[Edit] = []
    done = 0
    for header, stop in zip(headers, [*(header.start() for header in headers[1:]), len(diff)], strict=True):
        body = _body(diff[header.end() : stop], int(header[2] or 1))
        expected = _joined([_bare(line[1:]) for line in body if line[0] != "+"])
        stated = int(header[1]) - (header[2] != "0")
        # The stated line first, then anywhere: evolvers seldom count lines right.
        if done <= stated <= len(plain) and joined.startswith(expected, places[stated]):
            found = places[stated]
        else:
            found = joined.find(expected, places[done])
            found = found if joined.find(expected, found + 1) < 0 else -1
        if found < 0 or any(line[0] not in " +-" for line in body):
            raise InputError(f"the patch's hunk `{header[0].strip()[:60]}` does not fit. Make the diff again.")
        done = bisect(places, found) - 1
        for line in body:
            if line[0] == "+":
                edits.append(Edit(offsets[done], offsets[done], line[1:].strip("\ufeff") + "\n"))
                continue
            if line[0] == "-":
                edits.append(Edit(offsets[done], offsets[done + 1]))
            done += 1
    return edits


def _body(hunk: str, old_lines: int) -> list[str]:
    """Blank lines at the end are context only as far as the header counts them."""
    body = [line or " " for line in hunk.rstrip("\n").split("\n") if not line.startswith("\\")]
    surplus = sum(line[0] != "+" for line in body) - old_lines
    while surplus > 0 and body[-1].isspace():
        body.pop()
        surplus -= 1
    return body


def _bare(line: str) -> str:
    """Editors add and strip spaces at the ends of lines, in a patch as in a skill."""
    return line.strip("\ufeff").rstrip()


def _joined(lines: list[str]) -> str:
    """With a break on each side, so that a search finds only whole lines."""
    return "\n".join(["", *lines, ""])
