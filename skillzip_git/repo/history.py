"""One skill's versions across a range of commits."""

from collections.abc import Iterator
from functools import lru_cache

from skillzip_git.contract.lineage import Commit
from skillzip_git.repo.files import is_markdown, sidecar_of
from skillzip_git.repo.git import WORKTREE, Git
from skillzip_git.repo.linking import with_linked
from skillzip_git.repo.pairs import Span, compare
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace

# Every skill in a range asks for the same commits. Their ids never change meaning.
_log = lru_cache(maxsize=1)(Git.log)


def commits(workspace: Workspace, span: Span, latest: Stored) -> Iterator[Commit]:
    """The commits that touch the skill or its other files, parents first, and then any uncommitted change."""
    git = workspace.git
    head = git.baseline() if span.head == WORKTREE else span.head
    log = _log(git, span.base, head)
    if span.head == WORKTREE:
        log = [(WORKTREE, [head, *filter(None, [git.merging()])], {latest.path}), *log]
    # Names are only known backwards from the latest, so the walk is children first.
    names = {span.head: latest.path}
    found = []
    for commit, parents, paths in log:
        path = names.get(commit, latest.path)
        folder = path[: path.rfind("/") + 1]
        if sidecar_of(path) not in paths and not any(each.startswith(folder) and is_markdown(each) for each in paths):
            names |= {parent: path for parent in parents if parent not in names}
            continue
        fork = git.merge_base(*parents[:2]) if len(parents) > 1 else None
        earlier = [*parents[:2], *filter(None, [fork])]
        loaded = with_linked(workspace, workspace.load([(at, path) for at in (commit, *earlier)]))
        now = latest if commit == WORKTREE else loaded[commit, path]
        before = [_followed(workspace, at, commit, loaded[at, path]) for at in earlier]
        names |= {parent: stored.path for parent, stored in zip(parents[:2], before, strict=False)}
        if now.exists and any(not stored.is_like(now) for stored in before or [Stored(path)]):
            found.append((before[:2] or [Stored(path)], before[2:], now))
    for sides, forks, now in reversed(found):
        yield Commit(tuple(side.baseline() for side in sides), forks[0].baseline() if forks else None, now.baseline())


def _followed(workspace: Workspace, earlier: str, later: str, stored: Stored) -> Stored:
    """The skill at `earlier`, under whichever name it had there."""
    if stored.exists:
        return stored
    pairs = compare(workspace, earlier, later, [stored.path])
    return next((pair.old for pair in pairs if pair.path == stored.path), stored)
