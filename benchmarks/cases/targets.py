"""The speed targets for a commit and for a whole repository."""

from benchmarks.bench import Bench, Comparison, Process

NEIGHBOURS = 5000


def cases(bench: Bench):
    median = bench.ordinary_commit(bench.median)
    yield Comparison("`hook`, ordinary commit, median skill", median, "skillsaw", bench.lint(median.folder), 0.5)

    largest = bench.ordinary_commit(bench.largest)
    yield Comparison("`hook`, one new line in the largest skill", largest, "the median skill", median, 2)

    others = {}
    for number in range(NEIGHBOURS - 1):
        others[f"skills/s{number}/SKILL.md"] = f"# Skill {number}\n\n- Never skip check {number}.\n"
    crowded = bench.ordinary_commit(bench.median, others)
    yield Comparison(f"`hook`, one skill changed among {NEIGHBOURS:,}", crowded, "a repository of one", median, 1.2)

    corpus = {
        f"skills/{number}-{path.parent.name}/SKILL.md": path.read_text(encoding="utf-8")
        for number, path in enumerate(bench.skills)
    }
    folder = bench.repository(corpus)
    check = Process(["skillzip-git", "check"], folder, (0, 1), lambda: bench.forget(folder))
    yield Comparison("`check`, whole corpus", check, "skillsaw", bench.lint(folder), 0.5)
