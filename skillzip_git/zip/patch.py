"""Applying an evolver's patch: a Markdown fragment or a unified diff."""

import itertools
import re

from skillzip_git.contract.extract import contract_of
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import LINE_END, Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.errors import InputError

_IS_DIFF = re.compile(r"\A(?:(?:diff |index |--- |\+\+\+ |old mode|new mode)[^\n]*\n)*@@ -\d")
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@[^\n]*\n", re.M)
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


def apply_patch(text: str, patch: str) -> str:
    patch = LINE_END.sub("\n", patch.removeprefix("\ufeff"))
    if not patch.strip():
        return text
    document = contract_of(text).document
    edits = (
        _hunks(document, patch.lstrip("\n"))
        if _IS_DIFF.match(patch.lstrip("\n"))
        else _fragment(document, patch.strip("\n"))
    )
    return apply_edits(text, (edit._replace(text=edit.text.replace("\n", document.newline)) for edit in edits))


def _fragment(document: Document, fragment: str) -> list[Edit]:
    """Each section goes to the end of the skill's section with that heading, or else to the end of the skill."""
    patch = Document(fragment)
    if patch.blocks and patch.blocks[0].kind is BlockKind.FRONT_MATTER:
        raise InputError("the patch has front matter. Give only the text to add, or a unified diff.")
    headings = [block for block in patch.blocks if block.kind is BlockKind.HEADING and not block.item]
    top = min((block.level for block in headings), default=0)
    starts = [0, *(block.start for block in headings if block.level == top and block.start), len(fragment)]
    own = [block for block in document.blocks if block.kind is BlockKind.HEADING and not block.item]
    titles = [" ".join(block.text.lower().split()) for block in own]
    end = len(document.text.rstrip())
    edits: list[Edit] = []
    for start, stop in itertools.pairwise(starts):
        section = fragment[start:stop].rstrip()
        title, _, body = section.partition("\n")
        at = end
        if titles.count(title := " ".join(title.lower().split())) == 1:
            index = titles.index(title)
            # Text without headings of its own belongs before the section's first subsection.
            nested = any(start < block.start < stop for block in headings)
            following = (block.start for block in own[index + 1 :] if not nested or block.level <= own[index].level)
            section, at = body.strip("\n"), len(document.text[: next(following, end)].rstrip())
        last = document.blocks[document.index_at(at)] if document.blocks else None
        joins_list = (
            last
            and last.item
            and last.end == at
            and _BULLET.match(section)
            and not any(edit.start == at for edit in edits)
        )
        if section:
            edits.append(Edit(at, at, ("" if not at else "\n" if joins_list else "\n\n") + section))
    return edits if document.text.endswith("\n") else [*edits, Edit(len(document.text), len(document.text), "\n")]


def _hunks(document: Document, diff: str) -> list[Edit]:
    if len(re.findall(r"^--- [^\n]*\n\+\+\+ ", diff, re.M)) > 1:
        raise InputError("the patch changes more than one file. Give a diff of this skill alone.")
    lines = re.findall(r"[^\n]*\n|[^\n]+", document.text)
    plain = [line.strip("\ufeff").rstrip("\r\n") for line in lines]
    offsets = [int(document.text.startswith("\ufeff"))]
    for index, line in enumerate(lines):
        offsets.append((offsets[-1] if index else 0) + len(line))
    headers = list(_HUNK.finditer(diff))
    if not headers:
        raise InputError("the patch has a damaged `@@` line. Make it again with `diff -u`.")
    edits: list[Edit] = []
    done = 0
    for header, stop in zip(headers, [*(header.start() for header in headers[1:]), len(diff)], strict=True):
        body = [line or " " for line in diff[header.end() : stop].rstrip("\n").split("\n") if not line.startswith("\\")]
        expected = [line[1:].strip("\ufeff") for line in body if line[0] != "+"]
        stated = int(header[1]) - (header[2] != "0")
        # The stated line first, then anywhere: evolvers seldom count lines right.
        fits = (
            [at for at in range(done, len(plain) - len(expected) + 1) if plain[at : at + len(expected)] == expected]
            if plain[stated : stated + len(expected)] != expected or not done <= stated <= len(plain)
            else [stated]
        )
        if len(fits) != 1 or any(line[0] not in " +-" for line in body):
            raise InputError(f"the patch's hunk `{header[0].strip()[:60]}` does not fit. Make the diff again.")
        done = fits[0]
        for line in body:
            if line[0] == "+":
                unended = (
                    done == len(lines)
                    and lines
                    and not lines[-1].endswith("\n")
                    and (not edits or edits[-1].end != offsets[done])
                )
                edits.append(Edit(offsets[done], offsets[done], "\n" * bool(unended) + line[1:].strip("\ufeff") + "\n"))
                continue
            if line[0] == "-":
                edits.append(Edit(offsets[done], offsets[done + 1]))
            done += 1
    return edits
