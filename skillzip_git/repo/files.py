"""File names, and bytes to text."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillzip_git.document.scan import MAX_CHARACTERS
from skillzip_git.errors import InputError

MAX_BYTES = 32_000_000

_SHORTEN = "Make it smaller. The `exclude` setting can skip a skill."
_SIDECAR = "skillzip.json"
_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")


def is_outside(path: str) -> bool:
    return path.partition("/")[0] == ".." or Path(path).is_absolute()


def is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN)


def sidecar_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, _SIDECAR if name == "SKILL.md" else f"{name}.{_SIDECAR}")


def skill_of(path: str) -> str:
    """The file that a sidecar belongs to. Any other path is returned as it is."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "SKILL.md") if name == _SIDECAR else path.removesuffix(f".{_SIDECAR}")


def read(path: Path) -> bytes | None:
    """None when there is no such file."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size.
            content = b"" if size > MAX_BYTES else file.read((size or MAX_BYTES) + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be read ({error.strerror}). Check the path and its permissions."
        ) from error
    if max(size, len(content)) > MAX_BYTES:
        raise InputError(too_large(path.name))
    return content


def too_large(path: str) -> str:
    return f"{posixpath.basename(path)} has more than {MAX_BYTES:,} bytes. {_SHORTEN}"


def decode(content: bytes) -> str:
    """The text, with its byte order mark and line ends."""
    if len(content) > MAX_BYTES:
        raise InputError(too_large("it"))
    # Without its byte order mark, UTF-16 passes for UTF-8.
    if b"\0" in content[:2]:
        raise InputError("it is not UTF-8 (line 1). Save it as UTF-8.")
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"it is not UTF-8 (line {line}). Save it as UTF-8.") from error
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters. {_SHORTEN}")
    return text


def read_text(path: Path) -> str:
    """A file that the user named."""
    with naming(str(path)):
        content = read(path)
        if content is None:
            raise InputError("it does not exist. Check the path.")
        return decode(content)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which file the bad input is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def with_lf(content: bytes | None) -> bytes | None:
    """For comparing a file with a blob, whose line ends git may have converted."""
    return content and content.replace(b"\r\n", b"\n")


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
