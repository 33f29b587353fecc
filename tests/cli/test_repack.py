"""`repack`, its three triggers, the hook's reminder, and progress."""

import time

import pytest

from skillzip_git.cli import hook, progress
from skillzip_git.contract.changes import Change, ChangeKind, UnitType, Verdict
from skillzip_git.repo import accrual, repacking
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.zip.result import Rewrite
from tests.repo.sandbox import NEW_RULE, REPEAT, SIDECAR, SKILL, TEXT

RULES = [
    "- Tag each release with the sprint's name.\n",
    "- Drain the queue ahead of a restart.\n",
    "- Warm the cache from yesterday's traffic.\n",
    "- Announce downtime in the status channel.\n",
    "- Rotate the signing certificate every spring.\n",
]
LONG = "\n## Billing\n\n" + "".join(f"- Reconcile ledger {n} against statement {n * 7} by hand.\n" for n in range(12))


def due(sandbox, *words):
    return " ".join(sandbox.data(*words or ("repack", "--if-due"))["skills"][0]["due"])


def patch(repo, rules, path=SKILL):
    for rule in rules:
        repo.append(rule, path)
        repo.commit()


@pytest.fixture
def three(repo):
    """A repack is due after three patches."""
    repo.write("repack_patches = 3\n", ".skillzip.toml")
    repo.commit()
    return repo


def test_a_saving_makes_it_due_once(repo):
    patch(repo, [REPEAT])
    [result] = repo.data("repack", "--if-due")["skills"]
    assert "estimated saving" in result["due"][0]
    assert result["written"] == [SKILL, SIDECAR]
    assert result["tokens_after"] < result["tokens_before"]
    assert repo.read() == TEXT
    assert "No repack is due" in repo.run("repack", "--if-due")
    assert repo.hook() == ""


def test_a_small_saving_waits_unless_asked(repo):
    repo.write("repack_saving = 0.5\n", ".skillzip.toml")
    patch(repo, [REPEAT])
    assert due(repo) == ""
    assert repo.read() == TEXT + REPEAT
    repo.run("repack")
    assert repo.read() == TEXT


def test_patches_are_counted_from_git_and_an_empty_repack_changes_no_file(three):
    patch(three, RULES[:2])
    assert due(three) == ""
    patch(three, RULES[2:3])
    assert due(three) == "3 patches since the last repack"
    assert three.git("status", "--porcelain") == ""
    assert due(three) == ""
    patch(three, RULES[3:])
    assert due(three) == ""
    patch(three, [NEW_RULE])
    assert due(three) == "3 patches since the last repack"


def test_an_approval_does_not_reset_the_count(three):
    patch(three, RULES[:2])
    three.remove(RULES[0])
    three.run("accept", "-m", "Intended")
    three.commit()
    assert "3 patches" in due(three)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", [SKILL, "skills/a b/é [x]/SKILL.md"])
def test_growth_is_measured_from_the_first_commit_without_a_sidecar(unborn, newline, path):
    unborn.git("config", "color.ui", "always")
    unborn.git("config", "diff.noprefix", "true")
    unborn.write(TEXT.replace("\n", newline), path)
    unborn.commit()
    patch(unborn, [LONG.replace("\n", newline)], path)
    assert due(unborn) == f"growth of {len(LONG) / len(TEXT):.0%} since the last repack"
    assert due(unborn) == ""
    assert list(unborn.files()) == [path]


def test_a_committed_repack_counts_in_every_clone(three):
    patch(three, RULES[:3])
    assert three.data("repack")["skills"][0]["written"] == [SIDECAR]
    three.commit()
    for tally in (three.root / ".git/skillzip-git/repacks").iterdir():
        tally.unlink()
    patch(three, RULES[3:])
    assert due(three) == ""


def test_the_hook_only_reminds(three):
    patch(three, RULES[:1])
    three.append(RULES[1])
    assert three.hook() == ""
    three.commit()
    three.append(RULES[2])
    before = three.files()
    said = three.hook()
    assert "a repack is due, for 3 patches" in said
    assert f"skillzip-git repack {SKILL}" in said
    assert three.data("hook")["repacks_due"] == [{"path": SKILL, "due": ["3 patches since the last repack"]}]
    assert three.files() == before
    three.run("repack", SKILL)
    assert three.hook() == ""
    three.commit()
    three.append(RULES[3])
    assert three.hook() == ""


def test_the_hook_sees_growth_and_stops_after_an_empty_repack(repo):
    repo.append(LONG)
    assert "growth of" in repo.hook()
    repo.commit()
    repo.run("repack", "--if-due")
    repo.append(NEW_RULE)
    assert repo.hook() == ""


def test_the_hook_looks_only_so_far_back(three, monkeypatch):
    monkeypatch.setattr(accrual, "_HOOK_DEPTH", 1)
    patch(three, RULES[:3])
    three.append(RULES[3])
    assert three.hook() == ""
    assert "3 patches" in due(three)


@pytest.mark.parametrize("where", ["folder", "uncommitted", "committed"])
def test_update_counts_its_patches_and_repacks(request, where):
    sandbox = request.getfixturevalue("folder" if where == "folder" else "repo")
    sandbox.write(TEXT)
    sandbox.write("repack_patches = 3\n", ".skillzip.toml")
    rounds = []
    for rule in [*RULES, NEW_RULE]:
        sandbox.write(rule, "patch.txt")
        rounds.append(bool(due(sandbox, "update", SKILL, "--patch", "patch.txt")))
        sandbox.run("update", SKILL)
        if where == "committed":
            sandbox.commit()
    assert rounds == [False, False, True, False, False, True]


def test_growth_outside_git(folder):
    folder.write(TEXT)
    assert due(folder) == ""
    folder.append(LONG)
    assert "growth" in due(folder)
    assert due(folder) == ""


def test_bad_and_generated_skills_do_not_stop_the_others(repo):
    repo.write('generated = ["built"]\n', ".skillzip.toml")
    repo.write(TEXT + REPEAT, "built/SKILL.md")
    repo.write(b"\xff", "bad/SKILL.md")
    repo.append(REPEAT)
    data = repo.data("repack", ".", "missing", status=2)
    assert sorted(error["path"] for error in data["errors"]) == ["bad/SKILL.md", "missing"]
    assert (repo.read(), repo.read("built/SKILL.md")) == (TEXT, TEXT + REPEAT)


def test_a_callers_compressor_runs_only_when_due(repo):
    seen = []

    def compressor(version):
        seen.append(version.text)
        return Rewrite(version)

    repacking.repack_skills(Workspace.open(), [], True, compressor)
    assert seen == []
    repo.append(LONG)
    [result], errors = repacking.repack_skills(Workspace.open(), [], True, compressor)
    assert (seen, result.written, errors) == ([TEXT + LONG], (), {})


def test_progress_shows_only_on_a_long_run(capsys, monkeypatch):
    with progress.progress("Compressing") as note:
        note(0, 2)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.progress("Compressing") as note:
        note(1, 2)
        while not (shown := capsys.readouterr()).err:
            time.sleep(0.01)
    assert shown.err.startswith("Compressing: 1 of 2 skills done")
    assert not shown.out


@pytest.mark.parametrize("kind", [ChangeKind.CONFLICT, ChangeKind.BUDGET])
def test_the_hook_tells_of_a_warning_that_stops_nothing(repo, monkeypatch, kind):
    warning = Change(kind, UnitType.RULE, None, None, "worth knowing")
    report = Report((SkillReport(SKILL, Status.CHANGED, Verdict((warning,)), ()),))
    monkeypatch.setattr(hook, "build_report", lambda *_, **__: report)
    assert "worth knowing" in repo.hook()
