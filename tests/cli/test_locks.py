"""`lock`, `unlock` and `inspect`."""

import pytest

from tests.repo.sandbox import NARROWER, REPEAT, RULE, SECOND_RULE, SIDECAR, SKILL, TEXT

ROLLBACK = "Never deploy without a rollback plan."
REWORDED = "- Never deploy without a tested rollback plan.\n"
SECTION = (
    "\n## Canary\n\n1. Send one percent of\n   the traffic.\n2. Watch the error rate.\n\n### Abort\n\n- Stop at once.\n"
)
CANARY = ["Send one percent of\n   the traffic.", "Watch the error rate.", "Stop at once."]


def units(sandbox):
    return [unit for part in sandbox.data("inspect", SKILL)["contract"].values() for unit in part]


@pytest.fixture
def locked(repo):
    repo.run("lock", SKILL, "8")
    assert repo.hook() == ""
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("target", "texts"),
    [
        ("8", [ROLLBACK]),
        ("8-9", [ROLLBACK, "Use the smallest instance that fits."]),
        ("17", CANARY[:1]),
        ("14", CANARY),
        ("## Canary", CANARY),
        ("abort", CANARY[2:]),
        ("ROLLBACK plan", [ROLLBACK]),
        ("percent of the traffic", CANARY[:1]),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_targets(folder, target, texts, saved):
    folder.write(saved(TEXT + SECTION))
    assert [unit["text"] for unit in folder.data("lock", SKILL, target)["locked"]] == texts
    assert sorted(unit["text"] for unit in units(folder) if unit["locked_by"]) == sorted(texts)
    assert "Already locked" in folder.run("lock", SKILL, target)
    assert [unit["text"] for unit in folder.data("unlock", SKILL, target)["unlocked"]] == texts
    assert folder.read() == saved(TEXT + SECTION)


def test_an_id_from_inspect(repo):
    [unit] = [unit for unit in units(repo) if unit["text"] == ROLLBACK]
    assert repo.data("lock", SKILL, unit["id"][:7])["locked"] == [{"id": unit["id"], "line": 8, "text": ROLLBACK}]


@pytest.mark.parametrize(
    ("target", "cause"), [("7", "no req"), ("999", "no req"), ("9-8", "no req"), ("", "no req"), ("the", "lines 9, 10")]
)
@pytest.mark.parametrize("command", ["lock", "unlock"])
def test_a_bad_target_writes_nothing(locked, command, target, cause):
    before = locked.files()
    assert cause in locked.run(command, SKILL, "8-12", target, status=2)
    assert locked.files() == before


def test_a_lock_keeps_a_repeat_from_compression(repo):
    repo.append(REPEAT)
    repo.run("lock", SKILL, "13")
    repo.run("compress")
    assert repo.read() == TEXT + REPEAT


@pytest.mark.parametrize("target", ["8", "without a rollback", "tested", "Rules", "--all"])
def test_unlock_after_the_hook_stopped_an_edit(locked, target):
    locked.write(TEXT.replace(RULE, REWORDED))
    assert "locked" in locked.hook(status=1)
    assert locked.data("unlock", SKILL, target)["staged"] == [SIDECAR]
    locked.run("hook")


def test_unlock_then_edit_passes_the_hook_and_the_branch_check(locked):
    locked.git("branch", "base")
    locked.run("unlock", SKILL, "8", "-m", "No longer audited")
    locked.run("hook")
    locked.write(TEXT.replace(RULE, REWORDED))
    locked.git("add", SKILL)
    locked.run("hook")
    locked.commit()
    assert "No longer audited" in locked.run("check", "--base", "base")


def test_unlock_approves_nothing_else_and_works_twice(locked):
    for _ in range(2):
        locked.run("unlock", SKILL, "8")
        locked.remove(SECOND_RULE)
        assert "staging database" in locked.hook(status=1)
        locked.write(TEXT)
        locked.hook()
        locked.commit()
        locked.run("lock", SKILL, "8")
        locked.commit()


def test_inspect_joins_the_text_and_the_sidecar(locked):
    locked.write(TEXT.replace(SECOND_RULE, "") + NARROWER + SECTION)
    locked.run("accept", "-m", "Backups moved \x1b[31m")
    savings = locked.data("inspect", SKILL, "--savings")["savings"]
    assert [step["removed"][0]["line"] for step in savings["accepted"]] == [12]
    assert "net +" in locked.run("inspect", SKILL, "--savings")
    locked.run("compress")
    before = locked.files()
    said = locked.run("inspect", SKILL)
    order = ["Purpose and triggers", "Global rules", ROLLBACK, "locked by user", "On weekends", "Workflow", "2. Watch"]
    order += ["Guarded branches", "Abort", "Stop at once.", "Approvals", "Backups moved"]
    places = [said.index(text) for text in order]
    assert places == sorted(places)
    assert "\x1b" not in said
    assert locked.data("inspect", SKILL)["tokens"] == savings["tokens_after"]
    assert locked.files() == before


def test_inspect_shows_procedures_suggestions_and_what_does_not_pay(folder):
    steps = [
        "Compare the image digest with the signed release manifest.",
        "Drain every open connection from the previous generation of servers.",
        "Watch the error rate and the latency on the dashboard for ten minutes.",
    ]
    listed = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 2))
    sections = "".join(f"\n## {place}\n\n1. Log in to {place}.\n{listed}" for place in ("Europe", "Asia", "Africa"))
    folder.write(TEXT + "- Always record the final image digest in the change ticket.\n" + sections)
    folder.write("definition_cost = 1000\n", ".skillzip.toml")
    rejected = folder.data("inspect", SKILL, "--savings")["savings"]["rejected"]
    assert any(each["overhead"] > 1000 > each["saved"] > 0 and each["refusal"] for each in rejected)
    assert "Rejected candidates" in folder.run("inspect", SKILL, "--savings")
    folder.write("", ".skillzip.toml")
    folder.run("compress")
    data = folder.data("inspect", SKILL)
    [procedure] = data["shared_procedures"]
    assert (len(procedure["steps"]), len(procedure["calls"])) == (3, 3)
    assert [10, 13] in [each["lines"] for each in data["suggestions"]]
    said = folder.run("inspect", SKILL)
    assert "called from lines" in said
    assert "Line 13 may repeat line 10" in said
