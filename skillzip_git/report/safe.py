"""Users' text made harmless for terminals, CI logs and shells."""

import re
import shlex

# Control characters, line separators, direction overrides, and the stand-ins for a file name's undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# CI runners obey `::name` at the start of a line, and `##[name]` anywhere.
_LEADING_COLONS = re.compile(r"^([^\S\n]*)::", re.MULTILINE)
_HASH_BRACKET = re.compile(r"(##(?:vso)?)\[")


def plain(text: str) -> str:
    """The text with terminal escapes spelt out and workflow commands defused. Newlines and tabs stay."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return _HASH_BRACKET.sub(r"\1\\[", _LEADING_COLONS.sub(r"\1\\::", text))


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def name(path: str) -> str:
    """A path on one line, with its spaces as they are."""
    return plain(path.replace("\n", "\\n"))


def path_argument(path: str) -> str:
    """The path in a form that no command takes for an option, nor git for a pattern's prefix."""
    return f"./{path}" if path.startswith(("-", ":")) else path


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def command(*words: str) -> str:
    """One line that a POSIX shell reads back as exactly these words."""
    return " ".join(map(_quote, words))


def _quote(word: str) -> str:
    if _UNPRINTABLE.search(word) or "\n" in word:
        spelt = (
            chr(byte) if 32 <= byte < 127 and chr(byte) not in "'\\#" else f"\\{byte:03o}"
            for byte in word.encode(errors="surrogateescape")
        )
        return f"$'{''.join(spelt)}'"
    return _HASH_BRACKET.sub(r"\1''[", shlex.quote(word))
