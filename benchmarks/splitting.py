"""Splits every over-budget skill of a corpus: `python -m benchmarks.splitting CORPUS [--budget N] [--keep FOLDER]`."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from skillzip_git.zip.splitting.split import DEFAULT_BUDGET
from skillzip_git.zip.tokens import count_tokens


def git(folder: Path, *words: str) -> None:
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *author, *words], cwd=folder, check=True, capture_output=True)


def product(folder: Path, *words: str) -> dict:
    command = [sys.executable, "-m", "skillzip_git", *words, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE).stdout)


def measure(corpus: Path, budget: int, folder: Path) -> bool:
    """Whether the hook passed every result, and a second run moved nothing."""
    for path in corpus.rglob("SKILL.md"):
        if count_tokens(path.read_bytes().decode()) > budget:
            copy = folder / path.relative_to(corpus)
            copy.parent.mkdir(parents=True)
            copy.write_bytes(path.read_bytes())
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--no-verify", "-m", "Before")
    result = product(folder, "split", ".", "--budget", str(budget))
    skills = result["skills"]
    for skill in skills:
        largest = "" if skill["fits"] else "; stayed: {tokens:,} {reason}".format(**skill["kept"][0])
        tokens = "{activation_tokens_before:>7,} -> {activation_tokens_after:>6,}".format(**skill)
        print(f"{tokens}  {Path(skill['path']).parent.name}: {len(skill['moved'])} files{largest}")
    fitting = sum(skill["fits"] for skill in skills)
    print(f"{fitting} of {len(skills)} over-budget skills fit {budget:,} tokens ({fitting / len(skills):.1%})")
    for kind in "activation", "total":
        before, after = (sum(skill[f"{kind}_tokens_{when}"] for skill in skills) for when in ("before", "after"))
        print(f"{kind} tokens: {before:,} -> {after:,} ({after / before - 1:+.1%})")
    git(folder, "add", "--all")
    passed = product(folder, "hook")["ok"]
    again = sum(bool(skill["moved"]) for skill in product(folder, "split", ".", "--budget", str(budget))["skills"])
    print(f"the hook {'passes every result' if passed else 'FAILS'}; a second run changes {again} skills")
    return result["ok"] and passed and not again


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--budget", type=int, default=DEFAULT_BUDGET)
    parser.add_argument("--keep", type=Path, help="leave the results in this new folder, for reading")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(options.corpus, options.budget, options.keep or Path(scratch)))


if __name__ == "__main__":
    main()
