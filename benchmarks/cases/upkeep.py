"""`repack`, `inspect`, `lock` and `unlock`, and the hook on a skill with a long history."""

from functools import partial
from pathlib import Path

from benchmarks.bench import NEW_RULE, SKILL, Bench, Comparison, Process, as_edited

_COMMITS = 100


def cases(bench: Bench):
    for size, text in ("median", bench.median), ("largest", bench.largest):
        base = as_edited(text)
        folder = bench.repository({SKILL: base}, adopt=[SKILL])
        bench.run(folder, "skillzip-git", "lock", SKILL, NEW_RULE.strip("\n- "))
        _commit(bench, folder)
        for work, words in [
            ("`repack`", ["repack", SKILL]),
            ("`repack --if-due`", ["repack", "--if-due"]),
            ("`inspect`", ["inspect", SKILL]),
            ("`inspect --savings`", ["inspect", SKILL, "--savings"]),
            ("`lock`", ["lock", SKILL, "1-20"]),
            ("`unlock`", ["unlock", SKILL, "--all"]),
        ]:
            ours = Process(["skillzip-git", *words], folder, prepare=partial(bench.stage, folder, base))
            yield Comparison(f"{work}, {size} skill", ours, "skillsaw", bench.lint(folder))
    yield _long_history(bench)


def _long_history(bench: Bench) -> Comparison:
    text = bench.median
    folder = bench.repository({SKILL: text}, adopt=[SKILL])
    for number in range(_COMMITS):
        text += f"- Archive report {number} in vault {number}.\n"
        bench.write(folder, {SKILL: text})
        _commit(bench, folder)
    bench.stage(folder, as_edited(text))
    ours = Process(["skillzip-git", "hook", SKILL], folder)
    return Comparison(f"`hook`, repack due after {_COMMITS} commits", ours, "skillsaw", bench.lint(folder), 0.5)


def _commit(bench: Bench, folder: Path) -> None:
    bench.run(folder, "git", "-c", "gc.auto=0", "commit", "--quiet", "--all", "-m", "Change")
