"""GitHub's REST API, with paging and bounded retries."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping
from email.message import Message
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from skillzip_git.errors import InputError
from skillzip_git.github.job import Job, masked
from skillzip_git.report.safe import clip, one_line

# The most characters that the body of a comment or pull request may have.
BODY_LIMIT = 65_536

_ATTEMPTS = 4
_TIMEOUT = 20
# Seconds that one run spends waiting, over all its requests.
_PATIENCE = 120
# GitHub asks for a minute's pause when it throttles without saying for how long.
_THROTTLE_PAUSE = 60
_NO_ANSWER = 0
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')


class ApiError(InputError):
    def __init__(self, message: str, forbidden: bool = False) -> None:
        super().__init__(message)
        # The token lacks a permission, as opposed to being throttled.
        self.forbidden = forbidden


class _Answer(NamedTuple):
    status: int
    headers: Message
    text: str

    @property
    def is_throttled(self) -> bool:
        exhausted = self.headers.get("x-ratelimit-remaining") == "0"
        told_to_wait = exhausted or "retry-after" in self.headers or "rate limit" in self.text.lower()
        return self.status == 429 or (self.status == 403 and told_to_wait)

    @property
    def is_server_fault(self) -> bool:
        return self.status == _NO_ANSWER or self.status >= 500

    def pause(self, attempt: int) -> float:
        retry_after, reset = self.headers.get("retry-after", ""), self.headers.get("x-ratelimit-reset", "")
        if retry_after.isdecimal():
            return int(retry_after)
        if self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(int(reset) - time.time(), 0) + 1
        return (_THROTTLE_PAUSE if self.is_throttled else 1) * 2.0**attempt


class Api:
    def __init__(self, job: Job, sleep: Callable[[float], None] = time.sleep) -> None:
        needed = {"GITHUB_TOKEN": job.token, "GITHUB_API_URL": job.api_url, "GITHUB_REPOSITORY": job.repository}
        if missing := [name for name, value in needed.items() if not value]:
            raise ApiError(f"{missing[0]} is not set. Set it in the step's environment.")
        self._job, self._sleep, self._waited = job, sleep, 0.0
        self._repository = f"{job.api_url}/repos/{job.repository}"

    def listing(self, path: str, **query: str) -> Iterator[Any]:
        """The items of a list in the repository. A page is requested only when its first item is."""
        url = f"{self._repository}/{path}?{urlencode({**query, 'per_page': 100})}"
        # The token goes to no other address, whatever a link says.
        while url.startswith(f"{self._job.api_url}/"):
            items, headers = self._request("GET", url)
            yield from items
            link = _NEXT_PAGE.search(headers.get("link", ""))
            url = link[1] if link else ""

    def create(self, path: str, fields: Mapping[str, str], find: Callable[[], Any]) -> Any:
        """A request that failed may have worked all the same, so `find` looks for its result before each retry."""
        return self._request("POST", f"{self._repository}/{path}", fields, find)[0]

    def edit(self, path: str, fields: Mapping[str, str]) -> None:
        self._request("PATCH", f"{self._repository}/{path}", fields)

    def login(self) -> str | None:
        """Whom the token speaks as. A personal token can ask the REST API, and an app's only GraphQL."""
        graphql = f"{self._job.api_url.removesuffix('/v3')}/graphql"
        try:
            return str(self._request("GET", f"{self._job.api_url}/user")[0]["login"])
        except ApiError as error:
            if not error.forbidden:
                raise
        try:
            return str(self._request("POST", graphql, {"query": "{ viewer { login } }"})[0]["data"]["viewer"]["login"])
        except (ApiError, KeyError, TypeError):
            return None

    def _request(
        self, method: str, url: str, fields: Mapping[str, str] | None = None, find: Callable[[], Any] = lambda: None
    ) -> tuple[Any, Message]:
        for attempt in range(_ATTEMPTS):
            answer = self._send(method, url, fields)
            if 200 <= answer.status < 300:
                try:
                    return json.loads(answer.text), answer.headers
                except ValueError:
                    raise ApiError(f"{url} did not answer in JSON. Check GITHUB_API_URL.") from None
            pause = answer.pause(attempt)
            may_pass = answer.is_throttled or answer.is_server_fault
            if not may_pass or attempt == _ATTEMPTS - 1 or self._waited + pause > _PATIENCE:
                break
            self._waited += pause
            self._sleep(pause)
            if answer.is_server_fault and (created := find()):
                return created, answer.headers
        what = "GitHub did not answer" if answer.status == _NO_ANSWER else f"GitHub answered {answer.status}"
        said = clip(one_line(masked(_explanation(answer.text), self._job.token)), 300)
        raise ApiError(f"{what}: {said.rstrip('.')}.", forbidden=answer.status == 403 and not answer.is_throttled)

    def _send(self, method: str, url: str, fields: Mapping[str, str] | None) -> _Answer:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": "skillzip-git",
        }
        request = Request(url, json.dumps(fields).encode() if fields else None, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self._job.token}")
        try:
            try:
                response = urlopen(request, timeout=_TIMEOUT)
            except HTTPError as refusal:
                response = refusal
            with response:
                return _Answer(response.status, response.headers, response.read().decode(errors="replace"))
        except (OSError, HTTPException) as error:
            return _Answer(_NO_ANSWER, Message(), str(error))


def _explanation(text: str) -> str:
    """GitHub's message with its details, or else whatever a proxy has sent."""
    try:
        data = json.loads(text)
        details = [each.get("message", "") if isinstance(each, dict) else each for each in data.get("errors", [])]
        return ": ".join(filter(None, [data["message"], *details]))
    except (ValueError, KeyError, TypeError, AttributeError):
        return text
