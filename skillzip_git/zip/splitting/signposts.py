"""What is written for a piece that moves: its file's name, and the line that says when to read it."""

import re
from collections.abc import Container
from itertools import accumulate

from skillzip_git.contract.language.frames import Role
from skillzip_git.zip.splitting.pieces import Piece

FOLDER = "references"

_NUMBERING = re.compile(r"\A\W*(?:\d[\d.]*[.)]?\s+)?")
_MARKUP = re.compile(r"\]\([^)]*\)|[*\[\]<>|]|(?<!\w)_|_(?!\w)")
_REMARK = re.compile(r"\s*(?:[(（][^()（）]*[)）]|[.!?。:：]+\Z)")
# In a pointer these would read as an order, a refusal or a reference of its own.
_LOADED = re.compile(
    r"\b(?:not|never|don't|must|always|may|optional|consider|(?:step|phase|rule|item)s? \d)|\.md\b|[.!?;] ", re.I
)
_OCCASIONS = {
    r"troubleshoot|common (?:errors|issues|problems)|故障": "When something fails",
    r"failed attempts|pitfalls|mistakes|anti-?patterns|gotchas|rationalizations": "Before settling on an approach",
    r"^(?:version )?history|change ?log|verified on": "For this skill's track record",
}
_CONDITION = re.compile(r"\A(?:if|when|for) (?!to ).+|(?<!\S)before (?!and |/).+", re.I)
_LONGEST_TOPIC = 5
_LONGEST_TITLE = 80
_LONGEST_LIST = 120
_LONGEST_NAME = 32
# Windows reserves these names, and agents load the others by themselves.
_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d|skill|agents|claude")


def file_for(piece: Piece, taken: Container[str]) -> str:
    """`taken` holds paths in lower case, since some file systems ignore case."""
    words = "-".join(re.findall(r"[^\W_]+", _plain(piece.frame.scope.title).lower()))
    stem = (words if len(words) <= _LONGEST_NAME else words[: _LONGEST_NAME + 1].rsplit("-", 1)[0]) or "section"
    stem = re.sub(r"(?:-(?:a|an|and|for|in|of|on|or|the|this|to|with|you))+\Z", "", stem)
    stem += "-notes" if _RESERVED.fullmatch(stem) else ""
    file, number = f"{FOLDER}/{stem}.md", 1
    while file in taken:
        number += 1
        file = f"{FOLDER}/{stem}-{number}.md"
    return file


def pointer(piece: Piece, file: str) -> str:
    subtitles = [title for title in dict.fromkeys(map(_plain, piece.subtitles)) if _is_quotable(title)]
    lengths = accumulate(len(title) + 2 for title in subtitles)
    listed = [title for title, length in zip(subtitles, lengths, strict=True) if length <= _LONGEST_LIST]
    more = " and more" if len(listed) < len(piece.subtitles) else ""
    contents = f" (covers {', '.join(listed)}{more})" if len(listed) > 1 else ""
    return f"{_occasion(piece)}, read [the details]({file}){contents}."


def _occasion(piece: Piece) -> str:
    role, title = piece.frame.role, _plain(piece.frame.scope.title)
    if role is Role.EXAMPLE:
        return "For a worked example"
    if occasion := next((said for pattern, said in _OCCASIONS.items() if re.search(pattern, title, re.I)), None):
        return occasion
    if role is Role.BACKGROUND:
        return "For background"
    if piece.frame.scope.title.rstrip("*_ ").endswith(("?", "？")):
        return "To answer this"
    if _is_quotable(title) and (condition := _CONDITION.search(title)):
        return condition[0][0].upper() + condition[0][1:]
    # A long title stands right above the line, and says more than a paraphrase would.
    is_topic = _is_quotable(title) and len(title.split()) <= _LONGEST_TOPIC
    return f"When the task involves {title}" if is_topic else "When this section applies"


def _plain(title: str) -> str:
    text = " ".join(_MARKUP.sub("", title).split())
    return _REMARK.sub("", text if text.startswith(("`", ".")) else _NUMBERING.sub("", text))


def _is_quotable(title: str) -> bool:
    return 0 < len(title) <= _LONGEST_TITLE and not _LOADED.search(title) and not title.count("`") % 2
