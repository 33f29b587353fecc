"""Inline Markdown, read into a shadow text whose offsets are those of the source."""

import re
from typing import Any, NamedTuple

import pyromark

from skillzip_git.document.blocks import Span

# What stands in the shadow in place of source characters that a reader does not see as words.
MARKUP = "\0"
ATOM = "\1"
COMMENT = "\2"

_HAS_MARKUP = re.compile(r"[*_`\[<\\&~]")
_QUOTE_PREFIX = re.compile(r"(?<=\n)[ \t>]+")
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|kbd|sub|sup|span|p|br|hr|div|summary|details)\b[^>]*>", re.I)
_STAND_INS = dict.fromkeys((MARKUP, ATOM, COMMENT), "\ufffd") | dict.fromkeys("\r\t\xa0", " ")


class Inline(NamedTuple):
    shadow: str
    # Code spans and link targets by offset; each shows in the shadow as one ATOM.
    atoms: dict[int, str]
    # Emphasis and links. Text that holds only one end of such a span cannot be cut out.
    wraps: tuple[Span, ...]


def read_inline(source: str) -> Inline:
    visible = source
    for character, stand_in in _STAND_INS.items():
        visible = visible.replace(character, stand_in)
    if "\n" in visible and ">" in visible:
        visible = _QUOTE_PREFIX.sub(lambda prefix: " " * len(prefix[0]), visible)
    if not _HAS_MARKUP.search(visible):
        return Inline(visible, {}, ())
    # One ASCII line behind a word is always a single paragraph, and its byte offsets are character offsets.
    line = "x " + visible.replace("\n", " ").encode("ascii", "replace").decode()
    shadow = [MARKUP] * len(visible)
    atoms: dict[int, str] = {}
    wraps = []
    struck_until = 0
    events: Any = pyromark.events_with_range(line, options=pyromark.Options.ENABLE_STRIKETHROUGH)
    for event, span in events:
        start, end = max(span["start"] - 2, 0), span["end"] - 2
        name, value = next(iter(event.items())) if type(event) is dict else (event, "")
        if end <= struck_until or value == "Paragraph":
            continue
        if name == "Text":
            entity = visible[start:end].startswith("&") and len(value) < end - start
            shadow[start:end] = value.ljust(end - start, MARKUP) if entity else visible[start:end]
        elif name == "Code":
            shadow[start:end] = ATOM.ljust(end - start, MARKUP)
            atoms[start] = " ".join(visible[start:end].strip("`").split())
        elif name == "InlineHtml":
            shadow[start:end] = _html(visible[start:end])
        elif name == "Start" and value == "Strikethrough" and visible.startswith("~~", start):
            shadow[start:end] = COMMENT * (end - start)
            struck_until = end
        elif name == "Start":
            wraps.append((start, end))
        elif name == "End" and value in ("Link", "Image") and visible[end - 1] == ")":
            target = visible.rfind("](", start, end)
            shadow[target:end] = ATOM.ljust(end - target, MARKUP)
            atoms[target] = "".join(visible[target + 2 : end - 1].split()[:1]).strip("<>").replace("\\", "")
    return Inline("".join(shadow), atoms, tuple(wraps))


def _html(source: str) -> str:
    if source.startswith("<!--"):
        return COMMENT * len(source)
    if _STYLE_TAG.fullmatch(source):
        return (" " if source[:3].lower() == "<br" else "").ljust(len(source), MARKUP)
    return source
