"""Which two commits an event asks us to compare."""

import re
from typing import NamedTuple

from skillzip_git.errors import InputError
from skillzip_git.github.job import Job
from skillzip_git.github.remote import Remote

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# Enough for most pull requests to reach their fork in one fetch.
_BRANCH_DEPTH = 64


class Revisions(NamedTuple):
    # None when `head` is compared with nothing, as in a repository's first push.
    base: str | None
    head: str
    # The commit whose settings rule. Never one that the change's author chose.
    authority: str


def revisions_of(job: Job, remote: Remote) -> Revisions:
    if job.is_pull_request:
        return _pull_request(job, remote)
    if job.event == "merge_group":
        return _between(remote, _commit(job, "merge_group.base_sha"), _commit(job, "merge_group.head_sha"))
    if job.event == "push":
        return _push(job, remote)
    if job.event in ("workflow_dispatch", "schedule"):
        return _on_request(job, remote)
    raise InputError(
        f"a {job.event} event names no change to check. "
        "Run the gate on pull_request, pull_request_target, push, merge_group or workflow_dispatch."
    )


def _pull_request(job: Job, remote: Remote) -> Revisions:
    base, head = _commit(job, "pull_request.base.sha"), _commit(job, "pull_request.head.sha")
    # The event's base can lag behind the one that GitHub's trial merge was made on.
    merge = job.sha or remote.git.baseline()
    parents = remote.parents(merge) if job.event == "pull_request" else []
    if parents[1:] == [head]:
        return _between(remote, parents[0], merge)
    return _since_fork(remote, base, head)


def _push(job: Job, remote: Remote) -> Revisions:
    before, after = _commit(job, "before"), _commit(job, "after")
    if _is_nothing(after):
        here = remote.git.baseline()
        return Revisions(here, here, here)
    # A new or rebased branch answers for what it changes, not for what the default branch did meanwhile.
    is_new_history = _is_nothing(before) or job.get("forced")
    if is_new_history and (trunk := _default_branch_tip(job, remote)):
        return _since_fork(remote, trunk, after)
    if _is_nothing(before):
        remote.obtain(after)
        return Revisions(None, after, after)
    return _between(remote, before, after)


def _on_request(job: Job, remote: Remote) -> Revisions:
    head = remote.git.commit("HEAD")
    if trunk := _default_branch_tip(job, remote):
        return _since_fork(remote, trunk, head)
    parents = remote.parents(head)
    return _between(remote, parents[0], head) if parents else Revisions(None, head, head)


def _between(remote: Remote, base: str, head: str) -> Revisions:
    remote.obtain(base, head)
    return Revisions(base, head, base)


def _since_fork(remote: Remote, target: str, head: str) -> Revisions:
    remote.obtain(target, head, depth=_BRANCH_DEPTH)
    remote.connect(target, head)
    return Revisions(remote.git.merge_base(target, head), head, target)


def _default_branch_tip(job: Job, remote: Remote) -> str | None:
    """None when the event is on that branch itself."""
    name = job.get("repository.default_branch")
    return remote.branch_tip(name) if name and (job.get("ref") or job.ref) != f"refs/heads/{name}" else None


def _commit(job: Job, path: str) -> str:
    value = job.require(path)
    if not _COMMIT_ID.fullmatch(value):
        raise InputError(f"`{path}` in the {job.event} event is no commit id. Check GITHUB_EVENT_PATH.")
    return value


def _is_nothing(commit: str) -> bool:
    """A push has zeros for the side on which its branch does not exist."""
    return not commit.strip("0")
