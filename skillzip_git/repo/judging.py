"""The gate, applied to a pair from the repository."""

from skillzip_git.contract.changes import Verdict
from skillzip_git.contract.gate import judge, judge_merge
from skillzip_git.contract.memory import Version
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.workspace import Workspace


def judge_pair(workspace: Workspace, pair: Pair, new: Version) -> Verdict:
    """`new` is the pair's new side, or a version of it with other memory."""
    old = pair.old.baseline()
    if pair.merge:
        return judge_merge(pair.merge.base.baseline(), old, pair.merge.theirs.baseline(), new)
    if pair.span:
        from skillzip_git.contract.lineage import judge_range
        from skillzip_git.repo.history import commits

        return judge_range(old, new, commits(workspace, pair.span, pair.new), workspace.settings.block)
    return judge(old, new)
