"""Kill a write at every step, let it run out of space, and run two at once. Needs POSIX.

Each run is the real command in a forked process, on a skill behind a symbolic link and with unusual file modes.
"""

import argparse
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from itertools import count
from pathlib import Path

from skillzip_git.cli.main import main as command
from skillzip_git.repo import journal

RULES = ["Never deploy without a rollback plan.", "Write timestamps in UTC.", "Always record the image digest."]
TEXT = "# Deploy\n\n" + "".join(f"- {rule}\n" for rule in [*RULES, RULES[2]])
EDIT = b"- Page the duty engineer.\n"
MODES = {"SKILL.md": 0o750, "skillzip.json": 0o640}
COMPRESS = ["compress", "link.md"]


def run(words: list[str]) -> int:
    try:
        with redirect_stdout(StringIO()):
            command(words)
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def start(words: list[str], fault: Callable[[], object] = lambda: None) -> int:
    if child := os.fork():
        return child
    try:
        sys.stderr = StringIO()
        fault()
        os._exit(run(words))
    finally:
        os._exit(70)


def status(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def at_each_step(action: Callable[[], object]) -> None:
    """A step is a line of the journal's code, from the moment that a write begins."""
    writing = False

    def trace(frame, event, _):
        nonlocal writing
        writing |= frame.f_code is journal.write_together.__code__
        if writing and event == "line":
            action()
        return trace if frame.f_code.co_filename == journal.__file__ else None

    sys.settrace(trace)


def kill_at(step: int) -> None:
    steps = count()
    at_each_step(lambda: next(steps) == step and os.kill(os.getpid(), signal.SIGKILL))


def files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path("skill").iterdir()}


class Trial:
    def __init__(self, scratch: Path, chance: random.Random) -> None:
        self.chance, self.original, self.copy = chance, scratch / "original", scratch / "copy"
        (self.original / "skill").mkdir(parents=True)
        os.chdir(self.original)
        subprocess.run(["git", "init", "--quiet", "--template="], check=True)
        Path("skill/SKILL.md").write_text(TEXT)
        Path("link.md").symlink_to("skill/SKILL.md")
        assert run(["init"]) == 0
        for name, mode in MODES.items():
            Path("skill", name).chmod(mode)
        self.old = files()
        self.reset()
        steps = count()
        at_each_step(steps.__next__)
        assert run(COMPRESS) == 0
        sys.settrace(None)
        self.new, self.steps = files(), next(steps)
        assert all(self.old[name] != self.new[name] for name in MODES)

    def reset(self) -> None:
        os.chdir(self.original)
        shutil.rmtree(self.copy, ignore_errors=True)
        os.chdir(shutil.copytree(self.original, self.copy, symlinks=True))

    def settle(self) -> dict[str, bytes]:
        """The files after the next command, which must find them sound."""
        assert run(["check"]) == 0, "the next command failed"
        assert files().keys() == MODES.keys(), "a file is missing or left over"
        assert Path("link.md").is_symlink(), "the link is gone"
        assert all(Path("skill", name).stat().st_mode & 0o777 == mode for name, mode in MODES.items()), "a mode changed"
        return files()

    def killed(self, step: int) -> str:
        assert status(start(COMPRESS, lambda: kill_at(step))) == -signal.SIGKILL, "the step was never reached"
        return self.old_or_new()

    def killed_then_edited(self, step: int) -> str:
        assert status(start(COMPRESS, lambda: kill_at(step))) == -signal.SIGKILL, "the step was never reached"
        skill = files()["SKILL.md"]
        Path("skill/SKILL.md").write_bytes(skill + EDIT)
        expected = self.old if skill == self.old["SKILL.md"] else self.new
        assert self.settle() == expected | {"SKILL.md": skill + EDIT}, "the edit or its sidecar is wrong"
        return "edit kept"

    def out_of_space(self, _: int) -> str:
        # The kernel then refuses a write part-way, as on a full disk.
        limit = self.chance.randrange(sum(map(len, [*self.old.values(), *self.new.values()])))
        assert status(start(COMPRESS, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))) == 2
        assert files() == self.old, "the refused write changed something"
        return self.old_or_new()

    def two_at_once(self, _: int) -> str:
        lock = ["lock", "link.md", self.chance.choice(RULES[:2])]
        children = {words[0]: start(words) for words in self.chance.sample([COMPRESS, lock], 2)}
        ends = {name: status(child) for name, child in children.items()}
        settled = self.settle()
        kinds = Counter(
            kind for each in json.loads(settled["skillzip.json"])["memory"] if isinstance(each, dict) for kind in each
        )
        assert 0 in ends.values() and set(ends.values()) <= {0, 2}, f"they exited {ends}"
        assert bool(kinds["lock"]) == (ends["lock"] == 0), "the lock was lost"
        is_compressed = settled["SKILL.md"] == self.new["SKILL.md"]
        assert is_compressed == bool(kinds["absorbed"]) == (ends["compress"] == 0), "the compression was lost"
        return "one told to run again" if 2 in ends.values() else "both done"

    def old_or_new(self) -> str:
        settled = self.settle()
        assert settled in (self.old, self.new), "one file is old and the other new"
        return "both old" if settled == self.old else "both new"


def spread(steps: int, runs: int) -> list[int]:
    """Every step if there are enough runs, and otherwise evenly spaced ones."""
    return [at * steps // runs for at in range(runs)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.faults", description=__doc__)
    parser.add_argument("--runs", type=int, default=400, help="in all; half of them are plain kills (default: 400)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[name]
    outcomes: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory(prefix="skillzip-git-faults-") as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        trial, share = Trial(Path(scratch), random.Random(options.seed)), options.runs // 6
        others = (trial.killed_then_edited, trial.out_of_space, trial.two_at_once)
        for fault, runs in {trial.killed: options.runs - 3 * share, **dict.fromkeys(others, share)}.items():
            for step in spread(trial.steps, runs):
                trial.reset()
                try:
                    outcome = fault(step)
                except AssertionError as error:
                    outcome = f"FAULT at step {step}: {error}"
                outcomes[fault.__name__.replace("_", " "), outcome] += 1
    for (fault, outcome), runs in outcomes.items():
        print(f"{runs:5}  {fault}: {outcome}")
    faults = sum(runs for (_, outcome), runs in outcomes.items() if outcome.startswith("FAULT"))
    print(f"{outcomes.total()} runs, {faults} faults. A write has {trial.steps} steps.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
