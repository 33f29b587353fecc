"""Seeded branches through real git: what passed the hook commit by commit passes `check --base`."""

import random

import pytest

from tests.contract.branches import Skill


@pytest.mark.parametrize("seed", range(4))
def test_a_branch_of_passing_commits_passes_check(unborn, seed):
    skill = Skill(random.Random(seed))
    unborn.write(skill.text())
    unborn.commit()
    base = unborn.git("rev-parse", "HEAD").strip()
    accepted = 0
    for number in range(14):
        skill.edit()
        unborn.write(f"{skill.text()}\n<!-- {number} -->\n")
        accepted += len(unborn.data("accept", "-m", "No longer needed")["accepted"])
        unborn.hook()
        unborn.commit()
    assert accepted
    unborn.run("check", "--base", base)
