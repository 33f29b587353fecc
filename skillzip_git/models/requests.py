"""A question as text for a model, and its reply as a checked answer."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from skillzip_git.models import prompts
from skillzip_git.zip.advice import protocols
from skillzip_git.zip.advice.protocols import Question

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_KINDS: dict[type, tuple[str, type]] = {
    protocols.Propose: (prompts.PROPOSE, protocols.Proposals),
    protocols.Extract: (prompts.EXTRACT, protocols.Requirements),
    protocols.Relate: (prompts.RELATE, protocols.Relations),
    protocols.Verify: (prompts.VERIFY, protocols.Verification),
    protocols.Audit: (prompts.AUDIT, protocols.Requirements),
    protocols.Compare: (prompts.COMPARE, protocols.Recollections),
}


class Unusable(Exception):
    """No answer came, or none that can be used. The message is the cause."""


@dataclass(frozen=True)
class Request:
    kind: str
    instructions: str
    data: str
    reply: type

    @staticmethod
    def of(question: Question[object]) -> "Request":
        task, reply = _KINDS[type(question)]
        # Local servers enforce the schema without showing it to the model.
        form = f"Reply with one JSON object that fits this schema, and nothing else:\n{json.dumps(_schema(reply))}"
        fields: Any = question
        data = asdict(fields, dict_factory=lambda items: {key: value for key, value in items if value != ""})
        return Request(type(question).__name__.lower(), f"{task}\n\n{prompts.DATA}\n\n{form}", _lines(data), reply)

    @property
    def name(self) -> str:
        """The same for the same content, whichever skill or run it comes from."""
        return f"{self.kind}-{sha256((self.instructions + self.data).encode()).hexdigest()[:16]}"

    @property
    def schema(self) -> dict[str, Any]:
        return _schema(self.reply)

    def parse(self, reply: str | bytes) -> object:
        from pydantic import ValidationError

        try:
            return _adapter(self.reply).validate_json(reply, strict=True)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                raise Unusable(f"the reply is not plain JSON ({first['ctx']['error']})") from error
            place = ".".join(map(str, first["loc"])) or "the whole"
            raise Unusable(f"the reply does not fit the schema ({place}: {first['msg']})") from error


def _lines(data: dict[str, Any]) -> str:
    """JSON with one passage or pair on each line."""
    fields = []
    for key, value in data.items():
        items = [json.dumps(item, ensure_ascii=False) for item in (value if isinstance(value, tuple) else [value])]
        listed = "[\n" + ",\n".join(items) + "\n]" if isinstance(value, tuple) else items[0]
        fields.append(f'"{key}": {listed}')
    return "{" + ",\n".join(fields) + "}"


@cache
def _adapter(reply: type) -> "TypeAdapter[object]":
    from pydantic import TypeAdapter  # A commit that gives the model nothing to judge must not pay for this.

    return TypeAdapter(reply)


@cache
def _schema(reply: type) -> dict[str, Any]:
    """Closed objects and no references, which is what every strict endpoint accepts."""
    schema = _adapter(reply).json_schema()

    def inlined(node: dict[str, Any]) -> dict[str, Any]:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        flat = {key: node[key] for key in ("type", "enum", "required") if key in node}
        if "items" in node:
            flat["items"] = inlined(node["items"])
        if "properties" in node:
            flat["properties"] = {name: inlined(value) for name, value in node["properties"].items()}
            flat["additionalProperties"] = False
        return flat

    return inlined(schema)
