"""File names, and bytes to text."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillzip_git.errors import InputError

MAX_BYTES = 64_000_000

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
            content = file.read(min(os.fstat(file.fileno()).st_size or MAX_BYTES, MAX_BYTES) + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be read ({error.strerror}). Check the path and its permissions."
        ) from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path.name} has more than {MAX_BYTES:,} bytes. Split it, or list it under `exclude`.")
    return content


def decode(content: bytes) -> str:
    """The text, with its byte order mark and line ends."""
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"it is not UTF-8 (line {line}). Save it as UTF-8.") from error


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
