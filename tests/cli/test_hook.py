import os
import subprocess
import sys
import time

import pytest

from tests.repo.sandbox import NARROWER, NEW_RULE, REPEAT, RULE, SIDECAR, SKILL, TEXT

OTHER = "skills/other/SKILL.md"


def test_an_ordinary_commit_is_silent_and_loads_no_heavy_library(repo):
    repo.write("exclude = ['vendor']", ".skillzip.toml")
    repo.append(NEW_RULE)
    repo.stage()
    before = repo.files()
    done = subprocess.run(
        [sys.executable, "-Ximporttime", "-m", "skillzip_git", "hook"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, repo.files()) == (0, "", before)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"pydantic", "jsonschema", "filelock", "tiktoken", "openai"}


def test_a_block_in_one_skill_stops_the_rewrite_of_another(repo):
    repo.write(TEXT, OTHER)
    repo.commit()
    repo.append(REPEAT, OTHER)
    repo.remove(RULE)
    before = repo.files()
    assert RULE.strip("- \n") in repo.hook(status=1)
    assert repo.files() == before


def test_a_rewrite_waits_until_skill_and_sidecar_are_staged(repo):
    repo.append(NARROWER + NEW_RULE)
    assert f"git add {SKILL} {SIDECAR}\n" in repo.hook(status=1)
    assert repo.read() == TEXT + NEW_RULE
    assert f"git add {SKILL} {SIDECAR}\n" in repo.run("hook", status=1)
    repo.git("add", SKILL)
    assert f"git add {SIDECAR}\n" in repo.run("hook", status=1)
    repo.git("restore", SIDECAR)
    assert f"git add {SIDECAR}\n" in repo.run("hook", status=1)
    repo.hook()
    assert "On weekends" in repo.git("show", f":{SIDECAR}")


def test_an_ignored_sidecar_is_added_by_force(unborn):
    unborn.write(TEXT)
    unborn.write("*.json\n", ".gitignore")
    unborn.commit()
    unborn.append(REPEAT + NEW_RULE)
    unborn.hook(status=1)
    assert f"git add --force {SIDECAR}\n" in unborn.hook(status=1)
    unborn.git("add", "--force", SIDECAR)
    unborn.hook()


@pytest.mark.parametrize("undo", ["restore", "git"])
def test_an_undone_rewrite_keeps_the_repetition(repo, undo):
    repo.append(REPEAT)
    before = repo.files()
    repo.hook(status=1)
    repo.run("restore") if undo == "restore" else repo.git("restore", ".")
    assert repo.files() == before
    repo.run("hook")
    repo.commit()
    repo.append(RULE)
    repo.hook(status=1)


def test_restore_keeps_edits_made_after_the_rewrite_and_frees_the_commit(repo):
    repo.append(REPEAT)
    repo.hook(status=1)
    repo.append(NEW_RULE)
    assert "edited after" in repo.run("restore", SKILL)
    assert repo.read() == TEXT + NEW_RULE
    repo.run("hook")


def test_an_abandoned_rewrite_does_not_haunt_later_commits(repo):
    repo.append(REPEAT)
    repo.hook(status=1)
    repo.git("reset", "--hard")
    assert "Nothing to restore" in repo.run("restore")
    repo.append(NEW_RULE)
    assert repo.hook() == ""


def test_a_skill_with_unstaged_edits_is_left_alone(repo):
    repo.append(REPEAT)
    repo.stage()
    repo.append(NEW_RULE)
    assert "unstaged edits" in repo.run("hook")
    assert repo.read() == TEXT + REPEAT + NEW_RULE


def test_edits_that_pre_commit_stashed_count_as_unstaged(unborn, tmp_path, monkeypatch):
    path = "yayın notu/SKILL.md"
    unborn.write(TEXT + REPEAT, path)
    unborn.stage()
    unborn.append(NEW_RULE, path)
    (tmp_path / f"patch{int(time.time())}-{os.getppid()}").write_text(unborn.git("diff"))
    unborn.git("restore", ".")
    monkeypatch.setenv("PRE_COMMIT", "1")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path))
    assert "unstaged edits" in unborn.run("hook")


@pytest.mark.parametrize("setting", ["rewrite = false", "generated = ['skills/**']"])
def test_settings_can_forbid_the_rewrite_but_the_gate_stays(repo, setting):
    repo.write(setting, ".skillzip.toml")
    repo.append(REPEAT)
    assert "not rewritten" in repo.hook()
    assert repo.read() == TEXT + REPEAT
    repo.remove(RULE)
    repo.hook(status=1)


@pytest.mark.parametrize("setting", ["block = ['reversed']", "exclude = ['deploy']"])
def test_settings_can_let_a_loss_through(repo, setting):
    repo.write(setting, ".skillzip.toml")
    repo.remove(RULE)
    assert repo.hook() == ""


@pytest.mark.parametrize(
    ("path", "bad", "cause"),
    [(SKILL, b"caf\xe9", "UTF-8"), (SKILL, b">" * 99 + b" x", "nested"), (SIDECAR, b"{", "damaged")],
)
def test_bad_input_fails_its_own_commit_only_and_can_be_repaired(repo, path, bad, cause):
    good = repo.read(path)
    repo.write(bad, path)
    said = repo.hook(status=2)
    assert path in said
    assert cause in said
    repo.commit()
    repo.write(TEXT, OTHER)
    repo.hook()
    repo.write(good, path)
    repo.hook()


def test_other_skills_are_still_judged_after_bad_input(repo):
    repo.write(b"\xff", OTHER)
    repo.remove(RULE)
    assert RULE.strip("- \n") in repo.hook(status=2)


def test_commands_are_printed_for_the_folder_where_git_was_run(repo, monkeypatch):
    repo.append(REPEAT)
    repo.stage()
    monkeypatch.setenv("GIT_PREFIX", "skills/")
    assert "git add deploy/SKILL.md" in repo.run("hook", status=1)


def test_a_merge_that_drops_their_rule_is_blocked_until_restored(repo):
    repo.git("switch", "--quiet", "--create", "side")
    repo.append(NEW_RULE)
    repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--no-ff", "--no-commit", "--strategy=ours", "side")
    assert NEW_RULE.strip("- \n") in repo.hook(status=1)
    repo.run("restore")
    assert repo.read() == TEXT + NEW_RULE
    repo.hook()


def test_json(repo):
    repo.append(REPEAT)
    repo.stage()
    data = repo.data("hook", status=1)
    assert not data["ok"]
    assert [(each["state"], each["to_stage"]) for each in data["rewrites"]] == [("rewritten", [SKILL, SIDECAR])]


def test_a_compressed_skill_is_not_committed_without_its_first_sidecar(unborn):
    unborn.write(TEXT + NARROWER)
    unborn.commit()
    unborn.run("compress")
    unborn.git("add", "--update")
    assert f"git add {SIDECAR}" in unborn.run("hook", status=1)
    unborn.hook()
