"""The commands that need no git: init, compress, update, audit and check."""

import os

import pytest

from skillzip_git.cli.main import COMMANDS
from skillzip_git.repo import batch
from tests.repo.sandbox import NARROWER, NEW_RULE, REPEAT, RULE, SIDECAR, SKILL, TEXT

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
OTHER = "skills/other/SKILL.md"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_a_format(folder, name):
    assert "--format [text|json" in folder.run(name, "--help")


@pytest.mark.parametrize(
    "words", [["hook"], ["accept", "-m", "x"], ["restore"], ["diff", "x"], ["check", "--base", "x"]]
)
def test_commands_that_need_git_say_so(folder, words):
    assert "not in a git repository" in folder.run(*words, status=2)


def test_init_leaves_the_text_and_keeps_the_memory(repo):
    repo.write(TEXT.replace(RULE, "") + REPEAT)
    repo.run("accept", "-m", "Kept reason")
    assert repo.data("init")["written"] == [SIDECAR]
    assert repo.read() == TEXT.replace(RULE, "") + REPEAT
    assert "Kept reason" in repo.read(SIDECAR)
    assert repo.data("init")["written"] == []


def test_init_sums_up_many_sidecars_and_names_ignored_ones(unborn):
    for number in range(6):
        unborn.write(TEXT, f"s{number}/SKILL.md")
    unborn.write("*.json\n", ".gitignore")
    said = unborn.run("init")
    assert "Wrote 6 sidecars" in said
    assert "git add --force s0/skillzip.json" in said


def test_init_hook_needs_a_whole_source_before_it_writes(unborn):
    unborn.write(TEXT)
    assert "--rev" in unborn.run("init", "--hook", "--repo", "../source", status=2)
    assert list(unborn.files()) == [SKILL]
    unborn.run("init", "--hook", "--repo", "../source", "--rev", "v1")
    assert "rev: v1" in unborn.read(".pre-commit-config.yaml")


@pytest.mark.parametrize("words", [["init"], ["compress"], ["check"], ["update", SKILL]])
def test_a_damaged_sidecar_is_never_overwritten(repo, words):
    repo.append(REPEAT)
    repo.write(repo.read(SIDECAR).replace('"rules"', '"rulez"'), SIDECAR)
    before = repo.files()
    assert f"{SIDECAR} is damaged" in repo.run(*words, status=2)
    assert repo.files() == before


@pytest.mark.parametrize("threshold", [0, 10**9], ids=["parallel", "serial"])
def test_compress_goes_on_past_bad_files(folder, monkeypatch, threshold):
    monkeypatch.setattr(batch, "_PARALLEL_FROM", threshold)
    folder.write(TEXT + REPEAT)
    folder.write(TEXT, OTHER)
    folder.write(b"\xff", "skills/bad/SKILL.md")
    folder.write("x = 1\nx = 1\n", "script.py")
    data = folder.data("compress", "skills", "script.py", "missing", status=2)
    assert {error["path"] for error in data["errors"]} == {"skills/bad/SKILL.md", "script.py", "missing"}
    assert [each["written"] for each in data["skills"]] == [[SKILL, SIDECAR], []]
    assert folder.read() == TEXT


def test_compress_keeps_the_form_of_the_file(folder):
    folder.write("\ufeff" + (TEXT + REPEAT).replace("\n", "\r\n"))
    folder.run("compress")
    assert folder.read() == "\ufeff" + TEXT.replace("\n", "\r\n")


def test_compress_diff_and_output_leave_the_skill_alone(unborn):
    unborn.write(TEXT + REPEAT)
    preview = unborn.run("compress", "--diff")
    assert list(unborn.files()) == [SKILL]
    unborn.run("compress", SKILL, "--output", "short.md")
    assert (unborn.read(), unborn.read("short.md")) == (TEXT + REPEAT, TEXT)
    unborn.write(preview, "preview.patch")
    unborn.git("apply", "preview.patch")
    assert unborn.read() == TEXT


def test_compress_skips_generated_excluded_and_ignored_skills(unborn):
    unborn.write("generated = ['deploy']\nexclude = ['other']", ".skillzip.toml")
    unborn.write("private\n", ".gitignore")
    for path in SKILL, OTHER, "private/a/SKILL.md":
        unborn.write(TEXT + REPEAT, path)
    before = unborn.files()
    unborn.run("compress")
    assert unborn.files() == before
    unborn.run("compress", "private")
    assert unborn.read("private/a/SKILL.md") == TEXT


@posix_only
def test_a_link_is_not_followed_out_of_the_repository(unborn, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text(TEXT + REPEAT)
    (unborn.root / "SKILL.md").symlink_to(outside)
    unborn.write(TEXT + REPEAT)
    (unborn.root / SIDECAR).symlink_to(tmp_path / "planted.json")
    assert "outside" in unborn.run("compress", status=2)
    assert outside.read_text() == TEXT + REPEAT
    assert not (tmp_path / "planted.json").exists()


def test_paths_are_printed_from_the_current_folder(repo, monkeypatch):
    repo.remove(RULE)
    monkeypatch.chdir("skills")
    assert "skillzip-git restore deploy/SKILL.md" in repo.run("check", status=1)


def test_update_takes_a_fragment(folder):
    folder.write(TEXT)
    folder.run("update", SKILL, "--patch", "-", input=NARROWER + NEW_RULE)
    assert NEW_RULE in folder.read()
    assert "On weekends" not in folder.read()
    assert "On weekends" in folder.read(SIDECAR)


def test_update_refuses_a_patch_that_loses_a_rule(repo):
    repo.remove(RULE)
    patch = repo.git("diff")
    repo.write(TEXT)
    said = repo.run("update", SKILL, "--patch", "-", input=patch, status=1)
    assert "Nothing was written" in said
    assert "skillzip-git accept" not in said
    assert repo.read() == TEXT


@pytest.mark.parametrize("where", ["folder", "repo"])
def test_update_compares_the_file_with_its_baseline(request, where):
    place = request.getfixturevalue(where)
    place.write(TEXT)
    place.run("init")
    place.append(REPEAT + NEW_RULE)
    place.run("update", SKILL)
    assert place.read() == TEXT + NEW_RULE
    place.remove(RULE)
    before = place.files()
    place.run("update", SKILL, status=1)
    assert place.files() == before


@pytest.mark.parametrize(
    ("new", "status"), [(TEXT + NEW_RULE, 0), (TEXT.replace(RULE, ""), 1), (b"\xff", 2), (">" * 99, 2)]
)
def test_audit(folder, new, status):
    folder.write(TEXT, "old.md")
    folder.write(new, "new.md")
    said = folder.run("audit", "old.md", "new.md", status=status)
    assert "new.md" in said
    assert "skillzip-git accept" not in said


def test_check_outside_git_has_no_baseline(folder):
    folder.write(TEXT)
    folder.run("init")
    folder.remove(RULE)
    assert [skill["status"] for skill in folder.data("check")["skills"]] == ["unchanged"]


def test_init_hook_gives_pre_commit_a_source_that_it_can_clone(repo):
    assert "folder on this machine" not in repo.run("init", "--hook", "--repo", "owner/tool", "--rev", "v1")
    assert "repo: https://github.com/owner/tool\n" in repo.read(".pre-commit-config.yaml")
    assert "folder on this machine" in repo.run("init", "--hook", "--repo", str(repo.root), "--rev", "v1")


def test_outside_git_a_patch_does_not_bury_an_earlier_loss(folder):
    folder.write(TEXT)
    folder.run("init")
    folder.remove(RULE)
    assert "lost text before" in folder.run("update", SKILL, "--patch", "-", input=NEW_RULE)
    folder.run("update", SKILL, status=1)


def test_output_does_not_overwrite_another_skills_locked_text(repo):
    repo.run("lock", SKILL, "rollback plan")
    repo.write(NEW_RULE, "other.md")
    assert "locked text" in repo.run("compress", "other.md", "--output", SKILL, status=2)
    assert repo.read() == TEXT


@pytest.mark.parametrize("words", [["inspect", "nope"], ["audit", "nope", SKILL], ["diff", "nope"]])
def test_an_error_that_ends_the_command_is_json_too(repo, words):
    data = repo.data(*words, status=2)
    assert not data["ok"] and "nope" in data["errors"][0]["message"]
