"""Users' text as GitHub Markdown that shows it and does nothing else."""

import html
import re
from inspect import cleandoc

from rapidfuzz.distance import Indel

from skillzip_git.report.safe import clip, one_line, plain

QUOTE_WIDTH = 500
_CODE_SPAN = r"(?<!`)`[^`]{1,200}`(?!`)"
_SYNTAX = re.compile(r"[\\`*_\[\]<>&|~#@$]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=\S)|(?<=www)\.|(?<=gh)-(?=\d)", re.IGNORECASE)
# GitHub looks for mentions, references, addresses and emoji after it has read the escapes. A zero-width space after
# the sign stops it. Dollar signs, which it pairs into formulas, need an element of their own.
_BREAK = "&#8203;"
_ESCAPES = {
    "<": "&lt;",
    ">": "&gt;",
    "&": "&amp;",
    "`": "&#96;",
    "|": "&#124;",
    "$": "<span>$</span>",
    "@": "@" + _BREAK,
    "#": "\\#" + _BREAK,
    ":": ":" + _BREAK,
    "-": _BREAK + "-",
    ".": _BREAK + ".",
}
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(rf" ?(?:{_CODE_SPAN}|[^\W\u3040-\u30ff\u3400-\u9fff]+|.)")
_MOST_WORDS = 4000
_CONTEXT_WORDS = 20
# With more separate changes than this, the two texts are easier to read one below the other.
_MOST_CHANGES = 8
_CODE_LINES = 12
_CODE_WIDTH = 200
_BOLD = re.compile(rf"({_CODE_SPAN})|(?<![\w/*])\*\*(?![\s/*])([^*]{{1,200}})(?<![\s/])\*\*(?![\w/*])")


def prose(text: str) -> str:
    """One clipped line. The text's own code spans stay code; all other markup shows as typed."""
    return _inline(clip(one_line(text), QUOTE_WIDTH))


def code(text: str) -> str:
    """Inline code that is also safe in a table cell."""
    text = clip(one_line(text), QUOTE_WIDTH)
    return f"<code>{_escape(text)}</code>" if not text or "`" in text or "|" in text else f"`{text}`"


def html_code(text: str) -> str:
    """Inline code for a line of HTML, where Markdown is not read."""
    return f"<code>{html.escape(clip(one_line(text), QUOTE_WIDTH))}</code>"


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def without_bold(text: str) -> str:
    """Shown as typed, a skill's many bold marks would get in the way of its words."""
    return _BOLD.sub(lambda found: found[1] or found[2], text)


def fits_as_code(text: str) -> bool:
    lines = text.splitlines()
    return len(lines) <= _CODE_LINES and all(len(line) <= _CODE_WIDTH for line in lines)


def line_changes(old: str, new: str) -> str:
    """Code, where line breaks matter and a line through the text would hide its dashes."""
    shown = []
    for sign, text in ("-", old), ("+", new):
        # An excerpt starts after its first line's indentation, and cleandoc takes as much from the others.
        lines = [clip(line, _CODE_WIDTH) for line in cleandoc(plain(text)).splitlines()]
        if len(lines) > _CODE_LINES:
            lines[_CODE_LINES - 1 :] = [f"… {len(lines) - _CODE_LINES + 1:,} more lines"]
        shown += [f"{sign} {line}" for line in lines]
    return fenced("\n".join(shown), "diff")


def word_changes(old: str, new: str) -> str:
    """The new text, with removed words struck out and added ones underlined."""
    before, after = (_WORD.findall(" " + one_line(text)) for text in (old, new))
    is_alike = max(len(before), len(after)) <= _MOST_WORDS and Indel.normalized_similarity(before, after) >= 0.4
    runs = _runs(before, after) if is_alike else []
    is_scattered = sum(bool(tag) for tag, _ in runs) > _MOST_CHANGES
    # One below the other, long texts would be clipped, perhaps before their difference.
    long = max(len(old), len(new)) > QUOTE_WIDTH
    if not is_alike or (is_scattered and not long):
        return f"Was: {prose(old)}<br>Now: {prose(new)}"
    pieces, room = [], 2 * QUOTE_WIDTH
    for tag, words in runs:
        if room <= 0:
            pieces.append(" …")
            break
        if long and not tag and len(words) > 2 * _CONTEXT_WORDS:
            words = [*words[:_CONTEXT_WORDS], " …", *words[-_CONTEXT_WORDS:]]
        text = "".join(words)
        room -= len(text)
        shown = prose(text)
        is_apart = text.startswith(" ") or (tag == "ins" and "".join(pieces[-1:]).endswith("</del>"))
        pieces.append((" " if is_apart else "") + (f"<{tag}>{shown}</{tag}>" if tag else shown))
    return "".join(pieces).lstrip()


def _runs(before: list[str], after: list[str]) -> list[tuple[str, list[str]]]:
    """Runs of words with their HTML tag. Where words are replaced, the old ones come first."""
    runs, old_at, new_at = [], 0, 0
    for same in Indel.editops(before, after).as_matching_blocks():
        runs += [("del", before[old_at : same.a]), ("ins", after[new_at : same.b])]
        old_at, new_at = same.a + same.size, same.b + same.size
        runs.append(("", after[same.b : new_at]))
    return [(tag, words) for tag, words in runs if words]


def _inline(text: str) -> str:
    parts = re.split(f"({_CODE_SPAN})", text)
    return "".join(code(part[1:-1]) if index % 2 else _escape(part) for index, part in enumerate(parts))


def _escape(text: str) -> str:
    return _SYNTAX.sub(lambda found: _ESCAPES.get(found[0], "\\" + found[0]), text)
