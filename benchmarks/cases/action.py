"""The Action on a pull request that touches 50 skills, against one that touches a single skill."""

import json
import subprocess
from pathlib import Path

from benchmarks.bench import Bench, Comparison, Process, as_edited
from tests.github.server import REPOSITORY, TOKEN, GitHub

MANY = 50
MOST_REQUESTS = 5


def pull_request(bench: Bench, github: GitHub, texts: list[str]) -> Process:
    """One new rule in each of these skills. Every run posts the comment afresh."""
    files = {f"skills/{number}/SKILL.md": text for number, text in enumerate(texts)}
    folder = bench.repository(files)
    bench.write(folder, {path: as_edited(text) for path, text in files.items()})
    bench.run(folder, "git", "commit", "--quiet", "--all", "-m", "Edit")
    sides = {"base": {"sha": commit(bench, folder, "HEAD~1")}, "head": {"sha": commit(bench, folder, "HEAD")}}
    bench.write(folder, {".git/event.json": json.dumps({"number": 7, "pull_request": sides})})
    variables = {
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": ".git/event.json",
        "GITHUB_SHA": sides["head"]["sha"],
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_API_URL": github.api_url,
        "GITHUB_TOKEN": TOKEN,
        "GITHUB_OUTPUT": ".git/output",
        "GITHUB_STEP_SUMMARY": ".git/summary",
        "RUNNER_TEMP": bench.scratch,
    }
    words = ["env", *(f"{name}={value}" for name, value in variables.items()), "skillzip-git", "action"]
    return Process(words, folder, prepare=github.comments.clear)


def commit(bench: Bench, folder: Path, name: str) -> str:
    return subprocess.check_output(["git", "rev-parse", name], cwd=folder, env=bench.variables, text=True).strip()


def cases(bench: Bench):
    # Those around the median, so that the average skill is the size of the single one.
    start = max(0, (len(bench.skills) - MANY) // 2)
    texts = [path.read_text(encoding="utf-8") for path in bench.skills[start : start + MANY]]
    with GitHub() as github:
        many, one = pull_request(bench, github, texts), pull_request(bench, github, [bench.median])
        bench.run(many.folder, *many.words)
        requests = len(github.requests)
        if not github.comments or requests > MOST_REQUESTS:
            raise RuntimeError(f"{len(github.comments)} comments were posted with {requests} requests")
        yield Comparison(f"`action`, {len(texts)} skills, {requests} API requests", many, "one skill", one, 5)
