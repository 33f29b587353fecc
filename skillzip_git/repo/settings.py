"""Settings from .skillzip.toml or pyproject.toml. Checked by hand, because every commit reads them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, partial
from typing import Any

from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.document.scan import MAX_DEPTH
from skillzip_git.errors import InputError
from skillzip_git.repo.files import decode, naming
from skillzip_git.zip.cost import Costs

OWN_FILE = ".skillzip.toml"
PYPROJECT = "pyproject.toml"

_MAX_BYTES = 1_000_000
# tomllib takes quadratic time and memory for a key of many parts.
_DEEP_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]{{0,99}}+"|'[^'\n]{{0,99}}+')[ \t]*+){{{MAX_DEPTH}}}"""
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep. Flatten it."
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class Settings:
    block: frozenset[str] = LOSS_KINDS
    rewrite: bool = True
    exclude: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    budget: int | None = None
    definition_cost: int = Costs.definition
    reference_cost: int = Costs.reference
    scope_cost: int = Costs.scope
    repack_saving: float = 0.03
    repack_growth: float = 0.25
    repack_patches: int = 16
    model: str | None = None
    model_context: int = 32_000
    model_concurrency: int = 4

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, _READERS[field.name](field.name, value))

    @property
    def costs(self) -> Costs:
        return Costs(self.definition_cost, self.reference_cost, self.scope_cost)

    def includes(self, path: str) -> bool:
        return any(_glob(pattern).match(path) for pattern in self.include)

    def excludes(self, path: str) -> bool:
        return any(_glob(pattern).match(path) for pattern in self.exclude)

    def is_generated(self, path: str) -> bool:
        return any(_glob(pattern).match(path) for pattern in self.generated)


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """`read` gives a file at the root, from the working tree or from a revision."""
    name, content = OWN_FILE, read(OWN_FILE)
    if content is None:
        name, content = PYPROJECT, read(PYPROJECT)
        if content is None or b"skillzip-git" not in content:
            return Settings()
    with naming(name):
        table = _parsed(content)
        if name == PYPROJECT:
            tools = table.get("tool", {})
            table = tools.get("skillzip-git", {}) if isinstance(tools, dict) else {}
        if not isinstance(table, dict):
            raise InputError("`tool.skillzip-git` must be a table. Write it as [tool.skillzip-git].")
        if unknown := [key for key in table if key not in _READERS]:
            raise InputError(f"`{unknown[0]}` is not a setting. Remove it, or use one of: {', '.join(_READERS)}.")
        return Settings(**table)


def _parsed(content: bytes) -> dict[str, Any]:
    import tomllib

    if len(content) > _MAX_BYTES:
        raise InputError(f"it has more than {_MAX_BYTES:,} bytes. Make it smaller; patterns can stand for many paths.")
    text = decode(content).removeprefix("\ufeff")
    if re.search(_DEEP_KEY, text):
        raise InputError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}. Fix the syntax.") from error


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"`{key}` is {value!r}. Set it to true or false.")
    return value


def _whole(least: int, key: str, value: object) -> int:
    if type(value) is not int or value < least:
        raise InputError(f"`{key}` is {value!r}. Set it to a whole number, {least} or more.")
    return value


def _share(key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise InputError(f"`{key}` is {value!r}. Set it to a share above 0, such as 0.25 for a quarter.")
    return value


def _name(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"`{key}` is {value!r}. Set it to a name in quotation marks.")
    return value


def _strings(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple | set | frozenset) or not all(
        isinstance(each, str) and each for each in value
    ):
        raise InputError(f'`{key}` is {value!r}. Set it to a list of strings, such as ["a", "b"].')
    return tuple(value)


def _kinds(key: str, value: object) -> frozenset[str]:
    # An addition has no id, so it could never be accepted.
    known = [kind for kind in ChangeKind if kind is not ChangeKind.ADDED]
    kinds = frozenset(_strings(key, value))
    if unknown := kinds.difference(known):
        raise InputError(f"`{key}` cannot list {min(unknown)!r}. Choose from: {', '.join(known)}.")
    return kinds


_READERS: dict[str, Callable[[str, object], object]] = {
    "block": _kinds,
    "rewrite": _flag,
    "exclude": _strings,
    "generated": _strings,
    "include": _strings,
    "budget": partial(_whole, 1),
    "definition_cost": partial(_whole, 0),
    "reference_cost": partial(_whole, 0),
    "scope_cost": partial(_whole, 0),
    "repack_saving": _share,
    "repack_growth": _share,
    "repack_patches": partial(_whole, 1),
    "model": _name,
    "model_context": partial(_whole, 1024),
    "model_concurrency": partial(_whole, 1),
}


@cache
def _glob(pattern: str) -> re.Pattern[str]:
    """As in .gitignore: a folder covers what is in it, and a pattern with no inner slash matches at any depth."""
    pattern = pattern.rstrip("/")
    anchored = pattern.removeprefix("./").removeprefix("/") if "/" in pattern else f"**/{pattern}"
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", anchored)
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + r"(?:/|\Z)", re.S)
