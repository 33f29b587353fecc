"""What recent commits did to some skills, from one call to git."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import Git

# Spelt out in full, so that none of the user's settings changes the output.
_LOG = (
    *("log", "--first-parent", "-m", "--root", "--format=tformat:commit", "--no-show-signature", "--no-color"),
    *("--patch", "--unified=0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv", "--text"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--ignore-missing"),
)
_BLOBS = re.compile(rb"^index (\w+)\.\.(\w+)", re.M)
_CHECKPOINT_LINE = re.compile(rb'^[-+]\{"id": ', re.M)


@dataclass(frozen=True)
class Revision:
    """One commit's effect on a skill and its sidecar."""

    # The skill's blob ids: empty where there is no file, and None where only the sidecar changed.
    before: str | None
    after: str | None
    growth: int
    renews_checkpoint: bool


def revisions(git: Git, paths: Sequence[str], most: int, depth: int | None = None) -> dict[str, list[Revision]]:
    """Newest first, from `most` commits that touch the skills. A merge is one commit.

    With `depth`, git looks only that far back, and a partial clone fetches nothing.
    """
    found: dict[str, list[Revision]] = {path: [] for path in paths}
    if git.head is None or not paths:
        return found
    settings = ["-c", "core.quotePath=true", *(["-c", "protocol.allow=never"] if depth else [])]
    span = [f"--max-count={most}", git.head, f"^{git.head}~{depth}" if depth else "--remove-empty"]
    files = [f":(literal){name}" for path in paths for name in (path, sidecar_of(path))]
    # Every line of content starts with a sign, so none can pass for a header.
    for commit in re.split(rb"(?m)^commit$", git.run(*settings, *_LOG, *span, "--", *files)):
        diffs = dict(_file_diffs(commit))
        for path in paths:
            if path in diffs or sidecar_of(path) in diffs:
                found[path].append(_revision(diffs.get(path, b""), diffs.get(sidecar_of(path), b"")))
    return found


def _file_diffs(commit: bytes) -> Iterator[tuple[str, bytes]]:
    for section in commit.split(b"\ndiff --git ")[1:]:
        names, _, diff = section.partition(b"\n")
        name = names[: len(names) // 2]
        if name.startswith(b'"'):
            name = name[1:-1].decode("unicode_escape").encode("latin-1")
        yield os.fsdecode(name.removeprefix(b"a/")), diff


def _revision(skill: bytes, sidecar: bytes) -> Revision:
    renews = bool(_CHECKPOINT_LINE.search(sidecar))
    blobs = _BLOBS.search(skill)
    if blobs is None:
        return Revision(None, None, 0, renews)
    before, after = (blob.decode() if blob.strip(b"0") else "" for blob in blobs.groups())
    # A line's sign takes the place of its line end.
    lines = [line.removesuffix(b"\r") for line in skill.partition(b"\n@@")[2].split(b"\n")]
    added = sum(len(line) for line in lines if line.startswith(b"+"))
    removed = sum(len(line) for line in lines if line.startswith(b"-"))
    return Revision(before, after, added - removed, renews)
