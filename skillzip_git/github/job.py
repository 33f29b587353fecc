"""The workflow run that we are a step of: what GitHub tells us, and the log, summary and outputs that we write."""

import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillzip_git.errors import InputError
from skillzip_git.report.annotations import Annotation, Level

# GitHub drops a step's summary of more than 1 MiB.
SUMMARY_LIMIT = 1_000_000


@dataclass(frozen=True)
class Job:
    event: str
    payload: Mapping[str, Any]
    repository: str
    sha: str
    ref: str
    server_url: str
    api_url: str
    token: str = field(repr=False)

    @staticmethod
    def from_environment() -> "Job":
        event, file = _variable("GITHUB_EVENT_NAME"), _variable("GITHUB_EVENT_PATH")
        if not event:
            raise InputError(
                "GITHUB_EVENT_NAME is not set, so this is no GitHub workflow. "
                "Elsewhere, run `skillzip-git check --base REV`."
            )
        try:
            payload = dict(json.loads(Path(file).read_bytes())) if file else {}
        except (ValueError, TypeError) as error:
            raise InputError(f"{file} is not a JSON object ({error}). Check GITHUB_EVENT_PATH.") from error
        token = _variable("GITHUB_TOKEN")
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token holds a line break or another character that no token has. Check the secret.")
        return Job(
            event=event,
            payload=payload,
            repository=_variable("GITHUB_REPOSITORY"),
            sha=_variable("GITHUB_SHA"),
            ref=_variable("GITHUB_REF"),
            server_url=_variable("GITHUB_SERVER_URL").rstrip("/"),
            api_url=_variable("GITHUB_API_URL").rstrip("/"),
            token=token,
        )

    @property
    def is_pull_request(self) -> bool:
        return self.event in ("pull_request", "pull_request_target")

    def get(self, path: str) -> str:
        """A value of the event, such as "pull_request.head.sha". Empty when there is none."""
        value: Any = self.payload
        for key in path.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return str(value) if value else ""

    def require(self, path: str) -> str:
        if value := self.get(path):
            return value
        raise InputError(f"the {self.event} event has no `{path}`. Check GITHUB_EVENT_PATH.")


def masked(text: str, secret: str) -> str:
    """For what a server or git has said, which may repeat the request."""
    return text.replace(secret, "***") if secret else text


def annotate(level: Level, message: str) -> None:
    print(Annotation(level, message), flush=True)


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", f"{markdown}\n")


def set_outputs(outputs: Mapping[str, int | Path]) -> None:
    """Only numbers and our own paths, so that no skill's text can add an output or reach a later step's script."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def save_report(markdown: str) -> Path:
    """A file outside the checkout that lasts until the job ends."""
    file = Path(tempfile.mkdtemp(prefix="skillzip-git-", dir=_variable("RUNNER_TEMP") or None), "report.md")
    file.write_bytes(f"{markdown}\n".encode())
    return file


def _append(variable: str, text: str) -> None:
    if name := _variable(variable):
        with Path(name).open("ab") as file:
            file.write(text.encode())


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
