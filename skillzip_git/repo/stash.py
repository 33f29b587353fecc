"""The unstaged edits that pre-commit has put aside while its hooks run."""

import os
import re
import sys
import time
from pathlib import Path

from skillzip_git.repo.files import cache_home

_HEADER = re.compile(rb'^diff --git ("?)a/(.+)\1 \1b/\2\1$', re.M)
# pre-commit never deletes a stash, and process ids come round again.
_FRESH_SECONDS = 3600
_JUST_NOW_SECONDS = 60


def stashed_paths() -> set[str]:
    """Empty when nothing is stashed, and under a runner that keeps its stash some other way."""
    if not os.environ.get("PRE_COMMIT"):
        return set()
    home = Path(os.environ.get("PRE_COMMIT_HOME") or cache_home() / "pre-commit")
    # The name is patch<seconds>-<process id of pre-commit>.
    # On Windows a launcher stands between pre-commit and us, so only its age can tell whose a stash is.
    owner, seconds = ("*", _JUST_NOW_SECONDS) if sys.platform == "win32" else (os.getppid(), _FRESH_SECONDS)
    stashes = [path for path in home.glob(f"patch*-{owner}") if time.time() - path.stat().st_mtime < seconds]
    if not stashes:
        return set()
    return {
        os.fsdecode(name.decode("unicode_escape").encode("latin-1") if quoted else name)
        for quoted, name in _HEADER.findall(max(stashes).read_bytes())
    }
