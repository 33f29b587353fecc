"""Applying an evolver's patch: a Markdown fragment or a unified diff."""

import itertools
import re
from bisect import bisect

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.document.document import LINE_END
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.errors import InputError
from skillzip_git.zip.fragment import fragment_edits

# `git show` and `git format-patch` put a message before the headers.
_DIFF_START = re.compile(r"\A\n*+@@ |^--- [^\n]*\n\+\+\+ [^\n]*\n@@|^diff --git ", re.M)
_FENCE = re.compile(r"^ *(?:```|~~~)", re.M)
_MAIL_SIGNATURE = re.compile(r"^-- \n\d+\.\d+[^\n]*\n*+\Z", re.M)
_HUNK = re.compile(r"^@@ -(\d{1,9})(?:,(\d+))? \+\d+(?:,\d+)? @@[^\n]*\n", re.M)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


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
        edits = fragment_edits(contract_of(ended), patch.strip("\n"))
    result = apply_edits(ended, (edit._replace(text=edit.text.replace("\n", newline)) for edit in edits))
    return result.removesuffix("\n").removesuffix("\r") if is_unended else result


def _diff_in(patch: str) -> str:
    """Empty for a fragment, which may show a diff in a code block."""
    start = _DIFF_START.search(patch)
    if start is None or len(_FENCE.findall(patch, 0, start.start())) % 2:
        return ""
    return _MAIL_SIGNATURE.sub("", patch[start.start() :])


def _hunks(text: str, diff: str) -> list[Edit]:
    if len(re.findall(r"^--- [^\n]*\n\+\+\+ ", diff, re.M)) > 1:
        raise InputError("the patch changes more than one file. Give a diff of this skill alone.")
    if re.search(r"^--- /dev/null", diff, re.M) and text.lstrip("\ufeff").strip():
        raise InputError("the patch creates another file. Give a diff of this skill alone.")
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
