"""Conflicts, SARIF, `log` and `resolve` on the median and the largest skill."""

import subprocess
from functools import partial
from pathlib import Path

from benchmarks.bench import NEW_RULE, SKILL, Bench, Comparison, Process, as_edited

RIVAL = NEW_RULE.replace("Record", "Never record").lstrip()
VERSIONS = 10


def with_history(bench: Bench, text: str) -> Path:
    folder = bench.repository({SKILL: text})
    for number in range(1, VERSIONS):
        text += f"\n- Compare mirror {number} with its manifest.\n"
        bench.write(folder, {SKILL: text})
        bench.run(folder, "git", "commit", "-qam", "Add a rule")
    return folder


def with_branches(bench: Bench, text: str) -> Path:
    """`HEAD` and `side` have each adopted the skill and locked a rule, so their sidecars conflict."""
    folder = bench.repository({SKILL: as_edited(text) + "- Compare the mirror with its manifest.\n"})
    bench.run(folder, "git", "branch", "base")
    for branch, rule in ("side", "checksum of the nightly archive"), ("ours", "Compare the mirror with its manifest"):
        bench.run(folder, "git", "checkout", "-qb", branch, "base")
        bench.run(folder, "skillzip-git", "lock", SKILL, rule)
        bench.run(folder, "git", "add", ".")
        bench.run(folder, "git", "commit", "-qm", "Lock a rule")
    return folder


def start_merge(bench: Bench, folder: Path) -> None:
    bench.run(folder, "git", "reset", "--hard", "--quiet")
    if not subprocess.run(["git", "merge", "side"], cwd=folder, env=bench.variables, capture_output=True).returncode:
        raise RuntimeError("the sidecars merged without a conflict")


def cases(bench: Bench):
    for size, text in ("median", bench.median), ("largest", bench.largest):
        edited = bench.repository({SKILL: as_edited(text)}, adopt=[SKILL])
        contradict = partial(bench.stage, edited, as_edited(text) + RIVAL)
        history, branches = with_history(bench, text), with_branches(bench, text)
        for work, words, folder, prepare in [
            ("`hook`, new conflict", ["hook", SKILL], edited, contradict),
            ("`check --format sarif`", ["check", "--format", "sarif"], edited, contradict),
            (f"`log`, {VERSIONS} versions", ["log", SKILL], history, lambda: None),
            (f"`log --format html`, {VERSIONS} versions", ["log", SKILL, "--format", "html"], history, lambda: None),
            ("`resolve`", ["resolve"], branches, partial(start_merge, bench, branches)),
        ]:
            ours = Process(["skillzip-git", *words], folder, prepare=prepare)
            yield Comparison(f"{work}, {size} skill", ours, "skillsaw", bench.lint(folder))
