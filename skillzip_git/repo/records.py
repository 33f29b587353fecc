"""Memory as a set of JSON records. Each field of `Memory` is one kind of record, with no further declaration."""

from collections.abc import Iterable
from dataclasses import asdict, fields, is_dataclass
from typing import Any, Literal, get_args, get_origin

from skillzip_git.contract.memory import Memory

_FIELD_OF: dict[Any, str] = {get_args(field.type)[0]: field.name for field in fields(Memory)}
KINDS = {kind.__name__.lower(): kind for kind in _FIELD_OF}


def records_of(memory: Memory) -> frozenset[Any]:
    return frozenset().union(*(getattr(memory, name) for name in _FIELD_OF.values()))


def memory_of(records: Iterable[Any]) -> Memory:
    every = list(records)
    return Memory(**{name: frozenset(r for r in every if type(r) is kind) for kind, name in _FIELD_OF.items()})


def to_data(record: Any) -> dict[str, Any]:
    return {type(record).__name__.lower(): asdict(record)}


def from_data(data: Any) -> Any:
    """The record. Raises ValueError for anything that `to_data` cannot have given."""
    try:
        [(name, values)] = data.items()
        return from_values(KINDS[name], values)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{str(data)[:60]} is not a memory record") from error


def from_values(kind: Any, values: dict[str, Any]) -> Any:
    hints = {field.name: field.type for field in fields(kind)}
    return kind(**{key: _typed(value, hints[key]) for key, value in values.items()})


def _typed(value: Any, hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return tuple(_typed(each, get_args(hint)[0]) for each in _typed(value, list))
    if is_dataclass(hint):
        return from_values(hint, _typed(value, dict))
    if not (value in get_args(hint) if get_origin(hint) is Literal else isinstance(value, hint)):
        raise TypeError(value)
    return value
