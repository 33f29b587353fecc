"""The gate, applied to a pair from the repository."""

from dataclasses import replace

from skillzip_git.contract.changes import Change, Verdict
from skillzip_git.contract.gate import judge, judge_merge
from skillzip_git.contract.memory import Version
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.workspace import Workspace


def judge_pair(workspace: Workspace, pair: Pair, new: Version) -> Verdict:
    """`new` is the pair's new side, or a version of it with other memory."""
    verdict = _judged(workspace, pair, new)
    growth = _over_budget(workspace, pair, new, verdict) if workspace.settings.budget else None
    return replace(verdict, changes=(*verdict.changes, growth)) if growth else verdict


def _judged(workspace: Workspace, pair: Pair, new: Version) -> Verdict:
    old = pair.old.baseline()
    if pair.merge:
        return judge_merge(pair.merge.base.baseline(), old, pair.merge.theirs.baseline(), new)
    if pair.span:
        from skillzip_git.contract.lineage import judge_range
        from skillzip_git.repo.history import commits

        return judge_range(old, new, commits(workspace, pair.span, pair.new), workspace.settings.block)
    return judge(old, new)


def _over_budget(workspace: Workspace, pair: Pair, new: Version, verdict: Verdict) -> Change | None:
    from skillzip_git.contract.budget import Budget
    from skillzip_git.repo.history import commits
    from skillzip_git.zip.tokens import count_tokens

    assert workspace.settings.budget
    budget = Budget(workspace.settings.budget, count_tokens)
    earlier = [pair.old, *([pair.merge.theirs] if pair.merge else [])]
    growth = budget.change((stored.baseline().text for stored in earlier), new.text, verdict.claims)
    if not (growth and growth.approval is None and pair.span and verdict.claims):
        return growth
    # A range passes when each commit in it that grew the skill was approved.
    steps = [
        step
        for commit in commits(workspace, pair.span, pair.new)
        if len(commit.parents) == 1
        and (step := budget.change([commit.parents[0].text], commit.version.text, verdict.claims))
    ]
    return replace(growth, approval=steps[-1].approval) if steps and all(step.approval for step in steps) else growth
