"""The checkout's remote: fetching what a shallow clone lacks, and pushing."""

import base64
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from skillzip_git.errors import InputError
from skillzip_git.github.job import Job, masked
from skillzip_git.repo.git import Git

FULL_CLONE = "Set `fetch-depth: 0` on actions/checkout."

# Most pull requests fork within the first of these steps.
_DEEPENINGS = ("--deepen=64", "--deepen=1024", "--unshallow")


@dataclass(frozen=True)
class Remote:
    git: Git
    job: Job

    def header(self, commit: str) -> list[str]:
        """The lines of a commit's header. Empty when the clone lacks the commit."""
        found, _, content = self.git.run("cat-file", "--batch", feed=[f"{commit}^{{commit}}"]).partition(b"\n")
        return content.partition(b"\n\n")[0].decode(errors="replace").splitlines() if b" commit " in found else []

    def parents(self, commit: str) -> list[str]:
        """As recorded. Git's other commands hide those that a shallow clone lacks."""
        return [line.split()[1] for line in self.header(commit) if line.startswith("parent ")]

    def obtain(self, *commits: str, depth: int = 1) -> None:
        """Fetch those of these commits that the clone lacks."""
        if missing := [commit for commit in commits if not self.header(commit)]:
            try:
                self._fetch(*self._at_most(depth), "origin", *missing)
            except InputError as error:
                message = f"commit {missing[0]} is not in the checkout and could not be fetched. {FULL_CLONE}"
                raise InputError(f"{message}\n{error}") from error

    def branch_tip(self, branch: str) -> str | None:
        """The commit at which the remote has this branch, fetched."""
        ref = f"refs/heads/{branch}"
        listed = (line.split() for line in os.fsdecode(self._talk("ls-remote", "origin", ref)).splitlines())
        tip = next((commit for commit, name in listed if name == ref), None)
        if tip:
            self.obtain(tip)
        return tip

    def connect(self, base: str, head: str) -> None:
        """Deepen a shallow clone until it has every commit that leads to `head` and not to `base`."""
        for deepening in _DEEPENINGS:
            # A commit whose parents were not fetched looks like a first commit.
            if not self._is_shallow() or not self.git.run("rev-list", "--max-parents=0", head, f"^{base}", "--"):
                return
            self._deepen(deepening, base, head)

    def unshallow(self, commit: str) -> None:
        if self._is_shallow():
            self._deepen("--unshallow", commit)

    def push(self, commit: str, branch: str, expected: str | None) -> None:
        """Replace the branch, unless someone has moved it from `expected` in the meantime."""
        ref = f"refs/heads/{branch}"
        self._talk("push", "--no-verify", f"--force-with-lease={ref}:{expected or ''}", "origin", f"{commit}:{ref}")

    def _deepen(self, how: str, *commits: str) -> None:
        try:
            self._fetch(how, "origin", *commits)
        except InputError as error:
            raise InputError(f"the shallow checkout could not be deepened. {FULL_CLONE}\n{error}") from error

    def _is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def _at_most(self, depth: int) -> list[str]:
        # A depth would make a full clone shallow, for the job's later steps too.
        return [f"--depth={depth}"] if self._is_shallow() else []

    def _fetch(self, *words: str) -> None:
        self._talk("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", *words)

    def _talk(self, *words: str) -> bytes:
        try:
            with git_variables({"GIT_TERMINAL_PROMPT": "0", **self._credentials()}):
                return self.git.run(*words)
        except InputError as error:
            raise InputError(masked(str(error), self.job.token)) from None

    def _credentials(self) -> dict[str, str]:
        """The token as a header for GitHub alone. In variables, it reaches no file and no list of processes."""
        if not (self.job.token and self.job.server_url):
            return {}
        basic = base64.b64encode(f"x-access-token:{self.job.token}".encode()).decode()
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_CONFIG_COUNT": str(first + 2)}
        # The empty value drops the header that actions/checkout may have left; GitHub refuses two.
        for number, value in enumerate(["", f"Authorization: Basic {basic}"], first):
            variables[f"GIT_CONFIG_KEY_{number}"] = f"http.{self.job.server_url}/.extraheader"
            variables[f"GIT_CONFIG_VALUE_{number}"] = value
        return variables


@contextmanager
def git_variables(variables: Mapping[str, str]) -> Iterator[None]:
    """Set these for the git commands that run inside."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
