"""The sidecar's file format. Reading it needs only json; `schema` does the full validation."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any
from zlib import crc32

from skillzip_git.contract.checkpoint import Entry
from skillzip_git.contract.memory import Memory
from skillzip_git.errors import InputError
from skillzip_git.repo.files import MAX_BYTES, too_large
from skillzip_git.repo.records import from_data, from_values, memory_of, records_of, to_data

FORMAT_VERSION = 1
_BUCKETS = 64
_CONFLICT = re.compile(rb"^(?:<{7,}|>{7,}) ", re.M)

# The eight fields, as JSON data.
Checkpoint = dict[str, list[dict[str, Any]]]


@dataclass(frozen=True)
class Sidecar:
    checkpoint: Checkpoint
    memory: Memory


def parse(name: str, content: bytes, validate: bool = False) -> Sidecar:
    try:
        text = content.decode("utf-8-sig")
        data = json.loads(text)
        version = data.pop("version", None) if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"{name} has format {version}, and this release reads format {FORMAT_VERSION}. Upgrade skillzip-git."
            )
        if version != FORMAT_VERSION:
            raise ValueError("it has no format version")
        if "memory" not in data or not all(isinstance(value, list) for value in data.values()):
            raise ValueError("a list is missing")
        memory = memory_of(from_data(item) for item in data.pop("memory") if not isinstance(item, str))
        if validate:
            from skillzip_git.repo.schema import validate_read

            validate_read(text)
    except (ValueError, RecursionError) as error:
        if has_markers(content):
            raise InputError(
                f"{name} has merge conflict markers. Run `skillzip-git resolve`, which keeps both sides' records."
            ) from error
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(
            f"{name} is damaged ({cause}). Restore it from git, or delete it and run `skillzip-git init`."
        ) from error
    return Sidecar(data, memory)


def has_markers(content: bytes) -> bool:
    return _CONFLICT.search(content) is not None


def checkpoint_data(entries: Mapping[str, Sequence[Entry]]) -> Checkpoint:
    """Entries as JSON data, without the values that are defaults."""
    return {name: [_entry_data(entry) for entry in group] for name, group in entries.items()}


def checkpoint_entries(checkpoint: Checkpoint) -> dict[str, list[Entry]]:
    return {name: [from_values(Entry, values) for values in group] for name, group in checkpoint.items()}


def _entry_data(entry: Entry) -> dict[str, Any]:
    return {field.name: value for field in fields(entry) if (value := getattr(entry, field.name)) != field.default}


def serialise(sidecar: Sidecar, newline: str = "\n") -> bytes:
    """The file's bytes, checked against the published schema."""
    from skillzip_git.repo.published import validate_write

    lines = ["{", f'"version": {FORMAT_VERSION},']
    for name, entries in sidecar.checkpoint.items():
        lines += [f'"{name}": [', *([",\n".join(map(_line, entries))] if entries else []), "],"]
    text = "\n".join([*lines, '"memory": [', *_memory_lines(sidecar.memory), "]", "}", ""])
    content = text.replace("\n", newline).encode()
    if len(content) > MAX_BYTES:
        raise InputError(too_large("its sidecar"))
    validate_write(text)
    return content


def _memory_lines(memory: Memory) -> list[str]:
    """Fixed markers keep two branches' records apart, and the last one lets every record end in a comma."""
    buckets: list[list[str]] = [[] for _ in range(_BUCKETS)]
    for line in sorted(_line(to_data(record)) for record in records_of(memory)):
        buckets[crc32(line.encode()) % _BUCKETS].append(line)
    return [*(f"{line}," for at, bucket in enumerate(buckets) for line in (f'"{at:02x}"', *bucket)), '"end"']


def _line(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)
