"""Each command on the median and the largest skill."""

from functools import partial

from benchmarks.bench import NEW_RULE, SKILL, Bench, Comparison, Process, as_edited


def cases(bench: Bench):
    for size, text in ("median", bench.median), ("largest", bench.largest):
        base = as_edited(text)
        grown = base + "- Compare the mirror's manifest with yesterday's copy.\n"
        folder = bench.repository({SKILL: base, "old.md": base}, adopt=[SKILL])
        for work, words, staged, statuses in [
            ("`hook`, ordinary commit", ["hook", SKILL], grown, (0,)),
            ("`hook`, blocked", ["hook", SKILL], text, (1,)),
            ("`hook`, absorbing", ["hook", SKILL], base + NEW_RULE.lstrip(), (1,)),
            ("`accept`", ["accept", "-m", "Intended"], text, (0,)),
            ("`restore`", ["restore"], text, (0,)),
            ("`init`", ["init", "old.md"], base, (0,)),
            ("`check`", ["check"], grown, (0, 1)),
            ("`audit`", ["audit", "old.md", SKILL], grown, (0,)),
            ("`diff`", ["diff", "HEAD", "--format", "markdown"], grown, (0,)),
            ("`update`", ["update", SKILL], base + NEW_RULE.lstrip(), (0,)),
            ("`compress`", ["compress", SKILL], grown, (0,)),
        ]:
            ours = Process(["skillzip-git", *words], folder, statuses, partial(bench.stage, folder, staged))
            yield Comparison(f"{work}, {size} skill", ours, "skillsaw", bench.lint(folder))
