"""The Markdown files and skills that a text links or names. Found without parsing, because every commit looks."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

SKILL_NAMES = ("SKILL.md", "skill.md")
# These answer for themselves, so another file's link to one is only a way there.
GATED_NAMES = (*SKILL_NAMES, "AGENTS.md", "CLAUDE.md")

_EXTENSION = re.compile(r"\.(?:md|markdown|mdx|mdc)(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])(?:#([\w%-]+))?", re.I)
_LINK_OPENERS = ("](", "]: ", 'href="', "href='")
_WHOLE_TARGET = re.compile(r"\s*+(?:<([^<>]*+)|((?:[^\s()<>\"']|\([^()]*+\))*+))")
_PATH_CHARACTERS = r"[\w./${}@~%:+-]*+"
_BACKWARDS = re.compile(_PATH_CHARACTERS), re.compile(_PATH_CHARACTERS, re.A)
_OWN_FOLDER = re.compile(r"\A(?:\$?\{\w+\}|\$[A-Z_]+)/")
_FROM_THE_ROOT = re.compile(r"(?:\A|/)skills/([\w-]+)/(.+)")
_BEFORE_SKILL = re.compile(r"(?<![\w-])([a-z0-9][a-z0-9-]{0,63}+)[`*\"']{0,3} \Z")
_AFTER_SKILL = re.compile(r"kill\b(?::?\*{0,2} [`*\"']{1,3}(?:[\w-]+:)?([a-z0-9][a-z0-9-]{0,63}))?")
_NOT_A_NAME = frozenset(["a", "an", "another", "any", "each", "every", "new", "other", "that", "the", "this", "your"])
_LONGEST_PATH = 255


class Mention(NamedTuple):
    start: int
    # An import, `@path`, is loaded together with the file that holds it.
    form: Literal["link", "name", "import"]
    written: str
    anchor: str
    # What it may mean, from the skill's folder, likeliest first.
    paths: tuple[str, ...]


def is_gated_name(path: str) -> bool:
    return posixpath.basename(path) in GATED_NAMES


def is_own(path: str) -> bool:
    """Whether a path from the skill's folder can be part of its contract."""
    return not path.startswith("../") and not is_gated_name(path)


@lru_cache(maxsize=64)
def mentions(text: str, file: str = "") -> tuple[Mention, ...]:
    """`file` is the linked file that holds the text, or empty for the skill."""
    found = (_mention(text, extension, posixpath.dirname(file)) for extension in _EXTENSION.finditer(text))
    return tuple(mention for mention in found if mention.paths)


def _mention(text: str, extension: re.Match[str], folder: str) -> Mention:
    before = text[max(extension.start() - _LONGEST_PATH, 0) : extension.start()].rpartition("\n")[2]
    ending, anchor = extension[0].partition("#")[0], unquote(extension[1] or "").lower()
    for opener in _LINK_OPENERS:
        if opener in before and (target := _WHOLE_TARGET.fullmatch(before.rpartition(opener)[2])):
            written = (target[1] or target[2] or "") + ending
            path = unquote(written)
            paths = _usable([_OWN_FOLDER.sub("", path) if _OWN_FOLDER.match(path) else posixpath.join(folder, path)])
            return Mention(extension.start(), "link", written, anchor, paths)
    # Where words have no spaces between them, a path starts with its first ASCII character.
    names = [match[0][::-1].lstrip("_") + ending for pattern in _BACKWARDS if (match := pattern.match(before[::-1]))]
    if before.count("`") % 2:
        names.append(before.rpartition("`")[2] + ending)
    paths = _usable([path for name in dict.fromkeys(names) for path in _meanings(name.removeprefix("@"), folder)])
    is_import = names[0].startswith("@") and not before.count("`") % 2
    return Mention(extension.start(), "import" if is_import else "name", names[0], anchor, paths)


def _meanings(name: str, folder: str) -> Iterator[str]:
    name = _OWN_FOLDER.sub("", name)
    yield from (name, posixpath.join(folder, name))
    if rooted := _FROM_THE_ROOT.search(name):
        yield f"../{rooted[1]}/{rooted[2]}" if is_gated_name(name) else rooted[2]
    elif "/" not in name and not is_gated_name(name):
        yield f"references/{name}"


def _usable(paths: list[str]) -> tuple[str, ...]:
    local = (path for path in paths if not re.search(r"\A[/~]|[:$*{\\\x00-\x1f]|(?:\A|/)\.(?:git/|\w+\Z)", path))
    return tuple(dict.fromkeys(map(posixpath.normpath, local)))


def named_skills(text: str) -> set[str]:
    """The names in "the `release` skill" and "skill `release`"."""
    names = set()
    for word in _AFTER_SKILL.finditer(text):
        start = word.start() - 1
        if text[start : start + 1] in ("s", "S"):
            before = _BEFORE_SKILL.search(text, max(start - 70, 0), start)
            names |= {name for name in (word[1], before and before[1]) if name}
    return names - _NOT_A_NAME


def skill_name(path: str) -> str:
    """A skill is called as its folder is. Empty for any other file."""
    folder, name = posixpath.split(path)
    return posixpath.basename(folder).strip(".") if name in SKILL_NAMES else ""
