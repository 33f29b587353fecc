"""Where the sentences of a block begin and end."""

import re

from skillzip_git.contract.language import lexicon
from skillzip_git.document.blocks import Span
from skillzip_git.document.inline import Inline

_ENCLOSED = re.compile(r"\([^()]{0,400}+\)|\"[^\"]{0,400}+\"|“[^”]{0,400}+”|（[^（）]{0,400}+）|「[^」]{0,400}+」")
# A pattern that opens with a set of characters is searched for several times faster.
_BOUNDARY = re.compile(
    r"[.!?。！？\n\x02](?:(?<=[.!?])(?P<stop>[\"'”’)\]\0]*+)(?=[\s\x02])|(?<=[。！？])[”」）\0]*+"
    r"|(?<=\n)(?P<line>)|(?<=\x02)(?P<comment>\x02*+))"
)
_NEXT = re.compile(r"[\s\x00\x02]*+(\w+|.?)", re.S)
_LAST_WORD = re.compile(r"[\w.]+\Z")
_ABBREVIATIONS = lexicon.words("e.g i.e vs cf approx no fig dr mr ms eg ie incl esp st")
_LINE_OPENERS = lexicon.VERBS | lexicon.CONDITIONS | lexicon.words("never always don the this you for")
_BLANK = " \n\2"


def sentence_spans(inline: Inline) -> list[Span]:
    shadow = inline.shadow
    # A full stop inside brackets or quotation marks ends nothing, unless it is their last character.
    open_text = _ENCLOSED.sub(lambda match: match[0][0] + "x" * (len(match[0]) - 3) + match[0][1:][-2:], shadow)
    spans = []
    start = 0
    for end in [
        *(match.end() for match in _BOUNDARY.finditer(open_text) if _ends_sentence(match, shadow)),
        len(shadow),
    ]:
        piece = shadow[start:end]
        if piece.strip(_BLANK + "\0"):
            spans.append((end - len(piece.lstrip(_BLANK)), start + len(piece.rstrip(_BLANK))))
        start = end
    return spans


def _ends_sentence(match: re.Match[str], shadow: str) -> bool:
    if match.lastgroup is None:
        return True
    following = found[1] if (found := _NEXT.match(shadow, match.end())) else ""
    if not following or following[0].islower():
        return False
    last = _LAST_WORD.search(shadow[max(match.start() - 24, 0) : match.start()].rstrip(" \0"))
    previous = last[0].lower() if last else ""
    if match.lastgroup == "stop":
        numbering = previous.isdigit() and match.start() < 8
        return match[0][0] != "." or not (previous in _ABBREVIATIONS or numbering)
    if previous in lexicon.FUNCTION_WORDS or shadow[max(match.start() - 4, 0) : match.start()].rstrip(" \0").endswith(
        (",", ":", "—")
    ):
        return False
    # Lines without full stops are separate rules when the next one opens like a rule or with a symbol for a bullet.
    return (following.istitle() and following.lower() in _LINE_OPENERS) or following in "✅❌⚠•✓✗"
