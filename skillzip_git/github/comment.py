"""Our one comment on a pull request."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from skillzip_git.github.api import BODY_LIMIT, Api

ACTIONS_BOT = "github-actions[bot]"


@dataclass(frozen=True)
class Comment:
    api: Api
    pull_request: str
    # Jobs that watch different paths keep a comment each, or one would erase the other's losses.
    paths: Sequence[str] = ()

    @property
    def room(self) -> int:
        return BODY_LIMIT - len(self._marker)

    def post(self, markdown: str, only_to_correct: bool = False) -> None:
        body = self._marker + markdown
        ours = self._find()
        if ours is None and not only_to_correct:
            self.api.create(self._thread, {"body": body}, self._find)
        elif ours is not None and ours["body"] != body:
            self.api.edit(f"issues/comments/{ours['id']}", {"body": body})

    @property
    def _marker(self) -> str:
        digest = hashlib.sha256(ascii(sorted(self.paths)).encode()).hexdigest()[:8]
        return f"<!-- skillzip-git {digest} -->\n" if self.paths else "<!-- skillzip-git -->\n"

    @property
    def _thread(self) -> str:
        return f"issues/{self.pull_request}/comments"

    @cached_property
    def _login(self) -> str | None:
        return self.api.login()

    def _find(self) -> Any:
        return next(filter(self._is_ours, self.api.listing(self._thread)), None)

    def _is_ours(self, comment: Any) -> bool:
        """Anyone can write the marker, and the token may edit anyone's comment, so the author must match too."""
        if not (comment.get("body") or "").startswith(self._marker.rstrip()):
            return False
        author = (comment.get("user") or {}).get("login", "")
        return bool(author == ACTIONS_BOT or author == self._login)
