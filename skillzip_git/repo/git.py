"""Every call to git. Paths are relative to the root, with forward slashes."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import BinaryIO, NamedTuple

from skillzip_git.errors import InputError
from skillzip_git.repo.files import MAX_BYTES

# Wherever a commit id is expected, these name the two uncommitted states.
INDEX = ":0"
WORKTREE = "worktree"

_CHUNK = 1 << 20
_RAW_DIFF = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules")


class Oversized(bytes):
    """The empty stand-in for a blob that is too large to load."""


class Touch(NamedTuple):
    """Whether a changed path is a regular file on each side."""

    before: bool
    after: bool


@dataclass(frozen=True)
class Git:
    root: Path
    directory: Path
    # None before the first commit.
    head: str | None

    @staticmethod
    def find(folder: Path) -> "Git | None":
        if "GIT_DIR" in os.environ and "GIT_WORK_TREE" not in os.environ:
            # Git would take any folder that it starts in for the root.
            folder = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
        try:
            done = _start(folder, ("rev-parse", "--show-toplevel", "--absolute-git-dir", "--verify", "-q", "HEAD"))
        except FileNotFoundError:
            return None
        if done.returncode > 1:
            if b"not a git repository" in done.stderr:
                return None
            raise _failure("rev-parse", done)
        root, directory, head, *_ = os.fsdecode(done.stdout).split("\n")
        return Git(Path(root).resolve(), Path(directory), head or None)

    def run(self, *words: str, feed: Iterable[str] = (), end: str = "\n", allow: int = 0) -> bytes:
        """Standard output. `allow` is an exit status that only means "no"."""
        done = _start(self.root, words, os.fsencode("".join(line + end for line in feed)))
        if done.returncode not in (0, allow):
            raise _failure(words[0], done)
        return done.stdout

    def baseline(self) -> str:
        """What the next commit is compared with: HEAD, or the empty tree."""
        return self.head or self._line("hash-object", "-t", "tree", "--stdin")

    def commit(self, revision: str) -> str:
        # Peeled in a second step, because a suffix would become part of a `:/text` search.
        found = self._object(revision)
        found = found and self._object(f"{found}^{{commit}}")
        if not found or found.startswith("^"):
            advice = "Name one commit, not a range." if ".." in revision else "Check the name, or fetch it first."
            raise InputError(f"{revision!r} is not a commit in this repository. {advice}")
        return found

    def merge_base(self, one: str, other: str) -> str | None:
        return self._line("merge-base", one, other) or None

    def fork_point(self, revision: str, head: str = "HEAD") -> str:
        base = self.merge_base(self.commit(revision), self.commit(head))
        if base is None:
            raise InputError(
                f"{revision!r} shares no history with {head}. In a shallow clone, run `git fetch --unshallow` first."
            )
        return base

    @property
    def is_committing_named_paths(self) -> bool:
        """`git commit PATH` stages into next-index-*.lock, and ignores what else is staged."""
        return "next-index" in os.environ.get("GIT_INDEX_FILE", "")

    def merging(self) -> str | None:
        """The commit that is being merged into HEAD."""
        marker = self.directory / "MERGE_HEAD"
        heads = marker.read_text(encoding="ascii").split() if marker.exists() else []
        # The pre-merge-commit hook runs before git has written MERGE_HEAD.
        heads += [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]
        return next((head for head in heads if head != self.head), None)

    def touched(self, base: str, head: str) -> dict[str, Touch]:
        """Paths that differ. For the working tree, also untracked ones and some whose content turns out the same."""
        if head == INDEX:
            output = self.run("diff-index", *_RAW_DIFF, "--cached", "--ita-invisible-in-index", base, "--")
        elif head == WORKTREE:
            output = self.run("diff-index", *_RAW_DIFF, base, "--")
        else:
            output = self.run("diff-tree", *_RAW_DIFF, base, head, "--")
        touched = {path: touch for _, path, touch in _raw_entries(output)}
        if head == WORKTREE:
            for path in self.files("--others"):
                touched[path] = Touch(path in touched and touched[path].before, True)
        return touched

    def log(self, base: str, head: str) -> list[tuple[str, list[str], set[str]]]:
        """Each commit in base..head, children first, with its parents and the paths that differ from any of them."""
        graph = [
            line.split()
            for line in self._line("rev-list", "--topo-order", "--parents", head, f"^{base}", "--").splitlines()
        ]
        paths: dict[str, set[str]] = {commit: set() for commit, *_ in graph}
        for commit, path, _ in _raw_entries(self.run("diff-tree", *_RAW_DIFF, "--stdin", "-m", "--root", feed=paths)):
            paths[commit].add(path)
        return [(commit, parents, paths[commit]) for commit, *parents in graph]

    def files(self, *which: str) -> list[str]:
        return _fields(self.run("ls-files", "-z", "--exclude-standard", *which))

    def blobs(self, wanted: Iterable[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
        """The content of each (commit or INDEX, path) that is a file, from one process."""
        names = {(at, path): f"{at}:{path}" for at, path in wanted}
        # Requests are lines, so a path with a line break is asked for by its object id.
        names |= {key: self._object(name) for key, name in names.items() if "\n" in name}
        contents = _cat_files(self.root, [*names.values()]) if names else []
        return {key: content for key, content in zip(names, contents, strict=True) if content is not None}

    def ignores(self, paths: Sequence[str]) -> bool:
        """Whether `git add` needs --force for any of these."""
        return bool(self.run("check-ignore", "-z", "--stdin", feed=(f"./{path}" for path in paths), end="\0", allow=1))

    def stage(self, paths: Sequence[str]) -> None:
        self.run("update-index", "--add", "-z", "--stdin", feed=paths, end="\0")

    def _object(self, name: str) -> str:
        return "" if name.startswith("-") else self._line("rev-parse", "--verify", "-q", name)

    def _line(self, *words: str) -> str:
        return self.run(*words, allow=1).decode().strip()


def _start(folder: Path, words: Sequence[str], feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *words], cwd=folder, env=_variables(), input=feed, capture_output=True)


def _variables() -> dict[str, str]:
    # GIT_INDEX_FILE is inherited on purpose: `commit -a` and `commit PATH` stage into a temporary index.
    # Editors pass `git --literal-pathspecs` and the like, which would change what our own paths mean.
    kept = {name: value for name, value in os.environ.items() if not name.endswith("_PATHSPECS")}
    return kept | {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}


def _cat_files(folder: Path, names: Sequence[str]) -> list[bytes | None]:
    """Read while git writes, so that a blob past the limit is never held in memory."""
    words, pipe = ["git", "cat-file", "--batch"], subprocess.PIPE
    feed = os.fsencode("".join(f"{name}\n" for name in names))
    source, sink = os.pipe()
    with os.fdopen(source, "rb") as stream:
        with os.fdopen(sink, "wb") as output:
            process = subprocess.Popen(words, cwd=folder, env=_variables(), stdin=pipe, stdout=output, stderr=pipe)
        complaints: list[bytes] = []
        feeder = Thread(target=lambda: complaints.append(process.communicate(feed)[1]))
        feeder.start()
        contents = [_next_blob(stream) for _ in names]
    feeder.join()
    if process.returncode:
        raise _failure("cat-file", subprocess.CompletedProcess(words, process.returncode, b"", complaints[0]))
    return contents


def _next_blob(stream: BinaryIO) -> bytes | None:
    header = stream.readline().split()
    if not header or not header[-1].isdigit():
        return None
    size = int(header[-1])
    content: bytes = Oversized()
    if size <= MAX_BYTES:
        content = stream.read(size)
    else:
        for skipped in range(0, size, _CHUNK):
            stream.read(min(_CHUNK, size - skipped))
    stream.read(1)
    return content if header[1] == b"blob" else None


def _failure(command: str, done: subprocess.CompletedProcess[bytes]) -> InputError:
    return InputError(f"`git {command}` failed. Fix what it reports and try again:\n{os.fsdecode(done.stderr).strip()}")


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _raw_entries(output: bytes) -> Iterator[tuple[str, str, Touch]]:
    commit = ""
    fields = iter(_fields(output))
    for field in fields:
        if field.startswith(":"):
            before, after, *_ = field[1:].split()
            yield commit, next(fields), Touch(before.startswith("100"), after.startswith("100"))
        else:
            commit = field
