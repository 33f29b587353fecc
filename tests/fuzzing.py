"""Damaged skills, patches and sidecars. Each must give a result or an InputError, and no write may lose a rule."""

import difflib
import random
from contextlib import suppress

from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.findings import findings
from skillzip_git.contract.gate import STRICT_KINDS, approve, audit, judge
from skillzip_git.contract.memory import Version
from skillzip_git.contract.restoring.recovery import restore
from skillzip_git.errors import InputError
from skillzip_git.repo.sidecar import Sidecar, checkpoint_data, parse, serialise
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.patch import apply_patch
from skillzip_git.zip.suggestions import suggestions
from tests.contract.test_gate import SKILL
from tests.zip.skills import random_skill

SHARDS = [
    *"\n\r\t \0\1\2`*_#>|-:\\[]()<\"'.,{}\ufeff\xa0\u2028é不😀İ",
    *["\n\n", "\n- ", "\n  - ", "\n1. ", "\n## ", "\n```\n", "\n---\n", "\n> ", "**", "~~", "&amp;"],
    *["](#a)", "\n| a |\n| - |\n"],
    *["<!--", "-->", "\n<a>\n", "\n</a>\n", "\n<!-- X_START -->\n", "\n<!-- X_END -->\n"],
    *["[a-1] ", "step 2", "\n@@ -1 +1 @@\n"],
    *["Never ", "not ", "If x, ", " and ", " unless ", "Except for ", "In each case below, "],
    *["Follow the a-b procedure.", "null"],
]  # fmt: skip


def damaged(rng, text):
    for _ in range(rng.randint(1, 6)):
        at, lines = rng.randrange(len(text) + 1), text.split("\n")
        line, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        kind = rng.random()
        if kind < 0.4:
            text = text[:at] + rng.choice(SHARDS) + text[at:]
        elif kind < 0.6:
            text = text[:at] + text[at + rng.choice([1, 5, 40]) :]
        else:
            lines.insert(other, lines[line] if kind < 0.8 else lines.pop(line))
            text = "\n".join(lines)
    return text


def exercise(seed):
    rng = random.Random(seed)
    source = rng.choice([SKILL, random_skill(rng)])
    start = rng.choice([0, rng.randrange(len(source))])
    old = Version(damaged(rng, source[start : start + 900]))
    new = Version(damaged(rng, old.text))
    with suppress(InputError):
        _skill(old, new)
    with suppress(InputError):
        diff = "".join(difflib.unified_diff(old.text.splitlines(True), new.text.splitlines(True), "a", "b"))
        apply_patch(old.text, damaged(rng, rng.choice([diff, new.text])))
    with suppress(InputError):
        _sidecar(rng, old, new)


def _skill(old, new):
    for unit in contract_of(new.text).units:
        assert 0 <= unit.start < unit.end <= len(new.text)
    findings(new)
    suggestions(new)
    for result in compress(new), zip_on_write(old, new, refine=True):
        assert audit(new.text, result.version.text).blocking(STRICT_KINDS) == []
        assert len(result.version.text) <= len(new.text)
    restore(old, new, judge(old, new).blocking())


def _sidecar(rng, old, new):
    memory = approve(old, new, judge(old, new).blocking(), new.text[:40])
    sidecar = Sidecar(checkpoint_data(checkpoint(new.text)), memory)
    content = serialise(sidecar, "\n")
    assert serialise(parse("skillzip.json", content)) == content
    parse("skillzip.json", damaged(rng, content.decode()).encode(), validate=rng.random() < 0.3)
