"""Users' text as GitHub Markdown that shows it and does nothing else."""

import html
import re

from rapidfuzz.distance import Indel

from skillzip_git.report.safe import clip, one_line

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


def word_changes(old: str, new: str) -> str:
    """The new text, with removed words struck out and added ones underlined."""
    before, after = (_WORD.findall(" " + one_line(text)) for text in (old, new))
    if max(len(before), len(after)) > _MOST_WORDS or Indel.normalized_similarity(before, after) < 0.4:
        return f"<del>{prose(old)}</del><br><ins>{prose(new)}</ins>"
    runs = _runs(before, after)
    long = max(len(old), len(new)) > QUOTE_WIDTH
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
        pieces.append((" " if text.startswith(" ") else "") + (f"<{tag}>{shown}</{tag}>" if tag else shown))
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
