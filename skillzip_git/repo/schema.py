"""The sidecar as pydantic models. Run as a module, it prints the JSON Schema that the package publishes."""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, create_model

from skillzip_git.contract.checkpoint import Entry
from skillzip_git.repo.records import KINDS

_STRICT = ConfigDict(extra="forbid", strict=True)
_Marker = Annotated[str, StringConstraints(pattern="^([0-3][0-9a-f]|end)$")]


def _record_model(name: str, kind: Any) -> type[BaseModel]:
    field: dict[str, Any] = {name: (kind, ...)}
    return create_model(f"{kind.__name__}Record", __config__=_STRICT, **field)


if TYPE_CHECKING:
    _Item = object
else:
    _Item = Union[_Marker, *(_record_model(name, kind) for name, kind in KINDS.items())]


class SidecarFile(BaseModel):
    """A checkpoint of one skill's contract, and what its text cannot tell."""

    model_config = _STRICT | ConfigDict(title="skillzip-git sidecar")

    version: Literal[1]
    interface: tuple[Entry, ...]
    scopes: tuple[Entry, ...]
    workflow: tuple[Entry, ...]
    rules: tuple[Entry, ...]
    output: tuple[Entry, ...]
    evidence: tuple[Entry, ...]
    shared_procedures: tuple[Entry, ...]
    residual: tuple[Entry, ...]
    memory: tuple[_Item, ...]


def validate_read(text: str) -> None:
    """Raises ValueError, naming the first fault."""
    try:
        SidecarFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'][:3]))}: {first['msg']}") from error


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **SidecarFile.model_json_schema()}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
