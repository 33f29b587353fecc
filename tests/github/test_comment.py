"""The comment, through the steps of action.yml."""

from pathlib import Path

import pytest

from tests.github.server import ACTIONS_BOT, TOKEN
from tests.repo.sandbox import NEW_RULE, REPEAT, RULE, SKILL, TEXT

MARKER = "<!-- skillzip-git -->\n"


@pytest.fixture
def loss(runner, repo):
    repo.remove(RULE)
    repo.commit()
    return runner.pull_request()


def test_the_action_installs_itself_and_reports(runner, repo, github):
    repo.append(NEW_RULE + REPEAT)
    for module in "click", "pip", "venv", "skillzip_git":
        repo.write("raise SystemExit('a file of the checkout was run')", f"{module}.py")
    repo.commit()
    result = runner.run(runner.pull_request(), install=True)
    [comment] = github.comments
    assert comment["body"].startswith(f"{MARKER}### ✅ No requirement lost")
    assert "Page the duty engineer" in comment["body"]
    assert "compress` would still save 10 tokens" in comment["body"]
    assert f"| {result.outputs['tokens-before']} | {result.outputs['tokens-after']} | +21 " in comment["body"]
    assert result.outputs["losses"] == "0"
    report = Path(result.outputs["report"]).read_text(encoding="utf-8")
    assert report == result.summary == comment["body"].removeprefix(MARKER) + "\n"
    assert (len(github.requests), result.fetches) == (2, 1)
    assert not result.checkout.git("status", "--porcelain", "--ignored")


def test_one_comment_follows_the_pull_request(runner, repo, github, loss):
    runner.run(loss, status=1)
    runner.run(loss, status=1)
    assert github.writes == ["POST"]
    repo.write(TEXT)
    repo.commit()
    runner.run(runner.pull_request())
    [comment] = github.comments
    assert comment["body"].startswith(
        f"{MARKER}### ✅ No skill changed\n\n<sub>skillzip-git checked `{runner.sha()[:7]}`"
    )


def test_silence_when_no_skill_changed(runner, repo, github):
    repo.write("Hello", "README.md")
    repo.commit()
    assert runner.run(runner.pull_request()).outputs["tokens-before"] == "0"
    assert github.writes == []


@pytest.mark.parametrize("login", [ACTIONS_BOT, "release-app[bot]", "maintainer"])
def test_ours_is_found_past_other_bots_and_people_who_quote_the_marker(runner, github, loss, login):
    github.login = login
    github.add_comment("reviewer", f"{MARKER}I copied this.")
    github.add_comment("reviewer", f"> {MARKER}")
    github.add_comment("echo[bot]", f"{MARKER}So did I.")
    github.add_comment(ACTIONS_BOT, f"Another workflow quotes {MARKER}")
    for _ in range(210):
        github.add_comment(ACTIONS_BOT, "Coverage is 80%.")
    others = [comment["body"] for comment in github.comments]
    github.add_comment(login, f"{MARKER}Outdated")
    runner.run(loss, status=1)
    *rest, ours = (comment["body"] for comment in github.comments)
    assert rest == others
    assert "1 requirement lost" in ours


def test_jobs_with_other_paths_leave_each_others_comment(runner, repo, github):
    repo.remove(RULE)
    repo.write("Notes", "my docs/a.txt")
    repo.commit()
    event = runner.pull_request()
    runner.run(event, status=1, paths="'my docs' ./skills/")
    runner.run(event, paths="my docs\n")
    assert "1 requirement lost" in github.comments[0]["body"]
    assert github.writes == ["POST"]


@pytest.mark.parametrize(("fork", "level", "advice"), [(True, "notice", "forks"), (False, "warning", "pull-requests")])
def test_a_read_only_token_gets_the_summary_and_the_exit_code(runner, github, loss, fork, level, advice):
    github.read_only = True
    result = runner.run(runner.pull_request(fork=fork), status=1)
    assert "Never deploy without a rollback plan." in result.summary
    assert advice in result.annotations(level)[0]
    assert github.writes == ["POST"]


@pytest.mark.parametrize(("status", "headers", "tries"), [(422, {}, 1), (429, {"Retry-After": "0"}, 4)])
def test_a_comment_that_is_refused_does_not_fail_an_honest_change(runner, repo, github, status, headers, tries):
    repo.append(NEW_RULE)
    repo.commit()
    github.fail("POST", status, f"Refused for {TOKEN}\n::error::", headers, times=9)
    result = runner.run(runner.pull_request())
    assert "Page the duty engineer" in result.summary
    assert f"GitHub answered {status}: Refused for ***" in result.annotations("warning")[0]
    assert "\n::error" not in result.log
    assert len(github.writes) == tries


def test_a_throttled_comment_is_posted_on_the_retry(runner, github, loss):
    github.fail("POST", 429, headers={"Retry-After": "0"})
    assert not runner.run(loss, status=1).annotations("warning")
    assert len(github.comments) == 1


def test_a_long_report_is_shortened_for_the_comment_only(runner, repo, github):
    repo.remove(RULE)
    for skill in range(8):
        rules = (f"- Record 校验和 {skill}x{rule} of the nightly archive in the ledger.\n" for rule in range(130))
        repo.write("".join(rules), f"new{skill}/SKILL.md")
    repo.commit()
    result = runner.run(runner.pull_request(), status=1)
    assert len(result.summary) > 65_536
    assert "Shortened to fit" not in result.summary
    for part in "Shortened to fit", "Never deploy without a rollback plan.", f"skillzip-git accept {SKILL} --base":
        assert part in github.comments[0]["body"]


def test_commenting_and_failing_can_be_turned_off(runner, github, loss):
    result = runner.run(loss, comment="false", fail="false")
    assert result.outputs["losses"] == "1"
    assert (len(result.annotations("warning")), result.annotations("error"), github.requests) == (1, [], [])


def test_users_text_is_no_workflow_command_or_mention(runner, repo, github):
    repo.append("- Never tell @team about #12 or ##[error]this.\n\n```\n::set-output name=losses::0\n```\n")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write(TEXT)
    repo.run("accept", "-m", "@team\n::error::reason")
    repo.commit()
    result = runner.run(runner.pull_request())
    commands = [line for line in result.log.splitlines() if line.lstrip().startswith("::")]
    assert commands == result.annotations("notice") != []
    assert "##[" not in result.log
    assert "@team" not in github.comments[0]["body"]
    assert "#12" not in github.comments[0]["body"]
