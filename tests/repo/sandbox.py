"""A folder in which tests run real git, and the command in this process."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from skillzip_git.cli.main import main

SKILL = "skills/deploy/SKILL.md"
SIDECAR = "skills/deploy/skillzip.json"

RULE = "- Never deploy without a rollback plan.\n"
SECOND_RULE = "- Keep the staging database out of the backup.\n"
REPEAT = "- Always record the image digest in the ticket.\n"
NARROWER = "- On weekends, always record the image digest in the ticket.\n"
NEW_RULE = "- Page the duty engineer when a health probe fails.\n"
TEXT = (
    "---\nname: deploy\ndescription: Use when shipping a service.\n---\n\n## Rules\n\n"
    f"{RULE}- Use the smallest instance that fits.\n{REPEAT}{SECOND_RULE}- Write timestamps in UTC.\n"
)


@dataclass(frozen=True)
class Sandbox:
    root: Path

    def git(self, *words, status=0):
        done = subprocess.run(["git", *words], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done.stdout

    def run(self, *words, status=0, input=None):
        """Standard output and standard error, as a terminal would show them."""
        return self._invoke(words, status, input).output

    def data(self, *words, status=0):
        return json.loads(self._invoke([*words, "--format", "json"], status, None).stdout)

    def _invoke(self, words, status, input):
        result = CliRunner().invoke(main, words, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "this is a bug" not in result.output
        return result

    def read(self, path=SKILL):
        return (self.root / path).read_bytes().decode()

    def write(self, content, path=SKILL):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, text, path=SKILL):
        self.write(self.read(path) + text, path)

    def remove(self, text, path=SKILL):
        assert text in self.read(path)
        self.write(self.read(path).replace(text, "", 1), path)

    def stage(self):
        self.git("add", "--all")

    def commit(self):
        self.stage()
        self.git("commit", "--quiet", "-m", "Change")

    def hook(self, status=0):
        """Stage everything and run the hook."""
        self.stage()
        return self.run("hook", status=status)

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}
