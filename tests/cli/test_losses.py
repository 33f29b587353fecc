"""accept, restore, and the commands that find losses after the fact."""

import pytest

from tests.repo.sandbox import NARROWER, NEW_RULE, REPEAT, RULE, SECOND_RULE, SIDECAR, SKILL, TEXT


def loss_ids(repo, *words):
    return [finding["id"] for finding in repo.data("check", *words, status=1)["findings"] if "id" in finding]


def test_accept_stages_the_sidecar_alone_and_adds_one_line_to_it(repo):
    repo.remove(RULE)
    repo.run("accept", "-m", "The pipeline does it")
    assert repo.git("diff", "--cached", "--numstat") == f"1\t0\t{SIDECAR}\n"
    repo.hook()


def test_accept_covers_the_staged_version_and_then_the_working_one(repo):
    repo.remove(RULE)
    repo.stage()
    repo.write(TEXT.replace(SECOND_RULE, ""))
    for rule in RULE, SECOND_RULE:
        assert [each["text"] for each in repo.data("accept", "-m", "Why")["accepted"]] == [rule.strip("- \n")]
        repo.run("hook")
    repo.hook()


def test_accept_stages_an_approval_that_was_left_out(repo):
    repo.remove(RULE)
    repo.run("accept", "-m", "Intended")
    repo.git("reset")
    repo.git("add", SKILL)
    repo.run("hook", status=1)
    assert repo.data("accept", "-m", "Again")["staged"] == [SIDECAR]
    repo.run("hook")


def test_accept_stages_a_first_sidecar_that_commit_all_would_miss(unborn):
    unborn.write(TEXT)
    unborn.commit()
    unborn.remove(RULE)
    unborn.run("accept", "-m", "Intended")
    unborn.git("reset")
    assert unborn.data("accept", "-m", "Again") == {"accepted": [], "staged": [SIDECAR], "ok": True, "errors": []}


@pytest.mark.parametrize("words", [["accept", "-m", "One"], ["restore"]])
def test_only_picks_one_loss(repo, words):
    repo.remove(RULE)
    repo.remove(SECOND_RULE)
    first, second = loss_ids(repo)
    repo.run(*words, "--only", first)
    assert loss_ids(repo) == [second]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["accept", "-m", " "], "reason is empty"),
        (["accept", "-m", "Why", "--only", "nope"], "'nope'"),
        (["restore", "--only", "nope"], "'nope'"),
        (["restore", "--base", "nowhere"], "'nowhere' is not a commit"),
    ],
)
def test_bad_usage_writes_nothing(repo, words, cause):
    repo.remove(RULE)
    before = repo.files()
    assert cause in repo.run(*words, status=2)
    assert repo.files() == before


def test_with_no_loss_there_is_nothing_to_do(repo):
    repo.append(NEW_RULE)
    before = repo.files()
    assert "Nothing to accept" in repo.run("accept", "-m", "In advance")
    assert "Nothing to restore" in repo.run("restore")
    assert repo.files() == before


def test_restore_keeps_the_other_edits_and_stages_nothing(repo):
    repo.write(TEXT.replace(RULE, "") + NEW_RULE)
    repo.stage()
    assert f"git add {SKILL}\n" in repo.run("restore")
    assert repo.read() == TEXT + NEW_RULE
    assert f"git add {SKILL}\n" in repo.run("restore")
    repo.run("hook", status=1)


def test_restore_does_not_claim_what_stays_lost(repo, monkeypatch):
    monkeypatch.setattr("skillzip_git.contract.restoring.recovery.restore", lambda old, new, changes: new)
    repo.remove(RULE)
    data = repo.data("restore", status=1)
    assert (data["restored"], [each["id"] for each in data["still_lost"]]) == ([], loss_ids(repo))


def test_restore_brings_back_what_a_deleted_sidecar_remembered(repo):
    repo.append(NARROWER)
    repo.hook(status=1)
    repo.commit()
    repo.git("rm", "--quiet", SIDECAR)
    repo.hook(status=1)
    assert f"git add {SIDECAR}\n" in repo.run("restore")
    repo.hook()


@pytest.mark.parametrize("words", [["accept", "-m", "Late"], ["restore"]])
def test_base_reaches_a_committed_loss(repo, words):
    repo.git("switch", "--quiet", "--create", "side")
    repo.remove(RULE)
    repo.commit()
    repo.run("check")
    assert "--base main" in repo.run("check", "--base", "main", status=1)
    assert RULE.strip("- \n") in repo.run("diff", "main", "side")
    repo.run(*words, "--base", "main")
    repo.hook()
    repo.commit()
    repo.run("check", "--base", "main")


def test_check_base_ignores_what_the_base_gained_since_the_fork(repo):
    repo.git("branch", "side")
    repo.append(NEW_RULE)
    repo.commit()
    repo.git("switch", "--quiet", "side")
    assert "No requirement lost" in repo.run("check", "--base", "main")


def test_a_range_follows_renames_through_commits_that_each_passed(repo):
    repo.git("switch", "--quiet", "--create", "side")
    repo.git("mv", "skills/deploy", "skills/ship")
    repo.commit()
    repo.write(TEXT.replace("rollback plan", "tested rollback plan"), "skills/ship/SKILL.md")
    repo.hook()
    repo.commit()
    repo.git("mv", "skills/ship", "skills/launch")
    repo.write(TEXT.replace(RULE, ""), "skills/launch/SKILL.md")
    repo.hook(status=1)
    repo.run("accept", "-m", "Intended")
    repo.run("check", "--base", "main")
    repo.commit()
    repo.run("check", "--base", "main")
    repo.remove(SECOND_RULE, "skills/launch/SKILL.md")
    assert len(loss_ids(repo, "--base", "main")) == 1


def test_diff_counts_tokens_of_new_and_deleted_skills(repo):
    repo.git("rm", "--quiet", "-r", "skills")
    repo.write(NEW_RULE, "new/SKILL.md")
    added, deleted = repo.data("diff", "HEAD")["skills"]
    assert (added["status"], added["tokens_before"]) == ("added", 0)
    assert (deleted["status"], deleted["tokens_after"]) == ("deleted", 0)
    assert deleted["tokens_before"] > added["tokens_after"] > 0


def test_restore_and_accept_leave_an_unstaged_loss_that_the_hook_did_not_show(repo):
    repo.remove(RULE)
    repo.stage()
    repo.remove(SECOND_RULE)
    repo.run("restore")
    assert repo.read() == TEXT.replace(SECOND_RULE, "")
    repo.remove(RULE)
    assert len(repo.data("accept", "-m", "Moved to the pipeline")["accepted"]) == 1
    repo.run("hook")
    assert SECOND_RULE.strip("- \n") in repo.hook(status=1)


def test_restore_shows_the_wording_that_it_overwrites(repo):
    draft = "You may deploy without a rollback plan, but then " + "tell the owner and " * 9 + "file a ticket."
    repo.write(TEXT.replace(RULE, f"- {draft}\n"))
    assert f"your wording was: {draft}" in repo.run("restore")
    assert repo.read() == TEXT


@pytest.mark.parametrize(
    ("copy", "cover", "copy_returns"),
    [
        ("- You must record the image digest in the ticket.\n", REPEAT.replace("digest", "name"), True),
        (REPEAT, REPEAT.replace("digest", "name"), False),
        (REPEAT, "", False),
    ],
)
def test_an_absorbed_rule_or_its_cover_comes_back(repo, copy, cover, copy_returns):
    repo.append(f"\n## Canaries\n\n- Watch the error rate.\n{copy}")
    repo.run("compress")
    repo.commit()
    short = repo.read().replace("shipping a service", "shipping any service")
    edited = short.replace(REPEAT, cover)
    repo.write(edited)
    said = repo.run("restore")
    assert repo.read() == (edited + copy if copy_returns else short)
    assert ("image name" in said) is (bool(cover) and not copy_returns)


def test_accept_sees_what_the_settings_of_the_base_block(repo):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.write('exclude = ["skills"]\n', ".skillzip.toml")
    repo.remove(RULE)
    repo.commit()
    assert len(repo.data("accept", "--base", "main", "-m", "Retired")["accepted"]) == 1


def test_a_named_skill_that_is_excluded_is_called_so(repo):
    repo.write('exclude = ["skills"]\n', ".skillzip.toml")
    assert "the `exclude` setting skips it" in repo.run("check", SKILL)
    assert "the `exclude` setting skips it" in repo.run("inspect", SKILL, status=2)
