"""Make real commits through the hook in a scratch repository, then print the report.

One commit passes, one is absorbed and one is blocked. Any other outcome is a failure.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from environment import ROOT, install, scratch_variables

FIXTURES = ROOT / "fixtures"


class Scratch:
    """A repository whose commands are shown as they run."""

    def __init__(self, folder: Path, programs: Path) -> None:
        self.root = folder / "repository"
        self.variables = scratch_variables(programs, folder) | {"PYTHONUTF8": "1"}
        shutil.copytree(FIXTURES / "skills", self.root / "skills")

    def find(self, program: str) -> str | None:
        return shutil.which(program, path=self.variables["PATH"])

    def run(self, *words: str, status: int = 0, show: bool = True) -> str:
        done = subprocess.run(
            [self.find(words[0]) or sys.exit(f"The demo needs {words[0]} on PATH."), *words[1:]],
            cwd=self.root,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        if show or done.returncode != status:
            print(f"$ {shlex.join(words)}\n{textwrap.indent(done.stdout, '  ')}", end="", flush=True)
        expect(done.returncode == status, f"exit status {status}, not {done.returncode}")
        return done.stdout

    def stage(self, patch: str) -> None:
        path = FIXTURES / "commits" / patch
        self.run("git", "apply", "--index", str(path), show=False)
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(("+", "-")) and not line.startswith(("+++", "---")):
                print(f"  {line[0]} {line[1:]}")

    def unstaged(self) -> list[str]:
        return self.run("git", "ls-files", "--modified", "--others", show=False).splitlines()


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"The demo failed: expected {what}.")


def chapter(title: str) -> None:
    print(f"\n== {title}", flush=True)


def install_hook(repo: Scratch) -> None:
    """Hook up the installed command: through pre-commit where there is one, or else as git's own hook."""
    if repo.find("pre-commit"):
        manifest = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
        hooks = textwrap.indent(manifest.replace("language: python", "language: system"), "    ")
        config = f"repos:\n- repo: local\n  hooks:\n{hooks}"
        (repo.root / ".pre-commit-config.yaml").write_text(config, encoding="utf-8")
        repo.run("pre-commit", "install")
    else:
        hook = repo.root / ".git" / "hooks" / "pre-commit"
        hook.write_bytes(b"#!/bin/sh\nexec skillzip-git hook\n")
        hook.chmod(0o755)


def play(repo: Scratch) -> None:
    chapter("Adopt two skills")
    repo.run("git", "init", "--quiet", "--initial-branch=main", show=False)
    install_hook(repo)
    repo.run("skillzip-git", "init")
    repo.run("git", "add", ".", show=False)
    repo.run("git", "commit", "--quiet", "-m", "Adopt the skills")
    repo.run("git", "switch", "--quiet", "--create", "lessons", show=False)

    chapter("1. A new rule and an edited value: the commit passes")
    repo.stage("passes.patch")
    repo.run("git", "commit", "--quiet", "-m", "Ask for logs, and quote more of them")
    expect(not repo.unstaged(), "the hook to write nothing")

    chapter("2. A lesson that repeats a rule: the repeat is absorbed")
    repo.stage("absorbed.patch")
    skill = repo.root / "skills" / "release" / "SKILL.md"
    size = skill.stat().st_size
    repo.run("git", "commit", "--quiet", "-m", "Record the lessons of the last release", status=1)
    expect(skill.stat().st_size < size, "the hook to shorten the skill")
    repo.run("git", "add", *repo.unstaged())
    repo.run("git", "commit", "--quiet", "-m", "Record the lessons of the last release")

    chapter("3. A tidy-up that loses two requirements: the commit is blocked")
    repo.stage("blocked.patch")
    said = repo.run("git", "commit", "--quiet", "-m", "Tidy the release rules", status=1)
    expect("skillzip-git accept" in said and not repo.unstaged(), "the hook to name the losses and write nothing")

    chapter("The author means it, and says why")
    repo.run("skillzip-git", "accept", "-m", "The release job now enforces both")
    repo.run("git", "commit", "--quiet", "-m", "Tidy the release rules")

    chapter("The report on the branch")
    repo.run("skillzip-git", "check", "--base", "main", show=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", help="an installed skillzip-git to use; nothing is installed then")
    parser.add_argument("--format", choices=["text", "json", "markdown"], default="text", help="of the report")
    options = parser.parse_args()
    if options.command:
        command = shutil.which(options.command) or parser.error(f"{options.command} is not a command")
        programs = Path(command).absolute().parent
    else:
        programs = install("--editable", ".", "pre-commit")
    sys.stdout.reconfigure(errors="replace")
    with tempfile.TemporaryDirectory(prefix="skillzip-git-demo-") as folder:
        repo = Scratch(Path(folder), programs)
        play(repo)
        repo.run("skillzip-git", "diff", "main", "HEAD", "--format", options.format)


if __name__ == "__main__":
    main()
