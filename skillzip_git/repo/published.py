"""The JSON Schema that ships in the package."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

SCHEMA_FILE = Path(__file__).with_name("sidecar.schema.json")


def validate_write(text: str) -> None:
    """A failure is a bug of ours, and is raised as one."""
    _validator().validate(json.loads(text))


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads(SCHEMA_FILE.read_bytes()))
