"""The advisor that the host talks to: answers from the cache, and the rest from a source of replies."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Protocol, cast

from skillzip_git.models.requests import Request, Unusable
from skillzip_git.zip.advice.protocols import Answer, Question

_INSTRUCTION_TOKENS = 900


@dataclass
class Usage:
    calls: int = 0
    cached: int = 0
    # Answers that could be used, from either.
    answered: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failures: Counter[str] = field(default_factory=Counter)


class Replies(Protocol):
    @property
    def origin(self) -> str:
        """Tells this source's replies from those of any other."""

    def fetch(self, requests: Sequence[Request], usage: Usage) -> Iterator[tuple[Request, str | Unusable]]:
        """Each reply as it arrives. A reply that is given fits its request's schema."""


class CachedAdvisor:
    def __init__(self, name: str, source: Replies, cache: Path, context: int, progress: Callable[[str], None]) -> None:
        self.name, self.usage = name, Usage()
        # The reply needs more room than the question, and the model's tokens may be smaller than ours.
        self.room = max((context - _INSTRUCTION_TOKENS) // 3, 200)
        self._source, self._progress = source, progress
        self._cache = cache / sha256(source.origin.encode(errors="replace")).hexdigest()[:16]
        self._answers: dict[Question[object], object] = {}

    def ask(self, questions: Sequence[Question[object]]) -> None:
        requests = {Request.of(question): question for question in questions}
        unknown = []
        for request, question in requests.items():
            try:
                self._answers[question] = request.parse(self._file(request).read_bytes())
            except (OSError, Unusable):
                unknown.append(request)
            else:
                self.usage.cached += 1
                self.usage.answered += 1
        if not unknown:
            return
        kinds = ", ".join(dict.fromkeys(request.kind for request in unknown))
        self._progress(f"{kinds}: 0 of {len(unknown)} calls")
        for done, (request, reply) in enumerate(self._source.fetch(unknown, self.usage), 1):
            if isinstance(reply, Unusable):
                self.usage.failures[str(reply)] += 1
            else:
                self._answers[requests[request]] = request.parse(reply)
                self.usage.answered += 1
                self._keep(request, reply)
            self._progress(f"{kinds}: {done} of {len(unknown)} calls")

    def answer(self, question: Question[Answer]) -> Answer | None:
        return cast("Answer | None", self._answers.get(question))

    def _file(self, request: Request) -> Path:
        return self._cache / f"{request.name}.json"

    def _keep(self, request: Request, reply: str) -> None:
        # Replies quote the skill, and outside git the cache is not in the project's own folder.
        self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file(request).write_text(reply, encoding="utf-8")
