"""Which commits and settings the gate uses, through the steps of action.yml."""

import base64
import json
import os
import re
import shlex

import pytest

from tests.github.runner import Event
from tests.github.server import TOKEN
from tests.repo.sandbox import NEW_RULE, RULE, SECOND_RULE, SKILL, TEXT

NOTHING = "0" * 40


def commit_on_main(repo, text, path):
    repo.git("switch", "--quiet", "main")
    repo.write(text, path)
    repo.commit()
    repo.git("switch", "--quiet", "topic")


@pytest.mark.parametrize("way_on", ["restore", "accept"])
def test_a_loss_fails_on_its_line_and_the_printed_commands_mend_it(runner, repo, github, way_on):
    repo.remove(RULE)
    repo.commit()
    result = runner.run(runner.pull_request(), status=1)
    assert result.annotations("error")[0].startswith(f"::error file={SKILL},line=8,title=Removed rule")
    assert result.outputs["losses"] == "1"
    repo.run(*shlex.split(re.search(f"^skillzip-git ({way_on} .*)", github.comments[0]["body"], re.M)[1]))
    repo.commit()
    runner.run(runner.pull_request())
    assert ("Reason: REASON" if way_on == "accept" else "No skill changed") in github.comments[0]["body"]


@pytest.mark.parametrize(
    ("name", "depth", "filler", "fetches"),
    [
        ("pull_request", 2, 0, 1),
        ("pull_request", 1, 70, 3),
        ("pull_request", 0, 0, 0),
        ("pull_request_target", 1, 0, 2),
    ],
)
def test_commits_that_each_passed_the_hook_pass(runner, repo, name, depth, filler, fetches):
    repo.write(TEXT.replace("a rollback plan", "a written rollback plan"))
    repo.hook()
    repo.commit()
    for number in range(filler):
        repo.git("commit", "--quiet", "--allow-empty", "-m", f"Step {number}")
    repo.remove("- Never deploy without a written rollback plan.\n")
    repo.run("accept", "-m", "Rollbacks are automatic")
    repo.hook()
    repo.commit()
    commit_on_main(repo, "Hello", "README.md")
    event = runner.pull_request(name)
    result = runner.run(event, checkout=runner.check_out(event, depth))
    assert result.summary.startswith("### ⚠️ 1 loss accepted")
    assert "Rollbacks are automatic" in result.summary
    assert result.fetches == fetches


def test_a_loss_beyond_the_shallow_boundary_is_not_vouched_for(runner, repo):
    repo.remove(RULE)
    repo.commit()
    repo.append(NEW_RULE)
    repo.commit()
    event = runner.pull_request()
    checkout = runner.check_out(event, depth=2)
    checkout.git("remote", "remove", "origin")
    assert "fetch-depth" in runner.run(event, status=1, checkout=checkout).summary
    assert "fetch-depth" not in runner.run(event, status=1).summary


def test_a_base_that_cannot_be_fetched_names_fetch_depth(runner, repo, github):
    repo.append(NEW_RULE)
    repo.commit()
    event = runner.pull_request()
    checkout = runner.check_out(event)
    checkout.git("remote", "set-url", "origin", f"{github.url}/octo/skills.git")
    checkout.git("config", f"http.{github.url}/.extraheader", "Authorization: Basic left-by-checkout")
    result = runner.run(event, status=2, checkout=checkout)
    assert "fetch-depth" in result.annotations("error")[0]
    basic = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
    assert github.git_credentials == [[f"Basic {basic}"]]
    assert basic not in result.log + checkout.read(".git/config")


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_what_the_base_did_meanwhile_is_not_the_pull_requests(runner, repo, name):
    commit_on_main(repo, TEXT.replace(RULE, ""), SKILL)
    repo.write(TEXT, "other/SKILL.md")
    repo.commit()
    result = runner.run(runner.pull_request(name, base="main~1" if name == "pull_request" else "main"))
    assert "`other/SKILL.md` (new)" in result.summary
    assert SKILL not in result.summary


def test_a_checkout_of_the_branch_itself_works_too(runner, repo):
    repo.remove(RULE)
    repo.commit()
    event = runner.pull_request()
    checkout = runner.check_out(Event("", {}, runner.sha(), ""))
    assert runner.run(event, status=1, checkout=checkout).outputs["losses"] == "1"


def test_a_forks_files_are_never_checked_out(runner, repo, github):
    repo.remove(RULE)
    repo.write("print('hello')", "setup.py")
    repo.commit()
    event = runner.pull_request("pull_request_target", fork=True)
    checkout = runner.check_out(event)
    before = checkout.files()
    runner.run(event, status=1, checkout=checkout)
    assert "1 requirement lost" in github.comments[0]["body"]
    assert checkout.files() == before


@pytest.mark.parametrize(
    ("settings", "said"),
    [("block = []", "edits the settings (`block`)"), ('exclude = ["*"]', "(`exclude`)"), ("x = 1", "breaks the")],
)
def test_settings_come_from_the_base(runner, repo, github, settings, said):
    repo.remove(RULE)
    repo.write(settings, ".skillzip.toml")
    repo.commit()
    runner.run(runner.pull_request(), status=1)
    assert said in github.comments[0]["body"]


def test_an_old_fork_does_not_keep_old_settings(runner, repo):
    commit_on_main(repo, "block = []", ".skillzip.toml")
    repo.git("merge", "--quiet", "main")
    commit_on_main(repo, "", ".skillzip.toml")
    repo.remove(RULE)
    repo.commit()
    assert "settings" not in runner.run(runner.pull_request("pull_request_target"), status=1).summary


def test_broken_settings_can_be_repaired(runner, repo):
    commit_on_main(repo, "x = 1", ".skillzip.toml")
    repo.git("merge", "--quiet", "main")
    repo.write("", ".skillzip.toml")
    repo.commit()
    assert "the defaults were used" in runner.run(runner.pull_request()).summary


def test_added_renamed_and_deleted_skills(runner, repo):
    commit_on_main(repo, "## Style\n\n- Always answer in French.\n", "old/SKILL.md")
    repo.git("merge", "--quiet", "main")
    repo.git("rm", "-r", "--quiet", "old")
    repo.git("mv", "skills/deploy", "skills/ship")
    repo.write("1. Sort the inbox by age.\n2. Archive what is answered.\n", "new/SKILL.md")
    repo.commit()
    summary = runner.run(runner.pull_request()).summary
    for part in "1 skill deleted", "`old/SKILL.md` (**deleted**)", "`new/SKILL.md` (new)", f"renamed from `{SKILL}`":
        assert part in summary


def test_an_unreadable_skill_is_named_and_the_others_are_checked(runner, repo):
    repo.remove(RULE)
    repo.write(b"caf\xe9", "latin/SKILL.md")
    repo.commit()
    assert "1 requirement lost, 1 file not checked" in runner.run(runner.pull_request(), status=2).summary


@pytest.mark.parametrize("kind", ["push", "new branch", "merge_group", "workflow_dispatch"])
def test_other_events_get_the_gate_and_no_comment(runner, repo, github, kind):
    for rule in RULE, SECOND_RULE:
        repo.remove(rule)
        repo.commit()
    event = runner.push(NOTHING if kind == "new branch" else runner.sha("main"))
    if kind in ("merge_group", "workflow_dispatch"):
        group = {"base_sha": runner.sha("main"), "head_sha": event.sha}
        event = Event(kind, {"merge_group": group}, event.sha, event.ref)
    assert runner.run(event, status=1).outputs["losses"] == "2"
    assert github.requests == []


def test_a_first_push_adds_every_skill(on_main):
    assert f"`{SKILL}` (new)" in on_main.run(on_main.push(NOTHING)).summary


def test_a_forced_push_that_drops_a_commit_from_main_is_a_loss(on_main, repo):
    repo.append(NEW_RULE)
    repo.commit()
    before = on_main.push(NOTHING).sha
    repo.git("reset", "--quiet", "--hard", "HEAD~1")
    repo.append("- Sign the image.\n")
    repo.commit()
    assert "Page the duty engineer" in on_main.run(on_main.push(before, forced=True), status=1).summary


def test_a_rebased_branch_does_not_answer_for_main(runner, repo):
    repo.write("Hello", "README.md")
    repo.commit()
    before = runner.push(NOTHING).sha
    commit_on_main(repo, TEXT.replace(RULE, ""), SKILL)
    repo.git("rebase", "--quiet", "main")
    assert "No skill changed" in runner.run(runner.push(before, forced=True)).summary


@pytest.mark.parametrize(
    ("name", "inputs", "said"),
    [
        ("schedule", {"paths": "skils"}, "'skils' is in neither"),
        ("schedule", {"paths": "../skills"}, "is in neither"),
        ("schedule", {"mode": "pack"}, "'pack' is not one of"),
        ("schedule", {"fail": "maybe"}, "'maybe' is not a valid boolean"),
        ("schedule", {"token": "one\ntwo"}, "line break"),
        ("schedule", {"mode": "repack", "model": "handoff"}, "no coding agent"),
        ("issue_comment", {}, "names no change to check"),
        ("pull_request", {}, "has no `pull_request.base.sha`"),
        ("pull_request", {"mode": "repack"}, "starts from a branch"),
    ],
)
def test_bad_input_is_named(on_main, name, inputs, said):
    assert said in on_main.run(on_main.on_main(name), status=2, **inputs).log


def test_outside_a_workflow_it_points_to_check(repo, monkeypatch):
    monkeypatch.delenv("GITHUB_EVENT_NAME", raising=False)
    assert "skillzip-git check --base" in repo.run("action", status=2)


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_a_loss_in_a_linked_file_is_marked_there(runner, repo, name):
    linked = "skills/deploy/references/backup.md"
    commit_on_main(repo, f"# Backups\n\n- Encrypt the archive.\n{NEW_RULE}", linked)
    commit_on_main(repo, f"{TEXT}- Before a backup, read [the guide](references/backup.md).\n", SKILL)
    repo.git("merge", "--quiet", "main")
    repo.remove(NEW_RULE, linked)
    repo.commit()
    result = runner.run(runner.pull_request(name), status=1)
    assert result.annotations("error")[0].startswith(f"::error file={linked},line=4,")
    assert "was line 4 of `references/backup.md`" in result.summary


def test_json_is_alone_on_standard_output(repo, tmp_path, monkeypatch):
    repo.remove(RULE)
    repo.commit()
    before, after = repo.git("rev-parse", "HEAD^", "HEAD").split()
    (tmp_path / "event").write_text(json.dumps({"before": before, "after": after}))
    for name in [name for name in os.environ if name.startswith(("GITHUB_", "SKILLZIP_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_EVENT_NAME", "push")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event"))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    data = repo.data("action", status=1)
    assert (data["ok"], data["errors"], [each["kind"] for each in data["findings"]]) == (False, [], ["removed"])


def test_a_folder_of_links_stands_for_its_skills(runner, repo):
    (repo.root / "linked").mkdir()
    (repo.root / "linked/deploy").symlink_to("../skills/deploy")
    repo.remove(RULE)
    repo.commit()
    assert "1 requirement lost" in runner.run(runner.pull_request(), status=1, paths="linked").summary
