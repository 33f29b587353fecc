"""The repack's branch and pull request."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from skillzip_git.errors import InputError
from skillzip_git.github.api import Api, ApiError
from skillzip_git.github.comment import ACTIONS_BOT
from skillzip_git.github.job import annotate
from skillzip_git.github.remote import Remote, git_variables
from skillzip_git.repo.git import Git

_ADDRESS = f"41898282+{ACTIONS_BOT}@users.noreply.github.com"
_IDENTITY = {
    "GIT_AUTHOR_NAME": ACTIONS_BOT,
    "GIT_AUTHOR_EMAIL": _ADDRESS,
    "GIT_COMMITTER_NAME": ACTIONS_BOT,
    "GIT_COMMITTER_EMAIL": _ADDRESS,
}
_PERMISSIONS = (
    "Give the job `pull-requests: write`, and turn on “Allow GitHub Actions to create and approve pull requests” "
    "in the repository's Actions settings."
)


def commit_repack(git: Git, parent: str, paths: Sequence[str], title: str) -> str:
    git.stage(paths)
    tree = git.run("write-tree").decode().strip()
    with git_variables(_IDENTITY):
        commit = git.run("commit-tree", "--no-gpg-sign", "-p", parent, tree, feed=[title, "", _seal(tree, parent)])
    return commit.decode().strip()


def _seal(tree: str, *parents: str) -> str:
    """A trailer that stops being true when the commit is amended or rebased."""
    return f"Skillzip-Repack: {' '.join([tree, *parents])}"


@dataclass(frozen=True)
class Proposal:
    remote: Remote
    # The branch that the pull request goes into.
    target: str

    @property
    def branch(self) -> str:
        return f"skillzip-git/repack-{self.target}"

    def offer(self, commit: str, title: str, body: str) -> None:
        pull_request = self._open()
        tip = self.remote.branch_tip(self.branch)
        if tip and not self._may_replace(tip, commit):
            annotate(
                "warning",
                f"The branch {self.branch} has someone's commits, so it was left alone. "
                "Merge or delete it, and the next run starts afresh.",
            )
            return
        # The same change again would only restart the checks and dismiss the reviews.
        if tip is None or self._seal_due(tip) != self._seal_due(commit):
            self._push(commit, tip)
        fields = {"title": title, "body": body}
        try:
            if pull_request is None:
                created = self._api.create("pulls", fields | {"head": self.branch, "base": self.target}, self._open)
                print(f"Opened pull request {int(created['number'])}.")
            elif any(pull_request.get(key) != value for key, value in fields.items()):
                self._api.edit(f"pulls/{pull_request['number']}", fields)
                print(f"Updated pull request {int(pull_request['number'])}.")
        except ApiError as error:
            advice = _PERMISSIONS if error.forbidden else "Run the job again."
            raise InputError(f"{self.branch} was pushed, but its pull request failed. {error} {advice}") from error

    @cached_property
    def _api(self) -> Api:
        return Api(self.remote.job)

    def _pull_requests(self, state: str) -> list[Any]:
        owner = self.remote.job.repository.partition("/")[0]
        return [*self._api.listing("pulls", state=state, head=f"{owner}:{self.branch}")]

    def _open(self) -> Any:
        return next(iter(self._pull_requests("open")), None)

    def _push(self, commit: str, tip: str | None) -> None:
        try:
            self.remote.push(commit, self.branch, tip)
        except InputError as error:
            raise InputError(f"{self.branch} could not be pushed. The job needs `contents: write`.\n{error}") from error

    def _may_replace(self, tip: str, commit: str) -> bool:
        """Whether the branch is as we left it, or all that it holds has been merged."""
        committer, _, message = self._show(tip, "%ce%n%B").partition("\n")
        if committer == _ADDRESS and self._seal_due(tip) in message.splitlines():
            return True
        if self.remote.git.merge_base(tip, commit) == tip:
            return True
        # A squash leaves no trace of the branch in the history.
        return any(each.get("merged_at") and each["head"]["sha"] == tip for each in self._pull_requests("closed"))

    def _seal_due(self, commit: str) -> str:
        return _seal(self._show(commit, "%T").strip(), *self.remote.parents(commit))

    def _show(self, commit: str, format: str) -> str:
        return self.remote.git.run("log", "-1", f"--format={format}", commit, "--").decode(errors="replace")
