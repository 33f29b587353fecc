"""A user's repository with the hook installed through pre-commit."""

import shlex
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

SKILL = "skills/release/SKILL.md"
SIDECAR = "skills/release/skillzip.json"
OTHER_SKILL = "skills/triage/SKILL.md"
NOTES = "notes.txt"

RULE = "- Never publish from a branch other than main.\n"
REPEAT = "- Never force-push a release tag.\n"
NEW_RULE = "- Sign the wheel with the project key.\n"


@dataclass(frozen=True)
class Project:
    root: Path
    variables: dict[str, str]

    def run(self, program, *words, status=0):
        done = subprocess.run(
            [shutil.which(program, path=self.variables["PATH"]), *words],
            cwd=self.root,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        said = done.stdout.decode(errors="replace")
        assert done.returncode == status, said
        assert "Traceback" not in said, said
        return said

    def git(self, *words, status=0):
        return self.run("git", *words, status=status)

    def at(self, root):
        return replace(self, root=root)

    def read(self, path=SKILL):
        return (self.root / path).read_bytes().decode()

    def write(self, text, path=SKILL):
        (self.root / path).write_bytes(text.encode())

    def append(self, text, path=SKILL):
        self.write(self.read(path) + text, path)

    def edit(self, old, new, path=SKILL):
        assert self.read(path).count(old) == 1
        self.write(self.read(path).replace(old, new), path)

    def committed(self, path=SKILL):
        return self.git("show", f"HEAD:{path}")

    def files(self):
        """The bytes of everything in the working tree."""
        paths = [*self.root.glob("skills/**/*"), *self.root.glob("*.txt")]
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def _commit(self, words, status):
        """Commit, and return what was said and which files the hook changed."""
        before = self.files()
        said = self.git("commit", "-m", "Change", *words, status=status)
        after = self.files()
        return said, {path for path in before | after if before.get(path) != after.get(path)}

    def passes(self, *words):
        said, written = self._commit(words, 0)
        assert "Passed" in said, said
        assert not written

    def fails(self, *words):
        """The commit is refused, and nothing in the working tree or the index changes."""
        index = self.git("ls-files", "--stage")
        said, written = self._commit(words, 1)
        assert "Failed" in said, said
        assert not written
        assert self.git("ls-files", "--stage") == index
        return said

    def is_blocked(self, *words, quoting=RULE):
        said = self.fails(*words)
        assert quoting.strip("- \r\n") in said
        assert "skillzip-git restore" in said
        assert "skillzip-git accept" in said
        return said

    def is_absorbed(self, *words):
        """The commit is refused, the skill and its sidecar alone are rewritten, and nothing is staged."""
        index = self.git("ls-files", "--stage")
        said, written = self._commit(words, 1)
        assert written == {SKILL, SIDECAR}, said
        assert self.read().count(REPEAT.strip()) == 1
        assert self.git("ls-files", "--stage") == index
        return said

    def follow(self, said, opening):
        """Run the printed command that starts with these words, as a user who copies it would."""
        line = next(line[line.index(opening) :] for line in said.splitlines() if opening in line)
        return self.run(*shlex.split(line))
