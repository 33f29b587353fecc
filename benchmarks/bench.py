"""What a benchmark case is given, and what it hands back."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scripts.snapshot import publish_hook

SKILL = "skills/sample/SKILL.md"
NEW_RULE = "\n- Record the checksum of the nightly archive in the ledger.\n"


@dataclass(frozen=True)
class Process:
    """A command to time from start to exit."""

    words: Sequence[str]
    folder: Path
    # Any other exit status means that something else was timed, and stops the case.
    statuses: tuple[int, ...] = (0,)
    # Runs before each timing, off the clock.
    prepare: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Comparison:
    """One row of the table: two processes, run alternately."""

    work: str
    ours: Process
    against: str
    other: Process
    # The highest ratio of our time to the other's that meets the target.
    target: float | None = None


@dataclass(frozen=True)
class Size:
    what: str
    megabytes: float
    target: float


def as_edited(text: str) -> str:
    """The text after an ordinary commit: one new rule."""
    return text + NEW_RULE


@dataclass
class Bench:
    corpus: Path
    scratch: Path
    skillsaw: str
    variables: dict[str, str]

    @cached_property
    def skills(self) -> list[Path]:
        """The corpus's skills, from the smallest up."""
        return sorted(self.corpus.rglob("SKILL.md"), key=lambda path: (path.stat().st_size, path))

    @cached_property
    def median(self) -> str:
        return self.skills[len(self.skills) // 2].read_text(encoding="utf-8")

    @cached_property
    def largest(self) -> str:
        return self.skills[-1].read_text(encoding="utf-8")

    @cached_property
    def hook_config(self) -> str:
        return publish_hook(self.scratch / "source", self.variables)

    def run(self, folder: Path, *words: str) -> None:
        program = shutil.which(words[0], path=self.variables["PATH"]) or words[0]
        done = subprocess.run([program, *words[1:]], cwd=folder, env=self.variables, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(words)} exited {done.returncode}: {(done.stdout + done.stderr)[-500:]}")

    def write(self, folder: Path, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())

    def repository(self, files: Mapping[str, str], adopt: Sequence[str] = ()) -> Path:
        """A new repository with these files committed, and with sidecars for the skills in `adopt`."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.write(folder, files)
        self.run(folder, "git", "init")
        if adopt:
            self.run(folder, "skillzip-git", "init", *adopt)
        self.run(folder, "git", "add", ".")
        self.run(folder, "git", "-c", "gc.auto=0", "commit", "--quiet", "-m", "Base")
        return folder

    def forget(self, folder: Path) -> None:
        """Delete the state that the product keeps outside the tracked tree."""
        for state in (folder / ".git").glob("skillzip*"):
            shutil.rmtree(state) if state.is_dir() else state.unlink()

    def stage(self, folder: Path, text: str) -> None:
        """Discard what a run left behind, and stage this text as the skill."""
        self.run(folder, "git", "reset", "--hard", "--quiet")
        self.run(folder, "git", "clean", "--force", "--quiet")
        self.forget(folder)
        self.write(folder, {SKILL: text})
        self.run(folder, "git", "add", SKILL)

    def ordinary_commit(self, text: str, others: Mapping[str, str] | None = None) -> Process:
        """The hook on one new rule in an adopted skill."""
        folder = self.repository({SKILL: text, **(others or {})}, adopt=[SKILL])
        self.stage(folder, as_edited(text))
        return Process(["skillzip-git", "hook", SKILL], folder)

    def lint(self, folder: Path) -> Process:
        return Process([self.skillsaw, "lint"], folder, statuses=(0, 1))
