"""The scheduled repack, through the steps of action.yml."""

import pytest

from tests.github.runner import Event
from tests.models import server as model
from tests.repo.sandbox import NEW_RULE, REPEAT, RULE, SIDECAR, SKILL, TEXT

BRANCH = "skillzip-git/repack-main"


@pytest.fixture
def repack(on_main, repo):
    repo.append(REPEAT)
    repo.commit()
    return lambda **options: on_main.run(on_main.on_main(), mode="repack", **options)


def tip(runner):
    return runner.remote.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{BRANCH}").strip()


def take_branch(repo):
    repo.git("fetch", "--quiet", "origin", BRANCH)
    repo.git("switch", "--quiet", "--detach", "FETCH_HEAD")


def test_the_pull_request_is_opened_then_updated_and_passes_the_gate(on_main, repo, github, repack):
    result = repack()
    [pull] = github.pulls
    assert (pull["title"], pull["head"]["ref"], pull["base"]["ref"]) == (
        "Repack 1 skill, saving 10 tokens",
        BRANCH,
        "main",
    )
    assert "**Absorbed**" in pull["body"]
    assert int(result.outputs["tokens-before"]) - int(result.outputs["tokens-after"]) == 10
    assert on_main.remote.git("show", f"{BRANCH}:{SKILL}") == TEXT
    assert result.checkout.read() == TEXT + REPEAT

    first = tip(on_main)
    repack()
    assert (tip(on_main), github.writes) == (first, ["POST"])

    repo.append(NEW_RULE + RULE)
    repo.commit()
    repack()
    assert github.writes == ["POST", "PATCH"]
    assert "rollback plan" in pull["body"]
    assert on_main.remote.git("show", f"{BRANCH}:{SKILL}") == TEXT + NEW_RULE
    assert on_main.remote.git("rev-list", "--count", f"main..{BRANCH}") == "1\n"
    take_branch(repo)
    assert on_main.run(on_main.pull_request()).summary.startswith("### ✅ No requirement lost")


def test_nothing_happens_when_nothing_is_saved(on_main, github):
    on_main.run(on_main.on_main(), mode="repack")
    assert (tip(on_main), github.requests) == ("", [])


def test_only_the_chosen_skills_are_committed(on_main, repo, repack):
    repo.write(TEXT + REPEAT, "other/SKILL.md")
    repo.commit()
    checkout = on_main.check_out(on_main.on_main())
    checkout.append("- Left by an earlier step.\n")
    checkout.write("secret", "build.log")
    checkout.stage()
    repack(checkout=checkout, paths="skills")
    assert on_main.remote.git("diff", "--name-only", "main", BRANCH).split() == [SKILL, SIDECAR]
    assert on_main.remote.git("show", f"{BRANCH}:{SKILL}") == TEXT


@pytest.mark.parametrize("how", [["-m", "Mine"], ["--amend", "--no-edit"]])
def test_a_persons_commits_stay_until_they_are_merged(on_main, repo, github, repack, how):
    repack()
    take_branch(repo)
    repo.append(NEW_RULE)
    repo.git("commit", "--quiet", "--all", *how)
    on_main.publish(f"HEAD:refs/heads/{BRANCH}")
    theirs = tip(on_main)
    assert "left alone" in repack().annotations("warning")[0]
    assert (tip(on_main), github.writes) == (theirs, ["POST"])

    github.pulls[0] |= {"state": "closed", "merged_at": "2026-01-01T00:00:00Z"}
    github.pulls[0]["head"]["sha"] = theirs
    repack()
    assert tip(on_main) != theirs
    assert [pull["state"] for pull in github.pulls] == ["closed", "open"]


def test_a_refused_pull_request_names_the_setting_and_is_opened_next_time(github, repack):
    github.fail("POST", 403, "GitHub Actions is not permitted to create or approve pull requests.")
    result = repack(status=2)
    assert "Allow GitHub Actions to create" in result.annotations("error")[0]
    assert "10 tokens saved" in result.summary
    repack()
    assert len(github.pulls) == 1


@pytest.fixture
def wordy(repo):
    """A skill that only a model can shorten, and that has grown enough to be due."""
    repo.write("repack_patches = 1", ".skillzip.toml")
    repo.write(model.FRONT, "export/SKILL.md")
    repo.commit()
    repo.write(model.TEXT, "export/SKILL.md")
    repo.commit()


def test_a_models_merges_are_marked_and_pass_the_gate_without_it(on_main, repo, github, server, wordy):
    on_main.run(on_main.on_main(), mode="repack", endpoint=server.url, api_key="sk-local")
    assert server.requests == github.pulls == []
    on_main.run(on_main.on_main(), mode="repack", model="tiny", endpoint=server.url, api_key="sk-local")
    assert on_main.remote.git("show", f"{BRANCH}:export/SKILL.md") == model.RESULT
    assert "judged by `tiny`" in github.pulls[0]["body"]
    server.requests.clear()
    take_branch(repo)
    on_main.run(on_main.pull_request(), model="tiny", endpoint=server.url)
    assert "judged by `tiny`" in github.comments[0]["body"]
    assert server.requests == []


def test_a_model_that_fails_pushes_nothing_and_its_key_stays_secret(on_main, server, wordy):
    server.fault = lambda kind, data: (400, {"error": {"message": "Bad request from sk-local"}})
    result = on_main.run(on_main.on_main(), 2, mode="repack", model="tiny", endpoint=server.url, api_key="sk-local")
    assert "Bad request from ***" in result.annotations("error")[0]
    assert "sk-local" not in result.log + result.summary
    assert tip(on_main) == ""


def test_a_tag_is_not_repacked(on_main):
    event = Event("push", {}, on_main.on_main().sha, "refs/tags/v1")
    assert "starts from a branch" in on_main.run(event, status=2, mode="repack").log
