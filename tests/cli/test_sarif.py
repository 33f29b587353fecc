import json

from skillzip_git.contract.changes import LOSS_KINDS
from tests.repo.sandbox import RULE, SKILL, TEXT


def sarif(repo, status=0):
    document = json.loads(repo.run("check", "--format", "sarif", status=status))
    assert document["version"] == "2.1.0"
    [run] = document["runs"]
    return run


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_a_clean_repository_has_the_rules_and_no_result(repo):
    run = sarif(repo)
    assert run["results"] == []
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} >= {*LOSS_KINDS, "conflict", "budget"}


def test_a_loss_is_an_error_placed_from_the_root(repo, monkeypatch):
    repo.remove(RULE)
    monkeypatch.chdir(repo.root / "skills")
    [result] = sarif(repo, status=1)["results"]
    assert (result["ruleId"], result["level"], place(*result["locations"])) == ("removed", "error", (SKILL, 8))
    assert f"::error file={SKILL},line=8" in repo.run("check", "--format", "github", status=1)


def test_a_conflict_is_told_once_and_keeps_its_fingerprint(repo):
    repo.append("- Never write timestamps in UTC.\n")
    [new] = sarif(repo)["results"]
    assert [place(each) for each in new["locations"] + new["relatedLocations"]] == [(SKILL, 12), (SKILL, 13)]
    repo.write(repo.read().replace("## Rules", "Ship with care.\n\n## Rules"))
    repo.commit()
    [old] = sarif(repo)["results"]
    assert (old["ruleId"], old["partialFingerprints"]) == ("conflict", new["partialFingerprints"])


def test_paths_are_uris_and_skill_text_makes_no_link(repo):
    path = "skills/a b#é/SKILL.md"
    repo.write(TEXT + "- Never open [this](https://example.invalid/{0}).\n", path)
    repo.commit()
    repo.write(TEXT, path)
    [result] = sarif(repo, status=1)["results"]
    assert place(*result["locations"])[0] == "skills/a%20b%23%C3%A9/SKILL.md"
    assert r"\[this\](https://example.invalid/{{0}})" in result["message"]["text"]


def test_an_unreadable_file_is_a_failed_run(repo):
    repo.write(b"\xff")
    document, _ = json.JSONDecoder().raw_decode(repo.run("check", "--format", "sarif", status=2))
    [invocation] = document["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"]
    assert "UTF-8" in invocation["toolExecutionNotifications"][0]["message"]["text"]
