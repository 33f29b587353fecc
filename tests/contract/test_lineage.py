"""A branch whose commits each pass the gate passes as a whole, however far the text has drifted."""

import itertools
import random

import pytest

from skillzip_git.contract.gate import approve, judge
from skillzip_git.contract.lineage import Commit, judge_range
from skillzip_git.contract.memory import Version
from tests.contract.branches import Skill


@pytest.mark.parametrize("seed", range(40))
def test_commits_that_pass_one_by_one_pass_together(seed):
    skill = Skill(random.Random(seed))
    base = head = Version(skill.text())
    commits = []
    for _ in range(12):
        skill.edit()
        new = Version(skill.text(), head.memory)
        if losses := judge(head, new).blocking():
            new = Version(new.text, approve(head, new, losses, "no longer needed"))
        commits.append(Commit((head,), None, new))
        head = new
    assert judge_range(base, head, commits).blocking() == []


def test_a_loss_that_skipped_the_gate_stands_among_honest_commits():
    texts = [
        "- Never edit the lock file.\n- Report the slowest test.\n",
        "- Never edit the lock file by hand.\n- Report the slowest test.\n",
        "- Report the slowest test.\n",
        "- Report the slowest test and its time.\n",
    ]
    versions = [Version(text) for text in texts]
    commits = [Commit((old,), None, new) for old, new in itertools.pairwise(versions)]
    (loss,) = judge_range(versions[0], versions[-1], commits).blocking()
    assert loss.old.text == "Never edit the lock file."


def test_the_reason_follows_a_rule_that_was_reworded_and_then_removed():
    base, reworded = Version("- Sign each build.\n- Tag it.\n"), Version("- Sign each nightly build.\n- Tag it.\n")
    removed = Version("- Tag it.\n")
    head = Version(removed.text, approve(reworded, removed, judge(reworded, removed).blocking(), "CI signs"))
    (change,) = judge_range(base, head, [Commit((base,), None, reworded), Commit((reworded,), None, head)]).changes
    assert (change.kind, change.approval.reason) == ("removed", "CI signs")
