"""Replies from an OpenAI-compatible endpoint."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING

from skillzip_git.models.advisor import Usage
from skillzip_git.models.requests import Request, Unusable
from skillzip_git.zip.tokens import count_tokens

if TYPE_CHECKING:
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

_LONGEST_REPLY = 16_000
_CONNECT_SECONDS = 3.0
# After this many failures of the service in a row, further calls would only make the user wait.
_PATIENCE = 3
# No server cuts a prompt to fewer tokens than this.
_SMALLEST_WINDOW = 2000


@dataclass
class Endpoint:
    model: str
    base_url: str | None
    context: int
    concurrency: int
    timeout: float
    retries: int
    _strikes: int = 0
    _down: str = ""

    @property
    def origin(self) -> str:
        return f"{self.model} {self._url}"

    @property
    def _url(self) -> str | None:
        return self.base_url or os.environ.get("OPENAI_BASE_URL") or None

    def fetch(self, requests: Sequence[Request], usage: Usage) -> Iterator[tuple[Request, str | Unusable]]:
        if not self._url and not os.environ.get("OPENAI_API_KEY"):
            self._down = "no endpoint is set: set OPENAI_API_KEY, or OPENAI_BASE_URL for another server"
        elif self._url and not self._url.startswith(("http://", "https://")):
            self._down = "the endpoint's address does not start with http:// or https://"
        # Its threads, unlike an executor's, do not hold up the exit after an interrupt.
        with ThreadPool(min(self.concurrency, len(requests))) as pool:
            for request, reply, spent in pool.imap_unordered(self._attempt, requests):
                usage.calls += spent.calls
                usage.input_tokens += spent.input_tokens
                usage.output_tokens += spent.output_tokens
                yield request, reply

    def _attempt(self, request: Request) -> tuple[Request, str | Unusable, Usage]:
        if self._down:
            return request, Unusable(self._down), Usage()
        spent = Usage(calls=1)
        size = count_tokens(request.instructions + request.data)
        try:
            reply = _text_of(self._call(request, size), spent)
            if _was_cut(size, spent.input_tokens):
                raise Unusable("the server cut the prompt short: lower `model_context` to its window")
            request.parse(reply)
        except Unusable as fault:
            return request, fault, spent
        return request, reply, spent

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI, Timeout

        # A local server needs no key, but the client insists on one.
        key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"
        timeout = Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS))
        return OpenAI(api_key=key, base_url=self._url, timeout=timeout, max_retries=self.retries)

    def _call(self, request: Request, size: int) -> "ChatCompletion":
        import openai

        try:
            completion = self._client.chat.completions.create(
                model=self.model,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {"role": "user", "content": request.data},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": request.kind, "strict": True, "schema": request.schema},
                },
                max_completion_tokens=min(max((self.context - size) * 3 // 4, 256), _LONGEST_REPLY),
            )
        except openai.APITimeoutError as error:
            raise self._strike(f"the call timed out after {self.timeout:g} s", not self.retries) from error
        except openai.APIConnectionError as error:
            raise self._strike("the endpoint cannot be reached", True) from error
        except openai.APIStatusError as error:
            raise self._strike(_status(error.status_code, error.body), error.status_code in (401, 403, 404)) from error
        except (openai.OpenAIError, ValueError) as error:
            raise self._strike("the endpoint did not send a chat completion", False) from error
        self._strikes = 0
        return completion

    def _strike(self, cause: str, final: bool) -> Unusable:
        self._strikes += 1
        if final or self._strikes >= _PATIENCE * self.concurrency:
            self._down = cause
        return Unusable(cause)


def _was_cut(sent: int, read: int) -> bool:
    """Tokenizers differ, so a smaller count tells only if it is far smaller, or fills a usual window."""
    fills_window = any(0 <= window - read < 16 for window in (2048, 4096, 8192, 16384))
    return _SMALLEST_WINDOW <= read < sent * (0.95 if fills_window else 0.6)


def _status(code: int, body: object) -> str:
    if code in (401, 403):
        # The server's own message may quote the key.
        return f"HTTP {code}: the endpoint refused OPENAI_API_KEY"
    message = str(body.get("message") or "") if isinstance(body, dict) else ""
    if key := os.environ.get("OPENAI_API_KEY", "").strip():
        message = message.replace(key, "***")
    meaning = "rate limit or quota" if code == 429 else "server error" if code >= 500 else "request refused"
    return f"HTTP {code} ({meaning})" + (f": {message[:200]}" if message else "")


def _text_of(completion: "ChatCompletion", spent: Usage) -> str:
    """The client checks nothing of a response's shape."""
    try:
        if completion.usage:
            spent.input_tokens = int(completion.usage.prompt_tokens or 0)
            spent.output_tokens = int(completion.usage.completion_tokens or 0)
        choice = completion.choices[0]
        refused, text = choice.message.refusal or choice.finish_reason == "content_filter", choice.message.content
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise Unusable("the endpoint did not send a chat completion") from error
    if refused:
        raise Unusable("the model refused")
    if choice.finish_reason == "length":
        raise Unusable("the reply was truncated: lower `model_context` for smaller requests")
    if not isinstance(text, str) or not text.strip():
        raise Unusable("the reply is empty")
    return text
