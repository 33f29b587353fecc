"""Linked files, budgets, `split` and other instruction files, on small and large input."""

from functools import partial

from benchmarks.bench import SKILL, Bench, Comparison, Process, as_edited
from benchmarks.cases.scaling import skill_with

HOOK = ["skillzip-git", "hook"]


def linked_edit(bench: Bench, text: str, files: int) -> Process:
    """The hook on one new rule in one of a skill's linked files."""
    names = [f"references/part-{number}.md" for number in range(files)]
    skill = bench.median + "".join(f"\n- For part {number}, read [this]({name})." for number, name in enumerate(names))
    paths = [SKILL.replace("SKILL.md", name) for name in names]
    folder = bench.repository({SKILL: skill} | dict.fromkeys(paths, text))
    return staged(bench, folder, {paths[0]: as_edited(text)})


def staged(bench: Bench, folder, files: dict[str, str]) -> Process:
    bench.write(folder, files)
    bench.run(folder, "git", "add", ".")
    return Process(HOOK, folder)


def splitting(bench: Bench, text: str, budget: int) -> Process:
    folder = bench.repository({SKILL: text})

    def prepare() -> None:
        bench.stage(folder, text)
        bench.run(folder, "git", "clean", "--force", "-d", "--quiet")

    return Process(["skillzip-git", "split", SKILL, "--budget", str(budget)], folder, prepare=prepare)


def moved(bench: Bench, text: str, budget: int) -> Process:
    """The hook on the result of a split."""
    process = splitting(bench, text, budget)
    bench.run(process.folder, *process.words)
    return staged(bench, process.folder, {})


def cases(bench: Bench):
    for size, text, files, budget in ("median", bench.median, 2, 1000), ("largest", bench.largest, 20, 5000):
        budgeted = bench.repository({SKILL: text, ".skillzip.toml": "budget = 5000\n"})
        agents = bench.repository({SKILL: bench.median, "AGENTS.md": text})
        for work, ours in [
            (f"`hook`, a new rule in one of {files} linked files", linked_edit(bench, text, files)),
            ("`hook`, a new rule in `AGENTS.md`", staged(bench, agents, {"AGENTS.md": as_edited(text)})),
            ("`hook`, with a budget", staged(bench, budgeted, {SKILL: as_edited(text)})),
            (f"`split --budget {budget}`", splitting(bench, text, budget)),
            ("`hook`, after `split`", moved(bench, text, budget)),
        ]:
            yield Comparison(f"{work}, {size} skill", ours, "skillsaw", bench.lint(ours.folder))
    rules = partial(splitting, bench, budget=100)
    yield Comparison("`split`, 10,000 rules", rules(skill_with(10_000)), "1,000 rules", rules(skill_with(1_000)), 12)
