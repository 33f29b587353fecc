"""Time skillzip-git as whole processes, alternately with `skillsaw lint`, and print a Markdown table.

Every module in benchmarks/cases has a `cases(bench)` that yields the rows.
"""

import argparse
import importlib
import os
import pkgutil
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, Comparison, Process, Size
from scripts.environment import install, scratch_variables

GROUPS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "cases")])]
# A slow case stops repeating after this many seconds.
PATIENCE = 30


def measure(process: Process, variables: dict[str, str]) -> tuple[float, float]:
    """Seconds on the clock, and the peak memory in megabytes."""
    process.prepare()
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(process.words, cwd=process.folder, env=variables, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read().decode(errors="replace")
    if child.returncode not in process.statuses or "Traceback (most recent call last)" in said:
        raise RuntimeError(f"{' '.join(process.words)} exited {child.returncode}: {said[-500:]}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare(row: Comparison, variables: dict[str, str], runs: int) -> list[str]:
    start, rounds = time.perf_counter(), []
    while len(rounds) <= runs and (len(rounds) < 2 or time.perf_counter() - start < PATIENCE):
        rounds.append((*measure(row.ours, variables), measure(row.other, variables)[0]))
    # The first round only warms the file cache.
    ours, megabytes, other = zip(*rounds[1:], strict=True)
    ratio = median(mine / theirs for mine, theirs in zip(ours, other, strict=True))
    target = f"{row.target:g}×, {'met' if ratio <= row.target else 'missed'}" if row.target else ""
    against = f"{median(other):.3f} s, {row.against}"
    return [row.work, f"{median(ours):.3f} s", f"{max(megabytes):.0f} MB", against, f"{ratio:.2f}×", target]


def weigh(row: Size) -> list[str]:
    target = f"{row.target:g} MB, {'met' if row.megabytes < row.target else 'missed'}"
    return [row.what, "", f"{row.megabytes:.0f} MB on disk", "", "", target]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with SKILL.md files at any depth")
    parser.add_argument("--only", action="append", choices=GROUPS, help="run this group; may be repeated")
    parser.add_argument("--runs", type=int, default=7, help="timed rounds for each row (default: 7)")
    parser.add_argument("--command", help="an installed skillzip-git, with pre-commit beside it or on PATH")
    parser.add_argument("--skillsaw", help="an installed skillsaw")
    options = parser.parse_args()
    if not any(options.corpus.rglob("SKILL.md")):
        parser.error(f"there is no SKILL.md under {options.corpus}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    for name in "command", "skillsaw":
        if given := getattr(options, name):
            setattr(options, name, Path(shutil.which(given) or parser.error(f"{given} is not a command")).absolute())
    return options


def main() -> int:
    options, failed = read_options(), False
    with tempfile.TemporaryDirectory(prefix="skillzip-git-bench-") as folder:
        scratch = Path(folder)
        programs = options.command.parent if options.command else install(".", "pre-commit", environment=scratch / "us")
        skillsaw = options.skillsaw or install("skillsaw==0.22.*", environment=scratch / "peer") / "skillsaw"
        bench = Bench(options.corpus, scratch, str(skillsaw), scratch_variables(programs, scratch))
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
        sizes = f"median {len(bench.median.encode()):,} bytes, largest {len(bench.largest.encode()):,}"
        print(f"{len(bench.skills)} skills: {sizes}.\n")
        print("| Work | Time | Memory | Against | Ratio | Target |\n| --- | --: | --: | --- | --: | --- |")
        for group in options.only or GROUPS:
            try:
                for row in importlib.import_module(f"benchmarks.cases.{group}").cases(bench):
                    cells = weigh(row) if isinstance(row, Size) else compare(row, bench.variables, options.runs)
                    print(f"| {' | '.join(cells)} |", flush=True)
            except RuntimeError as error:
                failed = True
                print(f"{group}: {error}", file=sys.stderr)
    return failed


if __name__ == "__main__":
    sys.exit(main())
