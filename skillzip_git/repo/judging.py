"""The gate, applied to a pair from the repository."""

from skillzip_git.contract.changes import Verdict
from skillzip_git.contract.gate import judge, judge_merge
from skillzip_git.contract.memory import Version
from skillzip_git.errors import InputError
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.workspace import Workspace


def judge_pair(workspace: Workspace, pair: Pair, new: Version) -> Verdict:
    """`new` is the pair's new side, or a version of it with other memory."""
    try:
        return _against_baseline(workspace, pair, new)
    except InputError:
        if _is_within_limits(pair.old.baseline()):
            raise
        # The repair of a baseline that is past a limit must be committable.
        return judge(Version(""), new)


def _is_within_limits(version: Version) -> bool:
    try:
        judge(Version(""), version)
    except InputError:
        return False
    return True


def _against_baseline(workspace: Workspace, pair: Pair, new: Version) -> Verdict:
    old = pair.old.baseline()
    if pair.merge:
        return judge_merge(pair.merge.base.baseline(), old, pair.merge.theirs.baseline(), new)
    if pair.span:
        from skillzip_git.contract.lineage import judge_range
        from skillzip_git.repo.history import commits

        return judge_range(old, new, commits(workspace, pair.span, pair.new), workspace.settings.block)
    return judge(old, new)
