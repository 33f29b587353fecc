import random

import pytest

from skillzip_git.contract.gate import STRICT_KINDS, audit, judge
from skillzip_git.contract.memory import Version
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.tokens import count_tokens
from tests.zip.skills import FROZEN, random_skill


@pytest.mark.parametrize("seed", range(120))
def test_compress_covers_never_grows_is_stable_and_spares_the_untouchable(seed):
    before = random_skill(random.Random(seed))
    result = compress(Version(before)).version
    after = result.text
    assert audit(before, after).blocking(STRICT_KINDS) == []
    assert judge(Version(before), Version(after)).blocking() == []
    assert len(after) <= len(before)
    assert count_tokens(after) <= count_tokens(before)
    assert compress(result).version == result
    newline = "\r\n" if "\r" in before else "\n"
    assert after.count("\n") == after.count(newline)
    for frozen in [*FROZEN, "---\nname: build\ndescription: Use when building.\n---"]:
        assert after.count(frozen.replace("\n", newline)) == before.count(frozen.replace("\n", newline))


def test_the_random_skills_exercise_the_optimizer():
    kinds = {step.reuse for seed in range(120) for step in compress(Version(random_skill(random.Random(seed)))).steps}
    assert kinds >= {"equivalence", "implication", "scope", "procedure", "variants", "guard"}
