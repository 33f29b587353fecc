"""Input past the limits, and other bad input: exit 2, the cause, and nothing written."""

import os
import subprocess
import sys

import pytest

from skillzip_git.repo import git
from tests.repo.sandbox import REPEAT, RULE, SIDECAR, SKILL, TEXT

resource = pytest.importorskip("resource")

OTHER = "skills/other/SKILL.md"
ON_MANY = ["hook", "check", "diff HEAD", "init", "accept -m x", "restore", "compress", "repack", "split skills"]
ON_ONE = [f"update {SKILL}", f"inspect {SKILL}", f"lock {SKILL} 8", f"unlock {SKILL} --all", f"log {SKILL}"]
AUDIT = f"audit {SKILL} {SKILL}"


def refusal(line):
    """What the command says when it has 400 MB and 10 seconds of processor time."""

    def cap():
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    words = [sys.executable, "-m", "skillzip_git", *line.split()]
    done = subprocess.run(words, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 2, (line, done.stderr)
    assert "this is a bug" not in done.stderr
    return done.stderr


def test_hundreds_of_megabytes_are_not_loaded(repo):
    os.truncate(SKILL, 300_000_000)
    repo.git("-c", "core.compression=1", "add", "--all")
    for line in "hook", "restore", "check", "compress", AUDIT:
        assert "more than 32,000,000 bytes" in refusal(line)


def test_too_many_characters(repo):
    repo.append("- Never skip `notes.md`.\n" * 1_000_000)
    repo.stage()
    for line in "hook", f"update {SKILL}", f"log {SKILL}", "split skills":
        assert "more than 4,000,000 characters" in refusal(line)


def test_a_linked_file_past_the_limit_is_named_and_can_be_excluded(repo):
    repo.append("- For details, read [the manual](manual.md).\n")
    repo.write("x" * 4_000_001, "skills/deploy/manual.md")
    assert "it links manual.md, which has more than" in repo.hook(status=2)
    repo.write("exclude = ['manual.md']", ".skillzip.toml")
    repo.hook()


@pytest.mark.parametrize(
    ("path", "piece", "times", "line", "cause"),
    [
        (SIDECAR, "[", 1_000_000, "hook", "nested too deeply"),
        (SIDECAR, " ", 33_000_000, "hook", "skillzip.json has more than 32,000,000 bytes"),
        (".skillzip.toml", "a = {", 10_000, "check", "more than 64 levels"),
        (".skillzip.toml", "a.", 100_000, "check", "more than 64 levels"),
        (".skillzip.toml", "# x\n", 1_000_000, "check", "more than 1,000,000 bytes"),
        ("edit.patch", "+x\n", 10_000_000, f"update {SKILL} --patch edit.patch", "edit.patch: it has more than"),
        ("edit.patch", "> ", 100_000, f"update {SKILL} --patch edit.patch", "in the patch, line 1 is nested"),
        (".pre-commit-config.yaml", "[", 1_000, "init --hook --repo x --rev y", "left alone"),
    ],
)
def test_other_files_past_a_limit(repo, path, piece, times, line, cause):
    repo.write(piece * times, path)
    repo.stage()
    assert cause in refusal(line)
    assert repo.read() == TEXT


@pytest.mark.parametrize("path", [SKILL, SIDECAR])
def test_the_repair_of_an_oversized_file_can_be_committed(repo, monkeypatch, path):
    monkeypatch.setattr(git, "MAX_BYTES", 10_000)
    before = repo.read(path)
    repo.append("\n" * 10_000, path)
    repo.commit()
    repo.write(before, path)
    repo.hook()


def test_an_oversized_sidecar_at_head_hides_no_loss(repo, monkeypatch):
    monkeypatch.setattr(git, "MAX_BYTES", 10_000)
    before = repo.read(SIDECAR)
    repo.append("\n" * 10_000, SIDECAR)
    repo.commit()
    repo.write(before, SIDECAR)
    repo.remove(RULE)
    assert RULE[2:-1] in repo.hook(status=1)


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (SKILL, TEXT.encode() + b"caf\xe9", "not UTF-8"),
        (SKILL, "x" * 4_000_001, "more than 4,000,000 characters"),
        (".skillzip.toml", "budgt = 1", "`budgt` is not a setting"),
        (".skillzip.toml", "budget = " + "1" * 5_000, "not valid TOML"),
    ],
    ids=["encoding", "length", "unknown setting", "endless number"],
)
def test_every_command_refuses_bad_input(repo, path, content, cause):
    repo.write(content, path)
    repo.stage()
    before = repo.files()
    for line in [*ON_MANY, *ON_ONE, AUDIT if path == SKILL else "resolve"]:
        assert cause in repo.run(*line.split(), status=2), line
    assert repo.files() == before


def test_an_unreadable_sidecar(repo):
    repo.append(REPEAT)
    (repo.root / SIDECAR).unlink()
    (repo.root / SIDECAR).symlink_to("skillzip.json")
    for line in [*ON_MANY[1:], *ON_ONE]:
        assert "cannot be read" in repo.run(*line.split(), status=2), line
    assert repo.read() == TEXT + REPEAT


@pytest.mark.parametrize("line", ["check --base", "accept -m x --base", "restore --base", "diff", "diff HEAD"])
def test_an_unknown_revision(repo, line):
    assert "'nowhere' is not a commit" in repo.run(*line.split(), "nowhere", status=2)


def test_no_repository(folder):
    folder.write(TEXT)
    assert "not in a git repository" in folder.run("log", SKILL, status=2)


@pytest.mark.parametrize("line", ON_MANY)
def test_other_skills_are_still_processed(repo, line):
    repo.write(TEXT, OTHER)
    repo.commit()
    repo.write(TEXT.replace(RULE, "") + REPEAT, OTHER)
    repo.write(b"\xff")
    repo.stage()
    data = repo.data(*line.split(), status=2)
    assert [error["path"] for error in data.pop("errors")] == [SKILL]
    assert OTHER in str(data)
